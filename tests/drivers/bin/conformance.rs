//! The command behind `scripts/conformance`.

fn main() -> std::process::ExitCode {
    shadebake_tests::conformance::main()
}
