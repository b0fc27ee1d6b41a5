//! The version that is written, and the gates that say which versions have a feature.

use shadebake_types::GlslVersion;

use crate::ir::Module;
use crate::ir::extension::{Extension, ExtensionSet};

/// Marks a family of versions, desktop or ES, that lacks something.
pub const NEVER: u16 = u16::MAX;

#[derive(Clone, Copy)]
pub struct Edition {
    pub version: GlslVersion,
    pub es: bool,
    pub number: u16,
    /// ES 1.00 or GLSL 1.20, with `attribute`, `varying` and `texture2D`.
    pub legacy: bool,
    /// The extensions that a source of this family enables, in this version or an earlier one.
    enabled: ExtensionSet,
    /// Whether ballots are written with `GL_ARB_shader_ballot`, as in the source.
    pub has_arb_ballot: bool,
    pub drivers: Drivers,
}

/// Who will compile the text. They differ only on ES 1.00 and ES 3.00.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drivers {
    Any,
    Webgl,
    /// No browser, and no device that has only what appendix A of ES 1.00 demands.
    Native,
}

/// Where one family of versions has a feature.
#[derive(Clone, Copy)]
pub struct Family {
    pub core: u16,
    /// The lowest version that has it with `extension`.
    pub extended: u16,
    pub extension: &'static str,
}

#[derive(Clone, Copy)]
pub struct Gate {
    pub desktop: Family,
    pub es: Family,
}

/// The gate of what the core of these versions, and all later ones, has.
pub const fn since(desktop: u16, es: u16) -> Gate {
    Gate {
        desktop: Family { core: desktop, extended: NEVER, extension: "" },
        es: Family { core: es, extended: NEVER, extension: "" },
    }
}

impl Gate {
    pub const fn or_desktop(mut self, extended: u16, extension: &'static str) -> Self {
        self.desktop = Family { core: self.desktop.core, extended, extension };
        self
    }

    /// Desktop GLSL also has the feature with `extension`, but only where the source has asked for that.
    pub const fn or_enabled(self, extension: &'static str) -> Self {
        self.or_desktop(NEVER, extension)
    }

    pub const fn or_es(mut self, extended: u16, extension: &'static str) -> Self {
        self.es = Family { core: self.es.core, extended, extension };
        self
    }
}

impl Edition {
    pub const fn new(version: GlslVersion) -> Self {
        let number = version.number();
        Self {
            version,
            es: version.is_es(),
            number,
            legacy: number <= 120,
            enabled: ExtensionSet::EMPTY,
            has_arb_ballot: false,
            drivers: Drivers::Native,
        }
    }

    /// Lets the output use the extensions that the sources use.
    pub fn with_extensions_of(mut self, modules: &[Module]) -> Self {
        for module in modules.iter().filter(|module| module.facts.compiles_as.contains(&self.version)) {
            self.enabled = self.enabled.with(module.extensions);
        }
        let is_enabled = |extension| modules.iter().any(|module| module.extensions.contains(extension));
        let has_arb_ballot =
            self.can_have(ARB_BALLOT) && is_enabled(Extension::Ballot) && !is_enabled(Extension::SubgroupBallot);
        Self { has_arb_ballot, ..self }
    }

    pub const fn for_drivers(self, drivers: Drivers) -> Self {
        Self { drivers, ..self }
    }

    pub const fn family(self, gate: Gate) -> Family {
        if self.es { gate.es } else { gate.desktop }
    }

    /// Whether the version has the feature without an extension.
    #[inline(always)]
    pub const fn has(self, gate: Gate) -> bool {
        self.number >= if self.es { gate.es.core } else { gate.desktop.core }
    }

    /// Whether the version has the feature, if need be with an extension.
    pub fn can_have(self, gate: Gate) -> bool {
        self.has(gate) || self.number >= self.family(gate).extended || self.enables(self.family(gate).extension)
    }

    fn enables(self, extension: &str) -> bool {
        self.enabled != ExtensionSet::EMPTY && Extension::named(extension).is_some_and(|own| self.enabled.contains(own))
    }

    pub const fn is_essl100(self) -> bool {
        self.number == 100
    }
}

pub const ALWAYS: Gate = since(110, 100);
pub const NOWHERE: Gate = since(NEVER, NEVER);
/// Unsigned integers, bit operators, `switch`, `flat`, today's texture functions and more.
pub const MODERN: Gate = since(130, 300);
pub const COMPUTE: Gate = since(430, 310).or_enabled("GL_ARB_compute_shader");
pub const STORAGE_BLOCKS: Gate = since(430, 310).or_enabled("GL_ARB_shader_storage_buffer_object");
pub const ATOMIC_COUNTERS: Gate = since(420, 310).or_enabled("GL_ARB_shader_atomic_counters");
pub const GEOMETRY: Gate = since(150, 320).or_es(310, "GL_EXT_geometry_shader");
pub const TESSELLATION: Gate =
    since(400, 320).or_enabled("GL_ARB_tessellation_shader").or_es(310, "GL_EXT_tessellation_shader");
pub const IMAGES: Gate = since(420, 310).or_enabled("GL_ARB_shader_image_load_store");
/// What ES lacks of them.
pub const DESKTOP_IMAGES: Gate = Gate { es: NOWHERE.es, ..IMAGES };
pub const UNIFORM_BLOCKS: Gate = since(140, 300);
pub const INSTANCE_NAMES: Gate = since(150, 300);
pub const VARYING_BLOCKS: Gate = since(150, 320).or_es(310, "GL_EXT_shader_io_blocks");
pub const VARYING_STRUCTS: Gate = since(150, 300);
pub const ARRAYS_OF_ARRAYS: Gate = since(430, 310).or_enabled("GL_ARB_arrays_of_arrays");
pub const ARRAY_ATTRIBUTES: Gate = since(150, NEVER);
/// On vertex inputs and fragment outputs.
pub const LOCATIONS: Gate = since(330, 300).or_enabled("GL_ARB_explicit_attrib_location");
pub const VARYING_LOCATIONS: Gate = since(410, 310);
pub const BLOCK_LOCATIONS: Gate = since(440, 310);
/// `component`, and the qualifiers of transform feedback.
pub const ENHANCED_LAYOUTS: Gate = since(440, NEVER).or_enabled("GL_ARB_enhanced_layouts");
pub const UNIFORM_LOCATIONS: Gate = since(430, 310);
pub const BINDINGS: Gate = since(420, 310);
pub const DYNAMIC_INDICES: Gate = since(400, 320);
pub const GPU_SHADER5: Gate = since(400, 320).or_desktop(150, "GL_ARB_gpu_shader5").or_es(310, "GL_EXT_gpu_shader5");
pub const SAMPLE_INTERPOLATION: Gate =
    since(400, 320).or_desktop(150, "GL_ARB_gpu_shader5").or_es(300, "GL_OES_shader_multisample_interpolation");
pub const INVOCATIONS: Gate = since(400, 310);
pub const STREAMS: Gate = since(400, NEVER).or_desktop(150, "GL_ARB_gpu_shader5");
pub const FLOAT_BITS: Gate = since(330, 300).or_desktop(150, "GL_ARB_shader_bit_encoding");
pub const DRAW_PARAMETERS: Gate = since(460, NEVER).or_desktop(440, "GL_ARB_shader_draw_parameters");
pub const DUAL_SOURCE: Gate = since(330, NEVER).or_es(100, "GL_EXT_blend_func_extended");
pub const FRAMEBUFFER_FETCH: Gate =
    NOWHERE.or_desktop(120, "GL_EXT_shader_framebuffer_fetch").or_es(100, "GL_EXT_shader_framebuffer_fetch");
pub const INTERLOCK: Gate = NOWHERE.or_desktop(450, "GL_ARB_fragment_shader_interlock");
pub const BOUNDING_BOX: Gate = since(NEVER, 320).or_es(310, "GL_EXT_primitive_bounding_box");
pub const QUERY_LOD: Gate = since(400, NEVER).or_desktop(130, "GL_ARB_texture_query_lod");
pub const DERIVATIVE_CONTROL: Gate = since(450, NEVER).or_desktop(400, "GL_ARB_derivative_control");
pub const LAYER_VIEWPORT: Gate = NOWHERE.or_desktop(410, "GL_ARB_shader_viewport_layer_array");
pub const MULTIVIEW: Gate = NOWHERE.or_desktop(330, "GL_OVR_multiview2").or_es(300, "GL_OVR_multiview2");
pub const ARB_BALLOT: Gate = NOWHERE.or_desktop(400, "GL_ARB_shader_ballot");
pub const BEYOND_ESSL100: Gate = since(120, 300);
pub const DESKTOP: Gate = since(110, NEVER);

pub const HALF_FLOATS: &str = "GL_EXT_shader_explicit_arithmetic_types_float16";
pub const SHORT_INTEGERS: &str = "GL_EXT_shader_explicit_arithmetic_types_int16";

pub const CLIP_CULL: &str = "GL_EXT_clip_cull_distance";
const WEBGL_CLIP_CULL: &str = "GL_ANGLE_clip_cull_distance";

/// The extension that some drivers have in place of one of Khronos's.
pub fn vendor_extension(extension: &str, edition: Edition) -> Option<&'static str> {
    match extension {
        HALF_FLOATS if !edition.es => Some("GL_AMD_gpu_shader_half_float"),
        SHORT_INTEGERS if !edition.es => Some("GL_AMD_gpu_shader_int16"),
        CLIP_CULL if edition.drivers == Drivers::Any => Some(WEBGL_CLIP_CULL),
        _ => None,
    }
}

/// Renames each extension that the source enabled under another name, since a driver may have only that one.
/// WebGL has one name for each.
pub fn keep_names(extensions: &mut [&'static str], module: &Module, edition: Edition) {
    for name in extensions {
        if edition.drivers == Drivers::Webgl {
            *name = if *name == CLIP_CULL { WEBGL_CLIP_CULL } else { name };
            continue;
        }
        let is_other_name = |other: &&&str| match *name {
            "GL_OVR_multiview2" => {
                **other == "GL_OVR_multiview" && !module.extensions.contains(Extension::OvrMultiview2)
            }
            "GL_ARB_post_depth_coverage" => **other == "GL_EXT_post_depth_coverage",
            _ => name.strip_prefix("GL_EXT_").is_some_and(|stem| other.strip_prefix("GL_OES_") == Some(stem)),
        };
        *name = module.extensions.names().iter().find(is_other_name).unwrap_or(name);
    }
}

/// Whether an array of samplers takes every index that `module` may have. ES 1.00 takes that of a loop.
pub fn takes_sampler_indices(module: &Module, edition: Edition) -> bool {
    edition.has(DYNAMIC_INDICES)
        || edition.number == 120
        || (edition.is_essl100() && module.facts.indexes_samplers_by_loops)
}
