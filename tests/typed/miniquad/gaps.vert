#version 330
uniform float zoom;
uniform mat4 bones[2];
uniform vec3 shift;
uniform vec2 pan;
in vec4 position;
void main() { gl_Position = bones[1] * position * zoom + vec4(shift, 0.0) + pan.xyxy; }
