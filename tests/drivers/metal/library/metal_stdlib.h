// A stand-in for Apple's <metal_stdlib>, for clang's C++ for OpenCL mode.
//
// Every name here is from the Metal Shading Language Specification, and behaves as that says. Never add one to make
// a translation pass. What is private to the stand-in starts with two underscores, or is a macro that this file
// undefines again.

#pragma clang system_header

#include "language.h"
#include "../runtime/interface.h"

// The checker reads this warning and compares it with the version that a source claims.
#define SINCE(version) __attribute__((deprecated("needs MSL " #version)))

#include "traits.h"
#include "vector.h"
#include "matrix.h"

#include "lanewise.h"
#include "floats.h"
#include "integers.h"
#include "geometry.h"
#include "packing.h"

#include "atomic.h"
#include "threads.h"
#include "sampler.h"
#include "texture.h"
#include "rays.h"
#include "stages.h"
#include "entry.h"

#undef SINCE
#undef REQUIRES
#undef EACH_LANE
#undef EACH_SIZE
#undef EACH_FLOAT
#undef EACH_INTEGER
#undef EACH_NUMBER
#undef GATE
#undef LANEWISE
#undef UNARY
#undef UNARY_VECTOR
#undef BINARY
#undef BINARY_VECTOR
#undef TERNARY
#undef TERNARY_VECTOR
