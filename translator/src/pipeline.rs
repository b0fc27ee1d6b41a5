//! Runs the front end, linking and the writers in order. The front end and linking run once for all targets.

use shadebake_types::reflection::raw::TARGET_HEIGHT;
use shadebake_types::{ProgramReflection, Stage, Target};

use crate::analysis::validate::validate;
use crate::base::diagnostic::{Code, Diagnostics, Report, Severity};
use crate::base::source::{Files, Include, Includer, Language, Source, Span};
use crate::check::lint::lint;
use crate::check::{limits, webgl};
use crate::front::glsl::{self, Purpose};
use crate::ir::Module;
use crate::link::{self, Declaration, Layout, Supplied};
use crate::options::{Options, Preset, Robust};
use crate::output::{Program, Shader};
use crate::passes::emulate::cull_distance::cull_distance;
use crate::passes::emulate::draw_parameters::{declare_parameters, draw_parameters};
use crate::passes::emulate::framebuffer::{Emulation, address_planes, planes_to_images, planes_to_outputs};
use crate::passes::emulate::instanced_views::InstancedViews;
use crate::passes::legalize::clip_space::{Conversion, declare_height};
use crate::passes::legalize::frag_color::{broadcast_color, drop_other_colors};
use crate::passes::legalize::match_inputs::match_inputs;
use crate::passes::legalize::{counters::counters, default_block::default_block};
use crate::passes::legalize::{frag_data::trim_frag_data, struct_samplers::struct_samplers};
use crate::passes::robust::{bound_loops, robust};
use crate::passes::shrink::prune::prune;
use crate::passes::spirv_only::refuse_spirv_only;
use crate::reflect::{self, Subject};
use crate::{back, foreign};

/// Checks shaders without translating them, and gives the warnings.
///
/// One source is checked as a driver compiles it, so it may lack `main`. Several are also linked, as one program.
///
/// # Errors
///
/// Gives all errors and warnings if there is an error.
pub fn check(
    sources: &[Source],
    options: &Options,
    include: &mut dyn FnMut(Include<'_>) -> Result<Source, String>,
) -> Result<Diagnostics, Diagnostics> {
    if sources.iter().any(|source| source.language() != Language::Glsl) {
        return translate(sources, &options.clone().targets([]), include).map(|program| program.warnings);
    }
    let mut run = Run::new(options);
    let purpose = if sources.len() == 1 { Purpose::Check } else { Purpose::Translate };
    if let Some((mut modules, _)) = run.read(sources, purpose, include)
        && purpose == Purpose::Translate
    {
        run.link(&mut modules);
    }
    run.report.finish(&run.files)
}

/// Translates `sources`, the stages of one program, to the targets in `options`.
///
/// `include` gives the file for an `#include` line, or says why there is none.
///
/// # Errors
///
/// Gives all errors and warnings if there is an error.
pub fn translate(
    sources: &[Source],
    options: &Options,
    include: &mut dyn FnMut(Include<'_>) -> Result<Source, String>,
) -> Result<Program, Diagnostics> {
    let mut run = Run::new(options);
    let program = match sources.iter().find(|source| source.language() != Language::Glsl) {
        Some(first) => foreign::translate(sources, first, options, &mut run.files, &mut run.report),
        None => run.translate(sources, include),
    };
    let warnings = run.report.finish(&run.files)?;
    Ok(Program { warnings, ..program.expect("a step that gives nothing has reported an error") })
}

/// Each step gives `None` after reporting errors.
struct Run<'o> {
    options: &'o Options,
    files: Files,
    report: Report,
}

struct Linked {
    layout: Layout,
    supplied: Vec<Supplied>,
    views: Option<InstancedViews>,
    framebuffer: Option<Emulation>,
}

impl<'o> Run<'o> {
    fn new(options: &'o Options) -> Self {
        Self {
            options,
            files: Files::default(),
            report: Report::new(
                &options.allowed,
                if options.deny_warnings { Severity::Error } else { Severity::Warning },
            ),
        }
    }

    fn unless_failed<T>(&self, value: T) -> Option<T> {
        (self.report.errors == 0).then_some(value)
    }

    /// Gives the modules in the order of their stages, and the position of each among the sources.
    fn read(
        &mut self,
        sources: &[Source],
        purpose: Purpose,
        include: &mut Includer<'_>,
    ) -> Option<(Vec<Module>, Vec<usize>)> {
        if sources.is_empty() {
            self.report.error(Code::InvalidProgram, Span::NONE, "a program needs at least one shader");
        }
        if let Some(entry) = self.options.entry.as_deref().filter(|&entry| entry != "main") {
            let message = format!("`entry` is `{entry}`, but the entry point of GLSL is `main`");
            self.report.error(Code::InvalidOption, Span::NONE, message);
        }
        let mut modules = Vec::new();
        for (position, source) in sources.iter().enumerate() {
            let options = self.options.of(source);
            if let Some(mut module) =
                glsl::read(source, &options.as_ref().into(), purpose, include, &mut self.files, &mut self.report)
            {
                validate(&module, "the front end", &mut self.report);
                lint(&module, &mut self.report);
                planes_to_outputs(&mut module, &mut self.report);
                if options.plane_images {
                    planes_to_images(&mut module, &mut self.report);
                }
                link::check_stage(&mut module, &self.options.into(), &mut self.report);
                if self.report.errors == 0 {
                    webgl::check(&module, &mut self.report);
                    limits::check(&module, &options.device, &mut self.report);
                }
                modules.push((module, position));
            }
        }
        modules.sort_by_key(|(module, _)| module.stage);
        self.unless_failed(modules.into_iter().unzip())
    }

    fn link(&mut self, modules: &mut [Module]) -> Option<Linked> {
        let last = modules.len() - 1;
        drop_other_colors(&mut modules[last]);
        trim_frag_data(&mut modules[last]);
        let emulates = self.options.targets.iter().any(|target| target.glsl_version().is_none());
        let framebuffer = if emulates { Emulation::apply(modules, &mut self.report) } else { None };
        self.unless_failed(())?;
        let reads = |target: &Target| self.conversion(*target).reads_height(&modules[last]);
        let readers: Vec<Target> = self.options.targets.iter().copied().filter(reads).collect();
        let mut supplied = declare_parameters(&mut modules[0], self.options);
        if !readers.is_empty()
            && let Some(var) = declare_height(&mut modules[last])
        {
            supplied.push(Supplied { name: TARGET_HEIGHT, declaration: Declaration { stage: last, var }, readers });
        }
        let views = InstancedViews::declare(modules, &self.options.targets);
        let mut layout = link::link(modules, &supplied, &self.options.into(), &mut self.report)?;
        back::glsl::leave_open_bindings(modules, &mut layout, self.options, &mut self.report);
        Some(Linked { layout, supplied, views, framebuffer })
    }

    fn conversion(&self, target: Target) -> Conversion {
        Conversion::new(self.options.clip_space, self.options.conventions(target))
    }

    /// Runs the passes that a target's writer counts on.
    fn prepare(&mut self, mut modules: Vec<Module>, linked: &Linked, target: Target) -> Option<Vec<Module>> {
        let (conversion, report, layout) = (self.conversion(target), &mut self.report, &linked.layout);
        let (errors, height) = (report.errors, linked.supplied.iter().find(|uniform| uniform.name == TARGET_HEIGHT));
        if let (Some(emulation), Some(last), Some(_)) = (&linked.framebuffer, modules.last_mut(), target.glsl_version())
        {
            emulation.undo(last);
        }
        match_inputs(&mut modules, report);
        conversion.apply(&mut modules, height.map(|height| height.declaration.var), report);
        draw_parameters(&mut modules[0], &linked.supplied, target, self.options);
        if let Some(views) = &linked.views {
            views.apply(&mut modules, target, report);
        }
        if matches!(self.options.reader_of(target), Target::Msl | Target::Wgsl) {
            cull_distance(&mut modules, report);
        }
        for (stage, module) in modules.iter_mut().enumerate() {
            address_planes(module);
            validate(module, "the passes on built-in variables", report);
            if target == Target::Msl && self.options.guards(Robust::Loops) {
                bound_loops(module);
            }
            if target.glsl_version().is_none() {
                broadcast_color(module);
                struct_samplers(module, stage, layout, report);
                validate(module, "struct_samplers", report);
                counters(module, stage, layout, report);
                validate(module, "counters", report);
                default_block(module, stage, layout);
                validate(module, "default_block", report);
            }
        }
        (report.errors == errors).then_some(modules)
    }

    fn wgsl(&mut self, modules: Vec<Module>, layout: &Layout) -> Option<Vec<String>> {
        let (spans, files, report) =
            (Vec::from_iter(modules.iter().map(|own| own.span)), &self.files, &mut self.report);
        let outputs = back::wgpu::write(modules, layout, &self.options.for_naga(true), files, report)?;
        outputs.iter().zip(spans).map(|(output, span)| back::wgsl::wgsl(&output.words, span, files, report)).collect()
    }

    fn spirv(&mut self, modules: Vec<Module>, layout: &Layout) -> Option<Vec<back::spirv::Output>> {
        let (options, files, report) = (self.options, &self.files, &mut self.report);
        if options.preset == Some(Preset::Wgpu) {
            return back::wgpu::write(modules, layout, &options.for_naga(false), files, report);
        }
        Some(back::spirv::write_program(modules, options, files, report))
    }

    fn translate(&mut self, sources: &[Source], include: &mut Includer<'_>) -> Option<Program> {
        let (mut modules, positions) = self.read(sources, Purpose::Translate, include)?;
        let (linked, options) = (self.link(&mut modules)?, self.options);
        if options.prune {
            prune(&mut modules);
        }
        let stages: Vec<Stage> = modules.iter().map(|module| module.stage).collect();
        for (at, module) in modules.iter_mut().enumerate() {
            let next = stages.get(at + 1).copied();
            match linked.framebuffer.as_ref().filter(|_| module.stage == Stage::Fragment) {
                Some(emulation) => emulation.inside(module, |module| robust(module, next, options)),
                None => robust(module, next, options),
            }
            validate(module, "robust", &mut self.report);
        }

        let (mut glsl, mut wgsl) = (Vec::new(), Vec::new());
        for &target in options.targets.iter().filter(|&&target| target != Target::Spirv) {
            modules.iter().all(|module| refuse_spirv_only(module, target, &mut self.report)).then_some(())?;
            if let Some(version) = target.glsl_version() {
                let prepared = self.prepare(modules.clone(), &linked, target)?;
                glsl.push((version, back::glsl::write(prepared, version, options, &mut self.report)));
            } else if target == Target::Wgsl {
                let prepared = self.prepare(modules.clone(), &linked, target)?;
                wgsl = self.wgsl(prepared, &linked.layout)?;
            }
        }
        let subject = Subject {
            modules: &modules,
            layout: &linked.layout,
            supplied: &linked.supplied,
            views: linked.views.as_ref(),
            glsl: &glsl,
            for_wgpu: !wgsl.is_empty() || options.preset == Some(Preset::Wgpu),
        };
        let described = self.unless_failed(subject).map(describe);

        // The last of these two writers takes the modules themselves, so one alone copies nothing.
        let (wants_spirv, mut msl) = (options.targets.contains(&Target::Spirv), None);
        if options.targets.contains(&Target::Msl) {
            let own = if wants_spirv { modules.clone() } else { std::mem::take(&mut modules) };
            let prepared = self.prepare(own, &linked, Target::Msl)?;
            msl = Some(back::msl::write(prepared, linked.layout.sizes_slot, options, &mut self.report));
        }
        let (reflection, mut shaders) = self.unless_failed(described)??;
        if wants_spirv {
            let prepared = self.prepare(modules, &linked, Target::Spirv)?;
            for (output, shader) in self.spirv(prepared, &linked.layout)?.into_iter().zip(&mut shaders) {
                reflect::add_spirv(&mut shader.reflection, &output);
                shader.spirv = Some(output.words);
            }
        }
        shaders.iter_mut().zip(wgsl).for_each(|(shader, text)| shader.wgsl = Some(text));
        for (version, outputs) in glsl {
            shaders.iter_mut().zip(outputs).for_each(|(shader, output)| shader.glsl.push((version, output.text)));
        }
        let msl = msl.map(|output| {
            for (shader, stage) in shaders.iter_mut().zip(output.stages) {
                reflect::add_msl(&mut shader.reflection, &stage, &linked.layout);
                shader.msl = Some(stage.text);
            }
            output.library
        });
        let mut shaders: Vec<(usize, Shader)> = positions.into_iter().zip(shaders).collect();
        shaders.sort_by_key(|(position, _)| *position);
        let shaders = shaders.into_iter().map(|(_, shader)| shader).collect();
        Some(Program { shaders, msl, reflection, warnings: Diagnostics::default() })
    }
}

/// The program's reflection, and its shaders without their outputs.
fn describe(subject: Subject<'_>) -> (ProgramReflection, Vec<Shader>) {
    let modules = subject.modules;
    let (program, stages) = reflect::reflect(subject);
    let mut shaders = Vec::with_capacity(modules.len());
    for (reflection, module) in stages.into_iter().zip(modules) {
        let constants = reflect::constants(module);
        shaders.push(Shader { reflection, constants, spirv: None, msl: None, glsl: Vec::new(), wgsl: None });
    }
    (program, shaders)
}
