//! The OpenGL ES 3.0 renderer. That version binds by name, so the names come from the reflection.

use glow::HasContext;
use khronos_egl as egl;
use shadebake::layout::{self, Attribute};
use shadebake::{GlslVersion, Target};

use crate::lit::vertex::Vertex;
use crate::scene::{self, HEIGHT, WIDTH};
use crate::{Fallible, lit};

const VERSION: GlslVersion = GlslVersion::Essl300;

/// A context whose default framebuffer is off screen.
fn context(egl: &egl::DynamicInstance<egl::EGL1_5>) -> Fallible<glow::Context> {
    const SURFACELESS: egl::Enum = 0x31DD;
    let display = unsafe { egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }?;
    egl.initialize(display)?;
    let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::ALPHA_SIZE, 8, egl::DEPTH_SIZE, 24, egl::NONE];
    let config = egl.choose_first_config(display, &wanted)?.ok_or("no EGL configuration has a depth buffer")?;
    let size = [egl::WIDTH, WIDTH as i32, egl::HEIGHT, HEIGHT as i32, egl::NONE];
    let surface = egl.create_pbuffer_surface(display, config, &size)?;
    let context = egl.create_context(display, config, None, &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE])?;
    egl.make_current(display, Some(surface), Some(surface), Some(context))?;
    let load = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _);
    Ok(unsafe { glow::Context::from_loader_function(load) })
}

unsafe fn program(gl: &glow::Context) -> Fallible<glow::Program> {
    unsafe {
        let program = gl.create_program()?;
        for (stage, text) in
            [(glow::VERTEX_SHADER, lit::vertex::ESSL300), (glow::FRAGMENT_SHADER, lit::fragment::ESSL300)]
        {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) { Ok(program) } else { Err(gl.get_program_info_log(program).into()) }
    }
}

unsafe fn bind_vertices(gl: &glow::Context, vertices: &[Vertex]) -> Fallible<()> {
    unsafe {
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, layout::as_bytes(vertices), glow::STATIC_DRAW);
        for &Attribute { location, components, offset, .. } in Vertex::ATTRIBUTES {
            let stride = size_of::<Vertex>() as i32;
            gl.vertex_attrib_pointer_f32(location, components as i32, glow::FLOAT, false, stride, offset as i32);
            gl.enable_vertex_attrib_array(location);
        }
    }
    Ok(())
}

unsafe fn bind_camera(gl: &glow::Context, program: glow::Program) -> Fallible<()> {
    const NAME: &str = lit::REFLECTION.resource("Camera").unwrap().glsl_name(VERSION);
    const SLOT: u32 = lit::gl_slot::CAMERA;
    unsafe {
        gl.uniform_block_binding(program, gl.get_uniform_block_index(program, NAME).ok_or(NAME)?, SLOT);
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, SLOT, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, scene::camera().as_bytes(), glow::STATIC_DRAW);
    }
    Ok(())
}

unsafe fn bind_texture(gl: &glow::Context, program: glow::Program) -> Fallible<()> {
    const NAME: &str = lit::REFLECTION.resource("albedo").unwrap().glsl_name(VERSION);
    const UNIT: u32 = lit::gl_slot::ALBEDO;
    let size = scene::TEXTURE_SIZE as i32;
    let texels = scene::texture();
    unsafe {
        gl.uniform_1_i32(gl.get_uniform_location(program, NAME).as_ref(), UNIT as i32);
        gl.active_texture(glow::TEXTURE0 + UNIT);
        gl.bind_texture(glow::TEXTURE_2D, Some(gl.create_texture()?));
        let data = glow::PixelUnpackData::Slice(Some(&texels));
        gl.tex_image_2d(glow::TEXTURE_2D, 0, glow::RGBA8 as i32, size, size, 0, glow::RGBA, glow::UNSIGNED_BYTE, data);
        gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
    }
    Ok(())
}

/// Gives RGBA pixels, whose first row is the top.
pub fn render() -> Fallible<Vec<u8>> {
    // Push constants become a uniform struct, and converting `gl_FragCoord` takes the target's height.
    const OBJECT: &str = lit::REFLECTION.resource("Object").unwrap().glsl_name(VERSION);
    const TARGET_HEIGHT: &str = lit::REFLECTION.target_height(Target::Essl300).unwrap().glsl_name(VERSION);

    let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() };
    let egl = egl.map_err(|error| format!("{error}; install the package libegl1"))?;
    let gl = context(&egl)?;
    let vertices = scene::cube();
    let mut pixels = vec![0; (WIDTH * HEIGHT * 4) as usize];
    unsafe {
        let program = program(&gl)?;
        let uniform = |name: &str| gl.get_uniform_location(program, name);
        gl.use_program(Some(program));
        bind_vertices(&gl, &vertices)?;
        bind_camera(&gl, program)?;
        bind_texture(&gl, program)?;
        gl.uniform_1_f32(uniform(TARGET_HEIGHT).as_ref(), HEIGHT as f32);

        gl.enable(glow::DEPTH_TEST);
        gl.enable(glow::CULL_FACE);
        let [red, green, blue, alpha] = scene::SKY;
        gl.clear_color(red, green, blue, alpha);
        gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        for object in scene::objects() {
            let model = object.model.as_flattened();
            gl.uniform_matrix_4_f32_slice(uniform(&format!("{OBJECT}.model")).as_ref(), false, model);
            gl.uniform_4_f32_slice(uniform(&format!("{OBJECT}.tint")).as_ref(), &object.tint);
            gl.draw_arrays(glow::TRIANGLES, 0, vertices.len() as i32);
        }
        let data = glow::PixelPackData::Slice(Some(&mut pixels));
        gl.read_pixels(0, 0, WIDTH as i32, HEIGHT as i32, glow::RGBA, glow::UNSIGNED_BYTE, data);
    }
    // OpenGL reads the bottom row first.
    Ok(pixels.chunks(WIDTH as usize * 4).rev().flatten().copied().collect())
}
