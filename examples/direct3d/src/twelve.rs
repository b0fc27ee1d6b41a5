//! Draws the scene on Direct3D 12, which binds by register and space.

use std::mem::{self, ManuallyDrop};
use std::ptr;

use windows::Win32::Foundation::{HANDLE, RECT};
use windows::Win32::Graphics::Direct3D::*;
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::*;
use windows::core::{Interface, Result, s};

use crate::bytecode::bytes;
use crate::{Scene, TEXEL, lit};

const FORMAT: DXGI_FORMAT = DXGI_FORMAT_R8G8B8A8_UNORM;
const ONE_SAMPLE: DXGI_SAMPLE_DESC = DXGI_SAMPLE_DESC { Count: 1, Quality: 0 };

/// The parameters are the camera, the push constants, and a table each for the texture and its sampler.
unsafe fn root_signature(device: &ID3D12Device) -> Result<ID3D12RootSignature> {
    let camera =
        D3D12_ROOT_DESCRIPTOR { ShaderRegister: lit::d3d12_register::CAMERA, RegisterSpace: lit::d3d12_space::CAMERA };
    let push = D3D12_ROOT_CONSTANTS {
        ShaderRegister: lit::d3d12_register::PUSH,
        RegisterSpace: lit::d3d12_space::PUSH,
        Num32BitValues: lit::REFLECTION.resource("Push").unwrap().root_constants().unwrap(),
    };
    let albedo = D3D12_DESCRIPTOR_RANGE {
        RangeType: D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
        NumDescriptors: 1,
        BaseShaderRegister: lit::d3d12_register::ALBEDO,
        RegisterSpace: lit::d3d12_space::ALBEDO,
        OffsetInDescriptorsFromTableStart: 0,
    };
    let sampler = D3D12_DESCRIPTOR_RANGE {
        RangeType: D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER,
        BaseShaderRegister: lit::d3d12_sampler_register::ALBEDO,
        ..albedo
    };

    let table = |range| D3D12_ROOT_DESCRIPTOR_TABLE { NumDescriptorRanges: 1, pDescriptorRanges: range };
    let parameters = [
        (D3D12_ROOT_PARAMETER_TYPE_CBV, D3D12_ROOT_PARAMETER_0 { Descriptor: camera }),
        (D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, D3D12_ROOT_PARAMETER_0 { Constants: push }),
        (D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, D3D12_ROOT_PARAMETER_0 { DescriptorTable: table(&albedo) }),
        (D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, D3D12_ROOT_PARAMETER_0 { DescriptorTable: table(&sampler) }),
    ];
    let parameters = parameters.map(|(kind, value)| D3D12_ROOT_PARAMETER {
        ParameterType: kind,
        Anonymous: value,
        ShaderVisibility: D3D12_SHADER_VISIBILITY_ALL,
    });
    let description = D3D12_ROOT_SIGNATURE_DESC {
        NumParameters: parameters.len() as u32,
        pParameters: parameters.as_ptr(),
        Flags: D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT,
        ..Default::default()
    };
    let mut blob = None;
    D3D12SerializeRootSignature(&description, D3D_ROOT_SIGNATURE_VERSION_1, &mut blob, None)?;
    device.CreateRootSignature(0, bytes(&blob.unwrap()))
}

/// Descriptions hold interfaces without owning them.
unsafe fn lent<T: Interface>(object: &T) -> ManuallyDrop<Option<T>> {
    mem::transmute_copy(object)
}

unsafe fn pipeline(
    device: &ID3D12Device,
    signature: &ID3D12RootSignature,
    scene: &Scene,
) -> Result<ID3D12PipelineState> {
    let code =
        |code: &[u8]| D3D12_SHADER_BYTECODE { pShaderBytecode: code.as_ptr().cast(), BytecodeLength: code.len() };
    let position = D3D12_INPUT_ELEMENT_DESC {
        SemanticName: s!("TEXCOORD"),
        SemanticIndex: lit::vertex::location::POSITION,
        Format: DXGI_FORMAT_R32G32_FLOAT,
        ..Default::default()
    };
    let mut description = D3D12_GRAPHICS_PIPELINE_STATE_DESC {
        pRootSignature: lent(signature),
        VS: code(&scene.vertex),
        PS: code(&scene.fragment),
        InputLayout: D3D12_INPUT_LAYOUT_DESC { pInputElementDescs: &position, NumElements: 1 },
        PrimitiveTopologyType: D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        NumRenderTargets: 1,
        SampleDesc: ONE_SAMPLE,
        SampleMask: u32::MAX,
        ..Default::default()
    };
    description.RasterizerState.FillMode = D3D12_FILL_MODE_SOLID;
    description.RasterizerState.CullMode = D3D12_CULL_MODE_NONE;
    description.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL.0 as u8;
    description.RTVFormats[0] = FORMAT;
    device.CreateGraphicsPipelineState(&description)
}

unsafe fn resource(
    device: &ID3D12Device,
    heap: D3D12_HEAP_TYPE,
    shape: D3D12_RESOURCE_DESC,
    state: D3D12_RESOURCE_STATES,
) -> Result<ID3D12Resource> {
    let heap = D3D12_HEAP_PROPERTIES { Type: heap, ..Default::default() };
    let shape = D3D12_RESOURCE_DESC { Height: 1, DepthOrArraySize: 1, MipLevels: 1, SampleDesc: ONE_SAMPLE, ..shape };
    let mut resource = None;
    device.CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &shape, state, None, &mut resource)?;
    Ok(resource.unwrap())
}

/// A buffer of 256 bytes that the CPU writes or reads, and where it is mapped.
unsafe fn buffer(device: &ID3D12Device, heap: D3D12_HEAP_TYPE) -> Result<(ID3D12Resource, *mut u8)> {
    let shape = D3D12_RESOURCE_DESC {
        Dimension: D3D12_RESOURCE_DIMENSION_BUFFER,
        Width: 256,
        Layout: D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
        ..Default::default()
    };
    let state =
        if heap == D3D12_HEAP_TYPE_UPLOAD { D3D12_RESOURCE_STATE_GENERIC_READ } else { D3D12_RESOURCE_STATE_COPY_DEST };
    let buffer = resource(device, heap, shape, state)?;
    let mut start = ptr::null_mut();
    buffer.Map(0, None, Some(&mut start))?;
    Ok((buffer, start.cast()))
}

unsafe fn upload(device: &ID3D12Device, bytes: &[u8]) -> Result<ID3D12Resource> {
    let (buffer, start) = buffer(device, D3D12_HEAP_TYPE_UPLOAD)?;
    start.copy_from(bytes.as_ptr(), bytes.len());
    Ok(buffer)
}

/// A texture of one texel.
unsafe fn texture(device: &ID3D12Device, state: D3D12_RESOURCE_STATES) -> Result<ID3D12Resource> {
    let shape = D3D12_RESOURCE_DESC {
        Dimension: D3D12_RESOURCE_DIMENSION_TEXTURE2D,
        Width: 1,
        Format: FORMAT,
        Flags: D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
        ..Default::default()
    };
    resource(device, D3D12_HEAP_TYPE_DEFAULT, shape, state)
}

/// The texel of a texture, or the start of a buffer, as an end of a copy.
unsafe fn texel(resource: &ID3D12Resource) -> D3D12_TEXTURE_COPY_LOCATION {
    let mut location = D3D12_TEXTURE_COPY_LOCATION { pResource: lent(resource), ..Default::default() };
    if resource.GetDesc().Dimension == D3D12_RESOURCE_DIMENSION_BUFFER {
        location.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT;
        location.Anonymous.PlacedFootprint.Footprint =
            D3D12_SUBRESOURCE_FOOTPRINT { Format: FORMAT, Width: 1, Height: 1, Depth: 1, RowPitch: 256 };
    }
    location
}

unsafe fn transition(
    list: &ID3D12GraphicsCommandList,
    resource: &ID3D12Resource,
    [before, after]: [D3D12_RESOURCE_STATES; 2],
) {
    let change = D3D12_RESOURCE_TRANSITION_BARRIER {
        pResource: lent(resource),
        Subresource: 0,
        StateBefore: before,
        StateAfter: after,
    };
    list.ResourceBarrier(&[D3D12_RESOURCE_BARRIER {
        Anonymous: D3D12_RESOURCE_BARRIER_0 { Transition: ManuallyDrop::new(change) },
        ..Default::default()
    }]);
}

unsafe fn heap(
    device: &ID3D12Device,
    kind: D3D12_DESCRIPTOR_HEAP_TYPE,
    flags: D3D12_DESCRIPTOR_HEAP_FLAGS,
) -> Result<ID3D12DescriptorHeap> {
    device.CreateDescriptorHeap(&D3D12_DESCRIPTOR_HEAP_DESC {
        Type: kind,
        NumDescriptors: 1,
        Flags: flags,
        NodeMask: 0,
    })
}

unsafe fn finish(device: &ID3D12Device, list: &ID3D12GraphicsCommandList) -> Result<()> {
    let queue: ID3D12CommandQueue = device.CreateCommandQueue(&D3D12_COMMAND_QUEUE_DESC::default())?;
    let fence: ID3D12Fence = device.CreateFence(0, D3D12_FENCE_FLAG_NONE)?;
    list.Close()?;
    queue.ExecuteCommandLists(&[Some(list.cast()?)]);
    queue.Signal(&fence, 1)?;
    // Without an event, the call itself waits.
    fence.SetEventOnCompletion(1, HANDLE::default())
}

pub unsafe fn draw(scene: &Scene) -> Result<[u8; 4]> {
    let mut device = None;
    D3D12CreateDevice(None, D3D_FEATURE_LEVEL_11_0, &mut device)?;
    let device: &ID3D12Device = &device.unwrap();
    let signature = root_signature(device)?;
    let pipeline = pipeline(device, &signature, scene)?;
    let allocator: ID3D12CommandAllocator = device.CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT)?;
    let list: ID3D12GraphicsCommandList =
        device.CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, &allocator, &pipeline)?;

    let texels = upload(device, &TEXEL)?;
    let albedo = texture(device, D3D12_RESOURCE_STATE_COPY_DEST)?;
    let views = heap(device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE)?;
    device.CreateShaderResourceView(&albedo, None, views.GetCPUDescriptorHandleForHeapStart());
    list.CopyTextureRegion(&texel(&albedo), 0, 0, 0, &texel(&texels), None);
    transition(&list, &albedo, [D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE]);

    let wrap = D3D12_TEXTURE_ADDRESS_MODE_WRAP;
    let rules = D3D12_SAMPLER_DESC { AddressU: wrap, AddressV: wrap, AddressW: wrap, ..Default::default() };
    let samplers = heap(device, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE)?;
    device.CreateSampler(&rules, samplers.GetCPUDescriptorHandleForHeapStart());

    let camera = upload(device, scene.camera.as_bytes())?;
    let push = scene.push.as_bytes();
    list.SetDescriptorHeaps(&[Some(views.clone()), Some(samplers.clone())]);
    list.SetGraphicsRootSignature(&signature);
    list.SetGraphicsRootConstantBufferView(0, camera.GetGPUVirtualAddress());
    list.SetGraphicsRoot32BitConstants(1, push.len() as u32 / 4, push.as_ptr().cast(), 0);
    list.SetGraphicsRootDescriptorTable(2, views.GetGPUDescriptorHandleForHeapStart());
    list.SetGraphicsRootDescriptorTable(3, samplers.GetGPUDescriptorHandleForHeapStart());

    let target = texture(device, D3D12_RESOURCE_STATE_RENDER_TARGET)?;
    let targets = heap(device, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, D3D12_DESCRIPTOR_HEAP_FLAG_NONE)?;
    let corners = upload(device, &scene.corners)?;
    let vertices =
        D3D12_VERTEX_BUFFER_VIEW { BufferLocation: corners.GetGPUVirtualAddress(), SizeInBytes: 24, StrideInBytes: 8 };
    device.CreateRenderTargetView(&target, None, targets.GetCPUDescriptorHandleForHeapStart());
    list.OMSetRenderTargets(1, Some(&targets.GetCPUDescriptorHandleForHeapStart()), false, None);
    list.RSSetViewports(&[D3D12_VIEWPORT { Width: 1.0, Height: 1.0, MaxDepth: 1.0, ..Default::default() }]);
    list.RSSetScissorRects(&[RECT { left: 0, top: 0, right: 1, bottom: 1 }]);
    list.IASetVertexBuffers(0, Some(&[vertices]));
    list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    list.DrawInstanced(3, 1, 0, 0);

    let (copy, pixel) = buffer(device, D3D12_HEAP_TYPE_READBACK)?;
    transition(&list, &target, [D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE]);
    list.CopyTextureRegion(&texel(&copy), 0, 0, 0, &texel(&target), None);
    finish(device, &list)?;
    Ok(pixel.cast::<[u8; 4]>().read())
}
