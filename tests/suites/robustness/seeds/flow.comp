#version 450
#define TWICE(x) (2 * (x))
layout(local_size_x = 4, local_size_y_id = 1) in;
layout(constant_id = 0) const int COUNT = 3;
const uint MASK = (1u << 4) - 1u;
const float WEIGHTS[3] = float[](0.25, sqrt(4.0), -1.0);
struct Item { vec3 place; bool alive; mat2 turn; int tags[2]; };
layout(std430, binding = 0) buffer Items { uint total; Item items[]; };
layout(std140, binding = 1) uniform Frame { layout(row_major) mat4x2 view; Item first; } frame;
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3) uniform atomic_uint ticket;
shared float partial[COUNT + 1];
int calls = 0;
float advance(inout vec2 a, out int b, const float c[3]) {
    b = calls++;
    a.yx += c[b % 3];
    return a.x > 0.0 ? a.y : float(--b);
}
void main() {
    uint id = gl_GlobalInvocationID.x & MASK;
    Item item = id == 0u ? frame.first : items[id];
    for (int i = 0; i < TWICE(COUNT); i++) {
        if (item.alive && advance(item.place.zx, item.tags[i & 1], WEIGHTS) > 1.5) continue;
        item.turn *= inverse(mat2(frame.view));
        partial[i / 2] = modf(item.turn[1][0], item.place.y);
    }
    barrier();
    switch (item.tags[0]) {
        case 0: atomicAdd(total, atomicCounterIncrement(ticket));
        case 2: item.alive = item == frame.first; break;
        default: imageAtomicMax(counts, ivec2(item.place), id);
    }
    do { calls >>= 1; } while (calls > items.length());
    item.place[calls] = partial[0];
    items[id] = item;
}
