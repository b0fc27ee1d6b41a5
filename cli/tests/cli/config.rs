//! `shadebake.toml`.

use crate::{FRAGMENT, Scratch, VERTEX};

const STEPS: &str = "#version 450\nlayout(location = 0) out int color;\nvoid main() { color = STEPS; }\n";

#[test]
fn a_stored_file_means_what_its_options_do() {
    let scratch = Scratch::new();
    let fragment = "in vec2 uv; out vec4 color; uniform sampler2D noise;
        void main() { color = vec4(TINT * GAIN / 4, STEPS * FOG) * texture(noise, halved(uv)); }";
    scratch
        .write("s/shadebake.toml", include_str!("../stored/0.1.0/shadebake.toml"))
        .write("s/lib/common.glsl", "#include <half.glsl>\nvec2 halved(vec2 v) { return v * HALF; }")
        .write("s/lib/half.glsl", "#define HALF 0.5")
        .write("s/sky_vs.glsl", "out vec2 uv; void main() { uv = vec2(1); gl_Position = vec4(1); }")
        .write("s/sky_fs.glsl", fragment)
        .write("s/post/blur_fs.glsl", fragment)
        .write("s/count.txt", "layout(local_size_x = STEPS) in; void main() {}")
        .write("s/old/broken.frag", "!")
        .write("none.toml", "");
    scratch.passes("build s -o stored");
    let common = "--config none.toml --default-version 330 --prelude s/lib/common.glsl -I s/lib --stage-in-name \
        -D STEPS=8 -D GAIN=2.0 -D TINT=vec3(0.25) -D FOG --vulkan 1.1 --metal 2.4 --clip-space opengl -o given";
    scratch.passes(&format!("build s --exclude old --exclude post --target spirv,msl,glsl330 --slot noise=5 {common}"));
    scratch.passes(&format!(
        "build s --exclude old --exclude sky_fs.glsl --program post/blur=sky_vs.glsl,post/blur_fs.glsl \
         --target essl300 --variant soft --variant hard:STEPS=2 --slot noise=5 {common}"
    ));
    scratch.passes(&format!(
        "build s/count.txt --stage compute --strip --allow unused_define {common} --default-version 430"
    ));
    assert_eq!((scratch.files("stored"), scratch.files("stored").split(' ').count()), (scratch.files("given"), 12));
    for file in scratch.files("stored").split(' ') {
        assert!(scratch.read(&format!("stored/{file}")) == scratch.read(&format!("given/{file}")), "{file}");
    }
}

/// The value that the shader at `path` is given by the command.
#[track_caller]
fn steps(scratch: &Scratch, arguments: &str, path: &str) -> String {
    scratch.passes(&format!("build {arguments} -o out"));
    let text = scratch.text(&format!("out/{path}.essl300.glsl"));
    text.split_once("color = ").unwrap().1.split_once(';').unwrap().0.into()
}

#[test]
fn a_file_has_the_nearest_however_it_is_reached() {
    let scratch = Scratch::new();
    scratch.write("s/shadebake.toml", "targets = 'essl300'\ndefines.STEPS = 1\nfile.'far/*'.defines.STEPS = 2");
    scratch.write("s/own/shadebake.toml", "targets = 'essl300'\ndefines.STEPS = 3\nexclude = ['/b.frag']");
    scratch
        .write("s/a.frag", STEPS)
        .write("s/far/a.frag", STEPS)
        .write("s/own/a.frag", STEPS)
        .write("s/own/b.frag", "!");
    for (folder, value) in [("", "1"), ("far/", "2"), ("own/", "3")] {
        assert_eq!(steps(&scratch, "s", &format!("{folder}a.frag")), value);
        assert_eq!(steps(&scratch, &format!("s/{folder}a.frag"), "a.frag"), value);
        assert_eq!(steps(&scratch, &format!("s/{folder}"), "a.frag"), value);
    }
    assert_eq!(steps(&scratch, "s/a.frag --config s/own/shadebake.toml", "a.frag"), "3");
    scratch.write("s/far/Cargo.toml", "").refuses("check s/far/a.frag", "cannot find the variable `STEPS`");
}

#[test]
fn given_options_win() {
    let scratch = Scratch::new();
    let config = "targets = ['msl']\nminify = true\ninclude_dirs = ['far']\n[file.'a.frag']\ndefines = { OWN = 1 }";
    scratch.write("shadebake.toml", config).write("a.frag", STEPS.replace("450\n", "450\n#include <steps.h>\n"));
    scratch.write("far/steps.h", "#define STEPS 10 + OWN").write("near/steps.h", "#define STEPS 20 + OWN");
    assert_eq!(steps(&scratch, "a.frag --target essl300 --minify=false", "a.frag"), "11");
    assert_eq!(steps(&scratch, "a.frag --target essl300 --minify=false -I near -D OWN=2", "a.frag"), "22");
    assert_eq!(scratch.files("out"), "a.frag.essl300.glsl");
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    let cases = [
        ("targets = [spirv]", "this is not valid TOML"),
        ("target = ['spirv']", "did you mean `targets`?"),
        ("targets = ['hsl']", "`hsl` is not a valid value for `targets`"),
        ("strip = 'yes'", "expected `true` or `false`"),
        ("defines = ['FOG']", "expected a table, as in `{ STEPS = 8"),
        ("defines.FOG = false", "a define cannot be `false`"),
        ("defines.'1st' = 1", "cannot define `1st`"),
        ("slots.Camera = -1", "expected a whole number"),
        ("slots.Camera = 1", "no shader has such a resource"),
        ("default_version = '331'", "`331` is not a version"),
        ("prelude = ['gone.glsl']", "`prelude` names `s/gone.glsl`, but there is no such file"),
        ("program.blur = ['a.vert', 'gone.frag']", "`s/gone.frag` does not exist"),
        ("[file.'b.frag']", "the pattern `b.frag` matches no shader"),
        ("file.'a.frag'.exclude = ['a']", "`exclude` is not a valid option"),
        ("defines.FOG = 1", "no shader reads the define `FOG`"),
    ];
    let scratch = Scratch::new();
    scratch.write("s/a.vert", VERTEX.replace("#version 450\n", "")).write("s/a.frag", FRAGMENT);
    for (index, (line, words)) in cases.into_iter().enumerate() {
        let version = if line.starts_with("default_version") { "" } else { "default_version = 450" };
        let text = format!("\u{feff}# café\n{version}\ndeny_warnings = true\n{line}\n")
            .replace('\n', ["\n", "\r\n", "\r"][index % 3]);
        scratch.write("s/shadebake.toml", text).refuses_at("check s", ("s/shadebake.toml", 4), words);
    }
    scratch.write("s/shadebake.toml", b"\n# caf\xe9").refuses_at(
        "check s/a.frag",
        ("s/shadebake.toml", 2),
        "save it as UTF-8",
    );
    scratch.refuses("check s --config gone.toml", "`gone.toml` does not exist");
}

#[test]
fn one_shader_need_not_have_all_that_its_folder_names() {
    let scratch = Scratch::new();
    scratch.write("shadebake.toml", "defines.FOG = 1\nslots.Camera = 1\nvariants.low.STEPS = 1\n[file.'b.frag']");
    scratch.write("a.frag", FRAGMENT).passes("check a.frag");
    scratch.refuses("check a.frag --slot Light=2", "`slots` names `Light`");
}
