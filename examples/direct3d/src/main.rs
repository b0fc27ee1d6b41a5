//! Draws one pixel with each of `hlsl50`, `hlsl51` and `hlsl60`, and checks it. Arguments choose among them.
//!
//! DXC is not part of Windows: put `dxcompiler.dll` and `dxil.dll` beside the executable, or on `PATH`.

#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line calls Direct3D")]

mod bytecode;
mod eleven;
mod twelve;

use shadebake::ShaderModel;
use windows::core::Result;

shadebake::shader! {
    mod lit = ["shaders/lit.vert", "shaders/lit.frag"],
    targets = [hlsl50, hlsl51, hlsl60],
}

/// The triangle misses the pixel unless the camera's zoom arrives.
const CORNERS: [f32; 6] = [-0.1, -0.1, 0.1, -0.1, 0.0, 0.1];
const TEXEL: [u8; 4] = [200, 100, 40, 255];
const EXPECTED: [u8; 4] = [100, 100, 80, 51];

/// What is drawn, as bytes and bytecode.
struct Scene {
    vertex: Vec<u8>,
    fragment: Vec<u8>,
    corners: Vec<u8>,
    camera: lit::Camera,
    push: lit::Push,
}

fn scene(model: ShaderModel) -> Result<Scene> {
    let opacity = lit::fragment::SHADER.reflection().specialization_constant("OPACITY").unwrap();
    Ok(Scene {
        vertex: bytecode::compile(&lit::vertex::SHADER, model, &[])?,
        fragment: bytecode::compile(&lit::fragment::SHADER, model, &[(opacity.hlsl_macro().unwrap(), "0.2")])?,
        corners: CORNERS.iter().flat_map(|number| number.to_ne_bytes()).collect(),
        camera: lit::Camera::new([10.0, 10.0]),
        push: lit::Push::new([0.25, 0.5, 1.0], 2.0),
    })
}

fn main() -> Result<()> {
    let chosen = Vec::from_iter(std::env::args().skip(1));
    for model in [ShaderModel::Hlsl50, ShaderModel::Hlsl51, ShaderModel::Hlsl60] {
        let scene = scene(model)?;
        println!("{model}: {} and {} bytes", scene.vertex.len(), scene.fragment.len());
        if chosen.is_empty() || chosen.iter().any(|name| name == model.name()) {
            // SAFETY: each pointer that Direct3D is given is to memory that outlives the call.
            let pixel = unsafe { if model.has_spaces() { twelve::draw(&scene) } else { eleven::draw(&scene) } }?;
            println!("{model}: draws {pixel:?}");
            assert_eq!(pixel, EXPECTED);
        }
    }
    Ok(())
}
