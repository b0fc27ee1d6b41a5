//! The recipe for SDL3's GPU API, on its Vulkan back end. The shaders' own sets and bindings are none that SDL takes.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use sdl3_sys::everything::*;
use shadebake::{Shader, Stage, layout};

use crate::validation::validated;

shadebake::shader! {
    mod sprite = ["shaders/sprite.vert", "shaders/sprite.frag"],
    preset = sdl3,
    targets = [spirv, msl],
}

unsafe fn create_shader(device: *mut SDL_GPUDevice, shader: Shader) -> *mut SDL_GPUShader {
    let has_metal = unsafe { SDL_GetGPUShaderFormats(device) } & SDL_GPU_SHADERFORMAT_MSL != 0;
    let (format, code, entry) = match shader.reflection().metal_entry() {
        Some(entry) if has_metal => (SDL_GPU_SHADERFORMAT_MSL, shader.msl().as_bytes(), entry),
        _ => (SDL_GPU_SHADERFORMAT_SPIRV, shader.spirv_bytes(), "main"),
    };
    let entry = CString::new(entry).unwrap();
    let counts = shadebake::runtime::sdl3::counts(shader.reflection());
    let is_vertex = shader.stage() == Stage::Vertex;
    let info = SDL_GPUShaderCreateInfo {
        code_size: code.len(),
        code: code.as_ptr(),
        entrypoint: entry.as_ptr(),
        format,
        stage: if is_vertex { SDL_GPU_SHADERSTAGE_VERTEX } else { SDL_GPU_SHADERSTAGE_FRAGMENT },
        num_samplers: counts.samplers,
        num_storage_textures: counts.storage_textures,
        num_storage_buffers: counts.storage_buffers,
        num_uniform_buffers: counts.uniform_buffers,
        ..Default::default()
    };
    unsafe { SDL_CreateGPUShader(device, &info) }
}

#[track_caller]
fn made<T>(object: *mut T) -> *mut T {
    assert!(!object.is_null(), "{:?}", unsafe { CStr::from_ptr(SDL_GetError()) });
    object
}

const FORMAT: SDL_GPUTextureFormat = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;

/// The device, with the command buffer that is being recorded and the transfer buffers that it reads.
struct Gpu {
    device: *mut SDL_GPUDevice,
    commands: *mut SDL_GPUCommandBuffer,
    transfers: Vec<*mut SDL_GPUTransferBuffer>,
}

impl Gpu {
    fn transfer(&mut self, usage: SDL_GPUTransferBufferUsage, bytes: &[u8]) -> *mut SDL_GPUTransferBuffer {
        let info = SDL_GPUTransferBufferCreateInfo { usage, size: bytes.len() as u32, ..Default::default() };
        unsafe {
            let transfer = made(SDL_CreateGPUTransferBuffer(self.device, &info));
            let memory = made(SDL_MapGPUTransferBuffer(self.device, transfer, false));
            memory.copy_from(bytes.as_ptr().cast(), bytes.len());
            SDL_UnmapGPUTransferBuffer(self.device, transfer);
            self.transfers.push(transfer);
            transfer
        }
    }

    fn buffer(&mut self, usage: SDL_GPUBufferUsageFlags, bytes: &[u8]) -> *mut SDL_GPUBuffer {
        let size = bytes.len() as u32;
        let transfer_buffer = self.transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, bytes);
        let source = SDL_GPUTransferBufferLocation { transfer_buffer, offset: 0 };
        let info = SDL_GPUBufferCreateInfo { usage, size, ..Default::default() };
        unsafe {
            let buffer = made(SDL_CreateGPUBuffer(self.device, &info));
            let pass = SDL_BeginGPUCopyPass(self.commands);
            SDL_UploadToGPUBuffer(pass, &source, &SDL_GPUBufferRegion { buffer, offset: 0, size }, false);
            SDL_EndGPUCopyPass(pass);
            buffer
        }
    }

    /// One row of pixels.
    fn texture(&mut self, pixels: &[[u8; 4]]) -> SDL_GPUTextureRegion {
        let transfer_buffer = self.transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, pixels.as_flattened());
        let info = SDL_GPUTextureCreateInfo {
            format: FORMAT,
            usage: SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
            width: pixels.len() as u32,
            height: 1,
            layer_count_or_depth: 1,
            num_levels: 1,
            ..Default::default()
        };
        unsafe {
            let texture = made(SDL_CreateGPUTexture(self.device, &info));
            let region = SDL_GPUTextureRegion { texture, w: info.width, h: 1, d: 1, ..Default::default() };
            let source = SDL_GPUTextureTransferInfo { transfer_buffer, ..Default::default() };
            let pass = SDL_BeginGPUCopyPass(self.commands);
            SDL_UploadToGPUTexture(pass, &source, &region, false);
            SDL_EndGPUCopyPass(pass);
            region
        }
    }

    /// Submits the commands, and gives the pixels that they leave in `region`.
    fn finish(&mut self, region: &SDL_GPUTextureRegion) -> [[u8; 4]; 3] {
        let transfer_buffer = self.transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, &[0; 12]);
        let destination = SDL_GPUTextureTransferInfo { transfer_buffer, ..Default::default() };
        unsafe {
            let pass = SDL_BeginGPUCopyPass(self.commands);
            SDL_DownloadFromGPUTexture(pass, region, &destination);
            SDL_EndGPUCopyPass(pass);
            assert!(SDL_SubmitGPUCommandBuffer(self.commands) && SDL_WaitForGPUIdle(self.device));
            let pixels = made(SDL_MapGPUTransferBuffer(self.device, transfer_buffer, false)).cast::<[_; 3]>().read();
            SDL_UnmapGPUTransferBuffer(self.device, transfer_buffer);
            self.transfers.drain(..).for_each(|transfer| SDL_ReleaseGPUTransferBuffer(self.device, transfer));
            pixels
        }
    }
}

unsafe fn create_pipeline(device: *mut SDL_GPUDevice) -> *mut SDL_GPUGraphicsPipeline {
    let pitch = size_of::<sprite::vertex::Vertex>() as u32;
    let buffer = SDL_GPUVertexBufferDescription { pitch, ..Default::default() };
    let location = sprite::vertex::location::POSITION;
    let position =
        SDL_GPUVertexAttribute { location, format: SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, ..Default::default() };
    let target = SDL_GPUColorTargetDescription { format: FORMAT, ..Default::default() };
    unsafe {
        let info = SDL_GPUGraphicsPipelineCreateInfo {
            vertex_shader: made(create_shader(device, sprite::vertex::SHADER)),
            fragment_shader: made(create_shader(device, sprite::fragment::SHADER)),
            vertex_input_state: SDL_GPUVertexInputState {
                vertex_buffer_descriptions: &buffer,
                num_vertex_buffers: 1,
                vertex_attributes: &position,
                num_vertex_attributes: 1,
            },
            // Without this, SDL clamps depths, with a feature that it may not have enabled.
            rasterizer_state: SDL_GPURasterizerState { enable_depth_clip: true, ..Default::default() },
            target_info: SDL_GPUGraphicsPipelineTargetInfo {
                color_target_descriptions: &target,
                num_color_targets: 1,
                ..Default::default()
            },
            ..Default::default()
        };
        let pipeline = made(SDL_CreateGPUGraphicsPipeline(device, &info));
        SDL_ReleaseGPUShader(device, info.vertex_shader);
        SDL_ReleaseGPUShader(device, info.fragment_shader);
        pipeline
    }
}

/// Three pixels, of which the uniforms put the sprite on the last two.
fn draw() -> [[u8; 4]; 3] {
    unsafe {
        SDL_SetHint(SDL_HINT_VIDEO_DRIVER, c"offscreen".as_ptr());
        assert!(SDL_Init(SDL_INIT_VIDEO), "{:?}", CStr::from_ptr(SDL_GetError()));
        let device = made(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV | SDL_GPU_SHADERFORMAT_MSL, true, null()));
        let commands = made(SDL_AcquireGPUCommandBuffer(device));
        let mut gpu = Gpu { device, commands, transfers: Vec::new() };
        let pipeline = create_pipeline(device);
        let sampler = made(SDL_CreateGPUSampler(device, &SDL_GPUSamplerCreateInfo::default()));

        let corners = [[-1.0, -3.0], [-1.0, 3.0], [9.0, 0.0]].map(sprite::vertex::Vertex::new);
        let vertices = gpu.buffer(SDL_GPU_BUFFERUSAGE_VERTEX, layout::as_bytes(&corners));
        let glows: Vec<u8> = sprite::Glows::new().with_elements([0.0, 0.2, 0.4].map(|blue| [0.0, 0.0, blue]));
        let glows = gpu.buffer(SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ, &glows);
        let stripes = gpu.texture(&[[255, 0, 0, 255], [0, 255, 0, 255]]).texture;
        let mask = gpu.texture(&[[204; 4]]).texture;
        let canvas = gpu.texture(&[[0; 4]; 3]);

        let target = SDL_GPUColorTargetInfo { texture: canvas.texture, ..Default::default() };
        let pass = made(SDL_BeginGPURenderPass(commands, &target, 1, null_mut()));
        SDL_BindGPUGraphicsPipeline(pass, pipeline);
        SDL_BindGPUVertexBuffers(pass, 0, &SDL_GPUBufferBinding { buffer: vertices, offset: 0 }, 1);

        let samplers = [mask, stripes].map(|texture| SDL_GPUTextureSamplerBinding { texture, sampler });
        SDL_BindGPUFragmentSamplers(pass, 0, samplers.as_ptr(), 2);
        SDL_BindGPUFragmentStorageBuffers(pass, 0, &glows, 1);
        let place = sprite::Place::new(2.0 / 3.0, [1.0 / 3.0, 0.0]);
        SDL_PushGPUVertexUniformData(commands, 0, (&raw const place).cast(), size_of_val(&place) as u32);
        let fade = sprite::Fade::new(0.6);
        SDL_PushGPUFragmentUniformData(commands, 0, (&raw const fade).cast(), size_of_val(&fade) as u32);

        SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0);
        SDL_EndGPURenderPass(pass);
        let pixels = gpu.finish(&canvas);

        [vertices, glows].into_iter().for_each(|buffer| SDL_ReleaseGPUBuffer(device, buffer));
        [stripes, mask, canvas.texture].into_iter().for_each(|texture| SDL_ReleaseGPUTexture(device, texture));
        SDL_ReleaseGPUSampler(device, sampler);
        SDL_ReleaseGPUGraphicsPipeline(device, pipeline);
        SDL_DestroyGPUDevice(device);
        SDL_Quit();
        pixels
    }
}

#[test]
fn the_recipe_draws() {
    assert_eq!(validated(draw), [[0; 4], [204, 0, 51, 153], [0, 204, 102, 153]]);
}
