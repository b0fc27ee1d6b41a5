//! The rules for post-tessellation vertex functions (5.1.1 of the specification), and for object and mesh functions
//! (2.20, 5.2.3.9 and 5.2.3.10).

use super::attribute::{MESH_PRIMITIVE, MESH_VERTEX};
use super::member::{distinct, varying};
use crate::metal::outline::{Declaration, Function, Outline, Stage};
use crate::metal::token::Mistake;

pub fn patch(function: &Function<'_>) -> Result<(), Mistake> {
    let Some(patch) = function.head.argument("patch") else { return Ok(()) };
    let (kind, points) = patch.split_once(',').unwrap_or((patch, ""));
    let position = match kind.trim() {
        "quad" => "float2",
        "triangle" => "float3",
        _ => return Err(function.head.mistake("a patch is a `quad` or a `triangle`")),
    };
    if !points.trim().parse::<u32>().is_ok_and(|points| points <= 32) {
        return Err(function.head.mistake("a patch states 0 to 32 control points"));
    }
    match function.parameters.iter().find(|own| own.has("position_in_patch") && own.type_name != position) {
        Some(wrong) => Err(wrong.mistake(format!("the position in this patch is a `{position}`"))),
        None => Ok(()),
    }
}

pub fn one_mesh(outline: &Outline<'_>, function: &Function<'_>) -> Result<(), Mistake> {
    let second = function.parameters.iter().filter(|own| outline.resolved(own).type_name == "mesh").nth(1);
    second.map_or(Ok(()), |second| Err(second.mistake("a function has one mesh at most")))
}

/// Checks a parameter of any entry point against these stages' rules. Says whether it is one of their own.
pub fn parameter(outline: &Outline<'_>, stage: Stage, own: &Declaration<'_>, version: u32) -> Result<bool, Mistake> {
    let resolved = outline.resolved(own);
    let is_payload = own.ty.contains(&"object_data");
    let wrong = match (resolved.type_name, stage) {
        ("mesh" | "mesh_grid_properties", _) if own.indirect || !own.attributes.is_empty() => {
            "a mesh or a grid is passed by value, with no attribute"
        }
        ("mesh", Stage::Mesh) => return mesh(outline, resolved, version).map(|()| true),
        ("mesh", _) => "only a mesh function takes a mesh",
        ("mesh_grid_properties", Stage::Object) => return Ok(true),
        ("mesh_grid_properties", _) => "only an object function takes `mesh_grid_properties`",
        _ if is_payload != own.has("payload") || is_payload && !own.indirect => {
            "the payload, and nothing else, is a pointer or a reference in `object_data`"
        }
        (_, Stage::Mesh) if is_payload && !own.ty.contains(&"const") => "a mesh function's payload must be `const`",
        (_, Stage::Object | Stage::Mesh) if own.resource_kind() == Some("buffer") => {
            "this stage cannot take an acceleration structure"
        }
        _ => return Ok(is_payload),
    };
    Err(own.mistake(wrong))
}

fn mesh(outline: &Outline<'_>, ty: &Declaration<'_>, version: u32) -> Result<(), Mistake> {
    let arguments = ty.template_arguments();
    let members = |at: usize, plain: &str| match arguments.get(at) {
        Some(&name) if name == plain => Ok(Vec::new()),
        name => match name.and_then(|name| outline.find_struct(name)) {
            Some(found) if !found.members.is_empty() => Ok(found.members.iter().collect()),
            _ => Err(ty.mistake(format!("this argument of a mesh is a struct with members, or `{plain}`"))),
        },
    };
    let vertex: Vec<&Declaration<'_>> = members(0, "float4")?;
    let primitive = members(1, "void")?;
    if !vertex.is_empty() && !vertex.iter().any(|member| member.has("position")) {
        return Err(ty.mistake("a mesh's vertex needs a member with the attribute `position`"));
    }
    vertex.iter().try_for_each(|member| varying(member, MESH_VERTEX, version))?;
    primitive.iter().try_for_each(|member| varying(member, MESH_PRIMITIVE, version))?;
    if let Some(twice) = primitive.iter().find(|own| vertex.iter().any(|other| other.name == own.name)) {
        return Err(twice.mistake("a mesh's vertex and its primitive cannot share a name"));
    }
    distinct(outline, &[vertex, primitive].concat())
}
