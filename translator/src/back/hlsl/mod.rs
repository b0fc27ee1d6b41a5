//! Writes HLSL.

use shadebake_types::ShaderModel;

use crate::base::diagnostic::{Code, Report};
use crate::ir::Module;
use crate::link::Layout;
use crate::written::WrittenProgram;

pub fn write(modules: Vec<Module>, model: ShaderModel, _: &Layout, report: &mut Report) -> Option<WrittenProgram> {
    let first = &modules[0];
    report.error(Code::Unsupported, first.span, format!("the {} stage cannot be translated to `{model}`", first.stage));
    None
}
