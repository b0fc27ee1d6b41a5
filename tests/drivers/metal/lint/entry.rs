//! The rules for an entry point's inputs, outputs and calls.

use super::attribute::{self, FETCHED, FRAGMENT, FRAGMENT_OUT, KERNEL, MESH, OBJECT, PATCH, VERTEX, VERTEX_OUT};
use super::member::{SLOTS, distinct, varying};
use super::{needs, stages};
use crate::metal::outline::{Declaration, Function, Outline, Stage};
use crate::metal::token::Mistake;

/// Library functions that only a fragment function can reach.
const OF_FRAGMENTS: [&str; 8] = [
    "dfdx",
    "dfdy",
    "fwidth",
    "discard_fragment",
    "get_num_samples",
    "get_sample_position",
    "calculate_clamped_lod",
    "calculate_unclamped_lod",
];

pub fn lint<'a>(
    outline: &'a Outline<'a>,
    stage: Stage,
    function: &'a Function<'a>,
    version: u32,
) -> Result<(), Mistake> {
    let place = match stage {
        Stage::Vertex if function.head.has("patch") => PATCH,
        Stage::Vertex => VERTEX,
        Stage::Fragment => FRAGMENT,
        Stage::Kernel => KERNEL,
        Stage::Object => OBJECT,
        Stage::Mesh => MESH,
    };
    attribute::of_function(&function.head, stage, version)?;
    stages::patch(function)?;
    stages::one_mesh(outline, function)?;
    let mut inputs = Vec::new();
    for parameter in &function.parameters {
        attribute::placed(parameter, place, version)?;
        inputs.push(parameter);
        if stages::parameter(outline, stage, parameter, version)? {
            continue;
        } else if !parameter.has("stage_in") {
            argument(parameter)?;
            continue;
        }
        let members = outline.find_struct(parameter.type_name).map_or(&[][..], |found| &found.members);
        if members.is_empty() || parameter.indirect {
            return Err(parameter.mistake("`stage_in` needs a struct with members, passed by value"));
        }
        // A patch's control points, and the data that they share, are structs of their own.
        let inner = |member: &'a Declaration<'a>| match outline.find_struct(member.element_name()) {
            Some(found) if place == PATCH => &found.members[..],
            _ => std::slice::from_ref(member),
        };
        for member in members.iter().flat_map(inner) {
            varying(member, if stage == Stage::Fragment { FRAGMENT } else { FETCHED }, version)?;
            inputs.push(member);
        }
    }
    distinct(outline, &inputs)?;
    let mut grid = inputs.iter().filter(|input| attribute::measures_grid(input));
    let lanes = |input: &Declaration<'_>| input.shape().map(|(_, lanes)| lanes);
    if let Some(first) = grid.next()
        && let Some(other) = grid.find(|other| lanes(other) != lanes(first))
    {
        return Err(other.mistake("a kernel's positions and sizes must all have one number of components"));
    }
    let early = function.head.has("early_fragment_tests");
    if let Some(input) = inputs.iter().find(|input| input.has("post_depth_coverage") && !early) {
        return Err(input.mistake("`post_depth_coverage` needs `early_fragment_tests`"));
    }
    if stage == Stage::Vertex && function.head.type_name != "void" {
        function.parameters.iter().try_for_each(|parameter| writable(parameter, version))?;
    }
    result(outline, stage, function, &inputs, version)?;
    calls(outline, stage, function)
}

/// Checks a parameter of a vertex function that has a result. Its type alone decides, whatever the code does with it.
fn writable(parameter: &Declaration<'_>, version: u32) -> Result<(), Mistake> {
    let has = |word: &str| parameter.ty.contains(&word);
    if has("device") && parameter.indirect && !has("const") {
        needs(version, 210, "a writable buffer in a vertex function", parameter.line)?;
    } else if has("access") && (has("write") || has("read_write")) {
        needs(version, 220, "a writable texture in a vertex function", parameter.line)?;
    }
    Ok(())
}

/// Checks that a parameter's type fits its attribute. A resource with no attribute takes the next free slot.
fn argument(parameter: &Declaration<'_>) -> Result<(), Mistake> {
    let kind = if parameter.indirect {
        let spaces = [("device", "buffer"), ("constant", "buffer"), ("threadgroup", "threadgroup")];
        let space = spaces.into_iter().find(|(space, _)| parameter.ty.contains(space));
        Some(space.ok_or_else(|| parameter.mistake("an entry point cannot take `thread` memory"))?.1)
    } else if parameter.type_name == "array" && parameter.resource_kind() == Some("buffer") {
        return Err(parameter.mistake("an array of acceleration structures must be in an argument buffer"));
    } else {
        parameter.resource_kind()
    };
    let claimed = SLOTS[..4].iter().map(|&(name, _)| name).find(|name| parameter.has(name));
    if claimed.is_some() && claimed != kind || kind.is_none() && parameter.attributes.is_empty() {
        return Err(parameter.mistake(format!("`{}` has no attribute that fits its type", parameter.name)));
    }
    Ok(())
}

fn result(
    outline: &Outline<'_>,
    stage: Stage,
    function: &Function<'_>,
    inputs: &[&Declaration<'_>],
    version: u32,
) -> Result<(), Mistake> {
    let head = &function.head;
    let members: Vec<&Declaration<'_>> = match (stage, outline.find_struct(head.type_name)) {
        _ if head.type_name == "void" => return Ok(()),
        _ if stage.has_threadgroups() => return Err(head.mistake("this kind of function returns `void`")),
        (Stage::Vertex, None) if head.type_name == "float4" => return Ok(()),
        (Stage::Fragment, None) if head.shape().is_some() => return Ok(()),
        (_, Some(found)) if !found.members.is_empty() => found.members.iter().collect(),
        _ => return Err(head.mistake(format!("this stage cannot return `{}`", head.type_name))),
    };
    if stage == Stage::Vertex && !members.iter().any(|member| member.has("position")) {
        return Err(head.mistake("a vertex function's result needs a member with the attribute `position`"));
    }
    for member in &members {
        varying(member, if stage == Stage::Vertex { VERTEX_OUT } else { FRAGMENT_OUT }, version)?;
        if head.has("early_fragment_tests") && (member.has("depth") || member.has("stencil")) {
            return Err(member.mistake("a function with `early_fragment_tests` cannot write depth or stencil"));
        }
        let same_colour =
            |other: &Declaration<'_>| member.has("color") && other.index("color") == member.index("color");
        if inputs.iter().chain(&members).any(|other| same_colour(other) && other.type_name != member.type_name) {
            return Err(member.mistake("all uses of a colour attachment must have one type"));
        }
    }
    distinct(outline, &members)
}

/// Follows calls by name, so it takes all overloads of a function to be reached, but for those in a namespace that
/// only other entry points name.
fn calls(outline: &Outline<'_>, stage: Stage, entry: &Function<'_>) -> Result<(), Mistake> {
    let tokens = &outline.tokens;
    let names = |user: &Function<'_>, name: &str| user.body.clone().any(|index| tokens.text(index) == name);
    let is_foreign = |name: &str| !names(entry, name) && outline.entry_points().any(|(_, other)| names(other, name));
    let mut bodies = vec![entry.body.clone()];
    let mut reached = Vec::new();
    while let Some(body) = bodies.pop() {
        for index in body.filter(|&index| tokens.text(index + 1) == "(" && tokens.code[index].is_word()) {
            let name = tokens.text(index);
            let is_method = name == "get_num_samples" && tokens.text(index - 1) == ".";
            if is_method || reached.contains(&name) {
                continue;
            }
            reached.push(name);
            let waiting = bodies.len();
            let callees = outline.functions.iter().filter(|function| function.head.name == name);
            let callees = callees.filter(|function| !function.namespace.is_some_and(is_foreign));
            bodies.extend(callees.map(|function| function.body.clone()));
            let is_lacking = (OF_FRAGMENTS.contains(&name) && stage != Stage::Fragment)
                || (name == "threadgroup_barrier" && !stage.has_threadgroups());
            if bodies.len() == waiting && is_lacking {
                return Err(tokens.code[index].mistake(format!("this stage cannot call `{name}`")));
            }
        }
    }
    Ok(())
}
