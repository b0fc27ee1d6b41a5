//! Each overload of a built-in function is refused by a version, or is written so that Mesa and glslang take it.
//!
//! The calls are made by rule, and the front end says which of them exist. The test takes a sample; with
//! `SHADEBAKE_SWEEP` set, it takes every call in every version and stage.

use std::collections::BTreeMap;

use shadebake_tests::Target::*;
use shadebake_tests::{Format, GlslVersion, Job, Sampler, Shape, Target, Texture};

use crate::draws;

const EXTENSIONS: [&str; 2] = ["GL_EXT_texture_shadow_lod", "GL_EXT_shader_integer_mix"];

/// The versions that judge the sample, and how many of its calls each takes.
const SAMPLED: [(Target, usize); 6] =
    [(Essl100, 66), (Essl300, 119), (Essl310, 151), (Glsl120, 90), (Glsl330, 229), (Glsl410, 232)];

/// Functions and their arguments. `T` is each scalar and vector, `S` its component, and `B` and `I` have its
/// shape with other components. `M` is each matrix.
const COMMON: [(&str, &str); 17] = [
    (
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt inversesqrt
        abs sign floor trunc round roundEven ceil fract isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat
        uintBitsToFloat packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 packHalf2x16 packDouble2x32
        unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 unpackHalf2x16 unpackDouble2x32 length normalize
        any all not bitfieldReverse bitCount findLSB findMSB dFdx dFdy fwidth dFdxFine dFdyFine fwidthFine dFdxCoarse
        dFdyCoarse fwidthCoarse anyInvocation allInvocations allInvocationsEqual",
        "T",
    ),
    (
        "atan pow mod modf min max step distance dot cross reflect outerProduct lessThan lessThanEqual greaterThan
        greaterThanEqual equal notEqual",
        "T T",
    ),
    ("mod min max", "T S"),
    ("step", "S T"),
    ("frexp ldexp", "T I"),
    ("clamp mix smoothstep fma faceforward uaddCarry usubBorrow", "T T T"),
    ("clamp", "T S S"),
    ("mix refract", "T T S"),
    ("mix", "T T B"),
    ("smoothstep", "S S T"),
    ("umulExtended imulExtended", "T T T T"),
    ("bitfieldExtract", "T int int"),
    ("bitfieldInsert", "T T int int"),
    ("outerProduct", "T vec3"),
    ("transpose determinant inverse", "M"),
    ("matrixCompMult", "M M"),
    ("memoryBarrier memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage", ""),
];

/// The same for textures and images. `P` is each size of coordinate, `Q` each of integers, `G` a gradient, `O` an
/// offset and `V` a texel.
const OPAQUE: [(&str, &[&str]); 14] = [
    ("texture textureProj textureLod textureProjLod", &["P", "P float", "P float float"]),
    ("textureOffset textureProjOffset", &["P O", "P O float"]),
    ("textureLodOffset textureProjLodOffset", &["P float O"]),
    ("textureGrad textureProjGrad", &["P G G"]),
    ("textureGradOffset textureProjGradOffset", &["P G G O"]),
    ("texelFetch imageLoad", &["Q", "Q int"]),
    ("texelFetchOffset", &["Q O", "Q int O"]),
    ("textureGather", &["P", "P 1", "P float"]),
    ("textureGatherOffset", &["P O", "P O 1", "P float O", "P ivec2", "P float ivec2"]),
    ("textureGatherOffsets", &["P FOUR", "P FOUR 1", "P float FOUR"]),
    ("textureSize textureQueryLevels textureSamples imageSize imageSamples", &["", "int"]),
    ("textureQueryLod", &["P"]),
    ("imageStore", &["Q V", "Q int V"]),
    (
        "imageAtomicAdd imageAtomicMin imageAtomicXor imageAtomicExchange imageAtomicCompSwap",
        &["Q S", "Q int S", "Q S S"],
    ),
];

/// Each shape of texture, and the number of its dimensions.
const SHAPES: [(&str, usize); 11] = [
    ("1D", 1),
    ("2D", 2),
    ("3D", 3),
    ("Cube", 3),
    ("2DRect", 2),
    ("1DArray", 1),
    ("2DArray", 2),
    ("CubeArray", 3),
    ("Buffer", 1),
    ("2DMS", 2),
    ("2DMSArray", 2),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    function: &'static str,
    /// The type of the texture or image, if it takes one.
    opaque: Option<String>,
    /// The type of each variable that is passed, or a constant.
    arguments: Vec<String>,
}

impl Call {
    /// Whether glslang lacks the call in a version that has it by the specification, so that Mesa alone judges it.
    fn is_beyond_glslang(&self, stage: &str, target: Target) -> bool {
        match self.function {
            // GLSL 1.20, 8.7
            "textureLod" | "textureProjLod" => target == Glsl120 && stage == "vert",
            // `GL_ARB_texture_query_lod` needs GLSL 1.30, and `GL_ARB_shader_texture_image_samples` 1.50.
            "textureQueryLod" => matches!(target, Glsl130 | Glsl140),
            "textureSamples" | "imageSamples" => matches!(target, Glsl150 | Glsl330 | Glsl400 | Glsl410 | Glsl420),
            _ => false,
        }
    }
}

fn vector(prefix: &str, size: usize) -> String {
    match (prefix, size) {
        ("", 1) => "float".into(),
        ("i", 1) => "int".into(),
        ("u", 1) => "uint".into(),
        ("b", 1) => "bool".into(),
        ("d", 1) => "double".into(),
        _ => format!("{prefix}vec{size}"),
    }
}

fn common_calls(calls: &mut Vec<Call>) {
    for (functions, pattern) in COMMON {
        for (prefix, size) in ["", "i", "u", "b", "d"].into_iter().flat_map(|own| (1..=4).map(move |size| (own, size)))
        {
            let argument = |word: &str| match word {
                "T" => vector(prefix, size),
                "S" => vector(prefix, 1),
                "B" => vector("b", size),
                "I" => vector("i", size),
                "M" => format!("{prefix}mat{}", ["2x3", "2", "3", "4"][size - 1]),
                _ => word.into(),
            };
            let arguments: Vec<String> = pattern.split_whitespace().map(argument).collect();
            let call = |function| Call { function, opaque: None, arguments: arguments.clone() };
            calls.extend(functions.split_whitespace().map(call));
        }
    }
}

fn opaque_calls(function: &'static str, pattern: &str, calls: &mut Vec<Call>) {
    let kind = if function.starts_with("image") { "image" } else { "sampler" };
    for (shape, dimensions) in SHAPES {
        for (prefix, suffix) in [("", ""), ("i", ""), ("u", ""), ("", "Shadow")] {
            for size in dimensions..=4 {
                let argument = |word: &str| match word {
                    "P" => vector("", size),
                    "Q" => vector("i", size),
                    "G" => vector("", dimensions),
                    "O" => format!("{}(1)", vector("i", dimensions)),
                    "V" => vector(prefix, 4),
                    "S" => vector(prefix, 1),
                    "FOUR" => "ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))".into(),
                    _ => word.into(),
                };
                let opaque = Some(format!("{prefix}{kind}{shape}{suffix}"));
                calls.push(Call { function, opaque, arguments: pattern.split_whitespace().map(argument).collect() });
            }
        }
    }
}

fn candidates() -> Vec<Call> {
    let mut calls = Vec::new();
    common_calls(&mut calls);
    for (functions, patterns) in OPAQUE {
        for function in functions.split_whitespace() {
            patterns.iter().for_each(|pattern| opaque_calls(function, pattern, &mut calls));
        }
    }
    calls.sort();
    calls.dedup();
    calls
}

/// A lone stage that makes the calls.
fn job(stage: &str, calls: &[&Call]) -> Job {
    let mut uniforms = BTreeMap::new();
    let mut body = String::new();
    for call in calls {
        let mut passed = Vec::new();
        if let Some(ty) = &call.opaque {
            let format = [("image", "r32f"), ("iimage", "r32i"), ("uimage", "r32ui")];
            let format = format.iter().find(|(start, _)| ty.starts_with(start));
            let layout = format.map_or(String::new(), |(_, format)| format!("layout({format}) "));
            uniforms.insert(ty, format!("{layout}uniform {ty} the_{ty};\n"));
            passed.push(format!("the_{ty}"));
        }
        body += "{ ";
        for (position, argument) in call.arguments.iter().enumerate() {
            if argument == "1" || argument.ends_with(')') {
                passed.push(argument.clone());
            } else {
                body += &format!("{argument} a{position} = {argument}(seed); ");
                passed.push(format!("a{position}"));
            }
        }
        let made = format!("{}({})", call.function, passed.join(", "));
        let is_void = ["imageStore", "mulExtended", "memoryBarrier"].iter().any(|part| call.function.contains(part));
        body += &if is_void { format!("{made}; }}\n") } else { format!("sum += float({made}); }}\n") };
    }
    let extensions = EXTENSIONS.map(|name| format!("#extension {name} : enable\n")).concat();
    let uniforms: String = uniforms.into_values().collect();
    let text = format!(
        "#version 460\n{extensions}{uniforms}uniform float seed;\nlayout(location = 0) out vec4 result;
        void main() {{ float sum = 0.0;\n{body}result = vec4(sum); }}"
    );
    Job::draw(&[(stage, &text)])
}

/// Adds a line for each call whose output a judge rejects.
fn judge(stage: &str, target: Target, calls: &[&Call], faults: &mut Vec<String>) {
    let job = job(stage, calls);
    let verdict = match calls[0].is_beyond_glslang(stage, target) {
        true => Job::draw(&[(stage, &job.listing(target))]).compile_source(),
        false => job.validate(target).map(drop),
    };
    let Err(failure) = verdict else { return };
    if let [Call { function, opaque, arguments }] = calls {
        let message = failure.to_string();
        let reason = message.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or(&message);
        return faults.push(format!("{target} {stage} {function} {opaque:?} {arguments:?}: {reason}"));
    }
    calls.chunks(calls.len().div_ceil(2)).for_each(|half| judge(stage, target, half, faults));
}

/// Gives the number of calls that `target` takes.
fn sweep(stage: &str, target: Target, calls: &[&Call], faults: &mut Vec<String>) -> usize {
    // Calls that need the same extensions go together, so that none hides a line that another lacks.
    let mut groups: BTreeMap<(Vec<String>, bool), Vec<&Call>> = BTreeMap::new();
    for &call in calls {
        match job(stage, &[call]).translate(target) {
            Ok(program) => {
                let needs = program.shaders()[0].reflection().capabilities().iter().map(|own| own.name().to_owned());
                groups.entry((needs.collect(), call.is_beyond_glslang(stage, target))).or_default().push(call);
            }
            Err(errors) => assert!(errors.iter().any(|error| error.code() == "unsupported"), "{errors}"),
        }
    }
    groups.values().for_each(|group| judge(stage, target, group, faults));
    groups.values().map(Vec::len).sum()
}

#[test]
fn every_overload_is_refused_or_valid() {
    let is_whole = std::env::var_os("SHADEBAKE_SWEEP").is_some();
    let all = candidates();
    let is_rare = |call: &Call| call.opaque.as_ref().is_some_and(|ty| ty.ends_with("Shadow"));
    let chosen = all.iter().enumerate().filter(|(at, call)| is_whole || at % 13 == 0 || is_rare(call));
    let targets: Vec<Target> = match is_whole {
        true => GlslVersion::ALL.iter().map(|version| version.target()).collect(),
        false => SAMPLED.map(|(target, _)| target).into(),
    };
    let mut counts = Vec::new();
    let mut faults = Vec::new();
    for stage in if is_whole { &["frag", "vert"][..] } else { &["frag"] } {
        let exists = |call: &&Call| job(stage, &[call]).translate(Glsl460).is_ok();
        let calls: Vec<&Call> = chosen.clone().map(|(_, call)| call).filter(exists).collect();
        for &target in &targets {
            let taken = sweep(stage, target, &calls, &mut faults);
            println!("{target} takes {taken} of {} calls in a .{stage}", calls.len());
            counts.push((target, taken));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(is_whole || counts == SAMPLED, "the versions take {counts:?}");
}

#[test]
fn a_layered_shadow_lookup_with_an_offset_keeps_its_level() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out vec3 at;
        layout(binding = 0) uniform sampler2DArrayShadow depths;
        void main() {
            gl_Position = position_in;
            at = vec3(position_in.xy * 0.5 + 0.5, textureOffset(depths, vec4(0.1, 0.1, 1, 0.5), ivec2(3, 0)));
        }";
    let fragment = "#version 450
        layout(location = 0) in vec3 at;
        layout(location = 0) out vec4 color;
        layout(binding = 0) uniform sampler2DArrayShadow depths;
        void main() {
            vec4 place = vec4(at.xy, 1, 0.5);
            float base = textureGrad(depths, place * vec4(0.1, 1, 1, 1), vec2(0), vec2(0));
            color = vec4(textureOffset(depths, place, ivec2(-1, 0)), textureOffset(depths, place, ivec2(1, 0)), at.z, base);
        }";
    // Only the second layer is lit: in the last column of level 0, and in the first of level 1.
    let depth = |[x, _, layer]: [u32; 3], level| [u32::from(layer == 1 && [(0, 3), (1, 0)].contains(&(level, x))); 4];
    let depths = Texture::from_fn(Shape::D2Array, Format::Depth, [4, 4, 2], 3, depth).sampler(Sampler::SHADOW);
    let job = Job::pair(vertex, fragment).texture("depths", depths);
    draws(&job, &[Essl300, Essl320, Glsl330, Glsl410, Glsl450], [255, 0, 255, 0]);
}
