// Puts what a compiler says of its bytecode, as the `Reflected` of `reflected.rs`.

#include "worker.h"

#define CALL(object, method, ...) (object)->lpVtbl->method(object, ##__VA_ARGS__)

typedef HRESULT (*Describe)(ID3D12ShaderReflection *, UINT, D3D12_SIGNATURE_PARAMETER_DESC *);

static void put_signature(ID3D12ShaderReflection *shader, Describe describe, UINT count) {
    put_count(count);
    for (UINT at = 0; at < count; at++) {
        D3D12_SIGNATURE_PARAMETER_DESC element;
        CHECK(describe(shader, at, &element));
        put_text(element.SemanticName);
        put_word(element.SemanticIndex);
        put_word(element.Register);
        put_word(element.Mask);
        put_word(element.ReadWriteMask);
        put_word(element.ComponentType);
        put_word(element.Stream);
    }
}

static void put_binding(ID3D12ShaderReflection *shader, UINT at) {
    D3D12_SHADER_INPUT_BIND_DESC binding;
    CHECK(CALL(shader, GetResourceBindingDesc, at, &binding));
    put_text(binding.Name);
    put_word(binding.Type);
    put_word(binding.BindPoint);
    put_word(binding.BindCount);
    put_word(binding.Space);
}

// The type of a struct's member has its offset, and that of a variable has 0.
static void put_field(const char *name, UINT offset, ID3D12ShaderReflectionType *type) {
    D3D12_SHADER_TYPE_DESC shape;
    CHECK(CALL(type, GetDesc, &shape));
    put_text(name);
    put_word(offset + shape.Offset);
    put_word(shape.Class);
    put_word(shape.Type);
    put_word(shape.Rows);
    put_word(shape.Columns);
    put_word(shape.Elements);
    put_count(shape.Members);
    for (UINT at = 0; at < shape.Members; at++) {
        put_field(CALL(type, GetMemberTypeName, at), 0, CALL(type, GetMemberTypeByIndex, at));
    }
}

static void put_buffer(ID3D12ShaderReflectionConstantBuffer *buffer) {
    D3D12_SHADER_BUFFER_DESC whole;
    CHECK(CALL(buffer, GetDesc, &whole));
    put_text(whole.Name);
    put_word(whole.Size);
    put_count(whole.Variables);
    for (UINT at = 0; at < whole.Variables; at++) {
        ID3D12ShaderReflectionVariable *variable = CALL(buffer, GetVariableByIndex, at);
        D3D12_SHADER_VARIABLE_DESC own;
        CHECK(CALL(variable, GetDesc, &own));
        put_field(own.Name, own.StartOffset, CALL(variable, GetType));
    }
}

void put_reflection(ID3D12ShaderReflection *shader) {
    put_count(shader != NULL);
    if (!shader) return;
    release_later(shader);
    D3D12_SHADER_DESC counts;
    CHECK(CALL(shader, GetDesc, &counts));
    put_word(CALL(shader, GetRequiresFlags));
    put_signature(shader, shader->lpVtbl->GetInputParameterDesc, counts.InputParameters);
    put_signature(shader, shader->lpVtbl->GetOutputParameterDesc, counts.OutputParameters);
    put_signature(shader, shader->lpVtbl->GetPatchConstantParameterDesc, counts.PatchConstantParameters);
    put_count(counts.BoundResources);
    for (UINT at = 0; at < counts.BoundResources; at++) put_binding(shader, at);
    put_count(counts.ConstantBuffers);
    for (UINT at = 0; at < counts.ConstantBuffers; at++) put_buffer(CALL(shader, GetConstantBufferByIndex, at));
}
