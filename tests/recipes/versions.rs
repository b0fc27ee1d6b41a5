//! The features for older versions of glam and wgpu, all at once. The main workspace tests the newest of each.

use shadebake::layout::{Array, Convert};

shadebake::shader! { mod sprite = ["shaders/sprite.vert", "shaders/sprite.frag"], preset = wgpu }

macro_rules! glam {
    ($($glam:ident)*) => {$(
        #[test]
        fn $glam() {
            let place = sprite::Place::new(1.0, $glam::Vec2::Y);
            assert_eq!((place.shift, place.shift.convert()), ([0.0, 1.0], $glam::Vec2::Y));
            let matrix = $glam::Mat3::from_cols($glam::Vec3::Y, $glam::Vec3::Z, $glam::Vec3::X);
            let field: Array<[f32; 3], 3, 4> = matrix.convert();
            assert_eq!((field[0], field.convert()), ([0.0, 1.0, 0.0], matrix));
        }
    )*};
}

glam!(glam_0_27 glam_0_32 glam_0_33);

macro_rules! wgpu {
    ($($module:ident $types:ident,)*) => {$(
        #[test]
        fn $module() {
            use shadebake::runtime::$module::*;
            use $types::*;
            let entries = Vec::from_iter(bind_group_layout_entries(sprite::REFLECTION.resources(), 3));
            let min_binding_size = BufferSize::new(16);
            let ty = BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size };
            assert_eq!(entries, [BindGroupLayoutEntry { binding: 5, visibility: ShaderStages::VERTEX, ty, count: None }]);
            let attributes = Vec::from_iter(vertex_attributes(sprite::vertex::SHADER.reflection()));
            assert_eq!(attributes, [VertexAttribute { format: VertexFormat::Float32x2, offset: 0, shader_location: 0 }]);
        }
    )*};
}

wgpu!(wgpu_29 wgpu_types_29, wgpu_30 wgpu_types_30,);
