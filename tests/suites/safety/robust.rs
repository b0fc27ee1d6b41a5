//! `robust`

use shadebake_tests::{ALL, Job, Options, Outcome, Target, Topology, WITH_POINT_SIZES, metal, values};
use shadebake_translator::{Limit, Robust};

fn only(part: Robust) -> Options {
    Options::new().robust_parts([part])
}

fn kernel(declarations: &str, body: &str) -> Job {
    Job::compute(&format!(
        "#version 450
        layout(std430, binding = 0) buffer Out {{ int v[]; }};
        uniform int low, high, nought;
        {declarations}
        void main() {{ {body} }}"
    ))
    .uniform("low", [-1])
    .uniform("high", [4])
}

/// With the part, every target gives `expected`. Without it, at least one does not.
#[track_caller]
fn makes<T: PartialEq + Clone + std::fmt::Debug>(
    options: Options,
    job: &Job,
    read: impl Fn(&Outcome) -> T,
    expected: T,
) {
    job.clone().options(options).expect(ALL, &read, expected.clone());
    let agrees = |&target: &Target| job.try_run(target).is_ok_and(|outcome| read(&outcome) == expected);
    assert!(!ALL.iter().all(agrees), "the values come out without the transform too");
}

#[track_caller]
fn makes_ints(part: Robust, job: &Job, expected: &[i32]) {
    makes(only(part), job, |outcome| outcome.out::<i32>()[..expected.len()].to_vec(), expected.to_vec());
}

#[test]
fn indices_are_clamped() {
    let job = kernel(
        "layout(std430, binding = 1) buffer In { int items[]; };
        layout(constant_id = 0) const int N = 2;
        int count() { return ++v[7]; }",
        "int a[3] = int[](1, 2, 3); ivec3 w = ivec3(4, 5, 6); int s[N];
        v[0] = a[low]; v[1] = a[high]; v[2] = w[uint(low)]; v[3] = int(mat2(7, 0, 8, 0)[high].x);
        a[high] = 9; v[4] = a[2];
        items[100] = count(); v[5] = items[high] + items[low];
        s[N - 1] = 5; v[6] = s[high];",
    );
    makes_ints(Robust::Indices, &job.buffer("In", [10, 20, 30]), &[1, 3, 6, 8, 9, 11, 5]);
}

#[test]
fn an_index_of_es_100_is_clamped_without_a_function() {
    let job = Job::fragment(
        "#version 100
        precision mediump float;
        uniform vec4 colors[2];
        void main() { for (int i = 1; i < 4; i++) gl_FragColor = colors[i]; }",
    );
    let job = job.uniform("colors", [1, 0, 0, 1, 0, 1, 0, 1]).options(only(Robust::Indices));
    job.expect_color(&[Target::Essl100, Target::Spirv], [0, 255, 0, 255]);
}

#[test]
fn division_is_defined() {
    let job = kernel(
        "",
        "int lowest = high << 29; ivec2 pair = ivec2(7, 8) / ivec2(nought, 2);
        v[0] = 7 / nought; v[1] = 7 % nought; v[2] = lowest / low; v[3] = lowest % low; v[4] = int(9u / uint(nought));
        v[5] = pair.x; v[6] = pair.y; v[7] = (9 % ivec2(high, nought)).x; v[8] = 6 / low;",
    );
    makes_ints(Robust::Division, &job, &[7, 0, i32::MIN, 0, 9, 7, 4, 1, -6]);
}

#[test]
fn locals_start_at_zero() {
    let job = kernel(
        "struct S { int a; ivec2 b[40]; };
        void maybe(out int x, bool sets) { if (sets) x = 5; }",
        "for (int i = 0; i < high; i++) {
            int x; S s; int y = 3;
            maybe(y, i == 0);
            v[i] = x + s.a + s.b[high].y + y;
            x = 1; s.a = 2; s.b[high].y = 4;
        }",
    );
    makes_ints(Robust::Locals, &job, &[5, 0, 0, 0]);
}

#[test]
fn globals_start_at_zero() {
    let job = kernel("int a[50]; ivec2 b; int c = 3;", "a[nought] = b.x = 1; v[0] = a[high] + b.y + c;");
    makes_ints(Robust::Globals, &job, &[3]);
}

#[test]
fn every_function_returns() {
    let job = kernel("ivec2 f(int x) { if (x > 0) return ivec2(x); }", "v[0] = f(high).y; v[1] = f(low).y + 1;");
    makes_ints(Robust::Returns, &job, &[4, 1]);
}

#[test]
fn shared_memory_starts_at_zero() {
    let job = kernel(
        "layout(local_size_x = 2, local_size_y = 2) in; shared int a[9]; shared int b;",
        "uint i = gl_LocalInvocationIndex; int sum = a[2 * i + 1] + a[8] + b;
        barrier();
        a[2 * i + 1] = 1; a[8] = 2; b = 4;
        atomicAdd(v[0], sum + 1);",
    );
    makes_ints(Robust::Shared, &job.groups([8, 1, 1]), &[32]);
}

/// A draw in which `never` is false. Without a value of its own, Mesa gives an output the one that is stored.
fn draw(vertex: &str, fragment: &str) -> Job {
    let head = "#version 450\nuniform bool never;";
    Job::pair(
        &format!("{head} layout(location = 0) in vec4 position_in; out vec4 tint; void main() {{ {vertex} }}"),
        &format!("{head} in vec4 tint; out vec4 color; void main() {{ {fragment} }}"),
    )
    .with(|draw| draw.clear = [0.4; 4])
}

fn first_pixel(outcome: &Outcome) -> Vec<f64> {
    outcome.picture().remove(0)
}

#[test]
fn outputs_start_at_zero() {
    let colour = draw("gl_Position = position_in;", "if (never) color = vec4(1);");
    makes(only(Robust::Outputs), &colour, first_pixel, vec![0.0; 4]);
    let varying = draw("gl_Position = position_in; if (never) tint = vec4(1);", "color = tint;");
    makes(only(Robust::Outputs), &varying, first_pixel, vec![0.0; 4]);
}

#[test]
fn the_position_starts_at_zero() {
    let job = draw("gl_Position += position_in;", "color = vec4(1);");
    makes(only(Robust::Position), &job, first_pixel, vec![255.0; 4]);
    let silent = Job::pair("#version 450\nvoid main() {}", "#version 450\nvoid main() {}");
    let writes = |job: &Job| job.listing(Target::Glsl450).contains("gl_Position = vec4(0.0);");
    assert!(!writes(&silent) && writes(&silent.options(only(Robust::Position))));
}

#[test]
fn the_point_size_is_clamped() {
    let job = Job::pair(
        "#version 450
        void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 0.5; gl_PointSize *= 8.0; if (gl_VertexID == 0) return; }",
        "#version 450\nout vec4 color; void main() { color = vec4(1); }",
    );
    let job = job.size(4, 4).with(|draw| (draw.topology, draw.vertices) = (Topology::Points, 1));
    let lit = |outcome: &Outcome| outcome.picture().iter().filter(|pixel| pixel[0] > 0.0).count();
    job.expect(WITH_POINT_SIZES, lit, 16);
    job.options(only(Robust::PointSize).max([(Limit::PointSize, 2)])).expect(WITH_POINT_SIZES, lit, 4);
}

/// Only Vulkan, with `VK_EXT_depth_range_unrestricted`, stores a depth outside the range.
#[test]
fn the_depth_is_clamped() {
    let job = draw("gl_Position = position_in;", "gl_FragDepth = -3.0; color = vec4(1);");
    let depth = |outcome: &Outcome| outcome.depth.as_ref().unwrap().texel(0, 0);
    makes(only(Robust::FragDepth), &job.with(|draw| draw.depth = true), depth, vec![0.0]);
}

#[test]
fn loops_keep_their_meaning() {
    let job = kernel("", "int i = 0; do { if (++i == 2) continue; v[0] += i; } while (i < high);");
    let bounded = job.clone().options(only(Robust::Loops));
    bounded.expect_ints(ALL, &[8]);
    assert_eq!(bounded.listing(Target::Glsl450), job.listing(Target::Glsl450));
}

/// All 2³² rounds would take minutes, so the counter is given a start of all but six.
#[test]
fn a_loop_ends_when_its_rounds_are_spent() {
    let job = Job::compute(
        "#version 450
        layout(std430, binding = 0) buffer Out { int v[]; };
        void main() { while (v[0] < 100) { v[0]++; continue; } }",
    );
    let rounds = |options: Options| {
        let program = job.clone().options(options).translate(Target::Msl).unwrap();
        let text = program.shaders()[0].msl().unwrap().replace("uint rounds = 0u;", "uint rounds = 4294967289u;");
        let mut run = metal::Run::new(metal::Source::new(&text), job.work.clone());
        run.resources.buffers.insert(0, vec![0; 4]);
        values::<i32>(&metal::run_all(&[run]).remove(0).unwrap().resources.buffers[&0])[0]
    };
    assert_eq!([rounds(only(Robust::Loops)), rounds(Options::new())], [5, 100]);
}

#[test]
fn a_later_stage_reads_the_point_size_as_it_was_written() {
    let vertex = "#version 450\nin vec4 position_in; void main() { gl_Position = position_in; gl_PointSize = 0.2; }";
    let geometry = "#version 450
        layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; out float size;
        void main() {
            for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; size = gl_in[i].gl_PointSize; EmitVertex(); }
        }";
    let fragment = "#version 450\nin float size; out vec4 color; void main() { color = vec4(size); }";
    let job = Job::draw(&[("vert", vertex), ("geom", geometry), ("frag", fragment)]).options(only(Robust::PointSize));
    job.expect_color(&[Target::Spirv, Target::Glsl450], [51; 4]);
}
