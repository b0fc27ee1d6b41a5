// What the parts of the runtime share. It uses only the C library.

#pragma once

#include <stdint.h>

#include "interface.h"

namespace __runtime {

// Ends the process. The Rust side reports the message as the run's failure.
[[noreturn]] void fail(const char* format, ...) __attribute__((format(printf, 1, 2)));

enum { MAX_THREADS = 1024, MAX_LEVELS = 16, KEPT_WRITES = 8 };

enum Dimension : uint32_t { LINE, PLANE, VOLUME, CUBE };
enum Encoding : uint32_t { UNORM8, FLOAT32, INTEGER32 };

struct Texture {
    // The words that come from the Rust side.
    struct Description {
        Dimension dimension;
        Encoding encoding;
        uint32_t channels;
        // The third is the depth of a volume, and otherwise the number of slices.
        uint32_t size[3];
        uint32_t level_count;
        uint32_t sample_count;
    } is;
    // The texels of each level, or of each sample.
    unsigned char* levels[MAX_LEVELS];
};

// A write to a texel that no fence has followed yet.
struct Write {
    const Texture* texture;
    Place place;
    bool is_atomic;
};

// A thread's words, and how it ended.
struct Row {
    const uint32_t* inputs;
    uint32_t* outputs;
    bool helper;
    bool discarded;
    // Its latest writes, as a ring.
    Write unfenced[KEPT_WRITES];
    unsigned write_count;
};

// Runs a threadgroup or a quad to its end.
void run_group(unsigned entry, Row* rows, unsigned count);
Row& current_row();

bool in_fragment_function();
// The changes of `count` values, at most three, between neighbours in the quad.
void derivatives(const float* values, unsigned count, float* dx, float* dy);

} // namespace __runtime
