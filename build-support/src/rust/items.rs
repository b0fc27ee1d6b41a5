//! The constants of a stage and of a program.

use std::fmt::Write;

use shadebake_translator::__private::{Feature, Form, Output, Row};
use shadebake_translator::{Preset, Program, Shader, Stage};

use super::layout::Style;
use super::names::{Scope, V1};
use super::{constants, reflection, structs, vertex, vulkano};
use crate::unit::{Unit, little_endian};

/// The value of each constant of a shader that failed. Only an editor sees it, which can still complete their names.
const FAILED: &str = "unreachable!()";

/// The Rust items for one unit.
pub struct Items {
    /// For each input, its stage and its items. A shader that failed may have no known stage.
    pub stages: Vec<(Option<Stage>, String)>,
    /// The items of the program as a whole.
    pub program: String,
    /// The types and the modules of constants.
    pub named: Vec<Named>,
}

/// A type, or a module of constants.
pub struct Named {
    /// The input whose module holds it, unless it belongs to the program as a whole.
    pub stage: Option<usize>,
    /// Its Rust name.
    pub name: String,
    /// Types that have one key are defined once, and re-exported elsewhere. A module's key is empty.
    pub key: String,
    /// Its definition.
    pub code: String,
}

impl Items {
    /// The items for what `unit` gave.
    pub fn new(unit: &Unit, program: Option<&Program>) -> Self {
        Self::with_reload(unit, program, &program.map_or(String::new(), |program| reload(unit, program)))
    }

    /// `reload` is the call that follows each `Shader`, if any.
    pub(super) fn with_reload(unit: &Unit, program: Option<&Program>, reload: &str) -> Self {
        let rows = Vec::from_iter(unit.job.options.translator.rows());
        let has_load = style(unit) == Style::Vulkano && rows.iter().any(|row| row.form == Form::Words);
        let load = if has_load { vulkano::load() } else { String::new() };
        let stages = unit.job.inputs.iter().enumerate().map(|(index, input)| {
            let shader = program.map(|program| &program.shaders()[index]);
            (shader.map(Shader::stage).or(unit.job.stated_stage(input)), stage_items(shader, &rows, reload) + &load)
        });
        let stages = Vec::from_iter(stages);
        let mut shared = program_items(program, &rows);
        if has_load && let [(Some(stage), _)] = stages[..] {
            _ = writeln!(shared, "pub use self::{stage}::load;");
        }
        Self { stages, program: shared, named: program.map_or(Vec::new(), |program| named_items(unit, program)) }
    }

    /// The constant `SHADER` of a unit of one stage, and the outputs that it names.
    pub fn of_value(unit: &Unit, program: Option<&Program>) -> String {
        let reload = program.map_or(String::new(), |program| reload(unit, program));
        let shader = program.map(|program| &program.shaders()[0]);
        output_items(shader, &Vec::from_iter(unit.job.options.translator.rows()), &reload)
    }
}

fn style(unit: &Unit) -> Style {
    if unit.job.options.translator.chosen_preset() == Some(Preset::Vulkano) { Style::Vulkano } else { Style::Own }
}

fn named_items(unit: &Unit, program: &Program) -> Vec<Named> {
    let options = &unit.job.options;
    let resources = constants::resources(program);
    let module = |stage, (name, code): constants::Module| Named { stage, name: name.into(), key: String::new(), code };
    let mut modules =
        Vec::from_iter(constants::of_resources(&resources, options).into_iter().map(|own| module(None, own)));
    for (index, shader) in program.shaders().iter().enumerate() {
        modules.extend(constants::of_stage(shader, options).into_iter().map(|own| module(Some(index), own)));
    }

    // A struct that keeps its name in GLSL may have that of a module beside it. Without a module of its own, the
    // program has its structs in those of its stages.
    let beside =
        modules.iter().filter(|module| module.stage.is_none() || !unit.owns_module).map(|module| &*module.name);
    let mut scope = Scope::from_iter(beside.chain(program.shaders().iter().map(|shader| shader.stage().name())));
    let mut named = structs::of_blocks(&resources, program, style(unit), &options.derives, &mut scope);
    named.extend(modules);
    for (index, shader) in program.shaders().iter().enumerate().filter(|(_, shader)| shader.stage() == Stage::Vertex) {
        let name = if unit.owns_module { "Vertex".into() } else { scope.claim("Vertex".into()) };
        if let Some(mut code) = vertex::code(&name, shader.reflection().inputs(), &options.derives) {
            if style(unit) == Style::Vulkano {
                code += &vulkano::vertex(&name);
            }
            named.push(Named { stage: Some(index), name, key: code.clone(), code });
        }
    }
    named
}

/// The call that lets a `Shader` be watched. Cargo has this feature on wherever `shadebake` has.
#[cfg(feature = "reload")]
fn reload(unit: &Unit, program: &Program) -> String {
    let recipe = crate::reload::Recipe::encode(unit, program);
    format!(".__reloadable(::core::env!(\"CARGO_MANIFEST_DIR\"), b\"{}\")", recipe.escape_ascii())
}

#[cfg(not(feature = "reload"))]
fn reload(_: &Unit, _: &Program) -> String {
    String::new()
}

fn output_items(shader: Option<&Shader>, rows: &[Row], reload: &str) -> String {
    let mut code = String::new();
    let mut spirv = "None";
    let mut texts = String::new();
    for &Row { target, language, form, .. } in rows {
        let name = target.name().to_ascii_uppercase();
        let doc = format!("The shader in {language}, for the target `{target}`.");
        let output = shader.and_then(|shader| shader.output(target));
        match form {
            Form::Words => {
                constant(&doc, &name, "&[u32]", output.and_then(Output::words).map(words), &mut code);
                spirv = "Some(SPIRV)";
            }
            Form::Text => {
                constant(&doc, &name, "&str", output.and_then(Output::text).map(text), &mut code);
                _ = write!(texts, "(__shadebake::Target::{target:?}, {name}), ");
            }
        }
    }
    let value = shader.map(|shader| {
        let reflection = reflection::expression(shader.reflection());
        format!("{V1}::shader({spirv}, &[{texts}], const {reflection}){reload}")
    });
    code += reflection::ALLOW;
    constant("The shader's outputs and its reflection.", "SHADER", "__shadebake::Shader", value, &mut code);
    code
}

fn stage_items(shader: Option<&Shader>, rows: &[Row], reload: &str) -> String {
    let mut code = output_items(shader, rows, reload);
    let entry = shader.map(|shader| text(shader.reflection().entry()));
    constant("The name of the entry point in the SPIR-V and the WGSL.", "ENTRY", "&str", entry, &mut code);
    if let Some(size) = shader.and_then(|shader| shader.reflection().workgroup_size()) {
        let doc = "The size of a work group, with specialization constants at their defaults.";
        constant(doc, "WORKGROUP_SIZE", "[u32; 3]", Some(format!("{size:?}")), &mut code);
    }
    code
}

fn program_items(program: Option<&Program>, rows: &[Row]) -> String {
    let mut code = String::new();
    for &Row { target, language, .. } in rows.iter().filter(|row| row.has(Feature::Library)) {
        let doc = format!("All stages in one library, in {language}.");
        let library = program.and_then(|program| program.library(target)).map(text);
        constant(&doc, &target.name().to_ascii_uppercase(), "&str", library, &mut code);
    }
    let value = program.map(|program| reflection::expression(program.reflection()));
    code += reflection::ALLOW;
    constant("What the stages share.", "REFLECTION", "&__shadebake::ProgramReflection", value, &mut code);
    code
}

fn constant(doc: &str, name: &str, ty: &str, value: Option<String>, code: &mut String) {
    _ = writeln!(code, "#[doc = {doc:?}]\npub const {name}: {ty} = {};", value.as_deref().unwrap_or(FAILED));
}

fn text(text: &str) -> String {
    format!("{text:?}")
}

/// rustc checks a byte string about eight times as fast as a list of `u32` literals.
fn words(words: &[u32]) -> String {
    format!("&{V1}::words::<{}>(b\"{}\")", words.len(), little_endian(words).escape_ascii())
}
