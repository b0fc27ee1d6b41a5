//! Makes textures, and reads them back.

use gl::types::{GLenum, GLint, GLuint};

use super::context::{Scope, checked, read_buffer};
use super::plan::{Api, Program};
use super::program::Linked;
use super::types::Numeric;
use crate::native::{Address, Compare, Fallible, Filter, Format, ShaderStage, Shape, Texture};

/// The internal format, and the format and type of pixels in memory.
pub fn format(format: Format) -> (GLenum, GLenum, GLenum) {
    match format {
        Format::Rgba8 => (gl::RGBA8, gl::RGBA, gl::UNSIGNED_BYTE),
        Format::Rgba32f => (gl::RGBA32F, gl::RGBA, gl::FLOAT),
        Format::Rgba32i => (gl::RGBA32I, gl::RGBA_INTEGER, gl::INT),
        Format::Rgba32ui => (gl::RGBA32UI, gl::RGBA_INTEGER, gl::UNSIGNED_INT),
        Format::R32f => (gl::R32F, gl::RED, gl::FLOAT),
        Format::R32i => (gl::R32I, gl::RED_INTEGER, gl::INT),
        Format::R32ui => (gl::R32UI, gl::RED_INTEGER, gl::UNSIGNED_INT),
        Format::Depth => (gl::DEPTH_COMPONENT32F, gl::DEPTH_COMPONENT, gl::FLOAT),
    }
}

fn target(shape: Shape) -> GLenum {
    match shape {
        Shape::D1 => gl::TEXTURE_1D,
        Shape::D1Array => gl::TEXTURE_1D_ARRAY,
        Shape::D2 => gl::TEXTURE_2D,
        Shape::D2Array => gl::TEXTURE_2D_ARRAY,
        Shape::D2Ms => gl::TEXTURE_2D_MULTISAMPLE,
        Shape::D2MsArray => gl::TEXTURE_2D_MULTISAMPLE_ARRAY,
        Shape::D3 => gl::TEXTURE_3D,
        Shape::Cube => gl::TEXTURE_CUBE_MAP,
        Shape::CubeArray => gl::TEXTURE_CUBE_MAP_ARRAY,
        Shape::Rect => gl::TEXTURE_RECTANGLE,
        Shape::Buffer => gl::TEXTURE_BUFFER,
    }
}

fn allocate(texture: &Texture) {
    let target = target(texture.shape);
    let (internal, ..) = format(texture.format);
    let levels = texture.levels.len() as GLint;
    let [width, height, depth] = texture.size.map(|length| length as GLint);
    let samples = Texture::SAMPLES as GLint;
    unsafe {
        match texture.shape {
            Shape::D1 => gl::TexStorage1D(target, levels, internal, width),
            Shape::D1Array => gl::TexStorage2D(target, levels, internal, width, depth),
            Shape::D2 | Shape::Rect | Shape::Cube => gl::TexStorage2D(target, levels, internal, width, height),
            Shape::D2Ms => gl::TexStorage2DMultisample(target, samples, internal, width, height, gl::TRUE),
            Shape::D2MsArray => gl::TexStorage3DMultisample(target, samples, internal, width, height, depth, gl::TRUE),
            _ => gl::TexStorage3D(target, levels, internal, width, height, depth),
        }
    }
}

fn upload(api: Api, texture: &Texture, level: GLint) {
    let target = target(texture.shape);
    let (_, layout, mut ty) = format(texture.format);
    let [width, height, depth] = texture.level_size(level as u32).map(|length| length as GLint);
    let mut bytes = texture.levels[level as usize].clone();
    if api == Api::Es2 && texture.format == Format::Depth {
        let fixed = |depth: f64| ((depth * f64::from(u32::MAX)) as u32).to_ne_bytes();
        bytes = Format::Depth.decode(&bytes).into_iter().flat_map(fixed).collect();
        ty = gl::UNSIGNED_INT;
    }
    let plane = |target: GLenum, height: GLint, bytes: &[u8]| unsafe {
        match api {
            Api::Es2 => {
                gl::TexImage2D(target, level, layout as GLint, width, height, 0, layout, ty, bytes.as_ptr().cast())
            }
            _ => gl::TexSubImage2D(target, level, 0, 0, width, height, layout, ty, bytes.as_ptr().cast()),
        }
    };
    let faces = bytes.chunks(bytes.len().div_ceil(6)).zip(gl::TEXTURE_CUBE_MAP_POSITIVE_X..);
    let data = bytes.as_ptr().cast();
    match texture.shape {
        Shape::D1 => unsafe { gl::TexSubImage1D(target, level, 0, width, layout, ty, data) },
        Shape::D1Array => plane(target, depth, &bytes),
        Shape::D2 | Shape::Rect => plane(target, height, &bytes),
        Shape::Cube => faces.for_each(|(bytes, face)| plane(face, height, bytes)),
        _ if api == Api::Es2 => unsafe {
            gl::TexImage3D(target, level, layout as GLint, width, height, depth, 0, layout, ty, data)
        },
        _ => unsafe { gl::TexSubImage3D(target, level, 0, 0, 0, width, height, depth, layout, ty, data) },
    }
}

fn set_sampler(api: Api, texture: &Texture) {
    let set = |name: GLenum, value: GLenum| unsafe { gl::TexParameteri(target(texture.shape), name, value as GLint) };
    let sampler = texture.sampler;
    let within = if sampler.filter == Filter::Linear { gl::LINEAR } else { gl::NEAREST };
    let between = match (sampler.filter, sampler.mip_filter) {
        _ if texture.levels.len() == 1 => within,
        (Filter::Nearest, Filter::Nearest) => gl::NEAREST_MIPMAP_NEAREST,
        (Filter::Nearest, Filter::Linear) => gl::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Filter::Nearest) => gl::LINEAR_MIPMAP_NEAREST,
        (Filter::Linear, Filter::Linear) => gl::LINEAR_MIPMAP_LINEAR,
    };
    set(gl::TEXTURE_MAG_FILTER, within);
    set(gl::TEXTURE_MIN_FILTER, between);
    for axis in [gl::TEXTURE_WRAP_S, gl::TEXTURE_WRAP_T, gl::TEXTURE_WRAP_R] {
        set(axis, if sampler.address == Address::Repeat { gl::REPEAT } else { gl::CLAMP_TO_EDGE });
    }
    if api == Api::Es2 {
        set(gl::TEXTURE_MAX_LEVEL, texture.levels.len() as GLenum - 1);
    }
    if let Some(compare) = sampler.compare {
        set(gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE);
        set(gl::TEXTURE_COMPARE_FUNC, if compare == Compare::Greater { gl::GREATER } else { gl::LEQUAL });
    }
}

/// The first level of the texture that is attached to the framebuffer, or of its depth target.
pub fn read_pixels(texture: &Texture) -> Vec<u8> {
    let (_, layout, ty) = format(texture.format);
    let [width, height, _] = texture.size;
    // OpenGL ES reads colours only with all four components.
    let (layout, wider) = match layout {
        gl::RED => (gl::RGBA, 4),
        gl::RED_INTEGER => (gl::RGBA_INTEGER, 4),
        _ => (layout, 1),
    };
    let mut bytes = vec![0_u8; (width * height) as usize * texture.format.bytes() * wider];
    unsafe { gl::ReadPixels(0, 0, width as GLint, height as GLint, layout, ty, bytes.as_mut_ptr().cast()) };
    bytes.chunks(texture.format.bytes()).step_by(wider).flatten().copied().collect()
}

/// A texture on the driver.
pub struct Made<'a> {
    pub handle: GLuint,
    buffer: GLuint,
    pub texture: &'a Texture,
}

impl<'a> Made<'a> {
    /// Makes the texture, on the active unit. It may change the current program and framebuffer.
    pub fn new(scope: &mut Scope, api: Api, texture: &'a Texture) -> Fallible<Self> {
        let mut made = Self { handle: scope.make(gl::GenTextures, gl::DeleteTextures), buffer: 0, texture };
        made.bind();
        if texture.shape == Shape::Buffer {
            made.buffer = scope.buffer(&texture.levels[0]);
            unsafe { gl::TexBuffer(gl::TEXTURE_BUFFER, format(texture.format).0, made.buffer) };
            return Ok(made);
        }
        if api != Api::Es2 {
            allocate(texture);
        }
        if texture.is_multisampled() {
            made.write_samples(api)?;
        } else {
            (0..texture.levels.len()).for_each(|level| upload(api, texture, level as GLint));
            set_sampler(api, texture);
        }
        Ok(made)
    }

    pub fn bind(&self) {
        unsafe { gl::BindTexture(target(self.texture.shape), self.handle) };
    }

    pub fn attach(&self, point: GLenum, layer: u32) {
        let shape = self.texture.shape;
        let all = gl::FRAMEBUFFER;
        unsafe {
            match shape {
                Shape::D1 => gl::FramebufferTexture1D(all, point, target(shape), self.handle, 0),
                Shape::D2 | Shape::D2Ms | Shape::Rect => {
                    gl::FramebufferTexture2D(all, point, target(shape), self.handle, 0)
                }
                Shape::Cube => {
                    gl::FramebufferTexture2D(all, point, gl::TEXTURE_CUBE_MAP_POSITIVE_X + layer, self.handle, 0)
                }
                _ => gl::FramebufferTextureLayer(all, point, self.handle, 0, layer as GLint),
            }
        }
    }

    /// Draws each sample of each texel, since nothing can be copied to a multisample texture.
    fn write_samples(&self, api: Api) -> Fallible<()> {
        let Texture { format, size: [width, height, _], .. } = *self.texture;
        let (ty, name) = match format {
            Format::Rgba32i | Format::R32i => (gl::INT_VEC4, "ivec4"),
            Format::Rgba32ui | Format::R32ui => (gl::UNSIGNED_INT_VEC4, "uvec4"),
            _ => (gl::FLOAT_VEC4, "vec4"),
        };
        let version = if api.is_es() { "#version 300 es" } else { "#version 330" };
        let vertex = format!(
            "{version}\nvoid main() {{ gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) * 4.0 - vec4(1, 1, 0, -1); }}"
        );
        let fragment =
            format!("{version}\nuniform highp {name} value; out highp {name} color; void main() {{ color = value; }}");
        let stages = vec![(ShaderStage::Vertex, vertex), (ShaderStage::Fragment, fragment)];
        let program = Linked::new(&Program { stages, ..Program::default() })?;
        let (location, numeric) =
            program.uniform("value").map(|found| found.0).zip(Numeric::new(ty)).ok_or("no uniform")?;
        let mut scope = Scope::default();
        scope.framebuffer();
        scope.enable(gl::SAMPLE_MASK);
        unsafe { gl::UseProgram(program.handle) };
        for (bytes, sample) in self.texture.levels.iter().zip(0..) {
            for (texel, index) in format.decode(bytes).chunks(format.components()).zip(0..) {
                let scale = if format == Format::Rgba8 { 255.0 } else { 1.0 };
                let value: Vec<f64> = texel.iter().map(|component| component / scale).cycle().take(4).collect();
                numeric.set_uniform(location, &value);
                self.attach(gl::COLOR_ATTACHMENT0, index / width / height);
                unsafe {
                    gl::SampleMaski(0, 1 << sample);
                    gl::Viewport((index % width) as GLint, (index / width % height) as GLint, 1, 1);
                    gl::DrawArrays(gl::TRIANGLES, 0, 3);
                }
            }
        }
        checked()
    }

    /// The first level of a texture with one sample, as it is now.
    pub fn read(&self) -> Fallible<Texture> {
        let texture = self.texture;
        let bytes = if texture.shape == Shape::Buffer {
            read_buffer(self.buffer, texture.levels[0].len())?
        } else {
            let mut scope = Scope::default();
            scope.framebuffer();
            let layer = |layer| {
                self.attach(gl::COLOR_ATTACHMENT0, layer);
                read_pixels(texture)
            };
            (0..texture.size[2]).flat_map(layer).collect()
        };
        Ok(Texture { levels: vec![bytes], ..texture.clone() })
    }
}
