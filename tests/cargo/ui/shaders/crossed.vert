#version 450
layout(location = 0) out vec2 offset;
layout(location = 1) out vec2 uv;
void main() { offset = uv = vec2(0.5); gl_Position = vec4(1.0); }
