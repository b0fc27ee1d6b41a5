//! Mistakes in argument buffers, addresses, intersection queries, meshes and tessellation. Each is one change to a
//! text that is right, and breaks a rule of the specification.

use shadebake_tests::metal::{MetalVersion, Source, check_all};

/// Each mistake replaces the first place where `text` has its left side. `before` is the last version that lacks
/// the feature.
#[track_caller]
fn refuses(text: &str, before: Option<MetalVersion>, mistakes: &[(&str, &str)]) {
    let text = format!("#include <metal_stdlib>\nusing namespace metal;\n{text}");
    let seeded = |&(right, wrong): &(&str, &str)| {
        assert!(text.contains(right), "{right}");
        text.replacen(right, wrong, 1)
    };
    let texts: Vec<String> = mistakes.iter().map(seeded).collect();
    let mut sources: Vec<Source> = texts.iter().chain([&text]).map(|text| Source::new(text)).collect();
    sources.extend(before.map(|version| Source { version, ..Source::new(&text) }));
    let mut results = check_all(&sources);
    if before.is_some() {
        assert!(results.pop().unwrap().is_err_and(|message| message.contains("needs MSL")));
    }
    assert_eq!(results.pop(), Some(Ok(())));
    let taken: Vec<_> = mistakes.iter().zip(results).filter(|(_, result)| result.is_ok()).map(|(own, _)| own).collect();
    assert!(taken.is_empty(), "{taken:#?}");
}

#[test]
fn argument_buffers() {
    let text = "struct Light { float4 colour; };
        struct Slot { texture2d<float> map; };
        struct Set {
            texture2d<float> albedo [[id(0)]];
            array<texture2d<float>, 4> layers [[id(2)]];
            sampler taps [[id(6)]];
            constant Light* light [[id(7)]];
            device float* sums [[id(8)]] [2];
            const device Slot* table [[id(10)]];
            texture2d<float, access::write> image [[id(11)]];
        };
        kernel void run(const device Set& set [[buffer(0)]], uint i [[thread_position_in_grid]]) {
            constant Light& light = *set.light;
            const device texture2d<float>* first = &set.layers[0];
            float4 texel = set.table[i].map.sample(set.taps, float2(0)) + first[i].read(uint2(0));
            set.sums[1][i] = light.colour.x;
            set.image.write(texel, uint2(i));
        }";
    refuses(
        text,
        None,
        &[
            ("[[id(2)]]", "[[id(0)]]"),
            ("[[id(6)]]", "[[id(5)]]"),
            ("[[id(10)]]", "[[id(9)]]"),
            ("[[id(7)]]", "[[id(-7)]]"),
            ("[[id(0)]]", "[[texture(0)]]"),
            ("[[id(6)]]", "[[sampler(6)]]"),
            ("[[id(7)]]", "[[buffer(7)]]"),
            ("[[id(0)]]", "[[index(0)]]"),
            ("[[buffer(0)]]", "[[id(0)]]"),
            ("[[buffer(0)]]", "[[texture(0)]]"),
            ("[[buffer(0)]]", "[[stage_in]]"),
            ("const device Set& set", "Set set"),
            ("const device Set& set", "threadgroup Set& set"),
            ("device float* sums", "float* sums"),
            ("device float* sums", "thread float* sums"),
            ("device float* sums", "threadgroup float* sums"),
            ("device float* sums", "const device float* sums"),
            ("struct Slot", "union Slot"),
            ("uint i [[", "device texture2d<float>* all [[buffer(1)]], uint i [["),
            ("constant Light& light", "device Light& light"),
            ("const device texture2d<float>* first", "const thread texture2d<float>* first"),
            ("set.sums[1][i] = light.colour.x", "set.sums[1] = set.sums[0]"),
            ("set.image.write", "set.albedo.write"),
            ("set.table[i].map", "set.table[i]"),
        ],
    );
}

#[test]
fn addresses() {
    let text = "struct Node { ulong next; packed_float3 place; uint count; };
        void bump(device uint& count) { count++; }
        kernel void run(constant ulong& head [[buffer(0)]], device ulong* out [[buffer(1)]]) {
            device Node* node = reinterpret_cast<device Node*>(head);
            uint2 words = as_type<uint2>(node->next);
            device Node& after = *reinterpret_cast<device Node*>(as_type<ulong>(words) + 16ul);
            atomic_fetch_add_explicit((device atomic_uint*)&after.count, 1u, memory_order_relaxed);
            bump(node[1].count);
            out[0] = reinterpret_cast<ulong>(node);
        }";
    refuses(
        text,
        Some(MetalVersion::V2_1),
        &[
            ("reinterpret_cast<device Node*>(head)", "reinterpret_cast<Node*>(head)"),
            ("reinterpret_cast<device Node*>(head)", "static_cast<device Node*>(head)"),
            ("reinterpret_cast<device Node*>(head)", "head"),
            ("reinterpret_cast<device Node*>(head)", "as_type<device Node*>(head)"),
            ("reinterpret_cast<device Node*>(head)", "(device Node*)&head"),
            ("device Node* node", "constant Node* node"),
            ("device Node* node", "Node* node"),
            ("as_type<ulong>(words) + 16ul", "words"),
            ("as_type<uint2>(node->next)", "as_type<uint2>(node->count)"),
            ("(device atomic_uint*)", "(threadgroup atomic_uint*)"),
            ("bump(device uint&", "bump(thread uint&"),
            ("reinterpret_cast<ulong>(node)", "node"),
            ("reinterpret_cast<ulong>(node)", "reinterpret_cast<uint>(node)"),
            ("device ulong* out", "device ulong* device* out"),
            ("ulong next", "unsigned long long next"),
        ],
    );
}

#[test]
fn intersection_queries() {
    let text = "using namespace metal::raytracing;
        typedef intersection_query<instancing, triangle_data> Query;
        bool is_box(thread Query& q) { return q.get_candidate_intersection_type() == intersection_type::bounding_box; }
        kernel void run(instance_acceleration_structure scene [[buffer(0)]], device float* out [[buffer(1)]]) {
            Query q;
            intersection_params params;
            params.force_opacity(forced_opacity::non_opaque);
            params.set_triangle_cull_mode(triangle_cull_mode::back);
            q.reset(ray(float3(0), float3(1), 0.0, 9.0), scene, 0xffu, params);
            while (q.next()) {
                if (is_box(q)) q.commit_bounding_box_intersection(2.0); else q.commit_triangle_intersection();
            }
            float4x3 moved = q.get_committed_object_to_world_transform();
            uint type = uint(q.get_committed_intersection_type());
            out[type] = q.get_committed_distance() + q.get_committed_triangle_barycentric_coord().x;
        }";
    refuses(
        text,
        Some(MetalVersion::V2_3),
        &[
            ("using namespace metal::raytracing;", ""),
            ("<instancing, triangle_data>", "<instancing>"),
            ("<instancing, triangle_data>", "<triangle_data>"),
            ("<instancing, triangle_data>", "<instancing, triangle_data, world_space_data>"),
            ("thread Query& q", "Query q"),
            ("thread Query& q", "device Query& q"),
            ("Query q;", "Query other; Query q = other;"),
            ("Query q;", "Query other, q; q = other;"),
            ("Query q;", "threadgroup Query q;"),
            ("Query q;", "Query q; array<Query, 2> more;"),
            ("bool is_box", "struct Holder { Query q; }; bool is_box"),
            ("instance_acceleration_structure", "primitive_acceleration_structure"),
            ("instance_acceleration_structure", "acceleration_structure<instancing, triangle_data>"),
            ("scene [[buffer(0)]]", "scene [[texture(0)]]"),
            ("scene [[buffer(0)]]", "scene [[buffer(1)]]"),
            ("forced_opacity::non_opaque", "true"),
            ("triangle_cull_mode::back", "geometry_cull_mode::triangle"),
            ("ray(float3(0), float3(1), 0.0, 9.0)", "ray(float3(0), 0.0, float3(1), 9.0)"),
            ("scene, 0xffu, params", "scene, params"),
            ("q.next()", "q.proceed()"),
            ("commit_bounding_box_intersection(2.0)", "commit_bounding_box_intersection()"),
            ("float4x3 moved", "float3x4 moved"),
            ("uint(q.get_committed_intersection_type())", "q.get_committed_intersection_type()"),
            ("get_committed_distance", "get_candidate_distance"),
        ],
    );
}

#[test]
fn meshes() {
    let text = "struct Payload { uint first; };
        struct Corner { float4 place [[position]]; float2 uv [[user(uv)]]; };
        struct Face { uint layer [[render_target_array_index]]; bool gone [[primitive_culled]]; };
        using Mesh = mesh<Corner, Face, 64, 126, topology::triangle>;
        [[object]] void launch(object_data Payload& made [[payload]], mesh_grid_properties grid) {
            made.first = 1;
            grid.set_threadgroups_per_grid(uint3(2, 1, 1));
        }
        [[mesh]] void build(Mesh out, const object_data Payload& given [[payload]], uint i [[thread_index_in_threadgroup]]) {
            threadgroup float sums[4];
            threadgroup_barrier(mem_flags::mem_threadgroup);
            out.set_primitive_count(given.first);
            out.set_vertex(i, Corner());
            out.set_primitive(i, Face());
            out.set_index(i, 0);
        }";
    refuses(
        text,
        Some(MetalVersion::V2_4),
        &[
            ("[[position]]", "[[user(place)]]"),
            ("float2 uv [[user(uv)]]", "float2x2 uv [[user(uv)]]"),
            ("float2 uv [[user(uv)]]", "float uv [[user(uv)]] [2]"),
            ("float2 uv [[user(uv)]]", "bool uv [[primitive_culled]]"),
            ("uint layer [[render_target_array_index]]", "float layer [[point_size]]"),
            ("uint layer [[render_target_array_index]]", "uint layer [[user(uv)]]"),
            ("bool gone", "uint gone"),
            ("64, 126", "257, 126"),
            ("64, 126", "64, 513"),
            ("topology::triangle", "topology::quad"),
            ("[[object]] void", "kernel void"),
            ("[[mesh]] void", "[[object]] void"),
            ("[[mesh]] void", "[[mesh]] int"),
            ("[[mesh]] void", "[[mesh, max_total_threadgroups_per_mesh_grid(4)]] void"),
            ("object_data Payload& made", "device Payload& made"),
            ("made [[payload]]", "made [[buffer(0)]]"),
            ("const object_data Payload& given", "object_data Payload& given"),
            ("Mesh out,", "Mesh out, mesh_grid_properties grid,"),
            ("Mesh out,", "Mesh out, Mesh second,"),
            ("Mesh out,", "Mesh out [[buffer(0)]],"),
            ("[[thread_index_in_threadgroup]]", "[[vertex_id]]"),
            ("threadgroup float sums[4]", "object_data float sums[4]"),
            ("set_vertex(i, Corner())", "set_vertex(i, Face())"),
            ("set_index(i, 0)", "set_index(i, uint3(0))"),
            ("set_threadgroups_per_grid(uint3(2, 1, 1))", "set_threadgroups_per_grid(2, 1, 1)"),
        ],
    );
}

#[test]
fn tessellation() {
    let text = "struct Fetched { float4 place [[attribute(0)]]; };
        struct Shaded { float4 place [[position]]; };
        kernel void control(Fetched in [[stage_in]], uint3 at [[thread_position_in_grid]], uint3 first [[grid_origin]],
                            device MTLQuadTessellationFactorsHalf* factors [[buffer(0)]]) {
            factors[at.x].insideTessellationFactor[1] = half(in.place.x);
        }
        [[patch(quad, 4)]] vertex Shaded evaluate(float2 uv [[position_in_patch]], uint number [[patch_id]],
                                                  const device float4* points [[buffer(0)]]) {
            return { points[number] * uv.x };
        }";
    refuses(
        text,
        None,
        &[
            ("patch(quad, 4)", "patch(isoline, 4)"),
            ("patch(quad, 4)", "patch(triangle, 3)"),
            ("patch(quad, 4)", "patch(quad, 33)"),
            ("patch(quad, 4)", "patch(4)"),
            ("[[patch(quad, 4)]]", ""),
            ("kernel void", "[[patch(quad, 4)]] kernel void"),
            ("float2 uv", "half2 uv"),
            ("uint number", "int number"),
            ("[[patch_id]]", "[[vertex_id]]"),
            ("[[patch_id]]", "[[primitive_id]]"),
            ("[[patch_id]]", "[[thread_position_in_grid]]"),
            ("[[grid_origin]]", "[[base_vertex]]"),
            ("uint3 first", "uint2 first"),
            ("[[attribute(0)]]", "[[user(place)]]"),
            ("MTLQuadTessellationFactorsHalf", "MTLTriangleTessellationFactorsHalf"),
            ("return {", "threadgroup_barrier(mem_flags::mem_device); return {"),
            ("return {", "threadgroup float4 common; return {"),
        ],
    );
}
