#version 450
layout(location = 0) in vec2 position;
layout(location = 0) out vec2 uv;
layout(set = 3, binding = 5) uniform Place { float zoom; vec2 shift; };
void main() {
    uv = position * 0.5 + 0.5;
    gl_Position = vec4(position * zoom + shift, 0.0, 1.0);
}
