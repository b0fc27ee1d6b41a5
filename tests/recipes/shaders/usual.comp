#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
struct point_light { float range; vec3 colour; };
layout(binding = 0) uniform Scene {
    bool lit;
    mat3 spin;
    layout(row_major) mat2x3 rows;
    float weights[2];
    point_light lights[2];
    point_light sun;
    f16vec2 tint;
    int lastValue;
};
layout(buffer_reference) buffer Node { int depth; };
layout(push_constant) uniform constants { Node next; };
layout(binding = 1) uniform binding { int a; };
layout(binding = 2) uniform compute { int b; };
void main() {}
