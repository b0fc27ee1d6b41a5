//! The kinds of crate that the macros work in, and what reaches the executable.

use std::fs;

use crate::project::{FRAGMENT, INCLUDE_SHADERS, Project, VERTEX, compute, files, manifest, repository};

#[test]
fn a_strict_no_std_crate_with_the_dependency_renamed() {
    let project = Project::new("strict");
    project.write("Cargo.toml", manifest("strict", "bake") + "[workspace]\n");
    project.script("Folder::new(\"shaders\").targets([shadebake_build::Target::Spirv]).build();");
    let block = "layout(binding = 0) uniform Fog { vec3 tintColor; float density; };\nvoid main";
    project.write("shaders/lit_PBR.vert", VERTEX).write("shaders/lit_PBR.frag", FRAGMENT.replace("void main", block));
    project.write(
        "shaders/sum/sum.comp",
        compute("layout(constant_id = 0) const float SCALE = 1.5;\n#if FOG + VALUE\n#endif", "int(SCALE)"),
    );
    let lib = r#"//! ```
//! const SUM: bake::Shader = bake::shader!("shaders/sum/sum.comp");
//! assert_eq!(SUM.spirv(), strict::public::sum::sum::compute::SPIRV);
//! assert_eq!(SUM.spirv(), strict::WRAPPED.spirv());
//! ```
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused, unreachable_pub, clippy::pedantic, clippy::nursery)]

/// Exported.
pub mod public {
    bake::include_shaders!();
}
mod private {
    bake::include_shaders!();
}
bake::shader! { pub mod lit = ["shaders/lit_PBR.vert", "shaders/lit_PBR.frag"], targets = [spirv, msl, glsl330] }
bake::shader! { mod unused = "shaders/sum/sum.comp", variants = { plain, fog = { FOG } } }

macro_rules! wrapper {
    ($path:literal, $target:ident, $value:expr) => {
        bake::shader!($path, targets = [$target], defines = { VALUE = $value })
    };
}
/// From another macro.
pub const WRAPPED: bake::Shader = wrapper!("shaders/sum/sum.comp", spirv, 1 + 2);
/// In a static.
pub static BYTES: &[u8] = private::lit_pbr::vertex::SHADER.spirv_bytes();
"#;
    project.write("src/lib.rs", lib);
    assert_eq!(project.cargo("clippy").passes().rendered(), "");
    assert!(project.cargo("test --doc").passes().printed.contains("1 passed"));
    assert_eq!(project.cargo("doc --no-deps").passes().rendered(), "");
}

#[test]
fn the_value_form_gives_what_was_asked_for() {
    let project = Project::new("values");
    let main = r##"use shadebake::{GlslVersion, Shader, Stage, shader};
    const BLUR: Shader = shader!("shaders/blur.comp");
    const SKY: Shader = shader!("sky.glsl", targets = [spirv, msl, essl300], defines = { STEPS = -8, FOG, T = "0.25" });
    const TINY: Shader = shader!(source = r"#version 450
        void main() {}", stage = vertex);
    fn main() {
        assert_eq!([BLUR.stage(), SKY.stage(), TINY.stage()], [Stage::Compute, Stage::Fragment, Stage::Vertex]);
        assert_eq!(BLUR.spirv_bytes()[..4], 0x0723_0203_u32.to_ne_bytes());
        assert_eq!(BLUR.spirv_bytes().len(), 4 * BLUR.spirv().len());
        assert_eq!((BLUR.try_msl(), SKY.try_glsl(GlslVersion::Essl310)), (None, None));
        assert_eq!(BLUR.reflection().resource("Out").unwrap().binding(), Some(0));
        assert!(SKY.msl().contains("-7.75") && SKY.glsl(GlslVersion::Essl300).contains("-7.75"));
        println!("{SKY:?}");
        let panic = std::panic::catch_unwind(|| BLUR.glsl(GlslVersion::Glsl330).len()).unwrap_err();
        println!("{}", panic.downcast_ref::<String>().unwrap());
    }"##;
    project.write("src/main.rs", main).write("shaders/blur.comp", compute("", "1"));
    project.write("src/sky.glsl", FRAGMENT.replace("uv.xyxy", "uv.xyxy * (STEPS * FOG + T)"));
    assert_eq!(
        project.cargo("run").passes().printed,
        "Shader { stage: Fragment, targets: [Spirv, Msl, Essl300], .. }\n\
         this shader lacks the output; add `glsl330` to its `targets`"
    );

    project.write("src/main.rs", main.replace("msl, essl300]", "hlsl60]"));
    assert!(project.cargo("check").fails().rendered().contains("the target `hlsl60` needs the Cargo feature `hlsl`"));

    project.write("src/main.rs", main).write("sky.glsl", FRAGMENT);
    assert!(project.cargo("check").fails().rendered().contains("`sky.glsl` could mean `sky.glsl` or `src/sky.glsl`"));
}

#[test]
fn output_is_the_same_from_any_folder_and_holds_only_what_is_used() {
    let main = r#"shadebake::shader! { mod used = "shaders/used.comp", targets = [spirv, msl], debug }
    shadebake::shader! { mod idle = "shaders/idle.comp", targets = [spirv, msl] }
    fn main() { println!("{:?} {} {:?}", used::compute::SHADER.spirv(), used::MSL, shaders::used::compute::SPIRV); }"#;
    let [first, second] = ["here", "over_there"].map(|name| {
        let project = Project::new(name);
        let headers = "concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/headers\")";
        project.script(&format!("Folder::new(\"shaders\").debug(true).include_dirs([{headers}]).build();"));
        project.write("shaders/used.comp", compute("int kept_name() { return 1; }", "kept_name()"));
        project.write("shaders/idle.comp", compute("int idle_name() { return 1; }", "idle_name()"));
        project.write("shaders/far.comp", compute("#include <far.glsl>", "1")).write("headers/far.glsl", "int far;");
        let run = project.write("src/main.rs", format!("{INCLUDE_SHADERS}{main}")).cargo("run").passes();

        let executable = run.executable();
        let outputs = run.outputs("shaders");
        let holds = |bytes: &[u8], text: &str| String::from_utf8_lossy(bytes).contains(text);
        assert!(holds(&executable, "kept_name") && !holds(&executable, "idle_name"));
        let mut written: Vec<_> = files(&outputs).iter().map(|file| fs::read(outputs.join(file)).unwrap()).collect();
        written.push(fs::read(outputs.with_extension("rs")).unwrap());
        assert!(holds(&written[0], "headers/far.glsl"));
        let absolute = |bytes: &Vec<u8>| holds(bytes, "scratch caf") || holds(bytes, repository().to_str().unwrap());
        assert!(!written.iter().chain([&executable]).any(absolute));
        (run.printed, written)
    });
    assert!(first == second);
}
