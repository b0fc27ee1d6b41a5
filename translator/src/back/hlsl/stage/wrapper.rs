//! Builds entry points: their structs, their parameters, and the copies to and from the shader's own variables.

use shadebake_types::{ShaderModel, Stage};

use super::pieces::{Element, Piece, Slot, copy, interpolates};
use super::signature::Side;
use crate::analysis::Usage;
use crate::back::hlsl::native;
use crate::back::hlsl::plan::{Entry, Form, Parameter, Plan, Semantic};
use crate::base::vectors::ToVec;
use crate::ir::build::{Builder, Term};
use crate::ir::*;

pub struct Wrapper<'a> {
    pub plan: &'a mut Plan,
    pub usage: &'a Usage,
    pub model: ShaderModel,
    pub inputs: Side,
    pub outputs: Side,
    /// The built-in inputs that the code uses, which are now plain globals.
    pub builtins: Vec<(BuiltinVar, VarId)>,
    /// The inputs and outputs that have an element for each vertex or primitive.
    pub arrayed: Vec<VarId>,
    /// Those of the entry points so far.
    pub parameters: Vec<Parameter>,
}

/// A struct of inputs or outputs.
pub struct Signature {
    pub ty: Type,
    /// By member.
    slots: Vec<Slot>,
}

/// Writes the statements of an entry point, and gives its result.
pub type Body<'f> = dyn for<'b> FnMut(Builder<'b>, &mut Wrapper<'_>) -> Option<Term<'b>> + 'f;

impl<'a> Wrapper<'a> {
    /// Makes the inputs and outputs of `module` plain globals.
    pub fn new(
        module: &mut Module,
        plan: &'a mut Plan,
        usage: &'a Usage,
        model: ShaderModel,
        [inputs, outputs]: [Side; 2],
    ) -> Self {
        let mut builtins = Vec::new();
        let mut arrayed = Vec::new();
        for var in module.globals.clone() {
            let storage @ (Storage::Input | Storage::Output) = module[var].storage else { continue };
            if let Some(builtin) = module[var].qualifiers.builtin
                && usage.uses(var)
                && (storage == Storage::Input || module.stage == Stage::Mesh)
            {
                builtins.push((builtin, var));
            }
            if module.is_per_vertex(var) {
                arrayed.push(var);
            }
            build::make_private(module, var);
            // Any invocation of a mesh shader may write any output.
            if module.stage == Stage::Mesh && storage == Storage::Output {
                module[var] = Variable { storage: Storage::Shared, qualifiers: Qualifiers::NONE, ..module[var] };
            }
        }
        Self { plan, usage, model, inputs, outputs, builtins, arrayed, parameters: Vec::new() }
    }

    /// Declares the struct of the inputs or outputs that `is_wanted`, if there are any.
    pub fn signature(
        &mut self,
        module: &mut Module,
        storage: Storage,
        name: &str,
        is_wanted: &dyn Fn(&Element) -> bool,
    ) -> Option<Signature> {
        let side = if storage == Storage::Input { &self.inputs } else { &self.outputs };
        let span = module.span;
        let is_control_point = !self.model.is_dxil()
            && matches!(
                (module.stage, storage),
                (Stage::TessControl, Storage::Output) | (Stage::TessEval, Storage::Input)
            );
        let mut members = Vec::with_capacity(side.elements.len());
        let mut semantics = Vec::with_capacity(side.elements.len());
        let mut slots = Vec::with_capacity(side.elements.len());
        for element in &side.elements {
            if !is_wanted(element) {
                continue;
            }
            let ty = match element.slot {
                Slot::OuterLevels | Slot::InnerLevels => module.array(Type::FLOAT, Length::Fixed(element.width.into())),
                _ => Type::vector(element.scalar, element.width),
            };
            let name = module.names.intern(&element.name);
            let qualifiers =
                Qualifiers { precise: element.qualifiers.precise && storage == Storage::Output, ..element.qualifiers };
            members.push(Member { name, ty, precision: Precision::None, qualifiers, span });
            // FXC lets a domain shader read only four distances of each kind as system values.
            semantics.push(match element.slot {
                Slot::Clip(number @ 1..) if is_control_point => Semantic::Numbered("CLIPDISTANCE", number),
                Slot::Cull(number @ 1..) if is_control_point => Semantic::Numbered("CULLDISTANCE", number),
                slot => slot.semantic(),
            });
            slots.push(element.slot);
        }
        members.first()?;
        let name = module.names.intern(name);
        let id = module.add_struct(StructType { name, members, is_block: false, span });
        self.plan.signatures.push((id, semantics));
        Some(Signature { ty: Type::Struct(id), slots })
    }

    pub fn parameter(&mut self, module: &mut Module, name: &str, ty: Type, form: Form) -> VarId {
        let storage = if matches!(form, Form::Qualified(words) if words.starts_with("out")) {
            Storage::Output
        } else {
            Storage::Input
        };
        let variable = Variable::new(module.names.intern(name), ty, Precision::None, storage, module.span);
        let var = module.add_global(variable);
        self.parameters.push(Parameter { var, form });
        var
    }

    /// The parameter with this semantic, which is added if the entry point lacks it.
    pub fn system_value<'b>(&mut self, b: Builder<'b>, name: &str, ty: Type, semantic: &'static str) -> Term<'b> {
        let form = Form::Semantic(semantic);
        let known = self.parameters.iter().find(|parameter| parameter.form == form).map(|parameter| parameter.var);
        let var = known.unwrap_or_else(|| self.parameter(&mut b.module_mut(), name, ty, form));
        b.var(var)
    }

    /// Copies the inputs out of `source`, which is a `signature` or an array of them.
    pub fn read(&self, source: Term<'_>, signature: &Signature) {
        let b = source.b;
        let Type::Array(array) = source.ty else {
            for piece in &self.inputs.pieces {
                if let Some(position) = signature.position(piece) {
                    self.read_alone(piece, source.at(position));
                }
            }
            return;
        };
        let pieces = self.inputs.pieces.iter().filter_map(|piece| Some((piece, signature.position(piece)?))).to_vec();
        if !pieces.is_empty() {
            let length = b.module()[array].length;
            b.repeat("vertex", b.length(length), Precision::None, |vertex| {
                for &(piece, position) in &pieces {
                    piece
                        .held(source.index(vertex).at(position))
                        .into_iter()
                        .for_each(|held| copy(piece.place(b, Some(vertex)), held));
                }
            });
        }
    }

    fn read_alone(&self, piece: &Piece, member: Term<'_>) {
        let b = member.b;
        if !self.arrayed.contains(&piece.root) {
            return piece.held(member).into_iter().for_each(|held| copy(piece.place(b, None), held));
        }
        let count = build::part_count(&b.module(), b.module()[piece.root].ty);
        for vertex in (0..count.min(3)).map(|vertex| b.int(vertex)) {
            let whole = native::value(b, "GetAttributeAtVertex($*)", &[member, vertex], member.ty);
            piece.held(whole).into_iter().for_each(|held| copy(piece.place(b, Some(vertex)), held));
        }
    }

    /// A new local `signature` that holds the outputs, or their elements for `vertex`.
    pub fn written<'b>(&self, b: Builder<'b>, signature: &Signature, vertex: Option<Term<'b>>) -> Term<'b> {
        let output = b.local("output", signature.ty, Precision::None, None);
        for piece in self.outputs.pieces.iter().filter(|piece| self.usage.uses(piece.root)) {
            if let Some(held) = signature.position(piece).and_then(|position| piece.held(output.at(position))) {
                copy(held, piece.place(b, vertex));
            }
        }
        output
    }

    /// Makes `interpolateAtCentroid` and its kin read `input`, and not the copies. Each interpolant is a whole piece.
    pub fn redirect_interpolations(&self, module: &mut Module, input: VarId, signature: &Signature) {
        build::replace_nodes(module, &interpolates, &mut |call| {
            let b = call.b;
            let ExprKind::Builtin(builtin, _) = call.kind else { return None };
            let mut arguments = call.operands();
            let interpolant = arguments[0];
            let root = b.module().root(interpolant.id)?;
            let piece = self.inputs.pieces.iter().find(|piece| piece.root == root)?;
            if piece.element.qualifiers.interpolation == Some(Interpolation::Flat) {
                return Some(interpolant);
            }
            arguments[0] = b.var(input).at(signature.position(piece)?);
            let pattern = match builtin {
                Builtin::InterpolateAtCentroid => "EvaluateAttributeCentroid($0)",
                Builtin::InterpolateAtSample => "EvaluateAttributeAtSample($0, uint($1))",
                // The offset counts in sixteenths of a pixel.
                _ => "EvaluateAttributeSnapped($0, clamp(int2(floor($1 * 16.0f)), -8, 7))",
            };
            let whole = piece.held(native::value(b, pattern, &arguments, arguments[0].ty))?.cast_like(call);
            Some(rebased(interpolant, whole))
        });
    }

    /// Calls the shader's own `main`.
    pub fn run(&self, b: Builder<'_>) {
        let entry = b.module().entry;
        entry.into_iter().for_each(|entry| b.call(entry, &[]).run());
    }

    /// Adds an entry point, which has all parameters so far.
    pub fn entry(&mut self, module: &mut Module, name: &str, attributes: String, write: &mut Body<'_>) {
        let mut result = Type::Void;
        let mut body = Vec::with_capacity(self.inputs.pieces.len() + self.outputs.pieces.len() + 4);
        build::append(module, module.span, &mut body, |b| {
            if let Some(value) = write(b, self) {
                result = value.ty;
                b.push(StmtKind::Return(Some(value.id)));
            }
        });
        let function = add_function(module, name, result, body);
        self.plan.entries.push(Entry { function, attributes, parameters: self.parameters.clone() });
    }

    /// Gives the module an entry that reaches all that the text needs, and is not printed itself.
    pub fn finish(self, module: &mut Module) {
        if let Some(own) = module.entry {
            module[own].name = module.names.intern("shader_main");
        }
        let body = build::block(module, module.span, |b| {
            self.plan.entries.iter().for_each(|entry| b.call(entry.function, &[]).run());
            let parameters = self.parameters.iter().map(|parameter| b.var(parameter.var)).to_vec();
            native::run(b, "", &parameters);
        });
        module.entry = Some(add_function(module, "gl_root", Type::Void, body));
    }
}

impl Signature {
    pub fn position(&self, piece: &Piece) -> Option<u32> {
        self.slots.iter().position(|&slot| slot == piece.element.slot).map(|position| position as u32)
    }
}

/// The part of `whole` that `place` is of its variable.
fn rebased<'b>(place: Term<'b>, whole: Term<'b>) -> Term<'b> {
    place.operands().first().map_or(whole, |&base| place.with_base(rebased(base, whole)))
}

/// Adds a function that has effects, and no parameters.
pub fn add_function(module: &mut Module, name: &str, result: Type, body: Block) -> FuncId {
    let name = module.names.intern(name);
    let precision = Precision::None;
    let span = module.span;
    module.add_function(Function {
        name,
        parameters: Vec::new(),
        result,
        precision,
        precise: false,
        pure: false,
        body,
        span,
    })
}
