//! Cooperative matrices, in lavapipe's size of 8 by 8.

use crate::setup::Setup;

const EXTENSIONS: &str = "KHR_cooperative_matrix KHR_memory_scope_semantics EXT_shader_explicit_arithmetic_types";

/// The element at `row` and `column` of the input, which is stored row by row.
fn input(row: i32, column: i32) -> i32 {
    (row * 3 + column * column) % 7 - 2
}

fn matrix(element: impl Fn(i32, i32) -> i32) -> Vec<f32> {
    (0..64).map(|index| element(index / 8, index % 8) as f32).collect()
}

#[track_caller]
fn check(body: &str, expected: impl Fn(i32, i32) -> i32) {
    let text = format!(
        "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Out {{ float v[]; }};
        layout(binding = 1) buffer In {{ float inputs[]; }};
        #define Matrix(type, use) coopmat<type, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
        const int ROWS = gl_CooperativeMatrixLayoutRowMajor, COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;
        {body}"
    );
    Setup::compute(EXTENSIONS, &text).buffer("In", matrix(input)).expect_values(&matrix(expected));
}

#[test]
fn multiplies_and_adds() {
    let body = "shared float16_t halves[64];
        void main() {
            for (uint k = gl_LocalInvocationIndex; k < 64; k += 8) halves[k] = float16_t(inputs[k]);
            barrier();
            Matrix(float16_t, A) a;
            Matrix(float16_t, B) b;
            Matrix(float, Accumulator) c;
            coopMatLoad(a, halves, 0, 8, ROWS);
            coopMatLoad(b, halves, 0, 8, COLUMNS);
            coopMatLoad(c, inputs, 0, 8, ROWS);
            coopMatStore(coopMatMulAdd(a, b, c), v, 0, 8, ROWS);
        }";
    check(body, |row, column| (0..8).map(|k| input(row, k) * input(column, k)).sum::<i32>() + input(row, column));
}

#[test]
fn works_on_each_element() {
    let body = "Matrix(float, Accumulator) squared(Matrix(float, Accumulator) m) {
            for (int k = 0; k < m.length(); k++) m[k] *= m[k];
            return m;
        }
        void main() {
            Matrix(float, Accumulator) m;
            coopMatLoad(m, inputs, 0, 8, ROWS);
            Matrix(float16_t, Accumulator) narrow = Matrix(float16_t, Accumulator)(squared(m) * 3.0 - m);
            m = -Matrix(float, Accumulator)(narrow) + Matrix(float, Accumulator)(100.0);
            coopMatStore(m, v, 0, 8, COLUMNS);
        }";
    check(body, |row, column| 100 - (3 * input(column, row).pow(2) - input(column, row)));
}
