// Serves requests to run an entry point, from standard input until it closes. ../process.rs is the other end, and
// describes the messages.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "runtime.h"

namespace __runtime {
namespace {

enum { SLOTS = 256, WORDS_IN_SLOT = 4 };

// Memory that ends at a page which cannot be touched, so that an access past a buffer's end is a fault.
struct Fenced {
    char* mapping;
    size_t length;
    char* bytes;

    void create(const void* contents, size_t size) {
        size_t page = getpagesize(), rounded = (size + 15) / 16 * 16, usable = (rounded / page + 1) * page;
        length = usable + 16 * page;
        mapping = (char*)mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (mapping == MAP_FAILED || mprotect(mapping, usable, PROT_READ | PROT_WRITE)) fail("out of memory");
        bytes = (char*)memcpy(mapping + usable - rounded, contents, size);
    }

    void destroy() {
        if (mapping) munmap(mapping, length);
    }
};

struct Buffer {
    // Where the bytes lie in the request, which also serves as the reply.
    uint32_t* words;
    uint32_t size;
    Fenced memory;
    // Helper threads work on a copy, since their writes have no effect.
    Fenced copy;
};

struct Link {
    uint32_t holder, offset;
    enum : uint32_t { BUFFER, TEXTURE, SAMPLER } kind;
    uint32_t slot;
};

struct Header {
    uint32_t entry, is_fragment, target_samples, group_count, group_size, input_slots, output_slots;
};

struct Request {
    Header header;
    Buffer buffers[SLOTS];
    Texture textures[SLOTS];
    Sampler samplers[SLOTS];
    const Link* links;
    uint32_t link_count;
} request;

// A position in the request.
struct Cursor {
    uint32_t* next;

    uint32_t word() { return *next++; }

    uint32_t* bytes(size_t size) {
        uint32_t* start = next;
        next += (size + 3) / 4;
        return start;
    }
};

void read_resources(Cursor& cursor) {
    for (uint32_t count = cursor.word(); count > 0; count--) {
        Buffer& buffer = request.buffers[cursor.word()];
        buffer.size = cursor.word();
        buffer.words = cursor.bytes(buffer.size);
        buffer.memory.create(buffer.words, buffer.size);
    }
    for (uint32_t count = cursor.word(); count > 0; count--) {
        Texture& texture = request.textures[cursor.word()];
        texture.is = *(Texture::Description*)cursor.bytes(sizeof texture.is);
        for (uint32_t level = 0; level < texture.is.level_count * texture.is.sample_count; level++) {
            texture.levels[level] = (unsigned char*)cursor.bytes(cursor.word());
        }
    }
    for (uint32_t count = cursor.word(); count > 0; count--) {
        uint32_t slot = cursor.word();
        memcpy(&request.samplers[slot], cursor.bytes(sizeof(Sampler)), sizeof(Sampler));
    }
    request.link_count = cursor.word();
    request.links = (const Link*)cursor.bytes(request.link_count * sizeof(Link));
}

// Writes the addresses and the ids into the buffers, or into their copies.
void link(Fenced Buffer::*which) {
    for (const Link* link = request.links; link < request.links + request.link_count; link++) {
        if (link->offset + 8 > request.buffers[link->holder].size) fail("a link lies outside its buffer");
        const void* target = (request.buffers[link->slot].*which).bytes;
        if (link->kind == Link::TEXTURE) target = texture(link->slot);
        const void* entry = link->kind == Link::SAMPLER ? (const void*)sampler(link->slot) : &target;
        memcpy((request.buffers[link->holder].*which).bytes + link->offset, entry, 8);
    }
}

// The timer's signal ends the process, and with it an endless loop.
void allow_ten_seconds() {
    itimerval timer = {{0, 0}, {10, 0}};
    setitimer(ITIMER_PROF, &timer, nullptr);
}

void serve(Cursor cursor) {
    request = Request{};
    const Header& header = request.header = *(Header*)cursor.bytes(sizeof(Header));
    read_resources(cursor);
    link(&Buffer::memory);
    for (uint32_t group = 0; group < header.group_count; group++) {
        if (group % 256 == 0) allow_ten_seconds();
        Row rows[MAX_THREADS];
        uint32_t* flags[MAX_THREADS];
        for (uint32_t lane = 0; lane < header.group_size; lane++) {
            flags[lane] = cursor.bytes(4);
            const uint32_t* inputs = cursor.bytes(4 * WORDS_IN_SLOT * header.input_slots);
            rows[lane] = {inputs, cursor.bytes(4 * WORDS_IN_SLOT * header.output_slots), *flags[lane] != 0, false};
        }
        run_group(header.entry, rows, header.group_size);
        for (uint32_t lane = 0; lane < header.group_size; lane++) *flags[lane] = rows[lane].discarded;
    }
    for (Buffer& buffer : request.buffers) {
        if (buffer.words) memcpy(buffer.words, buffer.memory.bytes, buffer.size);
        buffer.memory.destroy();
        buffer.copy.destroy();
    }
}

const char* constant_setting(unsigned index) {
    char name[40];
    snprintf(name, sizeof name, "FUNCTION_CONSTANT_%u", index);
    return getenv(name);
}

} // namespace

unsigned long buffer(unsigned slot) {
    Buffer& buffer = request.buffers[slot];
    if (!current_row().helper) return (unsigned long)buffer.memory.bytes;
    if (!buffer.copy.mapping) {
        for (Buffer& each : request.buffers) {
            if (each.words) each.copy.create(each.memory.bytes, each.size);
        }
        link(&Buffer::copy);
    }
    return (unsigned long)buffer.copy.bytes;
}

Texture* texture(unsigned slot) { return &request.textures[slot]; }
const Sampler* sampler(unsigned slot) { return &request.samplers[slot]; }
void* input(unsigned slot) { return (void*)(current_row().inputs + WORDS_IN_SLOT * slot); }
void* output(unsigned slot) { return current_row().outputs + WORDS_IN_SLOT * slot; }
bool in_fragment_function() { return request.header.is_fragment; }
unsigned target_samples() { return request.header.target_samples; }

// Function constants are read before `main` starts, so they come through the environment.
bool has_function_constant(unsigned index) { return constant_setting(index); }

unsigned long function_constant(unsigned index) {
    const char* setting = constant_setting(index);
    return setting ? strtoul(setting, nullptr, 10) : 0xAAAAAAAAAAAAAAAA;
}

} // namespace __runtime

int main() {
    for (uint32_t size; fread(&size, 4, 1, stdin) == 1;) {
        uint32_t* words = (uint32_t*)malloc(size);
        if (!words || fread(words, size, 1, stdin) != 1) __runtime::fail("the request is incomplete");
        __runtime::serve({words});
        fwrite(words, size, 1, stdout);
        fflush(stdout);
        free(words);
    }
}
