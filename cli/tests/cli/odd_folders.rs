//! Folders that hold more than shaders: outputs, special files, and what a killed run left.

use std::fs::{self, File};

use crate::{FRAGMENT, Scratch, VERTEX};

#[test]
fn outputs_are_not_read_back() {
    for out_dir in ["s/out", "s/./post/../out", "s/post", "s", "."] {
        let scratch = Scratch::new();
        scratch.write("s/a.vert", VERTEX).write("s/post/b.frag", FRAGMENT).write("s/c.essl300.glsl", FRAGMENT);
        scratch.write("s/d.frag", FRAGMENT);
        let options = "--target spirv,msl,essl300 --variant low --program p=a.vert,d.frag";
        scratch.passes(&format!("build s {options} -o {out_dir}"));
        let first = scratch.files("");
        assert!(first.contains("post/b.frag.low.essl300.glsl") && first.contains("c.essl300.glsl.low.spv"), "{first}");
        scratch.passes(&format!("build s {options} -o {out_dir}"));
        assert_eq!(scratch.files(""), first);

        // A run that writes elsewhere does not know the first one's folder.
        scratch.passes(&format!("build s {options} -o other"));
        assert_eq!(scratch.files("other").split(' ').count(), 13, "{}", scratch.files("other"));
    }
}

#[test]
fn the_output_of_a_deleted_shader_is_not_read_back() {
    for out_dir in ["s/out", "s"] {
        let scratch = Scratch::new();
        scratch.write("s/a.vert", VERTEX).write("s/b.frag", FRAGMENT);
        scratch.passes(&format!("build s --target essl300 -o {out_dir}"));
        fs::remove_file(scratch.0.path().join("s/b.frag")).unwrap();
        let before = scratch.files("s");
        scratch.passes(&format!("build s --target essl300 -o {out_dir}"));
        assert_eq!(scratch.files("s"), before);
    }
}

#[test]
fn what_a_killed_run_left_is_removed() {
    let scratch = Scratch::new();
    scratch.write("s/a.vert", VERTEX).write("s/post/b.frag", FRAGMENT);
    for name in ["a.vert.spv.101.tmp", "post/gone.frag.glsl330.glsl.102.tmp", "a.vert.spv.103.tmp", "notes.104.tmp"] {
        scratch.write(&format!("out/{name}"), "half");
    }
    let of_a_live_run = File::open(scratch.0.path().join("out/a.vert.spv.103.tmp")).unwrap();
    of_a_live_run.lock().unwrap();
    scratch.passes("build s -o out");
    assert_eq!(scratch.files("out"), "a.vert.spv a.vert.spv.103.tmp notes.104.tmp post/b.frag.spv");
}

#[cfg(unix)]
#[test]
fn special_files_are_refused_without_waiting() {
    let fifo =
        |path: &std::path::Path| assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
    let socket = |path: &std::path::Path| drop(std::os::unix::net::UnixListener::bind(path).unwrap());
    for make in [fifo, socket] {
        let scratch = Scratch::new();
        scratch.write("s/a.frag", FRAGMENT).write("t/a.frag", FRAGMENT.replace("void", "#include \"b.inc\"\nvoid"));
        scratch.write("out/keep", "");
        for path in ["s/log", "out/a.frag.spv", "t/b.inc"] {
            make(&scratch.0.path().join(path));
        }
        scratch.passes("build s -o out");
        assert_eq!(scratch.read("out/a.frag.spv")[..4], [0x03, 0x02, 0x23, 0x07]);
        scratch.refuses("build t -o out", "cannot read `t/b.inc`: it is not a regular file");
        for name in ["b.vert", "c.glsl"] {
            make(&scratch.0.path().join("s").join(name));
            scratch.refuses("build s -o out", &format!("cannot read `s/{name}`: it is not a regular file"));
            fs::remove_file(scratch.0.path().join("s").join(name)).unwrap();
        }
    }
}
