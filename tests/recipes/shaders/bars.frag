#version 450
layout(set = 0, binding = 0) readonly buffer Palette { uint first; vec3 colours[]; };
layout(set = 0, binding = 1) readonly buffer Glows { vec3 glows[]; };
layout(push_constant) uniform Fade { layout(offset = 8) float alpha; };
layout(location = 0) out vec4 colour;
void main() {
    uint column = uint(gl_FragCoord.x);
    colour = vec4(colours[first + column] + glows[column], alpha);
}
