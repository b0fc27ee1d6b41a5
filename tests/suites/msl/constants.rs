//! Named constants and specialization constants: their form, and that all which they name is declared.

use shadebake_tests::{Format, Job, Options, Shape, Target, Texture};
use shadebake_translator::Preset;

use crate::case::{Case, check, kernel};

#[test]
fn matrices_need_no_global_constructor() {
    check([
        Case::ints(
            "alone, in arrays and in structs",
            kernel(
                "struct Bone { bool fixed_; mat2x3 poses[2]; vec2 tip; };
                const mat2 TURN = mat2(1, 2, 3, 4);
                const mat2 TURNS[2] = mat2[](TURN, mat2(5, 6, 7, 8));
                const Bone BONES[2] = Bone[](
                    Bone(false, mat2x3[](mat2x3(1), mat2x3(2)), vec2(3)),
                    Bone(true, mat2x3[](mat2x3(4), mat2x3(5, 6, 7, 8, 9, 10)), vec2(11, 12)));
                mat2 start = TURN;
                int last(Bone bone) { return int(bone.poses[1][1].z + bone.tip.y); }
                void main() {
                    const mat2 OWN[2] = TURNS;
                    mat2 copy[2] = zero == 0 ? TURNS : OWN;
                    v[0] = int((TURN * vec2(zero, 1)).y); v[1] = int(TURNS[zero + 1][1][zero]);
                    v[2] = last(BONES[zero + 1]); v[3] = int(BONES[zero + 1].poses[1][zero].zy.x);
                    v[4] = int(copy == OWN); v[5] = int(start[1].x); v[6] = int(BONES[zero + 1].fixed_);
                    v[7] = int(OWN[zero + 1][0].y);
                }",
            ),
            &[4, 7, 22, 7, 1, 3, 1, 6],
        ),
        Case::ints(
            "made of specialization constants",
            kernel(
                "layout(constant_id = 0) const float SCALE = 1.0;
                layout(constant_id = 1) const int COUNT = 1;
                struct Frame { mat2 turn; int count; };
                const mat2 SCALED = mat2(SCALE, 0, 0, SCALE);
                const Frame FRAME = Frame(SCALED, COUNT);
                const float CORNER = mat2[](mat2(1), SCALED)[1][0].x;
                Frame current = FRAME;
                int read() { return int(FRAME.turn[1].y) + FRAME.count; }
                void main() {
                    int list[FRAME.count];
                    v[0] = read(); v[1] = int(current.turn[0].x); v[2] = int(CORNER);
                    v[3] = list.length();
                }",
            )
            .constant("SCALE", 5)
            .constant("COUNT", 3),
            &[8, 5, 5, 3],
        ),
    ]);
}

#[test]
fn what_is_named_once_is_declared() {
    let case = |name: &str, text: &str, expected: &[i32]| {
        let text = format!("layout(constant_id = 0) const int N = 2;\n{text}");
        Case::ints(name, kernel(&text).constant("N", 3), expected)
    };
    check([
        case(
            "in a case label",
            "const int FIRST = 0, SECOND = FIRST + 1;
            int pick(int key) { const int OWN = 1; switch (key) { case OWN: return 7; } return 0; }
            void main() { switch (zero + 1) { case FIRST: break; case SECOND: v[0] = pick(1); } }",
            &[7],
        ),
        case(
            "in a length",
            "const int TWO = 2; const int MORE = N * TWO; struct Size { int x; }; const Size SIZE = Size(4);
            int count(int list[MORE + 1]) { return list.length(); }
            void main() { int a[MORE + 1], b[SIZE.x]; v[0] = a.length(); v[1] = b.length(); }",
            &[7, 4],
        ),
        case(
            "in the length of a member or of a parameter",
            "const int MORE = N + 1; struct Inner { int list[MORE]; }; struct Outer { Inner inner; };
            int count(Outer outer) { return outer.inner.list.length(); }
            void main() { Outer outer; v[0] = count(outer); }",
            &[4],
        ),
        case(
            "in other constants",
            "struct Pair { int a, b; }; const Pair BASE = Pair(10, 20); const int LIST[2] = int[](100, 200);
            const Pair MADE = Pair(N, BASE.b); const int SUM = MADE.a + MADE.b + LIST[1];
            int start = SUM + BASE.a;
            void main() { v[0] = start; }",
            &[233],
        ),
        case(
            "a local constant that is specialized",
            "int scaled() { const int OWN = 5; const int PRODUCT = OWN * N; int list[PRODUCT]; return list.length(); }
            void main() { const int OWN = N - 1; v[0] = scaled(); v[1] = OWN; }",
            &[15, 2],
        ),
        case(
            "a struct in one constant, one result or one comparison",
            "struct A { int x; }; struct B { A a[2]; }; struct C { int x; }; struct D { ivec2 x; };
            const B TABLE = B(A[](A(1), A(2)));
            C make() { return C(zero + 4); }
            void main() { v[0] = TABLE.a[zero + 1].x; v[1] = make().x; v[2] = int(D(ivec2(zero)) == D(ivec2(0))); }",
            &[2, 4, 1],
        ),
        case(
            "a function in a loop's header or a global's initializer",
            "int first() { return zero + 1; } int next(int i) { return i * 2; } bool goes(int i) { return i < 9; }
            int seed() { return zero + 6; } int global = seed();
            void main() { for (int i = first(); goes(i); i = next(i)) v[0] += i; v[1] = global; }",
            &[15, 6],
        ),
        case(
            "but a double that is folded away is not",
            "void main() { const dvec2 WIDE = dvec2(16777217.0lf, 2); const double SUM = WIDE.x + WIDE.y; v[0] = int(SUM); }",
            &[16_777_219],
        ),
        case(
            "in the size of the work group",
            "layout(local_size_x_id = 1) in; shared int cells[gl_WorkGroupSize.x * N];
            void main() { cells[2] = 9; v[0] = cells.length(); v[1] = cells[2]; }",
            &[3, 9],
        ),
    ]);
}

#[test]
fn presets_freeze_what_would_be_a_function_constant() {
    let job = Job::fragment(
        "#version 450
        layout(constant_id = 0) const float GAIN = 0.2;
        layout(constant_id = 1) const int COUNT = 2;
        layout(location = 0) out vec4 color;
        void main() { float list[COUNT]; list[1] = GAIN; color = vec4(list[1] * list.length()); }",
    );
    let frozen = |job: &Job| {
        let program = job.translate(Target::Msl).unwrap();
        let constants = program.shaders()[1].reflection().specialization_constants().iter();
        let frozen: Vec<bool> = constants.map(|constant| constant.is_frozen()).collect();
        (frozen, program.msl().unwrap().contains("function_constant"))
    };
    assert_eq!(frozen(&job), (vec![false, false], true));
    let presets = [Preset::Sdl3, Preset::Miniquad].map(|preset| job.clone().options(Options::new().preset(preset)));
    for job in &presets {
        assert_eq!(frozen(job), (vec![true, false], false));
    }
    check(presets.map(|job| Case::picture("the default, and a macro", job.constant("COUNT", 3), &[153.0; 4])));
}

#[test]
fn a_longer_array_in_a_block_moves_nothing() {
    let job = kernel(
        "layout(constant_id = 0) const int N = 2;
        layout(std430, binding = 1) buffer In { int list[N]; int after; };
        void main() { v[0] = after; v[1] = list[zero + N - 1]; }",
    );
    check([Case::ints("as under Vulkan", job.buffer("In", [10, 11, 12, 13]).constant("N", 4), &[12, 13])]);
}

#[test]
fn an_array_cannot_outgrow_its_slots() {
    let texel = Texture::new(Shape::D2, Format::R32f, [1; 3], [6]);
    let job = kernel(
        "layout(constant_id = 0) const int N = 2;
        uniform sampler2D maps[N];
        void main() { v[0] = int(texelFetch(maps[N - 1], ivec2(0), 0).x); }",
    );
    let job = job.texture("maps[0]", texel.clone()).texture("maps[1]", texel);
    let message = job.clone().constant("N", 3).try_run(Target::Msl).unwrap_err().to_string();
    assert!(message.contains("the array has slots for 2"), "{message}");
    check([Case::ints("a shorter one", job.constant("N", 1), &[6])]);
}
