//! Gives everything a name that the target takes, and notes those that changed for the API.
//!
//! The interface is named first, and by rules that hold in every stage, so the stages agree.

use std::collections::{BTreeSet, HashSet};

use crate::back::glsl::edition::Edition;
use crate::back::glsl::survey::{Declaration, Survey};
use crate::back::glsl::words::{self, Words};
use crate::back::glsl::{Unit, build, spelling};
use crate::back::text::Namer;
use crate::base::names::Name;
use crate::ir::*;

/// Names each struct without a name after the global that has it, as the other stages will.
pub fn name_structs(module: &mut Module) {
    fn name(module: &mut Module, ty: Type, owner: Name) {
        let Type::Struct(id) = module.innermost(ty) else { return };
        if module[id].name == Name::NONE {
            let text = format!("{}_type", module[owner].trim_end_matches('_'));
            module[id].name = module.names.intern(&text);
            for at in 0..module[id].members.len() {
                name(module, module[id].members[at].ty, module[id].members[at].name);
            }
        }
    }
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        name(module, module[var].ty, module[var].name);
    }
}

pub fn name(units: &mut [Unit], surveys: &[Survey], target: Edition, minifies: bool) {
    let words = Words::new(target, surveys.iter().flat_map(|survey| survey.extensions.iter().copied()));
    let called: Vec<BTreeSet<String>> =
        units.iter().zip(surveys).map(|(unit, survey)| called(unit, survey, target)).collect();
    let mut taken = Vec::new();
    for (Unit { module, .. }, survey) in units.iter().zip(surveys) {
        each_global_name(module, survey, &mut |name, is_variable| {
            let (word, hash) = (&module[name], module.names.hash(name));
            if words::is_function(word, hash)
                && (!is_variable || words.is_taken_globally(word, hash) || called.iter().any(|set| set.contains(word)))
            {
                taken.push((hash, word.to_owned()));
            }
        });
    }
    let reserved = |word: &str, hash: u32| {
        words.is_reserved(word, hash) || taken.iter().any(|known| known.0 == hash && known.1 == word)
    };
    for ((unit, survey), called) in units.iter_mut().zip(surveys).zip(called) {
        let mut namer = Namer::new(&reserved);
        called.iter().map(String::as_str).chain(["main"]).for_each(|word| namer.keep(unit.module.names.intern(word)));
        name_declarations(unit, survey, &mut namer, target);
        name_functions(&mut unit.module, survey, &mut namer);
        survey.functions.iter().for_each(|&function| namer.locals(&mut unit.module, function));
    }
    if minifies {
        super::minify::minify(units, &words);
    }
    units.iter_mut().for_each(note_renames);
}

/// The names of the built-in functions that a stage calls.
fn called(unit: &Unit, survey: &Survey, target: Edition) -> BTreeSet<String> {
    let spell = |&call: &spelling::Call| {
        let mut name = String::new();
        spelling::function(call, unit.module.stage, target, &mut name);
        name
    };
    survey.called.iter().map(spell).collect()
}

/// Visits the names in the global scope, with whether each is a variable's.
fn each_global_name(module: &Module, survey: &Survey, visit: &mut dyn FnMut(Name, bool)) {
    survey.functions.iter().for_each(|&function| visit(module[function].name, false));
    for &declaration in &survey.declarations {
        match declaration {
            Declaration::Struct(id) => visit(module[id].name, false),
            Declaration::Global(var) => {
                visit(module[var].name, true);
                let Some(id) = module.block(var) else { continue };
                visit(module[id].name, false);
                if module[var].name == Name::NONE {
                    module[id].members.iter().for_each(|member| visit(member.name, true));
                }
            }
        }
    }
}

fn name_declarations(Unit { module, output, .. }: &mut Unit, survey: &Survey, namer: &mut Namer, target: Edition) {
    let mut in_interface = vec![false; module.structs.len()];
    for &declaration in &survey.declarations {
        if let Declaration::Global(var) = declaration
            && build::is_interface(module, var)
        {
            mark_structs(module, module[var].ty, &mut in_interface);
        }
    }
    // An instance name is the stage's own, and yields to the names that are not.
    let rank = |declaration: &Declaration| match *declaration {
        Declaration::Global(var) if build::is_interface(module, var) => 0,
        Declaration::Struct(id) if in_interface[id.0 as usize] => 1,
        _ => 2,
    };
    let (mut declarations, mut instances) = (survey.declarations.clone(), Vec::new());
    declarations.sort_by_key(rank);
    for declaration in declarations {
        let id = match declaration {
            Declaration::Struct(id) => {
                let wanted = module[id].name;
                module[id].name = namer.fixed(&mut module.names, wanted);
                id
            }
            Declaration::Global(var) if module[var].qualifiers.builtin.is_some() => {
                if let Some(name) = spelling::variable(&module[var].qualifiers, &survey.extensions, target) {
                    module[var].name = module.names.intern(name);
                }
                continue;
            }
            Declaration::Global(var) => {
                let Some(id) = module.block(var) else {
                    namer.global(module, var);
                    continue;
                };
                // Blocks of different interfaces may share a name.
                let wanted = module[id].name;
                module[id].name = namer.legal(&mut module.names, wanted);
                if !build::is_loose_block(module, var) {
                    namer.keep(module[id].name);
                }
                instances.extend((module[var].name != Name::NONE).then_some(var));
                id
            }
        };
        let is_global = matches!(declaration, Declaration::Global(var) if module[var].name == Name::NONE);
        name_members(module, id, is_global, namer, &mut output.renamed_members);
    }
    instances.into_iter().for_each(|var| namer.global(module, var));
}

/// Marks the structs that `ty` is or holds.
pub(super) fn mark_structs(module: &Module, ty: Type, marks: &mut [bool]) {
    if let Type::Struct(id) = module.innermost(ty)
        && !std::mem::replace(&mut marks[id.0 as usize], true)
    {
        module[id].members.iter().for_each(|member| mark_structs(module, member.ty, marks));
    }
}

fn name_members(
    module: &mut Module,
    id: StructId,
    is_global: bool,
    namer: &mut Namer,
    renamed: &mut Vec<(String, String)>,
) {
    let written: Vec<Name> = module[id].members.iter().map(|member| member.name).collect();
    if !is_global {
        namer.members(module, id);
    }
    for (at, written) in written.into_iter().enumerate() {
        if is_global {
            module[id].members[at].name = namer.fixed(&mut module.names, written);
        }
        let emitted = module[id].members[at].name;
        if emitted != written {
            renamed.push((module[written].to_owned(), module[emitted].to_owned()));
        }
    }
}

/// Overloads keep their shared name while their parameters differ.
fn name_functions(module: &mut Module, survey: &Survey, namer: &mut Namer) {
    // By the name as written: the first function to have it.
    let mut firsts: Vec<Option<FuncId>> = [None].repeat(module.names.len() as usize);
    let mut overloads = HashSet::new();
    for &function in survey.functions.iter().filter(|&&function| Some(function) != module.entry).collect::<Vec<_>>() {
        let wanted = module[function].name;
        let types = |function: FuncId| module[function].parameters.iter().map(|&parameter| module[parameter].ty);
        let first = *firsts[wanted.0 as usize].get_or_insert(function);
        let differs = first != function
            && types(first).ne(types(function))
            && overloads.insert((first, types(function).collect::<Vec<Type>>()));
        module[function].name = if differs { module[first].name } else { namer.fixed(&mut module.names, wanted) };
    }
}

fn note_renames(Unit { module, interface, combined, elements, output, .. }: &mut Unit) {
    for &(var, written) in interface.iter() {
        let emitted = match module[var].qualifiers.constant_id {
            Some(id) => format!("{}{id}", words::MACRO_PREFIX),
            None if build::is_loose_block(module, var) => String::new(),
            None if build::is_interface(module, var) => module.interface_name(var).to_owned(),
            None => continue,
        };
        if emitted != module[written] || output.plain_blocks.contains(&var) {
            output.renamed.push((var, emitted));
        }
    }
    for ((_, name), &var) in output.elements.iter_mut().zip(elements.iter()) {
        *name = module[module[var].name].to_owned();
    }
    for (sampler, &var) in output.combined.iter_mut().zip(combined.iter()) {
        sampler.name = module[module[var].name].to_owned();
    }
}
