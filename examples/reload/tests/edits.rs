//! Edits a copy of the example's shaders, under a watcher and under the example itself.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use shadebake::reload::{Diagnostics, Program, Watcher};
use shadebake::{GlslVersion, ShaderModel, Stage};
use tempfile::TempDir;

shadebake::shader! {
    mod glow = ["shaders/glow.vert", "shaders/glow.frag"],
    targets = [spirv, essl300],
    defines = { SPEED = 2.5 },
    clip_space = vulkan,
    slots = { Frame = 3 },
    strip,
}

/// Far longer than any update takes.
const PATIENCE: Duration = Duration::from_secs(60);

struct Copy(TempDir);

impl Copy {
    fn new() -> Self {
        let copy = Self(tempfile::tempdir().unwrap());
        copy.fill();
        copy
    }

    fn fill(&self) {
        fs::create_dir(self.path("")).unwrap();
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), self.path("").join(entry.file_name())).unwrap();
        }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("shaders").join(file)
    }

    fn watch(&self) -> Watcher {
        Watcher::with_root(&glow::vertex::SHADER, &self.0).unwrap()
    }

    /// Saves as editors do: it writes another file, and renames that.
    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(from), "{text}");
        fs::write(self.path("saving"), text.replace(from, to)).unwrap();
        fs::rename(self.path("saving"), self.path(file)).unwrap();
    }
}

#[track_caller]
fn program(watcher: &Watcher) -> Program {
    watcher.wait(PATIENCE).expect("an update").unwrap()
}

#[track_caller]
fn errors(watcher: &Watcher) -> Diagnostics {
    watcher.wait(PATIENCE).expect("an update").unwrap_err()
}

fn fragment(program: &Program) -> &str {
    program.shader(Stage::Fragment).unwrap().glsl(GlslVersion::Essl300).unwrap()
}

#[test]
fn an_edit_is_translated_with_the_options_of_the_build() {
    let copy = Copy::new();
    let watcher = copy.watch();
    assert!(watcher.wait(Duration::from_millis(300)).is_none());
    copy.edit("wave.glsl", "sin", "cos");
    assert_eq!(fragment(&program(&watcher)), glow::fragment::ESSL300.replace("sin(", "cos("));
    copy.edit("wave.glsl", "cos", "sin");
    let again = program(&watcher);
    for (reloaded, built) in again.shaders().iter().zip([glow::vertex::SHADER, glow::fragment::SHADER]) {
        assert_eq!((reloaded.spirv(), reloaded.reflection()), (built.try_spirv(), built.reflection()));
    }
}

#[test]
fn an_inline_source_follows_its_includes() {
    const INLINE: shadebake::Shader = shadebake::shader!(
        source = "#version 450\n#include <wave.glsl>\nvoid main() { gl_FragDepth = wave(gl_FragCoord.x); }",
        stage = fragment,
        targets = [essl300],
        include_dirs = ["shaders"],
        defines = { SPEED = 4.0 },
    );
    let copy = Copy::new();
    copy.edit("wave.glsl", "sin", "cos");
    assert!(fragment(&program(&Watcher::with_root(&INLINE, &copy.0).unwrap())).contains("cos(time * 4.0)"));
}

#[test]
fn a_variant_is_reloaded_as_hlsl_until_the_host_would_have_to_supply_more() {
    shadebake::shader! {
        mod paced = ["shaders/glow.vert", "shaders/glow.frag"],
        targets = [hlsl50, hlsl60],
        variants = { slow = { SPEED = 0.75 }, fast = { SPEED = 8.5 } },
    }
    assert!(paced::slow::fragment::HLSL50.contains("0.75") && paced::fast::fragment::HLSL50.contains("8.5"));
    let copy = Copy::new();
    let watcher = Watcher::with_root(&paced::fast::fragment::SHADER, &copy.0).unwrap();
    copy.edit("wave.glsl", "sin", "cos");
    let edited = program(&watcher);
    let edited = edited.shader(Stage::Fragment).unwrap();
    for model in [ShaderModel::Hlsl50, ShaderModel::Hlsl60] {
        assert_eq!(edited.hlsl(model).unwrap(), paced::fast::fragment::SHADER.hlsl(model).replace("sin(", "cos("));
    }
    assert_eq!(edited.reflection(), paced::fast::fragment::SHADER.reflection());
    copy.edit("glow.vert", "void main() {", "void main() { if (gl_VertexIndex > 9) return;");
    assert!(errors(&watcher)[0].message().contains("`DefaultBlock` is new"));
}

#[test]
fn an_edit_since_the_build_comes_first() {
    let copy = Copy::new();
    copy.edit("wave.glsl", "sin", "cos");
    assert!(fragment(&program(&copy.watch())).contains("cos("));
}

#[test]
fn a_mistake_is_reported_at_its_place_until_it_is_mended() {
    let copy = Copy::new();
    let watcher = copy.watch();
    copy.edit("wave.glsl", "time *", "tmie *");
    assert!(errors(&watcher)[0].to_string().starts_with("shaders/wave.glsl:2:28: "));
    copy.edit("wave.glsl", "tmie", "time");
    assert_eq!(fragment(&program(&watcher)), glow::fragment::ESSL300);
}

#[test]
fn a_change_of_the_interface_is_refused_by_name() {
    let uses = "layout(binding = 0) uniform Frame { vec3 color; float time; }; void main() { gl_PointSize = time;";
    let cases = [
        (
            "glow.frag",
            "vec3 color;",
            "vec3 color; float gain;",
            "`Frame.time` was `float`, offset 12, and is now `float`, offset 16",
        ),
        ("glow.frag", "time", "clock", "`Frame.time` is gone"),
        ("glow.frag", "void main", "uniform sampler2D map; void main", "`map` is new"),
        (
            "glow.vert",
            "location = 0",
            "location = 1",
            "the attribute `position` was `vec2`, location 0, and is now `vec2`, location 1",
        ),
        ("glow.vert", "void main() {", uses, "the vertex shader's use of `Frame` is new"),
    ];
    let copies = cases.map(|(file, from, to, _)| {
        let copy = Copy::new();
        copy.edit(file, from, to);
        (copy.watch(), copy)
    });
    for ((watcher, _), (.., change)) in copies.iter().zip(cases) {
        let error = &errors(watcher)[0];
        let message = format!("the interface of `shaders/glow.vert` and `shaders/glow.frag` has changed: {change}");
        assert_eq!((error.code(), error.message()), ("interface_changed", &*message));
    }
}

#[test]
fn a_resource_may_fall_out_of_use() {
    let copy = Copy::new();
    copy.edit("glow.frag", "frame.color * wave(frame.time)", "vec3(0.125)");
    assert!(fragment(&program(&copy.watch())).contains("0.125"));
}

#[test]
fn a_half_written_file_is_not_reported() {
    let copy = Copy::new();
    let watcher = copy.watch();
    let mut file = fs::File::create(copy.path("wave.glsl")).unwrap();
    file.write_all(b"float wave(float time) { ret").unwrap();
    thread::sleep(Duration::from_millis(80));
    file.write_all(b"urn 0.375; }").unwrap();
    assert!(fragment(&program(&watcher)).contains("0.375"));
}

#[test]
fn a_folder_may_go_and_come_back() {
    let copy = Copy::new();
    let watcher = copy.watch();
    fs::remove_dir_all(copy.path("")).unwrap();
    assert_eq!(errors(&watcher)[0].message(), "`shaders/glow.vert` does not exist");
    copy.fill();
    assert_eq!(fragment(&program(&watcher)), glow::fragment::ESSL300);
    copy.edit("wave.glsl", "sin", "cos");
    assert!(fragment(&program(&watcher)).contains("cos("));
}

#[test]
fn the_example_prints_the_edited_shader() {
    let copy = Copy::new();
    let mut example =
        Command::new(env!("CARGO_BIN_EXE_reload")).arg(copy.0.path()).stdout(Stdio::piped()).spawn().unwrap();
    let output = BufReader::new(example.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let prints = |text| std::iter::from_fn(|| lines.recv_timeout(PATIENCE).ok()).any(|line| line.contains(text));
    let before = prints("sin(time * 2.5)");
    copy.edit("wave.glsl", "sin", "cos");
    let after = prints("cos(time * 2.5)");
    example.kill().and_then(|()| example.wait()).unwrap();
    assert!(before && after);
}

#[test]
fn it_follows_shadebake_toml_the_prelude_and_sections() {
    shadebake::shader! { mod flat = "whole/flat.glsl", config = "whole/shadebake.toml" }
    let copy = Copy::new();
    let whole = |file: &str| format!("../tests/whole/{file}");
    fs::create_dir_all(copy.0.path().join("tests/whole")).unwrap();
    for file in ["flat.glsl", "precision.glsl", "shadebake.toml"] {
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").join(whole(file)), copy.path(&whole(file)))
            .unwrap();
    }
    let watcher = Watcher::with_root(&flat::dim::vertex::SHADER, &copy.0).unwrap();
    copy.edit(&whole("shadebake.toml"), "0.25", "0.75");
    assert_eq!(fragment(&program(&watcher)), flat::dim::fragment::ESSL300.replace("0.25", "0.75"));
    copy.edit(&whole("shadebake.toml"), "0.75", "");
    assert!(errors(&watcher).to_string().starts_with("tests/whole/shadebake.toml:4:"));
    copy.edit(&whole("precision.glsl"), "float;", "float;\n#pragma stage geometry");
    copy.edit(&whole("shadebake.toml"), "GAIN = ", "GAIN = 0.5");
    assert!(errors(&watcher).to_string().contains("the section `geometry` of `tests/whole/flat.glsl` is new"));
}
