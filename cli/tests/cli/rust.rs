//! `build --rust`. That its file builds and runs is tested in `tests/cargo/stored.rs`.

use crate::{FRAGMENT, Scratch, VERTEX};

fn written() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("s/a.vert", VERTEX).write("s/a.frag", FRAGMENT).passes("build s --rust src/shaders.rs");
    scratch
}

#[test]
fn check_fails_when_a_shader_an_option_or_the_file_changes() {
    let scratch = written();
    let text = scratch.text("src/shaders.rs");
    let check = "build s --rust src/shaders.rs --check -o out";
    scratch.passes(check);
    scratch.refuses(&format!("{check} --target spirv,msl"), "`src/shaders.rs` is stale");
    scratch.refuses("build s --rust other.rs --check", "`other.rs` is missing");
    scratch.write("src/shaders.rs", text.replace("ENTRY", "EXIT")).refuses(check, "is stale");
    scratch
        .write("src/shaders.rs", &text)
        .write("s/a.frag", FRAGMENT.replace("xyxy", "yxyx"))
        .refuses(check, "is stale");
    assert_eq!((scratch.files(""), scratch.text("src/shaders.rs")), ("s/a.frag s/a.vert src/shaders.rs".into(), text));

    scratch.passes("build s --rust src/shaders.rs -o out");
    scratch.passes(check);
    assert_eq!(scratch.files("out"), "a.frag.spv a.vert.spv");
}

#[test]
fn the_file_is_the_same_anywhere_and_survives_other_line_ends() {
    let scratch = written();
    let text = written().text("src/shaders.rs");
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    scratch.write("src/shaders.rs", &saved).passes("build s --rust src/shaders.rs --check");
    scratch.passes("build s --rust src/shaders.rs");
    assert_eq!(scratch.text("src/shaders.rs"), saved);
    assert!(!text.contains("env!") && !text.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn nothing_is_lost_to_a_mistake() {
    let scratch = written();
    let text = scratch.text("src/shaders.rs");
    scratch
        .write("src/lib.rs", "mod shaders;")
        .refuses("build s --rust src/lib.rs", "is not a file that `--rust` wrote");
    scratch.refuses("build s --rust src/shaders.rs --derive Eq)]", "is not the path of a derive macro");
    scratch.refuses("build s --rust src", "it is not a regular file");
    scratch.write("s/b.frag", FRAGMENT.replace("uv.", "vu.")).refuses("build s --rust src/shaders.rs", "`vu`");
    assert_eq!([scratch.text("src/lib.rs"), scratch.text("src/shaders.rs")], ["mod shaders;".into(), text]);
    assert_eq!([scratch.run("build s").status, scratch.run("build s -o out --check").status], [2, 2]);
}

#[test]
fn one_program_is_the_root_module_and_several_go_by_their_stems() {
    let scratch = written();
    scratch.write("s/b.frag", FRAGMENT).write("t/b.frag", FRAGMENT);
    let modules = |files: &str| {
        scratch.passes(&format!("build {files} --rust a.rs"));
        let text = scratch.text("a.rs");
        let names = text.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(" {"));
        Vec::from_iter(names.filter(|name| *name != "location")).join(" ")
    };
    assert_eq!(modules("s/b.frag"), "fragment");
    assert_eq!(modules("--link s/a.vert s/a.frag"), "fragment vertex");
    assert_eq!(modules("s/a.vert s/a.frag s/b.frag"), "a fragment vertex b fragment");
    scratch.refuses("build s/b.frag t/b.frag --rust a.rs", "`s/b.frag` and `t/b.frag`");
}
