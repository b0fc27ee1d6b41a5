//! Input past a limit gets a diagnostic, and large input below it is taken, on a test thread's small stack.

use crate::shader::{Shader, desktop};

const MANY: usize = 100_000;

/// Macros `M0` to `M40`, each made from the one before.
fn doubling(first: &str, next: impl Fn(usize) -> String) -> String {
    (1..=40).fold(format!("#define M0{first}\n"), |text, at| format!("{text}#define M{at}{}\n", next(at - 1)))
}

#[test]
fn macros_that_double_are_stopped() {
    let plain = |first: &str| doubling(first, |last| format!(" M{last} M{last}"));
    desktop(&format!("{}«M40»", plain(" 1"))).fails("limit", "tokens");
    desktop(&format!("{}#if «M40»\n#endif", plain(""))).fails("limit", "tokens");
    for first in ["(x) x x", "(x) GLUE(x)\n#define GLUE(x) x ## x"] {
        let nested = doubling(first, |last| format!("(x) M{last}(M{last}(x))"));
        desktop(&format!("{nested}M40(a)")).fails("limit", "tokens");
    }
}

#[test]
fn includes_that_double_are_stopped() {
    let file = |shader: Shader, at: usize| shader.file(&at.to_string(), format!("#include \"{}\"\n", at + 1).repeat(2));
    (0..40).fold(desktop("#include \"0\"").file("40", ""), file).fails("limit", "tokens");
}

#[test]
fn includes_nest_64_deep() {
    let chain = |depth: usize| {
        let file = |shader: Shader, at: usize| shader.file(&at.to_string(), format!("#include \"{}\"", at + 1));
        (1..depth).fold(desktop("#include \"1\"").file(&depth.to_string(), "#define N 7"), file)
    };
    chain(64).gives("N", 7);
    chain(65).fails("limit", "nested more than 64 deep");
}

#[test]
fn deep_calls_and_conditions_are_stopped() {
    let nested = |open: &str, depth: usize| format!("{}1{}", open.repeat(depth), ")".repeat(depth));
    desktop("#define F(x) x").gives(&nested("F(", 100), 1);
    desktop(&format!("#define F(x) x\n{}", nested("F(", 1000))).fails("limit", "nested more than");
    desktop(&format!("#if {}\n#endif", nested("(", MANY))).fails("limit", "nested more than");
    desktop(&format!("#if {}1\n#endif", "!".repeat(MANY))).fails("limit", "nested more than");
}

#[test]
fn long_chains_are_taken() {
    let aliases: String = (1..=MANY / 10).map(|at| format!("#define M{at} M{}\n", at - 1)).collect();
    desktop(&format!("#define M0 3\n{aliases}")).gives(&format!("M{}", MANY / 10), 3);
    desktop(&format!("#if 0{} == {MANY}\n#define N 4\n#endif", " + 1".repeat(MANY))).gives("N", 4);
    desktop(&format!("{}#define N 5\n{}", "#if 1\n".repeat(MANY / 10), "#endif\n".repeat(MANY / 10))).gives("N", 5);
}

#[test]
fn a_huge_file_is_refused() {
    desktop(&" ".repeat(16 << 20)).fails("limit", "16 MiB");
}

#[test]
fn errors_are_counted() {
    let count = desktop(&"@ ".repeat(MANY)).diagnostics().len();
    assert!((100..=101).contains(&count), "{count}");
}
