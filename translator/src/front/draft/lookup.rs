//! Puts the operands of a texture lookup where GLSL's functions take them.

use crate::ir::build::Term;
use crate::ir::*;

pub struct Lookup<'b> {
    pub access: TextureAccess,
    pub sampler: Term<'b>,
    pub image: ImageType,
    /// With the layer.
    pub coordinate: Term<'b>,
    pub reference: Option<Term<'b>>,
    pub divisor: Option<Term<'b>>,
    /// The level, the sample, or the two gradients.
    pub level: Vec<Term<'b>>,
    pub offset: Option<Term<'b>>,
    /// The bias, or the component of a gather.
    pub optional: Option<Term<'b>>,
}

impl<'b> Lookup<'b> {
    pub fn new(access: TextureAccess, sampler: Term<'b>, image: ImageType, coordinate: Term<'b>) -> Self {
        let level = Vec::new();
        Self { access, sampler, image, coordinate, reference: None, divisor: None, level, offset: None, optional: None }
    }

    /// The function, its arguments, and the type of its texel.
    pub fn parts(self) -> (TextureFunction, Vec<Term<'b>>, Type) {
        let b = self.coordinate.b;
        let offset = match self.offset {
            None => TextureOffset::None,
            Some(Term { ty: Type::Array(_), .. }) => TextureOffset::Four,
            Some(_) => TextureOffset::One,
        };
        let function = TextureFunction { access: self.access, projective: self.divisor.is_some(), offset };
        let component = function.reference_component(self.image);
        let mut coordinate = vec![self.coordinate];
        if let Some(reference) = self.reference.filter(|_| component.is_some()) {
            coordinate.extend((self.coordinate.ty.components() == 1).then(|| reference.like(0)));
            coordinate.push(reference);
        }
        coordinate.extend(self.divisor);
        let mut arguments = vec![self.sampler, b.vector(&coordinate)];
        arguments.extend(self.reference.filter(|_| component.is_none()));
        arguments.extend(self.level.into_iter().chain(self.offset).chain(self.optional));
        let compares = self.reference.is_some() && self.access != TextureAccess::Gather;
        (function, arguments, if compares { Type::FLOAT } else { Type::Vector(self.image.scalar, 4) })
    }

    pub fn call(self) -> Term<'b> {
        let Term { b, precision, .. } = self.sampler;
        let (function, arguments, ty) = self.parts();
        b.builtin(Builtin::Texture(function), &arguments, ty).with_precision(precision)
    }
}

pub fn samples(image: Term<'_>, ty: ImageType) -> Term<'_> {
    let builtin = if ty.kind == ImageKind::Storage { Builtin::ImageSamples } else { Builtin::TextureSamples };
    image.b.builtin(builtin, &[image], Type::INT)
}
