// The mathematical, common and relational functions. Those of `half` compute in `float` and round once.
//
// Fast math, which is the default, takes every value to be finite, so `isnan` and its kin never find another.

namespace metal {

#define FROM_LIBM(T, name) UNARY(T, T, name, __builtin_##name##f(x))
#define FROM_LIBM_2(T, name) BINARY(T, T, T, name, __builtin_##name##f(x, y))

// The largest value below one.
#define BELOW_ONE(T) T(sizeof(T) == 4 ? 0x1.fffffep-1f : 0x1.ffcp-1f)

#define WITH_OUTPUT_VECTOR(N, T, Output, name)                                                                        \
    inline T##N name(T##N x, thread Output##N& output) {                                                              \
        for (int i = 0; i < N; i++) x.__lanes[i] = name(x.__lanes[i], output.__lanes[i]);                             \
        return x;                                                                                                     \
    }
// A function with a second result, which only a `thread` reference can take.
#define WITH_OUTPUT(T, Output, name, ...)                                                                             \
    inline T name(T x, thread Output& output) { __VA_ARGS__ }                                                         \
    EACH_SIZE(WITH_OUTPUT_VECTOR, T, Output, name)

inline float __smoothstep(float low, float high, float x) {
    float t = __builtin_fminf(__builtin_fmaxf((x - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

#define FLOAT_FUNCTIONS(T)                                                                                            \
    FROM_LIBM(T, sin) FROM_LIBM(T, cos) FROM_LIBM(T, tan)                                                             \
    FROM_LIBM(T, asin) FROM_LIBM(T, acos) FROM_LIBM(T, atan) FROM_LIBM_2(T, atan2)                                    \
    FROM_LIBM(T, sinh) FROM_LIBM(T, cosh) FROM_LIBM(T, tanh)                                                          \
    FROM_LIBM(T, asinh) FROM_LIBM(T, acosh) FROM_LIBM(T, atanh)                                                       \
    FROM_LIBM(T, exp) FROM_LIBM(T, exp2) FROM_LIBM(T, log) FROM_LIBM(T, log2) FROM_LIBM(T, log10)                     \
    FROM_LIBM(T, sqrt) FROM_LIBM(T, fabs) FROM_LIBM_2(T, pow) FROM_LIBM_2(T, fmod) FROM_LIBM_2(T, copysign)           \
    FROM_LIBM(T, floor) FROM_LIBM(T, ceil) FROM_LIBM(T, trunc) FROM_LIBM(T, rint) FROM_LIBM(T, round)                 \
    FROM_LIBM_2(T, fmin) FROM_LIBM_2(T, fmax) FROM_LIBM_2(T, fdim)                                                    \
    UNARY(T, T, sinpi, __builtin_sinf(M_PI_F * x))                                                                    \
    UNARY(T, T, cospi, __builtin_cosf(M_PI_F * x))                                                                    \
    UNARY(T, T, tanpi, __builtin_tanf(M_PI_F * x))                                                                    \
    UNARY(T, T, exp10, __builtin_powf(10, x))                                                                         \
    UNARY(T, T, rsqrt, 1 / __builtin_sqrtf(x))                                                                        \
    UNARY(T, T, abs, fabs(x))                                                                                         \
    UNARY(T, T, fract, x != x ? x : fmin(x - floor(x), BELOW_ONE(T)))                                                 \
    UNARY(T, T, sign, x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0))                                               \
    UNARY(T, T, saturate, fmin(fmax(x, T(0)), T(1)))                                                                  \
    UNARY(int, T, ilogb, __builtin_ilogbf(x))                                                                         \
    BINARY(T, T, T, powr, x < 0 ? T(NAN) : pow(x, y))                                                                 \
    BINARY(T, T, T, divide, x / y)                                                                                    \
    BINARY(T, T, T, min, fmin(x, y))                                                                                  \
    BINARY(T, T, T, max, fmax(x, y))                                                                                  \
    BINARY(T, T, T, step, y < x ? 0 : 1)                                                                              \
    BINARY(T, T, int, ldexp, __builtin_ldexpf(x, y))                                                                  \
    TERNARY(T, T, fma, __builtin_fmaf(x, y, z))                                                                       \
    TERNARY(T, T, clamp, fmin(fmax(x, y), z))                                                                         \
    TERNARY(T, T, mix, x + (y - x) * z)                                                                               \
    TERNARY(T, T, smoothstep, __smoothstep(x, y, z))                                                                  \
    UNARY(bool, T, isnan, false)                                                                                      \
    UNARY(bool, T, isinf, false)                                                                                      \
    UNARY(bool, T, isfinite, true)                                                                                    \
    UNARY(bool, T, isnormal, fabs(x) >= (sizeof(T) == 4 ? FLT_MIN : float(HALF_MIN)))                                 \
    UNARY(bool, T, signbit, __builtin_copysignf(1, x) < 0)                                                            \
    BINARY(bool, T, T, isordered, x == x && y == y)                                                                   \
    BINARY(bool, T, T, isunordered, x != x || y != y)                                                                 \
    WITH_OUTPUT(T, T, modf, output = trunc(x); return copysign(x == output ? T(0) : x - output, x);)                  \
    WITH_OUTPUT(T, T, sincos, output = cos(x); return sin(x);)                                                        \
    WITH_OUTPUT(T, int, frexp, return __runtime::split_exponent(x, &output);)
EACH_FLOAT(FLOAT_FUNCTIONS)

#define SELECT(T) TERNARY(T, bool, select, z ? y : x)
EACH_NUMBER(SELECT) SELECT(bool)

inline bool all(bool x) { return x; }
inline bool any(bool x) { return x; }
#define ALL_AND_ANY(N, T)                                                                                             \
    inline bool any(T##N x) {                                                                                         \
        for (int i = 0; i < N; i++) if (x.__lanes[i]) return true;                                                    \
        return false;                                                                                                 \
    }                                                                                                                 \
    inline bool all(T##N x) { return !any(!x); }
EACH_SIZE(ALL_AND_ANY, bool)

// `fast` and `precise` have functions of `float` only. Here both are precise.
#define SAME_1(name) UNARY(float, float, name, metal::name(x))
#define SAME_2(name) BINARY(float, float, float, name, metal::name(x, y))
#define SAME_3(name) TERNARY(float, float, name, metal::name(x, y, z))
#define VARIANTS                                                                                                      \
    SAME_1(sin) SAME_1(cos) SAME_1(tan) SAME_1(asin) SAME_1(acos) SAME_1(atan) SAME_2(atan2)                          \
    SAME_1(sinh) SAME_1(cosh) SAME_1(tanh) SAME_1(asinh) SAME_1(acosh) SAME_1(atanh)                                  \
    SAME_1(exp) SAME_1(exp2) SAME_1(exp10) SAME_1(log) SAME_1(log2) SAME_1(log10) SAME_2(pow) SAME_2(powr)            \
    SAME_1(sqrt) SAME_1(rsqrt) SAME_2(divide) SAME_2(fmod) SAME_3(fma) SAME_1(abs) SAME_1(fabs)                       \
    SAME_1(floor) SAME_1(ceil) SAME_1(trunc) SAME_1(rint) SAME_1(round) SAME_1(fract)                                 \
    SAME_2(min) SAME_2(max) SAME_2(fmin) SAME_2(fmax) SAME_3(clamp) SAME_1(saturate)
namespace fast { VARIANTS }
namespace precise { VARIANTS }

} // namespace metal

#undef FROM_LIBM
#undef FROM_LIBM_2
#undef BELOW_ONE
#undef WITH_OUTPUT_VECTOR
#undef WITH_OUTPUT
#undef FLOAT_FUNCTIONS
#undef SELECT
#undef ALL_AND_ANY
#undef SAME_1
#undef SAME_2
#undef SAME_3
#undef VARIANTS
