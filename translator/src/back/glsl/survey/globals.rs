//! The stage, its modes, and the declarations of globals.

use shadebake_types::Stage;

use super::{Cost, Surveyor};
use crate::back::glsl::Unit;
use crate::back::glsl::edition::*;
use crate::back::glsl::interface::{is_interface, stated_builtins};
use crate::back::glsl::stage::qualifiers::lacks_access;
use crate::base::source::Span;
use crate::ir::*;
use crate::link::vertex_type;

const NO_PERSPECTIVE: Gate = since(130, NEVER).or_es(300, "GL_NV_shader_noperspective_interpolation");
const DOUBLE_ATTRIBUTES: Gate = since(410, NEVER).or_enabled("GL_ARB_vertex_attrib_64bit");

/// OpenGL has no name for one past `GL_COLOR_ATTACHMENT31`.
const COLOR_ATTACHMENTS: u32 = 32;

impl Surveyor<'_> {
    /// Says whether the version has the stage.
    pub(super) fn stage(&mut self, unit: &Unit) -> bool {
        let Module { stage, modes, entry, .. } = self.module;
        let span = entry.map_or(self.module.span, |entry| self.module[entry].span);
        let gate = match stage {
            Stage::Vertex | Stage::Fragment => ALWAYS,
            Stage::TessControl | Stage::TessEval => TESSELLATION,
            Stage::Geometry => GEOMETRY,
            Stage::Compute => COMPUTE,
            _ => NOWHERE,
        };
        if !self.edition.has(gate) {
            self.need(gate, span, &format!("the {} stage", stage.name()));
            if !self.edition.can_have(gate) {
                return false;
            }
        }
        let blend = "GL_KHR_blend_equation_advanced";
        let blend = since(NEVER, 320).or_desktop(150, blend).or_es(300, blend);
        let coverage = NOWHERE.or_desktop(420, "GL_ARB_post_depth_coverage").or_es(310, "GL_EXT_post_depth_coverage");
        self.need_if(modes.early_fragment_tests, IMAGES, span, "`early_fragment_tests`");
        self.need_if(modes.post_depth_coverage, coverage, span, "`post_depth_coverage`");
        self.need_if(modes.views.is_some() || unit.lacks_view_count, MULTIVIEW, span, "multiview");
        self.need_if(modes.interlock.is_some(), INTERLOCK, span, "fragment shader interlock");
        self.need_if(modes.invocations.is_some_and(|count| count > 1), INVOCATIONS, span, "`invocations`");
        self.need_if(modes.blend_support != 0, blend, span, "advanced blending");
        modes.local_size_constants.into_iter().flatten().for_each(|constant| self.require_global(constant));
        true
    }

    pub(super) fn require_global(&mut self, var: VarId) {
        if self.trial.is_none() && !std::mem::replace(&mut self.needed_globals[var.0 as usize], true) {
            self.waiting.push(var);
        }
    }

    /// Looks at the globals that the code names, and keeps the rest of the interface where that costs nothing.
    pub(super) fn globals(&mut self) {
        let module = self.module;
        // `gl_PerVertex` may be redeclared with members that the code never names.
        for var in stated_builtins(module) {
            self.require_length(module[var].ty);
            module.block(var).iter().flat_map(|&id| &module[id].members).for_each(|own| self.require_length(own.ty));
        }
        self.waiting_globals();
        for &var in &module.globals {
            let Variable { storage, qualifiers, .. } = &module[var];
            if self.needed_globals[var.0 as usize] || !is_interface(module, var) || qualifiers.builtin.is_some() {
                continue;
            }
            self.trial = Some(Cost::default());
            self.global(var);
            // The next stage may read an output that nothing writes.
            if self.trial.take().is_some_and(|cost| !cost.refusal && (!cost.extension || *storage == Storage::Output)) {
                self.require_global(var);
            }
        }
        self.waiting_globals();
    }

    fn waiting_globals(&mut self) {
        while !self.waiting.is_empty() {
            std::mem::take(&mut self.waiting).into_iter().for_each(|var| self.global(var));
        }
    }

    fn global(&mut self, var: VarId) {
        let module = self.module;
        let Variable { name, ty, storage, qualifiers, init, span, .. } = &module[var];
        if let Some(builtin) = qualifiers.builtin {
            self.builtin_variable(builtin, &module[*name], *storage, *span);
            if builtin == BuiltinVar::FragCoord && (module.modes.origin_upper_left || module.modes.pixel_center_integer)
            {
                let gate = since(150, NEVER).or_desktop(140, "GL_ARB_fragment_coord_conventions");
                self.need(gate, *span, "layout qualifiers on `gl_FragCoord`");
            }
            if qualifiers.invariant && module.stage == Stage::Fragment {
                self.need(since(130, 100), *span, "`invariant` on fragment outputs");
            }
            return self.passed_qualifiers(qualifiers, *span);
        }
        match storage {
            Storage::Input | Storage::Output => self.passed(var),
            Storage::Uniform | Storage::Buffer => self.resource(var),
            Storage::Private | Storage::Const | Storage::SpecConstant | Storage::Shared => {}
            _ => self.need_named(NOWHERE, *span, &|| module.interface_name(var).to_owned()),
        }
        self.variable(var);
        if let Some(init) = *init {
            self.expr(init);
        }
        self.need_if(*storage == Storage::Shared && module.is_block(*ty), NOWHERE, *span, "shared blocks");
    }

    fn passed(&mut self, var: VarId) {
        let module = self.module;
        let Variable { ty, storage, qualifiers, span, .. } = module[var];
        let is_integer = module.contains(ty, &|ty| ty.scalar().is_some_and(Scalar::is_integer));
        self.need_if(is_integer, MODERN, span, "integer inputs and outputs");
        if storage == Storage::Input && module.stage == Stage::Vertex {
            match ty {
                Type::Array(_) => self.need(ARRAY_ATTRIBUTES, span, "arrays as vertex inputs"),
                _ if ty.scalar() == Some(Scalar::F64) => self.need(DOUBLE_ATTRIBUTES, span, "doubles as vertex inputs"),
                _ => {}
            }
        }
        if storage == Storage::Output && module.stage == Stage::Fragment {
            let end = qualifiers.location.unwrap_or(0).saturating_add(module.element_count(ty));
            self.need_if(end > COLOR_ATTACHMENTS, NOWHERE, span, "colour outputs past location 31");
        }
        self.block_array(var);
        if let Some(id) = module.block(var) {
            self.need(VARYING_BLOCKS, span, "input and output blocks");
            module[id].members.iter().for_each(|member| self.passed_qualifiers(&member.qualifiers, member.span));
        } else if self.edition.es
            && matches!(vertex_type(module, var), Type::Array(array) if module[array].element.scalar().is_none())
        {
            self.need(since(430, NEVER), span, "inputs and outputs that are arrays of arrays or of structs");
        }
        if !is_integer || !self.edition.legacy {
            self.passed_qualifiers(&qualifiers, span);
        }
    }

    fn block_array(&mut self, var: VarId) {
        let module = self.module;
        if self.edition.es
            && module.block(var).is_some()
            && matches!(vertex_type(module, var), Type::Array(array) if matches!(module[array].element, Type::Array(_)))
        {
            self.need(since(430, NEVER), module[var].span, "arrays of arrays of blocks");
        }
    }

    fn passed_qualifiers(&mut self, qualifiers: &Qualifiers, span: Span) {
        let Qualifiers { interpolation, component, xfb_buffer, xfb_offset, xfb_stride, .. } = *qualifiers;
        self.need_if(matches!(interpolation, Some(Interpolation::Flat)), MODERN, span, "`flat`");
        self.need_if(
            matches!(interpolation, Some(Interpolation::NoPerspective)),
            NO_PERSPECTIVE,
            span,
            "`noperspective`",
        );
        self.need_if(qualifiers.centroid, BEYOND_ESSL100, span, "`centroid`");
        self.need_if(qualifiers.sample, SAMPLE_INTERPOLATION, span, "`sample`");
        self.need_if(qualifiers.precise, GPU_SHADER5, span, "`precise`");
        self.need_if(qualifiers.fetched, FRAMEBUFFER_FETCH, span, "framebuffer fetch");
        self.need_if(qualifiers.index.is_some(), DUAL_SOURCE, span, "dual-source blending");
        self.need_if(component.is_some(), ENHANCED_LAYOUTS, span, "`component`");
        self.need_if(component.is_some(), LOCATIONS, span, "`location`");
        self.need_if(qualifiers.stream.is_some(), STREAMS, span, "vertex streams");
        let is_captured = xfb_buffer.is_some() || xfb_offset.is_some() || xfb_stride.is_some();
        self.need_if(is_captured, ENHANCED_LAYOUTS, span, "transform feedback qualifiers");
        let splits_words = !(xfb_offset.unwrap_or(0) | xfb_stride.unwrap_or(0)).is_multiple_of(4);
        self.need_if(splits_words, NOWHERE, span, "feedback offsets and strides that are no multiple of 4");
    }

    fn resource(&mut self, var: VarId) {
        let module = self.module;
        let Variable { ty, storage, qualifiers, span, .. } = module[var];
        self.block_array(var);
        self.need_if(storage == Storage::Buffer, STORAGE_BLOCKS, span, "storage blocks");
        if matches!(ty, Type::Array(array) if module[array].length == Length::Runtime) {
            self.need(NOWHERE, span, "arrays of resources without a length");
        }
        if !matches!(module.innermost(ty), Type::Image(ImageType { kind: ImageKind::Storage, .. })) {
            return;
        }
        match qualifiers.format {
            Some(format) if !format.is_in_es() => {
                let gate = DESKTOP.or_es(310, "GL_NV_image_formats");
                self.need(gate, span, &format!("the image format `{}`", format.name()));
            }
            None if qualifiers.memory.writeonly => self.need(DESKTOP_IMAGES, span, "images without a format"),
            None => {
                let gate = NOWHERE.or_desktop(420, "GL_EXT_shader_image_load_formatted");
                self.need(gate, span, "reading images without a format");
            }
            Some(_) => {}
        }
        if lacks_access(&qualifiers) {
            self.need(DESKTOP_IMAGES, span, "images of this format that are both read and written");
        }
    }
}
