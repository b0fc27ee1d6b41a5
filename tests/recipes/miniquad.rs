//! The recipe for miniquad, on its OpenGL back end, in a debug context of OpenGL ES that needs no window.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;
use std::{mem, ptr};

use khronos_egl as egl;
use miniquad::*;
use shadebake::GlslVersion;

shadebake::shader! {
    mod sprite = ["shaders/loose.vert", "shaders/loose.frag"],
    preset = miniquad,
    targets = [essl100, msl],
}

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;
const DEBUG_TYPE_ERROR: u32 = 0x824C;

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

type Callback = extern "system" fn(u32, u32, u32, u32, i32, *const c_char, *const c_void);

extern "system" fn note(_: u32, ty: u32, _: u32, _: u32, _: i32, text: *const c_char, _: *const c_void) {
    if ty == DEBUG_TYPE_ERROR {
        ERRORS.lock().unwrap().push(unsafe { CStr::from_ptr(text) }.to_string_lossy().into());
    }
}

/// What `miniquad::start` and `window::new_rendering_backend` do, without the window.
fn open() -> Result<Box<dyn RenderingBackend>, Box<dyn Error>> {
    let egl = Box::leak(Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }?));
    let display = unsafe { egl.get_platform_display(PLATFORM_SURFACELESS_MESA, ptr::null_mut(), &[egl::ATTRIB_NONE]) }?;
    egl.initialize(display)?;
    egl.bind_api(egl::OPENGL_ES_API)?;
    let attributes = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_OPENGL_DEBUG, egl::TRUE as egl::Int, egl::NONE];
    let context = egl.create_context(display, unsafe { egl::Config::from_ptr(ptr::null_mut()) }, None, &attributes)?;
    egl.make_current(display, None, None, Some(context))?;
    let find = |name: &str| egl.get_proc_address(name);
    gl::load_gl_funcs(|name| {
        Some(unsafe { mem::transmute::<extern "system" fn(), unsafe extern "C" fn()>(find(name)?) })
    });
    let listen = find("glDebugMessageCallback").ok_or("the driver has no debug output")?;
    let listen = unsafe { mem::transmute::<extern "system" fn(), extern "system" fn(Callback, *const c_void)>(listen) };
    listen(note, ptr::null());
    Ok(Box::new(GlContext::new()))
}

/// Three pixels, of which the uniforms put the sprite on the last two.
fn draw(context: &mut dyn RenderingBackend) -> Result<[[u8; 4]; 3], Box<dyn Error>> {
    let source = match context.info().backend {
        Backend::OpenGl => ShaderSource::Glsl { vertex: sprite::vertex::ESSL100, fragment: sprite::fragment::ESSL100 },
        Backend::Metal => ShaderSource::Msl { program: sprite::MSL },
    };
    let meta = shadebake::runtime::miniquad_0_4::shader_meta(sprite::REFLECTION, GlslVersion::Essl100);
    let shader = context.new_shader(source, meta)?;
    let attributes = [VertexAttribute::new("position", VertexFormat::Float2)];
    let pipeline = context.new_pipeline(&[BufferLayout::default()], &attributes, shader, Default::default());

    let corners = [[-1.0, -3.0], [-1.0, 3.0], [9.0, 0.0]].map(sprite::vertex::Vertex::new);
    let vertices = context.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, BufferSource::slice(&corners));
    let indices = BufferSource::slice(&[0_u16, 1, 2]);
    let index_buffer = context.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices);
    let stripes = context.new_texture_from_rgba8(2, 1, &[255, 0, 0, 255, 0, 255, 0, 255]);
    context.texture_set_filter(stripes, FilterMode::Nearest, MipmapFilterMode::None);
    let mask = context.new_texture_from_rgba8(1, 1, &[204; 4]);
    let canvas = context.new_render_texture(TextureParams { width: 3, height: 1, ..Default::default() });
    let pass = context.new_render_pass(canvas, None);
    context.begin_pass(Some(pass), PassAction::clear_color(0.0, 0.0, 0.0, 0.0));
    context.apply_pipeline(&pipeline);

    let mut images = vec![stripes; 2];
    images[sprite::gl_slot::MASK as usize] = mask;
    context.apply_bindings(&Bindings { vertex_buffers: vec![vertices], index_buffer, images });
    let uniforms = sprite::DefaultBlock::new(2.0 / 3.0, [1.0 / 3.0, 0.0], 0.6, [0.0, 0.0, 0.2]);
    context.apply_uniforms(UniformsSource::table(&uniforms));

    context.draw(0, 3, 1);
    context.end_render_pass();
    let mut pixels = [[0; 4]; 3];
    context.texture_read_pixels(canvas, pixels.as_flattened_mut());
    Ok(pixels)
}

#[test]
fn the_recipe_draws() {
    let pixels = draw(&mut *open().unwrap()).unwrap();
    assert_eq!(*ERRORS.lock().unwrap(), [""; 0]);
    assert_eq!(pixels, [[0; 4], [204, 0, 51, 153], [0, 204, 51, 153]]);

    // A mistake would have been heard.
    unsafe { gl::glEnable(0) };
    assert_eq!(ERRORS.lock().unwrap().len(), 1);
}
