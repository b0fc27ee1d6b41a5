//! Prints a page that draws embedded shaders with WebGPU, WebGL 2 and WebGL 1:
//! `cargo run -p shadebake-web > discs.html`.
//!
//! A program that is built for WebAssembly hands the same constants to wgpu, glow or web-sys.

use serde_json::{Value, json};
use shadebake::{GlslVersion, Target};

shadebake::shader! { mod discs = ["src/discs.vert", "src/discs.frag"], targets = [webgpu, essl300, essl100] }

/// In WebGL, each push constant is a uniform of its own.
fn webgl(version: GlslVersion, [vertex, fragment]: [&str; 2], values: &discs::Discs) -> Value {
    let block = discs::REFLECTION.resource("Discs").expect("the shader has the block");
    let uniform = |member: &str, components: &[f32]| {
        let member = block.ty().member(member).expect("the block has the member");
        json!([format!("{}.{}", block.glsl_name(version), member.glsl_name(version)), components])
    };
    let corner = discs::vertex::SHADER.reflection().input("corner").expect("the shader has the input");
    json!({
        "vertex": vertex,
        "fragment": fragment,
        "attribute": corner.glsl_name(version),
        "uniforms": [uniform("tint", &values.tint), uniform("centre", &values.centre), uniform("count", &[values.count])],
    })
}

/// In WebGPU, the push constants are a uniform buffer.
fn webgpu(values: &discs::Discs) -> Value {
    let block = discs::REFLECTION.resource("Discs").expect("the shader has the block");
    let entry = block.wgsl_bindings(Target::Webgpu).next().expect("the shader uses the block");
    json!({
        "vertex": discs::vertex::WEBGPU,
        "fragment": discs::fragment::WEBGPU,
        "group": entry.group(),
        "binding": entry.binding(),
        "bytes": values.as_bytes(),
    })
}

fn main() {
    let values = discs::Discs::new([1.0, 0.6, 0.2, 1.0], [0.25, 0.5], 5.0);
    let scene = json!({
        "location": discs::vertex::location::CORNER,
        "webgpu": webgpu(&values),
        "webgl2": webgl(GlslVersion::Essl300, [discs::vertex::ESSL300, discs::fragment::ESSL300], &values),
        "webgl": webgl(GlslVersion::Essl100, [discs::vertex::ESSL100, discs::fragment::ESSL100], &values),
    });
    print!("{}", include_str!("page.html").replace("SCENE", &scene.to_string()));
}
