// Vectors and packed vectors. They are classes: clang's own vectors convert too freely, and compare to integers.

#define EACH_LANE for (int i = 0; i < N; i++)

namespace metal {

template <class T, int N, class Unpacked> struct __Vector;
template <class T, int N> using vec = __Vector<T, N, void>;
// Naming `vec` as an argument lets argument-dependent lookup find its operators.
template <class T, int N> using packed_vec = __Vector<T, N, vec<T, N>>;

template <class T, int N, class Unpacked> struct is_integral<__Vector<T, N, Unpacked>> : is_integral<T> {};

// The lanes of a type: one for a scalar, and none for what is neither scalar nor vector.
template <class T> struct __Shape {
    typedef T Scalar;
    static constexpr int lanes = __is_arithmetic(T) || __is_enum(T);
};
template <class T, int N, class Unpacked> struct __Shape<__Vector<T, N, Unpacked>> {
    typedef T Scalar;
    static constexpr int lanes = N;
};

// A constructor converts the scalars among its arguments, but not the vectors.
template <class T, class Part>
constexpr bool __is_part_of = __Shape<Part>::lanes == 1 ||
                              (__Shape<Part>::lanes > 1 && __is_same(T, typename __Shape<Part>::Scalar));

template <class T, int N, bool Packed> struct __Swizzles;
#define SIZE 2
#include "swizzles.h"
#define SIZE 3
#include "swizzles.h"
#define SIZE 4
#include "swizzles.h"

// The operators are friends and not templates, so that a scalar or a packed vector converts to either operand.
#define OPERATOR(Result, op, parameters, lane)                                                                        \
    friend constexpr Result operator op parameters {                                                                  \
        Result result{};                                                                                              \
        EACH_LANE result.__lanes[i] = lane;                                                                           \
        return result;                                                                                                \
    }
#define PREFIX(Result, op) OPERATOR(Result, op, (__Plain a), op a.__lanes[i])
#define INFIX(Result, op) OPERATOR(Result, op, (__Plain a, __Plain b), __Wide(a.__lanes[i]) op __Wide(b.__lanes[i]))
// A shift uses only the low bits of its count, which may be a vector of another integer type.
#define SHIFT(op)                                                                                                     \
    OPERATOR(__Plain, op, (__Plain a, __Plain b), a.__lanes[i] op(b.__lanes[i] & (8 * sizeof(T) - 1)))                \
    template <class U, REQUIRES(__is_integral(U) && !__is_same(T, U))>                                                \
    friend constexpr __Plain operator op(__Plain a, vec<U, N> b) { return a op __Plain(b); }

// Vectors are not promoted, so a product of `ushort` lanes must not overflow an `int`.
template <class T> using __Operand = conditional_t<__is_same(T, ushort), uint, T>;

template <class T, int N, bool Integers> struct __IntegerOperators {};
template <class T, int N> struct __IntegerOperators<T, N, true> {
    typedef vec<T, N> __Plain;
    typedef __Operand<T> __Wide;
    INFIX(__Plain, %) INFIX(__Plain, &) INFIX(__Plain, |) INFIX(__Plain, ^) PREFIX(__Plain, ~) SHIFT(<<) SHIFT(>>)
};

template <class T, int N, bool Packed> struct __Operators {};
template <class T, int N> struct __Operators<T, N, false> : __IntegerOperators<T, N, __is_integral(T)> {
    typedef vec<T, N> __Plain;
    typedef vec<bool, N> __Mask;
    typedef __Operand<T> __Wide;
    INFIX(__Plain, +) INFIX(__Plain, -) INFIX(__Plain, *) INFIX(__Plain, /) PREFIX(__Plain, +) PREFIX(__Plain, -)
    INFIX(__Mask, ==) INFIX(__Mask, !=) INFIX(__Mask, <) INFIX(__Mask, >) INFIX(__Mask, <=) INFIX(__Mask, >=)
    INFIX(__Mask, &&) INFIX(__Mask, ||) PREFIX(__Mask, !)
};

#define COMPOUND(op)                                                                                                  \
    template <class Right> vec<T, N> operator op##=(Right right) volatile { return __store(__load() op right); }
#define INTEGERS_ONLY __attribute__((diagnose_if(!__is_integral(T), "only integer vectors have ++ and --", "error")))
#define STEP(op, sign)                                                                                                \
    vec<T, N> operator op() INTEGERS_ONLY { return __store(__load() sign T(1)); }                                     \
    vec<T, N> operator op(int) INTEGERS_ONLY {                                                                        \
        vec<T, N> old = __load();                                                                                     \
        return __store(old sign T(1)), old;                                                                           \
    }
#define IN_RANGE __attribute__((diagnose_if(index < 0 || index >= N, "the vector has no such lane", "error")))

template <class T, int N, class Unpacked>
struct alignas(sizeof(T) * (!__is_void(Unpacked) ? 1 : N == 3 ? 4 : N)) __Vector
    : __Swizzles<T, N, !__is_void(Unpacked)>, __Operators<T, N, !__is_void(Unpacked)> {
    typedef __Swizzles<T, N, !__is_void(Unpacked)> __Base;
    using __Base::__lanes;

    __Vector() = default;

    constexpr __Vector(T scalar) : __Base{} { EACH_LANE __lanes[i] = scalar; }

    // Packing and unpacking are the only implicit conversions between vectors.
    template <class Other, REQUIRES(!__is_same(Other, Unpacked))>
    constexpr __Vector(__Vector<T, N, Other> other) : __Base{} { EACH_LANE __lanes[i] = other.__lanes[i]; }

    template <class U, class Other, REQUIRES(!__is_same(T, U))>
    explicit constexpr __Vector(__Vector<U, N, Other> other) : __Base{} { EACH_LANE __lanes[i] = T(other.__lanes[i]); }

    template <class... Parts, REQUIRES(sizeof...(Parts) > 1 && (__is_part_of<T, Parts> && ...) &&
                                       (0 + ... + __Shape<Parts>::lanes) == N)>
    constexpr __Vector(Parts... parts) : __Base{} {
        int next = 0;
        ((next = __append(next, parts)), ...);
    }

    // A built-in vector can be volatile. These two are templates so that the implicit copies stay trivial.
    template <int = 0> __Vector(const volatile __Vector& other) { EACH_LANE __lanes[i] = other.__lanes[i]; }
    template <class Same, REQUIRES(__is_same(Same, __Vector))> void operator=(Same other) volatile { __store(other); }

    __element T& operator[](long index) volatile IN_RANGE { return *(__element T*)(ulong)&__lanes[__checked(index)]; }
    T operator[](long index) const volatile IN_RANGE { return __lanes[__checked(index)]; }

    COMPOUND(+) COMPOUND(-) COMPOUND(*) COMPOUND(/) COMPOUND(%)
    COMPOUND(&) COMPOUND(|) COMPOUND(^) COMPOUND(<<) COMPOUND(>>)

    STEP(++, +) STEP(--, -)

    static long __checked(long index) { return __runtime::checked_index(index, N); }

    vec<T, N> __load() const volatile {
        vec<T, N> value;
        EACH_LANE value.__lanes[i] = __lanes[i];
        return value;
    }

    vec<T, N> __store(vec<T, N> value) volatile {
        EACH_LANE __lanes[i] = value.__lanes[i];
        return value;
    }

    template <class Part> constexpr int __append(int next, Part part) {
        if constexpr (__Shape<Part>::lanes == 1) {
            __lanes[next++] = T(part);
        } else {
            for (int i = 0; i < __Shape<Part>::lanes; i++) __lanes[next++] = part.__lanes[i];
        }
        return next;
    }
};

} // namespace metal

namespace metal { using ::uchar; using ::ushort; using ::uint; }

#define VECTOR_NAME(name, ...) typedef metal::__VA_ARGS__ name; namespace metal { using ::name; }
#define PLAIN_NAMES(T) VECTOR_NAME(T##2, vec<T, 2>) VECTOR_NAME(T##3, vec<T, 3>) VECTOR_NAME(T##4, vec<T, 4>)
#define NAMES(T)                                                                                                      \
    PLAIN_NAMES(T) VECTOR_NAME(packed_##T##2, packed_vec<T, 2>)                                                       \
    VECTOR_NAME(packed_##T##3, packed_vec<T, 3>) VECTOR_NAME(packed_##T##4, packed_vec<T, 4>)

PLAIN_NAMES(bool) NAMES(float) NAMES(half)
NAMES(char) NAMES(uchar) NAMES(short) NAMES(ushort) NAMES(int) NAMES(uint) NAMES(long) NAMES(ulong)

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(half3) == 8 && sizeof(bool3) == 4);
static_assert(sizeof(packed_float3) == 12 && alignof(packed_float3) == 4);
static_assert(sizeof(packed_float2) == 8 && sizeof(packed_float4) == 16);

template <class To, class From,
          REQUIRES(sizeof(To) == sizeof(From) && metal::__Shape<To>::lanes > 0 && metal::__Shape<From>::lanes > 0)>
To as_type(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

#undef OPERATOR
#undef PREFIX
#undef INFIX
#undef SHIFT
#undef COMPOUND
#undef INTEGERS_ONLY
#undef STEP
#undef IN_RANGE
#undef VECTOR_NAME
#undef PLAIN_NAMES
#undef NAMES
