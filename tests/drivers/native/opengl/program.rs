//! Compiles and links programs, and asks what is active in them.

use gl::types::{GLchar, GLenum, GLint, GLsizei, GLuint};

use super::context::{c_text, read_text};
use super::plan::Program;
use crate::native::{Fallible, ShaderStage};

/// An active attribute or uniform. An array has its name without the last `[0]`.
pub struct Active {
    pub name: String,
    pub ty: GLenum,
    pub length: usize,
}

pub struct Linked {
    pub handle: GLuint,
    pub attributes: Vec<Active>,
    pub uniforms: Vec<Active>,
}

type Describe = unsafe fn(GLuint, GLuint, GLsizei, *mut GLsizei, *mut GLint, *mut GLenum, *mut GLchar);

fn attach(program: GLuint, stage: ShaderStage, text: &str) -> Fallible<()> {
    let ty = match stage {
        ShaderStage::Vertex => gl::VERTEX_SHADER,
        ShaderStage::TessControl => gl::TESS_CONTROL_SHADER,
        ShaderStage::TessEval => gl::TESS_EVALUATION_SHADER,
        ShaderStage::Geometry => gl::GEOMETRY_SHADER,
        ShaderStage::Fragment => gl::FRAGMENT_SHADER,
        ShaderStage::Compute => gl::COMPUTE_SHADER,
        _ => return Err(format!("OpenGL has no {stage:?} stage").into()),
    };
    let mut compiled = 0;
    unsafe {
        let shader = gl::CreateShader(ty);
        gl::ShaderSource(shader, 1, &text.as_ptr().cast(), &(text.len() as GLint));
        gl::CompileShader(shader);
        gl::AttachShader(program, shader);
        gl::DeleteShader(shader);
        gl::GetShaderiv(shader, gl::COMPILE_STATUS, &mut compiled);
        if compiled == 0 {
            let log = read_text(|room, length, text| gl::GetShaderInfoLog(shader, room, length, text));
            return Err(format!("the driver rejects the {stage:?} shader: {log}").into());
        }
    }
    Ok(())
}

impl Linked {
    pub fn new(program: &Program) -> Fallible<Self> {
        let handle = unsafe { gl::CreateProgram() };
        let mut linked = Self { handle, attributes: Vec::new(), uniforms: Vec::new() };
        program.stages.iter().try_for_each(|(stage, text)| attach(handle, *stage, text))?;
        if matches!(program.stages[..], [(stage, _)] if stage != ShaderStage::Compute) {
            return Ok(linked);
        }
        unsafe {
            for input in &program.attributes {
                gl::BindAttribLocation(handle, input.location, c_text(&input.name).as_ptr());
            }
            for output in &program.outputs {
                gl::BindFragDataLocationIndexed(handle, output.location, output.index, c_text(&output.name).as_ptr());
            }
            gl::LinkProgram(handle);
        }
        if linked.parameter(gl::LINK_STATUS) == 0 {
            let log = read_text(|room, length, text| unsafe { gl::GetProgramInfoLog(handle, room, length, text) });
            return Err(format!("the driver does not link the program: {log}").into());
        }
        for input in &program.attributes {
            if let Some(found) = linked.attribute_location(&input.name).filter(|&found| found != input.location) {
                return Err(format!("`{}` is at location {found}, not {}", input.name, input.location).into());
            }
        }
        linked.attributes = linked.active(gl::ACTIVE_ATTRIBUTES, gl::GetActiveAttrib);
        linked.uniforms = linked.active(gl::ACTIVE_UNIFORMS, gl::GetActiveUniform);
        Ok(linked)
    }

    fn parameter(&self, name: GLenum) -> GLint {
        let mut value = 0;
        unsafe { gl::GetProgramiv(self.handle, name, &mut value) };
        value
    }

    fn active(&self, count: GLenum, describe: Describe) -> Vec<Active> {
        let one = |index| {
            let mut elements = 0;
            let mut ty = 0;
            let name = read_text(|room, length, text| unsafe {
                describe(self.handle, index, room, length, &mut elements, &mut ty, text)
            });
            Active { name: name.strip_suffix("[0]").unwrap_or(&name).to_owned(), ty, length: elements as usize }
        };
        (0..self.parameter(count) as GLuint).map(one).collect()
    }

    pub fn attribute_location(&self, name: &str) -> Option<GLuint> {
        unsafe { gl::GetAttribLocation(self.handle, c_text(name).as_ptr()) }.try_into().ok()
    }

    pub fn attribute_component(&self, name: &str) -> usize {
        let index = unsafe { gl::GetProgramResourceIndex(self.handle, gl::PROGRAM_INPUT, c_text(name).as_ptr()) };
        self.resource_property(gl::PROGRAM_INPUT, index, gl::LOCATION_COMPONENT)
    }

    /// Where the runtime array of a storage block starts, if it has one. The block's size counts one element of it.
    pub fn runtime_array_offset(&self, block: GLuint) -> Option<usize> {
        let offset = |index| {
            let property = |property| self.resource_property(gl::BUFFER_VARIABLE, index, property);
            let unsized_array = property(gl::TOP_LEVEL_ARRAY_SIZE) == 0 || property(gl::ARRAY_SIZE) == 0;
            (unsized_array && property(gl::BLOCK_INDEX) == block as usize).then(|| property(gl::OFFSET))
        };
        (0..self.resource_count(gl::BUFFER_VARIABLE)).filter_map(offset).min()
    }

    /// The index among the active uniforms of the one that `name` is, or is an element of, and that element's index.
    pub fn uniform_index(&self, name: &str) -> Option<(usize, usize)> {
        let find = |name: &str| self.uniforms.iter().position(|uniform| uniform.name == name);
        find(name).map(|index| (index, 0)).or_else(|| {
            let (array, element) = name.strip_suffix(']')?.rsplit_once('[')?;
            find(array).zip(element.parse().ok())
        })
    }

    /// The location and type of an active uniform.
    pub fn uniform(&self, name: &str) -> Option<(GLint, GLenum)> {
        let location = unsafe { gl::GetUniformLocation(self.handle, c_text(name).as_ptr()) };
        self.uniform_index(name).filter(|_| location >= 0).map(|(index, _)| (location, self.uniforms[index].ty))
    }

    /// The number of active resources in an interface, such as `UNIFORM_BLOCK`.
    pub fn resource_count(&self, interface: GLenum) -> GLuint {
        let mut count = 0;
        unsafe { gl::GetProgramInterfaceiv(self.handle, interface, gl::ACTIVE_RESOURCES, &mut count) };
        count as GLuint
    }

    pub fn resource_name(&self, interface: GLenum, index: GLuint) -> String {
        read_text(|room, length, text| unsafe {
            gl::GetProgramResourceName(self.handle, interface, index, room, length, text)
        })
    }

    pub fn resource_property(&self, interface: GLenum, index: GLuint, property: GLenum) -> usize {
        let mut value = 0;
        unsafe {
            gl::GetProgramResourceiv(self.handle, interface, index, 1, &property, 1, std::ptr::null_mut(), &mut value)
        };
        value as usize
    }
}

impl Drop for Linked {
    fn drop(&mut self) {
        unsafe { gl::DeleteProgram(self.handle) };
    }
}
