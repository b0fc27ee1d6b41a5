//! What sokol_gfx's shader description is filled from.

use shadebake::reflection::ImageFormat;
use shadebake::runtime::sokol::*;
use shadebake::{Stage, Target};

shadebake::shader! { mod shaded = "sokol/shaded.glsl", preset = sokol, targets = [essl310, hlsl50, msl, spirv, webgpu] }

fn draw(target: Target) -> ShaderDesc {
    shader_desc(&[shaded::draw::vertex::SHADER, shaded::draw::fragment::SHADER], target)
}

#[test]
fn opengl_gets_the_name_of_each_member_and_pair() {
    let desc = draw(Target::Essl310);
    let uniforms = desc.uniform_blocks.iter().flat_map(|block| &block.glsl_uniforms);
    let expected = [
        (c"params.mvp", UniformType::Mat4, 1),
        (c"params.cell", UniformType::Int2, 1),
        (c"params.tints", UniformType::Float4, 2),
        (c"gain", UniformType::Float, 1),
    ];
    assert_eq!(Vec::from_iter(uniforms.map(|own| (&*own.glsl_name, own.ty, own.array_count))), expected);
    let [pair] = &desc.texture_sampler_pairs[..] else { panic!("{desc:?}") };
    assert_eq!(
        (pair.stage, pair.view_slot, pair.sampler_slot, &*pair.glsl_name),
        (Stage::Fragment, 1, 3, c"heights_point")
    );
    assert_eq!(desc.functions[1].source.as_ref().unwrap().to_str(), Ok(shaded::draw::fragment::ESSL310));
}

#[test]
fn each_resource_has_its_slot_its_stage_and_the_numbers_of_the_outputs() {
    let desc = draw(Target::Hlsl50);
    let block = &desc.uniform_blocks[0];
    assert_eq!((block.slot, block.stage), (shaded::draw::sokol_slot::VS_PARAMS, Stage::Vertex));
    assert_eq!(
        (block.size as usize, block.msl_buffer_n, block.spirv_set0_binding_n),
        (size_of::<shaded::draw::VsParams>(), 2, 2)
    );
    assert!(shaded::draw::vertex::HLSL50.contains(&format!("register(b{})", block.hlsl_register_b_n)));

    let [lifts] = &desc.storage_buffers[..] else { panic!("{desc:?}") };
    assert_eq!((lifts.slot, lifts.readonly, lifts.msl_buffer_n, lifts.glsl_binding_n), (4, true, 8, 0));
    assert!(shaded::draw::vertex::HLSL50.contains(&format!("register(t{})", lifts.hlsl_register_t_n)));

    let (texture, sampler) = (&desc.textures[0], &desc.samplers[0]);
    assert_eq!(
        (texture.slot, texture.image_type, texture.sample_type),
        (1, ImageType::Array, ImageSampleType::UnfilterableFloat)
    );
    assert_eq!((sampler.slot, sampler.sampler_type, sampler.wgsl_group1_binding_n), (3, SamplerType::Nonfiltering, 35));
    assert!(shaded::draw::fragment::WEBGPU.contains("@group(1) @binding(35)"));
    assert_eq!(desc.texture_sampler_pairs.len(), 1);
    // A bind group layout of wgpu says the same.
    let kind =
        |name| shaded::draw::REFLECTION.resource(name).unwrap().wgsl_bindings(Target::Webgpu).next().unwrap().kind();
    assert_eq!(["heights", "point"].map(|name| kind(name).name()), ["unfilterable-float", "non-filtering"]);

    let attrs = desc.attrs.iter().map(|own| (own.slot, own.base_type, &*own.hlsl_sem_name, own.hlsl_sem_index));
    assert_eq!(
        Vec::from_iter(attrs),
        [(0, AttrBaseType::Float, c"TEXCOORD", 0), (1, AttrBaseType::Uint, c"TEXCOORD", 1)]
    );
}

#[test]
fn each_back_end_gets_its_function() {
    let [d3d, metal, vulkan] =
        [Target::Hlsl50, Target::Msl, Target::Spirv].map(|target| draw(target).functions.remove(1));
    assert_eq!((d3d.d3d11_target.as_deref(), &*d3d.entry), (Some(c"ps_5_0"), c"main"));
    assert!(shaded::draw::fragment::MSL.contains(&format!(" {}(", metal.entry.to_str().unwrap())));
    assert_eq!((vulkan.source, vulkan.bytecode), (None, shaded::draw::fragment::SHADER.spirv_bytes()));
}

#[test]
fn a_compute_shader_has_its_threads_and_what_it_writes() {
    let desc = shader_desc(&[shaded::paint::compute::SHADER], Target::Hlsl50);
    let (buffer, image) = (&desc.storage_buffers[0], &desc.storage_images[0]);
    assert_eq!((desc.mtl_threads_per_threadgroup, buffer.slot, buffer.readonly), ([8, 4, 1], 6, false));
    assert_eq!(
        (image.slot, image.access_format, image.writeonly, image.msl_texture_n),
        (5, ImageFormat::Rgba8, true, 5)
    );
    assert_eq!((image.hlsl_register_u_n, buffer.hlsl_register_u_n), (0, 1));
}
