//! One overload with its inputs, and the targets that can express it.

use std::{env, fmt};

use shadebake_tests::{Target, Texture};

/// How many sets of arguments each call is given.
pub const CASES: usize = 16;

/// A version that no target reaches.
pub const NEVER: u16 = u16::MAX;

/// The lowest version of GLSL ES and of desktop GLSL that something is translated to, its first shader model, and whether Metal has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach {
    es: u16,
    desktop: u16,
    hlsl: u16,
    metal: bool,
    /// Whether Debian's lavapipe, and the current one, give what Debian's OpenGL does.
    lavapipe: [bool; 2],
    /// Whether its SPIR-V is held to glslang's on the same driver, in place of the source on OpenGL.
    pub by_glslang: bool,
}

pub const fn since(es: u16, desktop: u16) -> Reach {
    Reach { es, desktop, hlsl: 50, metal: true, lavapipe: [true; 2], by_glslang: false }
}

impl Reach {
    pub const EVERYWHERE: Self = since(100, 120);
    pub const MODERN: Self = since(300, 130);
    pub const NOT_METAL: Self = Self { metal: false, ..Self::EVERYWHERE };
    /// Debian's lavapipe gives garbage for `ConstOffsets`, so their SPIR-V runs only under `scripts/with-vulkan`.
    pub const FOUR_OFFSETS: Self = Self { lavapipe: [false, true], ..since(320, 400) };
    /// Debian's Mesa gives a wrong level for a cube, so only it agrees with itself. `samplers` has the right values.
    pub const CUBE_LEVEL: Self = Self { lavapipe: [true, false], ..Self::NOT_METAL };
    /// On a CPU without AVX-512, lavapipe rounds a double's tie towards zero, whoever wrote the SPIR-V.
    pub const DOUBLE_TIES: Self = Self { by_glslang: true, ..Self::EVERYWHERE };

    pub const fn in_hlsl(hlsl: u16) -> Self {
        Self { hlsl, ..Self::EVERYWHERE }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            es: self.es.max(other.es),
            desktop: self.desktop.max(other.desktop),
            hlsl: self.hlsl.max(other.hlsl),
            metal: self.metal && other.metal,
            lavapipe: [0, 1].map(|at| self.lavapipe[at] && other.lavapipe[at]),
            by_glslang: self.by_glslang || other.by_glslang,
        }
    }

    pub fn and_if(self, condition: bool, other: Self) -> Self {
        if condition { self.and(other) } else { self }
    }

    pub fn includes(self, target: Target) -> bool {
        match target.glsl_version() {
            Some(version) => version.number() >= if version.is_es() { self.es } else { self.desktop },
            None if target.shader_model().is_some_and(|model| model.number() < self.hlsl) => false,
            None if target == Target::Msl => self.metal,
            None => self.lavapipe[usize::from(env::var_os("SHADEBAKE_VULKAN").is_some())],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

impl Scalar {
    /// What stands before `vec4` or `sampler2D`.
    pub fn prefix(self) -> &'static str {
        ["", "d", "i", "u", "b"][self as usize]
    }

    /// Whether it takes the sum of two floats to hold a value.
    pub fn is_wide(self) -> bool {
        !matches!(self, Self::Float | Self::Bool)
    }

    /// The two floats whose sum is the nearest value of this type.
    pub fn split(self, value: f64) -> [f64; 2] {
        let rounded = |value: f64| f64::from(value as f32);
        match self {
            Self::Int | Self::Uint => [value - value.rem_euclid(65536.0), value.rem_euclid(65536.0)],
            Self::Double if value.is_finite() => [rounded(value), rounded(value - rounded(value))],
            _ => [rounded(value), 0.0],
        }
    }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    pub columns: usize,
    pub rows: usize,
}

impl Type {
    pub fn vector(scalar: Scalar, rows: usize) -> Self {
        Self { scalar, columns: 1, rows }
    }

    pub fn reach(self) -> Reach {
        Reach::EVERYWHERE
            .and_if(self.scalar == Scalar::Uint, Reach::MODERN)
            .and_if(self.scalar == Scalar::Double, since(NEVER, 400).and(Reach::NOT_METAL))
            .and_if(self.columns > 1 && self.columns != self.rows, since(300, 120))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.columns, self.rows) {
            (1, 1) => formatter.write_str(&format!("{:?}", self.scalar).to_lowercase()),
            (1, rows) => write!(formatter, "{}vec{rows}", self.scalar.prefix()),
            (columns, rows) => write!(formatter, "{}mat{columns}x{rows}", self.scalar.prefix()),
        }
    }
}

/// The components of each argument.
pub type Arguments = Vec<Vec<f64>>;

#[derive(Clone)]
pub struct Call {
    /// The call, whose run-time arguments are `a0`, `a1` and so on, and whose `out` arguments are `o0` and `o1`.
    pub text: String,
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
    pub outputs: Vec<Type>,
    /// [`CASES`] sets of arguments. Each two lie in neighbouring rows of pixels, so they set the derivatives.
    pub cases: Vec<Arguments>,
    /// The error that is allowed, relative to the result or to 1, whichever is greater.
    pub tolerance: f64,
    pub reach: Reach,
    /// The type of the sampler that it reads, which is called `my_` and that type, and the texture.
    pub sampler: Option<(String, Texture)>,
}

impl Call {
    /// The result and the outputs, with the variables that hold them.
    pub fn results(&self) -> impl Iterator<Item = (&'static str, Type)> {
        self.result.map(|ty| ("r", ty)).into_iter().chain(["o0", "o1"].into_iter().zip(self.outputs.clone()))
    }

    /// Describes the first case in which `found` and `expected`, the components of the results in each case, differ.
    pub fn difference(&self, found: &[Vec<f64>], expected: &[Vec<f64>]) -> Option<String> {
        let is_close =
            |(found, expected): (&f64, &f64)| (found - expected).abs() <= self.tolerance * expected.abs().max(1.0);
        let differs = |&case: &usize| {
            found[case].len() != expected[case].len() || !found[case].iter().zip(&expected[case]).all(is_close)
        };
        let case = (0..CASES).find(differs)?;
        let count = (0..CASES).filter(differs).count();
        let arguments = &self.cases[case];
        let found = &found[case];
        let expected = &expected[case];
        Some(format!("{self}, {count} of {CASES} cases: {arguments:?} gives {found:?}, not {expected:?}"))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let typed = |text: String, (at, ty): (usize, &Type)| text.replace(&format!("a{at}"), &ty.to_string());
        formatter.write_str(&self.parameters.iter().enumerate().fold(self.text.clone(), typed))
    }
}
