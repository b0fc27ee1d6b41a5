//! How Direct3D binds and compiles the HLSL outputs.

use super::resource::Resource;
use super::shader::Reflection;
use crate::{ShaderModel, choice};

choice! {
    /// The registers that Direct3D numbers apart from all others. The name is their letter in HLSL.
    RegisterClass {
        /// Uniform blocks and push constants.
        ConstantBuffer = "b",
        /// Textures, and the storage blocks and images that are `readonly`.
        ShaderResource = "t",
        /// The other storage blocks and images, and atomic counters.
        UnorderedAccess = "u",
        Sampler = "s",
    }
}

record! {
    /// Where one HLSL output has a resource or its sampler. An array takes a register for each element, from this one.
    Register(RegisterFields) {
        /// The shader model of the output.
        pub model: Plain<ShaderModel> = ShaderModel::Hlsl60,
        /// The kind of view that is bound to it.
        pub class: Plain<RegisterClass> = RegisterClass::ConstantBuffer,
        /// The number of the register, which Direct3D 11 calls the slot.
        pub index: Plain<u32>,
        /// The register space. It is 0 in model 5.0, which has none.
        pub space: Plain<u32>,
    }
}

record! {
    /// What a compiler must be told about one HLSL output.
    HlslProfile(HlslProfileFields) {
        model: Plain<ShaderModel> = ShaderModel::Hlsl60,
        name: Text,
        arguments: Text,
    }
}

impl Resource {
    /// The `b`, `t` or `u` register in the output for `model`, if that was asked for. A plain sampler has none.
    #[must_use]
    pub const fn hlsl_register(&self, model: ShaderModel) -> Option<&Register> {
        find!(own in self.hlsl_registers(), own.is_in(model) && !matches!(own.class(), RegisterClass::Sampler))
    }

    /// The `s` register of a sampler, alone or combined, in the output for `model`. A multisampled texture has none.
    #[must_use]
    pub const fn hlsl_sampler_register(&self, model: ShaderModel) -> Option<&Register> {
        find!(own in self.hlsl_registers(), own.is_in(model) && matches!(own.class(), RegisterClass::Sampler))
    }
}

impl Register {
    const fn is_in(&self, model: ShaderModel) -> bool {
        self.model() as u32 == model as u32
    }
}

impl Reflection {
    /// The profile to compile the output for `model` with, such as `ps_5_0`, if that output was asked for.
    #[must_use]
    pub const fn hlsl_profile(&self, model: ShaderModel) -> Option<&str> {
        match self.profile(model) {
            Some(profile) => Some(profile.name()),
            None => None,
        }
    }

    /// What else the command line of `fxc` or `dxc` needs for that output, such as `-enable-16bit-types`.
    pub fn hlsl_arguments(&self, model: ShaderModel) -> impl Iterator<Item = &str> {
        self.profile(model).map_or("", HlslProfile::arguments).split_whitespace()
    }

    const fn profile(&self, model: ShaderModel) -> Option<&HlslProfile> {
        find!(own in self.hlsl_profiles(), own.model() as u32 == model as u32)
    }
}
