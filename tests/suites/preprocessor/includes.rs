//! `#include`.

use shadebake_translator::Dialect;

use crate::shader::desktop;

#[test]
fn a_path_starts_at_the_including_file() {
    desktop("#include \"lib/a.glsl\"\n#include <b.glsl> // the system's")
        .file("lib/a.glsl", "#include \"b.glsl\"\nconst int a = B + 1;")
        .file("lib/b.glsl", "#define B 10")
        .file("system/b.glsl", "const int c = 100;")
        .gives("a + c", 111);
}

#[test]
fn a_path_is_taken_as_it_is_written() {
    let shader = desktop("#define lib other\n#include \"lib\\new é\\a.glsl\"\n#include <lib//b's.glsl>");
    shader.file("lib/new é/a.glsl", "#define A 1").file("system/lib//b's.glsl", "#define B 2").gives("A + B", 3);
}

#[test]
fn a_file_is_read_each_time_unless_it_has_a_guard() {
    let twice = |text: &str| desktop("const int n = 1\n#include \"a\"\n#include \"a\"\n;").file("a", text);
    twice("+ 1").gives("n", 3);
    twice("#pragma once\n+ 1").gives("n", 2);
    twice("#ifndef A\n#define A\n#include \"a\"\n+ 1\n#endif").gives("n", 2);
}

#[test]
fn each_file_counts_its_own_lines() {
    let shader = desktop("#line 50\n#include \"a\"").file("a", "\nconst int a = __LINE__;\n#line 900");
    shader.gives("a", 2).gives("__LINE__", 51);
}

#[test]
fn a_mistake_is_shown_in_its_file_with_the_chain_of_includes() {
    let shader = desktop("\n#include \"a\"").file("a", "#include \"b\"").file("b", "int b = «missing»;");
    let errors = shader.fails("undeclared", "`missing`");
    let chain: Vec<_> = errors[0].labels().iter().map(|label| (label.source().name(), label.line())).collect();
    assert_eq!(chain, [("a", 1), ("main.glsl", 3)]);
}

#[test]
fn a_missing_file_is_the_only_error() {
    desktop("#include «\"gone.glsl\"»\nint a = from_it;").fails("include", "`gone.glsl`: there is no such file");
    desktop("#include «gone».glsl").fails("invalid_directive", "in quotes or angle brackets");
}

#[test]
fn a_cycle_names_its_files() {
    let shader = desktop("#include \"a\"").file("a", "#include \"b\"").file("b", "#include «\"a\"»");
    shader.fails("include", "`a` includes `b` includes `a`");
}

#[test]
fn conditionals_and_comments_end_in_their_own_file() {
    desktop("#include \"a\"\n#endif").file("a", "«#if» 1").fails("invalid_directive", "no `#endif`");
    desktop("#if 1\n#include \"a\"").file("a", "«#endif»").fails("invalid_directive", "without `#if`");
    desktop("#include \"a\"\n*/").file("a", "«/*»").fails("invalid_token", "never closed");
    desktop("#include \"a\"\nconst int b = 2;").file("a", "// no line end \\").file("b", "").gives("b", 2);
}

#[test]
fn only_a_dialect_needs_the_extension() {
    let shader = |text: &str| desktop(text).file("a", "").dialect(Dialect::Vulkan);
    shader("«#include» \"a\"").fails("unavailable", "GL_GOOGLE_include_directive");
    assert!(shader("#extension GL_GOOGLE_include_directive : require\n#include \"a\"").diagnostics().is_empty());
}

#[test]
fn a_missing_brace_is_one_mistake_in_the_file_that_lacks_it() {
    for rest in ["out vec4 color;", "out vec4 color; void main() {}"] {
        let shader = desktop(&format!("#include \"a\"\n{rest}")).file("a", "float one() «{» return 1.0;");
        shader.fails("syntax", "not closed by the end of its file");
    }
}
