// Intersection queries (2.17 and 6.19.5 of the specification). A query tries each primitive of the scene in turn.

namespace metal {
namespace raytracing {

struct instancing {};
struct triangle_data {};
struct world_space_data {};
struct primitive_motion {};
struct instance_motion {};

enum class intersection_type { none, triangle, bounding_box };
enum class winding { clockwise, counterclockwise };
enum class triangle_cull_mode { none, front, back };
enum class geometry_cull_mode { none, triangle, bounding_box };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class forced_opacity { none, opaque, non_opaque };

struct SINCE(2.3) ray {
    float3 origin, direction;
    float min_distance, max_distance;

    ray(float3 origin = 0.0f, float3 direction = 0.0f, float min_distance = 0.0f, float max_distance = INFINITY)
        : origin(origin), direction(direction), min_distance(min_distance), max_distance(max_distance) {}
};

struct SINCE(2.4) intersection_params {
    winding __front = winding::clockwise;
    triangle_cull_mode __faces = triangle_cull_mode::none;
    geometry_cull_mode __geometry = geometry_cull_mode::none;
    opacity_cull_mode __opacity = opacity_cull_mode::none;
    forced_opacity __forced = forced_opacity::none;
    bool __takes_any = false;

    void set_triangle_front_facing_winding(winding front) { __front = front; }
    void set_triangle_cull_mode(triangle_cull_mode mode) { __faces = mode; }
    void set_geometry_cull_mode(geometry_cull_mode mode) { __geometry = mode; }
    void set_opacity_cull_mode(opacity_cull_mode mode) { __opacity = mode; }
    void force_opacity(forced_opacity forced) { __forced = forced; }
    void accept_any_intersection(bool value) { __takes_any = value; }
};

template <class... Tags> struct __List {};
template <class Wanted, class... Tags> constexpr bool __has = (__is_same(Wanted, Tags) || ...);

// What ../scene.rs writes. No geometry is opaque, and an instance is only moved.
struct __Primitive {
    intersection_type type;
    uint instance, user_instance, mask, index;
    packed_float3 offset, corners[3];
};

struct __Scene {
    uint mark, count;
    __Primitive primitives[1];
};

template <class... Tags> struct __Structure {
    static_assert(!__has<triangle_data, Tags...> && !__has<world_space_data, Tags...>,
                  "an acceleration structure cannot have this tag");
    ulong __address = 0;
};
template <class... Tags> using acceleration_structure SINCE(2.4) = __Structure<Tags...>;
typedef __Structure<> primitive_acceleration_structure SINCE(2.3);
typedef __Structure<instancing> instance_acceleration_structure SINCE(2.3);

struct __Hit {
    intersection_type type;
    __Primitive primitive;
    float distance;
    float2 weights;
    bool is_front;
};

// `Self` delays this until a source has a query.
template <class Self> struct __Traversal {
    enum { STARTED = 0x57a27ed };
    uint __state, __next, __mask;
    const __Scene* __scene;
    ray __ray;
    intersection_params __params;
    __Hit __candidate, __committed;

    void __start(ray given, ulong scene, uint mask, intersection_params params) {
        __state = STARTED, __next = 0, __mask = mask, __scene = (const __Scene*)scene, __ray = given, __params = params;
        __candidate.type = __committed.type = intersection_type::none;
        __runtime::check_query(scene && __scene->mark == __runtime::SCENE_MARK);
        __runtime::check_query(params.__forced == forced_opacity::none || params.__opacity == opacity_cull_mode::none);
    }

    bool __is_opaque() const { return __params.__forced == forced_opacity::opaque; }

    bool __meets_triangle(float3 origin) {
        float3 first = __candidate.primitive.corners[0], direction = __ray.direction;
        float3 u = float3(__candidate.primitive.corners[1]) - first, v = float3(__candidate.primitive.corners[2]) - first;
        float volume = dot(u, cross(direction, v));
        float3 from = origin - first;
        float2 weights = float2(dot(from, cross(direction, v)), dot(direction, cross(from, u))) / volume;
        float distance = dot(v, cross(from, u)) / volume;
        bool is_front = (volume > 0) == (__params.__front == winding::clockwise);
        __candidate.weights = weights, __candidate.distance = distance, __candidate.is_front = is_front;
        return __params.__faces != (is_front ? triangle_cull_mode::front : triangle_cull_mode::back) &&
               weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1 && distance > __ray.min_distance &&
               distance < __ray.max_distance;
    }

    bool __meets_box(float3 origin) const {
        float near = __ray.min_distance, far = __ray.max_distance;
        float3 direction = __ray.direction;
        float3 low = (float3(__candidate.primitive.corners[0]) - origin) / direction;
        float3 high = (float3(__candidate.primitive.corners[1]) - origin) / direction;
        for (int i = 0; i < 3; i++) {
            near = fmax(near, fmin(low.__lanes[i], high.__lanes[i]));
            far = fmin(far, fmax(low.__lanes[i], high.__lanes[i]));
        }
        return near <= far;
    }

    bool next() {
        __runtime::check_query(__state == STARTED);
        auto culled = __is_opaque() ? opacity_cull_mode::opaque : opacity_cull_mode::non_opaque;
        while (__next < __scene->count && __params.__opacity != culled) {
            __candidate.primitive = (&__scene->primitives[0])[__next++];
            __candidate.type = __candidate.primitive.type;
            if (!(__candidate.primitive.mask & __mask) || int(__params.__geometry) == int(__candidate.type)) continue;
            float3 origin = float3(__ray.origin) - float3(__candidate.primitive.offset);
            if (__candidate.type == intersection_type::bounding_box) {
                if (__meets_box(origin)) return true;
            } else if (__meets_triangle(origin)) {
                if (!__is_opaque()) return true;
                commit_triangle_intersection();
            }
        }
        __candidate.type = intersection_type::none;
        return false;
    }

    void abort() { __next = UINT_MAX; }

    void __commit(intersection_type type, float distance) {
        __runtime::check_query(__state == STARTED && __candidate.type == type);
        __committed = __candidate;
        __ray.max_distance = __committed.distance = distance;
        if (__params.__takes_any) abort();
    }
    void commit_triangle_intersection() { __commit(intersection_type::triangle, __candidate.distance); }
    void commit_bounding_box_intersection(float distance) { __commit(intersection_type::bounding_box, distance); }
};

#define TAGGED(Tag) __attribute__((enable_if(__has<Tag, Tags...>, "the query lacks the tag " #Tag)))
#define HIT(Result, name, gate, kind, ...)                                                                            \
    Result name() const gate {                                                                                        \
        __runtime::check_query(this->__state == this->STARTED && kind);                                               \
        return __VA_ARGS__;                                                                                           \
    }
#define ANY(hit) this->hit.type != intersection_type::none
#define ONLY(hit, wanted) this->hit.type == intersection_type::wanted
#define MOVED(offset) float4x3(float3(1, 0, 0), float3(0, 1, 0), float3(0, 0, 1), offset)
#define PROPERTIES(which, hit)                                                                                        \
    HIT(intersection_type, get_##which##_intersection_type, , true, this->hit.type)                                   \
    HIT(uint, get_##which##_instance_id, TAGGED(instancing), ANY(hit), this->hit.primitive.instance)                  \
    HIT(uint, get_##which##_user_instance_id, TAGGED(instancing), ANY(hit), this->hit.primitive.user_instance)        \
    HIT(uint, get_##which##_geometry_id, , ANY(hit), 0)                                                               \
    HIT(uint, get_##which##_primitive_id, , ANY(hit), this->hit.primitive.index)                                      \
    HIT(float2, get_##which##_triangle_barycentric_coord, TAGGED(triangle_data), ONLY(hit, triangle),                 \
        this->hit.weights)                                                                                            \
    HIT(bool, is_##which##_triangle_front_facing, TAGGED(triangle_data), ONLY(hit, triangle), this->hit.is_front)     \
    HIT(float3, get_##which##_ray_origin, , ANY(hit), float3(this->__ray.origin) - float3(this->hit.primitive.offset))\
    HIT(float3, get_##which##_ray_direction, , ANY(hit), this->__ray.direction)                                       \
    HIT(float4x3, get_##which##_object_to_world_transform, TAGGED(instancing), ANY(hit),                              \
        MOVED(float3(this->hit.primitive.offset)))                                                                    \
    HIT(float4x3, get_##which##_world_to_object_transform, TAGGED(instancing), ANY(hit),                              \
        MOVED(-float3(this->hit.primitive.offset)))

template <class... Tags> struct SINCE(2.4) intersection_query : __Traversal<__List<Tags...>> {
    typedef __List<Tags...> __Tags;
    static_assert(__has<__Tags, __List<>, __List<triangle_data>, __List<instancing>, __List<instancing, triangle_data>>,
                  "a query cannot have these tags");

    intersection_query() = default;
    template <class... Arguments> intersection_query(ray given, Arguments... arguments) { reset(given, arguments...); }
    intersection_query(const intersection_query&) = delete;
    void operator=(const intersection_query&) = delete;

    template <int = 0, bool Fits = !__has<instancing, Tags...>, REQUIRES(Fits)>
    void reset(ray given, __Structure<> scene, intersection_params params = intersection_params()) {
        this->__start(given, scene.__address, ~0u, params);
    }
    template <bool Fits = __has<instancing, Tags...>, REQUIRES(Fits)>
    void reset(ray given, __Structure<instancing> scene, uint mask = ~0u,
               intersection_params params = intersection_params()) {
        this->__start(given, scene.__address, mask, params);
    }

    HIT(float3, get_world_space_ray_origin, , true, this->__ray.origin)
    HIT(float3, get_world_space_ray_direction, , true, this->__ray.direction)
    HIT(float, get_ray_min_distance, , true, this->__ray.min_distance)
    HIT(intersection_params, get_intersection_params, , true, this->__params)
    HIT(float, get_candidate_triangle_distance, , ONLY(__candidate, triangle), this->__candidate.distance)
    HIT(bool, is_candidate_non_opaque_bounding_box, , ONLY(__candidate, bounding_box), !this->__is_opaque())
    HIT(float, get_committed_distance, , ANY(__committed), this->__committed.distance)
    PROPERTIES(candidate, __candidate)
    PROPERTIES(committed, __committed)
};

} // namespace raytracing
} // namespace metal

#undef TAGGED
#undef HIT
#undef ANY
#undef ONLY
#undef MOVED
#undef PROPERTIES
