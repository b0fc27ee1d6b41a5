//! Writes HLSL for Direct3D 11 and 12.
//!
//! [`refuse`] looks for what the shader model lacks. The passes then rewrite the IR, with [`native`] calls for HLSL's
//! own methods, until [`print`] has nothing left to decide. They rewrite expressions in place, dead ones too.

mod census;
mod library;
mod native;
mod packing;
mod passes;
mod plan;
mod print;
mod refuse;
mod stage;
mod texels;

use shadebake_types::ShaderModel;

use self::census::Census;
use self::passes::*;
use self::plan::{Plan, Unit};
use crate::analysis::precise::has_precise;
use crate::base::diagnostic::Report;
use crate::base::vectors::ToVec;
use crate::ir::{ExprKind, Function, Module, Type, Variable};
use crate::link::Layout;
use crate::passes::legalize::constant_parts::simplify_constants;
use crate::passes::legalize::dynamic_stores::choose_components;
use crate::passes::legalize::frag_color::locate_colors;
use crate::passes::legalize::loops::simplify_loops;
use crate::passes::legalize::returns::{Returns, add_returns};
use crate::passes::legalize::switches::{Switches, switches_to_ifs};
use crate::passes::legalize::wrapping::wrap_signed;
use crate::passes::runner::Runner;
use crate::written::{Names, Needs, Output, Written, WrittenProgram};

/// `modules` are in the order of their stages.
pub fn write(modules: Vec<Module>, model: ShaderModel, layout: &Layout, report: &mut Report) -> Option<WrittenProgram> {
    let units =
        modules.into_iter().map(|module| Unit { plan: Plan { has: Census::of(&module), ..Plan::default() }, module });
    let mut runner = Runner::new(units.to_exact_vec(), report);
    runner.each(&mut |unit, report| refuse::check(&unit.module, unit.plan.has, model, report));
    runner.is_sound().then_some(())?;

    runner.each(&mut |unit, report| divergence::satisfy_fxc(&mut unit.module, model, report));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.dynamic_indices, ranges::clamp_known_indices));
    runner.each(&mut |unit, report| resources::separate(unit, model, report));
    runner.each(&mut |unit, report| resources::plain_shared(&mut unit.module, report));
    runner.each(&mut |unit, report| flow::drop_prints(&mut unit.module, report));
    runner.each(&mut |unit, report| refuse::check_indices(&unit.module, model, report));
    runner.is_sound().then_some(())?;
    runner.each(&mut |unit, _| {
        // Left to itself, FXC unrolls each loop that takes derivatives, and fails where it cannot count the turns.
        unit.plan.keeps_loops = !model.is_dxil() && unit.plan.has.derivatives;
        unit.plan.is_unoptimised = !model.is_dxil() && fxc::interleaves_patch_arrays(&unit.module);
        unit.plan.is_strict = !model.is_dxil() && has_precise(&unit.module);
    });
    runner.each(&mut |unit, _| simplify_constants(&mut unit.module));
    runner.each(&mut |unit, _| values::keep_guards(&mut unit.module));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.dynamic_indices, constant_buffers::copy_indexed_constants));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.images, textures::lower_lookups));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.images, images::lower_images));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.actions, atomics::lower_atomics));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.actions, waves::emulate));
    runner.each(&mut |unit, _| flow::lower_discards(&mut unit.module));
    runner.each(&mut |unit, _| {
        let gives_results = |own: &Function| !own.pure && own.result != Type::Void;
        let is_wanted = unit.plan.has.actions || (!model.is_dxil() && unit.module.functions.iter().any(gives_results));
        unit.apply_if(is_wanted, values::keep_results);
    });

    runner.each(&mut |unit, _| locate_colors(&mut unit.module));
    runner.all(&mut stage::drop_point_sizes);
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.interpolations, stage::flatten_interpolants));
    runner.each(&mut |unit, _| unit.plan.phases = stage::serialize_invocations(&mut unit.module));
    runner.each(&mut |unit, report| resources::lower_blocks(unit, layout, model, report));
    runner.all(&mut |units, report| stage::add_entry_points(units, model, report));
    runner.is_sound().then_some(())?;

    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.actions, atomics::lower_barriers));
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.other_widths, operators::spell_out_double_products));
    runner.each(&mut |unit, _| operators::emulate(&mut unit.module));
    if model >= ShaderModel::Hlsl60 {
        runner.each(&mut |unit, _| wrap_signed(&mut unit.module, &flow::is_counted));
    } else {
        runner.each(&mut |unit, _| fxc::copy_member_arrays(&mut unit.module));
    }
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.other_widths, small::wrap_bytes));
    runner.each(&mut |unit, _| values::name_aggregates(&mut unit.module));
    // FXC cannot address a component, and another invocation may be writing the next one.
    let is_chosen = |variable: &Variable| model < ShaderModel::Hlsl60 || !variable.storage.is_own();
    runner.each(&mut |unit, _| unit.apply_if(unit.plan.has.dynamic_indices, |own| choose_components(own, &is_chosen)));
    runner.each(&mut |unit, _| switches_to_ifs(&mut unit.module, Switches::FallingOrContinuing));
    runner.each(&mut |unit, _| flow::end_loops(&mut unit.module));
    runner.each(&mut |unit, _| flow::close_cases(&mut unit.module));
    runner.each(&mut |unit, _| flow::start_outputs(&mut unit.module));
    // FXC takes a loop without a condition to end.
    let returns = if model.is_dxil() { Returns::OnEveryPath } else { Returns::AtEnd };
    runner.each(&mut |unit, _| add_returns(&mut unit.module, returns));
    runner.each(&mut |unit, _| simplify_loops(&mut unit.module));
    let units = runner.finish()?;
    let mut stages = Vec::with_capacity(units.len());
    for unit in units {
        stages.push(finish(unit, model, layout, report)?);
    }
    Some(WrittenProgram { stages, library: None })
}

fn finish(
    Unit { mut module, mut plan }: Unit,
    model: ShaderModel,
    layout: &Layout,
    report: &mut Report,
) -> Option<Written> {
    let usage = names::choose_names(&mut module, &mut plan);
    flow::enclose_counters(&mut module, &usage);
    let printed = print::print(&module, &plan, &usage, layout, model);
    if let Some(call) = printed.unspelled {
        let what = match module[call].kind {
            ExprKind::Builtin(builtin, _) => format!("`{}`", builtin.name()),
            _ => "this expression".to_owned(),
        };
        refuse::refuse((None, what), module[call].span, model, report);
        return None;
    }
    let arguments = [
        printed.has_16_bit_types.then_some("-enable-16bit-types"),
        (printed.has_unbounded_arrays && model < ShaderModel::Hlsl60).then_some("/enable_unbounded_descriptor_tables"),
        plan.is_unoptimised.then_some("/Od"),
        plan.is_strict.then_some("/Gis"),
        // Around such loops, this pass of DXC can leave a phi of resource handles, which its validator refuses.
        printed.has_open_loops.then_some("-opt-disable gvn"),
    ];
    Some(Written {
        output: Output::Text(printed.text.into_string()),
        names: Names { macros: printed.macros, ..Names::default() },
        needs: Needs { arguments: arguments.into_iter().flatten().to_vec(), ..Needs::default() },
    })
}
