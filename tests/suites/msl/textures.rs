//! Every kind of texture and image. The lookups are compared with what OpenGL makes of the source.

use shadebake_tests::{Format, Job, Outcome, Runner, Sampler, Shape, Texture};

use crate::case::{Case, check, compare, kernel};

/// A texture in which every texel tells its place and its level or sample. `ty` is its type in GLSL.
fn texture(ty: &str) -> Texture {
    let has = |part: &str| ty.contains(part);
    let (shape, size) = match has("Array") {
        false if has("1D") => (Shape::D1, [8, 1, 1]),
        true if has("1D") => (Shape::D1Array, [8, 1, 3]),
        false if has("MS") => (Shape::D2Ms, [8, 4, 1]),
        true if has("MS") => (Shape::D2MsArray, [8, 4, 3]),
        false if has("Cube") => (Shape::Cube, [4, 4, 6]),
        true if has("Cube") => (Shape::CubeArray, [4, 4, 12]),
        false if has("Rect") => (Shape::Rect, [8, 4, 1]),
        false if has("Buffer") => (Shape::Buffer, [8, 1, 1]),
        false if has("3D") => (Shape::D3, [8, 4, 4]),
        false => (Shape::D2, [8, 4, 1]),
        true => (Shape::D2Array, [8, 4, 3]),
    };
    let levels = if has("1D") || has("Rect") || has("Buffer") || has("image") { 1 } else { 3 };
    if has("Shadow") {
        let depth = |[x, y, z]: [u32; 3], level: u32| [f64::from((x + 2 * y + 3 * z + 5 * level) % 8) / 8.0; 4];
        return Texture::from_fn(shape, Format::Depth, size, levels, depth).sampler(Sampler::SHADOW);
    }
    let format = match &ty[..2] {
        "is" | "ii" => Format::Rgba32i,
        "us" | "ui" => Format::Rgba32ui,
        _ => Format::Rgba32f,
    };
    Texture::from_fn(shape, format, size, levels, |[x, y, z], level| [x + 10 * y, y, z, level])
}

/// A type, and calls on `s` of that type, with `;` between them. `p` runs from 0 to 1 across the picture, and `r`
/// is a reference for comparisons. A call gives a `vec4`, or something that `vec4` takes.
#[rustfmt::skip]
const LOOKUPS: &[(&str, &str)] = &[
    ("sampler1D", "texture(s, p.x); textureProj(s, vec4(p, 0, 2)); textureLodOffset(s, p.x, 0.0, 2);
        textureGrad(s, p.x, 0.1, 0.1); texelFetchOffset(s, 2, 0, 1); textureSize(s, 0)"),
    ("isampler1DArray", "texture(s, vec2(p.x, 1.4)); textureOffset(s, vec2(p.x, 9), -1); texelFetch(s, ivec2(3, 2), 0);
        textureSize(s, 0), 0, 0"),
    ("sampler1DShadow", "texture(s, vec3(p, r)); textureProjOffset(s, vec4(p, r, 2), 1); textureSize(s, 0)"),
    ("sampler1DArrayShadow", "texture(s, vec3(p.x, 2, r)); textureGrad(s, vec3(p.x, 1, r), 0.0, 0.0);
        textureSize(s, 0), 0, 0"),
    ("sampler2D", "texture(s, p); texture(s, p, 1.0); textureProj(s, vec3(p, 2)); textureLod(s, p, 2.0);
        textureProjGradOffset(s, vec4(p, 9, 2), vec2(0.25, 0), vec2(0), ivec2(1, 0)); texelFetch(s, ivec2(3, 1), 1);
        textureGather(s, p); textureGatherOffset(s, p, ivec2(-1, 1), 1); textureSize(s, 1), textureQueryLevels(s), 0;
        textureGatherOffsets(s, p, ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 1), ivec2(-2, 0)));
        round(textureQueryLod(s, p)), 0, 0"),
    ("usampler2DArray", "texture(s, vec3(p, 1.6)); textureLodOffset(s, vec3(p, -3), 1.0, ivec2(1, 0));
        textureLod(s, vec3(p, 7), 0.0); texelFetchOffset(s, ivec3(1, 2, 2), 0, ivec2(-1, 1));
        textureGather(s, vec3(p, 1), 2); textureSize(s, 2), 0"),
    ("sampler2DShadow", "texture(s, vec3(p, r)); textureProjLod(s, vec4(p, r, 2), 1.0); textureGather(s, p, r);
        textureGradOffset(s, vec3(p, r), vec2(0), vec2(0), ivec2(1)); textureGatherOffset(s, p, r, ivec2(1, 0))"),
    ("sampler2DArrayShadow", "texture(s, vec4(p, 2, r)); textureGather(s, vec3(p, 1), r); textureSize(s, 1), 0"),
    ("sampler3D", "textureLod(s, p.xyx, 1.0); textureProjOffset(s, vec4(p.xyy, 1), ivec3(1, 0, -1));
        textureGrad(s, p.xyx, vec3(0.5, 0, 0), vec3(0)); texelFetch(s, ivec3(1, 2, 3), 0); textureSize(s, 1), 0"),
    ("samplerCube", "textureLod(s, vec3(p, -2), 0.0); textureGrad(s, vec3(2, p), vec3(0), vec3(0));
        textureGather(s, vec3(p.x, 4, p.y)); textureSize(s, 1), 0, 0"),
    ("isamplerCubeArray", "textureLod(s, vec4(p, 2, 1), 1.0); textureLod(s, vec4(-2, p, 5), 0.0); textureSize(s, 0), 0"),
    ("samplerCubeShadow", "textureGrad(s, vec4(p, 2, r), vec3(0), vec3(0)); textureGather(s, vec3(4, p), r)"),
    ("samplerCubeArrayShadow", "texture(s, vec4(p, 4, 1), r); textureGather(s, vec4(4, p, 1), r)"),
    ("sampler2DRect", "texture(s, p * 4.0); textureProjOffset(s, vec3(p * 8.0, 2), ivec2(1, 0));
        textureGrad(s, p * 4.0, vec2(1), vec2(1)); texelFetch(s, ivec2(5, 1)); textureGather(s, p * 4.0);
        textureSize(s), 0, 0"),
    ("sampler2DRectShadow", "texture(s, vec3(p * 4.0, r)); textureGather(s, p * 4.0, r)"),
    ("usamplerBuffer", "texelFetch(s, 5); textureSize(s)"),
    ("sampler2DMS", "texelFetch(s, ivec2(3, 1), 2); textureSize(s), textureSamples(s), 0"),
    ("sampler2DMSArray", "texelFetch(s, ivec3(3, 1, 2), 3); textureSize(s), 0"),
];

#[test]
fn lookups_agree_with_opengl() {
    let job = |&(ty, calls): &(&str, &str)| {
        let calls: Vec<&str> = calls.split(';').collect();
        let store = |(at, call): (usize, &&str)| format!("v[{at} * 8 + pixel] = vec4({call});\n");
        let stores: String = calls.iter().enumerate().map(store).collect();
        let text = format!(
            "#version 450
            layout(location = 0) in vec2 uv;
            layout(binding = 1) uniform {ty} s;
            layout(std430, binding = 0) buffer Out {{ vec4 v[{}]; }};
            void main() {{
                vec2 p = uv + 0.02;
                float r = 0.45;
                int pixel = int(uv.x * 4.0) + 4 * int(uv.y * 2.0);
                {stores}
            }}",
            8 * calls.len()
        );
        Job::fragment(&text).size(4, 2).texture("s", texture(ty))
    };
    let (names, jobs): (Vec<&str>, Vec<Job>) = LOOKUPS.iter().map(|row| (row.0, job(row))).unzip();
    compare(&names, &jobs, &[(Runner::Source, &jobs)], |outcome| {
        outcome.out::<f32>().into_iter().map(f64::from).collect()
    });
}

#[test]
fn images_agree_with_opengl() {
    let places = [
        ("image1D", "5"),
        ("iimage1DArray", "ivec2(5, 2)"),
        ("uimage2D", "ivec2(5, 2)"),
        ("image2DRect", "ivec2(5, 2)"),
        ("image2DArray", "ivec3(5, 2, 1)"),
        ("image3D", "ivec3(5, 2, 3)"),
        ("imageCube", "ivec3(1, 2, 4)"),
        ("imageCubeArray", "ivec3(1, 2, 10)"),
        ("imageBuffer", "5"),
    ];
    let job = |(ty, place): (&str, &str)| {
        let format = ["rgba32", &ty[..ty.find("image").unwrap()].replace('u', "ui")].concat();
        let format = if format.ends_with('i') { format } else { format + "f" };
        let text = format!(
            "layout({format}, binding = 1) uniform {ty} s;
            void main() {{
                imageStore(s, {place}, imageLoad(s, {place}).wzyx + imageLoad(s, {place} - 1));
                v[0] = int(imageLoad(s, {place}).w);
                v[1] = int(length(imageSize(s) * 100.0));
            }}"
        );
        kernel(&text).buffer("Out", [0; 2]).texture("s", texture(ty))
    };
    let read = |outcome: &Outcome| {
        outcome.out::<i32>().into_iter().map(f64::from).chain(outcome.images["s"].components()).collect()
    };
    let jobs = places.map(job);
    compare(&places.map(|(ty, _)| ty), &jobs, &[(Runner::Source, &jobs)], read);
}

#[test]
fn ways_to_reach_a_texture() {
    let plain = |value: u32| Texture::new(Shape::D2, Format::R32f, [2, 1, 1], [value, value + 2]);
    check([
        Case::ints(
            "arrays, structs and parameters",
            kernel(
                "struct Layer { float gain; sampler2D image; };
                uniform Layer layers[2];
                layout(binding = 4) uniform sampler2D grid[2][2];
                int fetch(sampler2D image) { return int(texelFetch(image, ivec2(1, 0), 0).x); }
                int read(Layer layer) { return fetch(layer.image) + int(layer.gain * texture(layer.image, vec2(0)).x); }
                int second(sampler2D row[2]) { return fetch(row[1]); }
                void main() { v[0] = read(layers[zero + 1]); v[1] = second(grid[zero + 1]); v[2] = fetch(grid[0][1]); }",
            )
            .uniform("layers[1].gain", [10])
            .texture("layers[0].image", plain(1))
            .texture("layers[1].image", plain(2))
            .texture("grid[0][0]", plain(3))
            .texture("grid[0][1]", plain(4))
            .texture("grid[1][0]", plain(5))
            .texture("grid[1][1]", plain(6)),
            &[24, 8, 6],
        ),
        Case::ints(
            "separate samplers",
            kernel(
                "layout(binding = 1) uniform texture2D image;
                layout(binding = 2) uniform sampler samplers[2];
                int read(texture2D t, sampler s) { return int(texture(sampler2D(t, s), vec2(0.5)).x); }
                void main() { v[0] = read(image, samplers[0]); v[1] = read(image, samplers[zero + 1]); }",
            )
            .texture("image", plain(4))
            .sampler("samplers[1]", Sampler::LINEAR),
            &[6, 5],
        ),
        Case::ints(
            "one texture that is compared and read",
            kernel(
                "layout(binding = 1) uniform texture2D depth;
                layout(binding = 2) uniform sampler plain;
                layout(binding = 3) uniform samplerShadow shadow;
                void main() {
                    v[0] = int(texture(sampler2DShadow(depth, shadow), vec3(0.5, 0.5, 0.2)));
                    v[1] = int(texture(sampler2D(depth, plain), vec2(0.5)).x * 8.0);
                }",
            )
            .texture("depth", Texture::new(Shape::D2, Format::Depth, [1; 3], [0.25]))
            .sampler("shadow", Sampler::SHADOW),
            &[1, 2],
        ),
        Case::ints(
            "atomics on an image",
            kernel(
                "layout(r32i, binding = 1) uniform iimage2DArray image;
                void main() {
                    ivec3 at = ivec3(0, 0, 1);
                    v[0] = imageAtomicAdd(image, at, 5); v[1] = imageAtomicCompSwap(image, at, 0, 1);
                    v[2] = imageAtomicCompSwap(image, at, 7, -4); v[3] = imageAtomicMin(image, at, -9);
                    v[4] = imageAtomicExchange(image, at, 0);
                }",
            )
            .texture("image", Texture::new(Shape::D2Array, Format::R32i, [1, 1, 2], [1, 2])),
            &[2, 7, 7, -4, -9],
        ),
    ]);
}

#[test]
fn a_thread_reads_what_it_wrote() {
    let image = |value: i32| Texture::new(Shape::D2, Format::R32i, [1; 3], [value]);
    let job = kernel(
        "layout(r32i, binding = 1) uniform iimage2D images[2];
        layout(r32i, binding = 3) uniform iimage2D counts;
        int load(iimage2D image) { return imageLoad(image, ivec2(0)).x; }
        void main() {
            imageStore(images[zero + 1], ivec2(0), ivec4(load(images[0]) + 1));
            v[0] = load(images[1]);
            imageStore(counts, ivec2(0), ivec4(7));
            v[1] = imageAtomicAdd(counts, ivec2(0), 2);
            v[2] = load(counts);
        }",
    );
    let job = job.texture("images[0]", image(4)).texture("images[1]", image(0)).texture("counts", image(0));
    check([Case::ints("stores and atomics", job, &[5, 7, 9])]);
}

#[test]
fn gathers_reach_past_metals_offsets() {
    let texture = Texture::from_fn(Shape::D2, Format::Rgba32i, [64, 64, 1], 1, |[x, y, _], _| [x + 100 * y, x, y, 0]);
    let job = kernel(
        "layout(binding = 1) uniform isampler2D s;
        layout(constant_id = 0) const int COMPONENT = 0;
        void main() {
            vec2 middle = vec2(0.5);
            v[0] = textureGatherOffset(s, middle, ivec2(-32 + 1, 20)).w;
            v[1] = textureGatherOffset(s, middle, ivec2(zero + 8, -9)).w;
            v[2] = textureGatherOffset(s, middle, ivec2(zero + 7, -8)).w;
            v[3] = textureGatherOffsets(s, middle, ivec2[](ivec2(0), ivec2(1, 31), ivec2(0), ivec2(0))).y;
            v[4] = textureGatherOffset(s, middle, ivec2(1, 2), COMPONENT).w;
        }",
    );
    let job = job.texture("s", texture).constant("COMPONENT", 2);
    check([Case::ints("constant, computed and four", job, &[5100, 2239, 2338, 6232, 33])]);
}
