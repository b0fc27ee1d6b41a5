//! Each test makes a tiny checkout, imports it with the real Mesa and glslang, and reads the cases.

use std::fs;

use serde_json::{Value, json};

const CTS: &str = r#"
group g "a # description" # a comment
    case doubled
        version 300 es
        values { input ivec2 in0 = [ ivec2(1, -2) | ivec2(0, 3) ]; output ivec2 out0 = [ ivec2(2, -4) | ivec2(0, 6) ]; }
        both ""
            #version 300 es
            precision highp float;
            ${DECLARATIONS}
            void main() { ${SETUP} out0 = \\
                in0 * 2; ${OUTPUT} }
        ""
    end
    import "part.test"
end
case wrong_value values { output float out0 = 2.0; }
    both ""precision highp float; ${DECLARATIONS} void main() { out0 = 1.0; ${OUTPUT} }""
end
case wrong_verdict expect link_fail both ""void main() { undeclared; }"" end
"#;

const PART: &str = r#"
case undeclared expect compile_fail
    vertex ""void main() { gl_Position = vec4(0.0); }""
    fragment ""
        void main() {
            undeclared = 1;
        }
    ""
end
"#;

/// The cases in the file `output`.
fn import(option: &str, files: &[(&str, &str)], output: &str) -> crate::Fallible<Vec<Value>> {
    let root = tempfile::tempdir()?;
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    let folder = root.path().to_str().unwrap();
    crate::run(&[option, folder, "--out", folder].map(str::to_owned))?;
    fs::read_to_string(root.path().join(output))?.lines().map(|line| Ok(line.parse()?)).collect()
}

fn summary(cases: &[Value]) -> Value {
    cases.iter().map(|case| (case["name"].as_str().unwrap(), case["expect"].clone())).collect()
}

#[test]
fn cts_cases_are_filled_in_and_confirmed() {
    let folders = crate::cts::SUITES.map(|(_, folder)| format!("{folder}/other.txt"));
    let mut files = Vec::from_iter(folders.iter().map(|name| (name.as_str(), "")));
    let saved_on_windows = CTS.replace('\n', "\r\n");
    files.extend([("data/gles3/shaders/a.test", &*saved_on_windows), ("data/gles3/shaders/part.test", PART)]);
    let cases = import("--cts", &files, "programs/es300.jsonl").unwrap();
    let expected = json!({
        "es300.a.g.doubled_vertex": "draw",
        "es300.a.g.doubled_fragment": "draw",
        "es300.a.g.undeclared": "compile_error",
    });
    assert_eq!(summary(&cases), expected);
    assert_eq!(cases[0]["draws"][1]["attributes"]["a_in0"], json!({ "type": "vec2", "value": [0.0, 3.0] }));
    assert_eq!((&cases[2]["stage"], &cases[2]["line"]), (&json!("frag"), &json!(2)));
}

#[test]
fn a_bad_checkout_is_named() {
    let message = |files| import("--cts", files, "").unwrap_err().to_string();
    assert!(message(&[]).contains("data/gles2/shaders: "));
    assert_eq!(
        message(&[("data/gles2/shaders/a.test", "case b")]),
        "data/gles2/shaders/a.test: the file ends too soon"
    );
}

#[test]
fn parser_tests_follow_their_config() {
    let config = |result| format!("// [config]\n// expect_result: {result}\n// glsl_version: 1.10\n// [end config]\n");
    let files = [
        ("tests/valid.frag", &*(config("pass") + "float no_precision;")),
        ("tests/invalid.vert", &(config("fail") + "int a = b;")),
        ("tests/mistaken.vert", &(config("fail") + "int a;")),
        ("tests/vendor.vert", &(config("pass") + "#extension GL_NV_thing : enable\nint a;")),
        ("tests/no-config.vert", "int a;"),
    ];
    let cases = import("--piglit", &files, "shaders/opengl.jsonl").unwrap();
    assert_eq!(summary(&cases), json!({ "piglit/invalid.vert": "compile_error", "piglit/valid.frag": "accept" }));
    assert_eq!(cases[0]["line"], 6);
}

#[test]
fn a_program_is_drawn_if_mesa_gives_its_probes() {
    let start = "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n[fragment shader]\nuniform int a;\n";
    let program = |end| format!("{start}void main() {{ gl_FragColor = vec4(a == -16, 0.5, 0, 1); }}\n[test]\n{end}");
    let files = [
        ("tests/drawn.shader_test", &*program("uniform int a -0x10\ndraw rect -1 -1 2 2\nprobe all rgba 1 0.5 0 1")),
        ("tests/other.shader_test", &program("draw rect -1 -1 2 2\nrelative probe rgb (0.1, 0.1) (1, 1, 1)")),
        ("tests/unlinked.shader_test", &format!("{start}void f(); void main() {{ f(); }}\n[test]\nlink error")),
    ];
    let cases = import("--piglit", &files, "piglit/piglit.jsonl").unwrap();
    assert_eq!(
        summary(&cases),
        json!({ "piglit/drawn": "draw", "piglit/other": "accept", "piglit/unlinked": "error" })
    );
}

#[test]
fn vulkan_shaders_are_kept_if_glslang_compiles_them() {
    let valid = "#version 450\n#extension GL_EXT_multiview : enable\nvoid main() {}";
    let files = [("Test/spv.a.vert", valid), ("Test/spv.b.vert", "#version 450\nerror"), ("Test/c.vert", valid)];
    let cases = import("--glslang", &files, "shaders/vulkan.jsonl").unwrap();
    assert_eq!(summary(&cases), json!({ "glslang/spv.a.vert": "accept" }));
    assert_eq!(cases[0]["extensions"], json!(["GL_EXT_multiview"]));
}
