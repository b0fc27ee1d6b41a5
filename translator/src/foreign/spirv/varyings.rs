//! The inputs and outputs of the entry point.

use rspirv::dr::Operand;
use shadebake_types::Stage;
use shadebake_types::reflection::raw::{Interpolation, ReflectionFields, Type, Varying, VaryingFields};
use spirv::{BuiltIn, Capability, Decoration, StorageClass};

use super::index::{Index, Subject};
use super::load::{Read, damaged};
use super::types::Place;
use crate::base::bounds;
use crate::foreign::{packing, records};

impl Index<'_> {
    pub fn add_varyings(&self, fields: &mut ReflectionFields) -> Read<()> {
        for (id, class, whole) in self.variables()? {
            if class == StorageClass::TaskPayloadWorkgroupEXT {
                fields.task_payload_size = packing::total([self.ty(whole, Place::default())?.finish()].iter());
            }
            let is_input = class == StorageClass::Input;
            if !(is_input || class == StorageClass::Output) || !self.entry.operands[3..].contains(&Operand::IdRef(id)) {
                continue;
            }
            let (mut ty, block) = (self.ty(whole, Place::default())?, self.innermost(whole)?.0);
            let is_builtin =
                self.has((id, None), Decoration::BuiltIn) || self.has((block, Some(0)), Decoration::BuiltIn);
            let has = |decoration| self.has((id, None), decoration) || self.has((block, Some(0)), decoration);
            let is_per_vertex = match self.stage {
                Stage::TessControl => true,
                Stage::TessEval | Stage::Geometry => is_input,
                Stage::Mesh => !is_input,
                _ => has(Decoration::PerVertexKHR),
            };
            if is_per_vertex && !has(Decoration::Patch) && !ty.array.as_slice().is_empty() {
                ty.array.to_mut().remove(0);
            }
            let ty = ty.finish();
            if is_builtin {
                let members = (0..).zip(ty.members()).map(|(at, member)| ((block, Some(at)), member.ty()));
                members.chain([((id, None), &ty)]).for_each(|(subject, ty)| self.count_distances(subject, ty, fields));
            } else {
                let list = if is_input { &mut fields.inputs } else { &mut fields.outputs };
                list.to_mut().push(self.varying(id, block, ty, is_input)?);
            }
        }
        Ok(())
    }

    /// glslang declares both arrays in every vertex, and only the capability says that one is used.
    fn count_distances(&self, subject: Subject, ty: &Type, fields: &mut ReflectionFields) {
        for (builtin, capability, count) in [
            (BuiltIn::ClipDistance, Capability::ClipDistance, &mut fields.clip_distances),
            (BuiltIn::CullDistance, Capability::CullDistance, &mut fields.cull_distances),
        ] {
            if self.number(subject, Decoration::BuiltIn) == Some(builtin as u32)
                && self.module.capabilities.iter().any(|own| own.operands == [Operand::Capability(capability)])
            {
                *count = ty.count().unwrap_or(0).max(*count);
            }
        }
    }

    fn varying(&self, id: u32, block: u32, mut ty: Type, is_input: bool) -> Read<Varying> {
        let (number, has) = (|kind| self.number((id, None), kind), |kind| self.has((id, None), kind));
        let (is_block, mut location) = (self.has((block, None), Decoration::Block), number(Decoration::Location));
        let mut next = location;
        for (at, member) in (0..).zip(ty.__fields().members.to_mut()).filter(|_| is_block) {
            let own = self.number((block, Some(at)), Decoration::Location).or(next);
            next = own.map(|own| own.saturating_add(records::location_count(member.ty())));
            (member.__fields().location, location) = (own, own.into_iter().chain(location).min());
        }
        let location = location.ok_or_else(|| damaged("an input or output has no location"))?;
        if location.saturating_add(records::location_count(&ty)) > bounds::LOCATIONS {
            return Err(format!("takes more than the limit of {} locations", bounds::LOCATIONS));
        }
        let interpolation = match self.stage {
            Stage::Vertex if is_input => None,
            Stage::Fragment if !is_input => None,
            _ if has(Decoration::Flat) => Some(Interpolation::Flat),
            _ if has(Decoration::NoPerspective) => Some(Interpolation::NoPerspective),
            _ => Some(Interpolation::Smooth),
        };
        let name =
            self.name((if is_block { block } else { id }, None)).unwrap_or_else(|| format!("location{location}"));
        let fields = VaryingFields {
            component: number(Decoration::Component).unwrap_or(0),
            index: number(Decoration::Index).unwrap_or(0),
            is_centroid: has(Decoration::Centroid),
            is_sample: has(Decoration::Sample),
            is_patch: has(Decoration::Patch),
            is_per_primitive: has(Decoration::PerPrimitiveEXT),
            is_invariant: has(Decoration::Invariant),
            is_used: self.used.contains(&id),
            ..records::varying(&name, ty, location, interpolation)
        };
        Ok(fields.finish())
    }
}
