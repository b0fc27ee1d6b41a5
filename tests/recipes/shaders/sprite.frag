#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 7) readonly buffer Glows { vec3 glows[]; };
layout(binding = 4) uniform sampler2D stripes;
layout(binding = 2) uniform sampler2D mask;
layout(binding = 1) uniform Fade { float alpha; };
void main() {
    vec3 seen = texture(stripes, uv).rgb * texture(mask, uv).r;
    colour = vec4(seen + glows[int(gl_FragCoord.x)], alpha);
}
