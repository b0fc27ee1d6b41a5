//! Buffer references.

use crate::setup::Setup;

fn compute(extensions: &str, text: &str) -> Setup {
    Setup::compute(extensions, text).and_metal()
}

#[test]
fn walks_and_changes_a_linked_list() {
    let text = "layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int value; };
        layout(push_constant) uniform Push { Node head; Node end; };
        layout(binding = 0) buffer Out { int v[]; };
        Node after(Node node) { return node.next; }
        void main() {
            int digits = 0;
            for (Node node = head; uvec2(node) != uvec2(end); node = after(node)) digits = digits * 10 + node.value;
            v[0] = digits;
            head.next.next.value += 40;
        }";
    compute("EXT_buffer_reference EXT_buffer_reference_uvec2", text)
        .memory("a", [0, 0, 1, 0])
        .memory("b", [0, 0, 2, 0])
        .memory("c", [0, 0, 3, 0])
        .memory("end", [0; 4])
        .push_pointer("b")
        .push_pointer("end")
        .pointer("b", 0, "a")
        .pointer("a", 0, "c")
        .pointer("c", 0, "end")
        .expect(|outcome| (outcome.out::<i32>()[0], outcome.buffer::<i32>("c")[2]), (213, 43));
}

#[test]
fn arithmetic_counts_in_aligned_sizes() {
    let text = "layout(local_size_x = 1) in;
        layout(buffer_reference, buffer_reference_align = 16) buffer Item { int a, b, c; };
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { int value; };
        layout(binding = 0) buffer Out { int v[]; };
        layout(binding = 1) buffer In { Item first; };
        void main() {
            Item item = first + 2;
            v[0] = item.b;
            v[1] = first[1].c;
            item -= 1;
            v[2] = item.a;
            v[3] = int(uint64_t(item) - uint64_t(first));
            v[4] = Word(uint64_t(first) + 28).value;
            v[5] = Word(first)[3].value;
        }";
    compute("EXT_buffer_reference2 EXT_shader_explicit_arithmetic_types_int64", text)
        .buffer("In", [0_u64])
        .memory("items", 100..112)
        .pointer("In", 0, "items")
        .expect_values(&[109, 106, 104, 16, 107, 103]);
}

#[test]
fn each_reference_has_its_own_layout() {
    let text = "layout(local_size_x = 1) in;
        struct Vertex { vec3 position; vec2 uv; };
        layout(buffer_reference, scalar) readonly buffer Tight { Vertex vertices[]; };
        layout(buffer_reference, std430) readonly buffer Padded { Vertex vertices[]; };
        layout(buffer_reference, std140, row_major) readonly buffer Rows { mat2 m; };
        struct Mesh { Tight tight; Padded padded; };
        layout(push_constant) uniform Push { Mesh mesh; Rows rows; };
        layout(binding = 0) buffer Out { float v[]; };
        void main() {
            Mesh own = mesh;
            Vertex tight = own.tight.vertices[1], padded = own.padded.vertices[1];
            v[0] = tight.position.x;
            v[1] = tight.uv.y;
            v[2] = padded.position.x;
            v[3] = padded.uv.y;
            v[4] = rows.m[0][1];
            v[5] = (rows.m * vec2(0, 1)).x;
        }";
    compute("EXT_buffer_reference EXT_scalar_block_layout", text)
        .memory("floats", (0..16_u8).map(f32::from))
        .push_pointer("floats")
        .push_pointer("floats")
        .push_pointer("floats")
        .expect_values(&[5.0_f32, 9.0, 8.0, 13.0, 4.0, 1.0]);
}

#[test]
fn atomics_and_out_arguments_go_through_a_reference() {
    let text = "layout(local_size_x = 8) in;
        layout(buffer_reference) buffer Counts { uint total; uint each[]; };
        layout(push_constant) uniform Push { Counts even; Counts odd; };
        void double_it(inout uint value) { value *= 2; }
        void main() {
            uint i = gl_LocalInvocationIndex;
            Counts counts = i % 2 == 0 ? even : odd;
            atomicAdd(counts.total, i);
            double_it(counts.each[i / 2]);
        }";
    compute("EXT_buffer_reference", text)
        .memory("even", [0, 1, 2, 3, 4])
        .memory("odd", [100, 5, 6, 7, 8])
        .push_pointer("even")
        .push_pointer("odd")
        .expect(
            |outcome| [outcome.buffer::<i32>("even"), outcome.buffer("odd")],
            [vec![12, 2, 4, 6, 8], vec![116, 10, 12, 14, 16]],
        );
}

#[test]
fn a_reference_is_followed_before_a_later_effect_changes_it() {
    let text = "layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Cell { int value; };
        layout(push_constant) uniform Push { Cell cells[2]; };
        layout(binding = 0) buffer Out { int v[]; };
        int triple(Cell cell) { return cell.value *= 3; }
        int peek(Cell cell) { return cell.value; }
        int advance(inout Cell cell) { cell = cells[1]; return 7; }
        void main() {
            Cell first = cells[0], same = first, moving = first;
            v[0] = first.value * 100 + triple(same);
            v[1] = peek(first) * 100 + same.value++;
            v[2] = moving.value * 100 + advance(moving);
            v[3] = (v[0] > 0 ? moving : first).value--;
            v[4] = cells[v[3] - 4].value;
        }";
    compute("EXT_buffer_reference", text)
        .memory("first", [2, 0, 0, 0])
        .memory("second", [5, 0, 0, 0])
        .push_pointer("first")
        .push_pointer("second")
        .expect_values(&[206, 606, 707, 5, 4]);
}

#[test]
fn a_function_may_end_without_returning_its_reference() {
    let text = "layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Word { int value; };
        layout(push_constant) uniform Push { Word word; };
        layout(binding = 0) buffer Out { int v[]; };
        Word pick(int which) { if (which == 0) return word; }
        void main() { v[0] = pick(v[0]).value; }";
    compute("EXT_buffer_reference", text)
        .memory("a", [7])
        .push_pointer("a")
        .expect(|outcome| outcome.out::<i32>()[0], 7);
}

#[test]
fn members_keep_their_stored_forms() {
    let text = "layout(local_size_x = 1) in;
        struct Item { bool flag; vec3 tight; float after; };
        layout(buffer_reference, std140) buffer Wide { bvec2 flags; float list[2]; layout(row_major) mat2x3 m; Item item; };
        layout(buffer_reference, std430, buffer_reference_align = 4) buffer Loose { vec4 four; mat2 m; Item item; };
        layout(push_constant) uniform Push { Wide wide; };
        void main() {
            wide.flags = bvec2(false, true);
            wide.list = float[](2, 3);
            wide.m[1] = vec3(4, 5, 6);
            wide.item.after = 7;
            wide.item.tight = vec3(8);
            Loose loose = Loose(uvec2(wide) + uvec2(148, 0));
            loose.four.wx = vec2(wide.m[1].z, wide.flags.y);
            loose.m = mat2(wide.list[1]);
            loose.item = Item(wide.flags.y, wide.item.tight + 1.0, wide.item.after);
        }";
    let changed = |outcome: &shadebake_tests::Outcome| {
        let floats = outcome.buffer::<f32>("words").into_iter().zip(outcome.buffer::<i32>("words")).zip(0..);
        let number =
            |((float, int), at): ((f32, i32), u32)| (int != -1).then_some((at, int.min(float as i32).max(int.min(1))));
        floats.filter_map(number).collect::<Vec<_>>()
    };
    #[rustfmt::skip]
    let expected = vec![
        (0, 0), (1, 1), (4, 2), (8, 3), (13, 4), (17, 5), (21, 6), (28, 8), (29, 8), (30, 8), (31, 7),
        (37, 1), (40, 6), (41, 3), (42, 0), (43, 0), (44, 3), (45, 1), (49, 9), (50, 9), (51, 9), (52, 7),
    ];
    compute("EXT_buffer_reference EXT_buffer_reference_uvec2", text)
        .memory("words", [-1; 56])
        .push_pointer("words")
        .expect(changed, expected);
}
