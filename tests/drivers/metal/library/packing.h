// Conversions between vectors and normalised integers packed in a word. The first lane takes the lowest bits.

namespace metal {

template <int N> uint __pack(vec<float, N> x, bool is_signed) {
    uint bits = 32 / N, word = 0;
    float scale = __low_bits(bits - is_signed);
    EACH_LANE {
        int field = rint(clamp(x[i], is_signed ? -1.0f : 0.0f, 1.0f) * scale);
        word = insert_bits(word, uint(field), i * bits, bits);
    }
    return word;
}

template <int N> vec<float, N> __unpack(uint word, bool is_signed) {
    uint bits = 32 / N;
    vec<float, N> x;
    EACH_LANE {
        float field = is_signed ? float(extract_bits(int(word), i * bits, bits)) : extract_bits(word, i * bits, bits);
        x[i] = max(field / __low_bits(bits - is_signed), -1.0f);
    }
    return x;
}

#define FORMAT(T, N, format, is_signed)                                                                               \
    inline uint pack_##T##_to_##format(T##N x) { return __pack(float##N(x), is_signed); }                             \
    inline T##N unpack_##format##_to_##T(uint x) { return T##N(__unpack<N>(x, is_signed)); }
#define FORMATS(T)                                                                                                    \
    FORMAT(T, 4, unorm4x8, false) FORMAT(T, 4, snorm4x8, true)                                                        \
    FORMAT(T, 2, unorm2x16, false) FORMAT(T, 2, snorm2x16, true)
EACH_FLOAT(FORMATS)

} // namespace metal

#undef FORMAT
#undef FORMATS
