//! The structs of `preset = vulkano`: the types that vulkano-shaders gives, and the layouts that it has none for.

use shadebake::runtime::vulkano_0_35::load;
use vulkano::buffer::Buffer;
use vulkano::descriptor_set::WriteDescriptorSet;
use vulkano::format::Format;
use vulkano::half::f16;
use vulkano::padded::Padded;
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::graphics::vertex_input::{Vertex as _, VertexDefinition, VertexInputRate};
use vulkano::pipeline::{ComputePipeline, PipelineBindPoint, PipelineShaderStageCreateInfo};

use crate::validation::validated;
use crate::vulkano::{Fallible, Gpu, mapped, usage};

shadebake::shader! { mod usual = "shaders/usual.comp", preset = vulkano, derives = [Clone, Debug, PartialEq] }
shadebake::shader! { mod odd = "shaders/odd.comp", preset = vulkano }
shadebake::shader! { mod skinned = "shaders/skinned.vert", preset = vulkano, strip }

/// Only the traits that were asked for are derived, so a program keeps those that it wrote.
impl Default for usual::point_light {
    fn default() -> Self {
        Self { range: Padded(1.0), colour: [1.0; 3] }
    }
}

#[test]
fn fields_have_the_types_of_vulkano_shaders() {
    let scene = usual::Scene {
        lit: Padded::<u32, 12>(1),
        spin: [Padded::<[f32; 3], 4>([0.0; 3]); 3],
        rows: [Padded::<[f32; 2], 8>([0.0; 2]); 3],
        weights: [Padded::<f32, 12>(0.0); 2],
        lights: [Padded::<_, 4>(usual::point_light::default()); 2],
        sun: Padded::<_, 4>(usual::point_light::default()),
        tint: [f16::ONE; 2],
        lastValue: 0_i32,
    };
    assert_eq!(size_of_val(&scene), 248);
    assert_ne!(scene, usual::Scene { lastValue: 1, ..scene });
    assert_eq!(size_of_val(&usual::constants { next: vulkano::DeviceAddress::MAX }), 8);
    // These two have the names of modules.
    assert_eq!(usual::binding_ { a: 1 }.a + usual::compute_ { b: 2 }.b, 3);
}

fn read_odd_layouts() -> Fallible<Vec<i32>> {
    let gpu = Gpu::new()?;
    let stage = PipelineShaderStageCreateInfo::new(odd::load(gpu.device.clone())?.entry_point("main").unwrap());
    let layout = gpu.layout(std::slice::from_ref(&stage))?;
    let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
    let pipeline = ComputePipeline::new(gpu.device.clone(), None, info)?;

    let sample = |time: f64| odd::Sample { time, level: time as f32 + 1.0 };
    let tape = Buffer::new_unsized::<odd::Tape>(gpu.memory.clone(), usage(), mapped(), 3)?;
    {
        let mut tape = tape.write()?;
        tape.samples = [sample(1.0), sample(3.0)].into();
        tape.after = 5;
        tape.rest[2] = 6;
    }
    let pairs = Padded([odd::Pair { a: 0, b: 0 }, odd::Pair { a: 0, b: 8 }]);
    let late = odd::Late { _pad0: [0; 8], wide: 7.0, _pad1: [0; 4], narrow: Padded(0), pairs, end: [9; 4] };
    let late = Buffer::from_data(gpu.memory.clone(), usage(), mapped(), late)?;
    let turns = [0.0, 10.0].map(|value| odd::TurnsElement { value: [Padded([value; 3]); 3] });
    let turns = Buffer::from_iter(gpu.memory.clone(), usage(), mapped(), turns)?;
    let out = Buffer::new_unsized::<odd::Out>(gpu.memory.clone(), usage(), mapped(), 11)?;
    let writes = vec![
        WriteDescriptorSet::buffer(odd::binding::TAPE, tape),
        WriteDescriptorSet::buffer(odd::binding::LATE, late),
        WriteDescriptorSet::buffer(odd::binding::TURNS, turns),
        WriteDescriptorSet::buffer(odd::binding::OUT, out.clone()),
    ];

    let mut commands = gpu.commands()?;
    commands.bind_pipeline_compute(pipeline)?;
    commands.bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, gpu.set(&layout, writes)?)?;
    commands.push_constants(layout, odd::Push::OFFSET, odd::Push { small: 11, large: 12.0 })?;
    unsafe { commands.dispatch([1; 3]) }?;
    gpu.run(commands)?;
    Ok(out.read()?.v.to_vec())
}

#[test]
fn layouts_that_vulkano_shaders_lacks_reach_the_shader() {
    assert_eq!(validated(read_odd_layouts).unwrap(), [2, 4, 5, 6, 3, 7, 8, 9, 10, 11, 12]);
}

#[test]
fn a_vertex_with_a_matrix_fits_a_stripped_shader() {
    let state = validated(|| {
        let module = load(Gpu::new().unwrap().device, &skinned::vertex::SHADER).unwrap();
        skinned::vertex::Vertex::per_instance().definition(&module.entry_point("main").unwrap()).unwrap()
    });
    let mut attributes = Vec::from_iter(state.attributes.iter().map(|(at, own)| (*at, own.offset, own.format)));
    attributes.sort_by_key(|(location, ..)| *location);
    let expected = [(0, 0, Format::R32G32B32_SFLOAT), (1, 12, Format::R32G32B32_SFLOAT), (4, 24, Format::R32G32_UINT)];
    assert_eq!(attributes, expected);
    assert_eq!(state.bindings[&0].stride, 32);
    assert!(matches!(state.bindings[&0].input_rate, VertexInputRate::Instance { divisor: 1 }));
}
