//! A random block, a shader that copies out each of its scalars, and Rust code that numbers them from 1.

use fastrand::Rng;

pub struct Case {
    pub glsl: String,
    /// An expression for the block's bytes. It names no offset, and none of the types that stand for padding.
    pub fill: String,
    pub scalars: u32,
}

#[derive(Clone)]
enum Type {
    /// The scalar's name, its prefix, the columns and the rows.
    Numbers(&'static str, &'static str, u32, u32),
    Array(Box<Type>, u32),
    Struct(String, Vec<Type>),
}

struct Maker {
    rng: Rng,
    structs: usize,
    declarations: String,
    statements: String,
    scalars: u32,
}

pub fn case(seed: u64) -> Case {
    let packing = ["std140", "std430", "scalar"][seed as usize % 3];
    let declarations = String::new();
    let statements = String::new();
    let is_scalar = packing == "scalar";
    let mut maker = Maker { rng: Rng::with_seed(seed), structs: 0, declarations, statements, scalars: 0 };
    let mut members = String::new();
    let mut values = Vec::new();
    for at in 0..maker.rng.u32(2..7) {
        let ty = maker.ty(3);
        let name = format!("m{at}");
        let mut layout = vec![if maker.rng.u32(..3) == 0 { "row_major" } else { "column_major" }];
        layout.extend((!is_scalar && maker.rng.u32(..6) == 0).then_some("align = 64"));
        members += &format!("    layout({}) {};\n", layout.join(", "), declare(&ty, &name));
        values.push(maker.value(&ty, &name));
    }
    let block = format!("Block::new({})", values.join(", "));
    let mut fill = format!("{block}.as_bytes().to_vec()");
    if maker.rng.bool() {
        let ty = maker.ty(2);
        members += &format!("    {};\n", declare(&ty, "rest[]"));
        let values = [0, 1].map(|at| maker.value(&ty, &format!("rest[{at}]")));
        fill = format!("sized({block}.with_elements([{}]), Block::size_for(2))", values.join(", "));
    }
    let Maker { declarations, statements, scalars, .. } = maker;
    let glsl = format!(
        "#version 450\n#extension GL_EXT_scalar_block_layout : require\nlayout(local_size_x = 1) in;\n{declarations}\
         layout({packing}, binding = 0) readonly buffer Block {{\n{members}}};\n\
         layout(std430, binding = 1) buffer Out {{ int v[]; }};\nvoid main() {{\n{statements}}}\n"
    );
    Case { glsl, fill, scalars }
}

fn declare(ty: &Type, name: &str) -> String {
    match ty {
        Type::Numbers(scalar, _, 1, 1) => format!("{scalar} {name}"),
        Type::Numbers(_, prefix, 1, rows) => format!("{prefix}vec{rows} {name}"),
        Type::Numbers(_, prefix, columns, rows) => format!("{prefix}mat{columns}x{rows} {name}"),
        Type::Array(element, length) => declare(element, &format!("{name}[{length}]")),
        Type::Struct(own, _) => format!("{own} {name}"),
    }
}

impl Maker {
    fn ty(&mut self, depth: u32) -> Type {
        match self.rng.u32(..if depth == 0 { 3 } else { 6 }) {
            kind @ ..3 => {
                let scalars =
                    [("float", ""), ("double", "d"), ("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")];
                let (scalar, prefix) = scalars[self.rng.usize(..if kind == 0 { 3 } else { 6 })];
                let (columns, rows) = if kind == 0 { (2..5, 2..5) } else { (1..2, 1..5) };
                Type::Numbers(scalar, prefix, self.rng.u32(columns), self.rng.u32(rows))
            }
            3 => {
                let members: Vec<Type> = (0..self.rng.u32(1..4)).map(|_| self.ty(depth - 1)).collect();
                let name = format!("S{}", self.structs);
                self.structs += 1;
                let declared = members.iter().enumerate().map(|(at, member)| declare(member, &format!("f{at}")) + "; ");
                self.declarations += &format!("struct {name} {{ {}}};\n", declared.collect::<String>());
                Type::Struct(name, members)
            }
            _ => Type::Array(Box::new(self.ty(depth - 1)), self.rng.u32(1..4)),
        }
    }

    /// The Rust value for the GLSL expression `path`. A `bool` is true where its number is odd.
    fn value(&mut self, ty: &Type, path: &str) -> String {
        let mut list = |element: &Type, length: u32| {
            let values: Vec<String> = (0..length).map(|at| self.value(element, &format!("{path}[{at}]"))).collect();
            format!("[{}]", values.join(", "))
        };
        match *ty {
            Type::Numbers(scalar, _, 1, 1) => {
                self.scalars += 1;
                let number = self.scalars;
                let is_odd = self.scalars % 2 == 1;
                let (read, value) = match scalar {
                    "bool" => (format!("{path} == {is_odd} ? {number} : 0"), is_odd.to_string()),
                    "float" | "double" => (format!("int({path})"), format!("{number}.0")),
                    _ => (format!("int({path})"), number.to_string()),
                };
                self.statements += &format!("    v[{}] = {read};\n", number - 1);
                value
            }
            Type::Numbers(scalar, prefix, 1, rows) => list(&Type::Numbers(scalar, prefix, 1, 1), rows),
            Type::Numbers(scalar, prefix, columns, rows) => list(&Type::Numbers(scalar, prefix, 1, rows), columns),
            Type::Array(ref element, length) => list(element, length),
            Type::Struct(ref name, ref members) => {
                let values =
                    members.iter().enumerate().map(|(at, member)| self.value(member, &format!("{path}.f{at}")));
                format!("{name}::new({})", values.collect::<Vec<_>>().join(", "))
            }
        }
    }
}
