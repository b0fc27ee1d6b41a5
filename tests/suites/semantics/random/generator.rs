//! The variables, functions and `main` of a random program.

use std::rc::Rc;

use super::statement::{Flow, Within};

/// Every integer of a program. Nothing recurses, so each has a fixed address.
pub type Memory = [i32];

/// A piece of GLSL, and what it does.
#[derive(Clone)]
pub struct Code<T> {
    pub text: String,
    pub run: Rc<dyn Fn(&mut Memory) -> T>,
    /// For an expression that ends by reading a variable: all of it but that read.
    pub place: Option<Place>,
}

pub type Place = Rc<dyn Fn(&mut Memory) -> usize>;

impl Code<i32> {
    /// Evaluates this as an argument, and then the `later` ones.
    pub fn pass<T>(&self, memory: &mut Memory, later: impl FnOnce(&mut Memory) -> T) -> (i32, T) {
        let Some(place) = self.place.as_ref().filter(|_| memory[READS_LATE] == 1) else {
            return ((self.run)(memory), later(memory));
        };
        let address = place(memory);
        let later = later(memory);
        (memory[address], later)
    }
}

pub fn code<T>(text: String, run: impl Fn(&mut Memory) -> T + 'static) -> Code<T> {
    Code { text, run: Rc::new(run), place: None }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Int,
    /// `int[4]`
    Array,
    /// `ivec4`
    Vector,
    /// `Leaf[2]`, where each holds an array and a vector.
    Tree,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub shape: Shape,
    pub address: usize,
}

/// What a piece of code may change.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Effects {
    #[default]
    Any,
    /// Nothing outside its function.
    Local,
}

#[derive(PartialEq)]
enum Signature {
    Plain,
    /// It has an `inout` and an `out` parameter too.
    WithOutputs,
}

/// `int name(int x, inout int y, out int w)`, or only the first parameter.
#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub has_outputs: bool,
    /// The address of the first parameter. The others follow.
    pub parameters: usize,
    pub body: Code<Flow>,
}

pub struct Generator {
    state: u64,
    /// The memory as the program starts.
    memory: Vec<i32>,
    /// What can be named here, the innermost last.
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The calls that the current function may still make. Drivers inline them all, and take seconds if there are many.
    pub calls_left: u32,
}

/// The integers in a `Leaf`.
pub const LEAF: usize = 8;
/// The address of the buffer member `cells`.
pub const CELLS: usize = 0;
/// The address of `trace`, which sums up the values that the program has seen.
pub const TRACE: usize = 4;
/// The address of a flag that asks for [`Order::Glslang`].
pub const READS_LATE: usize = 5;

/// When a variable that is an argument is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// In its turn, as GLSL 4.60, 6.1.1 says.
    Specified,
    /// After the last argument, which may have changed it.
    Glslang,
}

impl Generator {
    /// A number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// The address of new integers.
    pub fn allocate(&mut self, values: &[i32]) -> usize {
        self.memory.extend(values);
        self.memory.len() - values.len()
    }

    pub fn declare(&mut self, name: &str, shape: Shape, values: &[i32]) -> usize {
        let address = self.allocate(values);
        self.variables.retain(|variable| variable.name != name);
        self.variables.push(Variable { name: name.to_owned(), shape, address });
        address
    }

    /// A function's body. One with local effects names no global but to read it, so that calls to it stay expressions.
    fn function(&mut self, name: String, signature: Signature, effects: Effects) -> String {
        let has_outputs = signature == Signature::WithOutputs;
        let is_pure = effects == Effects::Local;
        let globals = self.variables.clone();
        self.calls_left = if is_pure { 0 } else { 2 };
        let reading = self.pick(&globals[..3]);
        let hidden = is_pure.then(|| (std::mem::take(&mut self.variables), std::mem::take(&mut self.functions)));
        let parameters = self.declare("x", Shape::Int, &[0]);
        self.declare("y", Shape::Int, &[0]);
        self.declare("w", Shape::Int, &[0]);
        let array = self.declare("a", Shape::Array, &[0; 4]);
        self.declare("v", Shape::Vector, &[0; 4]);
        self.declare("t", Shape::Tree, &[0; 2 * LEAF]);
        let statements = self.block(2, Within { effects, ..Within::default() });
        let result = self.expression(2, effects);
        let text = format!(
            "int {name}(int x{}) {{\n{} = {}{}; int a[4] = int[](x, 1, 2, y); ivec4 v = ivec4(4, 5, x, 7);\n\
             Leaf t[2] = Leaf[](Leaf(a, v), Leaf(a, v.wzyx));\n{}return {};\n}}\n",
            if has_outputs { ", inout int y, out int w" } else { "" },
            if has_outputs { "w" } else { "int y = 3, w" },
            reading.name,
            if reading.shape == Shape::Int { "" } else { "[0]" },
            statements.text,
            result.text,
        );
        let body = code(text.clone(), move |memory| {
            if !has_outputs {
                memory[parameters + 1] = 3;
            }
            let x = memory[parameters];
            let y = memory[parameters + 1];
            memory[parameters + 2] = memory[reading.address];
            let leaf = [x, 1, 2, y, 4, 5, x, 7];
            memory[array..array + 3 * LEAF].copy_from_slice([leaf, leaf, [x, 1, 2, y, 7, x, 5, 4]].as_flattened());
            match (statements.run)(memory) {
                Flow::Next => Flow::Return((result.run)(memory)),
                left => left,
            }
        });
        self.variables = globals;
        if let Some((_, functions)) = hidden {
            self.functions = functions;
        }
        self.functions.push(Function { name, has_outputs, parameters, body });
        text
    }
}

/// A compute shader, and the integers that its buffer starts with once it has run.
pub fn program(seed: u64, order: Order) -> (String, Vec<i32>) {
    let mut generator =
        Generator { state: seed, memory: Vec::new(), variables: Vec::new(), functions: Vec::new(), calls_left: 0 };
    generator.declare("cells", Shape::Array, &[0; 4]);
    generator.allocate(&[0, (order == Order::Glslang).into()]);
    let globals = generator.declare("g", Shape::Int, &[2]);
    generator.declare("s.v", Shape::Vector, &[3, 1, 4, 1]);
    generator.declare("s.t", Shape::Tree, &[5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4]);
    let mut text = "#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Out { int cells[4]; int trace; int results[]; };
struct Pair { int first; int second; };
struct Leaf { int a[4]; ivec4 v; };
struct Holder { ivec4 v; Leaf t[2]; } s = Holder(ivec4(3, 1, 4, 1),
    Leaf[](Leaf(int[](5, 9, 2, 6), ivec4(5, 3, 5, 8)), Leaf(int[](9, 7, 9, 3), ivec4(2, 3, 8, 4))));
int g = 2;
int weigh(ivec3 v) { return v.x + v.y * 3 + v.z * 5; }
int stir(int by, inout Leaf leaf) { leaf.v = leaf.v.yzwx; leaf.a[by & 3] += by; return leaf.v.x; }
"
    .to_owned();
    text += &generator.function("pure".to_owned(), Signature::Plain, Effects::Local);
    text += &generator.function("inner".to_owned(), Signature::WithOutputs, Effects::Any);
    text += &generator.function("outer".to_owned(), Signature::Plain, Effects::Any);
    text += &generator.function("top".to_owned(), Signature::Plain, Effects::Any);
    // `results[30]` is zero, which keeps a driver from unrolling the loop.
    text += "void main() {
for (int i = 0; i < 2 + results[30]; i++) results[i] = top(i == 0 ? cells[0] : g);
results[2] = g;
for (int i = 0; i < 4; i++) results[3 + i] = s.v[i];
for (int i = 0; i < 16; i++) results[7 + i] = (i & 4) == 0 ? s.t[i / 8].a[i & 3] : s.t[i / 8].v[i & 3];
}\n";

    let top = generator.functions.pop().unwrap();
    let mut memory = generator.memory;
    let results = [CELLS, globals].map(|argument| {
        memory[top.parameters] = memory[argument];
        (top.body.run)(&mut memory).value()
    });
    (text, [&memory[..=TRACE], &results, &memory[globals..globals + 5 + 2 * LEAF]].concat())
}
