// The texture types. Each is put together from the groups of member functions that the specification gives it.

namespace metal {

enum class access { sample, read, write, read_write };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device SINCE(3.2) };

// Every texel is resident here.
template <class T> struct SINCE(2.3) sparse_color {
    T __value;

    T value() const { return __value; }
    bool resident() const { return true; }
};

// What every texture does, on texels of four `T`.
template <class T> struct __Texture {
    static_assert(__is_same(T, float) || __is_same(T, half) || __is_same(T, int) || __is_same(T, uint) ||
                      __is_same(T, short) || __is_same(T, ushort) || __is_same(T, ulong),
                  "a texture cannot have this colour type");
    typedef vec<T, 4> __Texel;
    // The runtime holds every channel in 32 bits.
    typedef vec<conditional_t<!__is_integral(T), float, conditional_t<(T(-1) < 0), int, uint>>, 4> __Stored;

    __runtime::Texture* __handle;

    template <class... Arguments> __Texel __sample(sampler s, Arguments... arguments) const {
        __Lookup lookup(arguments...);
        __Stored texel;
        __runtime::sample(__handle, &s.__state, &lookup, &texel);
        return __Texel(texel);
    }

    __Texel __read(__runtime::Place place, bool is_atomic = false) const {
        __runtime::check_fenced(__handle, &place, is_atomic);
        __Stored texel;
        __runtime::read(__handle, &place, &texel);
        return __Texel(texel);
    }

    void __write(__runtime::Place place, __Texel value, bool is_atomic = false) const {
        __runtime::note_write(__handle, &place, is_atomic);
        __Stored texel(value);
        __runtime::write(__handle, &place, &texel);
    }
};

// A cube's face comes before its layer, and a multisample texture's sample stands where the level would.
inline __runtime::Place __place(uint3 at, uint level, uint first = 0, uint second = 0) {
    return {{at.x, at.y, at.z}, first + 6 * second, level};
}
inline uint3 __widen(uint at) { return uint3(at, 0, 0); }
inline uint3 __widen(ushort at) { return uint3(at, 0, 0); }
template <class U> uint3 __widen(vec<U, 2> at) { return uint3(uint2(at), 0); }
template <class U> uint3 __widen(vec<U, 3> at) { return uint3(at); }

// The macros below take one of these for each parameter that only some types have.
#define WITH(...) , __VA_ARGS__
#define WITHOUT(...)

#define ONLY_IF(condition, reason) __attribute__((enable_if(condition, reason)))
#define SAMPLES const ONLY_IF(Access == access::sample, "sampling needs access::sample")
#define READS const ONLY_IF(Access != access::write, "the texture is write-only")
#define WRITES const ONLY_IF(Access == access::write || Access == access::read_write, "the texture is read-only")
#define UPDATES const ONLY_IF(Access == access::read_write && is_integral<T>::value, "needs read_write integers")
#define ANY_LEVEL
#define LEVEL_ZERO ONLY_IF(lod == 0, "the level of a 1D texture must be the constant 0")

// A depth texture returns the first channel only.
#define COLOUR(texel) texel
#define DEPTH(texel) texel.x

#define PLACE(level, FACE, LAYER) __place(__widen(at), level FACE(face) LAYER(layer))

// Texels are addressed with `uint` or with `ushort`, so an `int` coordinate is ambiguous.
#define BOTH_WIDTHS(DEFINE, N, ...) DEFINE(uint##N, uint, __VA_ARGS__) DEFINE(ushort##N, ushort, __VA_ARGS__)

#define READ(At, Index, RESULT, FACE, LAYER, LEVEL)                                                                   \
    __Result read(At at FACE(Index face) LAYER(Index layer), Index lod = 0) READS LEVEL {                             \
        return RESULT(this->__read(PLACE(lod, FACE, LAYER)));                                                         \
    }
#define READ_SAMPLE(At, Index, RESULT, LAYER)                                                                         \
    __Result read(At at LAYER(Index layer), Index sample) READS {                                                     \
        return RESULT(this->__read(PLACE(sample, WITHOUT, LAYER)));                                                   \
    }
#define WRITE(At, Index, FACE, LAYER, LEVEL)                                                                          \
    void write(__Result value, At at FACE(Index face) LAYER(Index layer), Index lod = 0) WRITES LEVEL {               \
        this->__write(PLACE(lod, FACE, LAYER), value);                                                                \
    }
#define READ_AND_WRITE_BUFFER(At, Index, ...)                                                                         \
    __Result read(At at) READS { return this->__read(PLACE(0, WITHOUT, WITHOUT)); }                                   \
    void write(__Result value, At at) WRITES { this->__write(PLACE(0, WITHOUT, WITHOUT), value); }

// A cube, which has a face, gets them later.
#define ATOMICS_SINCE_WITH SINCE(4.0)
#define ATOMICS_SINCE_WITHOUT SINCE(3.1)
#define UPDATE(At, Index, FACE, LAYER, name, updated)                                                                 \
    ATOMICS_SINCE_##FACE __Result atomic_##name(At at FACE(Index face) LAYER(Index layer), __Result operand) UPDATES {          \
        __Result old = this->__read(PLACE(0, FACE, LAYER), true);                                                     \
        this->__write(PLACE(0, FACE, LAYER), updated, true);                                                          \
        return old;                                                                                                   \
    }
#define ATOMICS(At, Index, FACE, LAYER)                                                                               \
    UPDATE(At, Index, FACE, LAYER, exchange, operand)                                                                 \
    UPDATE(At, Index, FACE, LAYER, fetch_add, __Sum()(old, operand))                                                  \
    UPDATE(At, Index, FACE, LAYER, fetch_sub, __Result(uint4(old) - uint4(operand)))                                  \
    UPDATE(At, Index, FACE, LAYER, fetch_and, old & operand)                                                          \
    UPDATE(At, Index, FACE, LAYER, fetch_or, old | operand)                                                           \
    UPDATE(At, Index, FACE, LAYER, fetch_xor, old ^ operand)                                                          \
    UPDATE(At, Index, FACE, LAYER, fetch_min, min(old, operand))                                                      \
    UPDATE(At, Index, FACE, LAYER, fetch_max, max(old, operand))                                                      \
    ATOMICS_SINCE_##FACE __Result atomic_load(At at FACE(Index face) LAYER(Index layer)) READS {                                \
        return this->__read(PLACE(0, FACE, LAYER), true);                                                             \
    }                                                                                                                 \
    ATOMICS_SINCE_##FACE void atomic_store(At at FACE(Index face) LAYER(Index layer), __Result value) WRITES {                  \
        this->__write(PLACE(0, FACE, LAYER), value, true);                                                            \
    }                                                                                                                 \
    ATOMICS_SINCE_##FACE bool atomic_compare_exchange_weak(At at FACE(Index face) LAYER(Index layer),                           \
                                                 thread __Result* expected, __Result desired) UPDATES {               \
        __Result old = this->__read(PLACE(0, FACE, LAYER), true);                                                     \
        bool stored = old.x == expected->x && !__runtime::fails_spuriously();                                         \
        if (stored) this->__write(PLACE(0, FACE, LAYER), desired, true);                                              \
        *expected = old;                                                                                              \
        return stored;                                                                                                \
    }

// It is no const member.
#define FENCE                                                                                                         \
    void fence() ONLY_IF(Access == access::read_write, "a fence needs access::read_write") {                          \
        __runtime::fence(this->__handle);                                                                             \
    }

#define STORAGE(N, FACE, LAYER, LEVEL)                                                                                \
    BOTH_WIDTHS(READ, N, COLOUR, FACE, LAYER, LEVEL)                                                                  \
    BOTH_WIDTHS(WRITE, N, FACE, LAYER, LEVEL)                                                                         \
    BOTH_WIDTHS(ATOMICS, N, FACE, LAYER)                                                                              \
    FENCE

// One overload of `sample` or `sample_compare`, with none, one or two options for the level of detail.
#define LOOKUP(gate, ONE, One, TWO, name, RESULT, N, LAYER, COMPARE, OFFSET)                                          \
    gate __Result name(sampler s, float##N at LAYER(uint layer) COMPARE(float reference) ONE(One one)                 \
                       TWO(min_lod_clamp two) OFFSET(int##N offset = 0)) SAMPLES {                                    \
        return RESULT(this->__sample(s, at LAYER(layer) COMPARE(__Reference{reference}) ONE(one) TWO(two)             \
                                     OFFSET(offset)));                                                                \
    }
#define LOOKUPS(gate, Gradient, ...)                                                                                  \
    LOOKUP(, WITHOUT, , WITHOUT, __VA_ARGS__)                                                                         \
    LOOKUP(, WITH, level, WITHOUT, __VA_ARGS__)                                                                       \
    LOOKUP(, WITHOUT, , WITH, __VA_ARGS__)                                                                            \
    LOOKUP(gate, WITH, bias, WITHOUT, __VA_ARGS__)                                                                    \
    LOOKUP(gate, WITH, bias, WITH, __VA_ARGS__)                                                                       \
    LOOKUP(gate, WITH, Gradient, WITHOUT, __VA_ARGS__)                                                                \
    LOOKUP(gate, WITH, Gradient, WITH, __VA_ARGS__)

#define QUERY_LOD(N, name, clamped)                                                                                   \
    SINCE(2.2) float name(sampler s, float##N at) SAMPLES {                                                           \
        __Lookup lookup(at);                                                                                          \
        return __runtime::level_of_detail(this->__handle, &s.__state, &lookup, clamped);                              \
    }
#define SAMPLE(RESULT, N, Gradient, LAYER, OFFSET)                                                                    \
    LOOKUPS(, Gradient, sample, RESULT, N, LAYER, WITHOUT, OFFSET)                                                    \
    QUERY_LOD(N, calculate_clamped_lod, true)                                                                         \
    QUERY_LOD(N, calculate_unclamped_lod, false)

#define GATHER(N, LAYER, OFFSET)                                                                                      \
    __Result gather(sampler s, float##N at LAYER(uint layer) OFFSET(int2 offset = 0), component c = component::x)     \
        SAMPLES ONLY_IF(c <= component::w, "the component must be a constant") {                                      \
        return this->__sample(s, at LAYER(layer) OFFSET(offset), c);                                                  \
    }                                                                                                                 \
    SINCE(2.3) sparse_color<__Result> sparse_gather(sampler s, float##N at LAYER(uint layer) OFFSET(int2 offset = 0), \
                                                    component c = component::x)                                       \
        SAMPLES ONLY_IF(c <= component::w, "the component must be a constant") {                                      \
        return {this->__sample(s, at LAYER(layer) OFFSET(offset), c)};                                                \
    }

// On macOS, a comparison takes a bias or gradients only from MSL 2.3.
#define SAMPLE_DEPTH(N, Gradient, LAYER, OFFSET)                                                                      \
    SAMPLE(DEPTH, N, Gradient, LAYER, OFFSET)                                                                         \
    LOOKUPS(SINCE(2.3), Gradient, sample_compare, DEPTH, N, LAYER, WITH, OFFSET)                                      \
    float4 gather(sampler s, float##N at LAYER(uint layer) OFFSET(int2 offset = 0)) SAMPLES {                         \
        return this->__sample(s, at LAYER(layer) OFFSET(offset), component::x);                                       \
    }                                                                                                                 \
    float4 gather_compare(sampler s, float##N at LAYER(uint layer), float reference OFFSET(int2 offset = 0)) SAMPLES {\
        return this->__sample(s, at LAYER(layer) OFFSET(offset), __Reference{reference}, component::x);               \
    }

// The sparse form of a function takes what the function does.
#define SPARSE(name)                                                                                                  \
    template <class... Arguments> SINCE(2.3) auto sparse_##name(Arguments... arguments) const {    \
        return sparse_color<decltype(name(arguments...))>{name(arguments...)};                                        \
    }
#define SPARSE_COLOUR SPARSE(sample) SPARSE(read)
#define SPARSE_DEPTH SPARSE_COLOUR SPARSE(gather) SPARSE(sample_compare) SPARSE(gather_compare)

#define EXTENT(name, axis, LEVEL)                                                                                     \
    uint name(uint lod = 0) const LEVEL { return __runtime::extent(this->__handle, axis, lod); }
#define FIXED_EXTENT(name, axis) uint name() const { return __runtime::extent(this->__handle, axis, 0); }
#define LEVELS uint get_num_mip_levels() const { return __runtime::level_count(this->__handle); }
#define LAYERS uint get_array_size() const { return __runtime::layer_count(this->__handle); }
#define LINE EXTENT(get_width, 0, LEVEL_ZERO) LEVELS
#define PLANE EXTENT(get_width, 0, ANY_LEVEL) EXTENT(get_height, 1, ANY_LEVEL) LEVELS
#define MULTISAMPLE(RESULT, LAYER)                                                                                    \
    static_assert(Access == access::read, "a multisample texture can only be read");                                  \
    BOTH_WIDTHS(READ_SAMPLE, 2, RESULT, LAYER) FIXED_EXTENT(get_width, 0) FIXED_EXTENT(get_height, 1)                 \
    SPARSE(read) uint get_num_samples() const { return __runtime::sample_count(this->__handle); }

#define TEXTURE(name, usual, ...)                                                                                     \
    template <class T, access Access = access::usual, memory_coherence = memory_coherence_threadgroup>                \
    struct name : __Texture<T> {                                                                                      \
        typedef vec<T, 4> __Result;                                                                                   \
        __VA_ARGS__                                                                                                   \
    };
#define DEPTH_TEXTURE(name, usual, ...)                                                                               \
    template <class T, access Access = access::usual> struct name : __Texture<T> {                                    \
        static_assert(__is_same(T, float), "a depth texture holds float");                                            \
        typedef T __Result;                                                                                           \
        __VA_ARGS__                                                                                                   \
    };

TEXTURE(texture1d, sample, LINE STORAGE(, WITHOUT, WITHOUT, LEVEL_ZERO)
        LOOKUP(, WITHOUT, , WITHOUT, sample, COLOUR, , WITHOUT, WITHOUT, WITHOUT))
TEXTURE(texture1d_array, sample, LINE LAYERS STORAGE(, WITHOUT, WITH, LEVEL_ZERO)
        LOOKUP(, WITHOUT, , WITHOUT, sample, COLOUR, , WITH, WITHOUT, WITHOUT))
TEXTURE(texture2d, sample, SPARSE_COLOUR PLANE STORAGE(2, WITHOUT, WITHOUT, ANY_LEVEL)
        SAMPLE(COLOUR, 2, gradient2d, WITHOUT, WITH) GATHER(2, WITHOUT, WITH))
TEXTURE(texture2d_array, sample, SPARSE_COLOUR PLANE LAYERS STORAGE(2, WITHOUT, WITH, ANY_LEVEL)
        SAMPLE(COLOUR, 2, gradient2d, WITH, WITH) GATHER(2, WITH, WITH))
TEXTURE(texture3d, sample, SPARSE_COLOUR PLANE EXTENT(get_depth, 2, ANY_LEVEL) STORAGE(3, WITHOUT, WITHOUT, ANY_LEVEL)
        SAMPLE(COLOUR, 3, gradient3d, WITHOUT, WITH))
TEXTURE(texturecube, sample, SPARSE_COLOUR PLANE STORAGE(2, WITH, WITHOUT, ANY_LEVEL)
        SAMPLE(COLOUR, 3, gradientcube, WITHOUT, WITHOUT) GATHER(3, WITHOUT, WITHOUT))
TEXTURE(texturecube_array, sample, SPARSE_COLOUR PLANE LAYERS STORAGE(2, WITH, WITH, ANY_LEVEL)
        SAMPLE(COLOUR, 3, gradientcube, WITH, WITHOUT) GATHER(3, WITH, WITHOUT))
TEXTURE(texture2d_ms, read, MULTISAMPLE(COLOUR, WITHOUT))
TEXTURE(texture2d_ms_array, read, LAYERS MULTISAMPLE(COLOUR, WITH))
TEXTURE(SINCE(2.1) texture_buffer, read,
        static_assert(Access != access::sample, "a texture buffer cannot be sampled");
        FIXED_EXTENT(get_width, 0) BOTH_WIDTHS(READ_AND_WRITE_BUFFER, , ) BOTH_WIDTHS(ATOMICS, , WITHOUT, WITHOUT)
        FENCE)

DEPTH_TEXTURE(depth2d, sample, SPARSE_DEPTH PLANE BOTH_WIDTHS(READ, 2, DEPTH, WITHOUT, WITHOUT, ANY_LEVEL)
              SAMPLE_DEPTH(2, gradient2d, WITHOUT, WITH))
DEPTH_TEXTURE(depth2d_array, sample, SPARSE_DEPTH PLANE LAYERS BOTH_WIDTHS(READ, 2, DEPTH, WITHOUT, WITH, ANY_LEVEL)
              SAMPLE_DEPTH(2, gradient2d, WITH, WITH))
DEPTH_TEXTURE(depthcube, sample, SPARSE_DEPTH PLANE BOTH_WIDTHS(READ, 2, DEPTH, WITH, WITHOUT, ANY_LEVEL)
              SAMPLE_DEPTH(3, gradientcube, WITHOUT, WITHOUT))
DEPTH_TEXTURE(depthcube_array, sample, SPARSE_DEPTH PLANE LAYERS BOTH_WIDTHS(READ, 2, DEPTH, WITH, WITH, ANY_LEVEL)
              SAMPLE_DEPTH(3, gradientcube, WITH, WITHOUT))
DEPTH_TEXTURE(depth2d_ms, read, MULTISAMPLE(DEPTH, WITHOUT))
DEPTH_TEXTURE(depth2d_ms_array, read, LAYERS MULTISAMPLE(DEPTH, WITH))

} // namespace metal

#undef WITH
#undef WITHOUT
#undef ONLY_IF
#undef SAMPLES
#undef READS
#undef WRITES
#undef UPDATES
#undef ANY_LEVEL
#undef LEVEL_ZERO
#undef COLOUR
#undef DEPTH
#undef PLACE
#undef BOTH_WIDTHS
#undef READ
#undef READ_SAMPLE
#undef WRITE
#undef READ_AND_WRITE_BUFFER
#undef UPDATE
#undef ATOMICS
#undef FENCE
#undef STORAGE
#undef LOOKUP
#undef LOOKUPS
#undef QUERY_LOD
#undef SAMPLE
#undef GATHER
#undef SAMPLE_DEPTH
#undef ATOMICS_SINCE_WITH
#undef ATOMICS_SINCE_WITHOUT
#undef SPARSE
#undef SPARSE_COLOUR
#undef SPARSE_DEPTH
#undef EXTENT
#undef FIXED_EXTENT
#undef LEVELS
#undef LAYERS
#undef LINE
#undef PLANE
#undef MULTISAMPLE
#undef TEXTURE
#undef DEPTH_TEXTURE
