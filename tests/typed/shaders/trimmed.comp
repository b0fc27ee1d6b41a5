#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
struct Sample { double time; float level; };
struct Take { Sample samples[2]; };
layout(scalar, binding = 0) readonly buffer Tape { Sample grid[2][2]; int middle; Take takes[2]; int last; Sample one[1]; int rest[]; };
layout(std430, binding = 1) buffer Out { int v[]; };
void main() {
    v[0] = int(grid[0][1].time);
    v[1] = int(grid[1][0].level);
    v[2] = int(grid[1][1].level);
    v[3] = middle;
    v[4] = int(takes[1].samples[1].level);
    v[5] = last;
    v[6] = int(one[0].level);
    v[7] = rest[1];
}
