//! The rules for the members of a stage's inputs and outputs, and for the slots that they claim.

use super::attribute::{self, FETCHED, FRAGMENT, FRAGMENT_OUT};
use crate::metal::outline::{Declaration, Outline};
use crate::metal::token::Mistake;

/// The attributes that take a slot, and the number of slots on macOS.
pub const SLOTS: [(&str, u32); 6] =
    [("buffer", 31), ("texture", 128), ("sampler", 16), ("threadgroup", 31), ("attribute", 31), ("color", 8)];

/// Checks a member of a struct that goes into or comes out of a stage.
pub fn varying(member: &Declaration<'_>, place: u16, version: u32) -> Result<(), Mistake> {
    attribute::placed(member, place, version)?;
    let shape = member.shape().filter(|_| member.lengths.is_empty() || member.has("clip_distance"));
    let Some((scalar, _)) = shape.filter(|(scalar, _)| !scalar.ends_with("long") && member.type_name != "array") else {
        return Err(member.mistake("a stage's input or output is a scalar or a vector of up to 32 bits, not packed"));
    };
    let interpolated = member.attributes.iter().any(|attribute| attribute.name.ends_with("perspective"));
    let wrong = if member.type_name == "interpolant" && (place != FRAGMENT || interpolated || member.has("flat")) {
        "an `interpolant` is a fragment input with no attribute for its interpolation"
    } else if member.type_name == "vertex_value" && place != FRAGMENT {
        "a `vertex_value` is a fragment input"
    } else if member.has("barycentric_coord") && member.attributes[1..].iter().any(|it| !it.name.starts_with("center_"))
    {
        "barycentric coordinates are interpolated at the centre"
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
pub fn distinct(outline: &Outline<'_>, declarations: &[&Declaration<'_>]) -> Result<(), Mistake> {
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
