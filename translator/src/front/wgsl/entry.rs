//! The entry point: its arguments are the shader's inputs, and its result the outputs.

use naga::{Binding, BuiltIn, Handle, Sampling, TypeInner};
use shadebake_types::Stage;

use super::reader::{Interface, Read, Reader};
use crate::base::bounds;
use crate::base::diagnostic::Code;
use crate::front::draft::builtins::Declared;
use crate::ir::build::Term;
use crate::ir::*;

fn builtin(builtin: BuiltIn, storage: Storage) -> Option<BuiltinVar> {
    use BuiltinVar::*;
    Some(match builtin {
        BuiltIn::Position { .. } if storage == Storage::Input => FragCoord,
        BuiltIn::Position { .. } => Position,
        BuiltIn::VertexIndex => VertexIndex,
        BuiltIn::InstanceIndex => InstanceIndex,
        BuiltIn::DrawIndex => DrawId,
        BuiltIn::ViewIndex => ViewIndex,
        BuiltIn::ClipDistances => ClipDistance,
        BuiltIn::PrimitiveIndex => PrimitiveId,
        BuiltIn::FrontFacing => FrontFacing,
        BuiltIn::FragDepth => FragDepth,
        BuiltIn::SampleIndex => SampleId,
        BuiltIn::SampleMask => SampleMask,
        BuiltIn::Barycentric { perspective: true } => BaryCoord,
        BuiltIn::Barycentric { perspective: false } => BaryCoordNoPersp,
        BuiltIn::GlobalInvocationId => GlobalInvocationId,
        BuiltIn::LocalInvocationId => LocalInvocationId,
        BuiltIn::LocalInvocationIndex => LocalInvocationIndex,
        BuiltIn::WorkGroupId => WorkGroupId,
        BuiltIn::NumWorkGroups => NumWorkGroups,
        BuiltIn::NumSubgroups => NumSubgroups,
        BuiltIn::SubgroupId => SubgroupId,
        BuiltIn::SubgroupSize => SubgroupSize,
        BuiltIn::SubgroupInvocationId => SubgroupInvocationId,
        _ => return None,
    })
}

impl<'b> Reader<'_, 'b> {
    pub fn declare_interface(&mut self, entry: &naga::EntryPoint) -> Read<Interface> {
        self.read_modes(entry)?;
        let mut inputs = Vec::new();
        for argument in &entry.function.arguments {
            inputs.push(self.varyings(
                argument.name.as_deref(),
                argument.ty,
                argument.binding.as_ref(),
                Storage::Input,
            )?);
        }
        let result = entry.function.result.as_ref();
        let outputs = result.map(|result| self.varyings(None, result.ty, result.binding.as_ref(), Storage::Output));
        Ok(Interface { inputs, outputs: outputs.transpose()?.unwrap_or_default() })
    }

    fn read_modes(&mut self, entry: &naga::EntryPoint) -> Read<()> {
        let b = self.b;
        match entry.early_depth_test {
            Some(naga::EarlyDepthTest::Force) => b.module_mut().modes.early_fragment_tests = true,
            Some(naga::EarlyDepthTest::Allow { conservative }) => {
                let layouts = [DepthLayout::Greater, DepthLayout::Less, DepthLayout::Unchanged];
                b.module_mut().modes.depth = Some(layouts[conservative as usize]);
            }
            None => {}
        }
        if b.module().stage != Stage::Compute {
            return Ok(());
        }
        let mut size = entry.workgroup_size;
        for (axis, side) in entry.workgroup_size_overrides.unwrap_or_default().into_iter().enumerate() {
            let Some(side) = side.map(|side| self.value(side)).transpose()? else { continue };
            let side = if matches!(side.kind, ExprKind::Var(_)) { side } else { self.derived("", side) };
            let length = self.specialized_length(side)?;
            size[axis] = length.count().unwrap_or(1);
            let Length::Specialized(var, _) = length else { continue };
            let id = b.module()[var].qualifiers.constant_id;
            let constant = match id {
                _ if side.ty == Type::UINT => var,
                Some(id) => build::spec_constant(&mut b.module_mut(), "", Type::UINT, size[axis].into(), id),
                None => {
                    let unsigned = self.derived("", side.to(Scalar::U32));
                    b.module().root(unsigned.id).unwrap_or(var)
                }
            };
            b.module_mut().modes.local_size_constants[axis] = Some(constant);
        }
        b.module_mut().modes.local_size = Some(size);
        Ok(())
    }

    /// The variable for a value with a binding, or those for the members of a struct.
    fn varyings(
        &mut self,
        name: Option<&str>,
        handle: Handle<naga::Type>,
        binding: Option<&Binding>,
        storage: Storage,
    ) -> Read<Vec<ExprId>> {
        let types = &self.file.module.types;
        if let (None, TypeInner::Struct { members, .. }) = (binding, &types[handle].inner) {
            let each =
                members.iter().map(|own| self.varyings(own.name.as_deref(), own.ty, own.binding.as_ref(), storage));
            return Ok(each.collect::<Read<Vec<_>>>()?.concat());
        }
        let b = self.b;
        let ty = self.ty(handle)?;
        let variable = match binding {
            Some(&Binding::BuiltIn(own)) => {
                let qualifiers =
                    Qualifiers { invariant: own == BuiltIn::Position { invariant: true }, ..Qualifiers::NONE };
                let declared = builtin(own, storage).map(|builtin| Declared { builtin, storage, ty, qualifiers });
                let Some(variable) = declared.and_then(|declared| declared.variable(b)) else {
                    return self.refuse("a built-in value of this entry point");
                };
                if own == BuiltIn::SampleMask { variable.at(0) } else { variable }
            }
            Some(&Binding::Location { location, .. }) if location >= bounds::LOCATIONS => {
                return Err((Code::Limit, b.span, format!("a location must be below {}", bounds::LOCATIONS)));
            }
            Some(&Binding::Location { location, interpolation, sampling, blend_src, .. }) => {
                let var = b.variable(name.unwrap_or(&format!("location{location}")), ty, Precision::None, storage);
                let mut module = b.module_mut();
                let is_varying = (module.stage == Stage::Fragment) == (storage == Storage::Input);
                let interpolation = interpolation.filter(|_| is_varying);
                module[var].qualifiers = Qualifiers {
                    location: Some(location),
                    index: blend_src,
                    interpolation: match interpolation {
                        Some(naga::Interpolation::Flat) => Some(Interpolation::Flat),
                        Some(naga::Interpolation::Linear) => Some(Interpolation::NoPerspective),
                        _ => None,
                    },
                    per_vertex: interpolation == Some(naga::Interpolation::PerVertex),
                    centroid: is_varying && sampling == Some(Sampling::Centroid),
                    sample: is_varying && sampling == Some(Sampling::Sample),
                    ..Qualifiers::NONE
                };
                // WebGPU wants every input fed, whether or not it is read.
                module.named.push(var);
                drop(module);
                b.var(var)
            }
            None => return self.refuse("this entry point"),
        };
        Ok(vec![variable.id])
    }

    /// Gives the arguments their values.
    pub fn start_entry(&mut self, main: &naga::Function, Interface { inputs, outputs }: Interface) -> Read<()> {
        for (argument, inputs) in main.arguments.iter().zip(inputs) {
            let ty = self.ty(argument.ty)?;
            let types = if argument.binding.is_some() { vec![ty] } else { build::part_types(&self.b.module(), ty) };
            let read = |(input, ty): (ExprId, Type)| converted(self.b.of(input), ty);
            let parts = Vec::from_iter(inputs.into_iter().zip(types).map(read));
            // The inputs never change, so the argument is this expression wherever it is named.
            let value = if argument.binding.is_some() { parts[0] } else { self.b.construct(ty, &parts) };
            self.scope.arguments.push(value.id);
        }
        self.scope.outputs = Some(outputs);
        Ok(())
    }

    /// Writes the entry point's result to `outputs`.
    pub fn write_result(&mut self, result: Handle<naga::Expression>, outputs: &[ExprId]) -> Read<()> {
        let whole = self.value(result)?;
        for (at, &output) in (0..).zip(outputs) {
            let part = if matches!(whole.ty, Type::Struct(_)) { self.member(result, at)? } else { whole };
            let output = self.b.of(output);
            output.store(converted(part, output.ty));
        }
        Ok(())
    }
}

/// GLSL's built-in variables are mostly `int`s, and WGSL's `u32`s.
fn converted(value: Term<'_>, ty: Type) -> Term<'_> {
    ty.scalar().map_or(value, |scalar| value.to(scalar))
}
