// Type traits, and the helpers that the checker's rewritten text calls.

namespace std {
// clang looks for this name when it meets a braced list.
template <class T> class initializer_list {
    const T* first;
    size_t count;

public:
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + count; }
    constexpr size_t size() const { return count; }
};
} // namespace std

namespace metal {

using ::ptrdiff_t, ::size_t, ::uchar, ::uint, ::ulong, ::ushort;
using std::initializer_list;

template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool Condition, class T = void> using enable_if_t = typename enable_if<Condition, T>::type;

// A last template parameter that removes an overload unless the condition holds.
#define REQUIRES(...) metal::enable_if_t<(__VA_ARGS__), int> = 0

template <bool Condition, class Then, class Else> struct conditional { typedef Then type; };
template <class Then, class Else> struct conditional<false, Then, Else> { typedef Else type; };
template <bool Condition, class Then, class Else>
using conditional_t = typename conditional<Condition, Then, Else>::type;

template <class T> struct remove_reference { typedef T type; };
template <class T> struct remove_reference<T&> { typedef T type; };
template <class T> struct remove_reference<T&&> { typedef T type; };

template <class T> struct is_integral { static constexpr bool value = __is_integral(T); };

template <class T> T declval();

} // namespace metal

// Wraps each branch of `?:`. clang refuses a class temporary beside a variable, as only one has an address space.
template <class T> constexpr T __value(T value) { return value; }

// Wraps what a member function that is qualified `threadgroup` returns: its `this` has to be generic here.
template <class T> threadgroup T& __in_threadgroup(__generic T& place) { return *(threadgroup T*)&place; }
