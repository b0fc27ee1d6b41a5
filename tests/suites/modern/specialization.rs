//! Specialization constants in expressions, array sizes and work-group sizes.

use crate::setup::Setup;

#[test]
fn constant_expressions() {
    let text = "layout(local_size_x = 1) in;
        layout(constant_id = 0) const int N = 3;
        layout(constant_id = 1) const bool FLIP = false;
        layout(constant_id = 7) const float GAIN = 0.5;
        const int SIGNED = FLIP ? -N : N;
        const ivec3 STEPS = ivec3(N, N * 2, 1).zyx << 1;
        const uint MASK = uint(N) | 16u;
        layout(binding = 0) buffer Out { int v[]; };
        void main() {
            v[0] = SIGNED / 2;
            v[1] = STEPS.y + STEPS.z;
            v[2] = int(MASK);
            v[3] = int(GAIN * 8.0);
            v[4] = int(N > 4 && FLIP);
        }";
    Setup::compute("", text).expect_values(&[1, 18, 19, 4, 0]);
    Setup::compute("", text).constant(0, 5).constant(1, 1).constant(7, 2.5_f32).expect_values(&[-2, 30, 21, 20, 1]);
}

#[test]
fn array_and_work_group_sizes() {
    let text = "layout(local_size_x_id = 0, local_size_y = 2) in;
        layout(constant_id = 1) const int EXTRA = 1;
        shared uint cells[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
        layout(binding = 0) buffer Out { uint v[]; };
        void main() {
            cells[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
            barrier();
            uint sums[EXTRA + 1];
            for (int k = 0; k < sums.length(); k++) sums[k] = 0;
            for (int k = 0; k < cells.length(); k++) sums[k % sums.length()] += cells[k];
            v[0] = cells.length();
            v[1] = sums.length();
            v[2] = sums[EXTRA];
        }";
    Setup::compute("", text).expect_values(&[2, 2, 1]);
    Setup::compute("", text).constant(0, 5).constant(1, 2).expect_values(&[10, 3, 15]);
}

#[test]
fn constants_of_every_width() {
    let text = "layout(local_size_x = 1) in;
        layout(constant_id = 0) const int8_t SMALL = int8_t(-1);
        layout(constant_id = 1) const uint16_t MIDDLE = 2us;
        layout(constant_id = 2) const int64_t LARGE = 3l << 40;
        layout(constant_id = 3) const double EXACT = 4.0lf;
        const int64_t SUM = LARGE + int64_t(SMALL);
        layout(binding = 0) buffer Out { int64_t v[]; };
        void main() {
            v[0] = SUM;
            v[1] = MIDDLE;
            v[2] = int64_t(EXACT);
        }";
    let setup = || Setup::compute("EXT_shader_explicit_arithmetic_types", text);
    setup().expect_values(&[(3_i64 << 40) - 1, 2, 4]);
    let set = setup().constant(0, -7_i8).constant(1, 60000_u16).constant(2, 1_i64 << 50).constant(3, 1e15);
    set.expect_values(&[(1_i64 << 50) - 7, 60000, 1_000_000_000_000_000]);
}
