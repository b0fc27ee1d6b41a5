#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
struct Sample { double time; float level; };
layout(binding = 0) buffer Cloud { float16_t size; vec3 points[]; };
layout(scalar, binding = 1) buffer Tape { Sample samples[2]; int rest[]; };
layout(push_constant) uniform Push { layout(offset = 8) uint count; };
const int PRIMES[] = {2, 3};
void main() { points[count].x = samples[1].level; }
