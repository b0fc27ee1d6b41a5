//! What WGSL defines holds in every target.

use shadebake_tests::{ALL, Format, Job, Shape, Target, Texture};
use shadebake_translator::Source;

use crate::wgsl;

/// A kernel that gives its values to `put`. `z` is 0, though no compiler knows.
fn kernel(globals: &str, body: &str) -> Job {
    wgsl(&format!(
        "@group(0) @binding(0) var<storage, read_write> Out: array<i32>;
        var<private> count: u32;
        fn put(value: i32) {{ Out[count] = value; count++; }}
        {globals}
        @compute @workgroup_size(1) fn run() {{ let z = Out[99]; let u = u32(z); let f = f32(z); {body} }}"
    ))
}

/// The targets that we write. The target `wgsl` is the text itself.
const WRITTEN: &[Target] = &[Target::Spirv, Target::Glsl450, Target::Essl310, Target::Msl];

#[test]
fn variables_start_at_zero() {
    let globals = "var<workgroup> tile: array<i32, 40>; var<private> own: vec2i; var<workgroup> tally: atomic<i32>;";
    let body = "var a: array<i32, 3>; put(a[z] + tile[39 + z] + own.y + atomicLoad(&tally));
        for (var i = 0; i < 2; i++) { var fresh: i32; fresh += 5; put(fresh); }";
    kernel(globals, body).expect_ints(ALL, &[0, 5, 5]);
}

#[test]
fn an_index_stays_in_range() {
    let body = "var a = array(1, 2, 3); var v = vec2(4, 5); put(a[z + 70]); put(v[u + 9]); a[z + 3] = 9; put(a[2]);";
    kernel("", body).expect_ints(WRITTEN, &[3, 5, 9]);
}

#[test]
fn division_shifts_and_conversions_are_defined() {
    let body = "put(7 / z); put(7 % z); put((z - 2147483647 - 1) / (z - 1)); put((z - 7) % 3);
        put(1i << (u + 33)); put((z - 8) >> (u + 65));
        put(i32(f + 1e20)); put(i32(f - 1e20)); put(i32(u32(f - 5))); put(i32((f - 7) % 3)); put(i32(round(f + 2.5)));
        put(clamp(z, z + 5, z + 2));";
    kernel("", body).expect_ints(WRITTEN, &[7, 0, i32::MIN, -1, 2, -4, 2_147_483_520, i32::MIN, 0, -1, 2, 2]);
}

#[test]
fn functions_of_bits_take_any_argument() {
    let body = "put(countLeadingZeros(z)); put(countTrailingZeros(z)); put(countLeadingZeros(z - 1));
        put(extractBits(z - 1, u + 30, u + 9)); put(i32(extractBits(~u, u + 30, u + 9))); put(insertBits(z, 7, u + 40, 2));
        put(unpack4xI8(u + 0x80ff).y); put(i32(pack4xU8Clamp(vec4(u + 300, 1, 0, 0)))); put(dot(vec2(z + 2, 3), vec2(4, 5)));
        put(dot4I8Packed(u + 0x02ff, 0x0305)); put(frexp(f + 8).exp); put(i32(modf(f - 2.5).whole));";
    kernel("", body).expect_ints(ALL, &[32, 32, 0, -1, 3, 0, -128, 511, 23, 1, 4, -2]);
}

#[test]
fn a_pointer_is_its_variable() {
    let globals = "var<private> pair: array<i32, 2>;
        fn bump(p: ptr<function, i32>) -> i32 { *p += 1; return *p; }
        fn both(p: ptr<private, i32>) -> i32 { *p = 4; return pair[1]; }";
    let body =
        "var a = array(1, 2); let before = a[1]; put(bump(&a[z + 1]) + a[1]); put(before); put(both(&pair[z + 1]));";
    kernel(globals, body).expect_ints(WRITTEN, &[6, 2, 4]);
}

#[test]
fn loops_and_switches_keep_their_order() {
    let body = "var i = z;
        loop { let old = i; switch i { case 0, 2: { continue; } default: { put(i); } } continuing { i = old + 1; break if old == 3; } }
        put(i);";
    kernel("", body).expect_ints(ALL, &[1, 3, 4]);
}

#[test]
fn a_texel_is_loaded_from_inside_its_texture() {
    let globals = "@group(0) @binding(1) var picture: texture_2d<f32>;";
    let job = kernel(globals, "put(i32(textureLoad(picture, vec2(z + 50, -3), 0).r * 255 + 0.5));");
    let picture = Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], [10, 0, 0, 0, 20, 0, 0, 0]);
    job.texture("picture", picture).expect_ints(WRITTEN, &[20]);
}

#[test]
fn overrides_can_be_set() {
    let globals =
        "@id(0) override count_of = 2; override gain = 1.5; override twice = 2 * count_of; override half = gain / 2;
        var<private> start = half * 8; var<workgroup> tile: array<i32, twice>;";
    let job = kernel(globals, "tile[twice - 1] = 3; put(twice + tile[twice - 1]); put(i32(start));");
    job.expect_ints(ALL, &[7, 6]);
    job.constant("count_of", 5).constant("gain", 4).expect_ints(&[Target::Spirv, Target::Glsl450], &[13, 16]);
}

#[test]
fn a_name_may_start_with_gl() {
    let globals = "struct gl_PerVertex { gl_Position: i32 } var<private> gl_Position: gl_PerVertex;
        fn gl_1(gl_In: i32) -> i32 { return gl_In + gl_Position.gl_Position; }";
    kernel(globals, "gl_Position.gl_Position = z + 2; put(gl_1(3));").expect_ints(WRITTEN, &[5]);
}

/// Every other column discards, in a function that then goes on.
fn striped(before: &str, after: &str) -> Job {
    let shader = format!(
        "@group(0) @binding(0) var<storage, read_write> Out: array<i32>;
        fn clipped(x: f32) -> f32 {{ if i32(x) % 2 == 1 {{ discard; return x * 3; }} return x * 2; }}
        @fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            {before}  let x = clipped(at.x);  {after}
            Out[i32(at.x)] = i32(slope * 2);
            return vec4f(1);
        }}"
    );
    let mut job = Job::fragment("").size(2, 2);
    job.sources[1] = Source::new("test.wgsl", shader);
    job.buffer("Out", [9; 2])
}

#[test]
fn a_discarded_pixel_runs_on_for_its_neighbours_and_writes_nothing() {
    let job = striped("", "let slope = dpdx(x);");
    for target in [Target::Spirv, Target::Glsl450, Target::Essl310, Target::Msl, Target::Hlsl60] {
        let outcome = job.run(target);
        assert_eq!(outcome.out::<i32>()[..2], [7, 9], "{target}");
        assert_eq!(outcome.picture()[..2], [[255.0; 4], [0.0; 4]], "{target}");
    }
}

#[test]
fn a_discard_that_no_derivative_follows_stays_where_it_is() {
    let job = striped("let slope = dpdx(at.x);", "");
    assert!(!job.listing(Target::Glsl450).contains("discarded"));
    assert_eq!(job.run(Target::Glsl450).out::<i32>()[..2], [2, 9]);
}
