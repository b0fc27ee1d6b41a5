//! Refuses what a shader model lacks, and names the first model that has it.

use shadebake_types::ShaderModel::{self, *};
use shadebake_types::Stage;

use super::census::Census;
use super::library;
use super::passes::atomics::{access, waits};
use super::passes::resources::picks_resource;
use super::passes::textures::Sampling;
use super::stage::STREAMS;
use crate::analysis::{ResourceUses, Usage, Uses, used_constants};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::*;

/// The offsets that an instruction can hold.
const OFFSETS: std::ops::RangeInclusive<i128> = -8..=7;

/// The first model that has something, if any has, and what a message calls it.
type Need = (Option<ShaderModel>, String);

fn from(model: ShaderModel, what: &str) -> Option<Need> {
    Some((Some(model), what.to_owned()))
}

fn never(what: &str) -> Option<Need> {
    Some((None, what.to_owned()))
}

#[derive(Clone, Copy)]
struct Search<'a> {
    module: &'a Module,
    model: ShaderModel,
}

/// Reports the first thing in `module` that `model` lacks.
pub fn check(module: &Module, has: Census, model: ShaderModel, report: &mut Report) {
    let search = Search { module, model };
    if let Some((need, span)) = search.first_lack(has) {
        refuse(need, span, model, report);
    }
}

/// Reports the dynamic indices on arrays of resources that are too long to be spelled out.
pub fn check_indices(module: &Module, model: ShaderModel, report: &mut Report) {
    let is_lacking = |node: &Expr| picks_resource(module, node);
    if model == Hlsl50 && module.arrays.len() > 0 && build::has_node(module, &is_lacking) {
        let found = find(module, &Usage::of(module), &|_, node| is_lacking(node).then_some(()));
        if let Some(((), span)) = found {
            refuse((Some(Hlsl51), "a dynamic index on this many resources".into()), span, model, report);
        }
    }
}

pub fn refuse((first, what): Need, span: Span, model: ShaderModel, report: &mut Report) {
    match first {
        Some(first) => {
            let message = format!("{what} needs `{first}`, but the target is `{model}`");
            report.error(Code::Unsupported, span, message);
        }
        None => {
            let message = format!("{what} cannot be translated to HLSL");
            report.error(Code::Unsupported, span, message).help("the target `spirv` has it");
        }
    }
}

/// The first node of the code that runs for which `test` gives something.
fn find<T>(module: &Module, usage: &Usage, test: &dyn Fn(FuncId, &Expr) -> Option<T>) -> Option<(T, Span)> {
    let mut found = None;
    for &function in &usage.functions {
        build::each_stmt(&module[function].body, &mut |stmt| {
            stmt.each_expr(&mut |whole| {
                build::each_node(module, whole, &mut |id| {
                    found = found.take().or_else(|| Some((test(function, &module[id])?, module[id].span)));
                });
            });
        });
    }
    found
}

impl Search<'_> {
    fn lacking(self, need: Option<Need>) -> Option<Need> {
        need.filter(|(first, _)| first.is_none_or(|first| first > self.model))
    }

    fn first_lack(self, has: Census) -> Option<(Need, Span)> {
        let module = self.module;
        if let Some(need) = self.modes() {
            return Some((need, module.modes.local_size_span.unwrap_or(module.span)));
        }
        // Few shaders have anything of the kind, and the arenas tell so much quicker than a walk.
        let variables = module.variables.as_slice();
        let is_suspect =
            |node: &Expr| (has.other_widths || matches!(node.kind, ExprKind::Builtin(..))) && self.node(node).is_some();
        let has_suspects = matches!(module.stage, Stage::TessControl | Stage::Task | Stage::Mesh)
            || variables.iter().any(|variable| self.variable(variable).is_some())
            || ((has.actions || has.images || has.other_widths) && build::has_node(module, &is_suspect));
        let is_shared = |&var: &VarId| matches!(module[var].storage, Storage::Shared);
        if !has_suspects && !module.globals.iter().any(is_shared) {
            return None;
        }
        let usage = Usage::of(module);
        let is_needed = used_constants(module, &usage);
        let globals =
            module.globals.iter().filter(|&&var| is_needed[var.0 as usize] && module[var].storage != Storage::Const);
        let mut found = globals.clone().find_map(|&var| Some((self.variable(&module[var])?, module[var].span)));
        for init in globals.clone().filter_map(|&var| module[var].init) {
            build::each_node(module, init, &mut |id| {
                found = found.take().or_else(|| Some((self.node(&module[id])?, module[id].span)));
            });
        }
        found = found.or_else(|| {
            find(module, &usage, &|function, node| self.node(node).or_else(|| self.placed(function, node)))
        });
        for &function in &usage.functions {
            let mut declare =
                |var: VarId| found = found.take().or_else(|| Some((self.variable(&module[var])?, module[var].span)));
            module[function].parameters.iter().copied().for_each(&mut declare);
            build::each_stmt(&module[function].body, &mut |stmt| {
                if let StmtKind::Declare(var, _) = stmt.kind {
                    declare(var);
                }
            });
        }
        found.or_else(|| self.shared_memory(globals.copied())).or_else(|| self.hull_effects(&usage))
    }

    fn modes(self) -> Option<Need> {
        let Module { stage, modes, .. } = self.module;
        let is_meshing = matches!(stage, Stage::Task | Stage::Mesh);
        let [x, y, z] = modes.local_size.unwrap_or([1; 3]);
        let most = if is_meshing { 128 } else { 1024 };
        let lacks = |first| self.model < first;
        match stage {
            _ if is_meshing && lacks(Hlsl65) => from(Hlsl65, &format!("the {stage} stage")),
            _ if x.saturating_mul(y).saturating_mul(z) > most => {
                never(&format!("a work group of more than {most} invocations"))
            }
            _ if z > 64 && !is_meshing => never("a work group that is more than 64 deep"),
            _ if matches!(modes.invocations, Some(33..)) => never("a geometry shader with more than 32 invocations"),
            _ if modes.derivative_group.is_some() && lacks(Hlsl66) => from(Hlsl66, "a derivative group"),
            _ if y * z > 1 && modes.derivative_group == Some(DerivativeGroup::Linear) => {
                never("a linear derivative group in a work group with several rows")
            }
            _ if (modes.quad_derivatives || modes.full_quads) && lacks(Hlsl67) => from(Hlsl67, "quad control"),
            _ if modes.interlock.is_some() && lacks(Hlsl51) => from(Hlsl51, "a fragment interlock"),
            _ if modes.post_depth_coverage => never("`post_depth_coverage`"),
            Stage::Mesh if modes.output_primitive == Some(Primitive::Points) => never("a mesh of points"),
            Stage::Mesh if modes.vertices.max(modes.primitives) > Some(256) => {
                never("a mesh of more than 256 vertices or primitives")
            }
            _ => None,
        }
    }

    fn variable(self, variable: &Variable) -> Option<Need> {
        let module = self.module;
        let Variable { ty, storage, qualifiers, name, .. } = variable;
        let own = match (storage, *ty) {
            (Storage::Local | Storage::Parameter(_), _) => None,
            _ if let Some(builtin) = qualifiers.builtin => {
                of_builtin_variable(builtin).map(|first| (first, format!("`{}`", &module[*name])))
            }
            (_, Type::Array(array)) if module[array].length == Length::Runtime => {
                from(Hlsl51, "an array of resources without a length")
            }
            (Storage::Input, _) if qualifiers.per_vertex => from(Hlsl61, "`pervertexEXT`"),
            (Storage::Input, _) if qualifiers.per_primitive => from(Hlsl65, "`perprimitiveEXT`"),
            (Storage::Input | Storage::Output, Type::Array(_))
                if !qualifiers.patch
                    && let Type::Struct(block) = module.innermost(*ty)
                    && module[block].members.iter().any(|member| member.qualifiers.patch) =>
            {
                never("a `patch` member of a block that each vertex has")
            }
            _ => None,
        };
        self.lacking(own).or_else(|| self.ty(*ty))
    }

    fn ty(self, ty: Type) -> Option<Need> {
        let named = |first| Some((first, format!("`{}`", self.module.type_name(ty))));
        self.lacking(match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => match scalar {
                Scalar::I16 | Scalar::U16 | Scalar::F16 => named(Some(Hlsl62)),
                Scalar::I64 | Scalar::U64 => named(Some(Hlsl60)),
                _ => return None,
            },
            Type::Array(array) => self.ty(self.module[array].element),
            Type::Struct(id) => self.module[id].members.iter().find_map(|member| self.ty(member.ty)),
            Type::Image(image) if image.scalar.bytes() == 8 => named(Some(Hlsl66)),
            Type::Image(image) if image.kind == ImageKind::Storage && image.multisampled => named(Some(Hlsl67)),
            Type::Image(image) => self.ty(Type::Scalar(image.scalar)),
            Type::AccelerationStructure | Type::RayQuery => named(Some(Hlsl65)),
            _ => None,
        })
    }

    fn node(self, node: &Expr) -> Option<Need> {
        match node.kind {
            ExprKind::Var(_) => None,
            ExprKind::Builtin(builtin, list) => {
                self.lacking(self.call(node, builtin, list)).or_else(|| self.ty(node.ty))
            }
            _ if matches!(node.ty.scalar(), Some(Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::Bool)) => None,
            _ => self.ty(node.ty),
        }
    }

    fn call(self, node: &Expr, builtin: Builtin, list: Operands) -> Option<Need> {
        use Builtin::*;
        let module = self.module;
        let first = module[list].first().map_or(Type::Void, |&first| module[first].ty);
        let model = match builtin {
            Texture(_) | Optional(self::Optional::Clamped(_) | self::Optional::Sparse { .. }) => {
                return self.lookup(builtin, &Sampling::of(module, node.kind)?);
            }
            TextureQueryLod if matches!(first, Type::Image(image) if image.shadow) => {
                return from(Hlsl68, "`textureQueryLod` on a shadow sampler");
            }
            Atomic(_) | ImageAtomic(_) | Optional(_) if let Some(access) = access(builtin) => {
                return self.atomic(node, access, &module[list]);
            }
            Subgroup(self::Subgroup::QuadAll | self::Subgroup::QuadAny) => Some(Hlsl67),
            Subgroup(_) | AnyInvocation | AllInvocations | AllInvocationsEqual | HelperInvocation => Some(Hlsl60),
            EmitStreamVertex | EndStreamPrimitive => {
                let most = if module.modes.output_primitive == Some(Primitive::Points) { STREAMS } else { 1 };
                let is_beyond = module.constant_integer(module[list][0])? as usize >= most;
                return never("a vertex stream after the fourth, or after the first for strips,").filter(|_| is_beyond);
            }
            Optional(self::Optional::NonUniform) => Some(Hlsl51),
            Optional(function) if !is_translated(function) => None,
            _ => return None,
        };
        Some((model, format!("`{}`", builtin.name())))
    }

    fn lookup(self, builtin: Builtin, sampling: &Sampling) -> Option<Need> {
        let Sampling { function, image, given, .. } = sampling;
        let is_far = |offset| {
            let value = self.module.constant(offset);
            value.is_none_or(|value| {
                self.module[value].iter().any(|&bits| !OFFSETS.contains(&Scalar::I32.integer(bits)))
            })
        };
        if matches!(builtin, Builtin::Optional(_)) && (function.offset == TextureOffset::Four || image.dim == Dim::Rect)
        {
            return never(&format!("this form of `{}`", builtin.name()));
        }
        if !matches!(function.access, TextureAccess::Gather | TextureAccess::Fetch) && given.offset.is_some_and(is_far)
        {
            return never("an offset outside -8 to 7");
        }
        sampling.need().and_then(|(first, what)| from(first, what))
    }

    fn atomic(self, node: &Expr, access: Access, arguments: &[ExprId]) -> Option<Need> {
        let module = self.module;
        let (scalar, image) = match module[arguments[0]].ty {
            Type::Image(image) => (image.scalar, Some(image)),
            ty => (ty.scalar()?, None),
        };
        let is_in_buffer = module.root(arguments[0]).is_some_and(|var| module[var].storage == Storage::Buffer);
        let format = module.root(arguments[0]).and_then(|var| module[var].qualifiers.format);
        let first = match scalar {
            _ if image.is_some_and(|image| image.multisampled || !format.is_some_and(Format::is_atomic)) => None,
            Scalar::I32 | Scalar::U32 => return None,
            Scalar::F32 if is_in_buffer || matches!(access, Access::Store | Access::Modify(AtomicOp::Exchange)) => {
                return None;
            }
            Scalar::F32 => Some(Hlsl66),
            Scalar::I64 | Scalar::U64 => Some(Hlsl66),
            _ => None,
        };
        let ExprKind::Builtin(builtin, _) = node.kind else { return None };
        Some((first, format!("`{}` on this `{}`", builtin.name(), module.type_name(module[arguments[0]].ty))))
    }

    /// What is lacking only in some functions.
    fn placed(self, function: FuncId, node: &Expr) -> Option<Need> {
        let is_elsewhere = Some(function) != self.module.entry;
        match node.kind {
            ExprKind::Builtin(Builtin::Optional(Optional::EmitMeshTasks), _) if is_elsewhere => {
                never("`EmitMeshTasksEXT` outside `main`")
            }
            _ if self.module.stage == Stage::TessControl && waits(self.module, node) => {
                let is_it = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Evaluate(call) if std::ptr::eq(&self.module[call], node));
                let is_plain = !is_elsewhere && self.module[function].body.iter().any(is_it);
                never("a barrier of a control shader that is not a statement of `main` itself").filter(|_| !is_plain)
            }
            _ => None,
        }
    }

    /// The outputs of a mesh shader are shared too.
    fn shared_memory(self, globals: impl Iterator<Item = VarId>) -> Option<(Need, Span)> {
        let module = self.module;
        let is_mesh = module.stage == Stage::Mesh;
        let most = if is_mesh { 28 } else { 32 };
        let mut bytes = 0;
        for var in globals {
            let Variable { storage, ty, span, .. } = module[var];
            if storage == Storage::Shared || (is_mesh && storage == Storage::Output) {
                bytes += u64::from(layout::Rules::of_block(Packing::Scalar).extent(module, ty).size);
            }
            if bytes > most * 1024 {
                let what = if is_mesh { "outputs and `shared` variables" } else { "`shared` variables" };
                return never(&format!("more than {most} KiB of {what}")).zip(Some(span));
            }
        }
        None
    }

    /// Both functions of a hull shader run its code, so a write would happen several times.
    fn hull_effects(self, usage: &Usage) -> Option<(Need, Span)> {
        let module = self.module;
        (module.stage == Stage::TessControl).then_some(())?;
        let uses = ResourceUses::of(module, usage);
        let is_written = |&&var: &&VarId| module[var].storage.is_buffer() && uses.get(var).has(Uses::WRITTEN);
        let var = *module.globals.iter().find(is_written)?;
        never("a control shader that writes a buffer or an image").zip(Some(module[var].span))
    }
}

/// The first model that has it, if any has, unless all have.
fn of_builtin_variable(builtin: BuiltinVar) -> Option<Option<ShaderModel>> {
    use BuiltinVar::*;
    Some(match builtin {
        SubgroupSize | SubgroupInvocationId | NumSubgroups | SubgroupId => Some(Hlsl60),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => Some(Hlsl60),
        ViewIndex | BaryCoord | BaryCoordNoPersp => Some(Hlsl61),
        ShadingRate | PrimitiveShadingRate => Some(Hlsl64),
        FixedFunction | DrawId | NumWorkGroups => None,
        _ => return None,
    })
}

fn is_translated(function: Optional) -> bool {
    use Optional::*;
    matches!(
        function,
        MemoryBarrier | ControlBarrier | SparseImageLoad | SetMeshOutputs | EmitMeshTasks | DebugPrintf(_)
    ) || library::pattern(Builtin::Optional(function), None).is_some()
        || library::hit_patterns(function).is_some()
}
