//! The rules for argument buffers (2.13 of the specification), and for where an intersection query may stand (2.17.8).

use crate::metal::outline::{Declaration, Outline, attributes};
use crate::metal::token::Mistake;

const OF_ARGUMENTS: [&str; 3] = ["id", "raster_order_group", "function_constant"];

pub fn lint(outline: &Outline<'_>) -> Result<(), Mistake> {
    ids(outline)?;
    queries(outline)?;
    let parameters = outline.entry_points().flat_map(|(_, function)| &function.parameters);
    parameters.filter(|parameter| parameter.indirect).try_for_each(|buffer| pointee(outline, buffer, &mut Vec::new()))
}

fn ids(outline: &Outline<'_>) -> Result<(), Mistake> {
    let is_in_member = |at| outline.structs.iter().flat_map(|it| &it.members).any(|member| member.span.contains(&at));
    for (at, token) in outline.tokens.code.iter().enumerate().filter(|(_, token)| token.is_attribute()) {
        if attributes(token).any(|attribute| attribute.name == "id") && !is_in_member(at) {
            return Err(token.mistake("only a member of a struct can have an `id`"));
        }
    }
    for found in outline.structs.iter().filter(|found| found.members.iter().any(|member| member.has("id"))) {
        let mut next = 0;
        for member in &found.members {
            let id = match member.argument("id") {
                Some(id) => outline.number(id).ok_or_else(|| member.mistake("an `id` is an unsigned number"))?,
                None => next,
            };
            if id < next {
                return Err(member.mistake(format!("ids must increase, and the next free one is {next}")));
            }
            next = id + id_count(outline, member);
        }
    }
    Ok(())
}

/// Each element of an array has an id, and so has each member of a struct.
fn id_count(outline: &Outline<'_>, member: &Declaration<'_>) -> u32 {
    let inner = outline.find_struct(member.type_name).filter(|_| !member.indirect);
    let is_later = |own: &&Declaration<'_>| own.span.start < member.span.start;
    let each = inner.map_or(1, |it| it.members.iter().filter(is_later).map(|own| id_count(outline, own)).sum());
    let lengths = member.lengths.iter().map(|length| outline.number(length).unwrap_or(1));
    each * outline.slot_count(member) * lengths.product::<u32>()
}

/// Checks what a buffer, or a member of one, holds or points at. `seen` are the structs that have been checked.
fn pointee<'a>(outline: &Outline<'a>, holder: &Declaration<'a>, seen: &mut Vec<&'a str>) -> Result<(), Mistake> {
    let after_arguments = holder.ty.rsplit(|&word| word == ">").next().unwrap_or(&[]);
    let levels = after_arguments.iter().filter(|&&word| word == "*" || word == "&").count();
    if holder.indirect && holder.resource_kind().is_some() || levels > 1 && holder.has("buffer") {
        return Err(holder.mistake("a buffer can hold a resource or a pointer only as a member of a struct"));
    }
    let Some(found) = outline.find_struct(holder.type_name).filter(|found| !seen.contains(&found.name)) else {
        return Ok(());
    };
    seen.push(found.name);
    for member in &found.members {
        let is_resource = member.indirect || member.resource_kind().is_some();
        let wrong = if found.is_union && is_resource {
            "an argument buffer cannot contain a union"
        } else if member.indirect && !member.ty.iter().any(|&word| word == "device" || word == "constant") {
            "a pointer in a buffer must be `device` or `constant`"
        } else if is_resource && member.attributes.iter().any(|own| !OF_ARGUMENTS.contains(&own.name)) {
            "a member of an argument buffer has an `id`, and no slot"
        } else {
            pointee(outline, member, seen)?;
            continue;
        };
        return Err(member.mistake(wrong));
    }
    Ok(())
}

fn queries(outline: &Outline<'_>) -> Result<(), Mistake> {
    let is_query = |word: &str| word == "intersection_query" || outline.resolve(word) == "intersection_query";
    let holds_one = |own: &&Declaration<'_>| !own.indirect && own.ty.iter().any(|word| is_query(word));
    let members = outline.structs.iter().flat_map(|found| &found.members);
    let results = outline.functions.iter().map(|function| &function.head);
    if let Some(wrong) = members.chain(results).chain(&outline.variables).find(holds_one) {
        return Err(wrong.mistake("an intersection query can only be a local variable"));
    }
    // A class template would make it a member.
    let code = &outline.tokens.code;
    for (open, token) in code.iter().enumerate().filter(|(open, token)| token.text == "<" && token.partner > *open) {
        if code[open..token.partner].iter().any(|word| word.is_word() && is_query(word.text)) {
            return Err(token.mistake("an intersection query can only be a local variable"));
        }
    }
    Ok(())
}
