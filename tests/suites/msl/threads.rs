//! Atomics, shared memory and barriers.

use shadebake_tests::Target;
use shadebake_translator::MetalVersion;

use crate::case::{Case, check, kernel};

#[test]
fn work_groups() {
    check([
        Case::ints(
            "the built-in indices",
            kernel(
                "layout(local_size_x = 2, local_size_y = 3) in;
                void main() {
                    if (gl_GlobalInvocationID != uvec3(3, 2, 0)) return;
                    v[0] = int(gl_LocalInvocationIndex); v[1] = int(gl_LocalInvocationID.x);
                    v[2] = int(gl_WorkGroupID.x); v[3] = int(gl_NumWorkGroups.y);
                }",
            )
            .groups([2, 4, 1]),
            &[5, 1, 1, 4],
        ),
        Case::ints(
            "a barrier in a function",
            kernel(
                "layout(local_size_x = 4) in;
                struct Cell { mat2 m; int id; };
                shared Cell cells[4];
                void wait() { memoryBarrierShared(); barrier(); }
                void main() {
                    int id = int(gl_LocalInvocationIndex);
                    cells[id] = Cell(mat2(id), id);
                    wait();
                    Cell other = cells[3 - id];
                    v[id] = other.id + int(10.0 * (cells[3 - id].m * vec2(1)).y);
                }",
            ),
            &[33, 22, 11, 0],
        ),
        Case::ints(
            "atomics",
            kernel(
                "layout(local_size_x = 4) in;
                shared uint bits; shared ivec2 pair;
                void main() {
                    int id = int(gl_LocalInvocationIndex);
                    if (id == 0) { bits = 0u; pair = ivec2(0); }
                    barrier();
                    atomicAdd(v[0], id); atomicMin(v[1], -id); atomicOr(bits, 1u << id); atomicMax(pair.y, id);
                    if (atomicCompSwap(v[2], 0, 7) == 0) atomicAdd(v[3], 1);
                    if (atomicCompSwap(pair.x, 0, 5) == 5) atomicAdd(v[4], 1);
                    barrier();
                    v[5] = int(bits); v[6] = pair.y;
                }",
            ),
            &[6, -3, 7, 1, 3, 15, 3],
        ),
        Case::ints(
            "a fence publishes a coherent buffer",
            kernel(
                "layout(std430, binding = 1) coherent buffer Parts { uint done; ivec2 parts[3]; };
                void main() {
                    parts[gl_WorkGroupID.x].y = int(gl_WorkGroupID.x) + 1;
                    memoryBarrierBuffer();
                    if (atomicAdd(done, 1u) == 2u) v[0] = parts[0].y + parts[1].y + parts[2].y;
                }",
            )
            .groups([3, 1, 1]),
            &[6],
        ),
    ]);
}

#[test]
fn extensions() {
    check([
        Case::ints(
            "atomics on floats",
            kernel(
                "#extension GL_EXT_shader_atomic_float : require
                layout(local_size_x = 4) in;
                layout(std430, binding = 1) buffer In { float total; };
                shared float sum;
                void main() {
                    if (gl_LocalInvocationIndex == 0u) atomicExchange(sum, 1.0);
                    barrier();
                    atomicAdd(sum, 0.5); atomicAdd(total, 1.5);
                    barrier();
                    v[0] = int(sum); v[1] = int(total);
                }",
            ),
            &[3, 6],
        ),
        Case::ints(
            "scopes and semantics",
            kernel(
                "#extension GL_KHR_memory_scope_semantics : require
                #define ORDER(semantics) gl_ScopeDevice, gl_StorageSemanticsBuffer, semantics
                layout(local_size_x = 2) in;
                layout(std430, binding = 1) devicecoherent buffer In { int flag, data; };
                void main() {
                    if (gl_LocalInvocationIndex == 1u) { data = 7; atomicStore(flag, 1, ORDER(gl_SemanticsRelease)); }
                    controlBarrier(gl_ScopeWorkgroup, ORDER(gl_SemanticsAcquireRelease));
                    if (gl_LocalInvocationIndex == 1u) return;
                    v[0] = atomicLoad(flag, ORDER(gl_SemanticsAcquire)) * data;
                    v[1] = atomicCompSwap(flag, 1, 5, ORDER(gl_SemanticsAcquireRelease), 0, 0);
                    v[2] = atomicAdd(flag, 1, gl_ScopeWorkgroup, 0, 0);
                }",
            ),
            &[7, 1, 5],
        ),
        Case::ints(
            "shared variables that start as zeros",
            kernel(
                "#extension GL_EXT_null_initializer : require
                layout(local_size_x = 2) in;
                struct Cells { vec3 a; int list[3]; };
                shared Cells cells = {};
                void main() {
                    uint id = gl_LocalInvocationIndex;
                    atomicAdd(cells.list[2], 3);
                    barrier();
                    v[id] = cells.list[id + 1u] + int(cells.a.z);
                }",
            ),
            &[0, 6],
        ),
        Case::ints(
            "a shared block",
            kernel(
                "#extension GL_EXT_shared_memory_block : require
                layout(std140) shared Cells { bool flag; int list[2]; };
                int last() { return list[1]; }
                void main() { list = int[](3, 4); flag = true; v[0] = last() + int(flag); }",
            ),
            &[5],
        ),
        Case::ints(
            "an index that differs between invocations",
            kernel(
                "#extension GL_EXT_nonuniform_qualifier : require
                layout(local_size_x = 2) in;
                layout(std430, binding = 1) buffer In { int item; } lists[2];
                void main() { uint id = gl_LocalInvocationIndex; v[id] = lists[nonuniformEXT(id)].item; }",
            )
            .buffer("In[0]", [4])
            .buffer("In[1]", [5]),
            &[4, 5],
        ),
    ]);
}

#[test]
fn shared_variables_hold_neither_bools_nor_matrices() {
    let job = kernel(
        "layout(local_size_x = 2) in;
        struct Cell { bool open; bvec3 walls[2]; mat2 turn; int visits; };
        shared bool done, flags[2]; shared bvec4 lanes; shared Cell cells[2]; shared mat3 frame;
        void toggle(inout bool flag) { flag = !flag; }
        void main() {
            uint i = gl_LocalInvocationIndex;
            flags[i] = i == 1u; lanes[i] = i == 0u;
            cells[i] = Cell(i == 1u, bvec3[](bvec3(false), bvec3(true, false, i == 1u)), mat2(3 + i), 0);
            if (i == 0u) { done = false; toggle(done); lanes.wz = bvec2(true, false); frame = mat3(2); }
            barrier();
            atomicAdd(cells[1].visits, 2);
            if (i == 1u) { frame[2].xy = vec2(5, 6); cells[0].turn *= 2.0; }
            barrier();
            Cell whole = cells[1];
            bool both[2] = flags;
            v[0] = int(done) + 2 * int(both[0]) + 4 * int(both[1]); v[1] = int(dot(vec4(lanes), vec4(1, 2, 4, 8)));
            v[2] = int(whole.open && whole.walls[1].z && !cells[0].walls[1].z); v[3] = whole.visits;
            v[4] = int((frame * vec3(0, 1, 1)).y); v[5] = int(cells[0].turn[1][1]); v[6] = int(cells[0] == cells[1]);
        }",
    );
    let version = job.translate(Target::Msl).unwrap().shaders()[0].reflection().metal_version();
    assert_eq!(version, Some(MetalVersion::V2_0));
    check([Case::ints("every shape", job, &[5, 9, 1, 4, 8, 6, 0])]);
}
