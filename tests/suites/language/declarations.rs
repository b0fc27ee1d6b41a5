//! Variables, types, precision and functions.

use crate::table::expect;

#[test]
fn words_are_reserved_by_version() {
    expect(
        "
        vert 110 | ok | float uint; float layout; float flat;
        vert 100 | reserved_name | float $switch;
        vert 130 | ok | float sample; float patch;
        vert 300 es | reserved_name | float $sample;
        vert 450 | reserved_name | float $gl_Mine;
        vert 300 es | unavailable | $attribute vec4 a;
        vert 110 | unavailable | $uint a;
        vert 110 ARB_texture_rectangle | ok | uniform sampler2DRect s;
        vert 450 opengl | ok | float sampler; float texture2D;
        vert 450 | ok | uniform sampler s; void f() { float sampler = 1.0; }
        ",
    );
}

#[test]
fn qualifiers_have_an_order_before_420() {
    expect(
        "
        vert 330 | invalid_qualifier | out $flat int a;
        vert 420 | ok | out flat int a;
        vert 300 es | invalid_qualifier | highp $out float a;
        vert 310 es | ok | highp out float a;
        vert 450 | invalid_qualifier | flat $smooth out float a;
        vert 330 opengl | unavailable | layout(std140) $layout(row_major) uniform B { mat4 m; };
        vert 450 | invalid_qualifier | void f() { $uniform float a; }
        vert 450 | invalid_qualifier | $const uniform float a;
        vert 450 | invalid_qualifier | $precise void f() {}
        ",
    );
}

#[test]
fn constants_and_initializers() {
    expect(
        "
        vert 450 | invalid_declaration | const float $a;
        vert 330 | not_constant | uniform float u; void f() { const float a = $u; }
        vert 420 | ok | uniform float u; void f() { const float a = u; }
        vert 420 | invalid_access | uniform float u; void f() { const float a = u; $a = 1.0; }
        vert 300 es | not_constant | uniform float u; float a = $u;
        vert 330 | ok | uniform float u; float a = u;
        vert 110 | unavailable | uniform float u = $1.0;
        vert 450 | invalid_declaration | in float a = $1.0;
        vert 450 | ok | const float a = sqrt(4.0); float b[int(a)];
        vert 450 | undeclared | void f() { float a = $a; }
        vert 330 | unavailable | vec2 a = ${1.0, 2.0};
        vert 450 | ok | float a[][2] = {{1, 2}, {3, 4},}; float b[a.length() - 1];
        ",
    );
}

#[test]
fn arrays_get_their_sizes() {
    expect(
        "
        vert 120 | ok | float a[]; void f() { a[3] = 1.0; } float a[4];
        vert 120 | ok | float a[]; void f() { a[1] = 1.0; } float a[] = float[](1.0, 2.0);
        vert 120 | invalid_index | float a[]; void f() { a[3] = 1.0; } float $a[3];
        vert 120 | invalid_index | float a[]; void f(int i) { a[$i] = 1.0; }
        vert 300 es | invalid_type | float $a[];
        vert 450 | invalid_type | float a[$0];
        vert 450 | not_constant | uniform int n; float a[$n];
        vert 330 | unavailable | float a$[2][3];
        vert 450 | limit | float a$[2000000000];
        ",
    );
}

#[test]
fn structs() {
    expect(
        "
        vert 450 | redefinition | struct S { float a; int $a; };
        vert 110 | ok | struct S { struct T { float a; } t; };
        vert 120 | invalid_declaration | struct S { struct $T { float a; } t; };
        vert 450 | invalid_qualifier | struct S { $flat int a; };
        vert 450 | type_mismatch | struct S { int a; }; S s; void f() { struct S { int a; }; S t = $s; }
        vert 110 | ok | gl_MaterialParameters m; void f() { m = gl_FrontMaterial; }
        ",
    );
}

#[test]
fn es_wants_a_precision() {
    expect(
        "
        frag 300 es | missing_precision | $float a; float b;
        frag 300 es | missing_precision | void f() { precision mediump float; float a; } $vec2 b;
        vert 300 es | missing_precision | uniform $sampler3D s;
        frag 100 | ok | uniform sampler2D s; int a; mediump float b;
        vert 300 es | invalid_qualifier | $highp bool a;
        vert 300 es | invalid_type | precision highp $vec2;
        vert 300 es | redefinition | void f(lowp int a); void $f(highp int a) {}
        ",
    );
}

#[test]
fn functions() {
    expect(
        "
        vert 450 | redefinition | void f() {} void $f() {}
        vert 450 | redefinition | int f(); float $f() { return 1.0; }
        vert 450 | redefinition | void f(int a) { int $a; }
        vert 450 | recursion | void g(); void f() { $g(); } void g() { f(); }
        vert 450 | type_mismatch | int $f() {}
        vert 450 | invalid_declaration | int $main() { return 0; }
        vert 300 es | redefinition | int $sin(int a) { return a; }
        vert 100 | ok | int sin(int a) { return a; } float f() { return sin(1.0); }
        vert 120 | invalid_call | int sin(int a) { return a; } float f() { return $sin(1.0); }
        vert 110 | ok | void f() { void g(); }
        vert 120 | invalid_declaration | void f() { void $g(); }
        vert 110 | unavailable | void f(out float $a[2]) {}
        vert 100 | ok | void f(out float a[2]) {} void g() { float b[2]; f(b); }
        vert 450 | invalid_type | void f(out sampler2D $s) {}
        ",
    );
}

#[test]
fn a_broken_return_is_one_mistake() {
    expect("vert 450 | syntax | float f() { return 1.0 + $; }");
}
