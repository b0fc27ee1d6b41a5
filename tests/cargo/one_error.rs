//! A mistake is one diagnostic and one short error, however many programs have it and whatever Rust code names.

use crate::project::{FRAGMENT, INCLUDE_SHADERS, Project, Run, VERTEX, compute};

const INCLUDE: &str = "#include \"common.glsl\"";
const TYPO: &str = "int twice(int x) { return x + y; }\n";
const DIAGNOSTIC: &str = "undeclared shaders/common.glsl:1:31 `y`";
const SHORT: &str = "shaders/common.glsl:1:31: cannot find the variable `y`";

/// Code that names all kinds of item in `program` by their paths.
fn uses(program: &str) -> String {
    format!(
        "const _: () = {{
            const WORDS: usize = {program}::compute::SPIRV.len() + {program}::compute::SHADER.spirv().len();
            struct Holder({program}::Out, [u8; {program}::compute::constants::LIMIT as usize]);
            fn make() -> {program}::Out {{
                {program}::Out {{ result: {program}::metal_slot::OUT, ..{program}::Out::new(WORDS) }}
            }}
        }};\n"
    )
}

/// Ways to import from `program`, each with code that counts on it.
fn imports(program: &str) -> [String; 3] {
    [
        format!("use {program}::{{Out, binding::OUT, compute::{{self, constants::LIMIT}}}};"),
        format!("use {program}::{{binding::*, compute::constants::*, *}};"),
        format!("use {program} as other;\nuse other::{{binding::OUT, compute::constants::LIMIT, *}};"),
    ]
    .map(|import| import + "\npub const FIRST: Out = Out::new(OUT + LIMIT + compute::WORKGROUP_SIZE[0]);")
}

fn project(name: &str, programs: usize) -> Project {
    let project = Project::new(name);
    project.write("shaders/common.glsl", TYPO);
    for number in 0..programs {
        project.write(&format!("shaders/s{number}.comp"), compute(INCLUDE, "twice(1)"));
    }
    project
}

/// An incremental build, which is Cargo's default, shows errors that rustc would otherwise merge.
fn build(project: &Project) -> Run {
    project.cargo("rustc -- -Cincremental=incremental").fails()
}

/// Gives the message of the short error.
#[track_caller]
fn one_mistake(project: &Project, source: &str) -> String {
    let run = build(project.write("src/lib.rs", source));
    let [diagnostic, short] = &run.spans("error")[..] else { panic!("{}", run.rendered()) };
    assert!(diagnostic.starts_with(DIAGNOSTIC) && short.starts_with("rustc "), "{}", run.rendered());
    assert!(run.rendered().contains("--> src/lib.rs:"), "{}", run.rendered());
    assert!(run.diagnostics("warning").is_empty(), "{}", run.rendered());
    run.diagnostics("error")[1]["message"].as_str().unwrap().to_owned()
}

#[test]
fn in_a_folder() {
    let project = project("one_in_folder", 22);
    project.script("Folder::new(\"shaders\").build();");
    project.write("shaders/post/blur.comp", compute("#include \"../common.glsl\"", "twice(1)"));
    let paths = ["shaders::s0", "shaders::s21", "shaders::post::blur"].map(uses).concat();
    assert_eq!(one_mistake(&project, &format!("{INCLUDE_SHADERS}{paths}")), SHORT);
    assert_eq!(one_mistake(&project, &format!("shadebake::include_shaders!();\n{}", uses("s3"))), SHORT);
    assert_eq!(one_mistake(&project, &format!("{INCLUDE_SHADERS}use shaders::*;\n{}", uses("s3"))), SHORT);
    for import in imports("shaders::post::blur") {
        assert!(one_mistake(&project, &format!("{INCLUDE_SHADERS}{import}")).contains(SHORT));
    }
}

#[test]
fn in_a_call_of_either_form() {
    let project = project("one_in_call", 1);
    let module = "shadebake::shader! { mod a = \"shaders/s0.comp\", targets = [spirv, msl, glsl450]";
    assert_eq!(one_mistake(&project, &format!("{module} }}\n{}", uses("a"))), SHORT);
    let variants = format!("{module}, variants = {{ low, high = {{ N = 2 }} }} }}\n{}", uses("a::high"));
    assert_eq!(one_mistake(&project, &variants), SHORT);
    for import in imports("a") {
        assert!(one_mistake(&project, &format!("{module} }}\n{import}")).contains(SHORT));
    }
    let value = "const A: shadebake::Shader = shadebake::shader!(\"shaders/s0.comp\", targets = [spirv, msl]);
        pub const MSL: &str = A.msl();";
    assert_eq!(one_mistake(&project, value), SHORT);
}

#[test]
fn in_calls_that_share_an_include() {
    let project = project("one_in_calls", 3);
    project.script("Folder::new(\"shaders\").build();");
    let calls = format!(
        "shadebake::shader! {{ mod a = \"shaders/s0.comp\" }}
        mod inner {{ use shadebake::shader; shader! {{ pub mod b = \"shaders/s1.comp\" }} }}
        pub fn words() -> &'static [u32] {{ const {{ shadebake::shader!(\"shaders/s2.comp\") }}.spirv() }}
        {INCLUDE_SHADERS}{}",
        ["a", "inner::b", "shaders::s2"].map(uses).concat()
    );
    assert!(one_mistake(&project, &calls).contains(SHORT));

    // The error of a module that is configured away cannot stand for another's.
    let hidden = "shadebake::shader! { #[cfg(any())] mod a = \"shaders/s0.comp\" }
        shadebake::shader! { mod b = \"shaders/s1.comp\" }";
    assert_eq!(one_mistake(&project, hidden), SHORT);

    project.write("shaders/own.comp", compute("", "missing"));
    let run = build(project.write("src/lib.rs", calls + "shadebake::shader! { mod c = \"shaders/own.comp\" }"));
    let spans = run.spans("error");
    assert!(spans.len() == 4 && spans.contains(&"undeclared shaders/own.comp:5:24 `missing`".into()), "{spans:?}");
}

#[test]
fn in_the_arguments() {
    let project = Project::new("one_in_arguments");
    project.write("a.vert", VERTEX).write("a.frag", FRAGMENT);
    for arguments in ["\"a.frag\" targets = [msl]", "[\"a.vert\", \"b.frag\"]", "\"a.frag\", targets = [metal]"] {
        let source = format!("shadebake::shader! {{ mod a = {arguments} }}\n{}", imports("a")[1]);
        let run = build(project.write("src/lib.rs", source));
        assert_eq!(run.diagnostics("error").len(), 1, "{}", run.rendered());
    }
}

#[test]
fn a_shared_warning_is_one_warning() {
    let project = project("one_warning", 2);
    project.write("shaders/common.glsl", "int twice(int x) { int idle; return x + x; }\n");
    let calls = [0, 1].map(|number| format!("shadebake::shader! {{ mod s{number} = \"shaders/s{number}.comp\" }}\n"));
    let run = project.write("src/lib.rs", calls.concat()).cargo("check").passes();
    assert_eq!(run.diagnostics("warning").len(), 1, "{}", run.rendered());
}
