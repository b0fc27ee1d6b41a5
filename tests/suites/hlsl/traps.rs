//! Where HLSL or its compilers would give other values than GLSL, or refuse the text.

use shadebake_tests::Target::{Hlsl50, Hlsl60, Hlsl62, Spirv, Wgsl};
use shadebake_tests::direct3d::Compilation;
use shadebake_tests::{Job, ShaderModel};

use crate::{MODELS, kernel, texel};

/// `z` is a zero that no compiler knows, and `v` takes the values.
fn ints(declarations: &str, body: &str) -> Job {
    let common = "layout(std430, binding = 0) buffer Out { int v[]; };\nuniform int z;";
    kernel(&format!("{declarations}\n{common}"), body).uniform("z", [0])
}

fn text(job: &Job, model: ShaderModel) -> String {
    let program = job.validate(model.target()).unwrap_or_else(|failure| panic!("{failure}"));
    program.shaders().iter().filter_map(|shader| shader.hlsl(model)).collect()
}

#[test]
fn matrices_that_are_not_square_keep_their_columns() {
    let body = "mat2x3 m = mat2x3(1 + z, 2, 3, 4, 5, 6);
        vec3 a = m * vec2(1, 10);  vec2 b = vec3(1, 10, 100) * m;  mat3 c = m * transpose(m);
        m[z + 1][z + 2] = 9;
        v[0] = int(a.z);  v[1] = int(b.y);  v[2] = int(c[2][1]);  v[3] = int(m[1].z);  v[4] = int(mat3(m)[2][2]);";
    ints("", body).expect_ints(MODELS, &[63, 654, 36, 9, 1]);
}

#[test]
fn functions_of_the_same_name_keep_glsls_meaning() {
    let body = "float x = z - 7.5;
        v[0] = int(mod(x, 2) * 2);  v[1] = int(sign(x) / 2 * 4);  v[2] = (z - 8) >> uint(z + 1);  v[3] = findMSB(z - 8);
        v[4] = int(isnan(intBitsToFloat(0x7fc00000 + z)));  v[5] = int(tanh(z + 200.0));
        v[6] = int(faceforward(vec2(1, 0), vec2(z, 1), vec2(1, z)).x);";
    ints("", body).expect_ints(MODELS, &[1, -2, -4, 2, 1, 1, -1]);
}

#[test]
fn signed_arithmetic_wraps() {
    let job = ints("", "int n = z + 0x7fffffff;  v[0] = int(n + 1 > n);  v[1] = n * 2 / 2;");
    job.expect_ints(MODELS, &[0, -1]);
    // Only DXIL's optimiser would fold the comparison, and the values come through DXC's SPIR-V.
    assert!(text(&job, ShaderModel::Hlsl60).contains("int(uint(n) + 1u) > n"));
}

#[test]
fn a_guard_holds_in_both_editions_of_hlsl() {
    let steps = "int steps(int n) { int count = 0; while (n != 1) { n /= 2; count++; } return count; }";
    let body = "v[0] = z > 0 && steps(z) > 2 ? 1 : 2;  v[1] = z > 0 ? steps(z) : 3;
        ivec2 picked = mix(ivec2(4, 5), ivec2(6, 7), equal(ivec2(z), ivec2(0, 1)));  v[2] = picked.x;  v[3] = picked.y;";
    let job = ints(steps, body);
    job.expect_ints(MODELS, &[2, 3, 6, 5]);
    let program = job.translate(Hlsl60).unwrap();
    for edition in ["2018", "2021"] {
        let compilation = Compilation::of(&program.shaders()[0], ShaderModel::Hlsl60).with(["-HV", edition]);
        compilation.compile_cleanly().unwrap();
    }
}

#[test]
fn a_counter_ends_with_its_loop() {
    let body = "int i = 7 + z;  if (z == 0) { for (int i = 0; i < z + 3; i++) v[1] += i;  v[0] = i; }";
    ints("", body).expect_ints(MODELS, &[7, 3]);
}

#[test]
fn fxc_takes_dynamic_stores_and_every_switch() {
    let body = "Stack s = Stack(int[3](1, 2, 3));  s.items[z + 1] = 8;  v[0] = s.items[z + 1] + s.items[z];
        ivec3 w = ivec3(1);  w[z + 2] = 5;  v[1] = w.z;
        for (int i = z; i < 3; i++) switch (i) { case 0: continue; case 1: v[2] += 10; default: v[2] += 1; }
        switch (z) { default: v[3] = 4; }";
    ints("struct Stack { int items[3]; };", body).expect_ints(MODELS, &[9, 5, 12, 4]);
}

#[test]
fn an_index_that_unrolling_puts_out_of_range_compiles() {
    for test in ["i < 4", "uint(i) < 4u"] {
        let body =
            format!("int two[2] = int[](z + 1, z + 2);  for (int i = 0; {test}; i++) if (i < z + 2) v[0] += two[i];");
        ints("", &body).expect_ints(MODELS, &[3]);
    }
}

#[test]
fn a_shared_variable_that_nothing_writes_compiles() {
    ints("shared ivec2 unset;", "v[0] = 1;  if (z > 0) v[1] = v[unset.x];").expect_ints(MODELS, &[1, 0]);
}

#[test]
fn an_index_that_folding_puts_out_of_range_compiles() {
    let body = "vec2 far = vec2(-3, 7);  mat2 m = mat2(z + 1);  v[0] = 1;  if (z > 0) v[1] = int(m[int(far.y)].x);";
    ints("", body).expect_ints(MODELS, &[1, 0]);
}

#[test]
fn a_global_may_be_copied_to_itself() {
    let declarations = "struct Pose { mat4 m; } pose;  void keep(inout Pose own) {}";
    ints(declarations, "keep(pose);  v[0] = 3;").expect_ints(MODELS, &[3]);
}

#[test]
fn a_precise_product_underflows() {
    let body = "precise float small = (abs(float(z)) + 1e-20) * 1e-30;  v[0] = small > 0 ? 1 : 2;";
    ints("", body).expect_ints(MODELS, &[2]);
}

#[test]
fn all_invocations_may_store_into_one_of_several_blocks() {
    let shader = "#version 450
        layout(local_size_x = 1, local_size_y = 4) in;
        layout(std430, binding = 0) buffer Out { int v; } all[2];
        void main() { all[gl_GlobalInvocationID.x].v = 4; }";
    MODELS.iter().for_each(|&model| drop(Job::compute(shader).validate(model).unwrap()));
}

#[test]
fn a_loop_that_never_ends_compiles() {
    for body in [
        "if (z > 0) for (;;) v[1]++;",
        "int i = 0; if (z > 0) while (i < 9) { if (i == 0) continue; i++; }",
        "if (z > 0) for (int i = 0; i < 9; i *= 1) v[1]++;",
        "if (z > 0) for (int i = 0, j = 0; i < 9; j++) v[1] += j;",
    ] {
        ints("", &format!("v[0] = 1; {body}")).expect_ints(MODELS, &[1]);
    }
}

#[test]
fn all_invocations_may_store_at_one_address() {
    let shader = "#version 450
        layout(local_size_x = 4) in;
        layout(std430, binding = 0) buffer Out { int v[]; };
        shared uint last;
        void main() { last = gl_LocalInvocationIndex;  barrier();  v[0] = int(last < 4); }";
    Job::compute(shader).expect_ints(MODELS, &[1]);
}

#[test]
fn all_invocations_may_store_one_texel() {
    for value in ["7u", "gl_LocalInvocationIndex / 4u + 7u"] {
        let job = Job::compute(&format!(
            "#version 450
            layout(local_size_x = 4) in;
            layout(r32ui, binding = 1) uniform uimage2D image;
            void main() {{ imageStore(image, ivec2(gl_WorkGroupID.xy), uvec4({value})); }}"
        ));
        job.validate(Hlsl50).unwrap();
    }
}

#[test]
fn doubles_keep_their_precision() {
    let body = "double big = 4503599627370495.5lf + z;  int e;
        v[0] = int((big - floor(big)) * 2);  v[1] = int(ceil(-big) + 4503599627370490.0lf);
        v[2] = int((sqrt(2.0lf + z) - 1.41421356237lf) * 1e13lf);  v[3] = int(frexp(big, e) > 0.99) * e;
        v[4] = int(length(dvec2(3e200lf, z) / 1e190lf) / 1e10lf + 0.5);  v[5] = int(roundEven(2.5lf + z));";
    ints("", body).expect_ints(&[Spirv, Hlsl50, Hlsl60], &[1, -5, 30, 52, 3, 2]);
}

#[test]
fn bytes_wrap_and_leave_their_neighbours_alone() {
    let declarations = "#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
        layout(std430, binding = 1) buffer Bytes { int8_t b[4]; };";
    let body = "b[1] = int8_t(z + 100) + b[2];  v[0] = b[0];  v[1] = b[1];  v[2] = b[3];
        v[3] = int(uint8_t(z + 200) * uint8_t(2));  v[4] = bitCount(int8_t(z - 1));";
    ints(declarations, body).buffer("Bytes", [0xfe64_0701u32]).expect_ints(MODELS, &[1, -56, -2, 144, 8]);
}

#[test]
fn wide_and_narrow_integers_keep_their_bits() {
    let body =
        "int64_t wide = (int64_t(z + 3) << 33) - 1;  ivec2 halves = unpack32(wide);  v[0] = halves.x;  v[1] = halves.y;
        v[2] = pack32(i16vec2(z + 1, -1));  v[3] = int(float16_t(z + 1.5) * 2.0hf);";
    let job = ints("#extension GL_EXT_shader_explicit_arithmetic_types : require", body);
    job.expect_ints(&[Spirv, Hlsl62], &[-1, 5, -65535, 3]);
}

#[test]
fn floats_add_atomically() {
    let shader = "#version 450
        #extension GL_EXT_shader_atomic_float : require
        layout(local_size_x = 8) in;
        layout(std430, binding = 0) buffer Out { float sum; };
        void main() { atomicAdd(sum, 0.5 * gl_LocalInvocationIndex); }";
    Job::compute(shader).expect_floats(MODELS, &[14.0], 0.0);
}

#[test]
fn push_constants_keep_their_bytes_under_dynamic_indices() {
    let block = "layout(push_constant) uniform Push { float weights[3]; mat2 m; } push;";
    let job = ints(block, "v[0] = int(push.weights[z + 2]);  v[1] = int(push.m[z + 1].x);");
    job.buffer("Push", [1f32, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 7.0]).expect_ints(MODELS, &[3, 6]);
}

#[test]
fn derivatives_may_stand_in_any_loop() {
    let shader = "#version 450
        layout(binding = 0) uniform sampler2D map;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(0); while (color.x < 0.9) color += texture(map, gl_FragCoord.xy + color.xy); }";
    Job::fragment(shader).texture("map", texel(0.25)).expect_color(MODELS, [255; 4]);
}

#[test]
fn a_discard_ends_a_loop_that_has_no_other_end() {
    let shader = "#version 450
        uniform int z;
        layout(location = 0) out vec4 color;
        void leave() { discard; }
        void main() { color = vec4(1); int i = z; while (i != 1) { if (i == 4) leave(); i += 2; } }";
    Job::fragment(shader).uniform("z", [0]).expect_color(MODELS, [0; 4]);
}

#[test]
fn names_stay_unless_hlsl_needs_them() {
    let declarations = "float lerp(float pass) { return pass * 2; }\nstruct Pair { int line; int distance; };";
    let body = "float frac = fract(z + 1.5);  float step = lerp(frac);  Pair Texture = Pair(3, 4);
        v[0] = int(step);  v[1] = Texture.line + Texture.distance;";
    let job = ints(declarations, body);
    job.expect_ints(MODELS, &[1, 7]);
    let text = text(&job, ShaderModel::Hlsl60);
    for kept in ["float frac_ = frac(", "float step = lerp_(frac_);", "int distance;"] {
        assert!(text.contains(kept), "{kept} is not in\n{text}");
    }
}

#[test]
fn a_sample_that_no_texture_has_still_compiles() {
    let text = "#version 450
        layout(binding = 0) uniform sampler2DMS all;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(all, ivec2(0), -1) + texelFetch(all, ivec2(0), 64); }";
    Job::draw(&[("frag", text)]).validate(Hlsl50).unwrap();
}

#[test]
fn a_dropped_result_draws_no_warning() {
    let text = "#version 450
        #extension GL_KHR_shader_subgroup_vote : require
        layout(local_size_x = 4) in;
        void main() { subgroupAllEqual(gl_LocalInvocationIndex); }";
    Job::compute(text).validate(Hlsl60).unwrap();
}

#[test]
fn a_function_that_never_runs_may_cast_buffer_references() {
    let text = "#version 450
        #extension GL_EXT_buffer_reference_uvec2 : require
        layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Far { int n; };
        uvec2 unused(uvec2 address) { return uvec2(Far(address)); }
        void main() {}";
    for target in [Hlsl60, Wgsl] {
        Job::compute(text).validate(target).unwrap();
    }
}

#[test]
fn what_the_compilers_would_refuse_is_refused_first() {
    let wide = "#version 450
        #extension GL_ARB_gpu_shader_int64 : require
        layout(constant_id = 0) const int base = 4;
        const int halved = base >> 1l;
        layout(location = 0) out int number;
        void main() { number = halved; }";
    let many = "#version 450
        layout(points, invocations = 33) in;
        layout(points, max_vertices = 1) out;
        void main() { EmitVertex(); }";
    for (stage, text, words) in [("frag", wide, "hlsl60"), ("geom", many, "32 invocations")] {
        let errors = Job::draw(&[(stage, text)]).translate(Hlsl50).unwrap_err();
        assert!(errors.to_string().contains(words), "{errors}");
    }
}
