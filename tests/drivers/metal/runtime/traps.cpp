// Ends a run that does what Metal leaves undefined.

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime.h"

namespace __runtime {

void fail(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    _exit(1);
}

unsigned long checked_index(unsigned long index, unsigned long count) {
    if (index >= count) fail("index %ld is out of range for a length of %lu", index, count);
    return index;
}

void check_bit_field(unsigned offset, unsigned bits, unsigned width) {
    if (offset > width || bits > width - offset) fail("a bit field reaches outside its %u-bit integer", width);
}

void check_query(bool is_allowed) {
    if (!is_allowed) fail("an intersection query lacks the scene, the start or the kind of hit that this call needs");
}

float split_exponent(float x, int* exponent) { return frexpf(x, exponent); }

} // namespace __runtime

// The first member of what clang passes to each handler.
struct Location {
    const char* file;
    uint32_t line;
};

[[noreturn]] static void trap(const Location* at, const char* what) {
    if (strstr(at->file, ".h")) __runtime::fail("%s in a vector operation", what);
    __runtime::fail("line %u: %s", at->line, what);
}

// `-fsanitize` calls these in place of its own library's.
#define HANDLER(check, what)                                                                                          \
    extern "C" void __ubsan_handle_##check(const Location* at) { trap(at, what); }
HANDLER(add_overflow, "signed overflow in an addition")
HANDLER(sub_overflow, "signed overflow in a subtraction")
HANDLER(mul_overflow, "signed overflow in a multiplication")
HANDLER(negate_overflow, "signed overflow in a negation")
HANDLER(divrem_overflow, "division by zero, or signed overflow in a division")
HANDLER(out_of_bounds, "an array index is out of range")
HANDLER(missing_return, "a function ends without returning a value")
