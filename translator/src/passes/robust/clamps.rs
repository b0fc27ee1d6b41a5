//! Clamps a built-in output as it leaves the shader.
//!
//! ```text
//! gl_FragDepth = d;     gl_FragDepth = d;  gl_FragDepth = clamp(gl_FragDepth, 0.0, 1.0);
//! ```

use crate::ir::{BuiltinVar, Module, Storage, build};
use crate::passes::epilogue::run_before_output;

pub fn clamp_output(module: &mut Module, builtin: BuiltinVar, low: u32, high: u32) {
    if let Some(var) = build::find_builtin(module, builtin, Storage::Output).filter(|&var| module[var].assigned) {
        let epilogue = build::block(module, module[var].span, |b| b.var(var).store(b.var(var).clamp(low, high)));
        run_before_output(module, epilogue);
    }
}
