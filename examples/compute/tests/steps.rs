//! The example prints the known lengths of Collatz sequences.

use std::process::Command;

#[test]
fn the_steps_are_right() {
    let output = Command::new(env!("CARGO_BIN_EXE_shadebake-compute")).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(printed, "1: 0\n2: 1\n3: 7\n7: 16\n27: 111\n97: 118\n", "{errors}");
}
