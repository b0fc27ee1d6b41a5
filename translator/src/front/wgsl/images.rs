//! The functions of textures. WGSL passes the layer apart from the coordinate, and counts with `u32`.

use naga::{Expression, ImageClass, ImageQuery, SampleLevel, TypeInner};

use super::expressions::Id;
use super::reader::{Read, Reader};
use crate::front::draft::lookup::{self, Lookup};
use crate::ir::build::Term;
use crate::ir::*;

impl<'b> Reader<'_, 'b> {
    fn image(&mut self, id: Id) -> Read<(Term<'b>, ImageType)> {
        let image = self.value(id)?;
        if let Type::Image(ty) = image.ty { Ok((image, ty)) } else { self.refuse("this texture") }
    }

    /// The coordinate with its layer.
    pub fn coordinate(&mut self, coordinate: Id, layer: Option<Id>, scalar: Scalar) -> Read<Term<'b>> {
        let parts = self.values(&Vec::from_iter([coordinate].into_iter().chain(layer)))?;
        Ok(self.b.vector(&Vec::from_iter(parts.into_iter().map(|part| part.to(scalar)))))
    }

    /// A depth texture gives one number, but to a gather.
    fn texel(&self, image: Id, texel: Term<'b>) -> Term<'b> {
        let is_depth = matches!(self.inner_of(image), TypeInner::Image { class: ImageClass::Depth { .. }, .. });
        if is_depth { texel.at(0) } else { texel }
    }

    pub fn image_expression(&mut self, expression: &Expression) -> Read<Term<'b>> {
        let b = self.b;
        match *expression {
            Expression::ImageLoad { image: id, coordinate, array_index, sample, level } => {
                let (image, ty) = self.image(id)?;
                let coordinate = self.coordinate(coordinate, array_index, Scalar::I32)?;
                if ty.kind == ImageKind::Storage {
                    return Ok(b.builtin(Builtin::ImageLoad, &[image, coordinate], Type::Vector(ty.scalar, 4)));
                }
                let mut lookup = Lookup::new(TextureAccess::Fetch, image, ty, coordinate);
                lookup.level.push(self.optional(sample.or(level))?.map_or(b.int(0), |own| own.to(Scalar::I32)));
                Ok(self.texel(id, lookup.call()))
            }
            Expression::ImageQuery { image, query } => {
                let (image, ty) = self.image(image)?;
                let answer = match query {
                    ImageQuery::NumLevels => b.builtin(Builtin::TextureQueryLevels, &[image], Type::INT),
                    ImageQuery::NumSamples => lookup::samples(image, ty),
                    ImageQuery::NumLayers => {
                        let size = image.size(ty, None);
                        size.components(size.ty.components() - 1, 1)
                    }
                    ImageQuery::Size { level } => {
                        let size = image.size(ty, self.optional(level)?.map(|level| level.to(Scalar::I32)));
                        size.components(0, size.ty.components() - u8::from(ty.arrayed))
                    }
                };
                Ok(answer.to(Scalar::U32))
            }
            _ => self.sample(expression),
        }
    }

    fn sample(&mut self, expression: &Expression) -> Read<Term<'b>> {
        let &Expression::ImageSample {
            image: id,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = expression
        else {
            return self.refuse("this expression");
        };
        let b = self.b;
        let (texture, ty) = self.image(id)?;
        let image = ImageType { kind: ImageKind::Combined, shadow: depth_ref.is_some(), ..ty };
        let combined = b.construct(Type::Image(image), &[texture, self.value(sampler)?]);
        let mut coordinate = self.coordinate(coordinate, array_index, Scalar::F32)?;
        if clamp_to_edge {
            let half_texel = self.keep(0.5 / combined.size(image, None).to(Scalar::F32));
            coordinate = coordinate.clamp(half_texel, 1.0 - half_texel);
        }
        let mut lookup = Lookup::new(TextureAccess::Sample, combined, image, coordinate);
        lookup.reference = self.optional(depth_ref)?;
        lookup.offset = self.optional(offset)?;
        (lookup.access, lookup.level) = match level {
            _ if gather.is_some() => (TextureAccess::Gather, Vec::new()),
            SampleLevel::Auto | SampleLevel::Bias(_) => (TextureAccess::Sample, Vec::new()),
            SampleLevel::Zero => (TextureAccess::Lod, vec![b.bits(Type::FLOAT, &[0])]),
            SampleLevel::Exact(lod) => (TextureAccess::Lod, vec![self.value(lod)?.to(Scalar::F32)]),
            SampleLevel::Gradient { x, y } => (TextureAccess::Grad, self.values(&[x, y])?),
        };
        lookup.optional = match (level, gather) {
            (SampleLevel::Bias(bias), _) => Some(self.value(bias)?),
            (_, Some(component)) if component as u32 != 0 => Some(b.int(component as u32)),
            _ => None,
        };
        Ok(if gather.is_some() { lookup.call() } else { self.texel(id, lookup.call()) })
    }
}
