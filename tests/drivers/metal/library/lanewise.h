// Macros that define a function for a scalar type and, lane by lane, for its three vectors.
//
// They make plain overloads, as Apple's header does. Templates would resolve differently: `max(v, 1.0)` has to
// convert its scalar, and `max(1, 2u)` has to be ambiguous.

#define EACH_SIZE(DEFINE, ...) DEFINE(2, __VA_ARGS__) DEFINE(3, __VA_ARGS__) DEFINE(4, __VA_ARGS__)
#define EACH_FLOAT(DEFINE) DEFINE(float) DEFINE(half)
#define EACH_INTEGER(DEFINE)                                                                                          \
    DEFINE(char) DEFINE(uchar) DEFINE(short) DEFINE(ushort) DEFINE(int) DEFINE(uint) DEFINE(long) DEFINE(ulong)
#define EACH_NUMBER(DEFINE) EACH_FLOAT(DEFINE) EACH_INTEGER(DEFINE)

// An attribute of each function. It is redefined around those that came with a later version.
#define GATE

#define LANEWISE(N, Result, name, parameters, lane)                                                                   \
    GATE inline Result##N name parameters {                                                                           \
        Result##N result;                                                                                             \
        for (int i = 0; i < N; i++) result.__lanes[i] = lane;                                                         \
        return result;                                                                                                \
    }

#define UNARY_VECTOR(N, Result, T, name) LANEWISE(N, Result, name, (T##N x), name(x.__lanes[i]))
#define UNARY(Result, T, name, value)                                                                                 \
    GATE inline Result name(T x) { return value; }                                                                    \
    EACH_SIZE(UNARY_VECTOR, Result, T, name)

#define BINARY_VECTOR(N, Result, T, Y, name)                                                                          \
    LANEWISE(N, Result, name, (T##N x, Y##N y), name(x.__lanes[i], y.__lanes[i]))
#define BINARY(Result, T, Y, name, value)                                                                             \
    GATE inline Result name(T x, Y y) { return value; }                                                               \
    EACH_SIZE(BINARY_VECTOR, Result, T, Y, name)

#define TERNARY_VECTOR(N, T, Z, name)                                                                                 \
    LANEWISE(N, T, name, (T##N x, T##N y, Z##N z), name(x.__lanes[i], y.__lanes[i], z.__lanes[i]))
#define TERNARY(T, Z, name, value)                                                                                    \
    GATE inline T name(T x, T y, Z z) { return value; }                                                               \
    EACH_SIZE(TERNARY_VECTOR, T, Z, name)
