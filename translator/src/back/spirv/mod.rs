//! Writes SPIR-V for Vulkan.
//!
//! One walk from `main` appends words to the sections of the module. A type, constant, function or capability is
//! declared where the walk first needs it, so the output holds little that does not run.
//!
//! | To add | Put a row in |
//! |---|---|
//! | a built-in function | `builtin::row`, `builtin::subgroup::row` or `builtin::optional::row` |
//! | a built-in variable | `builtin_var::row` |
//! | a capability's extension or version | `capability::row` |
//! | a storage class | `global::storage_class` |
//! | a type | `Writer::type_in` |
//! | a stage or an execution mode | `entry` |

mod access;
mod aggregate;
mod block_arrays;
mod builtin;
mod builtin_var;
mod capability;
mod constant;
mod convert;
mod cooperative;
mod debug;
mod entry;
mod expr;
mod function;
mod global;
mod operator;
mod per_vertex;
mod place;
mod precise;
mod reference;
mod sdl3;
mod stmt;
mod types;
mod varying;
mod varying_forms;
mod words;
mod writer;

use std::cell::OnceCell;

use shadebake_types::Stage;

use self::capability::Profile;
use self::writer::Writer;
use crate::analysis::validate::validate;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Files;
use crate::ir::{Expr, ImageKind, ImageType, Module, Type};
use crate::options::Options;
use crate::passes::legalize::specialize::specialize;
use crate::written::{Written, WrittenProgram};

/// Writes the stages of a program, which are in order, so that Vulkan takes them as one pipeline.
pub fn write_program(
    mut modules: Vec<Module>,
    options: &Options,
    files: &Files,
    report: &mut Report,
) -> WrittenProgram {
    if let [first, second, ..] = &modules[..]
        && (first.stage, second.stage) == (Stage::Vertex, Stage::TessEval)
    {
        let message = "in Vulkan, a tessellation evaluation shader needs a tessellation control shader before it";
        let help = "add one that copies its inputs, and sets the levels that OpenGL takes from `glPatchParameterfv`";
        report.error(Code::Unsupported, second.span, message).help(help);
    }
    modules.iter_mut().for_each(varying_forms::varying_forms);
    block_arrays::block_arrays(&mut modules);
    per_vertex::per_vertex(&mut modules);
    modules.into_iter().map(|module| write(module, options, files, report)).collect()
}

pub fn write(mut module: Module, options: &Options, files: &Files, report: &mut Report) -> Written {
    let errors = report.errors;
    let has_nonuniform = OnceCell::new();
    specialize(&mut module, &|module, ty| cannot_be_passed(module, ty, &has_nonuniform), report);
    validate(&module, "specialize", report);
    let mut profile = Profile::lowest(&module);
    // The profile decides how buffers and the entry point are declared, and only the walk finds it. The few shaders
    // that need more than the lowest are written again.
    loop {
        let mut writer = Writer::new(&module, options, files, report, profile);
        writer.shader();
        if writer.needed == profile || writer.report.errors > errors {
            return writer.finish();
        }
        profile = writer.needed;
    }
}

/// A storage image's type holds its format, which a parameter need not state. Arrays of descriptors are flattened, so
/// a part of one has no type. Nor does a parameter say whether its descriptor is uniform.
fn cannot_be_passed(module: &Module, ty: Type, has_nonuniform: &OnceCell<bool>) -> bool {
    match (ty, module.innermost(ty)) {
        (_, Type::RayQuery) => false,
        (Type::Image(ImageType { kind: ImageKind::Storage, .. }), _) => true,
        (Type::Array(_), element) => element.is_opaque(),
        _ => ty.is_opaque() && *has_nonuniform.get_or_init(|| module.exprs.as_slice().iter().any(Expr::is_nonuniform)),
    }
}
