#version 330 core
in vec2 uv;
out vec4 colour;
uniform sampler2D stripes;
uniform sampler2D mask;
uniform float alpha;
uniform vec3 glow;
void main() { colour = vec4(texture(stripes, uv).rgb * texture(mask, uv).r + glow, alpha); }
