//! Buffers have the bytes that they have under Vulkan.

use crate::case::{Case, check, kernel};

/// A block in which each word holds its own index.
fn counting(name: &str, text: &str, expected: &[i32]) -> Case {
    let words = (0..64u8).map(f32::from);
    Case::ints(name, kernel(text).buffer("In", words), expected)
}

#[test]
fn layouts() {
    check([
        counting(
            "std140",
            "layout(std140, binding = 1) uniform In { vec3 a; float tail; float list[2]; mat2 m; mat3 n; float last; };
            void main() {
                float copy[2] = list;
                v[0] = int(tail); v[1] = int(copy[1]); v[2] = int((m * vec2(0, 1)).y); v[3] = int(n[2].z);
                v[4] = int(last + a.z);
            }",
            &[3, 8, 17, 30, 34],
        ),
        counting(
            "one struct in two layouts",
            "struct S { float a; vec2 b[2]; };
            layout(std140, binding = 1) uniform In { S wide; };
            layout(std430, binding = 2) buffer Tight { S tight; };
            layout(std430, binding = 3) buffer Unused { S unused; };
            void main() { tight = wide; v[0] = int(tight.b[1].y); v[1] = int(tight == wide); }",
            &[9, 1],
        ),
        counting(
            "row_major",
            "layout(std430, binding = 1, row_major) buffer In { mat2x3 m; float after; };
            void main() {
                v[0] = int(m[1].z); v[1] = int(after);
                m[zero] = vec3(10, 20, 30);
                m[1].zx = vec2(7, 8);
                mat2x3 whole = m;
                v[2] = int(whole[0].y); v[3] = int(whole[1].x); v[4] = int(whole[1].y); v[5] = int(m[1][zero + 2]);
            }",
            &[5, 6, 20, 8, 3, 7],
        ),
        counting(
            "explicit offsets, in any order",
            "layout(std430, binding = 1) buffer In { layout(offset = 32) float late; layout(offset = 4) float early; };
            void main() { v[0] = int(late); v[1] = int(early); }",
            &[8, 1],
        ),
        counting(
            "push constants",
            "layout(push_constant) uniform In { float a; vec3 b; float list[2]; } push;
            void main() { v[0] = int(push.b.y); v[1] = int(push.list[zero + 1]); }",
            &[5, 8],
        ),
        Case::ints(
            "any word but 0 is true",
            kernel(
                "layout(std430, binding = 1) buffer In { bool flag; bvec2 flags; };
                void main() { v[0] = int(flag == true); v[1] = int(flags.y); flags.x = flag; v[2] = int(all(flags)); }",
            )
            .buffer("In", [256, 0, 0, 2]),
            &[1, 1, 1],
        ),
    ]);
}

#[test]
fn lengths_and_arrays_of_blocks() {
    check([
        Case::ints(
            "the length of a runtime array",
            kernel(
                "layout(std430, binding = 3) buffer In { int head; vec3 items[]; };
                int count() { return items.length(); }
                void main() { v[0] = count(); }",
            )
            .buffer("In", [0; 24]),
            &[5],
        ),
        Case::ints(
            "an array of blocks",
            kernel(
                "layout(std430, binding = 1) buffer In { int items[]; } lists[2];
                layout(std140, binding = 2) uniform Grid { int value; } grid[2][2];
                int last(int i) { return lists[i].items[lists[i].items.length() - 1]; }
                void main() { v[0] = last(zero); v[1] = last(zero + 1); v[2] = grid[zero + 1][0].value; }",
            )
            .buffer("In[0]", [1, 2])
            .buffer("In[1]", [3, 4, 5])
            .buffer("Grid[1][0]", [6]),
            &[2, 5, 6],
        ),
        Case::ints(
            "loose uniforms and counters",
            kernel(
                "uniform mat2 m; uniform bool flags[2];
                layout(binding = 1, offset = 4) uniform atomic_uint counter;
                void main() { v[0] = int(m[1][0]); v[1] = int(flags[1]); v[2] = int(atomicCounterDecrement(counter)); }",
            )
            .uniform("m", [1, 2, 3, 4])
            .uniform("flags", [0, 1])
            .counter("counter", 9),
            &[3, 1, 8],
        ),
    ]);
}

#[test]
fn blocks_that_share_a_binding_see_each_others_writes() {
    let job = kernel(
        "layout(std430, binding = 1) readonly buffer Words { int words[]; };
        layout(std430, binding = 1) buffer Floats { float floats[]; };
        layout(std430, binding = 2) buffer Pairs { ivec2 pair; } pairs[2];
        layout(std430, binding = 2) buffer Singles { int first, second; } singles[2];
        void main() {
            floats[1] = 2.0; v[0] = words[1];
            pairs[zero + 1].pair = ivec2(3, 4); singles[1].first += 10;
            v[1] = singles[1].second; v[2] = pairs[1].pair.x; v[3] = singles[0].second;
        }",
    );
    check([Case::ints("alone and in arrays", job, &[0x4000_0000, 4, 13, 0])]);
}
