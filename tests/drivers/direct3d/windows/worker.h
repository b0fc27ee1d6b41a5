// The Windows program that calls FXC, DXC and Direct3D 11 for the tests.
//
// It answers requests on its standard input until that ends. A message is its length and then a Rust value as nanoserde
// lays it out: the fields in order, with a 64-bit length before each list or string.
#pragma once

#define COBJMACROS
#define CONST_VTABLE
#include <d3d11.h>
#include <d3d12shader.h>
#include <stdint.h>
#include <windows.h>

typedef struct {
    const char *start;
    size_t length;
} Bytes;

// The next field of the request. Bytes and text live until the reply is sent.
uint32_t take_word(void);
size_t take_count(void);
Bytes take_bytes(void);
const char *take_text(void);

// The next field of the reply.
void put_word(uint32_t word);
void put_count(size_t count);
void put_bytes(const void *start, size_t length);
void put_text(const char *text);

// Memory that is zero, and is freed after the reply.
void *scratch(size_t length);
// Releases a COM object, or nothing, after the reply.
void release_later(void *object);
// Replies with an error in place of what has been put, and goes on to the next request.
_Noreturn void fail(const char *format, ...);
// Fails if a call does.
#define CHECK(call)                                                       \
    do {                                                                  \
        HRESULT checked = (call);                                         \
        if (FAILED(checked)) fail("%s gave %08lx", #call, checked);       \
    } while (0)
// A function of a library, which is looked for beside the program first.
void *import(const char *library, const char *function);

void compile_with_fxc(void);
void compile_with_dxc(void);
void put_reflection(ID3D12ShaderReflection *shader);
void run_on_device(void);
