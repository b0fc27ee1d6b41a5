//! The constants of a stage and of a program.

use std::fmt::Write;

use shadebake_translator::__private::{Feature, Form, Output, Row};
use shadebake_translator::{Language, Program, Shader, Stage};

use super::names::Scope;
use super::{constants, reflection, structs, vertex};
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
        let rows = Vec::from_iter(unit.job.options.translator.rows());
        let reload = program.map_or(String::new(), |program| reload(unit, program));
        let stages = unit.job.inputs.iter().enumerate().map(|(index, input)| {
            let shader = program.map(|program| &program.shaders()[index]);
            (shader.map(Shader::stage).or(unit.job.stated_stage(input)), stage_items(shader, &rows, &reload))
        });
        let named = program.map_or(Vec::new(), |program| named_items(unit, program));
        Self { stages: stages.collect(), program: program_items(program, &rows), named }
    }

    /// The constant `SHADER` of a unit of one stage, and the outputs that it names.
    pub fn of_value(unit: &Unit, program: Option<&Program>) -> String {
        let reload = program.map_or(String::new(), |program| reload(unit, program));
        let shader = program.map(|program| &program.shaders()[0]);
        output_items(shader, &Vec::from_iter(unit.job.options.translator.rows()), &reload)
    }
}

fn named_items(unit: &Unit, program: &Program) -> Vec<Named> {
    let options = &unit.job.options;
    let resources = constants::resources(program);
    let mut scope = Scope::default();
    let module = |stage, (name, code): constants::Module| Named { stage, name: name.into(), key: String::new(), code };
    let mut named = structs::of_blocks(&resources, program, &options.derives, &mut scope);
    let numbers = constants::of_resources(&resources, options);
    named.extend(numbers.into_iter().map(|numbers| module(None, numbers)));
    for (index, shader) in program.shaders().iter().enumerate() {
        let language = Language::of(&unit.job.inputs[index].name);
        named.extend(
            constants::of_stage(shader, language, options).into_iter().map(|constants| module(Some(index), constants)),
        );
        if shader.stage() == Stage::Vertex {
            // Without a module of its own, the program has its structs in those of its stages.
            let name = if unit.owns_module { "Vertex".into() } else { scope.claim("Vertex".into()) };
            let code = vertex::code(&name, shader.reflection().inputs(), &options.derives);
            named.extend(code.map(|code| Named { stage: Some(index), name, key: code.clone(), code }));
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
        format!("__shadebake::__private::new({spirv}, &[{texts}], const {reflection}){reload}")
    });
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
    format!("&__shadebake::__private::words::<{}>(b\"{}\")", words.len(), little_endian(words).escape_ascii())
}
