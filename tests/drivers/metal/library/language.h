// What Metal's compiler predefines: scalar types, address spaces and constants.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
typedef ulong size_t;
typedef long ptrdiff_t;
typedef ulong uintptr_t;
typedef long intptr_t;

// Metal's address spaces are disjoint. So are these five, and each converts to OpenCL's generic space, which is what
// lets one member function or copy constructor serve them all.
#define thread __private
#define device __local
#define constant const __global
#define threadgroup __attribute__((address_space(3)))
#define object_data __attribute__((address_space(4)))
// A sixth space holds the elements of vectors, so that no pointer or reference can be made to one.
#define __element __attribute__((address_space(9)))

// Words that OpenCL reserves and Metal does not.
#define global __name_global
#define local __name_local
#define generic __name_generic
#define pipe __name_pipe
#define read_only __name_read_only
#define write_only __name_write_only
#define read_write __name_read_write
#define vec_step __name_vec_step
#define addrspace_cast __name_addrspace_cast
#define sampler_t __name_sampler_t
#define event_t __name_event_t
#define queue_t __name_queue_t
#define atomic_int __name_atomic_int
#define atomic_uint __name_atomic_uint
#define atomic_ulong __name_atomic_ulong
#define atomic_float __name_atomic_float

#define __METAL__ 1
#define __METAL_MACOS__ 1

#define MAXFLOAT 0x1.fffffep127f
#define HUGE_VALF __builtin_inff()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_E_F 2.718281828459045f
#define M_LOG2E_F 1.442695040888963f
#define M_LOG10E_F 0.434294481903252f
#define M_LN2_F 0.693147180559945f
#define M_LN10_F 2.302585092994046f
#define M_PI_F 3.141592653589793f
#define M_PI_2_F 1.570796326794897f
#define M_PI_4_F 0.785398163397448f
#define M_1_PI_F 0.318309886183791f
#define M_2_PI_F 0.636619772367581f
#define M_2_SQRTPI_F 1.128379167095513f
#define M_SQRT2_F 1.414213562373095f
#define M_SQRT1_2_F 0.707106781186548f
#define FLT_MAX MAXFLOAT
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f

#define MAXHALF 65504.0h
#define HUGE_VALH half(INFINITY)
#define M_E_H half(M_E_F)
#define M_PI_H half(M_PI_F)
#define HALF_MAX MAXHALF
#define HALF_MIN 0x1p-14h
#define HALF_EPSILON 0x1p-10h

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615ul

#define assert(condition) ((void)0)
