//! The reflection's records with nothing optional in them, for the readers to fill in.

use shadebake_types::reflection::raw::*;
use spirv::Op;

use super::packing;
use crate::base::names::Names;
use crate::base::source::Span;
use crate::ir::{self, Module};
use crate::output::Shader;
use crate::reflect::describe_alone;
use crate::written::Output;

/// A module with no code, for the functions on the IR that the readers borrow.
pub fn empty_module() -> Module {
    Module::new(Stage::Compute, ir::SourceVersion { number: 450, es: false }, Names::default(), Span::NONE)
}

/// A type that is neither a struct nor an array, under its name in GLSL.
pub fn leaf(ty: ir::Type) -> TypeFields {
    describe_alone(&empty_module(), ty)
}

pub fn structure(name: &str, members: Vec<Member>, size: Option<u32>) -> TypeFields {
    TypeFields { size, ..crate::reflect::generated_block(name, members, 0) }
}

/// Puts one more array level around `ty`.
pub fn array(mut ty: TypeFields, length: Option<u32>, stride: Option<u32>, is_specialized: bool) -> TypeFields {
    ty.array.to_mut().insert(0, ArrayLevelFields { length, stride, is_specialized }.finish());
    ty
}

pub fn member(name: &str, ty: TypeFields, offset: Option<u32>) -> MemberFields {
    let whole = |outer: &ArrayLevel| Some(outer.stride()?.saturating_mul(outer.length().unwrap_or(0)));
    let size = offset.and(ty.array.as_slice().first().map_or(ty.size, whole));
    MemberFields {
        name: name.into(),
        ty: ty.finish(),
        offset,
        size,
        location: None,
        access: None,
        glsl_names: List::EMPTY,
    }
}

pub fn access(reads: bool, writes: bool) -> Access {
    crate::reflect::access([ir::Memory { readonly: !writes, writeonly: !reads, ..ir::Memory::NONE }])
}

/// `user` is the stage, if that uses the resource.
pub fn resource(name: &str, kind: ResourceKind, ty: TypeFields, user: Option<Stage>) -> ResourceFields {
    ResourceFields {
        name: name.into(),
        instance_name: None,
        kind,
        ty: ty.finish(),
        set: None,
        binding: None,
        sampler_binding: None,
        metal_slot: None,
        metal_sampler_slot: None,
        gl_slot: None,
        hlsl_registers: List::EMPTY,
        root_constants: None,
        input_attachment: None,
        packing: None,
        access: None,
        sampling: None,
        is_default_block: false,
        stages: List::Owned(Vec::from_iter(user)),
        glsl_names: List::EMPTY,
        plain_uniform_in: List::EMPTY,
        wgsl_entries: List::EMPTY,
    }
}

pub fn location_count(ty: &Type) -> u32 {
    let each = match ty.scalar() {
        Some(scalar) => ty.columns() * (scalar.size() * ty.rows()).div_ceil(16),
        None => ty.members().iter().fold(0_u32, |sum, member| sum.saturating_add(location_count(member.ty()))),
    };
    each.saturating_mul(ty.count().unwrap_or(1))
}

pub fn varying(name: &str, ty: Type, location: u32, interpolation: Option<Interpolation>) -> VaryingFields {
    VaryingFields {
        name: name.into(),
        location,
        location_count: location_count(&ty),
        ty,
        component: 0,
        index: 0,
        plane_format: None,
        interpolation,
        is_centroid: false,
        is_sample: false,
        is_patch: false,
        is_per_primitive: false,
        is_invariant: false,
        hlsl_semantic: None,
        is_used: true,
        glsl_names: List::EMPTY,
    }
}

pub fn constant(name: &str, id: u32, scalar: Scalar, default: Number) -> SpecializationConstantFields {
    let (name, glsl_macros) = (name.into(), List::EMPTY);
    SpecializationConstantFields {
        name,
        id,
        scalar,
        default,
        is_used: true,
        is_frozen: false,
        msl_macro: None,
        hlsl_macro: None,
        glsl_macros,
    }
}

pub fn stage(stage: Stage, entry: &str, shared: Vec<SharedVariable>) -> ReflectionFields {
    ReflectionFields {
        stage,
        entry: entry.into(),
        version: 0,
        is_es: false,
        inputs: List::EMPTY,
        outputs: List::EMPTY,
        resources: List::EMPTY,
        uniforms: List::EMPTY,
        buffer_references: List::EMPTY,
        combined_samplers: List::EMPTY,
        specialization_constants: List::EMPTY,
        shared_memory_size: packing::total(shared.iter().filter(|own| own.is_used()).map(SharedVariable::ty)),
        shared_variables: List::Owned(shared),
        task_payload_size: 0,
        workgroup_size: None,
        workgroup_size_ids: [None; 3],
        input_primitive: None,
        output_primitive: None,
        output_vertices: None,
        output_primitives: None,
        invocations: None,
        spacing: None,
        winding: None,
        point_mode: false,
        view_count: None,
        clip_distances: 0,
        cull_distances: 0,
        early_fragment_tests: false,
        uses_derivatives: false,
        uses_discard: false,
        uses_precise: false,
        capabilities: List::EMPTY,
        limits: List::EMPTY,
        vulkan_version: None,
        metal_version: None,
        metal_entry: None,
        metal_sizes_slot: None,
        hlsl_profiles: List::EMPTY,
        supplied: List::EMPTY,
        instanced_views_in: List::EMPTY,
    }
}

pub fn shader(reflection: ReflectionFields) -> Shader {
    let reflection = reflection.finish();
    Shader { reflection, constants: Vec::new(), outputs: Vec::new() }
}

/// Gives `shader` a module whose instructions are whole, and says in the reflection what that needs.
pub fn add_spirv(shader: &mut Shader, words: Vec<u32>, newest: Option<VulkanVersion>) -> Result<(), String> {
    let vulkan = match words[1] >> 8 {
        0x100 => VulkanVersion::V1_0,
        0x101..=0x103 => VulkanVersion::V1_1,
        0x104 | 0x105 => VulkanVersion::V1_2,
        _ => VulkanVersion::V1_3,
    };
    if let Some(newest) = newest.filter(|&newest| newest < vulkan) {
        return Err(format!("needs Vulkan {vulkan}, but the `vulkan` option is {newest}"));
    }
    let (fields, mut rest) = (shader.reflection.__fields(), &words[5..]);
    while let [first, operand, ..] = *rest {
        let instruction;
        (instruction, rest) = rest.split_at((first >> 16) as usize);
        let bytes = instruction[1..].iter().flat_map(|word| word.to_le_bytes());
        let name: String = match (Op::from_u32(first & 0xffff), spirv::Capability::from_u32(operand)) {
            (Some(Op::Capability), Some(capability)) => format!("{capability:?}"),
            (Some(Op::Extension), _) => bytes.take_while(|&byte| byte != 0).map(char::from).collect(),
            _ => break,
        };
        fields
            .capabilities
            .to_mut()
            .push(CapabilityFields { target: Target::Spirv, name: name.as_str().into() }.finish());
    }
    fields.vulkan_version = Some(vulkan);
    shader.outputs.push((Target::Spirv, Output::Words(words)));
    Ok(())
}
