//! `prune`

use shadebake_tests::{ALL, Job, Options, Target};

#[test]
fn varyings_that_are_never_read_are_dropped() {
    let job = Job::pair(
        "#version 450
        layout(location = 0) in vec4 position_in;
        out float unread; out Extra { vec2 a; } extra; out vec4 tint; out float unmatched;
        void main() {
            unread = 0.5; extra.a = vec2(unread * 2.0, 0.0); unmatched = 1.0;
            tint = extra.a.xyyx;
            gl_Position = position_in;
        }",
        "#version 450
        in float unread; in vec4 tint; out vec4 color;
        float dead() { return unread; }
        void main() { color = tint; }",
    );
    let counts = |job: &Job| {
        let program = job.translate(Target::Spirv).unwrap();
        [program.shaders()[0].reflection().outputs(), program.shaders()[1].reflection().inputs()].map(<[_]>::len)
    };
    assert_eq!(counts(&job), [4, 2]);
    let job = job.options(Options::new().prune(true));
    assert_eq!(counts(&job), [1, 1]);
    job.expect_color(ALL, [255, 0, 0, 255]);
}

#[test]
fn captured_outputs_stay() {
    let job = Job::pair(
        "#version 450\nlayout(xfb_offset = 0) out float kept; out float gone; void main() { kept = gone = 1.0; }",
        "#version 450\nvoid main() {}",
    );
    let program = job.options(Options::new().prune(true)).translate(Target::Spirv).unwrap();
    let names: Vec<&str> = program.shaders()[0].reflection().outputs().iter().map(|output| output.name()).collect();
    assert_eq!(names, ["kept"]);
}
