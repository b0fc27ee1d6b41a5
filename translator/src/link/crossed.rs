//! Finds names that cross where stages are matched by number.
//!
//! The rules allow any names. But if one stage has `eye` where the other has `sun`, and the other has `eye` as well,
//! one of the two declarations is out of date.

use super::agreement::{Pair, Placed, placed};
use super::compare::noun;
use super::locations::{Interface, Part};
use crate::base::diagnostic::{Code, Report};
use crate::ir::{Module, Type};

/// Looks at two declarations of one block.
pub fn members(pair: Pair<'_>, report: &mut Report) {
    if let Some(blocks) = pair.blocks() {
        placed_members(pair.comparer.modules, &pair.members(blocks), report);
    }
}

fn placed_members(modules: [&Module; 2], [ours, theirs]: &[Vec<Placed<'_>>; 2], report: &mut Report) {
    for &(our, layout) in ours {
        let name = &modules[0][our.name];
        let Some(&(their, _)) = theirs.iter().find(|(_, other)| other.offset == layout.offset) else { continue };
        let is_namesake =
            |(other, place): &&Placed<'_>| &modules[1][other.name] == name && place.offset != layout.offset;
        if let Some((namesake, place)) = theirs.iter().find(is_namesake) {
            let [own, stage] = modules.map(|module| noun(module.stage));
            let [here, there] = [layout.offset, place.offset];
            let message =
                format!("`{name}` is at offset {here} in the {own} shader, but at {there} in the {stage} shader");
            report
                .warning(Code::CrossedNames, our.span, message)
                .label(namesake.span, format!("the {stage} shader declares it here"))
                .help(format!("it reads the bytes that the {stage} shader calls `{}`", &modules[1][their.name]));
            return;
        }
        if let [Type::Struct(our), Type::Struct(their)] = [modules[0].innermost(our.ty), modules[1].innermost(their.ty)]
        {
            placed_members(
                modules,
                &[placed(modules[0], our, layout.rules), placed(modules[1], their, layout.rules)],
                report,
            );
        }
    }
}

/// Looks at the inputs of one stage, and the outputs of the stage before it.
pub fn varyings([consumer, producer]: [&Module; 2], [inputs, outputs]: &[Interface; 2], report: &mut Report) {
    for input in inputs.parts.iter().filter(|input| consumer[input.var].referenced) {
        let Some(output) = outputs.at(input.location, input.component()) else { continue };
        let name = stem(consumer, input);
        let is_namesake = |other: &Part| stem(producer, other).eq_ignore_ascii_case(name);
        if !is_namesake(output)
            && let Some(namesake) = outputs.parts.iter().find(|other| is_namesake(other))
        {
            let [read, meant] = [output, namesake].map(|part| part.name(producer));
            let message = format!("`{}` reads the output `{read}`, not `{meant}`", input.name(consumer));
            report
                .warning(Code::CrossedNames, input.span, message)
                .label(namesake.span, format!("this has location {}", namesake.location))
                .help(format!("varyings are matched by location, and the input has location {}", input.location));
            return;
        }
    }
}

/// The last name in a part's path, without the `in` of `inNormal` or the `out_` of `out_normal`.
fn stem<'a>(module: &'a Module, part: &'a Part) -> &'a str {
    let name = part.path.rsplit_once('.').map_or_else(|| module.interface_name(part.var), |(_, member)| member);
    let rest = name.strip_prefix("in").or_else(|| name.strip_prefix("out"));
    let rest = rest.filter(|rest| rest.starts_with(|next: char| next == '_' || next.is_ascii_uppercase()));
    rest.map_or(name, |rest| rest.trim_start_matches('_'))
}
