#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
struct Sample { double time; float level; };
struct Pair { int a, b; };
layout(scalar, binding = 0) readonly buffer Tape { Sample samples[2]; int after; int rest[]; };
layout(std430, binding = 1) readonly buffer Late {
    layout(offset = 8) double wide;
    layout(offset = 20) int narrow;
    layout(offset = 28) Pair pairs[2];
    ivec4 end;
};
layout(std430, binding = 2) readonly buffer Turns { mat3 turns[]; };
layout(std430, binding = 3) buffer Out { int v[]; };
layout(push_constant) uniform Push { layout(offset = 4) int small; double large; };
void main() {
    int read[] = {
        int(samples[0].level), int(samples[1].level), after, rest[2], int(samples[1].time), int(wide), pairs[1].b, end.w,
        int(turns[1][2].z), small, int(large)
    };
    for (int at = 0; at < read.length(); at++) v[at] = read[at];
}
