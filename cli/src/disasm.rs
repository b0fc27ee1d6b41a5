//! SPIR-V as text.

use shadebake_build::Diagnostic;
use shadebake_build::internal::{Code, Unit};

/// The text of each module. A `.spv` file needs no entry point, and any other is translated first.
#[cfg(feature = "spirv-in")]
pub fn run(units: &[Unit], diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    use shadebake_build::Language;
    use shadebake_build::Source;
    use shadebake_build::internal::{disassemble, read};

    let mut modules: Vec<Source> = Vec::new();
    for unit in units {
        if unit.job.inputs.iter().any(|input| Language::of(&input.name) != Language::Spirv) {
            let outcome = unit.translate();
            let files = outcome.value.iter().flat_map(|program| unit.files(program));
            modules
                .extend(files.filter(|(name, _)| name.ends_with(".spv")).map(|(name, bytes)| Source::new(name, bytes)));
            diagnostics.extend(outcome.diagnostics);
            continue;
        }
        for name in unit.job.inputs.iter().map(|input| &input.name) {
            match read(name.as_ref()) {
                Ok(bytes) => modules.push(Source::new(name, bytes)),
                Err(error) => diagnostics.push(Diagnostic::error(Code::File, format!("cannot read `{name}`: {error}"))),
            }
        }
        modules.dedup_by(|later, earlier| later.name() == earlier.name());
    }
    let title = |module: &Source| if modules.len() > 1 { format!("; {:?}\n", module.name()) } else { String::new() };
    let text =
        |module| disassemble(module).map(|text| title(module) + &text).map_err(|error| diagnostics.push(*error)).ok();
    modules.iter().filter_map(text).collect()
}

#[cfg(not(feature = "spirv-in"))]
pub fn run(_: &[Unit], diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    diagnostics.push(Diagnostic::error(Code::InvalidOption, "`disasm` needs the Cargo feature `spirv-in`"));
    Vec::new()
}
