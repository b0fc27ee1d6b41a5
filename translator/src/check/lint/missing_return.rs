//! Functions that can reach their end without returning a value.

use crate::analysis::reaches_end;
use crate::base::diagnostic::{Code, Report};
use crate::ir::{Module, Type};

pub fn lint(module: &Module, report: &mut Report) {
    let known = |condition| module.constant_integer(condition).map(|value| value != 0);
    for function in &module.functions {
        // A function that is only declared has no statements.
        if !matches!(function.result, Type::Void) && !function.body.is_empty() && reaches_end(&function.body, &known) {
            let name = &module[function.name];
            let result = module.type_name(function.result);
            report
                .warning(
                    Code::MissingReturn,
                    function.span,
                    format!("`{name}` can end without returning its `{result}`"),
                )
                .help("the result is then undefined: add a `return` at the end");
        }
    }
}
