// What the generated caller of an entry point uses to make its arguments and to hand over its results.
//
// A thread's inputs and outputs are rows of slots. A slot has four words: floats, or integers of either sign.

namespace __runtime {

template <class T> using Word = metal::conditional_t<__is_integral(T), uint, float>;

template <class T> struct Slot {
    static T load(uint slot) { return T(*(Word<T>*)input(slot)); }
    static void store(uint slot, T value) { *(Word<T>*)output(slot) = value; }
};

template <class T, int N> struct Slot<metal::vec<T, N>> {
    static metal::vec<T, N> load(uint slot) {
        metal::vec<T, N> value;
        EACH_LANE value.__lanes[i] = T(((Word<T>*)input(slot))[i]);
        return value;
    }
    static void store(uint slot, metal::vec<T, N> value) { EACH_LANE((Word<T>*)output(slot))[i] = value.__lanes[i]; }
};

template <class T, class Perspective> struct Slot<metal::interpolant<T, Perspective>> {
    static metal::interpolant<T, Perspective> load(uint slot) {
        T centre = Slot<T>::load(slot);
        return {centre, metal::dfdx(centre), metal::dfdy(centre)};
    }
};

template <class T> struct Slot<metal::vertex_value<T>> {
    static metal::vertex_value<T> load(uint slot) {
        return {{Slot<T>::load(slot), Slot<T>::load(slot + 1), Slot<T>::load(slot + 2)}};
    }
};

template <class T> void load(thread T& value, uint slot) { value = Slot<T>::load(slot); }
template <class T> void store(T value, uint slot) { Slot<T>::store(slot, value); }

// Clip distances run on into the next slot.
template <int N> void store_distances(thread float (&distances)[N], uint slot) {
    EACH_LANE((float*)output(slot))[i] = distances[i];
}
inline void store_distances(float distance, uint slot) { store(distance, slot); }

template <class T> void bind(thread metal::__Texture<T>& argument, uint slot) { argument.__handle = texture(slot); }
inline void bind(thread metal::sampler& argument, uint slot) { argument.__state = *sampler(slot); }
template <class... Tags> void bind(thread metal::raytracing::__Structure<Tags...>& argument, uint slot) {
    argument.__address = buffer(slot);
}
template <class T, size_t N> void bind(thread metal::array<T, N>& arguments, uint slot) {
    for (uint i = 0; i < N; i++) bind(arguments[i], slot + i);
}

template <class T> T function_constant_value(uint index) {
    ulong bits = function_constant(index);
    T value{};
    __builtin_memcpy(&value, &bits, sizeof value < sizeof bits ? sizeof value : sizeof bits);
    return value;
}

// Lives in the body of each loop of a source that uses SIMD-group functions. Its end holds a thread back until the
// others have finished the iteration, so that threads in different iterations never meet.
struct Iteration {
    ~Iteration() { reconverge(); }
};

} // namespace __runtime

#define is_function_constant_defined(name) __defined_##name
