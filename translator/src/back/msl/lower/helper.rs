//! Functions for what is Metal's own, which the IR cannot say. Each is declared where it is first used.

use super::Lowering;
use crate::back::msl::cpp::{Declaration, NodeId, concat};

pub(super) struct Helper {
    name: &'static str,
    head: &'static str,
    /// The statements, one a line.
    body: &'static str,
}

macro_rules! helpers {
    ($($constant:ident: $result:literal $name:ident $parameters:literal { $($line:literal)* })*) => {$(
        pub(super) static $constant: Helper = Helper {
            name: stringify!($name),
            head: concat!($result, " ", stringify!($name), "(", $parameters, ")"),
            body: concat!($("    ", $line, "\n"),*),
        };
    )*};
}

helpers! {
    // A SIMD group has at most 64 lanes, which are the first two words of a mask.
    BALLOT: "uint4" gl_ballot "bool value" {
        "return uint4(as_type<uint2>(ulong(metal::simd_vote::vote_t(metal::simd_ballot(value)))), 0u, 0u);"
    }
    LANES: "uint4" gl_laneMask "uint first, uint end" {
        "return uint4(as_type<uint2>(first < end ? (~0ul >> (64u - (end - first))) << first : 0ul), 0u, 0u);"
    }
    BALLOT_BIT: "bool" gl_ballotBit "uint4 mask, uint lane" { "return ((mask[lane / 32u % 4u] >> (lane % 32u)) & 1u) != 0u;" }
    BALLOT_COUNT: "uint" gl_ballotCount "uint4 mask, uint end" {
        "uint4 counts = metal::popcount(mask & gl_laneMask(0u, end));"
        "return counts.x + counts.y;"
    }
    BALLOT_FIRST: "uint" gl_ballotFirst "uint4 mask" {
        "return mask.x != 0u ? metal::ctz(mask.x) : 32u + metal::ctz(mask.y);"
    }
    BALLOT_LAST: "uint" gl_ballotLast "uint4 mask, uint end" {
        "mask &= gl_laneMask(0u, end);"
        "return mask.y != 0u ? 63u - metal::clz(mask.y) : 31u - metal::clz(mask.x);"
    }
    ROTATED_LANE: "uint" gl_rotatedLane "uint lane, uint delta, uint cluster" {
        "return lane - lane % cluster + (lane + delta) % cluster;"
    }
    ZERO_SHARED: "void" gl_zeroShared "threadgroup char* bytes, uint count, uint index, uint3 size" {
        "for (uint at = index; at < count; at += size.x * size.y * size.z) {"
        "    bytes[at] = 0;"
        "}"
        "metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);"
    }
    RAY_PARAMETERS: "metal::raytracing::intersection_params" gl_rayParameters "uint flags" {
        "metal::raytracing::intersection_params all;"
        "if ((flags & 1u) != 0u) all.force_opacity(metal::raytracing::forced_opacity::opaque);"
        "if ((flags & 2u) != 0u) all.force_opacity(metal::raytracing::forced_opacity::non_opaque);"
        "if ((flags & 4u) != 0u) all.accept_any_intersection(true);"
        "if ((flags & 16u) != 0u) all.set_triangle_cull_mode(metal::raytracing::triangle_cull_mode::back);"
        "if ((flags & 32u) != 0u) all.set_triangle_cull_mode(metal::raytracing::triangle_cull_mode::front);"
        "if ((flags & 64u) != 0u) all.set_opacity_cull_mode(metal::raytracing::opacity_cull_mode::opaque);"
        "if ((flags & 128u) != 0u) all.set_opacity_cull_mode(metal::raytracing::opacity_cull_mode::non_opaque);"
        "if ((flags & 256u) != 0u) all.set_geometry_cull_mode(metal::raytracing::geometry_cull_mode::triangle);"
        "if ((flags & 512u) != 0u) all.set_geometry_cull_mode(metal::raytracing::geometry_cull_mode::bounding_box);"
        "return all;"
    }
    // Vulkan and OpenGL round the layer and clamp it.
    LAYER: "uint" gl_layer "float layer, uint count" {
        "return uint(metal::clamp(metal::rint(layer), 0.0, float(count - 1u)));"
    }
}

impl Lowering<'_> {
    /// Declares `text` unless something was declared under `key`.
    pub(super) fn declare_once(&mut self, key: &str, text: &str) {
        if self.heads.insert(key.to_owned()) {
            self.declarations.push(Declaration::Text(text.to_owned()));
        }
    }

    /// Declares a function whose body is whole lines, unless one with this head is declared.
    pub(super) fn declare_function(&mut self, head: &str, body: &str) {
        if self.heads.insert(head.to_owned()) {
            self.declarations.push(Declaration::Text(concat(&["static ", head, "\n{\n", body, "}\n"])));
        }
    }

    /// Declares `helper`, and gives its name.
    pub(super) fn helper(&mut self, helper: &Helper) -> &'static str {
        self.declare_function(helper.head, helper.body);
        helper.name
    }

    pub(super) fn call_helper(&mut self, helper: &Helper, arguments: &[NodeId]) -> NodeId {
        let function = self.helper(helper);
        self.code.call(function, arguments)
    }
}
