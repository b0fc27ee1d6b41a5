// The integer functions. Each works on the bits of its own type, with no promotion.

namespace metal {

template <class T> constexpr uint __width = 8 * sizeof(T);

inline ulong __low_bits(uint count) { return count >= 64 ? ~0ul : (1ul << count) - 1; }

template <class T> ulong __bits_of(T x) { return ulong(x) & __low_bits(__width<T>); }

template <class T> T __reverse_bits(T x) {
    ulong result = 0;
    for (uint i = 0; i < __width<T>; i++) result = result << 1 | (ulong(x) >> i & 1);
    return T(result);
}

template <class T> T __high_half(T x, T y) {
    typedef conditional_t<(T(-1) < 0), __int128, unsigned __int128> Wide;
    return T(Wide(x) * Wide(y) >> __width<T>);
}

template <class T> T __extract_bits(T x, uint offset, uint bits) {
    if (bits == 0) return 0;
    __runtime::check_bit_field(offset, bits, __width<T>);
    ulong field = ulong(x) >> offset & __low_bits(bits);
    bool negative = T(-1) < 0 && field >> (bits - 1);
    return T(negative ? field | ~__low_bits(bits) : field);
}

template <class T> T __insert_bits(T base, T field, uint offset, uint bits) {
    if (bits == 0) return base;
    __runtime::check_bit_field(offset, bits, __width<T>);
    ulong mask = __low_bits(bits) << offset;
    return T((ulong(base) & ~mask) | (ulong(field) << offset & mask));
}

template <class T> T __rotate(T x, T count) {
    uint left = ulong(count) % __width<T>;
    return left == 0 ? x : T(__bits_of(x) << left | __bits_of(x) >> (__width<T> - left));
}

template <class T> T __saturated(__int128 x) {
    __int128 high = __low_bits(T(-1) < 0 ? __width<T> - 1 : __width<T>);
    __int128 low = T(-1) < 0 ? -high - 1 : 0;
    return T(x < low ? low : x > high ? high : x);
}

#define BIT_FIELDS(N, T)                                                                                              \
    LANEWISE(N, T, extract_bits, (T##N x, uint offset, uint bits), __extract_bits(x.__lanes[i], offset, bits))        \
    LANEWISE(N, T, insert_bits, (T##N x, T##N y, uint offset, uint bits),                                             \
             __insert_bits(x.__lanes[i], y.__lanes[i], offset, bits))

#define INTEGER_FUNCTIONS(T)                                                                                          \
    UNARY(T, T, abs, x < 0 ? T(0 - ulong(x)) : x)                                                                     \
    UNARY(T, T, popcount, __builtin_popcountl(__bits_of(x)))                                                          \
    UNARY(T, T, clz, x == 0 ? __width<T> : __builtin_clzl(__bits_of(x)) - (64 - __width<T>))                          \
    UNARY(T, T, ctz, x == 0 ? __width<T> : __builtin_ctzl(__bits_of(x)))                                              \
    UNARY(T, T, reverse_bits, __reverse_bits(x))                                                                      \
    BINARY(T, T, T, min, y < x ? y : x)                                                                               \
    BINARY(T, T, T, max, y > x ? y : x)                                                                               \
    BINARY(T, T, T, mulhi, __high_half(x, y))                                                                         \
    BINARY(T, T, T, rotate, __rotate(x, y))                                                                           \
    BINARY(T, T, T, addsat, __saturated<T>(__int128(x) + y))                                                          \
    BINARY(T, T, T, subsat, __saturated<T>(__int128(x) - y))                                                          \
    BINARY(T, T, T, hadd, (__int128(x) + y) >> 1)                                                                     \
    BINARY(T, T, T, rhadd, (__int128(x) + y + 1) >> 1)                                                                \
    TERNARY(T, T, clamp, min(max(x, y), z))                                                                           \
    inline T extract_bits(T x, uint offset, uint bits) { return __extract_bits(x, offset, bits); }                    \
    inline T insert_bits(T x, T y, uint offset, uint bits) { return __insert_bits(x, y, offset, bits); }              \
    EACH_SIZE(BIT_FIELDS, T)
EACH_INTEGER(INTEGER_FUNCTIONS)

#define OF_THREE(T)                                                                                                   \
    TERNARY(T, T, min3, min(min(x, y), z))                                                                            \
    TERNARY(T, T, max3, max(max(x, y), z))                                                                            \
    TERNARY(T, T, median3, max(min(x, y), min(max(x, y), z)))
#undef GATE
#define GATE SINCE(2.1)
EACH_NUMBER(OF_THREE)
#undef GATE
#define GATE

} // namespace metal

#undef BIT_FIELDS
#undef INTEGER_FUNCTIONS
#undef OF_THREE
