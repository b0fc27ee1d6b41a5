//! Files that hold a whole program under `#pragma stage`.

use crate::{FRAGMENT, Scratch, VERTEX};

fn body(shader: &str) -> &str {
    shader.strip_prefix("#version 450\n").unwrap()
}

/// Asserts that `s/a.slang` gives what [`VERTEX`] and [`FRAGMENT`] give.
#[track_caller]
fn assert_same_as_two_files(scratch: &Scratch) {
    scratch.write("two/a.vert", VERTEX).write("two/a.frag", FRAGMENT).passes("build two -o out");
    scratch.passes("build s -o out");
    assert!(scratch.read("out/a.slang.vertex.spv") == scratch.read("out/a.vert.spv"));
    assert!(scratch.read("out/a.slang.fragment.spv") == scratch.read("out/a.frag.spv"));
}

fn program() -> String {
    format!("#version 450\n#pragma stage fragment\n{}#pragma stage vertex\n{}", body(FRAGMENT), body(VERTEX))
}

#[test]
fn each_stage_is_the_common_part_and_its_own_sections() {
    let text = "#version 450
#define HALF 0.5
#pragma parameter GAIN \"Gain (it's /* loud)\" 1.0 0.0 2.0 0.1
#pragma stage vertex
#define OWN out
#include \"uv.h\"
#pragma stage fragment
#define OWN in
#include \"uv.h\"
#if !defined GL_FRAGMENT_SHADER
#error wrong stage
#endif
layout(location = 0) out vec4 color;
/*
#pragma stage vertex
*/
#if 0
#pragma stage geometry
#endif
void main() { color = uv.xyxy; }
#pragma stage vertex
void main() { uv = vec2(HALF); gl_Position = vec4(1.0); }";
    for text in [text.into(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
        let scratch = Scratch::new();
        scratch.write("s/uv.h", "#pragma once\nlayout(location = 0) OWN vec2 uv;\n");
        assert_same_as_two_files(scratch.write("s/a.slang", text));
    }
}

#[test]
fn an_include_may_hold_sections() {
    let scratch = Scratch::new();
    scratch.write("s/a.slang", "#version 450\n#pragma include_optional \"no.h\"\n#pragma include_optional \"v.h\"\n");
    let vertex = format!("#ifndef V\n#define V\n#pragma stage vertex\n{}#include \"f.h\"\n#endif\n", body(VERTEX));
    scratch
        .write("s/v.h", vertex)
        .write("s/f.h", format!("#include \"v.h\"\n#pragma stage fragment\n{}", body(FRAGMENT)));
    assert_same_as_two_files(&scratch);
}

#[test]
fn a_variant_may_add_a_stage() {
    let scratch = Scratch::new();
    let text = format!("#version 450\n#pragma stage vertex\n{}#ifdef LIT\n#pragma stage fragment\n", body(VERTEX));
    scratch
        .write("a.glsl", text + body(FRAGMENT) + "#endif\n")
        .passes("build a.glsl --variant depth --variant lit:LIT -o out");
    assert_eq!(scratch.files("out"), "a.glsl.depth.spv a.glsl.fragment.lit.spv a.glsl.vertex.lit.spv");
}

#[test]
fn a_stated_stage_picks_its_sections() {
    let scratch = Scratch::new();
    scratch.write("a.glsl", program()).write("b.frag", program()).write("c.frag", FRAGMENT);
    scratch.passes("build a.glsl --stage fragment -o out");
    scratch.passes("build b.frag c.frag -o out");
    assert!(
        ["a.glsl", "b.frag"]
            .iter()
            .all(|name| scratch.read(&format!("out/{name}.spv")) == scratch.read("out/c.frag.spv"))
    );
    scratch.refuses("check a.glsl --stage compute", "the file has no `#pragma stage compute` section");
}

#[test]
fn a_folder_passes_over_the_slang_language() {
    let scratch = Scratch::new();
    scratch.write("s/a.slang", program()).write("s/b.slang", "import lights;\n[shader(\"compute\")]\nvoid main() {}\n");
    scratch.passes("build s --target msl -o out");
    assert_eq!(scratch.files("out"), "a.metal a.slang.fragment.metal a.slang.vertex.metal");
    scratch.write("s/b.slang", "#version 450\n#include \"gone.h\"\n").refuses("check s", "cannot include `gone.h`");
}

#[test]
fn a_mistake_is_reported_once_at_its_line() {
    let cases = [
        ("450\n", "450\nconst float x = y;\n", 2, "cannot find the variable `y`"),
        ("uv.xyxy", "vu.xyxy", 5, "cannot find the variable `vu`"),
        ("stage vertex", "stage vortex", 6, "`vortex` is not a stage"),
        ("stage vertex", "stage", 6, "expected the name of a stage"),
        ("in vec2 uv", "in vec3 uv", 3, "`uv`"),
    ];
    for (old, new, line, words) in cases {
        Scratch::new().write("a.slang", program().replace(old, new)).refuses_at(
            "check a.slang",
            ("a.slang", line),
            words,
        );
    }
}
