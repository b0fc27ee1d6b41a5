//! The judges themselves, on HLSL that is written by hand: each of their checks can fail.

use shadebake_tests::Stage;
use shadebake_tests::direct3d::{Compilation, check_links};

/// A model of FXC's and one of DXC's.
const MODELS: [&str; 2] = ["5_0", "6_0"];

#[track_caller]
fn assert_fails<T>(result: Result<T, String>, expected: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no failure with {expected:?}"));
    assert!(message.contains(expected), "{message}");
}

fn pixel(body: &str, model: &str) -> Compilation {
    Compilation::new(&format!("float4 main(float4 a : TEXCOORD0) : SV_Target {{ {body} }}"), &format!("ps_{model}"))
}

#[test]
fn an_error_fails_and_the_worker_goes_on() {
    for model in MODELS {
        assert_fails(pixel("return mix(a, a, a);", model).compile(), "mix");
        assert!(pixel("return a;", model).compile_cleanly().unwrap().code.starts_with(b"DXBC"));
    }
}

#[test]
fn fxc_is_microsofts_own() {
    // Only FXC's analysis of flow finds this, and it names its own code.
    let text = "RWByteAddressBuffer o : register(u0);
        [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) { o.Store(0, id); }";
    assert_fails(Compilation::new(text, "cs_5_0").compile(), "X3694: race condition");
}

#[test]
fn dxc_validates_and_signs() {
    let text = "groupshared float4 s[4096]; RWByteAddressBuffer o : register(u0);
        [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) { s[id] = id; o.Store(0, s[o.Load(0)].x); }";
    assert_fails(Compilation::new(text, "cs_6_0").compile(), "validation errors");
    assert_ne!(pixel("return a;", "6_0").compile().unwrap().code[4..20], [0; 16]);
}

#[test]
fn a_warning_fails_unless_it_is_about_the_authors_code() {
    for model in MODELS {
        let truncates = pixel("float2 b = a; return b.xyxy;", model);
        assert!(truncates.compile().is_ok());
        assert_fails(truncates.compile_cleanly(), "truncation");
    }
    let power = pixel("return pow(a, a.yzwx);", "5_0").compile_cleanly().unwrap();
    assert!(power.messages.contains("X3571"));
}

#[test]
fn stages_link_by_semantic_register_and_type() {
    let vertex =
        "void main(out float4 a : TEXCOORD0, out float4 b : TEXCOORD1, out float4 p : SV_Position) { a = b = p = 1; }";
    for model in MODELS {
        let link = |inputs: &str| {
            let fragment = format!("float4 main({inputs}) : SV_Target {{ return a + b; }}");
            let earlier = Compilation::new(vertex, &format!("vs_{model}")).compile()?;
            let later = Compilation::new(&fragment, &format!("ps_{model}")).compile()?;
            check_links(&[(Stage::Fragment, later.reflected()), (Stage::Vertex, earlier.reflected())])
        };
        assert_eq!(link("float4 a : TEXCOORD0, float4 b : TEXCOORD1, bool front : SV_IsFrontFace"), Ok(()));
        assert_fails(link("float4 b : TEXCOORD1, float4 a : TEXCOORD0"), "another register");
        assert_fails(link("float4 a : TEXCOORD0, float4 b : TEXCOORD2"), "is no output");
        assert_fails(link("float4 a : TEXCOORD0, nointerpolation int4 b : TEXCOORD1"), "another type");
    }
}
