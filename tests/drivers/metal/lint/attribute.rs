//! The attributes of MSL: where each may stand, on which types, and since which version on macOS.

use super::needs;
use crate::metal::outline::{Declaration, Outline, Stage, attributes};
use crate::metal::token::Mistake;

/// A parameter of a vertex function.
pub const VERTEX: u16 = 1;
/// A member of the `stage_in` struct of a vertex function or a kernel.
pub const FETCHED: u16 = 2;
pub const VERTEX_OUT: u16 = 4;
/// A parameter of a fragment function, or a member of its `stage_in` struct.
pub const FRAGMENT: u16 = 8;
pub const FRAGMENT_OUT: u16 = 16;
/// A parameter of a kernel.
pub const KERNEL: u16 = 32;
/// A parameter of a post-tessellation vertex function.
pub const PATCH: u16 = 64;
pub const OBJECT: u16 = 128;
pub const MESH: u16 = 256;
/// A member of a mesh's vertex, or of its primitive.
pub const MESH_VERTEX: u16 = 512;
pub const MESH_PRIMITIVE: u16 = 1024;
const GROUPED: u16 = KERNEL | OBJECT | MESH;
const PARAMETER: u16 = VERTEX | PATCH | FRAGMENT | GROUPED;
const PER_VERTEX: u16 = VERTEX_OUT | MESH_VERTEX;
const VARYING: u16 = PER_VERTEX | MESH_PRIMITIVE | FRAGMENT;
/// Not on an input or an output of an entry point.
const ELSEWHERE: u16 = 0;

const ANY: &[&str] = &[];
const INDEX: &[&str] = &["uint", "ushort"];
const LAYER: &[&str] = &["uint", "ushort", "uchar"];
const GRID: &[&str] = &["uint", "uint2", "uint3", "ushort", "ushort2", "ushort3"];

/// The name, the places, the types and the version.
const TABLE: &[(&str, u16, &[&str], u32)] = &[
    ("buffer", PARAMETER, ANY, 0),
    ("texture", PARAMETER, ANY, 0),
    ("sampler", PARAMETER, ANY, 0),
    ("threadgroup", KERNEL | OBJECT, ANY, 0),
    ("stage_in", VERTEX | PATCH | FRAGMENT | KERNEL, ANY, 0),
    ("payload", OBJECT | MESH, ANY, 300),
    ("raster_order_group", FRAGMENT, ANY, 0),
    ("function_constant", u16::MAX, ANY, 0),
    ("maybe_unused", u16::MAX, ANY, 0),
    ("id", ELSEWHERE, ANY, 0),
    ("clang::optnone", ELSEWHERE, ANY, 0),
    ("clang::fallthrough", ELSEWHERE, ANY, 0),
    ("vertex_id", VERTEX, INDEX, 0),
    ("instance_id", VERTEX | PATCH, INDEX, 0),
    ("base_vertex", VERTEX, INDEX, 0),
    ("base_instance", VERTEX | PATCH, INDEX, 0),
    ("patch_id", PATCH, INDEX, 0),
    ("position_in_patch", PATCH, &["float2", "float3"], 0),
    ("amplification_id", VERTEX | FRAGMENT | MESH, INDEX, 230),
    ("amplification_count", VERTEX | FRAGMENT | OBJECT | MESH, INDEX, 230),
    ("attribute", FETCHED, ANY, 0),
    ("position", PER_VERTEX | FRAGMENT, &["float4"], 0),
    ("invariant", PER_VERTEX, &["float4"], 210),
    ("point_size", PER_VERTEX, &["float"], 0),
    ("clip_distance", PER_VERTEX, &["float"], 0),
    ("render_target_array_index", VERTEX_OUT | MESH_PRIMITIVE | FRAGMENT, LAYER, 0),
    ("viewport_array_index", VERTEX_OUT | MESH_PRIMITIVE | FRAGMENT, LAYER, 0),
    ("user", VARYING, ANY, 0),
    ("flat", VARYING, ANY, 0),
    ("center_perspective", VARYING, ANY, 0),
    ("center_no_perspective", VARYING, ANY, 0),
    ("centroid_perspective", VARYING, ANY, 0),
    ("centroid_no_perspective", VARYING, ANY, 0),
    ("sample_perspective", VARYING, ANY, 0),
    ("sample_no_perspective", VARYING, ANY, 0),
    ("front_facing", FRAGMENT, &["bool"], 0),
    ("point_coord", FRAGMENT, &["float2"], 0),
    ("primitive_id", FRAGMENT | MESH_PRIMITIVE, &["uint"], 220),
    ("primitive_culled", MESH_PRIMITIVE, &["bool"], 300),
    ("barycentric_coord", FRAGMENT, &["float", "float2", "float3"], 220),
    ("sample_id", FRAGMENT, &["uint"], 0),
    ("sample_mask", FRAGMENT | FRAGMENT_OUT, &["uint"], 0),
    ("post_depth_coverage", FRAGMENT, &["uint"], 230),
    ("color", FRAGMENT, ANY, 230),
    ("color", FRAGMENT_OUT, ANY, 0),
    ("index", FRAGMENT_OUT, ANY, 0),
    ("depth", FRAGMENT_OUT, &["float"], 0),
    ("stencil", FRAGMENT_OUT, &["uint"], 210),
    ("thread_index_in_quadgroup", FRAGMENT, INDEX, 220),
    ("thread_index_in_simdgroup", FRAGMENT, INDEX, 220),
    ("threads_per_simdgroup", FRAGMENT, INDEX, 220),
    ("thread_index_in_quadgroup", GROUPED, INDEX, 210),
    ("thread_index_in_simdgroup", GROUPED, INDEX, 0),
    ("threads_per_simdgroup", GROUPED, INDEX, 0),
    ("thread_execution_width", KERNEL, INDEX, 0),
    ("thread_index_in_threadgroup", GROUPED, INDEX, 0),
    ("simdgroup_index_in_threadgroup", GROUPED, INDEX, 0),
    ("simdgroups_per_threadgroup", GROUPED, INDEX, 0),
    ("quadgroup_index_in_threadgroup", GROUPED, INDEX, 210),
    ("quadgroups_per_threadgroup", GROUPED, INDEX, 210),
    ("thread_position_in_grid", GROUPED, GRID, 0),
    ("thread_position_in_threadgroup", GROUPED, GRID, 0),
    ("threadgroup_position_in_grid", GROUPED, GRID, 0),
    ("threads_per_grid", GROUPED, GRID, 0),
    ("threads_per_threadgroup", GROUPED, GRID, 0),
    ("threadgroups_per_grid", GROUPED, GRID, 0),
    ("grid_origin", KERNEL, GRID, 0),
    ("grid_size", KERNEL, GRID, 0),
];

/// The attributes of entry points, with the kinds of function that may have each, and the version.
const OF_FUNCTIONS: &[(&str, &[Stage], u32)] = &[
    ("vertex", &[Stage::Vertex], 230),
    ("fragment", &[Stage::Fragment], 230),
    ("kernel", &[Stage::Kernel], 230),
    ("object", &[Stage::Object], 300),
    ("mesh", &[Stage::Mesh], 300),
    ("patch", &[Stage::Vertex], 0),
    ("early_fragment_tests", &[Stage::Fragment], 0),
    ("max_total_threads_per_threadgroup", &[Stage::Kernel, Stage::Object, Stage::Mesh], 210),
    ("max_total_threadgroups_per_mesh_grid", &[Stage::Object], 300),
];

pub fn of_function(head: &Declaration<'_>, stage: Stage, version: u32) -> Result<(), Mistake> {
    for name in head.attributes.iter().map(|attribute| attribute.name) {
        match OF_FUNCTIONS.iter().find(|row| row.0 == name && row.1.contains(&stage)) {
            Some(&(.., since)) => needs(version, since, &format!("the attribute `{name}`"), head.line)?,
            None => return Err(head.mistake(format!("this kind of function cannot have the attribute `{name}`"))),
        }
    }
    Ok(())
}

/// Refuses an unknown attribute, wherever it stands.
pub fn names(outline: &Outline<'_>) -> Result<(), Mistake> {
    let is_known = |name: &str| TABLE.iter().any(|row| row.0 == name) || OF_FUNCTIONS.iter().any(|row| row.0 == name);
    for token in outline.tokens.code.iter().filter(|token| token.is_attribute()) {
        if let Some(unknown) = attributes(token).find(|attribute| !is_known(attribute.name)) {
            return Err(token.mistake(format!("unknown attribute `{}`", unknown.name)));
        }
    }
    Ok(())
}

/// Whether the declaration is a position or a size in the grid. All of those in a kernel must have one dimension.
pub fn measures_grid(declaration: &Declaration<'_>) -> bool {
    TABLE.iter().any(|&(name, _, types, _)| types == GRID && declaration.has(name))
}

/// Checks the attributes of an input or an output of an entry point.
pub fn placed(declaration: &Declaration<'_>, place: u16, version: u32) -> Result<(), Mistake> {
    for attribute in &declaration.attributes {
        let name = attribute.name;
        let Some(&(_, _, types, since)) = TABLE.iter().find(|row| row.0 == name && row.1 & place != 0) else {
            return Err(declaration.mistake(format!("the attribute `{name}` cannot stand here")));
        };
        if !types.is_empty() && (declaration.indirect || !types.contains(&declaration.type_name)) {
            return Err(declaration.mistake(format!("the attribute `{name}` needs the type {}", types.join(" or "))));
        }
        if name == "depth" && !matches!(attribute.argument, "any" | "greater" | "less") {
            return Err(declaration.mistake("the attribute `depth` takes `any`, `greater` or `less`"));
        }
        needs(version, since, &format!("the attribute `{name}`"), declaration.line)?;
    }
    Ok(())
}
