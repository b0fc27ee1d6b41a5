//! The subcommands, their flags and their exit status.

use serde_json::{Value, json};

use crate::{FRAGMENT, Scratch, VERTEX};

#[test]
fn build_writes_a_file_for_each_target() {
    let scratch = Scratch::new();
    scratch.write("in/a.vert", VERTEX).write("in/a.frag", FRAGMENT);
    scratch.passes("build in/a.frag --out-dir plain");
    assert_eq!(scratch.files("plain"), "a.frag.spv");
    assert_eq!(scratch.read("plain/a.frag.spv")[..4], [0x03, 0x02, 0x23, 0x07]);

    scratch.passes("build --link in/a.frag in/a.vert --target msl --target essl300,glsl330 -o all");
    let expected = "a.frag.essl300.glsl a.frag.glsl330.glsl a.frag.metal a.metal \
                    a.vert.essl300.glsl a.vert.glsl330.glsl a.vert.metal";
    assert_eq!(scratch.files("all"), expected);
    assert!(scratch.text("all/a.vert.essl300.glsl").contains("gl_Position"));
    assert!(scratch.text("all/a.frag.glsl330.glsl").starts_with("#version 330"));
}

#[test]
fn options_reach_the_translator() {
    let scratch = Scratch::new();
    let shader = "#version 450\n#include <sum.glsl>\nlayout(binding = 0) buffer Out { int result; };
        layout(local_size_x = 1) in;\nvoid main() { result = SUM; }";
    scratch.write("a.txt", shader).write("lib/sum.glsl", "#define SUM BASE + ONE + STEP");
    let options = "--stage compute -I lib -D BASE=1000 -DONE --variant low:STEP=10 --variant high:STEP=20";
    scratch.passes(&format!("build a.txt {options} --slot Out=7 --target msl -o out"));
    scratch.passes(&format!("build a.txt {options} --slot Out=7 --target hlsl50 -o out"));
    assert!(scratch.text("out/a.txt.low.hlsl50.hlsl").contains("1011"));
    assert!(scratch.text("out/a.txt.high.hlsl50.hlsl").contains("register(u7)"));
    assert!(scratch.text("out/a.txt.low.metal").contains("1011"));
    assert!(scratch.text("out/a.txt.high.metal").contains("1021"));
    assert!(scratch.text("out/a.txt.high.metal").contains("[[buffer(7)]]"));
    scratch
        .refuses(&format!("build a.txt {options} --slot Otu=7 -o out"), "error[invalid_option]: `slots` names `Otu`");
    scratch.refuses(&format!("check a.txt {options} --variant bad:STEP=true"), "in the variant `bad`");
}

#[test]
fn a_folder_is_taken_as_the_build_helper_takes_it() {
    let scratch = Scratch::new();
    scratch.write("s/full.vert", VERTEX).write("s/post/blur.frag", FRAGMENT).write("s/lib.glsl", "float f();");
    scratch.write("s/odd.vert", VERTEX).write("s/odd.frag", FRAGMENT.replace("vec2", "vec3"));
    scratch.refuses("check s", "share a stem");
    scratch.passes("check s --link-by-stem false");
    scratch.passes("build s --exclude odd.* --program blur=full.vert,post/blur.frag -o out");
    assert_eq!(scratch.files("out"), "blur.blur.frag.spv blur.full.vert.spv");
    scratch.refuses("check s --exclude *", "there are no shaders in `s`");
}

#[test]
fn patterns_are_those_of_gitignore() {
    let scratch = Scratch::new();
    for name in ["a.frag", "ab.frag", "x/a.frag", "x/y/a.frag", "y/b.frag"] {
        scratch.write(&format!("s/{name}"), FRAGMENT);
    }
    let cases = [
        ("a.frag", "ab.frag y/b.frag"),
        ("/a.frag", "ab.frag x/a.frag x/y/a.frag y/b.frag"),
        ("?.frag", "ab.frag"),
        ("y/", "a.frag ab.frag x/a.frag"),
        ("x/*.frag", "a.frag ab.frag x/y/a.frag y/b.frag"),
        ("x\\**\\a.frag", "a.frag ab.frag y/b.frag"),
    ];
    for (index, (pattern, kept)) in cases.iter().enumerate() {
        scratch.passes(&format!("build s --exclude {pattern} -o {index}"));
        assert_eq!(scratch.files(&index.to_string()).replace(".spv", ""), *kept, "{pattern}");
    }
}

#[test]
fn two_inputs_never_share_an_output() {
    let scratch = Scratch::new();
    scratch.write("x/a.frag", FRAGMENT).write("y/a.frag", FRAGMENT);
    scratch.refuses("build x/a.frag y/a.frag -o out", "error[name_clash]: `x/a.frag` and `y/a.frag` would both");
}

#[test]
fn a_shader_that_fails_does_not_stop_the_others() {
    let scratch = Scratch::new();
    scratch.write("a.vert", VERTEX).write("a.frag", FRAGMENT.replace("uv.", "vu."));
    scratch.refuses("build a.frag a.vert -o out", "`vu`");
    assert_eq!(scratch.files("out"), "a.vert.spv");
}

#[test]
fn errors_are_shown_to_people_and_as_json() {
    let scratch = Scratch::new();
    scratch.write("a.frag", FRAGMENT.replace("color =", "colour ="));
    let run = scratch.run("check a.frag");
    assert_eq!(run.status, 1);
    for part in ["error: undeclared", "a.frag:4:15", "void main() { colour = uv.xyxy; }", "help:", "`color`"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
    let error = scratch.error("reflect a.frag");
    let span = &error["spans"][0];
    assert_eq!(json!([error["level"], error["code"]["code"]]), json!(["error", "undeclared"]));
    assert_eq!(
        json!([span["file_name"], span["line_start"], span["column_start"], span["column_end"]]),
        json!(["a.frag", 4, 15, 21])
    );
}

#[test]
fn a_place_in_another_file_is_shown_too() {
    let scratch = Scratch::new();
    scratch.write("a.vert", VERTEX).write("a.frag", FRAGMENT.replace("vec2", "vec3"));
    let stderr = scratch.run("check --link a.vert a.frag").stderr;
    assert!(
        stderr.contains("in vec3 uv;") && stderr.contains("out vec2 uv;") && stderr.contains("a.vert:2:"),
        "{stderr}"
    );
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let scratch = Scratch::new();
    let nested = |depth| FRAGMENT.replace("uv.xyxy", &format!("{}uv.xyxy{}", "sin(".repeat(depth), ")".repeat(depth)));
    scratch.write("a.frag", nested(120)).passes("build a.frag --target spirv,msl,glsl450 -o out");
    scratch.write("a.frag", nested(100_000)).refuses("check a.frag", "error[limit]");
}

#[test]
fn warnings_fail_only_on_request() {
    let scratch = Scratch::new();
    scratch.write("a.frag", FRAGMENT.replace("{", "{ int idle;"));
    let run = scratch.run("check a.frag");
    assert!(run.status == 0 && run.stderr.contains("`idle`"), "{}", run.stderr);
    scratch.refuses("check a.frag --deny-warnings", "error[unused_variable]");
    scratch.passes("check a.frag --deny-warnings --allow unused_variable");
}

#[test]
fn reflect_prints_json() {
    let scratch = Scratch::new();
    let fragment = FRAGMENT.replace("void", "layout(set = 1, binding = 2) uniform sampler2D picture;\nvoid");
    scratch.write("a.vert", VERTEX).write("a.frag", fragment);
    let programs: Value = serde_json::from_str(&scratch.passes("reflect --link a.vert a.frag")).unwrap();
    let stage = &programs[0]["stages"][1];
    let picture = &programs[0]["resources"][0];
    assert_eq!(json!([stage["file"], stage["stage"], stage["inputs"][0]["name"]]), json!(["a.frag", "fragment", "uv"]));
    assert_eq!(json!([picture["name"], picture["set"], picture["binding"]]), json!(["picture", 1, 2]));
}

#[test]
fn wrong_usage_has_status_2() {
    let scratch = Scratch::new();
    scratch.write("s/a.frag", FRAGMENT);
    let cases = [
        ("build s/a.frag", "--out-dir"),
        ("check s/a.frag --target metal", "msl"),
        ("check s/a.frag --slot Camera", "Camera=1"),
        ("check s --link", "--program"),
        ("check s/a.frag --exclude x", "is for folders"),
        ("biuld", "'build'"),
    ];
    for (arguments, words) in cases {
        let run = scratch.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(words), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn the_examples_in_the_help_work() {
    let scratch = Scratch::new();
    for name in ["sky.frag", "sky.glsl", "lit.frag", "shaders/include/a.frag"] {
        scratch.write(name, format!("{FRAGMENT}#if STEPS\n#endif"));
    }
    let help = scratch.write("lit.vert", VERTEX).passes("--help");
    let examples: Vec<&str> = help.lines().filter_map(|line| line.strip_prefix("  shadebake ")).collect();
    assert!(examples.len() >= 3, "{help}");
    for example in examples {
        scratch.passes(example);
    }
    assert!(scratch.passes("completions bash").contains("--clip-space"));
}
