//! `#version`, `#line`, `#error`, `#pragma` and `#extension`.

use shadebake_translator::{Dialect, Options, Severity, Stage};

use crate::shader::{Shader, desktop, es};

#[test]
fn comments_and_blank_lines_may_stand_before_the_version() {
    Shader::new("\n// one\n/* two\n */ # version 310 es // three").gives("__VERSION__ + __LINE__", 315);
}

#[test]
fn wrong_versions_are_named() {
    for (text, words) in [
        ("«#version»", "needs a number"),
        ("#version «200»", "not a version"),
        ("«#version 300»", "needs the profile `es`"),
        ("#version 100 «es»", "no profile"),
        ("#version 450 «es»", "`core` and `compatibility`"),
        ("#version 450 core «x»", "unexpected `x`"),
        ("int a;\n«#version» 450", "must come first"),
        ("#version 450\n«#version» 450", "only one"),
    ] {
        Shader::new(text).fails("version", words);
    }
    Shader::new("«#version 300 es»").dialect(Dialect::Vulkan).fails("version", "Vulkan does not take GLSL ES 3.00");
    Shader::new("«int» a;").dialect(Dialect::Vulkan).fails("version", "#version 450");
}

#[test]
fn lines_are_counted_through_comments_and_continuations() {
    desktop("/*\n*/\n#define HERE \\\n __LINE__").gives("HERE", 6).gives("\n__LINE__ + __FILE__", 7);
}

#[test]
fn line_sets_the_numbers_of_the_next_line() {
    desktop("#line 20").gives("__LINE__", 20);
    es("#define N 30\n#line N 7\n").gives("__LINE__ + 100 * __FILE__", 731);
    es("#line 5 3\n#line (2 * 4)").gives("__LINE__ + 100 * __FILE__", 308);
    desktop("#line 9 \"other.glsl\"").gives("__LINE__", 9);
}

#[test]
fn before_330_line_sets_the_number_of_its_own_line() {
    Shader::new("#version 150\n#line 20").gives("__LINE__", 21);
}

#[test]
fn diagnostics_stay_on_the_real_line() {
    let errors = desktop("#line 500 2\nint a = «missing»;").fails("undeclared", "`missing`");
    assert_eq!(errors[0].place().unwrap().line(), 3);
}

#[test]
fn wrong_directives_are_named() {
    for (text, words) in [
        ("«#defin» A", "`#defin` is not a directive"),
        ("«#line»", "an integer"),
        ("#line «here»", "an integer"),
        ("#line 1 2 «3»", "the end of the line"),
        ("#extension GL_ARB_gpu_shader5 «enable»", "`:`"),
        ("#extension GL_ARB_gpu_shader5 : «on»", "`require`, `enable`, `warn` or `disable`"),
        ("#extension «all» : enable", "`warn` or `disable`"),
    ] {
        desktop(text).fails("invalid_directive", words);
    }
    desktop("#\n # // nothing").gives("1", 1);
}

#[test]
fn error_gives_its_text_as_written() {
    desktop("#define N 1\n«#error N isn't \"set\", 100%» // why").fails("error_directive", "N isn't \"set\", 100%");
}

#[test]
fn unknown_pragmas_are_ignored_whatever_they_hold() {
    es("#pragma\n#pragma glslify: a = require('./é@\")\n#pragma optimize(off)\n#pragma STDGL x").gives("1", 1);
}

#[test]
fn a_pragma_names_the_stage_before_the_file_name_does() {
    let text = "#version 450\n#pragma shader_stage(fragment)\nvoid main() {}";
    let mut shader = Shader { files: vec![("a.vert".into(), text.into())], options: Options::new() };
    assert_eq!(shader.translate().unwrap().shaders()[0].stage(), Stage::Fragment);
    shader.options = Options::new().stage(Stage::Vertex);
    assert_eq!(shader.translate().unwrap().shaders()[0].stage(), Stage::Vertex);
    desktop("#pragma shader_stage(«pixel»)").fails("unknown_stage", "`fragment`");
    desktop("#pragma shader_stage(vertex)\n#pragma shader_stage(«compute»)").fails("unknown_stage", "both");
}

#[test]
fn an_unknown_extension_is_an_error_only_where_it_is_required() {
    desktop("#extension «GL_XYZ_none» : require").fails("unknown_extension", "not supported");
    desktop("#extension «GL_XYZ_none» : enable").reports(Severity::Warning, "unknown_extension", "not supported");
    es("#extension «GL_ARB_gpu_shader5» : require").fails("unknown_extension", "not available in GLSL ES 3.00");
}

#[test]
fn an_extension_holds_from_its_line_until_it_is_disabled() {
    let shader = |lines: &str, name: &str| {
        Shader::new(format!("#version 330\n#extension GL_ARB_gpu_shader5 : {lines}\nint f() {{ return {name}(3); }}"))
    };
    shader("enable", "bitCount").gives("1", 1);
    shader("warn", "bitCount").reports(Severity::Warning, "extension_used", "GL_ARB_gpu_shader5");
    shader("enable\n#extension all : disable", "bitCount").fails("unavailable", "GL_ARB_gpu_shader5");
}

#[test]
fn in_a_macro_the_line_is_that_of_the_end_of_the_call() {
    let shader = desktop("#define END(x) (__LINE__ * 100 + x)\n#define OUTER(x) END(x)\n#line 1");
    shader.gives("END(\n0\n\n)", 400).gives("END(\n__LINE__\n)", 302).gives("OUTER(\n0)", 200);
}
