//! A context without a window, its errors and its objects.

use std::ffi::{CStr, CString, c_void};
use std::ptr;
use std::sync::Mutex;

use gl::types::{GLchar, GLenum, GLsizei, GLuint};
use khronos_egl as egl;

use super::plan::Api;
use crate::native::{Fallible, wants_gpu};

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

extern "system" fn note_error(
    source: GLenum,
    ty: GLenum,
    _: GLuint,
    _: GLenum,
    _: GLsizei,
    text: *const GLchar,
    _: *mut c_void,
) {
    if source == gl::DEBUG_SOURCE_API && ty == gl::DEBUG_TYPE_ERROR {
        let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
        ERRORS.lock().expect("no panic while it is held").push(text.into_owned());
    }
}

/// Fails with the API's errors since the last call, if there are any.
pub fn checked() -> Fallible<()> {
    let errors = std::mem::take(&mut *ERRORS.lock().expect("no panic while it is held"));
    match unsafe { gl::GetError() } {
        gl::NO_ERROR => Ok(()),
        code => Err(format!("OpenGL error {code:#x}: {}", errors.join("\n")).into()),
    }
}

/// Makes a context current on this thread, for the life of the process.
pub fn open(api: Api) -> Fallible<()> {
    let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() };
    let egl = Box::leak(Box::new(egl.map_err(|error| format!("{error}; install the package libegl1"))?));
    let missing = |error| format!("no OpenGL driver ({error}); install the packages libegl-mesa0 and libgl1-mesa-dri");
    let display =
        unsafe { egl.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
    let display = display.map_err(missing)?;
    egl.initialize(display).map_err(missing)?;
    egl.bind_api(if api.is_es() { egl::OPENGL_ES_API } else { egl::OPENGL_API })?;
    let major = egl::CONTEXT_MAJOR_VERSION;
    let minor = egl::CONTEXT_MINOR_VERSION;
    let profile = egl::CONTEXT_OPENGL_PROFILE_MASK;
    let attributes: &[egl::Int] = match api {
        Api::Core => &[major, 4, minor, 5, profile, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT, egl::NONE],
        Api::Compatibility => &[major, 4, minor, 5, profile, egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, egl::NONE],
        Api::Es3 => &[major, 3, minor, 2, egl::NONE],
        Api::Es2 => &[major, 2, egl::NONE],
    };
    let no_config = unsafe { egl::Config::from_ptr(ptr::null_mut()) };
    let context = egl.create_context(display, no_config, None, attributes).map_err(missing)?;
    egl.make_current(display, None, None, Some(context))?;
    gl::load_with(|name| egl.get_proc_address(name).map_or(ptr::null(), |function| function as *const c_void));
    unsafe {
        let version = CStr::from_ptr(gl::GetString(gl::VERSION).cast()).to_string_lossy();
        // Only Mesa can be held to an old version.
        if api == Api::Es2 && !wants_gpu() && !version.starts_with("OpenGL ES 2.0") {
            return Err(format!("the driver gave {version} for OpenGL ES 2.0").into());
        }
        gl::DebugMessageCallback(Some(note_error), ptr::null());
        gl::Enable(gl::DEBUG_OUTPUT);
        gl::Enable(gl::DEBUG_OUTPUT_SYNCHRONOUS);
        gl::Disable(gl::DITHER);
        if !api.is_es() {
            // As in Vulkan, Metal and OpenGL ES.
            gl::Enable(gl::PROGRAM_POINT_SIZE);
            gl::Enable(gl::TEXTURE_CUBE_MAP_SEAMLESS);
        }
        if api == Api::Compatibility {
            const POINT_SPRITE: GLenum = 0x8861;
            gl::Enable(POINT_SPRITE);
        }
    }
    checked()
}

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).expect("no zero is left")
}

/// The text that `read` writes, given the room, a place for the length, and the buffer.
pub fn read_text(read: impl FnOnce(GLsizei, *mut GLsizei, *mut GLchar)) -> String {
    let mut bytes = vec![0_u8; 8192];
    let mut length = 0;
    read(bytes.len() as GLsizei, &mut length, bytes.as_mut_ptr().cast());
    String::from_utf8_lossy(&bytes[..length as usize]).into_owned()
}

type Delete = unsafe fn(GLsizei, *const GLuint);

/// Deletes the objects that it made, and switches off what it switched on.
#[derive(Default)]
pub struct Scope {
    objects: Vec<(GLuint, Delete)>,
    enabled: Vec<GLenum>,
}

impl Scope {
    pub fn make(&mut self, generate: unsafe fn(GLsizei, *mut GLuint), delete: Delete) -> GLuint {
        let mut name = 0;
        unsafe { generate(1, &mut name) };
        self.objects.push((name, delete));
        name
    }

    pub fn enable(&mut self, capability: GLenum) {
        unsafe { gl::Enable(capability) };
        self.enabled.push(capability);
    }

    /// Makes a buffer, and leaves it bound to `ARRAY_BUFFER`.
    pub fn buffer(&mut self, bytes: &[u8]) -> GLuint {
        let buffer = self.make(gl::GenBuffers, gl::DeleteBuffers);
        unsafe {
            gl::BindBuffer(gl::ARRAY_BUFFER, buffer);
            gl::BufferData(gl::ARRAY_BUFFER, bytes.len() as isize, bytes.as_ptr().cast(), gl::DYNAMIC_DRAW);
        }
        buffer
    }

    /// Makes and binds a framebuffer.
    pub fn framebuffer(&mut self) -> GLuint {
        let framebuffer = self.make(gl::GenFramebuffers, gl::DeleteFramebuffers);
        unsafe { gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer) };
        framebuffer
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.objects.iter().for_each(|(name, delete)| unsafe { delete(1, name) });
        self.enabled.iter().for_each(|&capability| unsafe { gl::Disable(capability) });
    }
}

pub fn read_buffer(buffer: GLuint, length: usize) -> Fallible<Vec<u8>> {
    unsafe {
        gl::BindBuffer(gl::ARRAY_BUFFER, buffer);
        let mapped = gl::MapBufferRange(gl::ARRAY_BUFFER, 0, length as isize, gl::MAP_READ_BIT);
        checked()?;
        let bytes = std::slice::from_raw_parts(mapped.cast::<u8>(), length).to_vec();
        gl::UnmapBuffer(gl::ARRAY_BUFFER);
        Ok(bytes)
    }
}
