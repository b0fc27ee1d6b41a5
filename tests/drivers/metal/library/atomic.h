// Atomics. Threads take turns only at barriers and SIMD-group functions, so plain accesses are atomic here.

namespace metal {

enum memory_order { memory_order_relaxed, memory_order_seq_cst SINCE(3.2) };

template <class T> struct atomic {
    T __held;

    atomic() = default;
    atomic(const atomic&) = delete;
    void operator=(const atomic&) = delete;
};

typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<bool> atomic_bool;
typedef atomic<ulong> atomic_ulong SINCE(2.4);
typedef atomic<float> atomic_float SINCE(3.0);

// Signed atomic arithmetic wraps.
template <class T> T __atomic_add(T a, T b) { return __is_integral(T) ? T(uint(a) + uint(b)) : a + b; }
template <class T> T __atomic_sub(T a, T b) { return __is_integral(T) ? T(uint(a) - uint(b)) : a - b; }

#define RELAXED(order) __attribute__((enable_if(order == memory_order_relaxed, "the order must be relaxed")))

#define UPDATE(Space, T, name, updated)                                                                               \
    GATE inline T atomic_##name##_explicit(volatile Space atomic<T>* object, T operand, memory_order order)           \
        RELAXED(order) {                                                                                              \
        T old = object->__held;                                                                                       \
        object->__held = updated;                                                                                     \
        return old;                                                                                                   \
    }

#define ACCESS(Space, T)                                                                                              \
    UPDATE(Space, T, exchange, operand)                                                                               \
    GATE inline T atomic_load_explicit(const volatile Space atomic<T>* object, memory_order order) RELAXED(order) {   \
        return object->__held;                                                                                        \
    }                                                                                                                 \
    GATE inline void atomic_store_explicit(volatile Space atomic<T>* object, T value, memory_order order)             \
        RELAXED(order) {                                                                                              \
        object->__held = value;                                                                                       \
    }                                                                                                                 \
    GATE inline bool atomic_compare_exchange_weak_explicit(volatile Space atomic<T>* object, thread T* expected,      \
                                                           T desired, memory_order success, memory_order failure)     \
        RELAXED(success) RELAXED(failure) {                                                                           \
        T old = object->__held;                                                                                       \
        bool stored = old == *expected && !__runtime::fails_spuriously();                                             \
        if (stored) object->__held = desired;                                                                         \
        *expected = old;                                                                                              \
        return stored;                                                                                                \
    }

#define ARITHMETIC(Space, T)                                                                                          \
    ACCESS(Space, T)                                                                                                  \
    UPDATE(Space, T, fetch_add, __atomic_add(old, operand))                                                           \
    UPDATE(Space, T, fetch_sub, __atomic_sub(old, operand))

#define INTEGER(Space, T)                                                                                             \
    ARITHMETIC(Space, T)                                                                                              \
    UPDATE(Space, T, fetch_and, old & operand)                                                                        \
    UPDATE(Space, T, fetch_or, old | operand)                                                                         \
    UPDATE(Space, T, fetch_xor, old ^ operand)                                                                        \
    UPDATE(Space, T, fetch_min, min(old, operand))                                                                    \
    UPDATE(Space, T, fetch_max, max(old, operand))

INTEGER(device, int) INTEGER(device, uint) INTEGER(threadgroup, int) INTEGER(threadgroup, uint)
ACCESS(device, bool) ACCESS(threadgroup, bool)

#undef GATE
#define GATE SINCE(3.0)
ARITHMETIC(device, float)
#undef GATE
#define GATE

// These two are all that a 64-bit atomic has, and they return nothing.
#define EXTREME(name)                                                                                                 \
    SINCE(2.4) inline void atomic_##name##_explicit(volatile device atomic<ulong>* object, ulong operand,             \
                                                    memory_order order) RELAXED(order) {                              \
        object->__held = name(ulong(object->__held), operand);                                                        \
    }
EXTREME(min) EXTREME(max)

} // namespace metal

#undef RELAXED
#undef UPDATE
#undef ACCESS
#undef ARITHMETIC
#undef INTEGER
#undef EXTREME
