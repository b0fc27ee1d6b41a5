//! Prepares SPIR-V that naga reads correctly, for `preset = wgpu`.
//!
//! What naga would misread or refuse is rewritten or refused here, without naga's help.

mod blocks;
mod refuse;

use shadebake_types::Stage;

pub use self::refuse::check_capabilities;
use crate::analysis::used_builtin;
use crate::base::diagnostic::Report;
use crate::ir::*;
use crate::link::Layout;
use crate::passes::emulate::builtins::{Library, emulate_builtins};
use crate::passes::legalize::constants::{finite_constants, plain_constants};
use crate::passes::legalize::coordinates::{add_fetch_offsets, separate_layers};
use crate::passes::legalize::flatten::{Sharing, flatten_all};
use crate::passes::legalize::frag_color::locate_colors;
use crate::passes::legalize::interpolation::match_interpolation;
use crate::passes::legalize::operands;
use crate::passes::legalize::point_size::drop_point_size;
use crate::passes::legalize::resources::trim_resources;
use crate::passes::legalize::returns::{Returns, add_returns};
use crate::passes::legalize::specialize::specialize;
use crate::passes::legalize::split_samplers::split_samplers;
use crate::passes::legalize::switches::{Switches, switches_to_ifs};
use crate::passes::runner::Runner;
use crate::passes::zero::zero_position;

type Pass<'a> = &'a dyn Fn(&mut Module, &mut Report);

pub fn legalize(modules: Vec<Module>, layout: &Layout, report: &mut Report) -> Option<Vec<Module>> {
    let mut runner = Runner::new(modules, report);
    runner.each(&mut refuse::features);
    runner.is_sound().then_some(())?;
    runner.each(&mut |module, report| specialize(module, &|_, ty| ty.is_opaque(), report));
    runner.each_at(&mut |module, stage, _| trim_resources(module, stage, layout));
    let passes: [Pass<'_>; _] = [
        &|module, _| plain_constants(module),
        &|module, _| finite_constants(module),
        &refuse::mixed_comparisons,
        &|module, report| split_samplers(module, "wgpu", report),
        &|module, _| add_fetch_offsets(module),
        &|module, _| separate_layers(module),
        &blocks::blocks,
        &|module, _| emulate(module),
        &|module, _| switches_to_ifs(module, Switches::FallingOrContinuing),
        &|module, _| add_returns(module, Returns::OnEveryPath),
        &|module, _| locate_colors(module),
        &|module, report| drop_point_size(module, "wgpu", report),
        &|module, _| fit_stage(module),
        &|module, _| flatten_all(module, Storage::Input, Sharing::Merged),
        &|module, _| flatten_all(module, Storage::Output, Sharing::Merged),
    ];
    for mut pass in passes {
        runner.is_sound().then_some(())?;
        runner.each(&mut pass);
    }
    runner.all(&mut |modules, _| match_interpolation(modules));
    runner.finish()
}

/// Replaces the functions and the operators that WGSL lacks, or that naga gets wrong.
fn emulate(module: &mut Module) {
    let lacks = &|_: &Module, builtin, first: Type| {
        use Builtin::*;
        match builtin {
            OuterProduct | Modf | UaddCarry | UsubBorrow | UmulExtended | ImulExtended => true,
            IsNan | IsInf | Frexp => first.scalar() == Some(Scalar::F32),
            FindMsb => first.scalar() == Some(Scalar::U32),
            Normalize | FaceForward | Reflect | Refract => first.components() == 1,
            _ => false,
        }
    };
    let library =
        Library { prefix: "emulated_", lacks, has_bits: true, has_float_bits: true, inlines_remainders: false };
    emulate_builtins(module, &library);
    operands::subtract_from_zero(module);
    operands::narrow_shift_counts(module, Scalar::U32);
    operands::count_signed_bits(module);
    // From a vector that is made of a constant vector and other constants, naga writes invalid SPIR-V.
    operands::split_constant_parts(module);
}

fn fit_stage(module: &mut Module) {
    // Both are promises or hints here: `refuse` has seen to it that an early test changes nothing.
    module.modes.depth = None;
    module.modes.early_fragment_tests = false;
    if module.stage == Stage::Vertex && used_builtin(module, BuiltinVar::Position, Storage::Output).is_none() {
        zero_position(module);
    }
}
