//! The attributes of MSL: where each may stand, on which types, and since which version on macOS.

use super::needs;
use crate::metal::outline::{Declaration, Outline, attributes};
use crate::metal::token::Mistake;

/// A parameter of a vertex function.
pub const VERTEX: u8 = 1;
/// A member of the `stage_in` struct of a vertex function or a kernel.
pub const FETCHED: u8 = 2;
pub const VERTEX_OUT: u8 = 4;
/// A parameter of a fragment function, or a member of its `stage_in` struct.
pub const FRAGMENT: u8 = 8;
pub const FRAGMENT_OUT: u8 = 16;
/// A parameter of a kernel.
pub const KERNEL: u8 = 32;
const PARAMETER: u8 = VERTEX | FRAGMENT | KERNEL;
/// Not on an input or an output of an entry point.
const ELSEWHERE: u8 = 0;

const ANY: &[&str] = &[];
const INDEX: &[&str] = &["uint", "ushort"];
const LAYER: &[&str] = &["uint", "ushort", "uchar"];
const GRID: &[&str] = &["uint", "uint2", "uint3", "ushort", "ushort2", "ushort3"];

/// The name, the places, the types and the version.
const TABLE: &[(&str, u8, &[&str], u32)] = &[
    ("buffer", PARAMETER, ANY, 0),
    ("texture", PARAMETER, ANY, 0),
    ("sampler", PARAMETER, ANY, 0),
    ("threadgroup", KERNEL, ANY, 0),
    ("stage_in", PARAMETER, ANY, 0),
    ("raster_order_group", FRAGMENT, ANY, 0),
    ("function_constant", u8::MAX, ANY, 0),
    ("maybe_unused", u8::MAX, ANY, 0),
    ("id", ELSEWHERE, ANY, 0),
    ("early_fragment_tests", ELSEWHERE, ANY, 0),
    ("max_total_threads_per_threadgroup", ELSEWHERE, ANY, 210),
    ("clang::optnone", ELSEWHERE, ANY, 0),
    ("clang::fallthrough", ELSEWHERE, ANY, 0),
    ("vertex_id", VERTEX, INDEX, 0),
    ("instance_id", VERTEX, INDEX, 0),
    ("base_vertex", VERTEX, INDEX, 0),
    ("base_instance", VERTEX, INDEX, 0),
    ("amplification_id", VERTEX | FRAGMENT, INDEX, 230),
    ("amplification_count", VERTEX | FRAGMENT, INDEX, 230),
    ("attribute", FETCHED, ANY, 0),
    ("position", VERTEX_OUT | FRAGMENT, &["float4"], 0),
    ("invariant", VERTEX_OUT, &["float4"], 210),
    ("point_size", VERTEX_OUT, &["float"], 0),
    ("clip_distance", VERTEX_OUT, &["float"], 0),
    ("render_target_array_index", VERTEX_OUT | FRAGMENT, LAYER, 0),
    ("viewport_array_index", VERTEX_OUT | FRAGMENT, LAYER, 0),
    ("user", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("flat", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("center_perspective", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("center_no_perspective", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("centroid_perspective", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("centroid_no_perspective", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("sample_perspective", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("sample_no_perspective", VERTEX_OUT | FRAGMENT, ANY, 0),
    ("front_facing", FRAGMENT, &["bool"], 0),
    ("point_coord", FRAGMENT, &["float2"], 0),
    ("primitive_id", FRAGMENT, &["uint"], 220),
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
    ("thread_index_in_quadgroup", KERNEL, INDEX, 210),
    ("thread_index_in_simdgroup", KERNEL, INDEX, 0),
    ("threads_per_simdgroup", KERNEL, INDEX, 0),
    ("thread_execution_width", KERNEL, INDEX, 0),
    ("thread_index_in_threadgroup", KERNEL, INDEX, 0),
    ("simdgroup_index_in_threadgroup", KERNEL, INDEX, 0),
    ("simdgroups_per_threadgroup", KERNEL, INDEX, 0),
    ("quadgroup_index_in_threadgroup", KERNEL, INDEX, 210),
    ("quadgroups_per_threadgroup", KERNEL, INDEX, 210),
    ("thread_position_in_grid", KERNEL, GRID, 0),
    ("thread_position_in_threadgroup", KERNEL, GRID, 0),
    ("threadgroup_position_in_grid", KERNEL, GRID, 0),
    ("threads_per_grid", KERNEL, GRID, 0),
    ("threads_per_threadgroup", KERNEL, GRID, 0),
    ("threadgroups_per_grid", KERNEL, GRID, 0),
    ("grid_origin", KERNEL, GRID, 0),
    ("grid_size", KERNEL, GRID, 0),
];

/// Refuses an unknown attribute, wherever it stands.
pub fn names(outline: &Outline<'_>) -> Result<(), Mistake> {
    for token in outline.tokens.code.iter().filter(|token| token.is_attribute()) {
        if let Some(unknown) = attributes(token).find(|attribute| TABLE.iter().all(|row| row.0 != attribute.name)) {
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
pub fn placed(declaration: &Declaration<'_>, place: u8, version: u32) -> Result<(), Mistake> {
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
