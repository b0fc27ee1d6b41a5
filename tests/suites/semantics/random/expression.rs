//! Random expressions of the types `int` and `bool`.

use std::rc::Rc;

use super::generator::{CELLS, Code, Effects, Generator, LEAF, Memory, Place, READS_LATE, Shape, Variable, code};

type Operator = (&'static str, fn(i32, i32) -> i32);

const OPERATORS: [Operator; 4] =
    [("+", i32::wrapping_add), ("-", i32::wrapping_sub), ("*", i32::wrapping_mul), ("^", |a, b| a ^ b)];

impl Generator {
    /// An integer in `variable`. Running it gives the address.
    fn place_in(&mut self, variable: Variable, depth: u32, effects: Effects) -> Code<usize> {
        if variable.shape == Shape::Tree {
            let leaf = self.leaf_in(variable, depth, effects);
            let (member, shape, address) = self.pick(&[("a", Shape::Array, 0), ("v", Shape::Vector, 4)]);
            let inner =
                self.place_in(Variable { name: format!("{}.{member}", leaf.text), shape, address }, depth, effects);
            return code(inner.text, move |memory| (leaf.run)(memory) + (inner.run)(memory));
        }
        let Variable { name, shape, address } = variable;
        let at = self.below(4);
        match (shape, self.below(3)) {
            (Shape::Int, _) => code(name, move |_| address),
            (Shape::Vector, 0) => code(format!("{name}.{}", &"xyzw"[at..=at]), move |_| address + at),
            (_, choice) if choice == 0 || depth == 0 => code(format!("{name}[{at}]"), move |_| address + at),
            (_, choice) => {
                let index = self.expression(depth - 1, effects);
                let reversed = shape == Shape::Vector && choice == 1;
                let text = format!("{name}{}[{} & 3]", if reversed { ".wzyx" } else { "" }, index.text);
                code(text, move |memory| address + ((index.run)(memory) as usize & 3 ^ if reversed { 3 } else { 0 }))
            }
        }
    }

    fn leaf_in(&mut self, Variable { name, address, .. }: Variable, depth: u32, effects: Effects) -> Code<usize> {
        if depth == 0 || self.below(2) == 0 {
            let at = self.below(2);
            return code(format!("{name}[{at}]"), move |_| address + at * LEAF);
        }
        let index = self.expression(depth - 1, effects);
        code(format!("{name}[{} & 1]", index.text), move |memory| address + ((index.run)(memory) as usize & 1) * LEAF)
    }

    fn any_of(&mut self, shape: Shape) -> Variable {
        let variables: Vec<_> = self.variables.iter().filter(|own| own.shape == shape).cloned().collect();
        self.pick(&variables)
    }

    /// An expression that copies, compares or passes whole structs.
    fn aggregate(&mut self, depth: u32, effects: Effects) -> Code<i32> {
        let [first, second] = [(); 2].map(|()| {
            let tree = self.any_of(Shape::Tree);
            self.leaf_in(tree, depth, effects)
        });
        match self.below(3) {
            0 => code(format!("({} = {}).v.y", first.text, second.text), move |memory| {
                let to = (first.run)(memory);
                let from = (second.run)(memory);
                memory.copy_within(from..from + LEAF, to);
                memory[to + 5]
            }),
            1 => code(format!("int({} == {})", first.text, second.text), move |memory| {
                let values = [&first, &second].map(|leaf| {
                    let address = (leaf.run)(memory);
                    memory[address..address + LEAF].to_vec()
                });
                i32::from(values[0] == values[1])
            }),
            _ => {
                let by = self.expression(depth, effects);
                code(format!("stir({}, {})", by.text, first.text), move |memory| {
                    let (by, leaf) = by.pass(memory, &*first.run);
                    memory[leaf + 4..leaf + LEAF].rotate_left(1);
                    memory[leaf + (by as usize & 3)] = memory[leaf + (by as usize & 3)].wrapping_add(by);
                    memory[leaf + 4]
                })
            }
        }
    }

    fn place(&mut self, depth: u32, effects: Effects) -> Code<usize> {
        let variable = self.pick(&self.variables.clone());
        self.place_in(variable, depth, effects)
    }

    pub fn expression(&mut self, depth: u32, effects: Effects) -> Code<i32> {
        match self.below(if depth == 0 { 4 } else { 12 }) {
            0 => {
                let value = self.below(9) as i32;
                code(value.to_string(), move |_| value)
            }
            1..=3 => {
                let place = self.place(depth, effects);
                Code { place: Some(place.run.clone()), ..code(place.text, move |memory| memory[(place.run)(memory)]) }
            }
            4..=7 => self.effect(depth - 1, effects),
            _ => self.operation(depth - 1, effects),
        }
    }

    fn operation(&mut self, depth: u32, effects: Effects) -> Code<i32> {
        let [a, b, c] = [(); 3].map(|()| self.expression(depth, effects));
        let first = a.text;
        let second = b.text;
        let third = c.text;
        let a = a.run;
        let last_place = b.place;
        let b = b.run;
        let c = c.run;
        match self.below(9) {
            0 | 1 => {
                let condition = self.condition(depth, effects);
                let text = format!("({} ? {first} : {second})", condition.text);
                code(text, move |memory| if (condition.run)(memory) { a(memory) } else { b(memory) })
            }
            2 => {
                let after = |place: Place, a: Rc<dyn Fn(&mut Memory) -> i32>| {
                    Rc::new(move |memory: &mut Memory| (a(memory), place(memory)).1) as Place
                };
                let place = last_place.map(|place| after(place, a.clone()));
                Code { place, ..code(format!("({first}, {second})"), move |memory| (a(memory), b(memory)).1) }
            }
            3 => code(format!("max({first}, {second})"), move |memory| a(memory).max(b(memory))),
            4 => code(format!("Pair({first}, {second}).first"), move |memory| (a(memory), b(memory)).0),
            5 => code(format!("int[]({first}, {second})[{third} & 1]"), move |memory| {
                [a(memory), b(memory)][c(memory) as usize & 1]
            }),
            6 => code(format!("weigh(ivec3({first}, {second}, {third}))"), move |memory| {
                a(memory).wrapping_add(b(memory).wrapping_mul(3)).wrapping_add(c(memory).wrapping_mul(5))
            }),
            _ => {
                let (spelling, apply) = self.pick(&OPERATORS);
                code(format!("({first} {spelling} {second})"), move |memory| apply(a(memory), b(memory)))
            }
        }
    }

    /// An expression that writes or calls.
    pub fn effect(&mut self, depth: u32, effects: Effects) -> Code<i32> {
        if self.below(6) == 0 {
            return self.aggregate(depth, effects);
        }
        let place = self.place(depth, effects);
        let value = self.expression(depth, effects);
        match self.below(if effects == Effects::Local { 5 } else { 6 + self.calls_left.min(1) as usize * 3 }) {
            0 => code(format!("({} = {})", place.text, value.text), move |memory| {
                let address = (place.run)(memory);
                let value = (value.run)(memory);
                memory[address] = value;
                value
            }),
            // As in glslang and Mesa, the old value is read after the right side has run.
            1 => {
                let (spelling, apply) = self.pick(&OPERATORS);
                code(format!("({} {spelling}= {})", place.text, value.text), move |memory| {
                    let address = (place.run)(memory);
                    let value = (value.run)(memory);
                    memory[address] = apply(memory[address], value);
                    memory[address]
                })
            }
            2 | 3 => {
                let postfix = self.below(2) == 0;
                let text = if postfix { format!("{}++", place.text) } else { format!("(++{})", place.text) };
                code(text, move |memory| {
                    let address = (place.run)(memory);
                    memory[address] = memory[address].wrapping_add(1);
                    memory[address].wrapping_sub(postfix.into())
                })
            }
            4 => {
                let Variable { name, address, .. } = self.any_of(Shape::Vector);
                code(format!("({name}.zx = {name}.xz + {}).y", value.text), move |memory| {
                    let x = memory[address];
                    let z = memory[address + 2];
                    let added = (value.run)(memory);
                    memory[address + 2] = x.wrapping_add(added);
                    memory[address] = z.wrapping_add(added);
                    memory[address]
                })
            }
            5 => {
                let cell = self.place_in(
                    Variable { name: "cells".into(), shape: Shape::Array, address: CELLS },
                    depth,
                    effects,
                );
                code(format!("atomicAdd({}, {})", cell.text, value.text), move |memory| {
                    let address = (cell.run)(memory);
                    let value = (value.run)(memory);
                    let old = memory[address];
                    memory[address] = old.wrapping_add(value);
                    old
                })
            }
            _ => self.call(value, depth),
        }
    }

    fn call(&mut self, argument: Code<i32>, depth: u32) -> Code<i32> {
        self.calls_left -= 1;
        let function = self.pick(&self.functions.clone());
        let name = function.name;
        let parameters = function.parameters;
        let body = function.body.run;
        if !function.has_outputs {
            return code(format!("{name}({})", argument.text), move |memory| {
                memory[parameters] = (argument.run)(memory);
                body(memory).value()
            });
        }
        // The order of copying out is undefined, so the two outputs lie in different variables.
        let mut variables = self.variables.clone();
        let [both, output] = [(); 2].map(|()| {
            let variable = variables.swap_remove(self.below(variables.len()));
            self.place_in(variable, depth, Effects::Any)
        });
        code(format!("{name}({}, {}, {})", argument.text, both.text, output.text), move |memory| {
            let (x, (both, y, output)) = argument.pass(memory, |memory| {
                let both = (both.run)(memory);
                (both, memory[both], (output.run)(memory))
            });
            let y = if memory[READS_LATE] == 1 { memory[both] } else { y };
            memory[parameters] = x;
            memory[parameters + 1] = y;
            let result = body(memory).value();
            let written = memory[parameters + 2];
            memory[both] = memory[parameters + 1];
            memory[output] = written;
            result
        })
    }

    pub fn condition(&mut self, depth: u32, effects: Effects) -> Code<bool> {
        if depth == 0 || self.below(2) == 0 {
            let a = self.expression(depth, effects);
            let b = self.expression(depth, effects);
            return match self.below(2) {
                0 => code(format!("({} < {})", a.text, b.text), move |memory| (a.run)(memory) < (b.run)(memory)),
                _ => code(format!("(({} & 1) == 0)", a.text), move |memory| (a.run)(memory) & 1 == 0),
            };
        }
        let a = self.condition(depth - 1, effects);
        let b = self.condition(depth - 1, effects);
        match self.below(5) {
            0 | 1 => code(format!("({} && {})", a.text, b.text), move |memory| (a.run)(memory) && (b.run)(memory)),
            2 | 3 => code(format!("({} || {})", a.text, b.text), move |memory| (a.run)(memory) || (b.run)(memory)),
            _ => code(format!("(!{} ^^ {})", a.text, b.text), move |memory| (a.run)(memory) == (b.run)(memory)),
        }
    }
}
