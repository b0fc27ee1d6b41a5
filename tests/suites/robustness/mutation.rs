//! Seeded damage to valid shaders. Each mutant must be refused in the shader's own terms, or give valid SPIR-V.
//! One that is taken is damaged further, so the shaders grow ever stranger.
//!
//! For a longer hunt, set `SHADEBAKE_MUTATE` to a folder of shaders, and `SHADEBAKE_MUTANTS` to the number for each.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{env, fs};

use shadebake_tests::{Options, Random, Target, driver};
use shadebake_translator::{Program, Source, translate};

const MUTANTS: usize = 600;
/// `spirv-val` takes much longer than a translation, so it sees one in so many of the mutants that are taken.
const VALIDATED: usize = 4;

const NUMBERS: &str = "0 1 2 3 5 32 64 255 65536 2147483647 2147483648 4294967295u 0u 0.0 1.5 1e39 2.0lf -1 true";
const TYPES: &str = "void bool int uint float double vec2 vec3 vec4 ivec2 ivec3 uvec4 bvec2 dvec3 mat2 mat3 mat4x2 \
    sampler2D sampler2DShadow isampler3D samplerCubeArray texture2D sampler image2D atomic_uint";
const QUALIFIERS: &str = "const in out inout uniform buffer shared flat centroid sample patch invariant precise \
    mediump readonly writeonly coherent";
const OPERATORS: &str = "+ - * / % << >> & | ^ && || ^^ == != < >= = += *= <<= , ++ -- ! ~";
const INSERTS: &str = "[] [0] [2] [2][3] .x .yx .xyzz .length() () ++ -- ( ) { } ; ?: # ## \\ /* \" é break; return; \
    discard; layout(location=1) layout(component=2) layout(row_major) layout(offset=4) layout(constant_id=9)";

/// Splits text into words, numbers, operators and single other characters.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let continues = |next: char| match first {
            '0'..='9' => next.is_alphanumeric() || next == '.',
            'a'..='z' | 'A'..='Z' | '_' => next.is_alphanumeric() || next == '_',
            _ => [first, next].iter().all(|&own| "+-*/%<>&|^=!".contains(own)),
        };
        let (piece, after) =
            rest.split_at(rest.find(|next| !continues(next)).unwrap_or(rest.len()).max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// Most changes put a piece in the place of one of its own kind, so that many mutants get past the front end.
fn mutate(pieces: &mut Vec<&str>, random: &mut Random) {
    let visible: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at].as_bytes()[0] > b' ').collect();
    let at = random.pick(&visible);
    let other = random.pick(&visible);
    let piece = pieces[at];
    let choice = random.bits() % 10;
    let mut one_of = |list: &'static str| random.pick(&list.split(' ').collect::<Vec<_>>());
    let line = |at: usize| {
        let start = pieces[..at].iter().rposition(|&piece| piece == "\n").unwrap_or(0);
        start..pieces[at..].iter().position(|&piece| piece == "\n").map_or(pieces.len(), |end| at + end)
    };
    let (place, new) = match choice {
        0 => (at..at + 1, Vec::new()),
        1 => (at + 1..at + 1, vec![one_of(INSERTS)]),
        2 => (at..at, vec![one_of(QUALIFIERS), " "]),
        3 => (line(at), Vec::new()),
        4 => (line(at).start..line(at).start, pieces[line(other)].to_vec()),
        _ if piece.as_bytes()[0].is_ascii_digit() => (at..at + 1, vec![one_of(NUMBERS)]),
        _ => match [TYPES, QUALIFIERS, OPERATORS].into_iter().find(|list| list.split(' ').any(|own| own == piece)) {
            Some(list) => (at..at + 1, vec![one_of(list)]),
            None => {
                let is_name = |piece: &&str| piece.as_bytes()[0].is_ascii_alphabetic();
                let name = (at..pieces.len()).find(|&at| is_name(&pieces[at])).unwrap_or(at);
                (name..name + 1, pieces[other..].iter().copied().find(is_name).into_iter().collect())
            }
        },
    };
    pieces.splice(place, new);
}

/// The program, unless it is refused; or else our fault.
fn attempt(source: &Source, target: Target) -> Result<Option<Program>, String> {
    let options = Options::new().targets([target]);
    let work = || match translate(std::slice::from_ref(source), &options, &mut |_| Err("there is no file".into())) {
        Ok(program) => Ok(Some(program)),
        Err(errors) if errors.iter().any(|error| error.code() == "internal") => Err(errors.to_string()),
        Err(_) => Ok(None),
    };
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(format!("a panic for {target}")))
}

/// The mutant's SPIR-V, if it is taken.
fn judge(source: &Source, random: &mut Random) -> Result<Option<Program>, String> {
    let Some(program) = attempt(source, Target::Spirv)? else { return Ok(None) };
    attempt(source, Target::Msl)?;
    attempt(
        source,
        random.pick(&[Target::Glsl450, Target::Glsl330, Target::Glsl120, Target::Essl310, Target::Essl100]),
    )?;
    Ok(Some(program))
}

#[test]
fn mutants_are_refused_or_translated() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/suites/robustness/seeds");
    let count = env::var("SHADEBAKE_MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let mut taken = 0;
    let mut total = 0;
    let mut faults = 0;
    for entry in fs::read_dir(env::var("SHADEBAKE_MUTATE").unwrap_or(own.into())).unwrap() {
        let (name, text) = entry.map(|entry| (entry.file_name(), fs::read_to_string(entry.path()).unwrap())).unwrap();
        let name = name.to_str().unwrap();
        let mut seed = pieces(&text);
        let mut random = Random::seeded(name);
        let earlier = taken;
        assert_eq!(judge(&Source::new(name, &text), &mut random).map(|taken| taken.is_some()), Ok(true), "{name}");
        for number in 0..count {
            let mut mutant = seed.clone();
            mutate(&mut mutant, &mut random);
            let source = Source::new(name, mutant.concat());
            let verdict = judge(&source, &mut random).and_then(|program| match program {
                Some(program) if (taken - earlier) % VALIDATED == 0 => {
                    driver(Target::Spirv).validate_all(&[&program]).remove(0).map(|()| true)
                }
                program => Ok(program.is_some()),
            });
            match verdict {
                Ok(true) => {
                    taken += 1;
                    seed = mutant;
                }
                Ok(false) => {}
                Err(fault) => {
                    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{number}-{name}"));
                    fs::write(&kept, source.text()).unwrap();
                    println!("{}: {fault}", kept.display());
                    faults += 1;
                }
            }
            total += 1;
        }
    }
    println!("{taken} of {total} mutants were taken");
    assert_eq!(faults, 0);
    assert!(taken > total / 20, "too few mutants reach the writers");
}
