//! The functions that read texels through a sampler, and the roles of their arguments.

use super::{Dim, ExprId, ImageType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureFunction {
    pub access: TextureAccess,
    /// The last component of the coordinate divides the others.
    pub projective: bool,
    pub offset: TextureOffset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureAccess {
    /// `texture`: the level comes from derivatives in a fragment shader, and is 0 in other stages.
    Sample,
    Lod,
    Grad,
    Fetch,
    Gather,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOffset {
    None,
    /// A constant, except in a gather.
    One,
    /// `textureGatherOffsets`: a constant `ivec2[4]`.
    Four,
}

/// The arguments of a call, by role.
#[derive(Clone, Copy, Debug)]
pub struct TextureArguments {
    pub sampler: ExprId,
    /// The coordinates, then the layer of an array. The reference and the divisor may follow.
    pub coordinate: ExprId,
    pub reference: Option<Reference>,
    /// The explicit level, of `Lod` and `Fetch`.
    pub lod: Option<ExprId>,
    pub sample: Option<ExprId>,
    pub gradients: Option<(ExprId, ExprId)>,
    pub offset: Option<ExprId>,
    pub bias: Option<ExprId>,
    /// The constant component that a gather reads.
    pub component: Option<ExprId>,
}

/// Where the value that a shadow sampler compares with is.
#[derive(Clone, Copy, Debug)]
pub enum Reference {
    /// In this component of the coordinate.
    Component(u8),
    Argument(ExprId),
}

impl ImageType {
    pub const fn has_levels(self) -> bool {
        !self.multisampled && !matches!(self.dim, Dim::Rect | Dim::Buffer)
    }
}

impl TextureFunction {
    pub fn write_name(self, text: &mut String) {
        text.push_str(if self.access == TextureAccess::Fetch { "texelFetch" } else { "texture" });
        text.push_str(if self.projective { "Proj" } else { "" });
        text.push_str(match self.access {
            TextureAccess::Sample | TextureAccess::Fetch => "",
            TextureAccess::Lod => "Lod",
            TextureAccess::Grad => "Grad",
            TextureAccess::Gather => "Gather",
        });
        text.push_str(match self.offset {
            TextureOffset::None => "",
            TextureOffset::One => "Offset",
            TextureOffset::Four => "Offsets",
        });
    }

    /// The component of the coordinate that holds a shadow sampler's reference, unless that is an argument.
    pub fn reference_component(self, image: ImageType) -> Option<u8> {
        let component = (image.dim.coordinates() + image.arrayed as u8).max(2);
        (component < 4 && self.access != TextureAccess::Gather).then_some(component)
    }

    /// Sorts the arguments of a call whose sampler has the type `image`.
    pub fn arguments(self, image: ImageType, arguments: &[ExprId]) -> TextureArguments {
        let mut rest = arguments[2..].iter().copied();
        let mut take = |present: bool| if present { rest.next() } else { None };
        let reference = match self.reference_component(image) {
            Some(component) if image.shadow => Some(Reference::Component(component)),
            _ => take(image.shadow).map(Reference::Argument),
        };
        let fetch = self.access == TextureAccess::Fetch;
        let grad = self.access == TextureAccess::Grad;
        TextureArguments {
            sampler: arguments[0],
            coordinate: arguments[1],
            reference,
            lod: take(self.access == TextureAccess::Lod || (fetch && image.has_levels())),
            sample: take(image.multisampled),
            gradients: take(grad).zip(take(grad)),
            offset: take(self.offset != TextureOffset::None),
            bias: take(self.access == TextureAccess::Sample),
            component: take(self.access == TextureAccess::Gather),
        }
    }
}
