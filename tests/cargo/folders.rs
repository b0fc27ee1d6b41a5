//! The modules and files that `Folder` makes.

use std::fs;

use crate::project::{FRAGMENT, INCLUDE_SHADERS, Project, VERTEX, compute, files};

#[test]
fn files_become_modules() {
    let project = Project::new("modules");
    project.script(
        r#"use shadebake_build::{Stage, Target};
        Folder::new("shaders")
            .exclude(["drafts", "*.old.frag"])
            .program("post/blur", ["full.vert", "post/blur.frag"])
            .program("copy", ["full.vert", "post/blur.frag"])
            .file("post/bloom.vert", |options| options.targets([Target::Msl, Target::Essl300]))
            .file("sum.comp", |options| {
                options.targets([Target::Msl]).variants([("low", [("VALUE", 1001)]), ("high", [("VALUE", 1002)])])
            })
            .file("kernel.txt", |options| options.stage(Stage::Compute))
            .build();
        Folder::new("ui").name("ui").link_by_stem(false).build();"#,
    );
    for name in ["full.vert", "type.vert", "post/bloom.vert", "self.vs"] {
        project.write(&format!("shaders/{name}"), VERTEX);
    }
    for name in ["2d-blit.frag", "post/bloom.frag.glsl", "post/blur.frag", "Été Chaud.FRAG", "sky.glsl"] {
        project.write(&format!("shaders/{name}"), FRAGMENT);
    }
    for name in ["drafts/a.frag", "post/a.old.frag", ".#lock.frag", "sky.glsl~", "common.glsl", "notes.txt"] {
        project.write(&format!("shaders/{name}"), "// void main() {}\nno shader");
    }
    project.write("shaders/post/bloom.comp", compute("", "1"));
    project.write("shaders/sum.comp", compute("", "VALUE")).write("shaders/kernel.txt", compute("", "1"));
    project.write("ui/text.vert", VERTEX).write("ui/text.frag", FRAGMENT.replace("vec2", "vec3"));
    let main = r##"mod ui { shadebake::include_shaders!("ui"); }
    fn main() {
        use shaders::*;
        let stages = [
            _2d_blit::fragment::SHADER, r#type::vertex::SHADER, self_::vertex::SHADER, été_chaud::fragment::SHADER,
            sky::fragment::SHADER, kernel::compute::SHADER, post::bloom::compute::SHADER, post::blur::vertex::SHADER,
            copy::fragment::SHADER, ui::text::vertex::SHADER, ui::text::fragment::SHADER,
        ];
        println!("{}", stages.map(|shader| &shader.stage().name()[..1]).concat());
        assert!(sum::low::compute::MSL.contains("1001") && sum::high::compute::MSL.contains("1002"));
        assert!(post::bloom::MSL.contains("vertex ") && post::bloom::MSL.contains("fragment "));
        assert!(post::bloom::fragment::ESSL300.starts_with("#version 300 es"));
        let file = include_bytes!(concat!(env!("OUT_DIR"), "/shadebake/shaders/type.vert.spv"));
        assert!(r#type::vertex::SPIRV.iter().flat_map(|word| word.to_le_bytes()).eq(*file));
    }"##;
    project.write("src/main.rs", format!("{INCLUDE_SHADERS}{main}"));
    let run = project.cargo("run").passes();
    assert_eq!((&*run.printed, &*run.rendered()), ("fvvffccvfvf", ""));
    let expected = "2d-blit.frag.spv, copy.blur.frag.spv, copy.full.vert.spv, kernel.txt.spv, post/bloom.comp.spv, \
        post/bloom.frag.glsl.essl300.glsl, post/bloom.frag.glsl.metal, post/bloom.metal, post/bloom.vert.essl300.glsl, \
        post/bloom.vert.metal, post/blur.blur.frag.spv, post/blur.full.vert.spv, self.vs.spv, sky.glsl.spv, \
        sum.comp.high.metal, sum.comp.low.metal, type.vert.spv, Été Chaud.FRAG.spv";
    assert_eq!(files(&run.outputs("shaders")).join(", "), expected);
}

#[test]
fn mistakes_in_the_build_script_are_named() {
    let project = Project::new("script_mistakes");
    project.script(
        r#"Folder::new("shaders").file("shaders/a.comp", |options| options).program("p", ["gone.vert"]).build();
        Folder::new("nowhere").name("lost").build();
        Folder::new("first").name("twin").build();
        Folder::new("second").name("twin").build();"#,
    );
    for name in ["shaders/gauss-blur.comp", "shaders/GaussBlur.comp", "first/a.comp", "second/a.comp"] {
        project.write(name, compute("", "1"));
    }
    let others =
        ["lost", "twin", "typo"].map(|name| format!("mod {name} {{ shadebake::include_shaders!({name:?}); }}"));
    let run = project.write("src/lib.rs", INCLUDE_SHADERS.to_owned() + &others.concat()).cargo("check").fails();
    let errors = run.diagnostics("error");
    let first_lines = errors.iter().map(|error| error["message"].as_str().unwrap().lines().next().unwrap());
    assert_eq!(
        first_lines.collect::<Vec<_>>(),
        [
            "build.rs has no folder called `typo`, only `lost`, `shaders`, `twin`",
            "the pattern `shaders/a.comp` matches no shader in `shaders`",
            "`shaders/GaussBlur.comp` and `shaders/gauss-blur.comp` both give the module `gauss_blur`",
            "`shaders/gone.vert` does not exist",
            "`nowhere` does not exist",
            "the folders `first` and `second` are both called `twin`",
        ]
    );
}

#[test]
fn try_build_gives_the_diagnostics() {
    let project = Project::new("try_build");
    project.script(
        r#"let mut lines = String::new();
        let warnings = Folder::new("odd").name("odd").try_build().unwrap();
        for found in warnings.iter().chain(&Folder::new("broken").try_build().unwrap_err()) {
            let place = found.place().unwrap();
            let text = &place.source().text()[place.range()];
            lines += &format!("{:?} {} {}:{} {text}\n", found.severity(), found.code(), place.line(), place.column());
        }
        std::fs::write("found.txt", lines).unwrap();"#,
    );
    project.write("odd/a.comp", compute("void f() { int idle; }", "1")).write("broken/a.comp", compute("", "missing"));
    let run = project.write("src/lib.rs", "").cargo("check").passes();
    let found = fs::read_to_string(project.root.join("found.txt")).unwrap();
    assert_eq!(found, "Warning unused_variable 2:16 idle\nError undeclared 5:24 missing\n");
    assert!(!run.stderr.contains("missing"), "{}", run.stderr);
}

// Windows has no such file names.
#[cfg(unix)]
#[test]
fn names_and_messages_stay_text() {
    let project = Project::new("stays_text");
    project.script("Folder::new(\"shaders\").build();").write("src/lib.rs", INCLUDE_SHADERS);
    project.write("shaders/a\ncargo::error=\"`.comp", compute("#error \"quoted\" \\ {braces}", "1"));
    let run = project.cargo("check").fails();
    assert_eq!(run.diagnostics("error").len(), 2, "{}", run.rendered());
    let message = run.diagnostics("error")[0]["message"].as_str().unwrap();
    assert!(message.contains("\"quoted\" \\ {braces}"), "{message}");
}
