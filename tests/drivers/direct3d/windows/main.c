// The loop over requests, and their fields.

#include <fcntl.h>
#include <io.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "worker.h"

enum Request { FXC, DXC, RUN };
enum Reply { DONE, FAILED };

// Something to undo after the reply.
typedef struct Owned {
    struct Owned *earlier;
    IUnknown *object;
    char memory[];
} Owned;

static Owned *owned;
static const char *request;
static char *reply;
static size_t reply_length;
static size_t reply_capacity;
static jmp_buf replied;

void *scratch(size_t length) {
    Owned *new = calloc(1, sizeof(Owned) + length);
    new->earlier = owned;
    owned = new;
    return new->memory;
}

void release_later(void *object) {
    scratch(0);
    owned->object = object;
}

static void release_all(void) {
    while (owned) {
        Owned *last = owned;
        owned = last->earlier;
        if (last->object) IUnknown_Release(last->object);
        free(last);
    }
}

static void take(void *value, size_t length) {
    memcpy(value, request, length);
    request += length;
}

uint32_t take_word(void) {
    uint32_t word;
    take(&word, sizeof word);
    return word;
}

size_t take_count(void) {
    size_t count;
    take(&count, sizeof count);
    return count;
}

Bytes take_bytes(void) {
    size_t length = take_count();
    char *start = scratch(length + 1);
    take(start, length);
    return (Bytes){start, length};
}

const char *take_text(void) { return take_bytes().start; }

static void put(const void *start, size_t length) {
    if (reply_length + length > reply_capacity) {
        reply_capacity = 2 * (reply_length + length);
        reply = realloc(reply, reply_capacity);
    }
    memcpy(reply + reply_length, start, length);
    reply_length += length;
}

void put_word(uint32_t word) { put(&word, sizeof word); }

void put_count(size_t count) { put(&count, sizeof count); }

void put_bytes(const void *start, size_t length) {
    put_count(length);
    put(start, length);
}

void put_text(const char *text) { put_bytes(text, text ? strlen(text) : 0); }

static void start_reply(enum Reply kind) {
    reply_length = 0;
    put_word(kind);
}

void fail(const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    start_reply(FAILED);
    put_text(message);
    longjmp(replied, 1);
}

void *import(const char *library, const char *function) {
    HMODULE module = LoadLibraryA(library);
    void *found = module ? (void *)GetProcAddress(module, function) : NULL;
    if (!found) fail("no %s in %s; run scripts/install-direct3d", function, library);
    return found;
}

// A compiler that crashes must not wait for a debugger.
static LONG WINAPI end_at_once(EXCEPTION_POINTERS *exception) {
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void answer(void) {
    start_reply(DONE);
    if (setjmp(replied)) return;
    switch (take_word()) {
        case FXC: return compile_with_fxc();
        case DXC: return compile_with_dxc();
        case RUN: return run_on_device();
    }
}

int main(void) {
    SetUnhandledExceptionFilter(end_at_once);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    size_t length;
    while (fread(&length, sizeof length, 1, stdin) == 1) {
        char *bytes = scratch(length);
        if (fread(bytes, 1, length, stdin) != length) return 1;
        request = bytes;
        answer();
        fwrite(&reply_length, sizeof reply_length, 1, stdout);
        fwrite(reply, 1, reply_length, stdout);
        fflush(stdout);
        release_all();
    }
    return 0;
}
