//! A job: shaders, and their inputs by GLSL name. It says nothing about a target.

mod outcome;
mod plain;

use std::collections::BTreeMap;

use shadebake_translator::{Diagnostics, GlslVersion, Options, Program, Source, Target, translate};

use crate::native::{Draw, Format, Sampler, Texture, Work};

pub use outcome::{Origin, Outcome};
pub use plain::{Plain, bytes, values};

/// Two counter-clockwise triangles (where y is up) that cover the target.
const COVER: [[f32; 4]; 6] = [
    [-1.0, -1.0, 0.0, 1.0],
    [1.0, -1.0, 0.0, 1.0],
    [-1.0, 1.0, 0.0, 1.0],
    [-1.0, 1.0, 0.0, 1.0],
    [1.0, -1.0, 0.0, 1.0],
    [1.0, 1.0, 0.0, 1.0],
];

/// Shaders, what they are to do, and their inputs.
///
/// Inputs have the names that OpenGL would give them in the source: a block goes by its block name, and anything in
/// an array or a struct by its path, such as `Lights[1]` or `materials[0].albedo`. An input that the program does not
/// use is ignored. Loose uniforms, counters and blocks that are not given hold zeros; an attribute, texture or image
/// that is used must be given.
///
/// Numbers are held as `f64`, and converted to the type that the shader declares. Matrices are column-major.
#[derive(Clone, Debug)]
pub struct Job {
    /// The stages, each named by its file extension.
    pub sources: Vec<Source>,
    /// How to translate. The targets are replaced.
    pub options: Options,
    /// The dispatch or the draw.
    pub work: Work,
    /// The components of each attribute: of one value for all vertices, or of one for each vertex.
    pub attributes: BTreeMap<String, Vec<f64>>,
    /// The components of each loose uniform that is a scalar, a vector, a matrix, or an array of them.
    pub uniforms: BTreeMap<String, Vec<f64>>,
    /// The bytes of each uniform, storage and push-constant block.
    pub buffers: BTreeMap<String, Vec<u8>>,
    /// The first value of each atomic counter.
    pub counters: BTreeMap<String, u32>,
    /// The value of each specialization constant that is not left at its default.
    pub constants: BTreeMap<String, f64>,
    /// Combined samplers, separate textures, storage images and subpass inputs.
    pub textures: BTreeMap<String, Texture>,
    /// Separate samplers. One that is not given is the default.
    pub samplers: BTreeMap<String, Sampler>,
}

impl Job {
    /// The bytes of room for the runtime array of a block that is not given.
    pub const SPARE_BYTES: usize = 4096;

    fn new(stages: &[(&str, &str)], work: Work) -> Self {
        Self {
            sources: stages.iter().map(|(extension, text)| Source::new(format!("test.{extension}"), text)).collect(),
            options: Options::new(),
            work,
            attributes: BTreeMap::new(),
            uniforms: BTreeMap::new(),
            buffers: BTreeMap::new(),
            counters: BTreeMap::new(),
            constants: BTreeMap::new(),
            textures: BTreeMap::new(),
            samplers: BTreeMap::new(),
        }
    }

    /// One work group of a compute shader.
    pub fn compute(text: &str) -> Self {
        Self::new(&[("comp", text)], Work::Dispatch([1; 3]))
    }

    /// A draw on a 2 by 2 `Rgba8` target, with stages such as `("vert", text)`. The attribute `position_in` is a `vec4`
    /// that makes two triangles cover the target.
    pub fn draw(stages: &[(&str, &str)]) -> Self {
        Self::new(stages, Work::Draw(Draw::default())).attribute("position_in", COVER.into_iter().flatten())
    }

    /// [`Job::draw`] with a vertex and a fragment shader.
    pub fn pair(vertex: &str, fragment: &str) -> Self {
        Self::draw(&[("vert", vertex), ("frag", fragment)])
    }

    /// A draw that covers the target with a fragment shader. That may declare `in vec2 uv;`, at location 0 or with
    /// none, which runs from 0 to 1 as clip x and y run from -1 to 1.
    pub fn fragment(text: &str) -> Self {
        let version = text.lines().find(|line| line.trim_start().starts_with("#version")).unwrap_or("").trim();
        let old = ["", "100", "110", "120"].contains(&version.split_whitespace().nth(1).unwrap_or(""));
        let (input, output) = if old { ("attribute", "varying") } else { ("in", "out") };
        let mut declaration = String::new();
        let mut statement = "";
        if let Some((before, _)) = text.split_once("vec2 uv;") {
            let located = before.rsplit(';').next().is_some_and(|qualifiers| qualifiers.contains("location"));
            declaration = format!("{}{output} vec2 uv;\n", if located { "layout(location = 0) " } else { "" });
            statement = " uv = position_in.xy * 0.5 + 0.5;";
        }
        let location = if version.contains(" 45") || version.contains(" 46") { "layout(location = 0) " } else { "" };
        let vertex = format!(
            "{version}\n{location}{input} vec4 position_in;\n{declaration}\
             void main() {{ gl_Position = position_in;{statement} }}\n"
        );
        Self::pair(&vertex, text)
    }

    /// Translates with these options.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Dispatches this many work groups.
    #[must_use]
    pub fn groups(self, groups: [u32; 3]) -> Self {
        Self { work: Work::Dispatch(groups), ..self }
    }

    /// Changes anything about the draw, as in `.with(|draw| draw.depth = true)`.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Draw)) -> Self {
        let Work::Draw(draw) = &mut self.work else { panic!("the job is not a draw") };
        change(draw);
        self
    }

    /// Sets the size of the targets.
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        self.with(|draw| draw.size = [width, height])
    }

    /// Sets the colour target at each location.
    #[must_use]
    pub fn targets(self, formats: &[Format]) -> Self {
        self.with(|draw| draw.targets = formats.to_vec())
    }

    /// Gives an attribute one value for all vertices, or one for each.
    #[must_use]
    pub fn attribute<T: Into<f64>>(mut self, name: &str, components: impl IntoIterator<Item = T>) -> Self {
        self.attributes.insert(name.to_owned(), components.into_iter().map(Into::into).collect());
        self
    }

    /// Sets a loose uniform. An array's elements may be given together, or singly as `name[1]`.
    #[must_use]
    pub fn uniform<T: Into<f64>>(mut self, path: &str, components: impl IntoIterator<Item = T>) -> Self {
        self.uniforms.insert(path.to_owned(), components.into_iter().map(Into::into).collect());
        self
    }

    /// Fills a uniform, storage or push-constant block. Zeros make up what is short of its declared size. Write the
    /// numbers' type, as in `[1.0f32, 2.0]`.
    #[must_use]
    pub fn buffer<T: Plain>(mut self, block: &str, values: impl IntoIterator<Item = T>) -> Self {
        self.buffers.insert(block.to_owned(), bytes(values));
        self
    }

    /// Sets an atomic counter, and asks for its last value.
    #[must_use]
    pub fn counter(mut self, name: &str, value: u32) -> Self {
        self.counters.insert(name.to_owned(), value);
        self
    }

    /// Sets a specialization constant, by its name or by its id in digits.
    #[must_use]
    pub fn constant(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.constants.insert(name.to_owned(), value.into());
        self
    }

    /// Sets a combined sampler, a separate texture, a storage image or a subpass input.
    #[must_use]
    pub fn texture(mut self, name: &str, texture: Texture) -> Self {
        self.textures.insert(name.to_owned(), texture);
        self
    }

    /// Sets a separate sampler.
    #[must_use]
    pub fn sampler(mut self, name: &str, sampler: Sampler) -> Self {
        self.samplers.insert(name.to_owned(), sampler);
        self
    }

    /// Translates the shaders to one target.
    pub fn translate(&self, target: Target) -> Result<Program, Diagnostics> {
        let options = self.options.clone().targets([target]);
        translate(&self.sources, &options, &mut |_| Err("a job has no includes".to_owned()))
    }
}

/// The version that shaders are written in (the highest, if they differ), or the nearest one above it.
pub fn version_of(sources: &[Source]) -> GlslVersion {
    let stated = |source: &Source| {
        let directives = source.text().lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        let line = directives.filter_map(|directive| directive.trim_start().strip_prefix("version")).next()?;
        line.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse::<u16>().ok()
    };
    let number = sources.iter().filter_map(stated).max().unwrap_or(100);
    let versions = GlslVersion::ALL.iter().copied();
    let above = versions.clone().find(|version| !version.is_es() && version.number() > number);
    versions.clone().find(|version| version.number() == number).or(above).unwrap_or(GlslVersion::Glsl460)
}
