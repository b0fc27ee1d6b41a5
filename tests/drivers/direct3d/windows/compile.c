// Answers the two requests of `compile.rs` with a `Compiled`.

#include <initguid.h>

#include "worker.h"
// It needs the types above.
#include <d3dcompiler.h>

// MinGW has no dxcapi.h. These are its interfaces, as far as they are called. Its blobs have the methods of `ID3DBlob`.
DEFINE_GUID(CLSID_Compiler, 0x73e22d93, 0xe6ce, 0x47f3, 0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0);
DEFINE_GUID(IID_Compiler, 0x228b4687, 0x5a6a, 0x4730, 0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54);
DEFINE_GUID(IID_Result, 0x58346cda, 0xdde7, 0x4497, 0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59);
DEFINE_GUID(CLSID_Container, 0xb9f54489, 0x55b8, 0x400c, 0xba, 0x3a, 0x16, 0x75, 0xe4, 0x72, 0x8b, 0x91);
DEFINE_GUID(IID_Container, 0xd2c21b26, 0x8350, 0x4bdc, 0x97, 0x6a, 0x33, 0x1c, 0xe6, 0xf4, 0xc5, 0x4c);
DEFINE_GUID(IID_Reflection, 0x5a58797d, 0xa72c, 0x478d, 0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e);

typedef struct {
    const void *start;
    size_t length;
    UINT encoding;
} Source;

typedef struct {
    void *of_unknown[3];
    HRESULT (*GetStatus)(void *self, HRESULT *status);
    HRESULT (*GetResult)(void *self, ID3DBlob **code);
    HRESULT (*GetErrorBuffer)(void *self, ID3DBlob **messages);
} **Result;

typedef struct {
    void *of_unknown[3];
    HRESULT (*Compile)(void *self, const Source *, const WCHAR **arguments, UINT32 count, void *includes, REFIID, Result *);
} **Compiler;

typedef struct {
    void *of_unknown[3];
    HRESULT (*Load)(void *self, ID3DBlob *container);
    void *of_parts[3];
    HRESULT (*FindFirstPartKind)(void *self, UINT32 kind, UINT32 *index);
    HRESULT (*GetPartReflection)(void *self, UINT32 index, REFIID, ID3D12ShaderReflection **);
} **Container;

typedef HRESULT (*Create)(REFCLSID, REFIID, void *object);
typedef HRESULT (*Reflect)(const void *code, SIZE_T length, REFIID, ID3D12ShaderReflection **);

// Puts the messages and the code, or fails with the messages.
static void put_outputs(HRESULT status, ID3DBlob *messages, ID3DBlob *code) {
    release_later(messages);
    release_later(code);
    size_t length = messages ? ID3D10Blob_GetBufferSize(messages) : 0;
    char *text = scratch(length + 1);
    if (length) memcpy(text, ID3D10Blob_GetBufferPointer(messages), length);
    if (FAILED(status)) fail("%s(the result is %08lx)", text, status);
    put_text(text);
    put_bytes(ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code));
}

void compile_with_fxc(void) {
    pD3DCompile compile = import("d3dcompiler_47.dll", "D3DCompile");
    Reflect reflect = import("d3dcompiler_47.dll", "D3DReflect");
    Bytes text = take_bytes();
    const char *profile = take_text();
    UINT flags = take_word();
    size_t count = take_count();
    D3D_SHADER_MACRO *defines = scratch((count + 1) * sizeof *defines);
    for (size_t at = 0; at < count; at++) {
        defines[at].Name = take_text();
        defines[at].Definition = take_text();
    }
    ID3DBlob *code = NULL;
    ID3DBlob *messages = NULL;
    HRESULT status = compile(text.start, text.length, "hlsl.hlsl", defines, NULL, "main", profile, flags, 0, &code, &messages);
    put_outputs(status, messages, code);
    ID3D12ShaderReflection *shader;
    CHECK(reflect(ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code), &IID_Reflection, &shader));
    put_reflection(shader);
}

// SPIR-V has none.
static ID3D12ShaderReflection *reflect_dxil(Create create, ID3DBlob *code) {
    if (memcmp(ID3D10Blob_GetBufferPointer(code), "DXBC", 4) != 0) return NULL;
    Container container;
    CHECK(create(&CLSID_Container, &IID_Container, &container));
    release_later(container);
    CHECK((*container)->Load(container, code));
    UINT32 part;
    CHECK((*container)->FindFirstPartKind(container, 'D' | 'X' << 8 | 'I' << 16 | 'L' << 24, &part));
    ID3D12ShaderReflection *shader;
    CHECK((*container)->GetPartReflection(container, part, &IID_Reflection, &shader));
    return shader;
}

void compile_with_dxc(void) {
    // Without the validator's library, the compiler would go on unvalidated by it.
    import("dxil.dll", "DxcCreateInstance");
    Create create = import("dxcompiler.dll", "DxcCreateInstance");
    static Compiler compiler;
    if (!compiler) CHECK(create(&CLSID_Compiler, &IID_Compiler, &compiler));
    Bytes text = take_bytes();
    size_t count = take_count();
    const WCHAR **arguments = scratch(count * sizeof *arguments);
    for (size_t at = 0; at < count; at++) {
        Bytes narrow = take_bytes();
        WCHAR *wide = scratch((narrow.length + 1) * sizeof *wide);
        MultiByteToWideChar(CP_UTF8, 0, narrow.start, narrow.length, wide, narrow.length);
        arguments[at] = wide;
    }
    Result result;
    CHECK((*compiler)->Compile(compiler, &(Source){text.start, text.length, CP_UTF8}, arguments, count, NULL, &IID_Result, &result));
    release_later(result);
    HRESULT status;
    ID3DBlob *code = NULL;
    ID3DBlob *messages = NULL;
    CHECK((*result)->GetStatus(result, &status));
    (*result)->GetResult(result, &code);
    (*result)->GetErrorBuffer(result, &messages);
    put_outputs(status, messages, code);
    put_reflection(reflect_dxil(create, code));
}
