//! Draws the scene on Direct3D 11, which binds by slot.

use windows::Win32::Foundation::HMODULE;
use windows::Win32::Graphics::Direct3D::*;
use windows::Win32::Graphics::Direct3D11::*;
use windows::Win32::Graphics::Dxgi::Common::*;
use windows::core::{Result, s};

use crate::{Scene, TEXEL, lit};

/// Gives what a call puts in its last argument.
fn created<T>(create: impl FnOnce(Option<*mut Option<T>>) -> Result<()>) -> Result<T> {
    let mut object = None;
    create(Some(&mut object)).map(|()| object.unwrap())
}

/// A constant buffer has a multiple of 16 bytes.
unsafe fn buffer(device: &ID3D11Device, kind: D3D11_BIND_FLAG, bytes: &[u8]) -> Result<Option<ID3D11Buffer>> {
    let mut bytes = bytes.to_vec();
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    let size = D3D11_BUFFER_DESC { ByteWidth: bytes.len() as u32, BindFlags: kind.0 as u32, ..Default::default() };
    let contents = D3D11_SUBRESOURCE_DATA { pSysMem: bytes.as_ptr().cast(), ..Default::default() };
    created(|buffer| device.CreateBuffer(&size, Some(&contents), buffer)).map(Some)
}

/// A texture of one texel. One that is not bound is for the CPU to read.
unsafe fn texture(device: &ID3D11Device, kind: Option<D3D11_BIND_FLAG>, texel: [u8; 4]) -> Result<ID3D11Texture2D> {
    let shape = D3D11_TEXTURE2D_DESC {
        Width: 1,
        Height: 1,
        MipLevels: 1,
        ArraySize: 1,
        Format: DXGI_FORMAT_R8G8B8A8_UNORM,
        SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
        Usage: kind.map_or(D3D11_USAGE_STAGING, |_| D3D11_USAGE_DEFAULT),
        BindFlags: kind.map_or(0, |kind| kind.0 as u32),
        CPUAccessFlags: kind.map_or(D3D11_CPU_ACCESS_READ.0 as u32, |_| 0),
        MiscFlags: 0,
    };
    let contents = D3D11_SUBRESOURCE_DATA { pSysMem: texel.as_ptr().cast(), SysMemPitch: 4, SysMemSlicePitch: 4 };
    created(|texture| device.CreateTexture2D(&shape, Some(&contents), texture))
}

unsafe fn set_shaders(device: &ID3D11Device, context: &ID3D11DeviceContext, scene: &Scene) -> Result<()> {
    let Scene { vertex, fragment, .. } = scene;
    let position = D3D11_INPUT_ELEMENT_DESC {
        SemanticName: s!("TEXCOORD"),
        SemanticIndex: lit::vertex::location::POSITION,
        Format: DXGI_FORMAT_R32G32_FLOAT,
        ..Default::default()
    };
    context.IASetInputLayout(&created(|layout| device.CreateInputLayout(&[position], vertex, layout))?);
    context.VSSetShader(&created(|shader| device.CreateVertexShader(vertex, None, shader))?, None);
    context.PSSetShader(&created(|shader| device.CreatePixelShader(fragment, None, shader))?, None);
    Ok(())
}

unsafe fn bind(device: &ID3D11Device, context: &ID3D11DeviceContext, scene: &Scene) -> Result<()> {
    let camera = buffer(device, D3D11_BIND_CONSTANT_BUFFER, scene.camera.as_bytes())?;
    let push = buffer(device, D3D11_BIND_CONSTANT_BUFFER, scene.push.as_bytes())?;
    let albedo = texture(device, Some(D3D11_BIND_SHADER_RESOURCE), TEXEL)?;
    let view = created(|view| device.CreateShaderResourceView(&albedo, None, view))?;
    let wrap = D3D11_TEXTURE_ADDRESS_WRAP;
    let rules = D3D11_SAMPLER_DESC { AddressU: wrap, AddressV: wrap, AddressW: wrap, ..Default::default() };
    let sampler = created(|sampler| device.CreateSamplerState(&rules, sampler))?;
    context.VSSetConstantBuffers(lit::d3d11_slot::CAMERA, Some(&[camera]));
    context.PSSetConstantBuffers(lit::d3d11_slot::PUSH, Some(&[push]));
    context.PSSetShaderResources(lit::d3d11_slot::ALBEDO, Some(&[Some(view)]));
    context.PSSetSamplers(lit::d3d11_sampler_slot::ALBEDO, Some(&[Some(sampler)]));
    Ok(())
}

pub unsafe fn draw(scene: &Scene) -> Result<[u8; 4]> {
    let device = created(|device| {
        let flags = D3D11_CREATE_DEVICE_FLAG(0);
        D3D11CreateDevice(
            None,
            D3D_DRIVER_TYPE_WARP,
            HMODULE::default(),
            flags,
            None,
            D3D11_SDK_VERSION,
            device,
            None,
            None,
        )
    })?;
    let context = device.GetImmediateContext()?;
    set_shaders(&device, &context, scene)?;
    bind(&device, &context, scene)?;

    let target = texture(&device, Some(D3D11_BIND_RENDER_TARGET), [0; 4])?;
    let view = created(|view| device.CreateRenderTargetView(&target, None, view))?;
    let corners = buffer(&device, D3D11_BIND_VERTEX_BUFFER, &scene.corners)?;
    let solid = D3D11_RASTERIZER_DESC { FillMode: D3D11_FILL_SOLID, CullMode: D3D11_CULL_NONE, ..Default::default() };
    context.OMSetRenderTargets(Some(&[Some(view)]), None);
    context.RSSetState(&created(|state| device.CreateRasterizerState(&solid, state))?);
    context.RSSetViewports(Some(&[D3D11_VIEWPORT { Width: 1.0, Height: 1.0, MaxDepth: 1.0, ..Default::default() }]));
    context.IASetVertexBuffers(0, 1, Some(&corners), Some(&8), Some(&0));
    context.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context.Draw(3, 0);

    let copy = texture(&device, None, [0; 4])?;
    let mut mapped = D3D11_MAPPED_SUBRESOURCE::default();
    context.CopyResource(&copy, &target);
    context.Map(&copy, 0, D3D11_MAP_READ, 0, Some(&mut mapped))?;
    Ok(mapped.pData.cast::<[u8; 4]>().read())
}
