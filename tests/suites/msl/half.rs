//! The option `half`. A `half` holds 2048 and 2050, and nothing between.

use shadebake_tests::{Format, Job, Options, Shape, Target, Texture};

use crate::case::{Case, check};

fn shader(declarations: &str, statements: &str) -> Job {
    let text = format!(
        "#version 310 es
        precision mediump float;
        uniform float odd; uniform highp float exact; out highp vec4 color; {declarations}
        void main() {{ color = vec4(0); {statements}; }}"
    );
    let job = Job::fragment(&text).targets(&[Format::Rgba32f]);
    job.uniform("odd", [2049]).uniform("exact", [2049]).options(Options::new().half(true))
}

#[test]
fn only_relaxed_values_lose_bits() {
    let locals = "float low = odd; highp float high = exact; color.xyz = vec3(low, high, exact * 1.0); color.w = high";
    let picture = Texture::new(Shape::D2, Format::Rgba32f, [1; 3], [2049, 2, 3, 4]);
    check([
        Case::picture("the default is exact", shader("", locals).options(Options::new()), &[2049.0; 4]),
        Case::picture("variables", shader("", locals), &[2048.0, 2049.0, 2049.0, 2049.0]),
        Case::picture(
            "an operation has the highest precision of its operands",
            shader("", "float one = odd / odd; color.x = odd + one - odd; color.y = exact + one; color.z = one * 3.0"),
            &[0.0, 2050.0, 3.0],
        ),
        Case::picture(
            "parameters, results and `out` arguments",
            shader(
                "float same(float x) { return x; } highp float wide(highp float x) { return x; }
                void split(vec2 v, out float x, inout vec2 y) { x = v.x; y += v; }",
                "float x; vec2 y = vec2(1); split(vec2(3, 4), x, y); color = vec4(0, wide(exact), x, y.y); color.x = same(exact)",
            ),
            &[2048.0, 2049.0, 3.0, 5.0],
        ),
        Case::picture(
            "matrices, arrays and structs",
            shader(
                "struct S { vec2 v; };",
                "float one = odd / odd; mat2 m = mat2(one, 2, 3, 4); float list[2] = float[](one, 5.0); S s = S(m * vec2(one));
                m[1].x += list[1]; color = vec4(s.v, m[1].x, determinant(inverse(mat2(2.0 * one))))",
            ),
            &[4.0, 6.0, 8.0, 0.25],
        ),
        Case::picture(
            "built-in functions",
            shader(
                "",
                "float one = odd / odd, whole; vec3 far = vec3(300.0 * one, 400, 0);
                color = vec4(length(far), normalize(far).x, mix(one, 3.0, 0.5) + mod(5.0 * one, 3.0), modf(2.5 * one, whole));
                color.w += whole + float(floatBitsToUint(one) >> 24)",
            ),
            &[500.0, 0.6, 4.0, 65.5],
        ),
        Case::picture(
            "a constant that a `half` cannot hold",
            shader("", "float one = odd / odd; color.x = one * 1e5; color.y = (one * 1e-9) * 1e9"),
            &[1e5, 1.0],
        ),
        Case::picture(
            "textures",
            shader("uniform sampler2D s;", "vec2 at = vec2(odd); vec4 texel = texture(s, at); color = texel * 2.0")
                .texture("s", picture),
            &[4096.0, 4.0, 6.0, 8.0],
        ),
    ]);
}

#[test]
fn the_interface_stays_as_it_is() {
    let job = shader("in vec2 uv;", "vec2 twice = uv * odd; color.xy = twice");
    let [half, exact] = [job.clone(), job.options(Options::new())].map(|job| job.translate(Target::Msl).unwrap());
    assert!(half.msl().unwrap().contains("half2 twice") && !exact.msl().unwrap().contains("half"));
    assert_eq!(half.shaders()[1].reflection(), exact.shaders()[1].reflection());
}
