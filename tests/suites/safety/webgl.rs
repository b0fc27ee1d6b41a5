//! `dialect = webgl`

use shadebake_translator::{Dialect, Options};

use crate::verdict::expect;

/// The marked error is there under WebGL, and not under OpenGL.
#[track_caller]
fn only_in_webgl(stage: &str, text: &str) {
    expect(stage, text, &Options::new().dialect(Dialect::Webgl));
    expect(stage, &text.replace('$', ""), &Options::new().dialect(Dialect::Opengl));
}

#[test]
fn loops_keep_to_appendix_a() {
    for body in [
        "const int n = 4; for (int i = 0; i < n; i++) {} for (float x = 1.0; x != 0.0; x -= 0.5) {}",
        "for (int i = 4; i > 0; --i) for (int j = 0; j <= 2 * 3; j += 2) { int k = i; k++; }",
        "$while (u > 0) {}",
        "$do {} while (false);",
        "int i; $for (i = 0; i < 4; i++) {}",
        "$for (int i = 0, j = 0; i < 4; i++) {}",
        "$for (int i = u; i < 4; i++) {}",
        "$for (int i = 0; i < u; i++) {}",
        "$for (int i = 0; 4 > i; i++) {}",
        "$for (int i = 0; ; i++) {}",
        "$for (int i = 1; i < 4; i *= 2) {}",
        "$for (int i = 0; i < 4; i = i + 1) {}",
        "for (int i = 0; i < 4; i++) { if (u > 0) $i = 2; }",
        "for (int i = 0; i < 4; i++) set($i);",
    ] {
        only_in_webgl("vert", &format!("uniform int u; void set(out int a) {{ a = 1; }} void main() {{ {body} }}"));
    }
}

#[test]
fn indices_keep_to_appendix_a() {
    let head = "precision mediump float; uniform int u; uniform vec4 a[4]; uniform sampler2D s[2];";
    for (stage, body) in [
        ("vert", "vec4 v = a[u];"),
        ("vert", "vec4 v = texture2D(s[$u], vec2(0));"),
        ("vert", "float b[2]; b[$u] = 1.0;"),
        ("frag", "vec4 v = a[$u];"),
        ("frag", "vec4 v = a[0]; v.x = v[$u];"),
        ("frag", "for (int i = 0; i < 2; i++) { vec4 v = a[2 * i + 1] + texture2D(s[i], vec2(0)); }"),
    ] {
        only_in_webgl(stage, &format!("{head} void main() {{ {body} }}"));
    }
}

#[test]
fn names_and_structs() {
    only_in_webgl("vert", "float webgl; float $webgl_a;");
    only_in_webgl("vert", "struct S { float $_webgl_a; };");
    only_in_webgl("vert", "void $a__b() {}");
    only_in_webgl("vert", &format!("float {}; float ${};", "a".repeat(256), "b".repeat(257)));
    only_in_webgl("vert", &format!("#version 300 es\nfloat {};", "a".repeat(1024)));
    let four = "struct A { int v; }; struct B { A v[2]; }; struct C { B v; }; struct D { int u; C v; };";
    only_in_webgl("vert", &format!("{four} struct $E {{ D v; }};"));
}

#[test]
fn webgl_2() {
    only_in_webgl("vert", "$#version 310 es\nfloat a;");
    for text in [
        "void f(int u) { while (u > 0) u--; float a[2]; a[u] = 1.0; }",
        "layout($packed) uniform B { float a; };",
        "void f(bool c, int a[2]) { a = $c ? a : a; }",
        "void g() {} void f(bool c) { $c ? g() : g(); }",
        "void g() {} void f(int a) { a++, $g(); }",
    ] {
        only_in_webgl("vert", &format!("#version 300 es\n{text}"));
    }
}

#[test]
fn attributes_do_not_alias() {
    let text = "#version 300 es\nlayout(location = 0) in mat2 a; layout(location = 1) in vec2 $b;";
    expect("vert", text, &Options::new().dialect(Dialect::Webgl));
}
