//! Translates the folder `shaders`, and makes random blocks with the Rust code that fills them.

mod random;

use std::path::PathBuf;
use std::{env, fs};

use shadebake_build::{Folder, Target};

const CASES: u64 = 36;
const UNIFORM_CASES: usize = 12;

fn main() {
    Folder::new("shaders")
        .file("lit.*", |options| options.targets([Target::Spirv, Target::Msl, Target::Glsl450]))
        .file("counts.comp", |options| options.derives(["Eq", "core::hash::Hash", "Clone"]))
        .build();

    write_cases("random", (0..CASES).map(random::case));

    println!("cargo::rerun-if-env-changed=SHADEBAKE_LAYOUTS");
    let count = env::var("SHADEBAKE_LAYOUTS").map_or(UNIFORM_CASES, |count| count.parse().expect("a number of blocks"));
    let as_uniform = |seed: u64| {
        let mut case = random::case(seed);
        // Most blocks would otherwise have the doubles that DXC reads only as plain words.
        if !seed.is_multiple_of(4) {
            case.glsl = case.glsl.replace("double", "float").replace("dvec", "vec").replace("dmat", "mat");
        }
        let can_be = case.glsl.contains("layout(std140") && !case.glsl.contains("rest[");
        can_be.then(|| random::Case { glsl: case.glsl.replace("readonly buffer", "uniform"), ..case })
    };
    write_cases("uniform", (CASES..).filter_map(as_uniform).take(count));
}

/// Translates the cases as the folder `name`, and lists them in `name.cases`.
fn write_cases(name: &str, cases: impl Iterator<Item = random::Case>) {
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join(name);
    fs::create_dir_all(&folder).unwrap();
    let mut list = String::from("[\n");
    for (at, random::Case { glsl, fill, scalars }) in cases.enumerate() {
        let path = folder.join(format!("case{at}.comp"));
        // Cargo watches the folder, and would run this again after every write.
        if fs::read_to_string(&path).ok().as_ref() != Some(&glsl) {
            fs::write(path, &glsl).unwrap();
        }
        list += &format!("({glsl:?}, {{ use shadebake_typed_tests::{name}::case{at}::*; {fill} }}, {scalars}),\n");
    }
    fs::write(folder.with_extension("cases"), list + "]").unwrap();
    Folder::new(folder).name(name).build();
}
