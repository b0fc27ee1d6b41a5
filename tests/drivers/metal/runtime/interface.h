// What the stand-in library asks of the runtime. It is read both as C++ for OpenCL and as plain C++.

#pragma once

// The two languages would mangle a pointer parameter differently.
#define SYMBOL(name) __asm__("runtime_" #name)

namespace __runtime {

enum { SIMD_WIDTH = 32, SCENE_MARK = 0x5ce7e };
// The buffers in which object and mesh functions leave their results.
enum { MESH_GRID = 121, MESH_COUNT, MESH_INDICES, MESH_VERTICES, MESH_PRIMITIVES };

// Returns `index`, or ends the run if it is not below `count`.
unsigned long checked_index(unsigned long index, unsigned long count);
void check_bit_field(unsigned offset, unsigned bits, unsigned width);
// Ends the run unless an intersection query is in the state that its function needs.
void check_query(bool is_allowed);
float split_exponent(float x, int* exponent) SYMBOL(split_exponent);
// Whether a weak compare-exchange fails this time although its values are equal, as it may.
bool fails_spuriously();

// The running thread's index in its threadgroup or quad.
unsigned lane();
bool is_helper();
void discard();
unsigned target_samples();
void barrier();
// Waits for the threads of the SIMD group that take the same path. Copies the values of those in the caller's group
// of `width` into `all`, by lane, and returns their mask.
unsigned long exchange(const void* mine, void* all, unsigned size, unsigned width) SYMBOL(exchange);
void reconverge();
// The difference between neighbours in the quad, to the right (axis 0) or downwards (axis 1).
float derivative(float value, unsigned axis);
// The memory of the threadgroup variable that is numbered `variable` in its source.
unsigned long threadgroup_memory(unsigned variable, unsigned long size);

enum Filter { NEAREST, LINEAR, NO_MIPMAPS };
enum Address { CLAMP_TO_EDGE, REPEAT, MIRRORED_REPEAT, CLAMP_TO_ZERO, CLAMP_TO_BORDER };

// It is its own id in an argument buffer.
struct alignas(8) Sampler {
    unsigned char min_filter, mag_filter, mip_filter;
    unsigned char address[3];
    // One bit for each outcome that passes: 1 less, 2 equal, 4 greater.
    unsigned char compare;
    unsigned char in_pixels;
};

enum LodSource { DERIVATIVES, EXPLICIT_LOD, GRADIENTS };

struct Lookup {
    float coordinate[3];
    unsigned layer;
    int offset[3];
    LodSource lod_source;
    // The level if that is explicit, and otherwise a bias.
    float lod;
    float min_lod;
    float dx[3], dy[3];
    bool compares;
    float reference;
    bool gathers;
    unsigned channel;
};

struct Place {
    unsigned at[3];
    // The layer; in a cube, six times the layer plus the face.
    unsigned slice;
    // The level, or the sample of a multisample texture.
    unsigned level;
};

struct Texture;

// A texel is four words.
void sample(const Texture*, const Sampler*, const Lookup*, void* texel) SYMBOL(sample);
void read(const Texture*, const Place*, void* texel) SYMBOL(read);
void write(Texture*, const Place*, const void* texel) SYMBOL(write);
// A thread sees its own write to a texel only after a fence, unless both accesses are atomic.
void note_write(const Texture*, const Place*, bool is_atomic) SYMBOL(note_write);
void check_fenced(const Texture*, const Place*, bool is_atomic) SYMBOL(check_fenced);
void fence(const Texture*) SYMBOL(fence);
float level_of_detail(const Texture*, const Sampler*, const Lookup*, bool clamped) SYMBOL(level_of_detail);
unsigned extent(const Texture*, unsigned axis, unsigned level) SYMBOL(extent);
unsigned level_count(const Texture*) SYMBOL(level_count);
unsigned layer_count(const Texture*) SYMBOL(layer_count);
unsigned sample_count(const Texture*) SYMBOL(sample_count);

// The arguments of the running entry point, by slot. An address is an integer, which casts to any address space.
unsigned long buffer(unsigned slot);
Texture* texture(unsigned slot);
const Sampler* sampler(unsigned slot);
void* input(unsigned slot);
void* output(unsigned slot);
bool has_function_constant(unsigned index);
unsigned long function_constant(unsigned index);

// Generated for each executable: runs one thread. `entry` is four times the source's number, plus the entry point's.
void call_entry(unsigned entry);

} // namespace __runtime

#undef SYMBOL
