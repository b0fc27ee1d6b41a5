// The geometric functions. They take vectors only, so a call with scalars is ambiguous.

namespace metal {

#define GEOMETRY_VECTOR(N, T)                                                                                         \
    inline T dot(T##N x, T##N y) {                                                                                    \
        T sum = x.__lanes[0] * y.__lanes[0];                                                                          \
        for (int i = 1; i < N; i++) sum += x.__lanes[i] * y.__lanes[i];                                               \
        return sum;                                                                                                   \
    }                                                                                                                 \
    inline T length_squared(T##N x) { return dot(x, x); }                                                             \
    inline T length(T##N x) { return sqrt(dot(x, x)); }                                                               \
    inline T distance_squared(T##N x, T##N y) { return length_squared(x - y); }                                       \
    inline T distance(T##N x, T##N y) { return length(x - y); }                                                       \
    inline T##N normalize(T##N x) { return x / length(x); }                                                           \
    inline T##N faceforward(T##N normal, T##N incident, T##N reference) {                                             \
        if (dot(reference, incident) < 0) return normal;                                                              \
        return -normal;                                                                                               \
    }                                                                                                                 \
    inline T##N reflect(T##N incident, T##N normal) { return incident - T(2) * dot(normal, incident) * normal; }      \
    inline T##N refract(T##N incident, T##N normal, T eta) {                                                          \
        T cosine = dot(normal, incident);                                                                             \
        T k = T(1) - eta * eta * (T(1) - cosine * cosine);                                                            \
        if (k < 0) return T(0);                                                                                       \
        return eta * incident - (eta * cosine + sqrt(k)) * normal;                                                    \
    }
#define GEOMETRY(T)                                                                                                   \
    EACH_SIZE(GEOMETRY_VECTOR, T)                                                                                     \
    inline T##3 cross(T##3 x, T##3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; }
EACH_FLOAT(GEOMETRY)

#define VARIANTS(N, T)                                                                                                \
    inline T length(T##N x) { return metal::length(x); }                                                              \
    inline T distance(T##N x, T##N y) { return metal::distance(x, y); }                                               \
    inline T##N normalize(T##N x) { return metal::normalize(x); }
namespace fast { EACH_SIZE(VARIANTS, float) }
namespace precise { EACH_SIZE(VARIANTS, float) }

} // namespace metal

#undef GEOMETRY_VECTOR
#undef GEOMETRY
#undef VARIANTS
