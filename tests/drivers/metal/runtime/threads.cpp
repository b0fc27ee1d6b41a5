// Runs the threads of a group as fibers. Each runs until it has to wait for others: at a barrier, or to exchange
// values within its SIMD group.

// macOS hides <ucontext.h> without the first two, and a fortified `_longjmp` refuses to change stacks.
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#undef _FORTIFY_SOURCE
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "runtime.h"

namespace __runtime {
namespace {

enum { STACK_BYTES = 2 << 20, GUARD_BYTES = 64 << 10, MAX_CALL_DEPTH = 128 };
enum { THREADGROUP_BYTES = 32768, MAX_THREADGROUP_VARIABLES = 256 };

// Where a thread waits: its return addresses, innermost first. Unoptimised code lies in the order of its source, so
// comparing two paths from the outside tells which thread is further behind.
struct Path {
    uintptr_t calls[MAX_CALL_DEPTH];
    int depth;

    int compare(const Path& other) const {
        for (int mine = depth - 1, its = other.depth - 1; mine >= 0 && its >= 0; mine--, its--) {
            if (calls[mine] != other.calls[its]) return calls[mine] < other.calls[its] ? -1 : 1;
        }
        return 0;
    }
};

enum State { READY, AT_EXCHANGE, AT_BARRIER, FINISHED };

struct Thread {
    jmp_buf context;
    // The outermost frame of its stack, or null before it has one.
    void* base;
    State state;
    Path path;
    Row* row;
    unsigned compare_exchanges;
    // The arguments and the result of `exchange`.
    const void* mine;
    void* all;
    unsigned size, width;
    unsigned long active;
};

Thread threads[MAX_THREADS];
Thread* current;
jmp_buf scheduler;
unsigned running_entry;

struct {
    alignas(32) char bytes[THREADGROUP_BYTES + 32 * MAX_THREADGROUP_VARIABLES];
    unsigned long end, used;
    unsigned count;
    struct {
        unsigned number;
        char* address;
    } variables[MAX_THREADGROUP_VARIABLES];
} shared;

// `swapcontext` makes a system call each time, so it only starts a fiber, and jumps do the rest.
__attribute__((noinline)) void wait(State state) {
    Path& path = current->path;
    path.depth = 0;
    for (void** frame = (void**)__builtin_frame_address(0); frame != current->base; frame = (void**)frame[0]) {
        if (path.depth == MAX_CALL_DEPTH) fail("calls are nested too deeply");
        path.calls[path.depth++] = (uintptr_t)frame[1];
    }
    current->state = state;
    if (!_setjmp(current->context)) _longjmp(scheduler, 1);
}

void fiber() {
    current->base = __builtin_frame_address(0);
    for (;;) {
        call_entry(running_entry);
        wait(FINISHED);
    }
}

__attribute__((noinline)) void resume(Thread& thread) {
    current = &thread;
    if (_setjmp(scheduler)) return;
    if (thread.base) _longjmp(thread.context, 1);
    char* stack = (char*)aligned_alloc(GUARD_BYTES, STACK_BYTES);
    if (!stack || mprotect(stack, GUARD_BYTES, PROT_NONE)) fail("out of memory");
    static ucontext_t start;
    getcontext(&start);
    start.uc_stack.ss_sp = stack;
    start.uc_stack.ss_size = STACK_BYTES;
    makecontext(&start, fiber, 0);
    setcontext(&start);
}

// Lets the threads of a SIMD group that are furthest behind exchange their values and go on.
bool release_exchange(Thread* group, unsigned count) {
    const Path* earliest = nullptr;
    for (Thread* thread = group; thread < group + count; thread++) {
        if (thread->state != AT_EXCHANGE) continue;
        if (!earliest || thread->path.compare(*earliest) < 0) earliest = &thread->path;
    }
    if (!earliest) return false;
    unsigned long active = 0;
    for (unsigned lane = 0; lane < count; lane++) {
        active |= (unsigned long)(group[lane].state == AT_EXCHANGE && !group[lane].path.compare(*earliest)) << lane;
    }
    for (unsigned lane = 0; lane < count; lane++) {
        if (!(active >> lane & 1)) continue;
        Thread& thread = group[lane];
        unsigned first = lane - lane % thread.width;
        thread.active = active >> first & ((1ul << thread.width) - 1);
        for (unsigned other = 0; other < thread.width && thread.size > 0; other++) {
            char* place = (char*)thread.all + other * thread.size;
            if (thread.active >> other & 1) memcpy(place, group[first + other].mine, thread.size);
        }
        thread.state = READY;
    }
    return true;
}

bool release_barrier(unsigned count) {
    for (Thread* thread = threads; thread < threads + count; thread++) {
        if (thread->state != threads[0].state || thread->path.compare(threads[0].path)) {
            fail("not all threads of a threadgroup reach the same barrier");
        }
    }
    if (threads[0].state == FINISHED) return false;
    for (Thread* thread = threads; thread < threads + count; thread++) thread->state = READY;
    return true;
}

} // namespace

void run_group(unsigned entry, Row* rows, unsigned count) {
    running_entry = entry;
    shared.end = shared.used = shared.count = 0;
    for (unsigned lane = 0; lane < count; lane++) threads[lane].state = READY, threads[lane].row = &rows[lane];
    for (bool released = true; released || release_barrier(count);) {
        for (unsigned lane = 0; lane < count; lane++) {
            if (threads[lane].state == READY) resume(threads[lane]);
        }
        released = false;
        for (unsigned first = 0; first < count; first += SIMD_WIDTH) {
            released |= release_exchange(threads + first, count - first < SIMD_WIDTH ? count - first : SIMD_WIDTH);
        }
    }
}

Row& current_row() { return *current->row; }
unsigned lane() { return current - threads; }
bool is_helper() { return current->row->helper || current->row->discarded; }
void discard() { current->row->discarded = true; }
void barrier() { wait(AT_BARRIER); }
bool fails_spuriously() { return current->compare_exchanges++ % 2 == 0; }

unsigned long exchange(const void* mine, void* all, unsigned size, unsigned width) {
    current->mine = mine, current->all = all, current->size = size, current->width = width;
    wait(AT_EXCHANGE);
    return current->active;
}

void reconverge() { exchange(nullptr, nullptr, 0, SIMD_WIDTH); }

// A quad's lanes are its top left, top right, bottom left and bottom right. A neighbour that took another path counts
// as having the caller's values.
void derivatives(const float* values, unsigned count, float* dx, float* dy) {
    float mine[3] = {}, quad[4][3];
    memcpy(mine, values, count * sizeof(float));
    for (float* other : quad) memcpy(other, mine, sizeof mine);
    exchange(mine, quad, sizeof mine, 4);
    unsigned me = lane() % 4;
    for (unsigned i = 0; i < count; i++) {
        dx[i] = quad[me | 1][i] - quad[me & 2][i];
        dy[i] = quad[me | 2][i] - quad[me & 1][i];
    }
}

float derivative(float value, unsigned axis) {
    float change[2];
    derivatives(&value, 1, &change[0], &change[1]);
    return change[axis];
}

unsigned long threadgroup_memory(unsigned variable, unsigned long size) {
    for (unsigned i = 0; i < shared.count; i++) {
        if (shared.variables[i].number == variable) return (unsigned long)shared.variables[i].address;
    }
    shared.used += size;
    if (shared.used > THREADGROUP_BYTES || shared.count == MAX_THREADGROUP_VARIABLES) {
        fail("a kernel has at most %d bytes of threadgroup memory", THREADGROUP_BYTES);
    }
    // It starts with the pattern of any uninitialised memory.
    char* address = (char*)memset(shared.bytes + shared.end, 0xAA, size);
    shared.end += (size + 31) / 32 * 32;
    shared.variables[shared.count++] = {variable, address};
    return (unsigned long)address;
}

} // namespace __runtime
