#version 310 es
#extension GL_EXT_shader_io_blocks : require
precision mediump float;
layout(location = 0) in vec4 position;
layout(location = 1) in mat3 basis;
layout(location = 4) in ivec2 cell;
layout(push_constant) uniform Push { mat4 model; layout(offset = 80) float lod; } push;
layout(set = 1, binding = 0) uniform highp texture2D heights[2];
layout(set = 1, binding = 2) uniform sampler nearest;
layout(location = 0) out Shading { vec3 normal; flat ivec2 cell; } shading;
layout(location = 2) out vec2 corners[2];
invariant gl_Position;
float height(highp texture2D map, vec2 at) {
    return textureLodOffset(sampler2D(map, nearest), at, push.lod, ivec2(1, -2)).x;
}
void main() {
    highp vec4 world = push.model * position;
    world.y += height(heights[1], world.xz);
    shading.normal = normalize(transpose(basis)[2]);
    shading.cell = bitfieldExtract(cell, 2, 5) ^ gl_VertexIndex;
    corners = vec2[2](unpackHalf2x16(uint(cell.x)), mix(world.xy, world.zw, bvec2(cell)));
    gl_PointSize = 2.0;
    gl_Position = world;
}
