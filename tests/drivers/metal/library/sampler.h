// Samplers, and the options of a texture lookup.

namespace metal {

// The enumerators are in the order of the runtime's.
enum class coord { normalized, pixel };
enum class filter { nearest, linear };
enum class min_filter { nearest, linear };
enum class mag_filter { nearest, linear };
enum class mip_filter { nearest, linear, none };
enum class address { clamp_to_edge, repeat, mirrored_repeat, clamp_to_zero, clamp_to_border };
enum class compare_func { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

struct sampler {
    __runtime::Sampler __state;

    constexpr sampler() : __state{0, 0, __runtime::NO_MIPMAPS, {0, 0, 0}, 0, false} {}

    template <class... Options, REQUIRES((__is_enum(Options) && ...))>
    explicit constexpr sampler(Options... options) : sampler() { (__choose(options), ...); }

    constexpr void __choose(coord option) { __state.in_pixels = option == coord::pixel; }
    constexpr void __choose(filter option) { __state.min_filter = __state.mag_filter = uint(option); }
    constexpr void __choose(min_filter option) { __state.min_filter = uint(option); }
    constexpr void __choose(mag_filter option) { __state.mag_filter = uint(option); }
    constexpr void __choose(mip_filter option) { __state.mip_filter = uint(option); }
    constexpr void __choose(compare_func option) { __state.compare = uint(option); }
    constexpr void __choose(address option) {
        for (int axis = 0; axis < 3; axis++) __state.address[axis] = uint(option);
    }
};

static_assert(sizeof(sampler) == 8, "an entry of an argument buffer");

enum class component { x, y, z, w };

struct level {
    float lod;
    explicit constexpr level(float lod) : lod(lod) {}
};

struct bias {
    float value;
    explicit constexpr bias(float value) : value(value) {}
};

struct min_lod_clamp {
    float lod;
    SINCE(2.2) explicit constexpr min_lod_clamp(float lod) : lod(lod) {}
};

#define GRADIENT(name, Vector)                                                                                        \
    struct name {                                                                                                     \
        Vector dPdx, dPdy;                                                                                            \
        name(Vector dPdx, Vector dPdy) : dPdx(dPdx), dPdy(dPdy) {}                                                    \
    };
GRADIENT(gradient2d, float2) GRADIENT(gradient3d, float3) GRADIENT(gradientcube, float3)

struct __Reference { float value; };

// Puts each argument of a lookup where its type says that it belongs.
struct __Lookup : __runtime::Lookup {
    template <class... Arguments> explicit __Lookup(Arguments... arguments) : __runtime::Lookup{} {
        (add(arguments), ...);
    }

    void add(float value) { coordinate[0] = value; }
    template <int N> void add(vec<float, N> value) { EACH_LANE coordinate[i] = value.__lanes[i]; }
    template <int N> void add(vec<int, N> value) { EACH_LANE offset[i] = value.__lanes[i]; }
    void add(uint value) { layer = value; }
    void add(level value) { lod_source = __runtime::EXPLICIT_LOD, lod = value.lod; }
    void add(bias value) { lod = value.value; }
    void add(min_lod_clamp value) { min_lod = value.lod; }
    void add(gradient2d value) { add(gradient3d(float3(value.dPdx, 0), float3(value.dPdy, 0))); }
    void add(gradientcube value) { add(gradient3d(value.dPdx, value.dPdy)); }
    void add(gradient3d value) {
        lod_source = __runtime::GRADIENTS;
        for (int i = 0; i < 3; i++) dx[i] = value.dPdx.__lanes[i], dy[i] = value.dPdy.__lanes[i];
    }
    void add(__Reference value) { compares = true, reference = value.value; }
    void add(component value) { gathers = true, channel = uint(value); }
};

} // namespace metal

#undef GRADIENT
