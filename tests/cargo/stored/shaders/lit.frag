#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(constant_id = 3) const float GAIN = 1.5;
layout(set = 1, binding = 0) uniform texture2D atlas;
layout(set = 1, binding = 1) uniform sampler smoothly;
uniform float fade = 0.5;
void main() { colour = texture(sampler2D(atlas, smoothly), uv) * GAIN * fade; }
