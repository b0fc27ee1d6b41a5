// Reads, writes and samples textures.

#include <math.h>
#include <string.h>

#include "runtime.h"

namespace __runtime {
namespace {

union Texel {
    float value[4];
    uint32_t bits[4];
};

int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }

// The number of coordinates within a slice.
int axes(const Texture& texture) { return texture.is.dimension == LINE ? 1 : texture.is.dimension == VOLUME ? 3 : 2; }

// Null for a place outside the texture.
unsigned char* address_of(const Texture& texture, const Place& place) {
    const Texture::Description& is = texture.is;
    if (place.level >= is.level_count * is.sample_count) return nullptr;
    unsigned level = is.sample_count > 1 ? 0 : place.level;
    unsigned width = extent(&texture, 0, level), height = extent(&texture, 1, level);
    unsigned plane = is.dimension == VOLUME ? place.at[2] : place.slice;
    unsigned planes = is.dimension == VOLUME ? extent(&texture, 2, level) : is.size[2];
    if (place.at[0] >= width || place.at[1] >= height || plane >= planes) return nullptr;
    unsigned long index = ((unsigned long)plane * height + place.at[1]) * width + place.at[0];
    return texture.levels[place.level] + index * is.channels * (is.encoding == UNORM8 ? 1 : 4);
}

// A direction, or a change of one, as seen from a cube's face: across, down and outwards.
struct OnFace {
    float s, t, out;
};

OnFace on_face(unsigned face, const float* d) {
    float sign = face % 2 ? -1 : 1;
    if (face < 2) return {-sign * d[2], -d[1], sign * d[0]};
    if (face < 4) return {d[0], sign * d[2], sign * d[1]};
    return {sign * d[0], -d[1], sign * d[2]};
}

// The face that a direction meets, and the coordinates on it.
unsigned project(const float* d, float* at) {
    unsigned axis = fabsf(d[2]) >= fmaxf(fabsf(d[0]), fabsf(d[1])) ? 2 : fabsf(d[1]) >= fabsf(d[0]) ? 1 : 0;
    unsigned face = 2 * axis + (d[axis] < 0);
    OnFace seen = on_face(face, d);
    at[0] = (seen.s / seen.out + 1) / 2;
    at[1] = (seen.t / seen.out + 1) / 2;
    return face;
}

// Filtering is seamless: a texel beyond a face's edge is the nearest one of the next face.
void cross_edge(int* index, unsigned& slice, int size) {
    float s = (2 * index[0] + 1.0f) / size - 1, t = (2 * index[1] + 1.0f) / size - 1;
    const float directions[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    float at[2];
    slice = slice / 6 * 6 + project(directions[slice % 6], at);
    for (int axis = 0; axis < 2; axis++) index[axis] = clamp(int(at[axis] * size), 0, size - 1);
}

// Returns -1 for the border.
int wrap(int index, int size, unsigned address) {
    int period = address == MIRRORED_REPEAT ? 2 * size : size, repeated = (index % period + period) % period;
    switch (address) {
    case CLAMP_TO_EDGE: return clamp(index, 0, size - 1);
    case REPEAT: return repeated;
    case MIRRORED_REPEAT: return repeated < size ? repeated : period - 1 - repeated;
    default: return index == repeated ? index : -1;
    }
}

// One lookup, once its slice and its coordinates there are known.
struct Footprint {
    const Texture& texture;
    const Sampler& sampler;
    const Lookup& lookup;
    float at[3];
    unsigned slice;

    Footprint(const Texture& texture, const Sampler& sampler, const Lookup& lookup)
        : texture(texture), sampler(sampler), lookup(lookup) {
        memcpy(at, lookup.coordinate, sizeof at);
        slice = lookup.layer < layer_count(&texture) ? lookup.layer : layer_count(&texture) - 1;
        if (texture.is.dimension == CUBE) slice = 6 * slice + project(lookup.coordinate, at);
    }

    float scale(int axis, unsigned level) const { return sampler.in_pixels ? 1 : extent(&texture, axis, level); }

    // The length in texels of a change of the coordinates.
    float length(const float* change) const {
        float within[3] = {change[0], change[1], change[2]}, sum = 0;
        if (texture.is.dimension == CUBE) {
            OnFace seen = on_face(slice % 6, lookup.coordinate), moved = on_face(slice % 6, change);
            within[0] = (moved.s * seen.out - seen.s * moved.out) / (2 * seen.out * seen.out);
            within[1] = (moved.t * seen.out - seen.t * moved.out) / (2 * seen.out * seen.out);
        }
        for (int axis = 0; axis < axes(texture); axis++) sum += powf(within[axis] * scale(axis, 0), 2);
        return sqrtf(sum);
    }

    float unclamped_lod() const {
        if (lookup.lod_source == GRADIENTS) return log2f(fmaxf(length(lookup.dx), length(lookup.dy)));
        if (lookup.lod_source == EXPLICIT_LOD || !in_fragment_function()) return lookup.lod;
        float dx[3], dy[3];
        derivatives(lookup.coordinate, 3, dx, dy);
        return log2f(fmaxf(length(dx), length(dy))) + lookup.lod;
    }

    float lod() const { return fmaxf(unclamped_lod(), fmaxf(0, lookup.min_lod)); }

    // The level, which is fractional where two are blended.
    float level(float lod) const {
        float level = sampler.mip_filter == NO_MIPMAPS ? 0 : clamp(lod, 0.0f, texture.is.level_count - 1.0f);
        return sampler.mip_filter == NEAREST ? ceilf(level + 0.5f) - 1 : level;
    }

    // The texel at the corner `corner` (one bit for each axis) from `first`, compared if the lookup compares.
    Texel fetch(const int* first, unsigned corner, unsigned level) const {
        int index[3] = {};
        Place place = {{}, slice, level};
        bool outside = false;
        for (int axis = 0; axis < axes(texture); axis++) {
            index[axis] = first[axis] + (corner >> axis & 1);
            int size = extent(&texture, axis, level);
            if (texture.is.dimension != CUBE) index[axis] = wrap(index[axis], size, sampler.address[axis]);
            outside |= index[axis] < 0 || index[axis] >= size;
        }
        if (outside && texture.is.dimension == CUBE) {
            cross_edge(index, place.slice, extent(&texture, 0, level));
            outside = false;
        }
        Texel texel;
        memcpy(place.at, index, sizeof index);
        memset(&texel, 0, sizeof texel);
        if (!outside) read(&texture, &place, &texel);
        if (lookup.compares) {
            unsigned outcome = lookup.reference < texel.value[0] ? 1 : lookup.reference == texel.value[0] ? 2 : 4;
            texel.value[0] = (sampler.compare & outcome) != 0;
        }
        return texel;
    }

    // Finds the first texel that a filter reads, and the weight of the next one on each axis.
    void locate(unsigned level, bool linear, int* first, float* weight) const {
        for (int axis = 0; axis < axes(texture); axis++) {
            float position = clamp(at[axis] * scale(axis, level) - (linear ? 0.5f : 0), -0x1p30f, 0x1p30f);
            first[axis] = int(floorf(position)) + lookup.offset[axis];
            weight[axis] = position - floorf(position);
            bool on_face = texture.is.dimension == CUBE && !linear;
            if (on_face) first[axis] = clamp(first[axis], 0, int(extent(&texture, axis, level)) - 1);
        }
    }

    Texel filter(unsigned level, bool linear) const {
        int first[3];
        float weight[3];
        locate(level, linear, first, weight);
        if (!linear) return fetch(first, 0, level);
        Texel sum = {};
        for (unsigned corner = 0; corner < 1u << axes(texture); corner++) {
            float share = 1;
            for (int axis = 0; axis < axes(texture); axis++) {
                share *= corner >> axis & 1 ? weight[axis] : 1 - weight[axis];
            }
            Texel texel = fetch(first, corner, level);
            for (int i = 0; i < 4; i++) sum.value[i] += share * texel.value[i];
        }
        return sum;
    }

    // The four texels of a linear filter, counter-clockwise from the one at (-, +).
    Texel gather() const {
        int first[3];
        float weight[3];
        locate(0, true, first, weight);
        const unsigned corners[4] = {2, 3, 1, 0};
        Texel result;
        for (int i = 0; i < 4; i++) result.bits[i] = fetch(first, corners[i], 0).bits[lookup.channel];
        return result;
    }

    Texel sample() const {
        float lod = this->lod(), level = this->level(lod), share = level - floorf(level);
        if (texture.is.encoding == INTEGER32) return filter(level + 0.5f, false);
        bool linear = (lod > 0 ? sampler.min_filter : sampler.mag_filter) == LINEAR;
        Texel result = filter(level, linear);
        if (share == 0) return result;
        Texel next = filter(level + 1, linear);
        for (int i = 0; i < 4; i++) result.value[i] += share * (next.value[i] - result.value[i]);
        return result;
    }
};

} // namespace

unsigned extent(const Texture* texture, unsigned axis, unsigned level) {
    unsigned size = level < MAX_LEVELS ? texture->is.size[axis] >> level : 0;
    return size > 0 ? size : 1;
}

unsigned level_count(const Texture* texture) { return texture->is.level_count; }
unsigned sample_count(const Texture* texture) { return texture->is.sample_count; }

unsigned layer_count(const Texture* texture) {
    return texture->is.dimension == VOLUME ? 1 : texture->is.size[2] / (texture->is.dimension == CUBE ? 6 : 1);
}

// Outside the texture a read gives zeros, and a write does nothing.
void read(const Texture* texture, const Place* place, void* result) {
    Texel texel = {};
    if (const unsigned char* bytes = address_of(*texture, *place)) {
        if (texture->is.encoding == INTEGER32) texel.bits[3] = 1;
        else texel.value[3] = 1;
        for (unsigned i = 0; i < texture->is.channels; i++) {
            if (texture->is.encoding == UNORM8) texel.value[i] = bytes[i] / 255.0f;
            else memcpy(&texel.bits[i], bytes + 4 * i, 4);
        }
    }
    memcpy(result, &texel, sizeof texel);
}

void write(Texture* texture, const Place* place, const void* value) {
    unsigned char* bytes = address_of(*texture, *place);
    if (!bytes || current_row().helper) return;
    Texel texel;
    memcpy(&texel, value, sizeof texel);
    for (unsigned i = 0; i < texture->is.channels; i++) {
        if (texture->is.encoding == UNORM8) bytes[i] = rintf(clamp(texel.value[i], 0.0f, 1.0f) * 255);
        else memcpy(bytes + 4 * i, &texel.bits[i], 4);
    }
}

void note_write(const Texture* texture, const Place* place, bool is_atomic) {
    Row& row = current_row();
    row.unfenced[row.write_count++ % KEPT_WRITES] = {texture, *place, is_atomic};
}

void check_fenced(const Texture* texture, const Place* place, bool is_atomic) {
    for (const Write& write : current_row().unfenced) {
        if (write.texture == texture && !memcmp(&write.place, place, sizeof *place) && !(is_atomic && write.is_atomic)) {
            fail("a thread reads a texel that it wrote, with no fence in between");
        }
    }
}

void fence(const Texture* texture) {
    for (Write& write : current_row().unfenced) {
        if (write.texture == texture) write.texture = nullptr;
    }
}

void sample(const Texture* texture, const Sampler* sampler, const Lookup* lookup, void* result) {
    for (int offset : lookup->offset) {
        if (offset < -8 || offset > 7) fail("the texel offset %d is outside -8 to 7", offset);
    }
    Footprint footprint(*texture, *sampler, *lookup);
    Texel texel = lookup->gathers ? footprint.gather() : footprint.sample();
    memcpy(result, &texel, sizeof texel);
}

float level_of_detail(const Texture* texture, const Sampler* sampler, const Lookup* lookup, bool clamped) {
    Footprint footprint(*texture, *sampler, *lookup);
    return clamped ? footprint.level(footprint.lod()) : footprint.unclamped_lod();
}

} // namespace __runtime
