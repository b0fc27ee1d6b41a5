#version 450
layout(location = 0) in vec2 position;
layout(push_constant) uniform Place { vec2 shift; };
void main() { gl_Position = vec4(position + shift, 0.0, 1.0); }
