//! Packs many calls into one fragment shader that every version of GLSL can express.
//!
//! A *slot* is four floats, and four columns of pixels. Each call owns as many slots as its results need, and each
//! case has a row. The arguments come from a texture, and each pixel holds the bytes of one float. Calls start at even
//! columns, so all pixels of a quad take one branch, and derivatives are sound.

use std::collections::BTreeMap;

use shadebake_tests::{Format, Job, Outcome, Shape, Texture};

use crate::call::{CASES, Call, Reach, Scalar, Type};

/// Drivers take much longer for one large shader than for several small ones.
const CALLS: usize = 64;

/// Gives a sign and an exponent, and 24 bits of mantissa. Alpha is 1 for what is not finite.
const ENCODE: &str = "
vec4 encode(float value) {
    float rest = abs(value), exponent = 64.0;
    for (int round = 0; round < 63; round++) {
        if (rest >= 16777216.0) { rest *= 0.5; exponent += 1.0; }
        else if (rest < 8388608.0) { rest *= 2.0; exponent -= 1.0; }
        else break;
    }
    if (!(rest < 16777216.0)) return vec4(1.0);
    vec3 above = floor(rest * vec3(1.0 / 65536.0, 1.0 / 256.0, 1.0));
    return vec4(above - 256.0 * vec3(0.0, above.xy), value < 0.0 ? exponent + 128.0 : exponent) / 255.0;
}";

fn decode(pixel: &[f64]) -> f64 {
    let size = (pixel[0] * 65536.0 + pixel[1] * 256.0 + pixel[2]) * (pixel[3] % 128.0 - 64.0).exp2();
    match pixel[3] {
        255.0 => f64::NAN,
        128.0.. => -size,
        _ => size,
    }
}

/// The version of GLSL that a shader is written in.
#[derive(Clone, Copy)]
pub struct Edition {
    /// The lines before the code.
    pub header: &'static str,
    pub texture: &'static str,
    pub color: &'static str,
}

pub struct Batch {
    pub calls: Vec<Call>,
    pub reach: Reach,
    pub job: Job,
}

/// Calls share a shader if they have one reach, and textures of one shape.
pub fn pack(calls: Vec<Call>, edition: Edition) -> Vec<Batch> {
    let mut groups = BTreeMap::<_, Vec<Call>>::new();
    for call in calls {
        let shape = call.sampler.as_ref().map(|(_, texture)| texture.shape as u8);
        groups.entry((call.reach, shape)).or_default().push(call);
    }
    let batch = |calls: &[Call]| Batch { calls: calls.to_vec(), reach: calls[0].reach, job: job(calls, edition) };
    groups.values().flat_map(|calls| calls.chunks(CALLS)).map(batch).collect()
}

fn slots(ty: Type) -> usize {
    ty.columns * (1 + usize::from(ty.scalar.is_wide()))
}

fn result_slots(call: &Call) -> usize {
    call.results().map(|(_, ty)| slots(ty)).sum()
}

fn job(calls: &[Call], Edition { header, texture, color }: Edition) -> Job {
    let width: usize = calls.iter().map(result_slots).sum();
    let depth: usize = calls.iter().map(|call| call.parameters.iter().copied().map(slots).sum()).fold(1, usize::max);
    let samplers: BTreeMap<_, _> = calls.iter().filter_map(|call| call.sampler.clone()).collect();
    let mut text = format!("{header}\nuniform sampler2D arguments;\n");
    text.extend(samplers.keys().map(|ty| format!("uniform {ty} my_{ty};\n")));
    text += &format!(
        "{ENCODE}\nvoid main() {{\n    int column = int(gl_FragCoord.x), slot = column / 4;\n    \
         vec2 place = vec2(gl_FragCoord.x / 4.0, floor(gl_FragCoord.y) * {depth}.0), size = vec2({width}, {});\n",
        depth * CASES
    );
    text.extend(
        (0..depth).map(|at| format!("    vec4 v{at} = {texture}(arguments, (place + vec2(0, {at}.5)) / size);\n")),
    );
    text += "    vec4 found = vec4(0.0);\n";
    let mut owners = Vec::new();
    for call in calls {
        text += &branch(call, owners.len());
        owners.extend([call].repeat(result_slots(call)));
    }
    text += &format!(
        "    int part = column - 4 * slot;\n    \
         {color} = encode(part == 0 ? found.x : part == 1 ? found.y : part == 2 ? found.z : found.w);\n}}\n"
    );
    let size = [width as u32, (depth * CASES) as u32, 1];
    let arguments = Texture::from_fn(Shape::D2, Format::Rgba32f, size, 1, |[x, y, _], _| {
        argument_slot(owners[x as usize], y as usize / depth, y as usize % depth)
    });
    let job = Job::fragment(&text).size(4 * width as u32, CASES as u32).texture("arguments", arguments);
    samplers.into_iter().fold(job, |job, (ty, texture)| job.texture(&format!("my_{ty}"), texture))
}

fn argument_slot(call: &Call, case: usize, mut slot: usize) -> [f64; 4] {
    for (&ty, components) in call.parameters.iter().zip(&call.cases[case]) {
        if slot < slots(ty) {
            let (column, half) = if ty.scalar.is_wide() { (slot / 2, slot % 2) } else { (slot, 0) };
            return [0, 1, 2, 3].map(|row| ty.scalar.split(components[column * ty.rows + row % ty.rows])[half]);
        }
        slot -= slots(ty);
    }
    [0.0; 4]
}

/// The line that makes a call and puts the pixel's slot of its results in `found`.
fn branch(call: &Call, first: usize) -> String {
    let mut line = format!("    if (slot >= {first} && slot < {}) {{", first + result_slots(call));
    let mut inputs = 0..;
    for (at, &ty) in call.parameters.iter().enumerate() {
        let mut half = || format!("{}(v{})", Type::vector(ty.scalar, ty.rows), inputs.next().unwrap());
        let mut column = |_| if ty.scalar.is_wide() { format!("{} + {}", half(), half()) } else { half() };
        line += &format!(" {ty} a{at} = {ty}({});", (0..ty.columns).map(&mut column).collect::<Vec<_>>().join(", "));
    }
    line.extend(call.outputs.iter().enumerate().map(|(at, ty)| format!(" {ty} o{at};")));
    line += &format!(" {}{};", call.result.map(|ty| format!("{ty} r = ")).unwrap_or_default(), call.text);
    let mut slot = first;
    for (name, ty) in call.results() {
        for column in 0..ty.columns {
            let value = if ty.columns > 1 { format!("{name}[{column}]") } else { name.to_owned() };
            let floats = Type::vector(Scalar::Float, ty.rows);
            let own = Type::vector(ty.scalar, ty.rows);
            let high = match ty.scalar {
                Scalar::Int | Scalar::Uint => format!("{value} / {own}(65536) * {own}(65536)"),
                // The factor is 1. Without it, the current Mesa drops the two conversions.
                Scalar::Double => format!("{own}({floats}({value}) * min(floor(gl_FragCoord.x + 1.0), 1.0))"),
                Scalar::Float | Scalar::Bool => value.clone(),
            };
            let low = ty.scalar.is_wide().then(|| format!("{value} - {high}"));
            for half in [high].into_iter().chain(low) {
                let test = if slot > first { format!(" if (slot == {slot})") } else { String::new() };
                line += &format!("{test} found.{} = {floats}({half});", &"xyzw"[..ty.rows]);
                slot += 1;
            }
        }
    }
    line + " }\n"
}

impl Batch {
    /// For each call and each of its cases, the components of the results.
    pub fn read(&self, outcome: &Outcome) -> Vec<Vec<Vec<f64>>> {
        let float = |slot: usize, row: usize, case: usize| {
            decode(&outcome.targets[0].texel((4 * slot + row) as u32, case as u32))
        };
        let mut slot = 0;
        let mut all = Vec::new();
        for call in &self.calls {
            let mut cases = vec![Vec::new(); CASES];
            for ty in call.results().flat_map(|(_, ty)| [Type { columns: 1, ..ty }].repeat(ty.columns)) {
                for (case, components) in cases.iter_mut().enumerate() {
                    let sum = |row| (slot..slot + slots(ty)).map(|half| float(half, row, case)).sum::<f64>();
                    components.extend((0..ty.rows).map(sum));
                }
                slot += slots(ty);
            }
            all.push(cases);
        }
        all
    }
}
