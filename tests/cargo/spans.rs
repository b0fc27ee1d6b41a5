//! Where `--message-format=json` says that a mistake is.

use crate::project::{FRAGMENT, INCLUDE_SHADERS, Project, VERTEX, compute, manifest, script};

const ONE_SHADER: &str = "pub const A: shadebake::Shader = shadebake::shader!(\"a.comp\");\n";

#[test]
fn an_error_points_into_the_file_and_its_includes() {
    let project = Project::new("in_file");
    project.write("src/lib.rs", ONE_SHADER);
    project.write("src/a.comp", compute("#include \"lib/b.glsl\"", "missing"));
    project.write("src/lib/b.glsl", "\u{feff}// first\r\n\t/* 日本 */ int b() { return true; }\r\n");
    let run = project.cargo("check").fails();
    assert_eq!(
        run.spans("error"),
        [
            "type_mismatch src/lib/b.glsl:2:28 `true` src/a.comp:2:1 `#include \"lib/b.glsl\"`",
            "undeclared src/a.comp:5:24 `missing`",
            "rustc src/lib.rs:1:53 `\"a.comp\"`",
        ]
    );
    let short = run.diagnostics("error")[2]["message"].as_str().unwrap();
    assert!(short.starts_with("src/lib/b.glsl:2:28: ") && short.contains("\nsrc/a.comp:5:24: "), "{short}");
}

#[test]
fn an_error_points_into_an_inline_source() {
    let source = r##"use shadebake::{Shader, shader};
pub const RAW: Shader = shader!(source = r#"#version 450
    void main() { /* "é" */ gl_Position = raw; }"#);
pub const ESCAPED: Shader = shader!(source = "#version 450\n\
    \tvoid main() { /* \u{e9}\x41 */ gl_Position = escaped; }");
"##;
    for (name, line_end) in [("inline_lf", "\n"), ("inline_crlf", "\r\n")] {
        let run = Project::new(name).write("src/lib.rs", source.replace('\n', line_end)).cargo("check").fails();
        let spans = run.spans("error");
        assert_eq!(
            [&spans[0], &spans[1]],
            ["undeclared src/lib.rs:3:43 `raw`", "undeclared src/lib.rs:5:52 `escaped`"]
        );
        assert_eq!(spans.len(), 4, "{spans:?}");
    }
}

#[test]
fn the_build_helper_points_into_both_stages_from_the_workspace_root() {
    let project = Project::new("in_folder");
    project.write("Cargo.toml", "[workspace]\nmembers = ['game']\nresolver = '3'\n");
    project.write("game/Cargo.toml", manifest("game", "shadebake"));
    project.write("game/build.rs", script("Folder::new(\"shaders\").build();"));
    project.write("game/shaders/lit.vert", VERTEX).write("game/shaders/lit.frag", FRAGMENT.replace("vec2", "vec3"));
    project.write("game/shaders/old mac.comp", compute("", "missing").replace('\n', "\r"));
    let uses = "pub const WORDS: usize = shaders::lit::fragment::SPIRV.len() + shaders::old_mac::compute::SPIRV.len();
        pub type Structs = (shaders::lit::Camera, shaders::lit::vertex::Vertex);";
    project.write("game/src/lib.rs", format!("{INCLUDE_SHADERS}{uses}"));
    let run = project.cargo("check").fails();
    let spans = run.spans("error");
    assert_eq!(
        spans[..2],
        [
            "stage_mismatch game/shaders/lit.frag:2:30 `uv` game/shaders/lit.vert:2:31 `uv`",
            "undeclared game/shaders/old mac.comp:5:24 `missing`",
        ]
    );
    assert_eq!(spans.len(), 3, "{}", run.rendered());
    assert!(run.rendered().contains("are linked because they share a stem"), "{}", run.rendered());
    assert!(run.rendered().contains("--> game/src/lib.rs:2:5"), "{}", run.rendered());
    assert!(run.stderr.contains("shaders/old mac.comp:5:24: cannot find"), "{}", run.stderr);
}

#[test]
fn without_the_json_channel_the_literal_carries_the_snippet() {
    let project = Project::new("no_json");
    project.write("src/lib.rs", ONE_SHADER).write("a.comp", compute("", "missing"));
    let run = project.cargo_with("check", &[("SHADEBAKE_NO_JSON", "1")]).fails();
    assert_eq!(run.spans("error"), ["rustc src/lib.rs:1:53 `\"a.comp\"`"]);
    assert!(run.rendered().contains("5 | void main() { result = missing; }"), "{}", run.rendered());

    project.write("a.comp", compute("void f() { int idle; }", "1"));
    let run = project.cargo_with("check", &[("SHADEBAKE_NO_JSON", "1")]).passes();
    assert_eq!(run.spans("warning"), ["deprecated src/lib.rs:1:53 `\"a.comp\"`"]);
    assert!(run.rendered().contains("2 | void f() { int idle; }"), "{}", run.rendered());
}

#[test]
fn a_warning_is_a_warning_and_follows_the_flags() {
    let project = Project::new("warnings");
    project.write("src/lib.rs", ONE_SHADER).write("a.comp", compute("void f() { int idle; }", "1"));
    let warning = "unused_variable a.comp:2:16 `idle`";
    assert_eq!(project.cargo("check").passes().spans("warning"), [warning]);
    let again = project.cargo("check -v").passes();
    assert!(again.did_nothing());
    assert_eq!(again.spans("warning"), [warning]);

    assert_eq!(project.cargo("rustc -- -D warnings").fails().spans("error")[0], warning);
    assert_eq!(project.cargo("clippy -- -D warnings").fails().spans("error")[0], warning);
    // Cargo builds a dependency so.
    assert_eq!(project.cargo("rustc -- -D warnings --cap-lints allow").passes().rendered(), "");
    project.write("src/lib.rs", ONE_SHADER.replace("\")", "\", deny_warnings, allow = [unused_variable])"));
    assert_eq!(project.cargo("check").passes().rendered(), "");
}

#[test]
fn an_editor_gets_the_items_of_a_broken_shader_without_its_errors() {
    let project = Project::new("editor");
    let uses = "pub fn words() -> &'static [u32] { a::compute::SPIRV }";
    project.write("src/lib.rs", format!("shadebake::shader! {{ mod a = \"a.comp\" }}\n{uses}"));
    project.write("a.comp", compute("", "missing"));
    let run = project.cargo_with("check", &[("RUST_ANALYZER_INTERNALS_DO_NOT_USE", "1")]).fails();
    // Unlike an editor, rustc evaluates the constants, which have no values. Nothing else may be wrong.
    assert!(run.diagnostics("error").iter().all(|error| error["code"]["code"] == "E0080"), "{}", run.rendered());
}
