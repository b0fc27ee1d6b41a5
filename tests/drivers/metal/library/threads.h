// What involves other threads: barriers, SIMD-group and quad-group functions, and the fragment functions.

namespace metal {

enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4, mem_object_data SINCE(3.0) = 8 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }

enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };

// The values that the active threads of the caller's group of `Width` give at this call, by lane.
template <class T, uint Width> struct __Group {
    T values[Width];
    ulong active;
    uint lane;

    explicit __Group(T mine) {
        active = __runtime::exchange(&mine, values, sizeof(T), Width);
        lane = __runtime::lane() % Width;
    }

    bool has(uint other) const { return other < Width && (active >> other & 1); }
    uint first() const { return __builtin_ctzl(active); }
    // An inactive lane gives the pattern of uninitialised memory; one outside the group gives the caller's value.
    T of(uint other) const { return values[other < Width ? other : lane]; }

    // Combines the active lanes below `end`; `empty` is the result where there are none.
    template <class Combine> T fold(uint end, T empty, Combine combine) const {
        if (first() >= end) return empty;
        T result = values[first()];
        for (uint other = first() + 1; other < end; other++) {
            if (has(other)) result = combine(result, values[other]);
        }
        return result;
    }
};

inline void threadgroup_barrier(mem_flags) { __runtime::barrier(); }
inline void simdgroup_barrier(mem_flags) { __Group<bool, __runtime::SIMD_WIDTH> group(true); }
SINCE(3.2) inline void atomic_thread_fence(mem_flags, memory_order, thread_scope = thread_scope_device) {}

template <class T, class Scalar = typename __Shape<T>::Scalar>
constexpr bool __crosses_lanes = __Shape<T>::lanes > 0 && !__is_same(Scalar, bool) && sizeof(Scalar) < 8;

// Signed sums and products across lanes wrap, as the hardware's do.
template <class T, int N = __Shape<T>::lanes> struct __Unsigned { typedef vec<uint, N> type; };
template <class T> struct __Unsigned<T, 1> { typedef uint type; };
template <class T> using __Wrapping = conditional_t<is_integral<T>::value, typename __Unsigned<T>::type, T>;

#define COMBINER(Name, value)                                                                                         \
    struct Name {                                                                                                     \
        template <class T> T operator()(T a, T b) const { return value; }                                             \
    };
COMBINER(__Sum, T(__Wrapping<T>(a) + __Wrapping<T>(b)))
COMBINER(__Product, T(__Wrapping<T>(a) * __Wrapping<T>(b)))
COMBINER(__Min, min(a, b)) COMBINER(__Max, max(a, b))
COMBINER(__And, a & b) COMBINER(__Or, a | b) COMBINER(__Xor, a ^ b)

#define ACROSS(Width, gate, name, parameters, value)                                                                  \
    template <class T, REQUIRES(__crosses_lanes<T>)> gate T name parameters {                                         \
        __Group<T, Width> group(data);                                                                                \
        return value;                                                                                                 \
    }
#define SHUFFLE(Width, gate, name, source) ACROSS(Width, gate, name, (T data, ushort operand), group.of(source))
#define FOLD(Width, name, end, empty, Combiner)                                                                       \
    ACROSS(Width, SINCE(2.1), name, (T data), group.fold(end, T(empty), Combiner()))

#define GROUP_FUNCTIONS(kind, Width, Vote)                                                                            \
    struct kind##_vote {                                                                                              \
        typedef Vote vote_t;                                                                                          \
        vote_t __bits;                                                                                                \
        explicit constexpr kind##_vote(vote_t bits = 0) : __bits(bits) {}                                             \
        explicit constexpr operator vote_t() const { return __bits; }                                                 \
        bool all() const { return __bits == __low_bits(Width); }                                                      \
        bool any() const { return __bits != 0; }                                                                      \
    };                                                                                                                \
    SINCE(2.1) inline kind##_vote kind##_ballot(bool condition) {                                                     \
        __Group<bool, Width> group(condition);                                                                        \
        ulong bits = 0;                                                                                               \
        for (uint other = 0; other < Width; other++) bits |= ulong(group.has(other) && group.of(other)) << other;     \
        return kind##_vote(bits);                                                                                     \
    }                                                                                                                 \
    SINCE(2.1) inline kind##_vote kind##_active_threads_mask() { return kind##_ballot(true); }                        \
    SINCE(2.1) inline bool kind##_any(bool condition) { return kind##_ballot(condition).any(); }                      \
    SINCE(2.1) inline bool kind##_all(bool condition) { return !kind##_any(!condition); }                             \
    SINCE(2.1) inline bool kind##_is_helper_thread() { return __runtime::is_helper(); }                               \
    SINCE(2.1) inline bool kind##_is_first() {                                                                        \
        __Group<bool, Width> group(true);                                                                             \
        return group.lane == group.first();                                                                           \
    }                                                                                                                 \
    ACROSS(Width, SINCE(2.1), kind##_broadcast_first, (T data), group.of(group.first()))                              \
    SHUFFLE(Width, , kind##_broadcast, operand)                                                                       \
    SHUFFLE(Width, , kind##_shuffle, operand)                                                                         \
    SHUFFLE(Width, , kind##_shuffle_xor, group.lane ^ operand)                                                        \
    SHUFFLE(Width, , kind##_shuffle_up, group.lane - operand)                                                         \
    SHUFFLE(Width, , kind##_shuffle_down, group.lane + operand)                                                       \
    SHUFFLE(Width, SINCE(2.1), kind##_shuffle_rotate_up, (group.lane - operand) % Width)                              \
    SHUFFLE(Width, SINCE(2.1), kind##_shuffle_rotate_down, (group.lane + operand) % Width)                            \
    FOLD(Width, kind##_sum, Width, 0, __Sum)                                                                          \
    FOLD(Width, kind##_product, Width, 1, __Product)                                                                  \
    FOLD(Width, kind##_min, Width, 0, __Min)                                                                          \
    FOLD(Width, kind##_max, Width, 0, __Max)                                                                          \
    FOLD(Width, kind##_and, Width, 0, __And)                                                                          \
    FOLD(Width, kind##_or, Width, 0, __Or)                                                                            \
    FOLD(Width, kind##_xor, Width, 0, __Xor)                                                                          \
    FOLD(Width, kind##_prefix_inclusive_sum, group.lane + 1, 0, __Sum)                                                \
    FOLD(Width, kind##_prefix_exclusive_sum, group.lane, 0, __Sum)                                                    \
    FOLD(Width, kind##_prefix_inclusive_product, group.lane + 1, 1, __Product)                                        \
    FOLD(Width, kind##_prefix_exclusive_product, group.lane, 1, __Product)
GROUP_FUNCTIONS(simd, __runtime::SIMD_WIDTH, ulong)
GROUP_FUNCTIONS(quad, 4, ushort)

#define DERIVATIVES(T)                                                                                                \
    UNARY(T, T, dfdx, __runtime::derivative(x, 0))                                                                    \
    UNARY(T, T, dfdy, __runtime::derivative(x, 1))                                                                    \
    UNARY(T, T, fwidth, fabs(dfdx(x)) + fabs(dfdy(x)))
EACH_FLOAT(DERIVATIVES)

// The thread goes on as a helper, as it does from MSL 2.3, and nothing stops its later writes to memory.
inline void discard_fragment() { __runtime::discard(); }

inline uint get_num_samples() { return __runtime::target_samples(); }

// A render target here has one sample or the standard four.
inline float2 get_sample_position(uint sample) {
    if (get_num_samples() == 1) return 0.5f;
    return float2(float4(3, 7, 1, 5)[sample], 1 + 2 * sample) / 8;
}

namespace interpolation {
struct perspective {};
struct no_perspective {};
} // namespace interpolation

template <class T, class Perspective> struct SINCE(2.3) interpolant {
    T __centre, __dx, __dy;

    T interpolate_at_center() const { return __centre; }
    T interpolate_at_centroid() const { return __centre; }
    T interpolate_at_sample(uint sample) const { return interpolate_at_offset(get_sample_position(sample)); }
    // The offset is from the pixel's top left corner.
    T interpolate_at_offset(float2 offset) const {
        return __centre + __dx * T(offset.x - 0.5f) + __dy * T(offset.y - 0.5f);
    }
};

} // namespace metal

#undef COMBINER
#undef ACROSS
#undef SHUFFLE
#undef FOLD
#undef GROUP_FUNCTIONS
#undef DERIVATIVES
