//! Gives each stage the entry point that Direct3D calls.
//!
//! The inputs and outputs become plain globals. A new `main` copies its parameters into them, calls the old one, and
//! copies them into its result:
//!
//! ```text
//! Output main(Input input) { uv = input.uv.xy;  shader_main();  Output output;  output.color = color;  return output; }
//! ```

mod geometry;
mod mesh;
mod phases;
mod pieces;
mod signature;
mod system;
mod tessellation;
mod vertices;
mod wrapper;

use shadebake_types::{ShaderModel, Stage};

use self::pieces::{Slot, pieces};
use self::signature::{Side, check_host_side, elements, link};
use self::wrapper::Wrapper;
use super::plan::{Form, Unit};
use crate::analysis::Usage;
use crate::base::diagnostic::Report;
use crate::ir::*;
use crate::passes::legalize::flatten::{Sharing, flatten_all};
use crate::passes::legalize::point_size::drop_point_size;

pub use self::geometry::STREAMS;
pub use self::phases::serialize_invocations;

/// Warns where the size of a point would reach the rasterizer.
pub fn drop_point_sizes(units: &mut [Unit], report: &mut Report) {
    if let Some(last) = units.iter_mut().rfind(|unit| unit.module.stage.is_before_raster()) {
        drop_point_size(&mut last.module, "Direct3D", report);
    }
}

/// Makes each input that is interpolated anew a scalar or a vector.
pub fn flatten_interpolants(module: &mut Module) {
    flatten_all(module, Storage::Input, Sharing::Merged);
}

/// `units` are the stages of a program, in order.
pub fn add_entry_points(units: &mut [Unit], model: ShaderModel, report: &mut Report) {
    let errors = report.errors;
    let mut sides: Vec<[Side; 2]> = Vec::with_capacity(units.len());
    let mut usages = Vec::with_capacity(units.len());
    for Unit { module, plan } in &mut *units {
        let usage = plan.usage.take().unwrap_or_else(|| Usage::of(module));
        let mut side =
            |storage| Side { pieces: pieces(module, &usage, plan.has, storage, model), elements: Vec::new() };
        sides.push([side(Storage::Input), side(Storage::Output)]);
        usages.push(usage);
    }
    for at in 0..units.len() {
        let side = |at: usize, which: usize| units.get(at).map(|unit| (&unit.module, &sides[at][which].pieces[..]));
        let (Some(inputs), Some(outputs)) = (side(at, 0), side(at, 1)) else { continue };
        let stage = inputs.0.stage;
        let has_producer = at > 0;
        let own_inputs = match stage {
            Stage::Vertex => {
                check_host_side(inputs, report);
                Some(elements(inputs.1.iter()))
            }
            Stage::Compute | Stage::Task | Stage::Mesh => None,
            _ => (!has_producer).then(|| link(None, Some(inputs), report).into_iter().last().unwrap_or_default()),
        };
        let [own_outputs, next_inputs] = match stage {
            Stage::Fragment => {
                check_host_side(outputs, report);
                [elements(outputs.1.iter()), Vec::new()]
            }
            Stage::Compute | Stage::Task => continue,
            _ => link(Some(outputs), side(at + 1, 0), report),
        };
        own_inputs.into_iter().for_each(|own| sides[at][0].elements = own);
        sides[at][1].elements = own_outputs;
        if let Some([next, _]) = sides.get_mut(at + 1) {
            next.elements = next_inputs;
        }
    }
    let tessellation = tessellation::Modes::of(units, model, report);
    if report.errors > errors {
        return;
    }
    let has_task = units[0].module.stage == Stage::Task;
    for ((Unit { module, plan }, [inputs, outputs]), usage) in units.iter_mut().zip(sides).zip(usages) {
        let mut wrapper = Wrapper::new(module, plan, &usage, model, [inputs, outputs]);
        match module.stage {
            Stage::TessControl => tessellation::hull(module, &mut wrapper, tessellation),
            Stage::TessEval => tessellation::domain(module, &mut wrapper, tessellation),
            Stage::Geometry => geometry::geometry(module, &mut wrapper),
            Stage::Task => mesh::task(module, &mut wrapper),
            Stage::Mesh => mesh::mesh(module, &mut wrapper, has_task),
            _ => plain(module, &mut wrapper),
        }
        wrapper.finish(module);
    }
}

/// A vertex, fragment or compute shader.
fn plain(module: &mut Module, wrapper: &mut Wrapper<'_>) {
    if module.stage == Stage::Fragment {
        place_position(module, wrapper);
    }
    let input = wrapper.signature(module, Storage::Input, "Input", &|_| true);
    let output = wrapper.signature(module, Storage::Output, "Output", &|_| true);
    let input = input.map(|input| (wrapper.parameter(module, "input", input.ty, Form::Qualified("")), input));
    if let Some((var, input)) = input.as_ref().filter(|_| wrapper.plan.has.interpolations) {
        wrapper.redirect_interpolations(module, *var, input);
    }
    let early = if module.modes.early_fragment_tests { "[earlydepthstencil]\n" } else { "" };
    let helpers = if module.modes.full_quads { "[WaveOpsIncludeHelperLanes]\n" } else { "" };
    wrapper.entry(module, "main", [early, helpers].concat(), &mut |b, wrapper| {
        input.iter().for_each(|(var, input)| wrapper.read(b.var(*var), input));
        wrapper.start(b);
        wrapper.run(b);
        output.as_ref().map(|output| wrapper.written(b, output, None))
    });
}

/// Says where in its pixel the position of a fragment is taken.
fn place_position(module: &Module, wrapper: &mut Wrapper<'_>) {
    let uses =
        |builtin| build::find_builtin(module, builtin, Storage::Input).is_some_and(|var| wrapper.usage.uses(var));
    let is_per_sample = uses(BuiltinVar::SampleId)
        || uses(BuiltinVar::SamplePosition)
        || wrapper.inputs.pieces.iter().any(|piece| piece.element.qualifiers.sample);
    let promises = wrapper.outputs.elements.iter().any(|own| matches!(own.slot, Slot::GreaterDepth | Slot::LessDepth));
    let position = &mut wrapper.inputs.elements[0].qualifiers;
    position.interpolation = (is_per_sample || promises).then_some(Interpolation::NoPerspective);
    position.sample = is_per_sample;
    position.centroid = promises;
}
