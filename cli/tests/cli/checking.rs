//! `check` gives the verdict that `build` gives.

use crate::{FRAGMENT, Scratch, VERTEX};

const NO_MAIN: &str = "#version 450\nfloat half_of(float x) { return x / 2.0; }\n";
const DOUBLES: &str = "#version 450
layout(binding = 0) uniform Block { double scale; };
void main() { gl_Position = vec4(scale); }
";

#[track_caller]
fn both_refuse(scratch: &Scratch, arguments: &str, words: &str) {
    scratch.refuses(&format!("check {arguments}"), words);
    scratch.refuses(&format!("build {arguments} -o out"), words);
}

#[test]
fn only_a_lone_file_may_lack_main() {
    let scratch = Scratch::new();
    scratch.write("s/a.frag", NO_MAIN).write("s/b.vert", VERTEX);
    both_refuse(&scratch, "s", "error[missing_definition]");
    both_refuse(&scratch, "--link s/a.frag", "error[missing_definition]");
    both_refuse(&scratch, "--link s/b.vert s/a.frag --target msl", "error[missing_definition]");
    scratch.passes("check s/a.frag");
    scratch.passes("check s/a.frag --target msl");
    scratch.write("s/a.frag", NO_MAIN.replace("2.0", "two")).refuses("check s/a.frag --target msl", "`two`");
}

#[test]
fn the_targets_are_tried() {
    let scratch = Scratch::new();
    scratch.write("s/a.vert", DOUBLES).write("b.frag", "#version 450\nvoid main() {}\n");
    for inputs in ["s", "s/a.vert", "--link s/a.vert b.frag"] {
        scratch.passes(&format!("check {inputs}"));
        scratch.passes(&format!("check {inputs} --target glsl450"));
        for command in ["check", "build -o out"] {
            let run = scratch.run(&format!("{command} {inputs} --target msl"));
            assert!(run.status == 1 && run.stderr.contains("unsupported"), "{}", run.stderr);
        }
    }
    both_refuse(&scratch, "s/a.vert --preset miniquad", "miniquad cannot bind `Block`");
    both_refuse(&scratch, "s --slot Blcok=1", "`slots` names `Blcok`");
}

#[test]
fn a_mistake_is_reported_once() {
    let scratch = Scratch::new();
    let with_include = |shader: &str| shader.replace("void main", "#include \"common.glsl\"\nvoid main");
    for name in ["a", "b", "c"] {
        scratch.write(&format!("s/{name}.vert"), with_include(VERTEX));
        scratch.write(&format!("s/{name}.frag"), with_include(FRAGMENT));
    }
    let many = "--target spirv,glsl330,essl300 --variant low:TYPE=vec2 --variant high:TYPE=vec3";
    // The second has another message in each variant, and the third in each stage.
    for mistake in ["float f() { return y; }", "float f() { return TYPE(1); }", "uint f() { return gl_WorkGroupID.x; }"]
    {
        scratch.write("s/common.glsl", mistake);
        both_refuse(&scratch, &format!("s {many}"), "s/common.glsl:1:");
    }
    scratch.write("s/common.glsl", "const float LAST = 1.0");
    both_refuse(&scratch, "s", "expected `;`");
    scratch.write("s/common.glsl", "void f() { 1.0 }\nvoid g() { 2.0 }");
    assert_eq!(scratch.run("check s --message-format json").stderr.lines().count(), 2);
}
