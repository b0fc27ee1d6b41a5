#version 450
layout(set = 0, binding = 0) uniform Camera { vec2 zoom; };
layout(location = 2) in vec2 position;
layout(location = 0) out vec2 uv;

void main() {
    uv = position;
    gl_Position = vec4(position * zoom, 0.0, 1.0);
}
