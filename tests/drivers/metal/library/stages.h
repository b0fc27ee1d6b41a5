// The types of object, mesh and post-tessellation functions (2.20, 5.2.2 and 5.2.3.2 of the specification).

namespace metal {

enum class topology { point, line, triangle };

struct SINCE(3.0) mesh_grid_properties {
    void set_threadgroups_per_grid(uint3 size) { *(uint3*)__runtime::buffer(__runtime::MESH_GRID) = size; }
};

template <class V, class P, size_t NV, size_t NP, topology T> struct SINCE(3.0) mesh {
    static_assert(NV <= 256 && NP <= 512, "a mesh has at most 256 vertices and 512 primitives");
    enum : uint { indices_per_primitive = uint(T) + 1, max_vertices = NV, max_indices = NP * indices_per_primitive };

    template <class Element> static void __put(uint slot, uint index, uint count, Element value) {
        __builtin_memcpy((Element*)__runtime::buffer(slot) + __runtime::checked_index(index, count), &value, sizeof value);
    }

    void set_vertex(uint index, V vertex) { __put(__runtime::MESH_VERTICES, index, NV, vertex); }
    template <bool Has = !__is_void(P), REQUIRES(Has)> void set_primitive(uint index, conditional_t<Has, P, int> value) {
        __put(__runtime::MESH_PRIMITIVES, index, NP, value);
    }
    void set_index(uint index, uchar vertex) { __put(__runtime::MESH_INDICES, index, max_indices, vertex); }
    void set_primitive_count(uint count) {
        __put(__runtime::MESH_COUNT, 0, 1, uint(__runtime::checked_index(count, NP + 1)));
    }
};

template <class T> struct patch_control_point {
    T __points[32];

    size_t size() const { return 32; }
    const thread T& operator[](size_t index) const { return *(const thread T*)&__points[index]; }
};

enum class vertex_index { first, second, third };

template <class T> struct SINCE(4.0) vertex_value {
    T __values[3];

    T get(vertex_index index) const { return __values[int(index)]; }
};

// The stand-in keeps no log.
struct __Log {
    template <size_t N, class... Values> void log(const __constant char (&)[N], Values...) const {}
};
SINCE(3.2) constant __Log os_log_default = {};

} // namespace metal

struct MTLTriangleTessellationFactorsHalf {
    half edgeTessellationFactor[3];
    half insideTessellationFactor;
};

struct MTLQuadTessellationFactorsHalf {
    half edgeTessellationFactor[4];
    half insideTessellationFactor[2];
};
