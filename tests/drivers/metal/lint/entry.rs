//! The rules for an entry point's inputs, outputs and calls.

use super::attribute::{self, FETCHED, FRAGMENT, FRAGMENT_OUT, KERNEL, VERTEX, VERTEX_OUT};
use super::needs;
use crate::metal::outline::{Declaration, Function, Outline, Stage};
use crate::metal::token::Mistake;

/// The attributes that take a slot, and the number of slots on macOS.
const SLOTS: [(&str, u32); 6] =
    [("buffer", 31), ("texture", 128), ("sampler", 16), ("threadgroup", 31), ("attribute", 31), ("color", 8)];

/// Library functions that only one kind of entry point can reach.
const ONE_STAGE: [(&str, Stage); 9] = [
    ("dfdx", Stage::Fragment),
    ("dfdy", Stage::Fragment),
    ("fwidth", Stage::Fragment),
    ("discard_fragment", Stage::Fragment),
    ("get_num_samples", Stage::Fragment),
    ("get_sample_position", Stage::Fragment),
    ("calculate_clamped_lod", Stage::Fragment),
    ("calculate_unclamped_lod", Stage::Fragment),
    ("threadgroup_barrier", Stage::Kernel),
];

pub fn lint(outline: &Outline<'_>, stage: Stage, function: &Function<'_>, version: u32) -> Result<(), Mistake> {
    let place = match stage {
        Stage::Vertex => VERTEX,
        Stage::Fragment => FRAGMENT,
        Stage::Kernel => KERNEL,
    };
    let mut inputs = Vec::new();
    for parameter in &function.parameters {
        attribute::placed(parameter, place, version)?;
        inputs.push(parameter);
        if !parameter.has("stage_in") {
            argument(parameter)?;
            continue;
        }
        let members = outline.find_struct(parameter.type_name).map_or(&[][..], |found| &found.members);
        if members.is_empty() || parameter.indirect {
            return Err(parameter.mistake("`stage_in` needs a struct with members, passed by value"));
        }
        for member in members {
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
    let element = parameter.element_name();
    let kind = if parameter.indirect {
        let spaces = [("device", "buffer"), ("constant", "buffer"), ("threadgroup", "threadgroup")];
        let space = spaces.into_iter().find(|(space, _)| parameter.ty.contains(space));
        Some(space.ok_or_else(|| parameter.mistake("an entry point cannot take `thread` memory"))?.1)
    } else if element.starts_with("texture") || element.starts_with("depth2d") || element.starts_with("depthcube") {
        Some("texture")
    } else {
        Some("sampler").filter(|&sampler| element == sampler)
    };
    let claimed = SLOTS[..4].iter().map(|&(name, _)| name).find(|name| parameter.has(name));
    if claimed.is_some() && claimed != kind || kind.is_none() && parameter.attributes.is_empty() {
        return Err(parameter.mistake(format!("`{}` has no attribute that fits its type", parameter.name)));
    }
    Ok(())
}

/// Checks a member of a struct that goes into or comes out of a stage.
fn varying(member: &Declaration<'_>, place: u8, version: u32) -> Result<(), Mistake> {
    attribute::placed(member, place, version)?;
    let shape = member.shape().filter(|_| member.lengths.is_empty() || member.has("clip_distance"));
    let Some((scalar, _)) = shape.filter(|(scalar, _)| !scalar.ends_with("long") && member.type_name != "array") else {
        return Err(member.mistake("a stage's input or output is a scalar or a vector of up to 32 bits, not packed"));
    };
    let interpolated = member.attributes.iter().any(|attribute| attribute.name.ends_with("perspective"));
    let wrong = if member.type_name == "interpolant" && (place != FRAGMENT || interpolated || member.has("flat")) {
        "an `interpolant` is a fragment input with no attribute for its interpolation"
    } else if interpolated && !matches!(scalar, "float" | "half") {
        "an integer can only be `flat`"
    } else if place == FETCHED && !member.has("attribute") {
        "a vertex input needs the attribute `attribute`"
    } else if member.has("color") && matches!(scalar, "bool" | "char" | "uchar") {
        "a colour has components of 16 or 32 bits"
    } else if place == FRAGMENT_OUT && member.attributes.is_empty() {
        "a fragment output needs an attribute"
    } else if member.has("invariant") && !member.has("position") {
        "only the position can be `invariant`"
    } else {
        return Ok(());
    };
    Err(member.mistake(wrong))
}

/// Checks that no slot or built-in is claimed twice, and that each slot exists.
fn distinct(outline: &Outline<'_>, declarations: &[&Declaration<'_>]) -> Result<(), Mistake> {
    let mut claimed = Vec::new();
    for declaration in declarations {
        let Some(attribute) = declaration.attributes.first() else { continue };
        let mut claims = vec![format!("{}({})", attribute.name, attribute.argument)];
        if let Some(&(name, count)) = SLOTS.iter().find(|&&(name, _)| name == attribute.name) {
            let Some(first) = outline.number(attribute.argument) else { continue };
            let end = first + outline.slot_count(declaration);
            if end > count {
                return Err(declaration.mistake(format!("Metal has only {count} `{name}` slots")));
            }
            let second = if declaration.index("index") == Some(1) { ", index(1)" } else { "" };
            claims = (first..end).map(|slot| format!("{name}({slot}){second}")).collect();
        } else if attribute.name == "flat" || attribute.name.ends_with("perspective") {
            continue;
        }
        if let Some(twice) = claims.iter().find(|claim| claimed.contains(*claim)) {
            return Err(declaration.mistake(format!("`{}` is used twice", twice.trim_end_matches("()"))));
        }
        claimed.extend(claims);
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
        (Stage::Kernel, _) => return Err(head.mistake("a kernel returns `void`")),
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
            if bodies.len() == waiting && ONE_STAGE.iter().any(|&(only, its)| only == name && its != stage) {
                return Err(tokens.code[index].mistake(format!("this stage cannot call `{name}`")));
            }
        }
    }
    Ok(())
}
