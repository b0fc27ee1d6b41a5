//! The functions of numbers (GLSL 4.60, 8.1 to 8.8), and inputs for which their results are defined.

use std::collections::BTreeSet;

use shadebake_tests::Random;

use crate::call::{Arguments, CASES, Call, Reach, Scalar, Type, since};

/// How far two right implementations may differ.
#[derive(Clone, Copy)]
enum Accuracy {
    Exact,
    /// A few roundings.
    Close,
    /// Drivers use short polynomials.
    Rough,
}

use Accuracy::{Close, Exact, Rough};

/// Each row has the component types that `T` stands for, a signature and an accuracy.
///
/// A type is a component type and a size, or two sizes for a matrix. The size `n` is 1 to 4, and `c` and `r` are 2 to
/// 4. After a parameter's type stands `out`, or the domain of its values.
const TABLE: &[(&str, &str, Accuracy)] = &[
    ("f", "Tn radians(Tn)", Close),
    ("f", "Tn degrees(Tn)", Close),
    ("f", "Tn sin(Tn)", Rough),
    ("f", "Tn cos(Tn)", Rough),
    ("f", "Tn tan(Tn unit)", Rough),
    ("f", "Tn asin(Tn unit)", Rough),
    ("f", "Tn acos(Tn unit)", Rough),
    ("f", "Tn atan(Tn)", Rough),
    ("f", "Tn atan(Tn nonzero, Tn)", Rough),
    ("f", "Tn sinh(Tn)", Rough),
    ("f", "Tn cosh(Tn)", Rough),
    ("f", "Tn tanh(Tn)", Rough),
    ("f", "Tn asinh(Tn)", Rough),
    ("f", "Tn acosh(Tn high)", Rough),
    ("f", "Tn atanh(Tn unit)", Rough),
    ("f", "Tn pow(Tn positive, Tn)", Rough),
    ("f", "Tn exp(Tn)", Rough),
    ("f", "Tn log(Tn positive)", Rough),
    ("f", "Tn exp2(Tn)", Rough),
    ("f", "Tn log2(Tn positive)", Rough),
    ("fd", "Tn sqrt(Tn positive)", Close),
    ("fd", "Tn inversesqrt(Tn positive)", Close),
    ("fdi", "Tn abs(Tn)", Exact),
    ("fdi", "Tn sign(Tn)", Exact),
    ("fd", "Tn floor(Tn)", Exact),
    ("fd", "Tn trunc(Tn)", Exact),
    ("fd", "Tn round(Tn nonzero)", Exact),
    ("fd", "Tn roundEven(Tn)", Exact),
    ("fd", "Tn ceil(Tn)", Exact),
    ("fd", "Tn fract(Tn)", Close),
    ("fd", "Tn mod(Tn, Tn nonzero)", Close),
    ("fd", "Tn mod(Tn, T1 nonzero)", Close),
    ("fd", "Tn modf(Tn, Tn out)", Close),
    ("fdiu", "Tn min(Tn, Tn)", Exact),
    ("fdiu", "Tn min(Tn, T1)", Exact),
    ("fdiu", "Tn max(Tn, Tn)", Exact),
    ("fdiu", "Tn max(Tn, T1)", Exact),
    ("fdiu", "Tn clamp(Tn, Tn low, Tn high)", Exact),
    ("fdiu", "Tn clamp(Tn, T1 low, T1 high)", Exact),
    ("fd", "Tn mix(Tn, Tn, Tn unit)", Close),
    ("fd", "Tn mix(Tn, Tn, T1 unit)", Close),
    ("fdiub", "Tn mix(Tn, Tn, bn)", Exact),
    ("fd", "Tn step(Tn, Tn)", Exact),
    ("fd", "Tn step(T1, Tn)", Exact),
    ("fd", "Tn smoothstep(Tn low, Tn high, Tn)", Close),
    ("fd", "Tn smoothstep(T1 low, T1 high, Tn)", Close),
    ("fd", "bn isnan(Tn special)", Exact),
    ("fd", "bn isinf(Tn special)", Exact),
    ("f", "in floatBitsToInt(Tn)", Exact),
    ("f", "un floatBitsToUint(Tn)", Exact),
    ("i", "fn intBitsToFloat(Tn float)", Exact),
    ("u", "fn uintBitsToFloat(Tn float)", Exact),
    ("fd", "Tn fma(Tn, Tn, Tn)", Close),
    ("fd", "Tn frexp(Tn, in out)", Exact),
    ("f", "Tn ldexp(Tn, in exponent)", Exact),
    // Mesa's OpenGL scales a double zero as if it were one half.
    ("d", "Tn ldexp(Tn nonzero, in exponent)", Close),
    ("f", "u1 packUnorm2x16(T2 share)", Exact),
    ("f", "u1 packSnorm2x16(T2 share)", Exact),
    ("f", "u1 packUnorm4x8(T4 share)", Exact),
    ("f", "u1 packSnorm4x8(T4 share)", Exact),
    ("f", "u1 packHalf2x16(T2 half)", Exact),
    ("d", "T1 packDouble2x32(u2 double)", Close),
    ("f", "T2 unpackUnorm2x16(u1)", Close),
    ("f", "T2 unpackSnorm2x16(u1)", Close),
    ("f", "T4 unpackUnorm4x8(u1)", Close),
    ("f", "T4 unpackSnorm4x8(u1)", Close),
    ("f", "T2 unpackHalf2x16(u1 halves)", Exact),
    ("d", "u2 unpackDouble2x32(T1)", Exact),
    ("fd", "T1 length(Tn)", Close),
    ("fd", "T1 distance(Tn, Tn)", Close),
    ("fd", "T1 dot(Tn, Tn)", Close),
    ("fd", "T3 cross(T3, T3)", Close),
    ("fd", "Tn normalize(Tn nonzero)", Close),
    ("fd", "Tn faceforward(Tn, Tn, Tn)", Exact),
    ("fd", "Tn reflect(Tn, Tn unit)", Close),
    ("fd", "Tn refract(Tn unit, Tn unit, T1 ratio)", Close),
    ("fd", "Tcr matrixCompMult(Tcr, Tcr)", Close),
    ("fd", "Tcr outerProduct(Tr, Tc)", Close),
    ("fd", "Trc transpose(Tcr)", Exact),
    ("fd", "T1 determinant(Tcc unit)", Close),
    ("fd", "Tcc inverse(Tcc regular)", Close),
    ("fdiu", "br lessThan(Tr, Tr)", Exact),
    ("fdiu", "br lessThanEqual(Tr, Tr)", Exact),
    ("fdiu", "br greaterThan(Tr, Tr)", Exact),
    ("fdiu", "br greaterThanEqual(Tr, Tr)", Exact),
    ("fdiub", "br equal(Tr, Tr)", Exact),
    ("fdiub", "br notEqual(Tr, Tr)", Exact),
    ("b", "T1 any(Tr)", Exact),
    ("b", "T1 all(Tr)", Exact),
    ("b", "Tr not(Tr)", Exact),
    ("u", "Tn uaddCarry(Tn, Tn, Tn out)", Exact),
    ("u", "Tn usubBorrow(Tn, Tn, Tn out)", Exact),
    ("u", "void umulExtended(Tn, Tn, Tn out, Tn out)", Exact),
    ("i", "void imulExtended(Tn, Tn, Tn out, Tn out)", Exact),
    ("iu", "Tn bitfieldExtract(Tn, i1 offset, i1 bits)", Exact),
    ("iu", "Tn bitfieldInsert(Tn, Tn, i1 offset, i1 bits)", Exact),
    ("iu", "Tn bitfieldReverse(Tn)", Exact),
    ("iu", "in bitCount(Tn)", Exact),
    ("iu", "in findLSB(Tn)", Exact),
    ("iu", "in findMSB(Tn)", Exact),
];

/// The parts of the names of the functions that need operators on bits, which the oldest versions lack.
const ON_BITS: &[&str] = &["bit", "find", "Extended"];

pub fn calls() -> Vec<Call> {
    let mut calls = Vec::new();
    let mut seen = BTreeSet::new();
    for &(scalars, signature, accuracy) in TABLE {
        for scalar in scalars.chars() {
            for choice in 0..4 * 3 * 3 {
                let call = instance(signature, accuracy, scalar, [1 + choice % 4, 2 + choice / 4 % 3, 2 + choice / 12]);
                if seen.insert(call.0.to_string()) {
                    calls.push(with_cases(call));
                }
            }
        }
    }
    calls
}

/// The overload for one meaning of `T`, `n`, `c` and `r`, and the domains of its parameters.
fn instance(
    signature: &'static str,
    accuracy: Accuracy,
    generic: char,
    sizes: [usize; 3],
) -> (Call, Vec<&'static str>) {
    let (result, rest) = signature.split_once(' ').unwrap();
    let (name, list) = rest.trim_end_matches(')').split_once('(').unwrap();
    let mut parameters = Vec::new();
    let mut domains = Vec::new();
    let mut outputs = Vec::new();
    let mut arguments = Vec::new();
    for parameter in list.split(", ") {
        let (ty, domain) = parameter.split_once(' ').unwrap_or((parameter, "any"));
        if domain == "out" {
            arguments.push(format!("o{}", outputs.len()));
            outputs.push(parse_type(ty, generic, sizes));
        } else {
            arguments.push(format!("a{}", parameters.len()));
            parameters.push(parse_type(ty, generic, sizes));
            domains.push(domain);
        }
    }
    let result = (result != "void").then(|| parse_type(result, generic, sizes));
    let reach = Reach::EVERYWHERE.and_if(ON_BITS.iter().any(|part| name.contains(part)), Reach::MODERN);
    let reach = reach.and_if(name.contains("Bits"), since(300, 150));
    let reach = reach.and_if((name, generic) == ("roundEven", 'd'), Reach::DOUBLE_TIES);
    let reach = parameters.iter().chain(&result).fold(reach, |reach, ty| reach.and(ty.reach()));
    let tolerance = match accuracy {
        Exact => 0.0,
        Close if generic == 'd' => 1e-12,
        Close => 1e-5,
        Rough => 5e-4,
    };
    let text = format!("{name}({})", arguments.join(", "));
    (Call { text, parameters, result, outputs, cases: Vec::new(), tolerance, reach, sampler: None }, domains)
}

fn parse_type(text: &str, generic: char, sizes: [usize; 3]) -> Type {
    let letter = text.chars().next().filter(|&letter| letter != 'T').unwrap_or(generic);
    let scalar =
        [Scalar::Float, Scalar::Double, Scalar::Int, Scalar::Uint, Scalar::Bool]["fdiub".find(letter).unwrap()];
    let size = |at: usize| "ncr".find(&text[at..=at]).map_or_else(|| text[at..=at].parse().unwrap(), |at| sizes[at]);
    if text.len() == 3 { Type { scalar, columns: size(1), rows: size(2) } } else { Type::vector(scalar, size(1)) }
}

fn with_cases((call, domains): (Call, Vec<&str>)) -> Call {
    let mut random = Random::seeded(&call.to_string());
    let mut case = || {
        let mut arguments = Arguments::new();
        for (&ty, &domain) in call.parameters.iter().zip(&domains) {
            let earlier = arguments.last().map_or(0.0, |last| last[0]);
            let twin = arguments.last().filter(|_| domains == ["any", "any"] && call.parameters[0] == ty);
            let component = |at: usize| {
                if let Some(twin) = twin.filter(|_| random.chance() && random.chance()) {
                    return twin[at];
                }
                let value = match ty.scalar {
                    Scalar::Bool => random.whole(0..=1),
                    Scalar::Float | Scalar::Double => float(domain, at / ty.rows == at % ty.rows, &mut random),
                    Scalar::Int => (integer(domain, at, earlier, &mut random) as i32).into(),
                    Scalar::Uint => integer(domain, at, earlier, &mut random).into(),
                };
                ty.scalar.split(value).iter().sum()
            };
            arguments.push((0..ty.columns * ty.rows).map(component).collect());
        }
        arguments
    };
    Call { cases: (0..CASES).map(|_| case()).collect(), ..call }
}

fn float(domain: &str, is_diagonal: bool, random: &mut Random) -> f64 {
    let sign = random.pick(&[-1.0, 1.0]);
    match domain {
        // Halves give ties and zeros.
        "any" if random.chance() => random.whole(-5..=5) / 2.0,
        "any" => random.between(-5.0, 5.0),
        "nonzero" => sign * random.between(0.25, 5.0),
        "positive" => random.between(0.05, 5.0),
        "low" => random.between(-4.0, 0.5),
        "high" => random.between(1.1, 4.0),
        "regular" if is_diagonal => sign * random.between(4.0, 6.0),
        "unit" | "regular" => random.between(-0.95, 0.95),
        "share" => random.between(-1.25, 1.25),
        "ratio" => random.between(0.3, 1.6),
        "special" => sign * random.pick(&[f64::NAN, f64::INFINITY, 0.0, 1.5, 3e38]),
        // How a value is rounded to a half is left open.
        "half" if random.chance() => sign * random.pick(&[0.0, 1.0, 65504.0, 2f64.powi(-14)]),
        "half" => sign * random.whole(1024..=2047) * random.whole(-24..=4).exp2(),
        _ => panic!("no floats are `{domain}`"),
    }
}

/// The bits of component `at`. `earlier` is the argument before this one.
fn integer(domain: &str, at: usize, earlier: f64, random: &mut Random) -> u32 {
    let bits = random.bits() as u32;
    let shift = random.bits() % 32;
    let mut whole = |low: i64, high: i64| random.whole(low..=high) as i64 as u32;
    match domain {
        "any" => random.pick(&[0, 1, 2, u32::MAX, 1 << 31, !(1 << 31), bits, bits, bits >> shift, bits << shift]),
        "low" => whole(0, 1000),
        "high" => whole(1000, 1 << 30),
        "exponent" => whole(-20, 20),
        "offset" => whole(-8, 34).cast_signed().clamp(0, 32).cast_unsigned(),
        "bits" => whole(-4, 44 - earlier as i64).cast_signed().clamp(0, 32 - earlier as i32).cast_unsigned(),
        "float" => (random.between(-1000.0, 1000.0) as f32).to_bits(),
        "double" if at == 0 => bits,
        "double" => (random.between(-1000.0, 1000.0).to_bits() >> 32) as u32,
        // Neither half is infinite, or so small that it may be flushed.
        "halves" => bits & 0x83ff_83ff | whole(1, 30) << 10 | whole(1, 30) << 26,
        _ => panic!("no integers are `{domain}`"),
    }
}
