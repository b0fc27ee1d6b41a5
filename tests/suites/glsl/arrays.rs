//! Arrays of arrays, arrays of attributes, and arrays that a specialization constant sizes.

use shadebake_tests::Job;
use shadebake_tests::Target::*;

use crate::{SPREAD, conditions, draws, hold, texts, validates};

#[test]
fn arrays_of_arrays_are_values_in_every_version() {
    let declarations = "const float TABLE[2][3] = float[][](float[](1, 2, 3), float[](4, 5, 6));
        struct Board { int cells[2][2]; };
        int cube[2][2][2];
        float sum(float row[3]) { return row[0] + row[1] + row[2]; }
        float[2][3] swapped(float rows[2][3]) { return float[][](rows[1], rows[0]); }
        void fill(out float row[3], inout float rows[2][3]) { row = rows[1]; rows[1][0] = 9.0; }";
    let statements = "float grid[2][3] = swapped(TABLE);
        float other[2][3] = grid;
        fill(other[0], grid);
        Board board = Board(int[][](int[](1, 2), int[](3, one)));
        for (int i = 0; i < 2; i++) cube[i] = board.cells;
        cube[one][0][one] += 5;";
    let tried = [
        "TABLE[one][2] == 6.0 && sum(TABLE[one]) == 15.0",
        "grid[0][one] == 5.0 && grid[one][0] == 9.0 && grid[1].length() == 3",
        "other[0] == TABLE[0] && other != grid && swapped(swapped(grid)) == grid",
        "cube[1][0][1] == 7 && cube[0][0][1] == 2 && cube[0][1][1] == 1",
    ];
    hold(&conditions("450", declarations, statements, &tried), SPREAD);
}

#[test]
fn arrays_of_arrays_in_blocks_and_between_stages() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(binding = 0) uniform Table { float first; float cells[2][2]; float last; };
        layout(location = 0) out float passed[2][2];
        void main() { gl_Position = position_in; passed = cells; passed[0][0] = last; }";
    let fragment = "#version 450
        layout(location = 0) in float passed[2][2];
        layout(location = 0) out vec4 color;
        void main() { color = vec4(passed[0][0], passed[0][1], passed[1][0], passed[1][1]) / 255.0; }";
    let job = Job::pair(vertex, fragment).buffer("Table", (0..24).map(|word| word as f32));
    draws(&job, &[Glsl140, Glsl330, Glsl410, Essl300, Glsl450], [20, 8, 12, 16]);
}

#[test]
fn an_array_of_attributes_is_split() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 1) in vec2 pairs[2];
        layout(location = 4) in mat2 turns[2];
        layout(location = 0) out vec4 seen;
        uniform int one;
        void main() { gl_Position = position_in; seen = vec4(pairs[0].y, pairs[one].x, turns[1][0].y, turns[0][1].x); }";
    let fragment = "#version 450
        layout(location = 0) in vec4 seen;
        layout(location = 0) out vec4 color;
        void main() { color = seen / 255.0; }";
    let job = Job::pair(vertex, fragment).attribute("pairs", 1..5).attribute("turns", 11..19).uniform("one", [1]);
    draws(&job, SPREAD, [2, 3, 16, 13]);
    let attributes = |target: shadebake_tests::Target| {
        let program = job.translate(target).unwrap();
        let turns = program.shaders()[0].reflection().input("turns").unwrap();
        Vec::from_iter(turns.glsl_attributes(target.glsl_version().unwrap()).map(|(name, at)| format!("{name} {at}")))
    };
    assert_eq!(attributes(Essl300), ["turns_0 4", "turns_1 6"]);
    assert_eq!(attributes(Glsl330), ["turns 4"]);
}

fn specialized(declarations: &str, body: &str) -> Job {
    Job::compute(&format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(constant_id = 0) const int N = 3;
        {declarations}
        void main() {{ {body} }}"
    ))
    .buffer("Out", 0..16_i32)
}

#[test]
fn members_stay_where_they_are_when_a_length_is_specialized() {
    let declarations = "struct Cell { int a[N]; int b; };
        layout(std430, binding = 0) buffer Out { int first[N]; int after; Cell cells[2]; int tail[N]; };";
    let job = specialized(declarations, "first[0] = after; first[1] = cells[1].b; tail[N - 1] = first.length();");
    let mut expected = [3, 11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 2, 14, 15];
    job.clone().constant("N", 2).expect_ints(&[Spirv, Glsl450, Essl310], &expected);
    expected[13] = 13;
    expected[15] = 4;
    job.constant("N", 4).expect_ints(&[Glsl450, Essl310], &expected);
}

#[test]
fn a_specialized_array_is_copied_into_and_out_of_a_block() {
    let declarations = "struct Cell { int a[N]; int b; };
        layout(std430, binding = 0) buffer Out { int first[N]; int after; Cell cells[2]; };
        int last(int list[N]) { return list[N - 1]; }";
    let body = "Cell cell = cells[1]; cells[0] = cell; first = cell.a; after = last(cells[0].a);";
    let job = specialized(declarations, body);
    job.expect_ints(&[Glsl450, Essl310], &[8, 9, 10, 10, 8, 9, 10, 11]);
    job.constant("N", 2).expect_ints(&[Glsl450, Essl310], &[8, 9, 2, 9, 8, 9, 6, 11]);
}

#[test]
fn a_dynamic_store_into_a_nested_variable_has_a_loop_of_its_own() {
    let declarations = "struct Bin { int hits; }; Bin bins[2] = Bin[](Bin(1), Bin(2));";
    let statements = "int plain[2] = int[](0, 0);
        for (int i = 0; i < 2; bins[one].hits *= 3) { plain[i++] = bins[1].hits; }";
    let job = conditions("450", declarations, statements, &["plain[1] == 6 && bins[1].hits == 18"]);
    hold(&job, SPREAD);
    let text: String = texts(&job, Glsl450)[1].split_whitespace().collect();
    assert!(text.contains("for(;;){bins[one].hits*=3;break;}") && text.matches("for(;;){").count() == 1, "{text}");
}

#[test]
fn a_constant_sizes_a_built_in_array() {
    let vertex = "#version 450
        layout(constant_id = 0) const int PLANES = 2;
        out float gl_ClipDistance[PLANES];
        void main() { gl_Position = vec4(0); gl_ClipDistance[1] = 1.0; }";
    for target in [Glsl330, Glsl450] {
        validates(&Job::draw(&[("vert", vertex)]), target);
    }
}

#[test]
fn a_part_of_a_column_is_stored_with_the_whole() {
    let statements = "mat3 m = mat3(2); m[one].zx += vec2(3, 4); m[one + 1][0] = m[1].x;";
    let job = conditions("450", "", statements, &["m == mat3(2, 0, 0, 4, 2, 3, 4, 0, 2)"]);
    hold(&job, SPREAD);
    assert!(texts(&job, Glsl450)[1].contains("m[one] = column;"));
}

#[test]
fn a_dynamic_store_into_a_struct_in_memory_has_a_loop_too() {
    let declarations = "struct Bin { int hits; }; shared Bin near[2];
        layout(std430, binding = 0) buffer Out { int zero; int plain[2]; Bin far[2]; };";
    let job =
        specialized(declarations, "near[zero].hits = 7; far[zero].hits = near[0].hits; plain[zero] = far[0].hits;");
    job.expect_ints(&[Glsl450], &[0, 7, 2, 7, 4]);
    assert_eq!(texts(&job, Glsl450)[0].matches("for (;;)").count(), 2);
    let job = specialized(
        "layout(std430, binding = 0) buffer Out { int zero; int plain[2]; } own;",
        "own.plain[own.zero] = 7;",
    );
    job.expect_ints(&[Glsl450], &[0, 7, 2]);
    assert!(texts(&job, Glsl450)[0].contains("for (;;)"));
}

#[test]
fn a_copy_saves_an_index_that_reads_another_aggregate() {
    let declarations = "struct Node { int next; int value; };";
    let statements =
        "Node nodes[2] = Node[](Node(one, 5), Node(0, 6)); Node head = nodes[0]; nodes[0] = nodes[head.next];";
    let job = conditions("450", declarations, statements, &["nodes[0].value == 6"]);
    hold(&job, SPREAD);
    assert!(!texts(&job, Glsl450)[1].contains("nodes[head.next]"));
}

/// `halves` never ends for an odd number. llvmpipe then cuts the shader's loops short, and so the later one too.
#[test]
fn what_a_condition_guards_is_not_computed_before_it() {
    let declarations = "int[2] halves(int n) { int k = 0; while (n != 0) { n -= 2; k++; } return int[](k, k); }";
    let statements = "bool even = one == 2; int sum = 0;
        if (even && halves(one)[0] > 0) sum += 100;
        if (!even || halves(one)[0] > 0) sum += 1;
        sum += even ? halves(one)[1] : halves(4 * one)[1];
        if (!even) sum += 4; else if (halves(one)[0] > 0) sum += 100;
        if (even) sum += 100; else if (halves(2 * one)[0] == 1) sum += 8; else sum += 100;
        for (int i = 0; i < 16 * one; i++) sum++;";
    hold(&conditions("300 es", declarations, statements, &["sum == 31"]), &[Essl100, Essl300]);
}
