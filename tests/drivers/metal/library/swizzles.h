// The lanes of a vector and every swizzle of them. vector.h includes this once for each SIZE.
//
// A swizzle is a property: reading `v.zx` calls `__get_zx()`, and assigning to it calls `__set_zx(...)`. So, as in
// Metal, it has no address and binds to no reference.

#if SIZE == 2
#define IF_Z(...)
#define IF_W(...)
#elif SIZE == 3
#define IF_Z(...) __VA_ARGS__
#define IF_W(...)
#else
#define IF_Z(...) __VA_ARGS__
#define IF_W(...) __VA_ARGS__
#endif

// Each calls NEXT once for each lane, with the lane's letters added to both spellings and its index to the list. A
// macro cannot expand inside itself, so each of the four positions has its own.
#define FIRST(NEXT) NEXT(x, r, 0) NEXT(y, g, 1) IF_Z(NEXT(z, b, 2)) IF_W(NEXT(w, a, 3))
#define SECOND(NEXT, p, c, ...)                                                                                       \
    NEXT(p##x, c##r, __VA_ARGS__, 0) NEXT(p##y, c##g, __VA_ARGS__, 1)                                                 \
    IF_Z(NEXT(p##z, c##b, __VA_ARGS__, 2)) IF_W(NEXT(p##w, c##a, __VA_ARGS__, 3))
#define THIRD(NEXT, p, c, ...)                                                                                        \
    NEXT(p##x, c##r, __VA_ARGS__, 0) NEXT(p##y, c##g, __VA_ARGS__, 1)                                                 \
    IF_Z(NEXT(p##z, c##b, __VA_ARGS__, 2)) IF_W(NEXT(p##w, c##a, __VA_ARGS__, 3))
#define FOURTH(NEXT, p, c, ...)                                                                                       \
    NEXT(p##x, c##r, __VA_ARGS__, 0) NEXT(p##y, c##g, __VA_ARGS__, 1)                                                 \
    IF_Z(NEXT(p##z, c##b, __VA_ARGS__, 2)) IF_W(NEXT(p##w, c##a, __VA_ARGS__, 3))

// Before MSL 2.1 a packed vector can only be indexed.
#define NAMED_LANES __attribute__((diagnose_if(Packed, "needs MSL 2.1", "warning")))

#define PROPERTY(Type, position, colour)                                                                              \
    __declspec(property(get = __get_##position, put = __set_##position)) Type position, colour;

// The getter's result is const, so that an assignment to a part of it is an error and is not lost.
#define SWIZZLE(Type, position, colour, ...)                                                                          \
    const Type __get_##position() const volatile NAMED_LANES { return __gather<Type, __VA_ARGS__>(); }                \
    Type __set_##position(Type value) volatile NAMED_LANES { return __scatter<__VA_ARGS__>(value); }                  \
    PROPERTY(Type, position, colour)

#define ONE_LANE(p, c, index)                                                                                         \
    T __get_##p() const volatile NAMED_LANES { return __lanes[index]; }                                               \
    T __set_##p(T value) volatile NAMED_LANES { return __lanes[index] = value, value; }                               \
    PROPERTY(T, p, c) SECOND(TWO_LANES, p, c, index)
#define TWO_LANES(p, c, ...) SWIZZLE(__Two, p, c, __VA_ARGS__) THIRD(THREE_LANES, p, c, __VA_ARGS__)
#define THREE_LANES(p, c, ...) SWIZZLE(__Three, p, c, __VA_ARGS__) FOURTH(FOUR_LANES, p, c, __VA_ARGS__)
#define FOUR_LANES(p, c, ...) SWIZZLE(__Four, p, c, __VA_ARGS__)

template <class T, bool Packed> struct __Swizzles<T, SIZE, Packed> {
    typedef vec<T, 2> __Two;
    typedef vec<T, 3> __Three;
    typedef vec<T, 4> __Four;

    T __lanes[SIZE];

    template <class Result, int... Index> Result __gather() const volatile {
        Result result;
        int next = 0;
        ((result.__lanes[next++] = __lanes[Index]), ...);
        return result;
    }

    template <int... Index, class Value> Value __scatter(Value value) volatile {
        static_assert(((1 << Index) + ...) == ((1 << Index) | ...), "a swizzle that repeats a lane is not assignable");
        int next = 0;
        ((__lanes[Index] = value.__lanes[next++]), ...);
        return value;
    }

    FIRST(ONE_LANE)
};

#undef SIZE
#undef IF_Z
#undef IF_W
#undef FIRST
#undef SECOND
#undef THIRD
#undef FOURTH
#undef NAMED_LANES
#undef PROPERTY
#undef SWIZZLE
#undef ONE_LANE
#undef TWO_LANES
#undef THREE_LANES
#undef FOUR_LANES
