//! What a host does for its shaders: it gives them a version and common code, and knows their stages by name.

use crate::{FRAGMENT, Scratch, VERTEX};

const BARE: &str = "out vec4 color;\nvoid main() { color = vec4(__LINE__ * HALF); }\n";

#[test]
fn a_default_version_and_a_prelude_are_as_if_pasted() {
    let scratch = Scratch::new();
    scratch
        .write("pasted.frag", format!("#version 330\n#define HALF 0.5\n#line 1\n{BARE}"))
        .passes("build pasted.frag -o out");
    scratch
        .write("s/a.frag", BARE)
        .write("s/one.glsl", "\u{feff}#define ONE 1.0\r\n")
        .write("s/half.h", "#define HALF ONE / 2");
    for arguments in ["s --prelude one.glsl --prelude s/half.h", "s/a.frag --prelude s/one.glsl --prelude half.h"] {
        scratch.passes(&format!("build {arguments} --default-version 330 -o out"));
        assert!(scratch.read("out/a.frag.spv") == scratch.read("out/pasted.frag.spv"));
    }
    assert!(scratch.passes("reflect pasted.frag --default-version 450").contains(r#""version": 330"#));
}

#[test]
fn mistakes_keep_their_file_and_line() {
    let scratch = Scratch::new();
    let check = "check s --default-version 330 --prelude half.glsl";
    scratch.write("s/a.frag", BARE).write("s/b.frag", BARE);
    scratch.write("s/half.glsl", "\n\nconst float HALF = true;").refuses_at(check, ("s/half.glsl", 3), "by `prelude`");
    scratch.write("s/half.glsl", "#version 330\n").refuses_at(check, ("s/half.glsl", 1), "`default_version`");
    scratch.write("s/half.glsl", "\n\n\n").write("s/b.frag", FRAGMENT).refuses_at(check, ("s/a.frag", 2), "`HALF`");
}

#[test]
fn the_help_names_the_missing_version() {
    let scratch = Scratch::new();
    for newer in ["const uint a = uint(1);", "const float a = 1;", "#extension GL_KHR_shader_subgroup_basic : require"]
    {
        scratch.write("a.frag", format!("{newer}\nvoid main() {{}}"));
        assert!(scratch.run("check a.frag").stderr.contains("set the option `default_version`"), "{newer}");
    }
    scratch.write("a.frag", "double a; void main() {}").refuses("check a.frag --default-version 330", "makes it `330`");
    scratch.write("a.frag", "void main() { typo; }");
    assert!(!scratch.error("check a.frag")["rendered"].as_str().unwrap().contains("#version"));
}

/// Without locations, and with inputs in another order than the outputs, only linking gives the right numbers.
const UNLOCATED: [&str; 2] = [
    "#version 450\nout float a; out float b;\nvoid main() { a = 1.0; b = 2.0; gl_Position = vec4(0); }",
    "#version 450\nin float b; in float a; out float color;\nvoid main() { color = a / b; }",
];

#[test]
fn files_that_differ_only_in_their_stage_are_linked() {
    let scratch = Scratch::new();
    scratch.write("a.vert", UNLOCATED[0]).write("a.frag", UNLOCATED[1]).passes("build --link a.vert a.frag -o out");
    let pairs = [
        ["vert", "frag"],
        ["sky_vs", "sky_fs"],
        ["sea.vertex", "sea.fragment"],
        ["x/vs", "x/ps"],
        ["y-vert", "y-frag"],
    ];
    for names in pairs {
        names.iter().zip(UNLOCATED).for_each(|(name, text)| _ = scratch.write(&format!("s/{name}.glsl"), text));
    }
    scratch.write("s/common_vs.glsl", "float helper();").passes("build s --stage-in-name -o linked");
    let run = scratch.run("build s -o apart");
    assert!(run.status == 0 && run.stderr.contains("with the option `stage_in_name`"), "{}", run.stderr);
    for [_, fragment] in pairs {
        assert!(scratch.read(&format!("linked/{fragment}.glsl.spv")) == scratch.read("out/a.frag.spv"));
        assert!(scratch.read(&format!("apart/{fragment}.glsl.spv")) != scratch.read("out/a.frag.spv"));
    }
}

#[test]
fn without_the_option_a_name_gives_only_a_stage_that_nothing_else_does() {
    let scratch = Scratch::new();
    scratch.write("rgen.glsl", "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}");
    assert!(scratch.passes("reflect rgen.glsl").contains(r#""stage": "ray_generation""#));
    scratch.write("sky_fs.glsl", VERTEX);
    assert!(scratch.passes("reflect sky_fs.glsl").contains(r#""stage": "vertex""#));
    scratch.write("vert.glsl", "#version 450\nout Out { vec2 uv; };\nvoid main() {}");
    scratch.refuses("check vert.glsl", "with the option `stage_in_name`, its name makes it a vertex shader");
    scratch.passes("check vert.glsl --stage-in-name");
}

#[test]
fn a_define_or_variant_that_no_shader_reads_draws_a_warning() {
    let scratch = Scratch::new();
    scratch.write("s/a.vert", format!("{VERTEX}// GHOST\n#include \"a.h\""));
    scratch.write("s/a.h", "#ifdef OUTER\n#if INNER\n#endif\n#endif\nconst int steps = STEPS;");
    scratch.write("s/b.frag", format!("{FRAGMENT}#define USES(x) USE_ ## x\n#if USES(FOG)\n#endif"));
    let check = "check s --deny-warnings -D STEPS=BASE -D BASE=1";
    scratch.passes(&format!("{check} -D INNER -D USE_FOG --variant plain --variant lit:OUTER"));
    scratch.refuses(&format!("{check} -D GHOST"), "error[unused_define]: no shader reads the define `GHOST`");
    scratch.refuses(&format!("{check} --variant lit:OUTER --variant lit:STEP"), "no shader reads the define `STEP`");
    scratch.refuses(
        &format!("{check} --variant lit:A --variant lit:B"),
        "error[unused_variant]: no shader reads the variant `lit`",
    );
    scratch.passes(&format!("{check} -D GHOST --allow unused_define"));
}

#[test]
fn an_include_in_a_folder_above_is_named() {
    let scratch = Scratch::new();
    scratch.write("s/post/a.frag", format!("{FRAGMENT}#include \"lib/a.h\"")).write("s/lib/a.h", "");
    scratch.refuses("check s", "`s` has one, and is not among the `include_dirs`");
}

#[test]
fn an_angled_include_of_a_neighbour_gets_help() {
    let scratch = Scratch::new();
    scratch.write("a.frag", format!("{FRAGMENT}#include <a.h>"));
    assert!(!scratch.error("check a.frag")["rendered"].as_str().unwrap().contains("help"));
    scratch.write("a.h", "").refuses_at("check a.frag", ("a.frag", 5), "write `#include \"a.h\"`");
}
