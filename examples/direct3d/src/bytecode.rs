//! From HLSL to the bytecode that Direct3D takes.

use std::ffi::CString;
use std::slice;

use shadebake::{Shader, ShaderModel};
use windows::Win32::Graphics::Direct3D::Dxc::*;
use windows::Win32::Graphics::Direct3D::Fxc::*;
use windows::Win32::Graphics::Direct3D::ID3DBlob;
use windows::core::{Error, HSTRING, Interface, PCSTR, PCWSTR, Result, s};

pub fn compile(shader: &Shader, model: ShaderModel, constants: &[(&str, &str)]) -> Result<Vec<u8>> {
    let defines = constants.iter().map(|(name, value)| format!("#define {name} {value}\n"));
    let text = String::from_iter(defines) + shader.hlsl(model);
    let profile = shader.reflection().hlsl_profile(model).unwrap();
    let arguments = Vec::from_iter(shader.reflection().hlsl_arguments(model));
    unsafe { if model.is_dxil() { dxc(&text, profile, &arguments) } else { fxc(&text, profile, &arguments) } }
}

unsafe fn fxc(text: &str, profile: &str, arguments: &[&str]) -> Result<Vec<u8>> {
    let flags = arguments.iter().fold(0, |flags, &argument| match argument {
        "/Gis" => flags | D3DCOMPILE_IEEE_STRICTNESS,
        "/enable_unbounded_descriptor_tables" => flags | D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES,
        _ => panic!("no flag for {argument}"),
    });
    let profile = CString::new(profile).unwrap();
    let profile = PCSTR(profile.as_ptr().cast());
    let source = text.as_ptr().cast();
    let mut code = None;
    let mut errors = None;
    D3DCompile(source, text.len(), None, None, None, s!("main"), profile, flags, 0, &mut code, Some(&mut errors))
        .map_err(|error| errors.map_or(error.clone(), |errors| Error::new(error.code(), message(&errors))))?;
    Ok(bytes(&code.unwrap()).to_vec())
}

unsafe fn dxc(text: &str, profile: &str, arguments: &[&str]) -> Result<Vec<u8>> {
    let compiler: IDxcCompiler3 = DxcCreateInstance(&CLSID_DxcCompiler)?;
    let arguments = Vec::from_iter(["-T", profile].iter().chain(arguments).map(|&word| HSTRING::from(word)));
    let arguments = Vec::from_iter(arguments.iter().map(|word| PCWSTR(word.as_ptr())));
    let source = DxcBuffer { Ptr: text.as_ptr().cast(), Size: text.len(), Encoding: DXC_CP_UTF8.0 };
    let result: IDxcResult = compiler.Compile(&source, Some(&arguments), None)?;
    match result.GetStatus()? {
        status if status.is_err() => Err(Error::new(status, message(&result.GetErrorBuffer()?.cast()?))),
        _ => Ok(bytes(&result.GetResult()?.cast()?).to_vec()),
    }
}

pub unsafe fn bytes(blob: &ID3DBlob) -> &[u8] {
    slice::from_raw_parts(blob.GetBufferPointer().cast(), blob.GetBufferSize())
}

unsafe fn message(blob: &ID3DBlob) -> String {
    String::from_utf8_lossy(bytes(blob)).into_owned()
}
