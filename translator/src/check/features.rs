//! Refuses the stages and the features that a target's row lacks, and that nothing emulates.

use super::learning;
use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::{
    Block, Builtin, BuiltinVar, Expr, ExprId, ExprKind, Length, Module, Optional, Qualifiers, StmtKind, Storage, Type,
    VarId, build,
};
use crate::options::target::{Feature, REFUSABLE, Row};

/// What a message calls a feature, and a place that uses it.
type Use = (String, Span);

/// Reports the first that `module` uses.
pub fn check(module: &Module, row: &Row, report: &mut Report) {
    if let Some((feature, span)) = (Search { module, row }).first_use() {
        let message = format!("{feature} cannot be translated to `{}`", row.target);
        report.error(Code::Unsupported, span, message).help("the target `spirv` has it");
    }
}

struct Search<'a> {
    module: &'a Module,
    row: &'a Row,
}

impl Search<'_> {
    fn first_use(&self) -> Option<Use> {
        let Self { module, row } = *self;
        if !row.stages.contains(&module.stage) {
            return Some((format!("the {} stage", module.stage), module.span));
        }
        if let found @ Some(_) = learning::first_use(module, row) {
            return found;
        }
        if row.features.include(REFUSABLE) {
            return None;
        }
        if let Some(&(id, span)) = module.intrinsics.as_ref().and_then(|own| own.stated.first())
            && !row.has(Feature::Intrinsics)
        {
            return Some((format!("`{}`", module[id].name), span));
        }
        let modes = &module.modes;
        let reconverges = modes.maximal_reconvergence || modes.subgroup_uniform_control_flow;
        let layout = self.first_lacking(&[
            (modes.derivative_group.is_some(), Feature::DerivativeGroups, "a derivative group"),
            (modes.quad_derivatives || modes.full_quads, Feature::QuadControl, "quad control"),
            (reconverges, Feature::Reconvergence, "a guarantee of reconvergence"),
        ]);
        let in_global = |&var: &VarId| self.global(var).map(|feature| (feature, module[var].span));
        let found = layout.map(|feature| (feature, module.span)).or_else(|| module.globals.iter().find_map(in_global));
        if found.is_some() || !has_suspects(module) {
            return found;
        }
        Usage::of(module).functions.into_iter().find_map(|function| self.block(&module[function].body))
    }

    /// Each candidate says whether it is used.
    fn first_lacking(&self, candidates: &[(bool, Feature, &str)]) -> Option<String> {
        candidates.iter().find(|(is_used, feature, _)| *is_used && !self.row.has(*feature)).map(|found| found.2.into())
    }

    fn global(&self, var: VarId) -> Option<String> {
        let module = self.module;
        let variable = &module[var];
        if variable.qualifiers.builtin.and_then(of_variable).is_some_and(|feature| !self.row.has(feature)) {
            return Some(format!("`{}`", &module[variable.name]));
        }
        if let Storage::Intrinsic(id) = variable.storage
            && !self.row.has(Feature::Intrinsics)
        {
            return Some(format!("`{}`", module[id].name));
        }
        let members = module.block(var).map_or(&[][..], |id| &module[id].members);
        let has = |test: fn(&Qualifiers) -> bool| {
            test(&variable.qualifiers) || members.iter().any(|own| test(&own.qualifiers))
        };
        let is_shared = variable.storage == Storage::Shared;
        let has_no_size = matches!(variable.ty, Type::Array(id) if module[id].length == Length::Runtime);
        if !is_shared && !has_no_size && !has(|own| own.per_primitive || own.per_vertex || own.memory.nonprivate) {
            return self.ty(variable.ty);
        }
        let found = self.first_lacking(&[
            (is_shared && !members.is_empty(), Feature::SharedBlocks, "a `shared` block"),
            (is_shared && variable.init.is_some(), Feature::NullInitializers, "an initializer of a `shared` variable"),
            (has_no_size, Feature::RuntimeDescriptorArrays, "an array of resources without a size"),
            (has(|own| own.per_primitive), Feature::PerPrimitiveVaryings, "`perprimitiveEXT`"),
            (has(|own| own.per_vertex), Feature::Barycentrics, "`pervertexEXT`"),
            (has(|own| own.memory.nonprivate), Feature::MemoryScopes, "`nonprivate`"),
        ]);
        found.or_else(|| self.ty(variable.ty))
    }

    fn ty(&self, ty: Type) -> Option<String> {
        let (feature, name) = match self.module.innermost(ty) {
            Type::Reference(_) => (Feature::BufferReferences, "a buffer reference".into()),
            Type::Cooperative(_) => (Feature::CooperativeMatrices, "a cooperative matrix".into()),
            own @ (Type::AccelerationStructure | Type::RayQuery) => {
                (Feature::RayQueries, format!("`{}`", self.module.type_name(own)))
            }
            Type::Intrinsic(id) => (Feature::Intrinsics, format!("`{}`", self.module[id].name)),
            Type::Image(image) if image.scalar.bytes() != 4 => {
                (Feature::SizedImages, format!("`{}`", image.spelling()))
            }
            Type::Struct(id) => return self.module[id].members.iter().find_map(|member| self.ty(member.ty)),
            _ => return None,
        };
        (!self.row.has(feature)).then_some(name)
    }

    fn block(&self, statements: &Block) -> Option<Use> {
        statements.iter().find_map(|stmt| {
            let mut found = None;
            if let StmtKind::Declare(var, _) = stmt.kind {
                found = self.ty(self.module[var].ty).map(|feature| (feature, self.module[var].span));
            }
            stmt.each_expr(&mut |own| found = found.take().or_else(|| self.expr(own)));
            stmt.each_block(&mut |inner| found = found.take().or_else(|| self.block(inner)));
            found
        })
    }

    fn expr(&self, id: ExprId) -> Option<Use> {
        let node = &self.module[id];
        let own = match node.kind {
            ExprKind::Const(_) | ExprKind::Var(_) => return None,
            ExprKind::Builtin(builtin @ Builtin::Optional(function), _) if !self.row.has(of_function(function)) => {
                let name =
                    if let Optional::Intrinsic(id) = function { &self.module[id].name } else { &*builtin.name() };
                Some(format!("`{name}`"))
            }
            _ if matches!(node.ty, Type::Reference(_) | Type::Cooperative(_)) => self.ty(node.ty),
            _ => None,
        };
        let mut operands = self.module.operands_of(node.kind);
        own.map(|feature| (feature, node.span)).or_else(|| operands.find_map(|operand| self.expr(operand)))
    }
}

/// Whether any code, running or not, may hold such a feature. This is much quicker than a walk.
fn has_suspects(module: &Module) -> bool {
    let is_suspect =
        |ty: Type| matches!(ty, Type::Reference(_) | Type::Cooperative(_) | Type::RayQuery | Type::Intrinsic(_));
    let is_suspect_node = |node: &Expr| match node.kind {
        ExprKind::Var(_) => false,
        ExprKind::Builtin(Builtin::Optional(_), _) => true,
        _ => is_suspect(node.ty),
    };
    build::has_node(module, &is_suspect_node)
        || module.variables.as_slice().iter().any(|variable| is_suspect(variable.ty))
        || module.arrays.as_slice().iter().any(|array| is_suspect(array.element))
        || module.structs.iter().any(|definition| definition.members.iter().any(|member| is_suspect(member.ty)))
}

fn of_variable(builtin: BuiltinVar) -> Option<Feature> {
    use BuiltinVar::*;
    match builtin {
        DeviceIndex => Some(Feature::DeviceGroups),
        ShadingRate | PrimitiveShadingRate => Some(Feature::ShadingRates),
        FragSize | FragInvocationCount => Some(Feature::FragmentDensity),
        BaryCoord | BaryCoordNoPersp => Some(Feature::Barycentrics),
        _ => None,
    }
}

fn of_function(function: Optional) -> Feature {
    use Optional::*;
    match function {
        NonUniform => Feature::NonUniformIndices,
        Null => Feature::NullInitializers,
        Intrinsic(_) => Feature::Intrinsics,
        Atomic(_) | ImageAtomic(_) | ControlBarrier | MemoryBarrier => Feature::MemoryScopes,
        Clock | RealtimeClock => Feature::Clocks,
        Clamped(_) | Sparse { .. } | SparseImageLoad | TexelsResident => Feature::SparseTextures,
        _ => Feature::OtherFunctions,
    }
}
