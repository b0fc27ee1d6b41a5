#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 joints;
layout(location = 0) out vec2 uv;
layout(binding = 0) uniform Camera { mat4 view; layout(row_major) mat2x3 skew; bool fog; } camera;
void main() {
    uv = vec2(joints) * float(gl_InstanceIndex);
    gl_Position = camera.view * vec4(camera.skew * position.xy, camera.fog);
}
