#version 450
layout(location = 4) in uvec2 joints;
layout(location = 0) in mat2x3 basis;
void main() { gl_Position = vec4(basis * vec2(joints), 1.0); }
