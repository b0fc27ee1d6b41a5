//! In Chromium, each canvas of the page shows the discs, upright.

use std::process::Command;

use serde_json::json;
use shadebake_tests::browser::{Canvases, Page};

/// Draws a canvas again, since only then can it be read, and gives its pixel at each of `input.points`. Without a window,
/// only WebGPU itself can copy from its canvas.
const READ: &str = "drawn.then(async () => {
    const canvas = document.getElementById(input.id);
    await draw(canvas);
    if (input.id != 'webgpu') {
        const copy = new OffscreenCanvas(200, 200).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        return input.points.map(([x, y]) => [...copy.getImageData(x, y, 1, 1).data]);
    }
    const context = canvas.getContext('webgpu');
    const { device, format } = context.getConfiguration();
    const buffer = device.createBuffer({ size: 1024 * 200, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: context.getCurrentTexture() }, { buffer, bytesPerRow: 1024 }, [200, 200]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = new Uint8Array(buffer.getMappedRange());
    return input.points.map(([x, y]) => [...'rgba'].map(channel => bytes[1024 * y + 4 * x + format.indexOf(channel)]));
})";

#[test]
fn each_api_draws_the_discs() {
    let printed = Command::new(env!("CARGO_BIN_EXE_shadebake-web")).output().unwrap().stdout;
    let page = Page::open(&String::from_utf8(printed).unwrap(), Canvases::All).unwrap();
    // The centre, which all five discs cover, and points under three, one and none of them.
    let points = [[125, 50], [125, 100], [35, 50], [125, 190]];
    let colors = [[255, 153, 51, 255], [153, 92, 31, 255], [51, 31, 10, 255], [0, 0, 0, 255]];
    for id in ["webgpu", "webgl2", "webgl"] {
        assert_eq!(page.evaluate(READ, &json!({ "id": id, "points": points })), Ok(json!(colors)), "{id}");
    }
}
