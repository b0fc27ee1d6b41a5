//! The options, defined once for the macro, the builder and the command line.

pub(crate) mod device;

use std::borrow::Cow;

use shadebake_types::{MetalVersion, Stage, Target, VulkanVersion, choice};

#[doc(hidden)]
pub use crate::base::bounds::SOURCE_BYTES;
use crate::base::diagnostic::Warning;
use crate::base::source::Source;
use crate::options::device::{Device, Limit, Limits};

choice! {
    /// An API whose rules a shader is strictly held to.
    Dialect {
        Vulkan = "vulkan",
        Opengl = "opengl",
        /// OpenGL ES, and what WebGL 1 or 2 forbids on top of it.
        Webgl = "webgl",
    }
}

choice! {
    /// The coordinate conventions that a shader is written for.
    ClipSpace {
        /// Clip y is up, clip depth runs from -1 to 1, and the window's origin is bottom left.
        Opengl = "opengl",
        /// Clip y is down, clip depth runs from 0 to 1, and the window's origin is top left.
        Vulkan = "vulkan",
    }
}

choice! {
    /// One part of the option `robust`.
    Robust {
        /// Clamps indices to their arrays, vectors and matrices.
        Indices = "indices",
        /// Zeroes locals and `out` parameters.
        Locals = "locals",
        /// Zeroes plain globals.
        Globals = "globals",
        /// Zeroes the shader's outputs.
        Outputs = "outputs",
        /// Zeroes `gl_Position`.
        Position = "position",
        /// Zeroes `shared` variables.
        Shared = "shared",
        /// Makes `a / 0` give `a`, and `a % 0` give 0.
        Division = "division",
        /// Makes a function that ends without a `return` give zero.
        Returns = "returns",
        /// Clamps `gl_PointSize`.
        PointSize = "point_size",
        /// Clamps `gl_FragDepth`.
        FragDepth = "frag_depth",
        /// Keeps a loop that never ends from being undefined in MSL.
        Loops = "loops",
    }
}

choice! {
    /// A runtime whose rules for bindings and names the output follows.
    Preset {
        /// Makes the SPIR-V one that wgpu reads correctly, with the bindings of the WGSL.
        Wgpu = "wgpu",
        /// Numbers the resources of each stage as SDL3's GPU API does, in SPIR-V and MSL.
        Sdl3 = "sdl3",
        /// Gives the MSL miniquad's slots and entry names, and refuses what miniquad cannot bind.
        Miniquad = "miniquad",
    }
}

/// How to translate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) targets: Vec<Target>,
    pub(crate) stage: Option<Stage>,
    pub(crate) entry: Option<String>,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) vulkan: Option<VulkanVersion>,
    pub(crate) metal: Option<MetalVersion>,
    pub(crate) clip_space: Option<ClipSpace>,
    pub(crate) slots: Vec<(String, u32)>,
    /// Whether `slots` serves other programs too, so that a name that this one lacks is no error.
    pub(crate) optional_slots: bool,
    pub(crate) preset: Option<Preset>,
    pub(crate) debug: bool,
    pub(crate) strip: bool,
    pub(crate) deny_warnings: bool,
    pub(crate) device: Device,
    /// The only extensions that a shader may enable.
    pub(crate) extensions: Option<Vec<String>>,
    robust: bool,
    robust_parts: Vec<Robust>,
    pub(crate) prune: bool,
    pub(crate) minify: bool,
    pub(crate) keep_blocks: bool,
    pub(crate) plane_images: bool,
    /// The warnings that are not reported.
    pub(crate) allowed: Vec<Warning>,
    overrides: Vec<Override>,
}

/// The stage and the macros of one source of a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Override {
    source: String,
    stage: Option<Stage>,
    defines: Vec<(String, String)>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// The defaults: SPIR-V alone, for the lowest version of Vulkan that the shader needs.
    pub fn new() -> Self {
        Self {
            targets: vec![Target::Spirv],
            stage: None,
            entry: None,
            dialect: None,
            defines: Vec::new(),
            vulkan: None,
            metal: None,
            clip_space: None,
            slots: Vec::new(),
            optional_slots: false,
            preset: None,
            debug: false,
            strip: false,
            deny_warnings: false,
            device: Device::default(),
            extensions: None,
            robust: false,
            robust_parts: Vec::new(),
            prune: false,
            minify: false,
            keep_blocks: false,
            plane_images: false,
            allowed: vec![Warning::UnreadOutput],
            overrides: Vec::new(),
        }
    }

    /// The languages to write.
    #[must_use]
    pub fn targets(mut self, targets: impl IntoIterator<Item = Target>) -> Self {
        self.targets = targets.into_iter().collect();
        self.targets.sort();
        self.targets.dedup();
        self
    }

    /// The stage, whatever the shader's name and text say.
    #[must_use]
    pub fn stage(mut self, stage: Stage) -> Self {
        self.stage = Some(stage);
        self
    }

    /// Picks one of the entry points of a WGSL or SPIR-V file. That of GLSL is always `main`.
    #[must_use]
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.entry = Some(name.into());
        self
    }

    /// Holds the shader to one API's rules. Without it, what either glslc or an OpenGL driver takes is taken.
    #[must_use]
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = Some(dialect);
        self
    }

    /// Adds macros, each as if by `#define name value`. A later value for a name replaces an earlier one.
    #[must_use]
    pub fn defines(mut self, defines: impl IntoIterator<Item = (impl Into<String>, impl ToString)>) -> Self {
        for (name, value) in defines {
            let name = name.into();
            self.defines.retain(|(known, _)| *known != name);
            self.defines.push((name, value.to_string()));
        }
        self
    }

    /// The newest version of Vulkan that the SPIR-V may need.
    #[must_use]
    pub fn vulkan(mut self, version: VulkanVersion) -> Self {
        self.vulkan = Some(version);
        self
    }

    /// The newest version of MSL that the output may need.
    #[must_use]
    pub fn metal(mut self, version: MetalVersion) -> Self {
        self.metal = Some(version);
        self
    }

    /// The conventions that the source is written for. Each target then draws the same picture.
    #[must_use]
    pub fn clip_space(mut self, clip_space: ClipSpace) -> Self {
        self.clip_space = Some(clip_space);
        self
    }

    /// Gives resources, by name, their Metal slots and OpenGL units. A later slot for a name replaces an earlier one.
    #[must_use]
    pub fn slots(mut self, slots: impl IntoIterator<Item = (impl Into<String>, u32)>) -> Self {
        for (name, slot) in slots {
            let name = name.into();
            self.slots.retain(|(known, _)| *known != name);
            self.slots.push((name, slot));
        }
        self
    }

    /// Follows one runtime's rules for bindings and names.
    #[must_use]
    pub fn preset(mut self, preset: Preset) -> Self {
        self.preset = Some(preset);
        self
    }

    /// Adds the source text and line information to the SPIR-V.
    #[must_use]
    pub fn debug(mut self, debug: bool) -> Self {
        self.debug = debug;
        self
    }

    /// Leaves names out of the SPIR-V.
    #[must_use]
    pub fn strip(mut self, strip: bool) -> Self {
        self.strip = strip;
        self
    }

    /// Holds the shader to what every device of an API has.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.device.preset = Some(limits);
        self
    }

    /// Sets single bounds, which win over [`limits`](Self::limits).
    #[must_use]
    pub fn max(mut self, bounds: impl IntoIterator<Item = (Limit, u32)>) -> Self {
        self.device.values.extend(bounds);
        self
    }

    /// Adds to the extensions that a shader may enable. Until this is called, it may enable any.
    #[must_use]
    pub fn extensions(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.extensions.get_or_insert_default().extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives a meaning to what GLSL leaves undefined, with every [part](Robust).
    #[must_use]
    pub fn robust(mut self, robust: bool) -> Self {
        self.robust = robust;
        self
    }

    /// Turns on single parts of [`robust`](Self::robust).
    #[must_use]
    pub fn robust_parts(mut self, parts: impl IntoIterator<Item = Robust>) -> Self {
        self.robust_parts.extend(parts);
        self
    }

    /// Drops the varyings of a program that the next stage never reads.
    #[must_use]
    pub fn prune(mut self, prune: bool) -> Self {
        self.prune = prune;
        self
    }

    /// Gives GLSL output short names and no spare white space. The reflection gives the new names.
    #[must_use]
    pub fn minify(mut self, minify: bool) -> Self {
        self.minify = minify;
        self
    }

    /// Keeps unused uniform blocks active on OpenGL.
    #[must_use]
    pub fn keep_blocks(mut self, keep_blocks: bool) -> Self {
        self.keep_blocks = keep_blocks;
        self
    }

    /// Keeps pixel local storage in storage images, under an interlock, and not in attachments.
    #[must_use]
    pub fn plane_images(mut self, plane_images: bool) -> Self {
        self.plane_images = plane_images;
        self
    }

    /// Makes every warning an error.
    #[must_use]
    pub fn deny_warnings(mut self, deny_warnings: bool) -> Self {
        self.deny_warnings = deny_warnings;
        self
    }

    /// Silences warnings.
    #[must_use]
    pub fn allow(mut self, warnings: impl IntoIterator<Item = Warning>) -> Self {
        self.allowed.extend(warnings);
        self
    }

    /// Asks for warnings that are off by default, or that were allowed before.
    #[must_use]
    pub fn warn(mut self, warnings: impl IntoIterator<Item = Warning>) -> Self {
        for warning in warnings {
            self.allowed.retain(|allowed| *allowed != warning);
        }
        self
    }

    /// Reads the source named `source` with the stage and the macros of `own`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_source(mut self, source: &str, own: &Options) -> Self {
        self.overrides.push(Override { source: source.into(), stage: own.stage, defines: own.defines.clone() });
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_optional_slots(self) -> Self {
        Self { optional_slots: true, ..self }
    }

    #[doc(hidden)]
    pub fn chosen_slots(&self) -> &[(String, u32)] {
        &self.slots
    }

    #[doc(hidden)]
    pub fn chosen_targets(&self) -> &[Target] {
        &self.targets
    }

    #[doc(hidden)]
    pub fn chosen_stage(&self) -> Option<Stage> {
        self.stage
    }

    #[doc(hidden)]
    pub fn chosen_preset(&self) -> Option<Preset> {
        self.preset
    }

    /// Whether SPIR-V goes to the Vulkan 1.0 device that SDL3 makes unless its host asks for more.
    pub(crate) fn has_default_sdl3_device(&self) -> bool {
        self.preset == Some(Preset::Sdl3) && self.vulkan.is_none_or(|version| version == VulkanVersion::V1_0)
    }

    pub(crate) fn guards(&self, part: Robust) -> bool {
        self.robust || (!self.robust_parts.is_empty() && self.robust_parts.contains(&part))
    }

    /// The target whose coordinate conventions the runtime gives to the output for `target`.
    pub(crate) fn conventions(&self, target: Target) -> Target {
        match (self.preset, target) {
            (Some(Preset::Wgpu | Preset::Sdl3), Target::Spirv) => Target::Wgsl,
            _ => target,
        }
    }

    /// The target whose features the output for `target` may use.
    pub(crate) fn reader_of(&self, target: Target) -> Target {
        if target == Target::Spirv && self.preset == Some(Preset::Wgpu) { Target::Wgsl } else { target }
    }

    /// The options for SPIR-V that naga will read. It tells some types apart only by their names.
    pub(crate) fn for_naga(&self, with_lines: bool) -> Self {
        Self { vulkan: self.vulkan.filter(|_| !with_lines), ..self.clone() }.strip(false).debug(with_lines)
    }

    /// The options that the front end reads `source` with.
    pub(crate) fn of(&self, source: &Source) -> Cow<'_, Options> {
        match self.overrides.iter().find(|own| own.source == source.name()) {
            Some(own) => Cow::Owned(Options { stage: own.stage, defines: own.defines.clone(), ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }
}
