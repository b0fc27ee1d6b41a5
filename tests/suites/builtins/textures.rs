//! The texture functions (GLSL 4.60, 8.9), under their present names and their old ones.
//!
//! Textures are sampled at the nearest texel of the nearest level. Coordinates lie a quarter into a texel and levels
//! near whole numbers, so that no right implementation can choose another one.

use shadebake_tests::{Format, Random, Sampler, Shape, Texture};

use crate::call::{Arguments, CASES, Call, NEVER, Reach, Scalar, Type, since};

const LEVELS: u32 = 3;
const OFFSET: [f64; 3] = [2.0, -1.0, 1.0];

/// A shape of texture.
#[derive(Clone, Copy)]
pub struct Kind {
    /// What follows `sampler` or `image`.
    pub name: &'static str,
    pub shape: Shape,
    /// The number of coordinates, without the layer.
    pub axes: usize,
    pub size: [u32; 3],
    pub reach: Reach,
}

pub const KINDS: [Kind; 11] = {
    const fn kind(name: &'static str, shape: Shape, axes: usize, size: [u32; 3], es: u16, desktop: u16) -> Kind {
        Kind { name, shape, axes, size, reach: since(es, desktop) }
    }
    [
        kind("1D", Shape::D1, 1, [16, 1, 1], NEVER, 120),
        kind("1DArray", Shape::D1Array, 1, [16, 1, 3], NEVER, 130),
        kind("2D", Shape::D2, 2, [16, 8, 1], 100, 120),
        kind("2DArray", Shape::D2Array, 2, [16, 8, 3], 300, 130),
        kind("3D", Shape::D3, 3, [16, 8, 4], 300, 120),
        kind("Cube", Shape::Cube, 3, [8, 8, 6], 100, 120),
        kind("CubeArray", Shape::CubeArray, 3, [8, 8, 12], 320, 400),
        kind("2DRect", Shape::Rect, 2, [16, 8, 1], NEVER, 140),
        kind("Buffer", Shape::Buffer, 1, [16, 1, 1], 320, 140),
        kind("2DMS", Shape::D2Ms, 2, [4, 2, 1], 310, 150),
        kind("2DMSArray", Shape::D2MsArray, 2, [4, 2, 3], 320, 150),
    ]
};

impl Kind {
    pub fn is_array(self) -> bool {
        self.name.ends_with("Array")
    }

    pub fn is_cube(self) -> bool {
        self.name.starts_with("Cube")
    }

    pub fn is_multisampled(self) -> bool {
        self.name.starts_with("2DMS")
    }

    /// The number of components in its size.
    pub fn sides(self) -> usize {
        self.axes - usize::from(self.is_cube()) + usize::from(self.is_array())
    }

    fn is_filtered(self) -> bool {
        !self.is_multisampled() && self.shape != Shape::Buffer
    }

    fn has_levels(self) -> bool {
        self.is_filtered() && self.shape != Shape::Rect
    }

    /// A texture of seeded texels, of which signed formats have some below zero.
    pub fn texture(self, format: Format, levels: u32) -> Texture {
        let mut random = Random::seeded(self.name);
        let mut component = || match format {
            Format::Depth => random.whole(0..=16) / 16.0,
            Format::Rgba32f | Format::R32f => random.whole(-999..=999) / 8.0,
            Format::Rgba32i | Format::R32i => random.whole(i32::MIN.into()..=i32::MAX.into()),
            _ => random.whole(0..=u32::MAX.into()),
        };
        Texture::from_fn(self.shape, format, self.size, levels, |_, _| [(); 4].map(|()| component()))
    }
}

/// A type of sampler.
#[derive(Clone, Copy)]
struct Subject {
    kind: Kind,
    scalar: Scalar,
    shadow: bool,
}

/// How the level is chosen, or else what is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Implicit,
    Bias,
    Lod,
    Grad,
    Gather,
    GatherComponent,
}

/// One overload that takes floats for a coordinate.
#[derive(Clone, Copy)]
struct Form {
    access: Access,
    /// The number of components in a projective coordinate.
    projective: Option<usize>,
    /// The end of the function's name.
    offset: &'static str,
}

fn subjects() -> impl Iterator<Item = Subject> {
    let types = [(Scalar::Float, false), (Scalar::Int, false), (Scalar::Uint, false), (Scalar::Float, true)];
    let all = KINDS.into_iter().flat_map(move |kind| types.map(|(scalar, shadow)| Subject { kind, scalar, shadow }));
    all.filter(|subject| !subject.shadow || subject.kind.is_filtered() && subject.kind.shape != Shape::D3)
}

pub fn calls() -> Vec<Call> {
    let of = |subject: Subject| {
        let sampled = subject.forms().into_iter().map(move |form| subject.sample(form));
        sampled.chain(subject.fetches()).chain(subject.queries())
    };
    subjects().flat_map(of).collect()
}

/// The calls that have a name in GLSL 1.20 and its extensions, such as `shadow2DProj`.
pub fn old_calls() -> Vec<Call> {
    let mut calls = Vec::new();
    for subject in subjects().filter(|subject| subject.scalar == Scalar::Float) {
        let Subject { kind, shadow, .. } = subject;
        for form in subject.forms().into_iter().filter(|form| form.offset.is_empty()) {
            let suffix = match form.access {
                _ if kind.is_cube() && (shadow || kind.is_array()) || subject.needs_shadow_lod(form) => continue,
                Access::Implicit | Access::Bias => "",
                Access::Lod => "Lod",
                Access::Grad if !kind.is_array() => "GradARB",
                _ => continue,
            };
            let call = subject.sample(form);
            let stem = if shadow { "shadow" } else { "texture" };
            let arguments = call.text.split_once('(').unwrap().1;
            let projective = form.projective.map_or("", |_| "Proj");
            let text = format!("{stem}{}{projective}{suffix}({arguments}", kind.name);
            calls.push(Call { text, result: Some(Type::vector(Scalar::Float, 4)), ..call });
        }
    }
    calls
}

impl Subject {
    /// Metal's 1D colour textures have one level, so its share of the 1D calls is those on integers.
    fn levels(self) -> u32 {
        if self.kind.has_levels() && !(self.kind.axes == 1 && self.scalar != Scalar::Float) { LEVELS } else { 1 }
    }

    /// A call of `function`. `rest` follows the run-time arguments, and `pair` gives those of two neighbouring rows.
    fn call(
        self,
        function: &str,
        (scalar, rest): (Scalar, &str),
        result: Type,
        reach: Reach,
        mut pair: impl FnMut(&mut Random) -> [Arguments; 2],
    ) -> Call {
        let Self { kind, shadow, .. } = self;
        let ty = format!("{}sampler{}{}", self.scalar.prefix(), kind.name, if shadow { "Shadow" } else { "" });
        let mut random = Random::seeded(&format!("{function}{ty}{rest}"));
        let cases: Vec<Arguments> = (0..CASES / 2).flat_map(|_| pair(&mut random)).collect();
        let parameters: Vec<Type> = cases[0].iter().map(|argument| Type::vector(scalar, argument.len())).collect();
        let arguments: String = (0..parameters.len()).map(|at| format!(", a{at}")).collect();
        let format = match self.scalar {
            Scalar::Int => Format::Rgba32i,
            Scalar::Uint => Format::Rgba32ui,
            _ if shadow => Format::Depth,
            _ => Format::Rgba32f,
        };
        let texture = kind.texture(format, self.levels());
        let reach = reach.and(kind.reach).and_if(self.scalar != Scalar::Float, Reach::MODERN);
        let reach = reach.and_if(kind.axes == 1 && !shadow && self.levels() > 1, Reach::NOT_METAL);
        Call {
            text: format!("{function}(my_{ty}{arguments}{rest})"),
            parameters,
            result: Some(result),
            outputs: Vec::new(),
            cases,
            tolerance: 0.0,
            reach: reach.and_if(shadow, since(300, if kind.is_cube() { 130 } else { 120 })),
            sampler: Some((ty, texture.sampler(if shadow { Sampler::SHADOW } else { Sampler::default() }))),
        }
    }

    fn forms(self) -> Vec<Form> {
        use Access::*;
        let kind = self.kind;
        let mut forms = Vec::new();
        let sizes = [None, Some(kind.axes + 1).filter(|&size| size < 4 && !self.shadow), Some(4)];
        for access in [Implicit, Bias, Lod, Grad, Gather, GatherComponent] {
            let gathers = matches!(access, Gather | GatherComponent);
            let exists = match access {
                Implicit => true,
                Bias | Lod => kind.has_levels(),
                Grad => !(self.shadow && kind.shape == Shape::CubeArray),
                Gather | GatherComponent => (kind.axes == 2 || kind.is_cube()) && (access == Gather || !self.shadow),
            };
            for (at, projective) in sizes.into_iter().enumerate() {
                let projects = projective.is_some() && !gathers && !kind.is_cube() && !kind.is_array();
                let offsets = &["", "Offset", "Offsets"][..if kind.is_cube() { 1 } else { 2 + usize::from(gathers) }];
                if exists && kind.is_filtered() && (at == 0 || projects) {
                    forms.extend(offsets.iter().map(|offset| Form { access, projective, offset }));
                }
            }
        }
        forms
    }

    fn needs_shadow_lod(self, form: Form) -> bool {
        let is_crowded = self.shadow && self.kind.axes + usize::from(self.kind.is_array()) >= 3;
        let is_offset = !form.offset.is_empty() && form.access == Access::Implicit;
        is_crowded && (form.access == Access::Lod || is_offset || form.access == Access::Bias && self.kind.is_array())
    }

    fn offset(self) -> String {
        let components: Vec<String> = OFFSET[..self.kind.axes].iter().map(f64::to_string).collect();
        format!(", {}({})", Type::vector(Scalar::Int, self.kind.axes), components.join(", "))
    }

    fn sample(self, form: Form) -> Call {
        let (name, reach, component) = match form.access {
            Access::Implicit | Access::Bias => ("", Reach::EVERYWHERE, ""),
            // In GLSL ES 1.00 these need `GL_EXT_shader_texture_lod`, which Mesa lacks.
            Access::Lod => ("Lod", since(300, 120), ""),
            Access::Grad => ("Grad", since(300, 120), ""),
            Access::Gather => ("Gather", since(310, 400), ""),
            Access::GatherComponent => ("Gather", since(310, 400), ", 2"),
        };
        let (offset, reach) = match form.offset {
            "" => (String::new(), reach),
            "Offset" => (self.offset(), reach.and(Reach::MODERN)),
            _ => (", ivec2[](ivec2(2, -1), ivec2(0, 1), ivec2(-3, 0), ivec2(1, 2))".into(), Reach::FOUR_OFFSETS),
        };
        let reach = reach.and(Reach::in_hlsl(match form.access {
            Access::Gather | Access::GatherComponent => 50,
            Access::Bias | Access::Grad if self.shadow => 68,
            Access::Lod if self.shadow => 67,
            _ if self.scalar != Scalar::Float => 67,
            _ => 50,
        }));
        let function = format!("texture{}{name}{}", form.projective.map_or("", |_| "Proj"), form.offset);
        let result = Type::vector(self.scalar, if self.shadow && name != "Gather" { 1 } else { 4 });
        let rest = if form.access == Access::Bias { String::new() } else { format!("{offset}{component}") };
        let mut call =
            self.call(&function, (Scalar::Float, &rest), result, reach, |random| self.arguments(form, random));
        if form.access == Access::Bias {
            let last = format!(", a{})", call.parameters.len() - 1);
            call.text = call.text.replace(&last, &format!("{offset}{last}"));
        }
        call
    }

    /// A coordinate without its layer, and a step from there along each axis of the texture by one texel.
    fn place(self, random: &mut Random) -> (Vec<f64>, Vec<Vec<f64>>) {
        let Kind { axes, size, shape, .. } = self.kind;
        let along = |axis: usize, length: f64| (0..axes).map(|at| if at == axis { length } else { 0.0 }).collect();
        let mut texels = |first: i64, last: u32| random.whole(first..=last.into()) + random.pick(&[0.25, 0.75]);
        if self.kind.is_cube() {
            // All that is read lies inside one face.
            let across = texels(1, size[0] - 5);
            let down = texels(1, size[0] - 2);
            let major = random.pick(&[0, 1, 2]);
            let half = random.pick(&[0.5, 1.0, 4.0]);
            let texel = 2.0 * half / f64::from(size[0]);
            let mut place = vec![random.pick(&[-half, half]), across * texel - half, down * texel - half];
            place.rotate_right(major);
            return (place, vec![along((major + 1) % 3, texel), along((major + 2) % 3, texel)]);
        }
        let texel = |axis: usize| if shape == Shape::Rect { 1.0 } else { 1.0 / f64::from(size[axis]) };
        let place = (0..axes).map(|axis| texels(0, size[axis] - 1) * texel(axis)).collect();
        (place, (0..axes).map(|axis| along(axis, texel(axis))).collect())
    }

    /// The coordinates of two rows, whose difference chooses a level.
    fn places(self, random: &mut Random) -> ([Vec<f64>; 2], Vec<Vec<f64>>) {
        let (place, steps) = self.place(random);
        let texels = random.pick(&[1.0, 2.0, 4.0]);
        let next = place.iter().zip(&steps[0]).map(|(start, step)| start + texels * step).collect();
        ([place, next], steps)
    }

    fn arguments(self, form: Form, random: &mut Random) -> [Arguments; 2] {
        let (places, steps) = self.places(random);
        let layers = i64::from(self.kind.size[2] / if self.kind.is_cube() { 6 } else { 1 });
        let layer = self.kind.is_array().then(|| random.whole(-1..=layers) + random.pick(&[-0.375, 0.375]));
        let divisor = form.projective.map_or(1.0, |_| random.pick(&[0.5, 2.0, 4.0]));
        let mut gradient = || {
            let axis = random.bits() as usize % steps.len();
            let texels = random.pick(&[-2.0, 0.5, 1.0, 4.0]);
            steps[axis].iter().map(|step| step * texels).collect()
        };
        let level: Arguments = match form.access {
            Access::Grad => vec![gradient(), gradient()],
            Access::Bias => vec![vec![random.whole(-2..=1)]],
            Access::Lod => vec![vec![random.whole(0..=LEVELS.into()) + random.pick(&[-0.25, 0.25])]],
            _ => Vec::new(),
        };
        places.map(|mut coordinate| {
            coordinate.extend(layer);
            let mut reference = self.shadow.then(|| (random.whole(2..=13) + 0.5) / 16.0);
            if self.shadow && form.access != Access::Gather && coordinate.len() < 4 {
                coordinate.resize(coordinate.len().max(2), 0.625);
                coordinate.extend(reference.take());
            }
            if let Some(size) = form.projective {
                coordinate.resize(size - 1, 0.625);
                coordinate = coordinate.iter().chain(&[1.0]).map(|component| component * divisor).collect();
            }
            [coordinate].into_iter().chain(reference.map(|reference| vec![reference])).chain(level.clone()).collect()
        })
    }

    fn fetches(self) -> Vec<Call> {
        let kind = self.kind;
        let fetch = |has_offset: bool| {
            let arguments = |random: &mut Random| {
                let level = random.whole(0..=i64::from(self.levels()) - 1);
                let offset = |axis: usize| if has_offset { OFFSET[axis] } else { 0.0 };
                let mut below = |length: u32| random.whole(0..=i64::from(length) - 1);
                let mut place: Vec<f64> =
                    (0..kind.axes).map(|axis| below(kind.size[axis] >> level as u32) - offset(axis)).collect();
                place.extend(kind.is_array().then(|| below(kind.size[2])));
                let last = if kind.is_multisampled() { Some(below(Texture::SAMPLES)) } else { None };
                let last = last.or(kind.has_levels().then_some(level));
                [place].into_iter().chain(last.map(|last| vec![last])).collect()
            };
            let (name, rest) = if has_offset { ("texelFetchOffset", self.offset()) } else { ("texelFetch", "".into()) };
            let pair = |random: &mut Random| [arguments(random), arguments(random)];
            self.call(name, (Scalar::Int, &rest), Type::vector(self.scalar, 4), Reach::MODERN, pair)
        };
        let count = if self.shadow || kind.is_cube() { 0 } else { 1 + usize::from(kind.is_filtered()) };
        [false, true][..count].iter().copied().map(fetch).collect()
    }

    fn queries(self) -> Vec<Call> {
        let kind = self.kind;
        let ints = (Scalar::Int, "");
        let int = Type::vector(Scalar::Int, 1);
        let none = |_: &mut Random| [Vec::new(), Vec::new()];
        let level = |random: &mut Random| {
            let level = kind.has_levels().then(|| vec![random.whole(0..=i64::from(self.levels()) - 1)]);
            [Vec::from_iter(level.clone()), Vec::from_iter(level)]
        };
        let size = Type::vector(Scalar::Int, kind.sides());
        let mut calls = vec![self.call("textureSize", ints, size, Reach::MODERN, level)];
        if kind.is_multisampled() {
            calls.push(self.call("textureSamples", ints, int, since(NEVER, 450), none));
        }
        if kind.has_levels() {
            calls.push(self.call("textureQueryLevels", ints, int, since(NEVER, 430), none));
            let floats = (Scalar::Float, "");
            let result = Type::vector(Scalar::Float, 2);
            let places = |random: &mut Random| self.places(random).0.map(|place| vec![place]);
            let reach = since(NEVER, 400).and_if(kind.shape == Shape::Cube, Reach::CUBE_LEVEL);
            let reach = reach.and_if(self.levels() == 1, Reach::NOT_METAL);
            let reach = reach.and_if(self.shadow, Reach::in_hlsl(68));
            let call = self.call("textureQueryLod", floats, result, reach, places);
            calls.push(Call { tolerance: 0.1, ..call });
        }
        calls
    }
}
