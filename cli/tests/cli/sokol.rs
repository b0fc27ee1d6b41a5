//! Files with sokol-shdc's tags.

use crate::Scratch;

const FILE: &str = "// @vs in a comment
@ctype mat4 matrix_t
@header #include \"math.h\"
@module demo
@block uv
layout(location = 0) WAY vec2 uv;
@end /* @end
*/
@vs corner
#define WAY out
@include_block uv
void main() { uv = vec2(0.5); gl_Position = vec4(1.0); }
@end
@include parts/paint.glsl
@program flat corner paint
  #pragma sokol @cs count // Hidden from editors.
layout(local_size_x = 1) in;
#if 0
@include_block uv
#endif
void main() {}
@end
@program tally count";
const PAINT: &str = "@fs paint\n#define WAY in\n@include_block uv\n@include parts/main.glsl\n@end\n";
const MAIN: &str = "layout(location = 0) out vec4 color;\nvoid main() { color = uv.xyxy; }\n";

fn saved(save: impl Fn(&str) -> String) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("s/a.glsl", save(FILE))
        .write("s/parts/paint.glsl", save(PAINT))
        .write("s/parts/main.glsl", save(MAIN));
    scratch
}

#[test]
fn each_program_is_linked_from_its_sections() {
    let saves: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
    ];
    for save in saves {
        let scratch = saved(save);
        scratch.passes("build s -o out");
        assert_eq!(scratch.files("out"), "a.glsl.flat.fragment.spv a.glsl.flat.vertex.spv a.glsl.tally.compute.spv");
        scratch
            .write("a.vert", crate::VERTEX)
            .write("a.frag", crate::FRAGMENT)
            .passes("build --link a.vert a.frag -o out");
        assert!(scratch.read("out/a.glsl.flat.vertex.spv") == scratch.read("out/a.vert.spv"));
        assert!(scratch.read("out/a.glsl.flat.fragment.spv") == scratch.read("out/a.frag.spv"));
    }
}

#[test]
fn an_option_picks_one_shader() {
    let scratch = saved(str::to_owned);
    assert!(scratch.passes("reflect s/a.glsl --entry paint").contains(r#""stage": "fragment""#));
    assert!(scratch.passes("reflect s/a.glsl --stage compute").contains(r#""stage": "compute""#));
    assert!(scratch.passes("reflect s/a.glsl").contains(r#""program": "tally""#));
    scratch.refuses("check s/a.glsl --entry flat", "`entry` picks one of `corner`, `paint`, `count`");
}

#[test]
fn a_mistake_is_at_its_true_file_and_line() {
    let cases = [
        ("WAY vec2", "WAY vce2", ("s/a.glsl", 6), "cannot find the type `vce2`"),
        ("uv.xyxy", "vu.xyxy", ("s/parts/main.glsl", 2), "cannot find the variable `vu`"),
        ("@module", "@modul", ("s/a.glsl", 4), "`@modul` is not a tag"),
        ("@module demo", "@module", ("s/a.glsl", 4), "write `@module NAME`"),
        ("@module demo", "@end", ("s/a.glsl", 4), "`@end` stands outside any section"),
        ("@module demo", "@include a.glsl", ("s/a.glsl", 4), "the includes form a cycle"),
        ("#define WAY out", "@vs other", ("s/a.glsl", 10), "`@vs` stands inside `corner`"),
        ("#define WAY out", "@glsl_options flip", ("s/a.glsl", 10), "does not take `flip`"),
        ("#define WAY out", "#version 450", ("s/a.glsl", 10), "cannot have a `#version` line"),
        ("#endif", "", ("s/a.glsl", 18), "has no `#endif`"),
        ("#if 0", "@msl_options flip_vert_y", ("s/a.glsl", 18), "is for a vertex shader"),
        ("#if 0", "@sampler_type t comparison\nuniform texture2D t;\n#if 0", ("s/a.glsl", 18), "does not fit the type"),
        ("@vs corner", "@vs uv", ("s/a.glsl", 9), "two sections are called `uv`"),
        ("corner paint", "paint corner", ("s/a.glsl", 15), "`paint` is not a vertex shader"),
        ("corner paint", "corner pain", ("s/a.glsl", 15), "no section called `pain`"),
        ("tally", "flat", ("s/a.glsl", 23), "two programs are called `flat`"),
        ("tally", "../tally", ("s/a.glsl", 23), "cannot be the name of a program"),
        ("@end\n@program tally count", "", ("s/a.glsl", 16), "`count` has no `@end`"),
        ("parts/main", "main", ("s/parts/paint.glsl", 4), "there is no file `s/main.glsl`"),
    ];
    for (old, new, place, words) in cases {
        saved(|text| text.replace(old, new)).refuses_at("check s/a.glsl", place, words);
    }
}

#[test]
fn blocks_that_multiply_meet_the_limit() {
    let double = |at| format!("@block b{}\n@include_block b{at}\n@include_block b{at}\n@end\n", at + 1);
    let text = format!("@block b0\n;\n@end\n{}", String::from_iter((0..64).map(double)));
    Scratch::new().write("a.glsl", text).refuses("check a.glsl", "grows past the limit");
}
