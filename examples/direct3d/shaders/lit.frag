#version 450
layout(constant_id = 0) const float OPACITY = 1.0;
layout(push_constant) uniform Push { vec3 tint; float gain; };
layout(set = 1, binding = 3) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(albedo, uv).rgb * tint * gain, OPACITY);
}
