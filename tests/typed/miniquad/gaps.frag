#version 330
#extension GL_ARB_shading_language_420pack : require
layout(binding = 5) uniform sampler2D late;
layout(binding = 2) uniform sampler2D early;
uniform int mode;
uniform vec4 tints[2];
uniform float zoom;
uniform ivec3 unused;
uniform float last;
out vec4 color;
void main() { color = texture(late, vec2(zoom)) * texture(early, vec2(last)) * tints[1] * float(mode); }
