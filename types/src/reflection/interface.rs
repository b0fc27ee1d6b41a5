//! The variables of one stage that are not resources.

use super::data::{GlslName, ImageFormat, Number, Scalar, Type, TypeFields};
use crate::{GlslVersion, choice};

record! {
    /// An input or output of a stage: a vertex attribute, a varying or a fragment output.
    Varying(VaryingFields) {
        /// The name in the source. For a block, it is the block's name.
        pub name: Text,
        /// The type, without the array level that stands for the vertices of a primitive or patch.
        pub ty: Record<Type> = Type(TypeFields::USUAL),
        /// The first location. In Metal, it is the index of the attribute or colour attachment.
        pub location: Plain<u32>,
        /// The number of locations that it takes.
        pub location_count: Plain<u32> = 1,
        /// The first component within the location.
        pub component: Plain<u32>,
        /// Which input of the blend equation a fragment output is. It is 1 only with dual-source blending.
        pub index: Plain<u32>,
        /// The format of the plane of pixel local storage that a fragment output stands for.
        pub plane_format: Plain<Option<ImageFormat>>,
        /// How it is interpolated. Attributes and fragment outputs have no interpolation.
        pub interpolation: Plain<Option<Interpolation>>,
        /// Whether it is `centroid`.
        pub is_centroid: Plain<bool>,
        /// Whether it is `sample`.
        pub is_sample: Plain<bool>,
        /// Whether it is `patch`.
        pub is_patch: Plain<bool>,
        /// Whether it is `perprimitiveEXT`.
        pub is_per_primitive: Plain<bool>,
        /// Whether it is `invariant`.
        pub is_invariant: Plain<bool>,
        /// Whether `main`, or a function that it reaches, names it.
        pub is_used: Plain<bool> = true,
        /// The semantic's name in HLSL, if that was asked for: `TEXCOORD` for an attribute, and `SV_Target` for a
        /// fragment output. What passes between stages has none here.
        pub hlsl_semantic: OptionalText,
        glsl_names: List<GlslName>,
    }
}

impl Varying {
    /// The name in the GLSL output for `version`.
    #[must_use]
    pub const fn glsl_name(&self, version: GlslVersion) -> &str {
        GlslName::choose(self.glsl_names(), version, self.name())
    }

    /// The index of [`hlsl_semantic`](Self::hlsl_semantic). Each further column or element has the next.
    #[must_use]
    pub const fn hlsl_semantic_index(&self) -> u32 {
        self.location() + self.index()
    }

    /// The name and the location of each attribute that this vertex input is in the GLSL output for `version`. An array
    /// has one for each element where the version lacks arrays of attributes. Anything else has just one.
    pub fn glsl_attributes(&self, version: GlslVersion) -> impl Iterator<Item = (&str, u32)> {
        let names = GlslName::all(self.glsl_names(), version);
        let count = names.clone().count() as u32;
        let step = self.location_count() / count.max(1);
        let names = names.chain((count == 0).then_some(self.name()));
        names.zip(0..).map(move |(name, element)| (name, self.location() + element * step))
    }
}

choice! {
    /// How a varying is interpolated across a primitive.
    Interpolation {
        Smooth = "smooth",
        Flat = "flat",
        NoPerspective = "noperspective",
    }
}

record! {
    /// A variable that the invocations of a work group share.
    SharedVariable(SharedVariableFields) {
        /// The name in the source.
        pub name: Text,
        /// The type.
        pub ty: Record<Type> = Type(TypeFields::USUAL),
        /// Whether `main`, or a function that it reaches, names it.
        pub is_used: Plain<bool> = true,
    }
}

record! {
    /// A constant that the host may set when it builds a pipeline.
    SpecializationConstant(SpecializationConstantFields) {
        /// The name in the source. It is empty for one that only `local_size_x_id` or its kin declares.
        pub name: Text,
        /// The `constant_id`. In Metal, it is the index of the function constant.
        pub id: Plain<u32>,
        /// The type.
        pub scalar: Plain<Scalar> = Scalar::I32,
        /// The value that it has unless the host sets one.
        pub default: Plain<Number> = Number::Int(0),
        /// Whether code that runs, an array's length, the work-group size or another such constant depends on it.
        pub is_used: Plain<bool> = true,
        /// Whether it keeps its default in WGSL and under `preset = wgpu`, since an array's length or the work-group
        /// size depends on it. wgpu must then not be given a value for it. Under the presets `sdl3` and `miniquad`,
        /// whether it keeps its default in MSL, as all do that have no `msl_macro`.
        pub is_frozen: Plain<bool>,
        /// The macro that sets it in the MSL output, where it cannot be a function constant.
        pub msl_macro: OptionalText,
        /// The macro that sets it in the HLSL outputs, if they have the constant.
        pub hlsl_macro: OptionalText,
        glsl_macros: List<GlslName>,
    }
}

impl SpecializationConstant {
    /// The macro that sets it in the GLSL output for `version`, if that output has the constant.
    #[must_use]
    pub const fn glsl_macro(&self, version: GlslVersion) -> Option<&str> {
        let name = GlslName::choose(self.glsl_macros(), version, "");
        if name.is_empty() { None } else { Some(name) }
    }
}
