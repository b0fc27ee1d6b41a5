//! Where C++ and Metal's library differ from GLSL.

use crate::case::{Case, check, kernel};

fn case(name: &str, text: &str, expected: &[i32]) -> Case {
    Case::ints(name, kernel(text), expected)
}

#[test]
fn functions_and_operators() {
    check([
        case(
            "mod takes the divisor's sign",
            "void main() {
                vec2 m = mod(vec2(-7 + zero, 7), 4.0);
                v[0] = int(m.x); v[1] = int(m.y); v[2] = int(mod(7.0 + zero, -4.0));
            }",
            &[1, 3, -1],
        ),
        case(
            "functions with other names",
            "void main() {
                v[0] = int(round(degrees(atan(1.0 + zero, -1.0))));
                v[1] = int(roundEven(2.5 + zero));
                v[2] = int(round(8.0 * inversesqrt(16.0 + zero)));
                ivec2 chosen = mix(ivec2(1, 2), ivec2(3, 4), bvec2(zero == 0, false));
                v[3] = chosen.x; v[4] = chosen.y;
                v[5] = int(mix(10.0, 20.0, 1.5 + zero));
            }",
            &[135, 2, 2, 3, 2, 25],
        ),
        case(
            "functions that Metal lacks",
            "void main() {
                float one = 1.0 + zero;
                v[0] = int(round(1000.0 * radians(90.0 * one)));
                v[1] = int(length(-3.0 * one) + distance(one, 5.0) + dot(one, 2.0) + normalize(-4.0 * one));
                v[2] = int(reflect(3.0 * one, 1.0));
                v[3] = int(faceforward(2.0, one, one));
                v[4] = sign(zero - 9) + 10 * sign(ivec2(zero, 4)).y;
                v[5] = int(outerProduct(vec2(one, 2), vec3(3, 4, 5))[2][1]);
                v[6] = int(matrixCompMult(mat2(one, 2, 3, 4), mat2(5, 6, 7, 8))[1][0]);
                v[7] = findMSB(zero - 9) + 10 * findLSB(zero + 8) + 100 * findMSB(uint(zero));
            }",
            &[1571, 8, -3, -2, 9, 10, 21, -67],
        ),
        case(
            "inverse",
            "void main() {
                mat4 m = mat4(2 + zero, 1, 0, 3, 0, 1, 4, 1, 5, 0, 1, 2, 1, 2, 0, 1);
                vec4 p = vec4(1, 2, 3, 4);
                vec4 four = round(inverse(m) * (m * p));
                vec3 three = round(inverse(mat3(m)) * (mat3(m) * p.xyz));
                vec2 two = round(inverse(mat2(m)) * (mat2(m) * p.xy));
                v[0] = int(dot(four, vec4(1000, 100, 10, 1)));
                v[1] = int(dot(three, vec3(100, 10, 1)));
                v[2] = int(dot(two, vec2(10, 1)));
            }",
            &[1234, 123, 12],
        ),
        case(
            "a matrix with a scalar",
            "void main() {
                mat2 m = mat2(2 + zero, 4, 6, 8);
                v[0] = int((m + 1.0)[0][1]); v[1] = int((10.0 - m)[1][0]); v[2] = int((24.0 / m)[1][1]);
                v[3] = int((m / mat2(1, 2, 3, 2))[1][1]); v[4] = int((-m)[0][0]);
                m++;
                v[5] = int(m[1][0]);
            }",
            &[5, 4, 3, 4, -2, 7],
        ),
        case(
            "equality of vectors, matrices, arrays and structs",
            "struct S { vec2 a; mat2 m; int list[2]; };
            void main() {
                S s = S(vec2(zero), mat2(1), int[](1, 2)), t = s;
                S pair[2] = S[](s, t), other[2] = pair;
                v[0] = int(s == t); v[1] = int(pair == other);
                t.m[1][0] = 3.0; other[1].list[1]++;
                v[2] = int(s == t); v[3] = int(pair != other);
                v[4] = int(s.a != vec2(0, 1)); v[5] = int(s.a == vec2(0, 1));
            }",
            &[1, 1, 0, 1, 1, 0],
        ),
        case(
            "constructors",
            "void main() {
                vec4 p = vec4(1.5 + zero, 2, 3, 4);
                mat2 m = mat2(p.x, ivec2(7, 8), true);
                mat3 wide = mat3(m);
                v[0] = ivec2(p).x; v[1] = int(m[1][0]); v[2] = int(wide[2][2] + wide[0][2] + wide[0][1]);
                v[3] = int(bvec3(p).z); v[4] = int(vec3(m).z); v[5] = int(mat2(p)[1][1]);
            }",
            &[1, 8, 8, 1, 8, 4],
        ),
        case(
            "signed arithmetic wraps",
            "void main() {
                int most = 2147483647 + zero, least = -2147483648 + zero;
                v[0] = most + 1; v[1] = least - 1; v[2] = most * 2; v[3] = -least; v[4] = (zero - 1) << 4;
                most++;
                v[5] = most; v[6] = (ivec2(least) * 3).y; v[7] = abs(least); v[8] = (zero - 7) % 4;
                for (int i = 2147483646 + zero; i > 0; i++) v[9]++;
            }",
            &[i32::MIN, i32::MAX, -2, i32::MIN, -16, i32::MIN, i32::MIN, i32::MIN, -3, 2],
        ),
    ]);
}

#[test]
fn variables_and_control_flow() {
    let many: Vec<String> = (0..30).map(|index| format!("g{index}")).collect();
    let declared: String = many.iter().enumerate().map(|(value, name)| format!("int {name} = {value};")).collect();
    check([
        case(
            "arrays copy",
            "int[3] doubled(int list[3]) { for (int i = 0; i < 3; i++) list[i] *= 2; return list; }
            const int TABLE[2][2] = int[][](int[](1, 2), int[](3, 4));
            void main() {
                int a[3] = int[](1 + zero, 2, 3), b[3] = doubled(a);
                int row[2] = zero == 0 ? TABLE[1] : int[](0, 0);
                v[0] = a[2]; v[1] = b[2]; v[2] = row[zero + 1]; v[3] = doubled(b)[zero];
            }",
            &[3, 6, 4, 4],
        ),
        case(
            "an array that only gives its length",
            "void main() { int huge[4000][1000]; v[0] = huge.length(); }",
            &[4000],
        ),
        case(
            "arguments from every address space",
            "layout(binding = 1) uniform In { ivec2 given; };
            shared ivec2 group;
            ivec2 own = ivec2(5, 6);
            void bump(inout int x) { x += 10; }
            void swap(inout ivec2 x) { x = x.yx; }
            int sum(ivec2 x) { return x.x + x.y; }
            void main() {
                ivec3 local = ivec3(1, 2, 3);
                group = ivec2(3, 4);
                bump(v[0]); bump(group.y); bump(own[zero]); swap(local.zx); swap(group);
                v[1] = group.x; v[2] = sum(own); v[3] = local.x; v[4] = sum(given) + sum(group);
            }",
            &[10, 14, 21, 3, 17],
        ),
        case(
            "globals reach through calls",
            "int total = 1;
            void add(int x) { total += x; }
            void twice(int x) { int total = x; add(total); add(total); }
            void main() { twice(3); v[0] = total; }",
            &[7],
        ),
        case(
            "very many globals",
            &format!("{declared} int sum() {{ return {}; }} void main() {{ g3 = 103; v[0] = sum(); }}", many.join("+")),
            &[535],
        ),
        case(
            "reserved words",
            "struct kernel { int device, thread, metal; };
            const int M_PI_F = 2, FLT_MAX = 3;
            int select(int constant, int new) { return constant - new; }
            float saturate(float x) { return x + 1.0; }
            vec2 fmod(vec2 a, vec2 b) { return a + b; }
            void main() {
                kernel vertex = kernel(1, 2, 3);
                int float4 = 4, and = 5, as_type = 6, compute_main = 7, _Upper = 8, at = 9;
                v[0] = select(vertex.metal, vertex.device) + M_PI_F + FLT_MAX;
                v[1] = float4 + and + as_type + compute_main + _Upper + at + floatBitsToInt(float(zero));
                v[2] = int(saturate(4.0) + fmod(vec2(7), vec2(2)).x);
            }",
            &[7, 39, 14],
        ),
        case(
            "declarations in a switch",
            "int pick(int k) {
                switch (k) {
                case 0: int t = 10; k = t;
                case 1: t = 20; k += t; break;
                default: int u = 5; k = u;
                }
                return k;
            }
            void main() { for (int i = 0; i < 3; i++) v[i] = pick(i + zero); }",
            &[30, 21, 5],
        ),
        case(
            "a function that may end without a result",
            "int maybe(int k) { v[1] = 4; if (k > 0) return k; }
            void main() { maybe(zero); v[0] = maybe(zero + 3); }",
            &[3, 4],
        ),
    ]);
}

#[test]
fn specialization_constants() {
    let job = kernel(
        "layout(local_size_x_id = 9) in;
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 1) const float GAIN = 1.5;
        layout(constant_id = 2) const bool FLAG = false;
        layout(constant_id = 3) const int BASE = 4;
        const int NEXT = BASE + 1;
        const ivec3 SIZES = ivec3(COUNT, 0, 0).zyx + ivec3(1);
        const int SIZE = SIZES.z;
        int list[SIZE];
        layout(std430, binding = 1) buffer In { int head, tail[SIZE]; };
        void main() {
            for (int i = 0; i < list.length(); i++) list[i] = i;
            tail = list;
            v[0] = tail[COUNT]; v[1] = int(GAIN * 2.0); v[2] = int(FLAG); v[3] = NEXT; v[4] = int(gl_WorkGroupSize.x);
        }",
    )
    .buffer("In", [0; 8]);
    let set = job.clone().constant("COUNT", 6).constant("GAIN", 4.0).constant("FLAG", 1).constant("BASE", -9);
    check([Case::ints("defaults", job, &[2, 3, 0, 5, 1]), Case::ints("set", set.constant("9", 2), &[6, 8, 1, -8, 2])]);
}

#[test]
fn an_index_out_of_range_harms_nothing_else() {
    let job = kernel(
        "layout(constant_id = 0) const int N = 2;
        const mat2 TABLE[2] = mat2[](mat2(1), mat2(1));
        int global[2] = int[](1, 1);
        void main() {
            int before = 7, list[N], after = 8, far = zero + 4;
            vec3 lanes = vec3(1);
            list[far] = 5; list[-far] = 5; lanes[far] = 1.0;
            v[0] = before; v[1] = after; v[2] = global[-far]; v[3] = int(TABLE[far][far][far] * lanes[far]);
        }",
    );
    check([Case::ints("arrays, matrices and vectors", job, &[7, 8, 1, 1])]);
}

#[test]
fn ldexp_flushes_to_a_signed_zero() {
    let job = kernel(
        "void main() {
            ivec3 bits = floatBitsToInt(ldexp(vec3(0.5, -0.5, 1), ivec3(zero - 126)));
            v[0] = bits.x; v[1] = bits.y; v[2] = bits.z; v[3] = int(ldexp(3.0, zero + 2));
        }",
    );
    check([Case::ints("below and at the least normal", job, &[0, i32::MIN, 1 << 23, 12])]);
}
