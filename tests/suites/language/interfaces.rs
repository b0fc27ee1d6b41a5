//! Inputs, outputs, resources, blocks and the layouts of stages.

use crate::table::expect;

#[test]
fn types_of_inputs_and_outputs() {
    expect(
        "
        vert 450 | invalid_type | in bool $a;
        frag 450 | invalid_type | out mat2 $a;
        frag 450 | invalid_qualifier | in int $a;
        vert 300 es | invalid_qualifier | out int $a;
        vert 310 es | ok | out int a;
        vert 310 es | invalid_type | out float $a[2][2];
        vert 450 | invalid_qualifier | $flat in int a;
        frag 450 | invalid_qualifier | $invariant in float a;
        frag 100 | ok | invariant varying mediump float a;
        vert 450 | invalid_qualifier | void f() { gl_Position = vec4(1); } $invariant gl_Position;
        comp 450 | invalid_qualifier | $in float a;
        ",
    );
}

#[test]
fn layouts_of_variables() {
    expect(
        "
        vert 330 opengl | unavailable | layout($location = 0) out float a;
        vert 450 | invalid_layout | layout($locaton = 0) out float a;
        vert 450 | invalid_layout | layout(location = $-1) out float a;
        vert 450 | invalid_layout | layout(location = 0, $component = 2) out vec3 a;
        vert 450 | invalid_layout | layout($binding = 0) uniform float a;
        vert 450 | invalid_layout | layout($xfb_offset = 2) out float a;
        vert 450 | invalid_layout | uniform image2D $a;
        vert 450 | invalid_layout | layout(r32i) uniform image2D $a;
        comp 310 es | invalid_layout | layout(rgba8) uniform highp image2D $a;
        vert 450 | invalid_layout | uniform atomic_uint $a;
        vert 450 vulkan | invalid_declaration | uniform float $a;
        ",
    );
}

#[test]
fn blocks() {
    expect(
        "
        vert 450 | invalid_declaration | in $B { float a; };
        vert 450 | invalid_type | uniform B { sampler2D $s; };
        vert 450 | redefinition | uniform B { float a; }; float $a;
        vert 450 | ok | uniform B { float a; }; out B { float b; };
        vert 450 | invalid_layout | layout($std430) uniform B { float a; };
        vert 450 | invalid_layout | uniform B { layout(offset = 4) vec4 $a; };
        vert 450 | invalid_layout | uniform B { vec4 a; layout(offset = 8) float $b; };
        vert 450 | ok | uniform B { layout(offset = 16) float a; layout(offset = 0) float b; };
        vert 450 opengl | invalid_layout | uniform B { layout(offset = 16) float $a; };
        vert 450 | ok | buffer B { float a[]; } lists[2];
        vert 450 | invalid_layout | out B { layout(location = 0) float a; float $b; };
        vert 450 | invalid_layout | out B { layout(location = 0) float $a; } b[2];
        ",
    );
}

#[test]
fn stages_size_their_arrays() {
    expect(
        "
        geom 450 | invalid_type | in float $a;
        geom 450 | invalid_type | layout(lines) in; in float $a[3];
        geom 450 | invalid_layout | in float a[3]; $layout(lines) in;
        geom 450 | ok | in float a[]; layout(lines) in; float b[a.length() - 1];
        geom 450 | invalid_layout | layout(lines) in; $layout(points) in;
        tesc 450 | invalid_index | layout(vertices = 2) out; out float a[]; float f() { return a[$2]; }
        comp 450 | invalid_layout | layout($local_size_x = 0) in;
        ",
    );
}

#[test]
fn built_ins_are_declared_again() {
    expect(
        "
        vert 450 | undeclared | out gl_PerVertex { vec4 gl_Position; }; void f() { $gl_PointSize = 1.0; }
        vert 450 | type_mismatch | out gl_PerVertex { vec3 $gl_Position; };
        geom 450 | invalid_declaration | in $gl_PerVertex { vec4 gl_Position; } inputs[];
        geom 450 | invalid_declaration | in $gl_PerVertex { vec4 gl_Position; } gl_in[3][2];
        frag 450 | invalid_declaration | vec4 a = gl_FragCoord; layout(origin_upper_left) in vec4 $gl_FragCoord;
        frag 450 | ok | layout(depth_less) out float gl_FragDepth;
        vert 450 | invalid_type | out float $gl_ClipDistance[9];
        ",
    );
}

#[test]
fn desktop_opengl_is_freer_with_members() {
    expect(
        "frag 150 opengl ARB_gpu_shader5 | ok | struct S { vec2 a; }; in S s; void f() { interpolateAtCentroid(s.a); }
        frag 320 es | unavailable | struct S { highp vec2 a; }; in S s; void f() { interpolateAtCentroid($s.a); }
        comp 430 opengl | ok | buffer B { int a[]; int b[]; }; void f() { b[9] = a[2]; }
        comp 430 opengl | invalid_index | buffer B { int a[]; int b[]; }; void f() { a[$b[0]] = 1; }
        comp 310 es | invalid_type | buffer B { int $a[]; int b[]; };",
    );
}
