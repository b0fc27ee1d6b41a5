//! The image functions (GLSL 4.60, 8.12), compared with their source text on OpenGL.

use std::sync::LazyLock;

use shadebake_tests::{Format, Job, Outcome, Random, Runner, Shape, Target, run_all};

use crate::call::{NEVER, Reach, Scalar, Type, since};
use crate::differential::conclude;
use crate::textures::{KINDS, Kind};

/// The formats with four components and with one.
const FORMATS: [(Scalar, Format, Format, &str); 3] = [
    (Scalar::Float, Format::Rgba32f, Format::R32f, "f"),
    (Scalar::Int, Format::Rgba32i, Format::R32i, "i"),
    (Scalar::Uint, Format::Rgba32ui, Format::R32ui, "ui"),
];

struct Case {
    name: String,
    reach: Reach,
    job: Job,
    expected: Outcome,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    KINDS
        .into_iter()
        .flat_map(|kind| [load_and_store(kind), atomics(kind, &FORMATS[1..]), atomics(kind, &FORMATS[..1])])
        .collect()
});

/// A compute shader that runs `body` for eight texels. `AT` there is a texel's place, and `put` records a result.
fn case(what: &str, kind: Kind, reach: Reach, images: &[(String, String, Format)], body: &str) -> Case {
    let name = format!("{what} image{}", kind.name);
    let place = Type::vector(Scalar::Int, (kind.axes + usize::from(kind.is_array())).min(3));
    let declare = |(at, (declaration, name, _)): (usize, &(String, String, Format))| {
        format!("layout(binding = {at}, {declaration}{} {name};\n", kind.name)
    };
    let text = format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 6) readonly buffer In {{ ivec4 places[8]; ivec4 values[8]; }};
        layout(std430, binding = 7) writeonly buffer Out {{ ivec4 results[]; }};
        {}
        #define AT {place}(places[i]){}
        #define put(value) results[count++] = ivec4(value)
        void main() {{
            int count = 0;
            for (int i = 0; i < 8; i++) {{ {body} }}
        }}",
        images.iter().enumerate().map(declare).collect::<String>(),
        if kind.is_multisampled() { ", places[i].w" } else { "" },
    );
    let mut random = Random::seeded(&name);
    let [width, height, depth] = kind.size;
    let lengths = if kind.shape == Shape::D1Array { [width, depth, 1, 1] } else { [width, height, depth, 4] };
    let mut numbers: Vec<i32> =
        lengths.repeat(8).iter().map(|&length| (random.bits() as u32 % length) as i32).collect();
    numbers.extend((0..32).map(|_| random.bits() as i32));
    let job = Job::compute(&text).buffer("In", numbers).buffer("Out", [0; 4 * 8 * 32]);
    let job = images.iter().fold(job, |job, (_, name, format)| job.texture(name, kind.texture(*format, 1)));
    let expected = job.run(Runner::Source);
    assert!(expected.buffer::<i32>("Out").iter().filter(|&&result| result != 0).count() > 32, "{name} reads nothing");
    // Neither GLSL ES nor Metal writes to multisample images.
    let reach = reach.and(kind.reach).and_if(kind.is_multisampled(), since(NEVER, 450).and(Reach::NOT_METAL));
    // HLSL has no atomics on them, and DXC cannot give their size in SPIR-V.
    let reach = reach.and_if(kind.is_multisampled(), Reach::in_hlsl(NEVER));
    Case { name, reach, job, expected }
}

fn load_and_store(kind: Kind) -> Case {
    let mut images = Vec::new();
    let mut body = String::new();
    for (scalar, format, _, suffix) in FORMATS {
        let prefix = scalar.prefix();
        for (access, name) in [("readonly", "from"), ("writeonly", "to")] {
            images.push((format!("rgba32{suffix}) {access} uniform {prefix}image"), format!("{prefix}{name}"), format));
        }
        let padding = ", 0".repeat(4 - kind.sides());
        body += &format!(
            "put(imageLoad({prefix}from, AT));
            imageStore({prefix}to, AT, {prefix}vec4(values[i] >> 8));
            put(ivec4(imageSize({prefix}from){padding}));
            put(ivec4(imageSize({prefix}to){padding}));\n"
        );
        if kind.is_multisampled() {
            body += &format!("put(imageSamples({prefix}from));\n");
        }
    }
    case("loads and stores of", kind, since(310, 430), &images, &body)
}

fn atomics(kind: Kind, formats: &[(Scalar, Format, Format, &str)]) -> Case {
    let mut images = Vec::new();
    let mut body = String::new();
    for &(scalar, _, format, suffix) in formats {
        let prefix = scalar.prefix();
        let ty = Type::vector(scalar, 1);
        images.push((format!("r32{suffix}) coherent uniform {prefix}image"), format!("{prefix}cells"), format));
        let mut put = |function: &str, operands: &str| {
            body += &format!("put(imageAtomic{function}({prefix}cells, AT, {operands}));\n");
        };
        put("Exchange", &format!("{ty}(values[i].w >> 8)"));
        if scalar != Scalar::Float {
            put("CompSwap", &format!("{ty}(values[i].w >> 8 + i % 2), {ty}(values[i].z)"));
            for (function, component) in ["Min", "Add", "Max", "And", "Xor", "Or"].into_iter().zip("xywzyx".chars()) {
                put(function, &format!("{ty}(values[i].{component})"));
            }
        }
        body += &format!("put(imageLoad({prefix}cells, AT));\n");
    }
    let is_float = formats[0].0 == Scalar::Float;
    let reach = since(320, 430).and_if(is_float || kind.is_cube(), Reach::NOT_METAL);
    case(if is_float { "float atomics of" } else { "atomics of" }, kind, reach, &images, &body)
}

pub fn check(target: Target) {
    let cases: Vec<&Case> = CASES.iter().filter(|case| case.reach.includes(target)).collect();
    let jobs: Vec<Job> = cases.iter().map(|case| case.job.clone()).collect();
    let mut failures = Vec::new();
    for (Case { name, expected, .. }, outcome) in cases.iter().zip(run_all(target, &jobs)) {
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(failure) => {
                failures.push(format!("{name}: {failure:#?}"));
                continue;
            }
        };
        let found = outcome.buffer::<i32>("Out");
        let wanted = expected.buffer::<i32>("Out");
        if let Some(at) = (0..wanted.len()).find(|&at| found[at] != wanted[at]) {
            failures.push(format!("{name}: result {} has {}, not {}", at / 4, found[at], wanted[at]));
        }
        for (image, texture) in &expected.images {
            if outcome.images.get(image).is_none_or(|found| found.levels != texture.levels) {
                failures.push(format!("{name}: `{image}` is left with other texels"));
            }
        }
    }
    conclude(cases.len(), CASES.len(), &failures);
}
