//! What builds again after a change, and what does not.

use crate::project::{FRAGMENT, INCLUDE_SHADERS, Project, VERTEX, compute, files};

const NOTHING: [&str; 0] = [];

#[test]
fn the_macro_follows_its_shader_and_includes() {
    let project = Project::new("macro_rebuilds");
    let main = r#"fn main() { print!("{}", shadebake::shader!("a.comp", targets = [msl]).msl()); }"#;
    project.write("src/main.rs", main).write("a.comp", compute("#include \"b.glsl\"", "1001"));
    project.write("b.glsl", "#include \"c.glsl\"").write("c.glsl", "#define VALUE 1002");
    assert!(project.cargo("run").passes().printed.contains("1001"));

    project.write("unrelated.glsl", "");
    assert!(project.cargo("run -v").passes().did_nothing());

    project.write("a.comp", compute("#include \"b.glsl\"", "VALUE"));
    assert!(project.cargo("run").passes().printed.contains("1002"));
    project.write("c.glsl", "#define VALUE 1003");
    assert!(project.cargo("run").passes().printed.contains("1003"));
    project.remove("c.glsl");
    assert!(project.cargo("run").fails().spans("error")[0].starts_with("include b.glsl:1:"));
}

#[test]
fn a_folder_translates_only_what_changed() {
    let project = Project::new("folder_rebuilds");
    let script = |value: u32| {
        let options = format!(".targets([shadebake_build::Target::Msl]).defines([(\"OPTION\", {value})])");
        project.script(&format!("Folder::new(\"shaders\"){options}.include_dirs([\"near\", \"far\"]).build();"));
    };
    let main = "fn main() { print!(\"{}\", shaders::sum::MSL); }";
    script(1000);
    project.write("src/main.rs", format!("{INCLUDE_SHADERS}{main}"));
    project.write("shaders/lit.vert", VERTEX).write("shaders/lit.frag", FRAGMENT);
    project.write("shaders/sum.comp", compute("#include \"value.glsl\"", "OPTION + VALUE"));
    project.write("near/other.glsl", "").write("far/value.glsl", "#define VALUE 1");
    let lit = "`shaders/lit.vert` and `shaders/lit.frag`";
    let sum = "`shaders/sum.comp`";
    let rebuild = |translated: &[&str], value: &str| {
        let run = project.cargo("run -vv").passes();
        assert_eq!(run.translated(), translated);
        assert!(run.printed.contains(value), "{}", run.printed);
        run
    };
    let outputs = rebuild(&[lit, sum], "1001").outputs("shaders");
    assert!(rebuild(&NOTHING, "1001").did_nothing());

    project.write("src/main.rs", format!("{INCLUDE_SHADERS}\n{main}")).write("README.md", "");
    assert!(!rebuild(&NOTHING, "1001").stderr.contains("build-script-build`"));
    // Saved with no change.
    project.write("shaders/lit.vert", VERTEX);
    assert!(!rebuild(&NOTHING, "1001").did_nothing());
    project.write("shaders/lit.frag", FRAGMENT.replace("xyxy", "yxyx"));
    rebuild(&[lit], "1001");
    project.write("far/value.glsl", "#define VALUE 2");
    rebuild(&[sum], "1002");
    // It hides the one that was found before.
    project.write("near/value.glsl", "#define VALUE 3");
    rebuild(&[sum], "1003");

    project.write("shaders/new/added.comp", compute("", "1"));
    rebuild(&["`shaders/new/added.comp`"], "1003");
    project.remove("shaders/lit.vert").remove("shaders/lit.frag");
    rebuild(&NOTHING, "1003");
    assert_eq!(files(&outputs), ["new/added.comp.metal", "sum.comp.metal"]);

    project.remove("near/value.glsl").remove("far/value.glsl");
    assert!(project.cargo("run").fails().spans("error")[0].starts_with("include shaders/sum.comp:2:"));
    assert_eq!(files(&outputs), ["new/added.comp.metal"]);
    project.write("far/value.glsl", "#define VALUE 4");
    rebuild(&[sum], "1004");
    assert!(rebuild(&NOTHING, "1004").did_nothing());

    std::fs::write(outputs.with_extension("cache"), "damaged").unwrap();
    project.write("far/value.glsl", "#define VALUE 5");
    rebuild(&["`shaders/new/added.comp`", sum], "1005");
    script(2000);
    rebuild(&["`shaders/new/added.comp`", sum], "2005");
}

#[test]
fn an_option_translates_only_the_files_that_have_it() {
    let project = Project::new("option_rebuilds");
    let script = |value: u32| {
        let rule = format!(".file(\"b.comp\", |options| options.defines([(\"OPTION\", {value})]))");
        project.script(&format!("Folder::new(\"shaders\"){rule}.build();")).cargo("check -vv").passes()
    };
    project.write("src/lib.rs", INCLUDE_SHADERS);
    project.write("shaders/a.comp", compute("", "1")).write("shaders/b.comp", compute("", "OPTION"));
    assert_eq!(script(1).translated(), ["`shaders/a.comp`", "`shaders/b.comp`"]);
    assert_eq!(script(2).translated(), ["`shaders/b.comp`"]);
}

#[test]
fn a_folder_and_a_macro_follow_shadebake_toml() {
    let project = Project::new("config_rebuilds");
    let main = r#"shadebake::shader! { mod one = "shaders/sum.glsl", config = "shaders/shadebake.toml", defines = { B = 5 } }
        fn main() { print!("{}{}{}", shaders::sum::add::MSL, one::add::MSL, shaders::fragment::MSL); }"#;
    project.script("Folder::new(\"shaders\").stage_in_name(true).build();");
    project.write("src/main.rs", format!("{INCLUDE_SHADERS}{main}"));
    project.write("shaders/vert.glsl", VERTEX).write("shaders/frag.glsl", FRAGMENT);
    project.write("shaders/sum.glsl", compute("", "A + B").replace("#version 450", "@cs cs") + "@end\n@program add cs");
    project.cargo("run").fails();

    let sums = |a: u32| {
        project.write("shaders/shadebake.toml", format!("targets = ['msl']\ndefines = {{ A = {a}, B = 1 }}"));
        let printed = project.cargo("run").passes().printed;
        assert!([a + 1, a + 5].iter().all(|sum| printed.contains(&sum.to_string())), "{printed}");
    };
    sums(1000);
    sums(2000);
    assert!(project.cargo("run -v").passes().did_nothing());
    project.write("shaders/shadebake.toml", "targets = ['msl']\nstrip = 1");
    assert_eq!(project.cargo("run").fails().spans("error")[0], "invalid_option shaders/shadebake.toml:2:9 `1`");
    sums(3000);
}
