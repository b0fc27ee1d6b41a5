//! The reader of `.spv` files, and the disassembler.
#![no_main]

use shadebake_translator::{Options, Source, disassemble, entry_points, translate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::new("a.spv", bytes);
    let options = Options::new();
    let text = disassemble(&source);
    for entry in entry_points(&source, &options).into_iter().take(2) {
        assert!(text.is_ok());
        if let Ok(program) =
            translate(std::slice::from_ref(&source), &options.clone().entry(entry), &mut |_| unreachable!())
        {
            assert_eq!(program.shaders()[0].spirv().map(size_of_val), Some(bytes.len()));
        }
    }
});
