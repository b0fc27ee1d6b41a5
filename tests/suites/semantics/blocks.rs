//! Every target finds a block's members at the offsets that its layout gives (OpenGL 4.6, 7.6.2.2).

use shadebake_tests::{ALL, Dialect, Failure, Job, Options, Outcome, Target, bytes};

use crate::{WITH_ES, WITH_OLD, fragment};

/// Asserts the word at which each of the four `float`s in `reads` lies in the block `Data`.
#[track_caller]
fn expect_words(targets: &[Target], declarations: &str, reads: &str, words: [u8; 4]) {
    let job = fragment(declarations, &format!("color = vec4({reads}) / 255.0;"));
    job.buffer("Data", (0..40_u8).map(f32::from)).expect_color(targets, words);
}

#[test]
fn std140_pads_structs() {
    let declarations = "struct Span { float from; float to; };
        struct Glow { vec3 hue; float reach; };
        struct Nest { Span span; float tail; };
        layout(std140, binding = 0) uniform Data { float head; Span span; float after; Glow glow; Nest nests[2]; };";
    expect_words(WITH_OLD, declarations, "span.to, after, glow.reach, nests[1].tail", [5, 8, 15, 28]);
}

#[test]
fn std140_pads_arrays_and_columns() {
    let declarations =
        "layout(std140, binding = 0) uniform Data { vec3 points[2]; mat3 turn; float f[2]; mat2 m; vec2 end; };";
    expect_words(
        WITH_OLD,
        declarations,
        "points[1].z, (turn * vec3(0, 0, 1)).y, f[1], m[1].x + end.y",
        [6, 17, 24, 69],
    );
}

#[test]
fn scalars_fill_the_gap_after_a_vec3() {
    let declarations =
        "layout(std140, binding = 0) uniform Data { vec3 a; float b; float c; vec2 d; vec3 e; vec3 f; };";
    expect_words(WITH_OLD, declarations, "b, d.x, e.zyx.x, (f + a).y", [3, 6, 10, 14]);
}

#[test]
fn row_major_matrices_are_transposed() {
    let declarations = "struct Pose { mat2x3 m; };
        layout(std140, binding = 0, row_major) uniform Data { mat2x3 m; Pose pose; layout(column_major) mat2x3 own; };
        float corner(Pose p) { return p.m[1].z; }";
    expect_words(WITH_ES, declarations, "m[0].y, (m * vec2(0, 1)).z, corner(pose), own[1].z", [4, 9, 21, 30]);
}

#[test]
fn std430_and_stated_offsets_are_followed() {
    let declarations = "layout(std430, binding = 0) readonly buffer Data {
        float f[3]; mat2 m; layout(offset = 64) vec3 v[2]; layout(align = 64) float far; };";
    expect_words(ALL, declarations, "f[2], m[1].y, v[1].x, far", [2, 7, 20, 32]);
}

#[test]
fn push_constants_are_std430() {
    let declarations = "layout(push_constant) uniform Data { layout(offset = 8) float f[2]; vec3 v; mat2 m; } data;";
    let job = fragment(declarations, "color = vec4(data.f[1], data.v.x, data.m[0].x, data.m[1].y) / 255.0;");
    job.buffer("Data", (0..12_u8).map(f32::from)).expect_color(WITH_OLD, [3, 4, 8, 11]);
}

#[test]
fn the_reflection_gives_offsets_and_strides() {
    let declarations = "struct Glow { vec2 at; float reach; };
        layout(std140, binding = 0) uniform Data { float head; Glow glow; vec3 points[2]; mat3 turn; float tail; };";
    let program = fragment(declarations, "color = vec4(tail);").translate(Target::Spirv).unwrap();
    let block = program.reflection().resource("Data").unwrap().ty();
    let offsets: Vec<_> = block.members().iter().map(|member| member.offset().unwrap()).collect();
    assert_eq!(offsets, [0, 16, 32, 64, 112]);
    let [glow, points, turn] = ["glow", "points", "turn"].map(|name| block.member(name).unwrap().ty());
    assert_eq!(glow.member("reach").unwrap().offset(), Some(8));
    assert_eq!((points.array()[0].stride(), turn.matrix_stride()), (Some(16), Some(16)));
}

#[test]
fn members_of_every_scalar_type_share_a_block() {
    let declarations =
        "layout(binding = 0) uniform Data { int count; float width; bool on; bool off; bvec2 pair; } data;";
    let body = "color = vec4(data.count * data.width, data.on ? 9 : 1,
        data.on == !data.off, data.pair == bvec2(0, 1)) / 255.0;";
    // Any word but 0 is true.
    let data = [bytes([3]), bytes([2.0_f32]), bytes([256, 0, 0, -1])].concat();
    fragment(declarations, body).buffer("Data", data).expect_color(WITH_OLD, [6, 9, 1, 1]);
}

#[test]
fn one_struct_is_copied_between_layouts() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        struct Curve { float keys[2]; mat2 basis; };
        layout(std430, binding = 0) buffer Out { Curve curves[]; };
        layout(std140, binding = 1) uniform Data { Curve start; layout(row_major) Curve turned; };
        Curve doubled(Curve c) { c.keys[1] *= 2.0; return c; }
        void main() {
            curves[0] = start;
            curves[1] = doubled(turned);
            curves[2].keys = start == curves[0] && turned != start ? turned.keys : start.keys;
        }";
    let stored = [0, 4, 8, 9, 12, 13, 16, 40, 24, 28, 25, 29, 16, 20].map(|word: u8| f32::from(word));
    Job::compute(shader).buffer("Data", (0..32_u8).map(f32::from)).expect_values(ALL, &stored);
}

#[test]
fn a_store_leaves_its_neighbours_and_padding_alone() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out { ivec3 v; int after; ivec4 parts; bool flag; int rest[]; };
        void main() { v = ivec3(1, 2, 3); parts.wy = ivec2(4, 5); flag = true; rest[0] = rest.length(); }";
    let read = |outcome: &Outcome| outcome.out::<i32>();
    Job::compute(shader).buffer("Out", [-1; 12]).expect(ALL, read, vec![1, 2, 3, -1, -1, 5, -1, 4, 1, 3, -1, -1]);
}

#[test]
fn both_stages_read_one_block_and_an_array_of_blocks() {
    let block = "layout(binding = 1) uniform Data { vec2 near; vec2 far; } data[2];";
    let vertex = format!(
        "#version 450\n{block}
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out vec2 seen;
        void main() {{ gl_Position = position_in; seen = data[1].near; }}"
    );
    let text = format!(
        "#version 450\n{block}
        layout(location = 0) in vec2 seen;
        layout(location = 0) out vec4 color;
        void main() {{ color = vec4(seen, data[0].far.y, data[1].far.x) / 255.0; }}"
    );
    let job = Job::pair(&vertex, &text).buffer("Data[0]", [1.0_f32, 2.0, 3.0, 4.0]);
    job.buffer("Data[1]", [5.0_f32, 6.0, 7.0, 8.0]).expect_color(WITH_ES, [5, 6, 4, 7]);
}

#[test]
fn vulkan_refuses_a_loose_uniform_at_its_own_line() {
    let shader = "// A comment may come first.
        #version 450
        layout(local_size_x = 1) in;

        uniform float gain;
        void main() {}";
    let options = Options::new().defines([("ONE", 1), ("TWO", 2)]);
    Job::compute(shader).options(options.clone()).validate(Target::Spirv).unwrap();
    let refused = Job::compute(shader).options(options.dialect(Dialect::Vulkan)).validate(Target::Spirv);
    let Err(Failure::Translator(errors)) = refused else { panic!("the uniform is taken") };
    let lines: Vec<_> = errors.iter().map(|error| error.place().unwrap().line()).collect();
    assert_eq!(lines, [5], "{errors}");
}

#[test]
fn whole_values_are_copied_wherever_a_store_may_stand() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out { int v[]; };
        struct Item { bool on; int list[2]; mat2 turn; };
        layout(std140, binding = 1, row_major) buffer Data { int next; Item items[3]; Item spare; };
        shared Item kept;
        int made;
        Item make() { made++; return Item(true, int[](made, 10 * made), mat2(1, 2, 3, made)); }
        void main() {
            made = 0;
            next = 0;
            for (spare = make(); next < 2; items[next++] = make()) {}
            items[2] = items[items[0].list[0] - 1];
            items[2].turn[next - 1].yx = vec2(7, 8);
            kept = items[2];
            Item last = kept;
            v[0] = spare.list[1]; v[1] = items[0].list[1]; v[2] = last.list[1]; v[3] = int(last.on);
            v[4] = int(last.turn[1].x); v[5] = int(last.turn[1].y); v[6] = int(last.turn[0].y);
            v[7] = int(items[1] == last);
        }";
    Job::compute(shader).buffer("Data", [0; 128]).expect_ints(ALL, &[10, 20, 30, 1, 8, 7, 2, 0]);
}
