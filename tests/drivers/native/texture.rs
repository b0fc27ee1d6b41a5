//! Textures, storage images and samplers.

use nanoserde::{DeBin, SerBin};

/// The format of a texture or of a colour target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeBin, SerBin)]
pub enum Format {
    /// Four bytes, each standing for 0 to 1.
    Rgba8,
    /// Four `f32`.
    Rgba32f,
    /// Four `i32`.
    Rgba32i,
    /// Four `u32`.
    Rgba32ui,
    /// One `f32`.
    R32f,
    /// One `i32`.
    R32i,
    /// One `u32`.
    R32ui,
    /// One `f32` of depth, for shadow samplers.
    Depth,
}

impl Format {
    /// The number of components in a texel.
    pub fn components(self) -> usize {
        match self {
            Self::Rgba8 | Self::Rgba32f | Self::Rgba32i | Self::Rgba32ui => 4,
            Self::R32f | Self::R32i | Self::R32ui | Self::Depth => 1,
        }
    }

    /// The number of bytes in a texel.
    pub fn bytes(self) -> usize {
        if self == Self::Rgba8 { 4 } else { 4 * self.components() }
    }

    /// Whether a shader sees integers.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Rgba32i | Self::Rgba32ui | Self::R32i | Self::R32ui)
    }

    fn encode(self, value: f64, bytes: &mut Vec<u8>) {
        match self {
            Self::Rgba8 => bytes.push(value as u8),
            Self::Rgba32f | Self::R32f | Self::Depth => bytes.extend((value as f32).to_ne_bytes()),
            Self::Rgba32i | Self::R32i => bytes.extend((value as i32).to_ne_bytes()),
            Self::Rgba32ui | Self::R32ui => bytes.extend((value as u32).to_ne_bytes()),
        }
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Vec<f64> {
        let words = bytes.as_chunks().0.iter().copied();
        match self {
            Self::Rgba8 => bytes.iter().map(|&byte| byte.into()).collect(),
            Self::Rgba32f | Self::R32f | Self::Depth => words.map(|word| f32::from_ne_bytes(word).into()).collect(),
            Self::Rgba32i | Self::R32i => words.map(|word| i32::from_ne_bytes(word).into()).collect(),
            Self::Rgba32ui | Self::R32ui => words.map(|word| u32::from_ne_bytes(word).into()).collect(),
        }
    }
}

/// A texture's type, named after its GLSL sampler. A subpass input is `D2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeBin, SerBin)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Shape {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Ms,
    D2MsArray,
    D3,
    Cube,
    CubeArray,
    Rect,
    Buffer,
}

/// The contents of a texture, a storage image, a subpass input or a target.
#[derive(Clone, Debug, PartialEq, DeBin, SerBin)]
pub struct Texture {
    /// The type.
    pub shape: Shape,
    /// The format.
    pub format: Format,
    /// The width, the height, and the depth or number of layers, each at least 1. A cube counts as six layers, in the
    /// order +x, -x, +y, -y, +z, -z. A 1D array has the height 1.
    pub size: [u32; 3],
    /// The bytes of each level: layer by layer, row by row, with no padding. A multisample texture has
    /// [`Texture::SAMPLES`] entries, one for each sample.
    pub levels: Vec<Vec<u8>>,
    /// How it is sampled, where the shader does not use a separate sampler.
    pub sampler: Sampler,
}

impl Texture {
    /// The number of samples in a multisample texture.
    pub const SAMPLES: u32 = 4;

    /// A texture of one level, from the components of all its texels. Those of `Rgba8` run from 0 to 255.
    pub fn new<T: Into<f64>>(
        shape: Shape,
        format: Format,
        size: [u32; 3],
        components: impl IntoIterator<Item = T>,
    ) -> Self {
        let mut bytes = Vec::new();
        components.into_iter().for_each(|value| format.encode(value.into(), &mut bytes));
        assert_eq!(
            bytes.len(),
            size.iter().product::<u32>() as usize * format.bytes(),
            "the texels must fill the size"
        );
        Self { shape, format, size, levels: vec![bytes], sampler: Sampler::default() }
    }

    /// A texture whose texels are `texel([x, y, z or layer], level)`. A multisample one ignores `levels`, and its
    /// texels are `texel([x, y, layer], sample)`. Components that the format lacks are dropped.
    pub fn from_fn<T: Into<f64>>(
        shape: Shape,
        format: Format,
        size: [u32; 3],
        levels: u32,
        mut texel: impl FnMut([u32; 3], u32) -> [T; 4],
    ) -> Self {
        let mut texture = Self { shape, format, size, levels: Vec::new(), sampler: Sampler::default() };
        for level in 0..if texture.is_multisampled() { Self::SAMPLES } else { levels } {
            let [width, height, depth] = texture.level_size(level);
            let mut bytes = Vec::new();
            for index in 0..width * height * depth {
                let values = texel([index % width, index / width % height, index / width / height], level);
                values.into_iter().take(format.components()).for_each(|value| format.encode(value.into(), &mut bytes));
            }
            texture.levels.push(bytes);
        }
        texture
    }

    /// The same texture, sampled in another way.
    #[must_use]
    pub fn sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Whether `levels` holds samples.
    pub fn is_multisampled(&self) -> bool {
        matches!(self.shape, Shape::D2Ms | Shape::D2MsArray)
    }

    /// The size of an entry of `levels`.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let halved = |length: u32| if self.is_multisampled() { length } else { (length >> level).max(1) };
        let [width, height, depth] = self.size;
        [halved(width), halved(height), if self.shape == Shape::D3 { halved(depth) } else { depth }]
    }

    /// The components of all texels of the first level. Those of `Rgba8` run from 0 to 255.
    pub fn components(&self) -> Vec<f64> {
        self.format.decode(&self.levels[0])
    }

    /// The components of one texel of the first level and layer.
    pub fn texel(&self, x: u32, y: u32) -> Vec<f64> {
        let bytes = self.format.bytes();
        self.format.decode(&self.levels[0][(y * self.size[0] + x) as usize * bytes..][..bytes])
    }
}

/// How a texture is sampled. The default takes the nearest texel of the nearest level, and clamps to the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeBin, SerBin)]
pub struct Sampler {
    /// The filter within a level, for magnifying and minifying.
    pub filter: Filter,
    /// The filter between levels.
    pub mip_filter: Filter,
    /// What lies outside the texture, on every axis.
    pub address: Address,
    /// The comparison of a shadow sampler.
    pub compare: Option<Compare>,
}

impl Sampler {
    /// Linear within and between levels.
    pub const LINEAR: Self =
        Self { filter: Filter::Linear, mip_filter: Filter::Linear, address: Address::Clamp, compare: None };

    /// For shadow samplers: 1 where the reference is less than or equal to the nearest texel.
    pub const SHADOW: Self = Self {
        filter: Filter::Nearest,
        mip_filter: Filter::Nearest,
        address: Address::Clamp,
        compare: Some(Compare::LessEqual),
    };
}

/// How texels or levels are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeBin, SerBin)]
pub enum Filter {
    /// The nearest one.
    #[default]
    Nearest,
    /// A weighted mean.
    Linear,
}

/// What a coordinate outside a texture reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeBin, SerBin)]
pub enum Address {
    /// The edge.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
}

/// When a shadow sampler gives 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeBin, SerBin)]
pub enum Compare {
    /// The reference is less than or equal to the texel.
    LessEqual,
    /// The reference is greater than the texel.
    Greater,
}
