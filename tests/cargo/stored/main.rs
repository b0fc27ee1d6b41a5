//! What must hold of the stored files.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused, unreachable_pub, clippy::pedantic, clippy::nursery)]
#![allow(clippy::float_cmp)]

mod fresh;
mod usual;
mod sample {
    include!("sample.rs");
}

use shadebake_types::reflection::{Number, ResourceKind, Scalar};
use shadebake_types::{GlslVersion, ShaderModel, Stage, Target};

macro_rules! check {
    ($module:ident) => {{
        use $module::{cloud, lit};
        let fragment = lit::fragment::SHADER;
        assert_eq!((fragment.stage(), fragment.spirv()[0]), (Stage::Fragment, 0x0723_0203));
        assert!(lit::MSL.contains(fragment.reflection().metal_entry().unwrap()));
        assert!(fragment.glsl(GlslVersion::Essl310).starts_with("#version 310 es\n"));
        assert!(lit::fragment::WEBGPU.contains("@fragment") && lit::fragment::HLSL50.contains("SV_Target"));
        assert_eq!(fragment.reflection().specialization_constant("GAIN").unwrap().default(), Number::Float(1.5));
        assert_eq!(fragment.reflection().hlsl_profile(ShaderModel::Hlsl50), Some("ps_5_0"));
        assert_eq!(fragment.reflection().combined_samplers()[0].sampler(), Some("smoothly"));

        let camera = lit::REFLECTION.resource("camera").unwrap();
        assert_eq!((camera.kind(), camera.set(), camera.binding()), (ResourceKind::UniformBlock, Some(0), Some(0)));
        assert_eq!((camera.stages(), camera.ty().size()), (&[Stage::Vertex][..], Some(128)));
        let view = camera.ty().member("view").unwrap().ty();
        assert_eq!((view.scalar(), view.columns(), view.matrix_stride()), (Some(Scalar::F32), 4, Some(16)));
        assert_eq!(camera.wgsl_bindings(Target::Webgpu).count(), 1);
        assert!(lit::REFLECTION.base_instance(Target::Essl310).is_some());
        assert_eq!((lit::set::ATLAS, lit::binding::SMOOTHLY, lit::fragment::constant_id::GAIN), (1, 1, 3));

        let camera = lit::Camera::new([[0.0; 4]; 4], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], true);
        assert_eq!(
            (camera.skew.rows[2], camera.as_bytes()[112..116].to_vec()),
            ([3.0, 6.0], 1_u32.to_ne_bytes().into())
        );
        assert_eq!((lit::DefaultBlock::default().fade, lit::vertex::Vertex::ATTRIBUTES[1].offset), (0.5, 12));
        let bytes: Vec<u8> = cloud::Cloud::new(1.0).with_elements([[1.0, 2.0, 3.0]]);
        assert_eq!((bytes.len(), cloud::Cloud::elements(&bytes).next()), (32, Some([1.0, 2.0, 3.0])));
        let tape = cloud::Tape::new([cloud::Sample::new(1.0, 2.0); 2]);
        assert_eq!((tape.samples[1].level, cloud::Tape::size_for(1), cloud::Push::RANGE), (2.0, 32, 8..12));
        assert_eq!((cloud::compute::WORKGROUP_SIZE, cloud::compute::constants::PRIMES), ([8, 1, 1], [2, 3]));
        println!(stringify!($module));
    }};
}

fn main() {
    check!(sample);
    check!(fresh);
    usual::check();
    println!("usual");
}
