// Runs the `Plan` of `eleven.rs` on Direct3D 11's software device, and answers with the bytes of what it wrote.

#include "worker.h"

enum Stage { VERTEX, HULL, DOMAIN, GEOMETRY, PIXEL, COMPUTE, STAGES };
enum Role { CONSTANTS, READ, WRITTEN, VERTICES, TARGET, DEPTH };

typedef struct {
    enum Role role;
    UINT slot;
    // A bit for each stage that it is bound to.
    UINT stages;
    // `BUFFEREX` is a buffer of plain bytes.
    D3D11_SRV_DIMENSION shape;
    DXGI_FORMAT format;
    UINT texel_bytes;
    UINT width, height, depth, layers, levels;
    ID3D11Resource *object;
} Resource;

static ID3D11Device *device;
static ID3D11DeviceContext *context;

#define DEVICE(method, ...) CHECK(device->lpVtbl->method(device, __VA_ARGS__))
#define CONTEXT(method, ...) context->lpVtbl->method(context, ##__VA_ARGS__)
// Calls the method for each stage that has its bit in `stages`.
#define EACH_STAGE(stages, method, ...)                                   \
    do {                                                                  \
        if (stages & 1 << VERTEX) CONTEXT(VS##method, __VA_ARGS__);       \
        if (stages & 1 << HULL) CONTEXT(HS##method, __VA_ARGS__);         \
        if (stages & 1 << DOMAIN) CONTEXT(DS##method, __VA_ARGS__);       \
        if (stages & 1 << GEOMETRY) CONTEXT(GS##method, __VA_ARGS__);     \
        if (stages & 1 << PIXEL) CONTEXT(PS##method, __VA_ARGS__);        \
        if (stages & 1 << COMPUTE) CONTEXT(CS##method, __VA_ARGS__);      \
    } while (0)

static void open_device(void) {
    PFN_D3D11_CREATE_DEVICE create = import("d3d11.dll", "D3D11CreateDevice");
    D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_1, D3D_FEATURE_LEVEL_11_0};
    CHECK(create(NULL, D3D_DRIVER_TYPE_WARP, NULL, 0, levels, 2, D3D11_SDK_VERSION, &device, NULL, &context));
}

#define SET_SHADER(Name, prefix)                                              \
    do {                                                                      \
        ID3D11##Name##Shader *shader;                                         \
        DEVICE(Create##Name##Shader, code.start, code.length, NULL, &shader); \
        release_later(shader);                                                \
        CONTEXT(prefix##SetShader, shader, NULL, 0);                          \
    } while (0)

static void set_shader(enum Stage stage, Bytes code) {
    switch (stage) {
        case VERTEX: SET_SHADER(Vertex, VS); break;
        case HULL: SET_SHADER(Hull, HS); break;
        case DOMAIN: SET_SHADER(Domain, DS); break;
        case GEOMETRY: SET_SHADER(Geometry, GS); break;
        case PIXEL: SET_SHADER(Pixel, PS); break;
        default: SET_SHADER(Compute, CS);
    }
}

// Without `contents` it makes a copy for the CPU to read.
static ID3D11Resource *create(const Resource *r, const D3D11_SUBRESOURCE_DATA *contents) {
    static const UINT BINDS[] = {D3D11_BIND_CONSTANT_BUFFER, D3D11_BIND_SHADER_RESOURCE, D3D11_BIND_UNORDERED_ACCESS,
                                 D3D11_BIND_VERTEX_BUFFER,   D3D11_BIND_RENDER_TARGET,   D3D11_BIND_DEPTH_STENCIL};
    D3D11_USAGE usage = contents ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING;
    UINT bind = contents ? BINDS[r->role] : 0;
    UINT access = contents ? 0 : D3D11_CPU_ACCESS_READ;
    UINT misc = 0;
    DXGI_FORMAT format = r->format;
    if (format == DXGI_FORMAT_D32_FLOAT) {
        format = DXGI_FORMAT_R32_TYPELESS;
        if (contents) bind |= D3D11_BIND_DEPTH_STENCIL;
    }
    void *object;
    switch (r->shape) {
        case D3D11_SRV_DIMENSION_BUFFEREX:
            if (contents && (r->role == READ || r->role == WRITTEN)) misc = D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS;
            // fall through
        case D3D11_SRV_DIMENSION_BUFFER:
            DEVICE(CreateBuffer, (&(D3D11_BUFFER_DESC){r->width * r->texel_bytes, usage, bind, access, misc, 0}), contents, (void *)&object);
            break;
        case D3D11_SRV_DIMENSION_TEXTURE1D:
        case D3D11_SRV_DIMENSION_TEXTURE1DARRAY:
            DEVICE(CreateTexture1D, (&(D3D11_TEXTURE1D_DESC){r->width, r->levels, r->layers, format, usage, bind, access, 0}), contents, (void *)&object);
            break;
        case D3D11_SRV_DIMENSION_TEXTURE3D: {
            D3D11_TEXTURE3D_DESC volume = {r->width, r->height, r->depth, r->levels, format, usage, bind, access, 0};
            DEVICE(CreateTexture3D, &volume, contents, (void *)&object);
            break;
        }
        case D3D11_SRV_DIMENSION_TEXTURECUBE:
        case D3D11_SRV_DIMENSION_TEXTURECUBEARRAY:
            misc = D3D11_RESOURCE_MISC_TEXTURECUBE;
            // fall through
        default: {
            D3D11_TEXTURE2D_DESC flat = {r->width, r->height, r->levels, r->layers, format, {1, 0}, usage, bind, access, misc};
            DEVICE(CreateTexture2D, &flat, contents, (void *)&object);
        }
    }
    release_later(object);
    return object;
}

static Resource take_resource(void) {
    Resource r;
    UINT *fields[] = {&r.role, &r.slot, &r.stages, &r.shape, &r.format, &r.texel_bytes, &r.width, &r.height, &r.depth, &r.layers};
    for (size_t at = 0; at < ARRAYSIZE(fields); at++) *fields[at] = take_word();
    r.levels = take_count();
    D3D11_SUBRESOURCE_DATA *contents = scratch(r.levels * r.layers * sizeof *contents);
    for (UINT level = 0; level < r.levels; level++) {
        Bytes bytes = take_bytes();
        UINT row = max(r.width >> level, 1) * r.texel_bytes;
        UINT slice = max(r.height >> level, 1) * row;
        for (UINT layer = 0; layer < r.layers; layer++) {
            contents[layer * r.levels + level] = (D3D11_SUBRESOURCE_DATA){bytes.start + layer * slice, row, slice};
        }
    }
    r.object = create(&r, contents);
    return r;
}

static ID3D11ShaderResourceView *view_to_read(const Resource *r) {
    DXGI_FORMAT format = r->format == DXGI_FORMAT_D32_FLOAT ? DXGI_FORMAT_R32_FLOAT : r->format;
    D3D11_SHADER_RESOURCE_VIEW_DESC whole = {.Format = format, .ViewDimension = r->shape};
    switch (r->shape) {
        case D3D11_SRV_DIMENSION_BUFFER:
        case D3D11_SRV_DIMENSION_BUFFEREX: whole.BufferEx = (D3D11_BUFFEREX_SRV){0, r->width, D3D11_BUFFEREX_SRV_FLAG_RAW}; break;
        case D3D11_SRV_DIMENSION_TEXTURECUBEARRAY: whole.TextureCubeArray = (D3D11_TEXCUBE_ARRAY_SRV){0, r->levels, 0, r->layers / 6}; break;
        // Each other member of the union is the start of this one.
        default: whole.Texture2DArray = (D3D11_TEX2D_ARRAY_SRV){0, r->levels, 0, r->layers};
    }
    ID3D11ShaderResourceView *view;
    DEVICE(CreateShaderResourceView, r->object, &whole, &view);
    release_later(view);
    return view;
}

static ID3D11UnorderedAccessView *view_to_write(const Resource *r) {
    // The two enums agree on the shapes that both have.
    D3D11_UNORDERED_ACCESS_VIEW_DESC whole = {.Format = r->format, .ViewDimension = (D3D11_UAV_DIMENSION)r->shape};
    switch (r->shape) {
        case D3D11_SRV_DIMENSION_BUFFEREX:
            whole.ViewDimension = D3D11_UAV_DIMENSION_BUFFER;
            whole.Buffer = (D3D11_BUFFER_UAV){0, r->width, D3D11_BUFFER_UAV_FLAG_RAW};
            break;
        case D3D11_SRV_DIMENSION_BUFFER: whole.Buffer = (D3D11_BUFFER_UAV){0, r->width, 0}; break;
        default: whole.Texture2DArray = (D3D11_TEX2D_ARRAY_UAV){0, 0, r->layers * r->depth};
    }
    ID3D11UnorderedAccessView *view;
    DEVICE(CreateUnorderedAccessView, r->object, &whole, &view);
    release_later(view);
    return view;
}

static void bind_all(const Resource *resources, size_t count, BOOL is_dispatch) {
    ID3D11RenderTargetView *targets[D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT] = {0};
    ID3D11UnorderedAccessView *written[D3D11_1_UAV_SLOT_COUNT] = {0};
    ID3D11DepthStencilView *depth = NULL;
    UINT target_count = 0;
    UINT first_written = ARRAYSIZE(written);
    UINT written_end = 0;
    for (const Resource *r = resources; r < resources + count; r++) {
        ID3D11Buffer *buffer = (ID3D11Buffer *)r->object;
        switch (r->role) {
            case CONSTANTS: EACH_STAGE(r->stages, SetConstantBuffers, r->slot, 1, &buffer); break;
            case READ: {
                ID3D11ShaderResourceView *view = view_to_read(r);
                EACH_STAGE(r->stages, SetShaderResources, r->slot, 1, &view);
                break;
            }
            case WRITTEN:
                written[r->slot] = view_to_write(r);
                first_written = min(first_written, r->slot);
                written_end = max(written_end, r->slot + 1);
                break;
            case VERTICES: CONTEXT(IASetVertexBuffers, r->slot, 1, &buffer, &r->texel_bytes, &(UINT){0}); break;
            case TARGET:
                DEVICE(CreateRenderTargetView, r->object, NULL, &targets[target_count]);
                release_later(targets[target_count++]);
                break;
            case DEPTH: {
                D3D11_DEPTH_STENCIL_VIEW_DESC whole = {.Format = r->format, .ViewDimension = D3D11_DSV_DIMENSION_TEXTURE2D};
                DEVICE(CreateDepthStencilView, r->object, &whole, &depth);
                release_later(depth);
            }
        }
    }
    if (is_dispatch) {
        CONTEXT(CSSetUnorderedAccessViews, 0, written_end, written, NULL);
    } else if (written_end == 0) {
        CONTEXT(OMSetRenderTargets, target_count, targets, depth);
    } else {
        // Targets that the shader does not write give way.
        CONTEXT(OMSetRenderTargetsAndUnorderedAccessViews, min(target_count, first_written), targets, depth, first_written,
                written_end - first_written, written + first_written, NULL);
    }
}

static void take_sampler(void) {
    UINT slot = take_word();
    UINT stages = take_word();
    D3D11_SAMPLER_DESC rules = {.MaxAnisotropy = 1, .MinLOD = -D3D11_FLOAT32_MAX, .MaxLOD = D3D11_FLOAT32_MAX};
    rules.Filter = take_word();
    rules.AddressU = rules.AddressV = rules.AddressW = take_word();
    rules.ComparisonFunc = take_word();
    ID3D11SamplerState *sampler;
    DEVICE(CreateSamplerState, &rules, &sampler);
    release_later(sampler);
    EACH_STAGE(stages, SetSamplers, slot, 1, &sampler);
}

// Each attribute has the vertex buffer at its place in the list.
static void take_attributes(Bytes vertex_code) {
    size_t count = take_count();
    if (count == 0) return;
    D3D11_INPUT_ELEMENT_DESC *elements = scratch(count * sizeof *elements);
    for (size_t at = 0; at < count; at++) {
        elements[at].SemanticName = take_text();
        elements[at].SemanticIndex = take_word();
        elements[at].Format = take_word();
        elements[at].InputSlot = at;
    }
    ID3D11InputLayout *layout;
    DEVICE(CreateInputLayout, elements, count, vertex_code.start, vertex_code.length, &layout);
    release_later(layout);
    CONTEXT(IASetInputLayout, layout);
}

static void blend_with_two_sources(void) {
    D3D11_BLEND_DESC rules = {.RenderTarget[0] = {TRUE, D3D11_BLEND_ONE, D3D11_BLEND_SRC1_COLOR, D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE,
                                                  D3D11_BLEND_SRC1_ALPHA, D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}};
    ID3D11BlendState *blend;
    DEVICE(CreateBlendState, &rules, &blend);
    release_later(blend);
    CONTEXT(OMSetBlendState, blend, NULL, ~0u);
}

// The default depth test is "less".
static void take_draw(Bytes vertex_code) {
    take_attributes(vertex_code);
    CONTEXT(IASetPrimitiveTopology, take_word());
    D3D11_VIEWPORT viewport = {.MaxDepth = 1};
    viewport.Width = take_word();
    viewport.Height = take_word();
    CONTEXT(RSSetViewports, 1, &viewport);
    D3D11_RASTERIZER_DESC rules = {.FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .FrontCounterClockwise = TRUE, .DepthClipEnable = TRUE};
    ID3D11RasterizerState *rasterizer;
    DEVICE(CreateRasterizerState, &rules, &rasterizer);
    release_later(rasterizer);
    CONTEXT(RSSetState, rasterizer);
    if (take_word()) blend_with_two_sources();
}

// Puts the first level: layer by layer, row by row.
static void put_contents(const Resource *r) {
    ID3D11Resource *copy = create(r, NULL);
    CONTEXT(CopyResource, copy, r->object);
    size_t row = r->width * r->texel_bytes;
    char *start = scratch(row * r->height * r->depth * r->layers);
    char *end = start;
    for (UINT layer = 0; layer < r->layers; layer++) {
        D3D11_MAPPED_SUBRESOURCE mapped;
        CHECK(CONTEXT(Map, copy, layer * r->levels, D3D11_MAP_READ, 0, &mapped));
        for (UINT at = 0; at < r->height * r->depth; at++, end += row) {
            memcpy(end, (char *)mapped.pData + at / r->height * mapped.DepthPitch + at % r->height * mapped.RowPitch, row);
        }
        CONTEXT(Unmap, copy, layer * r->levels);
    }
    put_bytes(start, end - start);
}

void run_on_device(void) {
    if (!device) open_device();
    CONTEXT(ClearState);
    Bytes codes[STAGES];
    for (enum Stage stage = 0; stage < STAGES; stage++) {
        codes[stage] = take_bytes();
        if (codes[stage].length) set_shader(stage, codes[stage]);
    }
    BOOL is_dispatch = codes[COMPUTE].length != 0;
    size_t count = take_count();
    Resource *resources = scratch(count * sizeof *resources);
    for (size_t at = 0; at < count; at++) resources[at] = take_resource();
    bind_all(resources, count, is_dispatch);
    for (size_t samplers = take_count(); samplers > 0; samplers--) take_sampler();
    UINT counts[4];
    for (size_t at = 0; at < ARRAYSIZE(counts); at++) counts[at] = take_word();
    if (is_dispatch) {
        CONTEXT(Dispatch, counts[0], counts[1], counts[2]);
    } else {
        take_draw(codes[VERTEX]);
        CONTEXT(DrawInstanced, counts[0], counts[1], counts[2], counts[3]);
    }
    put_count(count);
    for (const Resource *r = resources; r < resources + count; r++) {
        if (r->role == WRITTEN || r->role == TARGET || r->role == DEPTH) put_contents(r); else put_count(0);
    }
}
