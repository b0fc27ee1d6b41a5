//! A kernel that copies every scalar of a uniform and a storage block to a list, copies whole members from block to
//! block, and writes every scalar of another. The blocks are random and nested.

use std::fmt::Write;

use crate::Job;

/// More than any block takes: a scalar fills 16 at most, and its structs add padding.
const WORDS: usize = 2048;
const SCALARS: usize = 60;
/// Each scalar, and the prefix of its vectors.
const NUMBERS: [(&str, &str); 7] = [
    ("float", ""),
    ("int", "i"),
    ("uint", "u"),
    ("bool", "b"),
    ("uint8_t", "u8"),
    ("int16_t", "i16"),
    ("uint64_t", "u64"),
];

#[derive(Clone)]
enum Type {
    /// The scalar's name, and the number of components.
    Numbers(&'static str, usize),
    Matrix(usize, usize),
    Array(Box<Type>, usize),
    Struct(usize, Vec<Type>),
}

impl Type {
    fn name(&self) -> String {
        match self {
            Type::Numbers(scalar, 1) => (*scalar).to_owned(),
            Type::Numbers(scalar, size) => {
                let (_, prefix) = NUMBERS.iter().find(|(name, _)| name == scalar).expect("a listed scalar");
                format!("{prefix}vec{size}")
            }
            Type::Matrix(columns, rows) => format!("mat{columns}x{rows}"),
            Type::Array(element, length) => {
                let mut name = element.name();
                name.insert_str(name.find('[').unwrap_or(name.len()), &format!("[{length}]"));
                name
            }
            Type::Struct(id, _) => format!("S{id}"),
        }
    }

    /// The path and the type of each scalar. Every other index is not a constant.
    fn scalars(&self, path: &str) -> Vec<(String, &'static str)> {
        let each = |element: &Type, length: usize| {
            let index = |at: usize| if at % 2 == 1 { format!("{path}[zero + {at}]") } else { format!("{path}[{at}]") };
            (0..length).flat_map(|at| element.scalars(&index(at))).collect()
        };
        match self {
            Type::Numbers(scalar, 1) => vec![(path.to_owned(), scalar)],
            Type::Numbers(scalar, size) => each(&Type::Numbers(scalar, 1), *size),
            Type::Matrix(columns, rows) => each(&Type::Numbers("float", *rows), *columns),
            Type::Array(element, length) => each(element, *length),
            Type::Struct(_, members) => {
                members.iter().enumerate().flat_map(|(at, member)| member.scalars(&format!("{path}.m{at}"))).collect()
            }
        }
    }
}

struct Generator {
    is_core: bool,
    state: u64,
    structs: Vec<String>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn ty(&mut self, depth: usize) -> Type {
        match self.below(if depth == 0 { 5 } else { 9 }) {
            0 => Type::Numbers("float", 3),
            1 => Type::Matrix(2 + self.below(3), 2 + self.below(3)),
            2 => Type::Numbers("float", 1),
            3 | 4 => {
                Type::Numbers(NUMBERS[self.below(if self.is_core { 4 } else { NUMBERS.len() })].0, 1 + self.below(4))
            }
            5 | 6 => Type::Array(Box::new(self.ty(depth - 1)), 1 + self.below(3)),
            _ => {
                let members: Vec<Type> = (0..1 + self.below(3)).map(|_| self.ty(depth - 1)).collect();
                let lines: String =
                    members.iter().enumerate().map(|(at, ty)| format!(" {} m{at};", ty.name())).collect();
                self.structs.push(format!("struct S{} {{{lines} }};\n", self.structs.len()));
                Type::Struct(self.structs.len() - 1, members)
            }
        }
    }

    fn block(&mut self, members: &[Type], binding: usize, head: &str) -> String {
        let packing =
            ["std140", "std430", "scalar"][self.below(if self.is_core { 1 + usize::from(binding > 1) } else { 3 })];
        let mut text = format!("layout({packing}, binding = {binding}) {head} {{\n");
        for (at, member) in members.iter().enumerate() {
            let order = ["layout(row_major) ", "", ""][self.below(3)];
            writeln!(text, "    {order}{} m{at};", member.name()).unwrap();
        }
        text
    }
}

/// What the shader may use.
pub struct Features {
    /// Older glslang writes invalid code for the copy of an aggregate with a `bool` in it, which this avoids.
    pub splits_bools: bool,
    /// Only the types and the layouts that need no extension.
    pub is_core: bool,
}

/// The kernel for one seed.
pub fn job(seed: u64, Features { splits_bools, is_core }: Features) -> Job {
    let mut generator = Generator { is_core, state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), structs: Vec::new() };
    let mut members = Vec::new();
    while Type::Struct(0, members.clone()).scalars("").len() < SCALARS {
        members.extend(Some(generator.ty(3)).filter(|member| member.scalars("").len() <= SCALARS));
    }
    let mut text = "#version 450\n#extension GL_EXT_scalar_block_layout : require\n".to_owned();
    text += "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
    text += &generator.structs.concat();
    text += "layout(local_size_x = 1) in;\nlayout(std430, binding = 0) buffer Out { float v[]; };\n";
    for (binding, head) in ["uniform Given", "buffer Stored", "buffer Copied", "buffer Written"].iter().enumerate() {
        text += &generator.block(&members, binding + 1, head);
        writeln!(text, "}} {};", head.rsplit(' ').next().unwrap().to_lowercase()).unwrap();
    }
    text += "void main() {\n    int zero = int(gl_WorkGroupID.x);\n";
    for (at, (path, scalar)) in Type::Struct(0, members.clone()).scalars("").iter().enumerate() {
        writeln!(text, "    v[{}] = float(given{path}); v[{}] = float(stored{path});", 2 * at, 2 * at + 1).unwrap();
        writeln!(text, "    written{path} = {scalar}({});", if *scalar == "bool" { at % 2 } else { at }).unwrap();
    }
    for (at, member) in members.iter().enumerate() {
        let source = ["given", "stored"][generator.below(2)];
        let whole = format!(".m{at}");
        let (parts, scalars): (Vec<String>, Vec<&str>) = member.scalars(&whole).into_iter().unzip();
        for path in if splits_bools && scalars.contains(&"bool") { parts } else { vec![whole] } {
            writeln!(text, "    copied{path} = {source}{path};").unwrap();
        }
    }
    // Distinct words, each a plain float and an integer that a float holds exactly, and some of them false.
    let words = (0..WORDS as u32).map(|at| if at % 5 == 4 { 0 } else { 0x4000_0000 + (at << 8) });
    let job = Job::compute(&(text + "}\n")).buffer("Given", words.clone()).buffer("Stored", words);
    job.buffer("Copied", [-1; WORDS]).buffer("Written", [-1; WORDS]).buffer("Out", [0; 4 * SCALARS])
}
