//! Expressions and statements.

use crate::table::expect;

#[test]
fn conversions_came_one_by_one() {
    expect(
        "
        vert 110 | type_mismatch | float a = $1;
        vert 120 | ok | float a = 1;
        vert 300 es | type_mismatch | float a = $1;
        vert 330 | type_mismatch | uint a = $1;
        vert 400 | ok | uint a = 1; double b = 1.0;
        vert 450 | type_mismatch | int a = $1.0;
        vert 400 | invalid_call | void f(int a, float b); void f(float a, int b); void g() { $f(1, 1); }
        vert 400 | ok | int f(float a); bool f(double a); int g() { return f(1); }
        ",
    );
}

#[test]
fn literals() {
    expect(
        "
        vert 100 opengl | unavailable | float a = $1.0f;
        vert 100 | ok | float a = 1.0f;
        vert 450 | invalid_token | float a = $1f;
        vert 450 | invalid_token | int a = $09;
        vert 450 | invalid_token | uint a = $4294967296u;
        vert 450 | ok | int a = 0xffffffff;
        ",
    );
}

#[test]
fn operators_and_constructors() {
    expect(
        "
        vert 120 | unavailable | int a = $5 % 2;
        vert 450 | invalid_operand | float a = $5.0 % 2.0;
        vert 450 | invalid_operand | vec3 a = $mat2(1) * vec3(1);
        vert 450 | invalid_operand | bool a = $vec2(1) < vec2(2);
        vert 450 | invalid_constructor | vec3 a = $vec3(1, 2);
        vert 450 | invalid_constructor | vec2 a = vec2(1, 2, $3);
        vert 450 | invalid_field | float a = vec2(1).$z;
        vert 450 | invalid_field | vec2 a = vec4(1).$xg;
        vert 450 | invalid_index | float a = vec2(1)[$2];
        vert 100 | unavailable | void f() { float a[2], b[2]; $a = b; }
        ",
    );
}

#[test]
fn only_places_are_written() {
    expect(
        "
        vert 450 | invalid_access | in float a; void f() { $a = 1.0; }
        vert 450 | invalid_access | void f(vec2 a) { $a.xx = vec2(1); }
        vert 450 | invalid_access | void f(out int a) { f($a + 1); }
        comp 450 | invalid_access | readonly buffer B { int a; }; void f() { $a++; }
        comp 450 | invalid_access | writeonly buffer B { int a; }; int f() { return $a; }
        comp 450 | invalid_access | void f(int a) { atomicAdd($a, 1); }
        tesc 450 | invalid_access | layout(vertices = 3) out; void f() { $gl_out[0].gl_Position = vec4(1); }
        ",
    );
}

#[test]
fn built_ins_keep_to_their_versions_and_stages() {
    expect(
        "
        vert 450 | unavailable | float a = $dFdx(1.0);
        frag 100 | unavailable | mediump float f() { return $fwidth(1.0); }
        frag 100 OES_standard_derivatives | ok | mediump float f() { return fwidth(1.0); }
        frag 450 | unavailable | vec4 a = $gl_Position;
        vert 450 vulkan | unavailable | int a = $gl_VertexID;
        vert 450 | ok | int a = gl_VertexID + gl_VertexIndex;
        frag 450 | not_constant | uniform sampler2D s; vec4 f(ivec2 o) { return textureOffset(s, vec2(0), $o); }
        frag 330 | unavailable | uniform sampler2D s[2]; vec4 f(int i) { return texture(s[$i], vec2(0)); }
        comp 450 | undeclared | uvec3 a = $gl_WorkGroupSize;
        tesc 450 | invalid_call | void main() { if (gl_InvocationID == 0) $barrier(); }
        ",
    );
}

#[test]
fn statements() {
    expect(
        "
        vert 450 | type_mismatch | void f() { if ($1) {} }
        vert 450 | invalid_statement | void f() { $break; }
        vert 450 | invalid_statement | void f() { switch (1) { case 1: $continue; } }
        vert 450 | redefinition | void f() { switch (1) { case 1: $case 1: break; } }
        vert 450 | redefinition | void f() { for (int i = 0; ; ) { int $i; } }
        vert 450 | unavailable | void f() { $discard; }
        ",
    );
}
