//! Whatever the code names is declared, and `%` is a constant expression where it must be one.

use shadebake_tests::Job;
use shadebake_tests::Target::*;

use crate::{SPREAD, conditions, hold};

#[test]
fn constants_that_only_labels_name() {
    let declarations = "const int FIRST = 1; const int SECOND = FIRST + 1; const int first = 3;
        int pick(int n) {
            const int NINTH = 9;
            switch (n) { case FIRST: return 10; case SECOND: return 20; case first: return 30; case NINTH: return 90; }
            return 0;
        }";
    hold(&conditions("450", declarations, "", &["pick(one) + pick(one * 3) + pick(one * 9) == 130"]), SPREAD);
}

#[test]
fn declarations_that_only_other_declarations_name() {
    let declarations = "const int BASE = 2;
        layout(constant_id = 0) const int N = 2;
        layout(constant_id = 1) const int M = 3;
        layout(constant_id = 2) const int K = 4;
        const int TWICE = M * BASE;
        struct Inner { int n; };
        struct Outer { Inner inner; };
        struct Ignored { float list[K]; };
        const Outer NESTED = Outer(Inner(7));
        const int LIST[2] = int[](5, 6);
        int start = TWICE + 1;
        int picked = LIST[N - 1];
        int ignore(Ignored ignored) { return 1; }
        int local() { const int STEP = 2; int list[N * STEP]; list[3] = 4; return list[3] + list.length(); }";
    let statements = "Ignored ignored; struct Local { int n; }; const Local OWN[2] = Local[](Local(1), Local(2));";
    let tried = [
        "start == 7 && picked == 6",
        "Outer[](NESTED, NESTED)[one].inner.n == 7",
        "ignore(ignored) == 1",
        "local() == 8",
        "OWN[one].n == 2",
    ];
    hold(&conditions("450", declarations, statements, &tried), SPREAD);
}

#[test]
fn a_remainder_has_the_sign_of_the_dividend() {
    let declarations = "layout(constant_id = 0) const int N = 9;
        const int REST = (N * 2 + 3) % 4 % (N - 1 - 1);
        int list[REST + 4];";
    let statements = "int n = -7 * one; ivec2 pair = ivec2(n, 7); pair %= -4; list[0] = n;";
    let tried = [
        "n % 2 == -1 && n % 3 == -1 && (n * one + 0) % (n + 11) == -3",
        "pair == ivec2(-3, 3) && n % ivec2(4, -5) == ivec2(-3, -2)",
        "REST == -3 && list.length() == 1 && list[0] == n",
    ];
    hold(&conditions("450", declarations, statements, &tried).constant("N", -7), SPREAD);
    let version = "450\n#extension GL_ARB_gpu_shader_int64 : require";
    let tried = ["wide % 1000l == -296l", "i64vec2(wide, 5) % -3l == i64vec2(-1, 2)"];
    hold(&conditions(version, "", "int64_t wide = -4294967296l * one;", &tried), &[Glsl450]);
}

#[test]
fn a_struct_with_an_atomic_member_is_copied_whole() {
    let job = Job::compute(
        "#version 450
        layout(local_size_x = 3) in;
        struct Tally { int count; int tag; };
        layout(std430, binding = 0) buffer Out { Tally result; };
        shared Tally tally;
        void main() {
            if (gl_LocalInvocationIndex == 0u) tally = Tally(10, 5);
            barrier();
            atomicAdd(tally.count, 2);
            barrier();
            if (gl_LocalInvocationIndex == 0u) result = tally;
        }",
    );
    job.expect_ints(&[Glsl450, Essl310], &[16, 5]);
}
