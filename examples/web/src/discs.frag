#version 450

layout(push_constant) uniform Discs {
    vec4 tint;
    vec2 centre;
    float count;
} discs;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    float covering = 0.0;
    for (float disc = 1.0; disc <= discs.count; disc++) {
        covering += step(distance(place, discs.centre), disc / discs.count);
    }
    color = vec4(discs.tint.rgb * covering / discs.count, 1.0);
}
