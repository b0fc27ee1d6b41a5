#version 330 core
layout(location = 0) in vec2 position;
out vec2 uv;
uniform float zoom;
uniform vec2 shift;
void main() {
    uv = position * 0.5 + 0.5;
    gl_Position = vec4(position * zoom + shift, 0.0, 1.0);
}
