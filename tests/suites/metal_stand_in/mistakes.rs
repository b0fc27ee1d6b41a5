//! Each case is a text with a gap `@`, a right filling, a wrong one, and a part of the message for the wrong one.

use shadebake_tests::metal::{MetalVersion, Source, check, check_all};

const HEAD: &str = "#include <metal_stdlib>
using namespace metal;
struct Data { float4 colour; float4x4 turn; packed_float3 tight; float amount; uint count; };
void edit(thread float& x) {}
void edit_pair(thread float2& x) {}
";

fn in_kernel(declarations: &str, statements: &str) -> String {
    format!(
        "{HEAD}{declarations}
        kernel void run(device Data& stored [[buffer(0)]], constant Data& fixed [[buffer(1)]],
                        texture2d<float> picture [[texture(0)]], depth2d<float> shadow [[texture(1)]],
                        texture1d<float> strip [[texture(2)]], sampler taps [[sampler(0)]]) {{
            threadgroup Data common;
            Data own;
            float4 f = 0.5;
            int4 i = 2;
            float2x2 m = float2x2(1.0);
            {statements}
        }}"
    )
}

fn refuses(cases: impl IntoIterator<Item = (String, &'static str, &'static str, &'static str)>) {
    let cases: Vec<_> = cases.into_iter().collect();
    let filled =
        |(text, right, wrong, _): &(String, &str, &str, &str)| [text.replace('@', right), text.replace('@', wrong)];
    let texts: Vec<String> = cases.iter().flat_map(filled).collect();
    let results = check_all(&texts.iter().map(|text| Source::new(text)).collect::<Vec<_>>());
    let mut faults = Vec::new();
    for ((text, right, wrong, expected), twins) in cases.iter().zip(results.chunks(2)) {
        let gap = text.lines().find(|line| line.contains('@')).unwrap().trim();
        match twins {
            [Err(message), _] => faults.push(format!("{gap}: `{right}` is refused: {message}")),
            [_, Err(message)] if message.lines().next().unwrap().contains(expected) => {}
            [_, other] => faults.push(format!("{gap}: `{wrong}` gives {other:?}, not `{expected}`")),
            _ => unreachable!(),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn refuses_statements(cases: &[(&str, &'static str, &'static str, &'static str)]) {
    refuses(cases.iter().map(|&(text, right, wrong, message)| (in_kernel("", text), right, wrong, message)));
}

#[test]
fn address_spaces_are_disjoint() {
    let spaces = [("device", "stored"), ("constant", "fixed"), ("threadgroup", "common"), ("thread", "own")];
    let mut cases = Vec::new();
    for (space, right) in spaces {
        for (_, wrong) in spaces.into_iter().filter(|&(other, _)| other != space) {
            let look = format!("void look(const {space} float4& x) {{}}");
            cases.push((in_kernel(&look, "look(@.colour);"), right, wrong, "no matching function"));
            cases.push((in_kernel(&look, "look(@.turn[1]);"), right, wrong, "no matching function"));
        }
    }
    refuses(cases);
}

#[test]
fn references_and_atomics() {
    refuses_statements(&[
        ("@.colour.y = 2.0;", "stored", "fixed", "not marked const"),
        ("(@ atomic_uint*)&stored.count;", "device", "threadgroup", "mismatching address spaces"),
        ("(device atomic_float*)&stored.@;", "amount", "colour[2]", "mismatching address spaces"),
        ("edit(@);", "own.amount", "f.z", "no matching function"),
        ("edit(@);", "own.amount", "f[2]", "no matching function"),
        ("edit(@);", "own.amount", "own.tight[2]", "no matching function"),
        ("edit_pair(@);", "m[1]", "f.zw", "no matching function"),
        ("modf(2.5, @);", "own.amount", "f.w", "no matching function"),
        ("thread float* p = &@;", "own.amount", "f.y", "address of property"),
        ("@ float& r = own.amount;", "thread", "", "must name its address space"),
        ("(@ char*)&own;", "thread", "", "must name its address space"),
        (
            "atomic_fetch_or_explicit(@&stored.count, 1u, memory_order_relaxed);",
            "(device atomic_uint*)",
            "",
            "no matching",
        ),
        (
            "atomic_load_explicit(@.count, memory_order_relaxed);",
            "(threadgroup atomic_uint*)&common",
            "(thread atomic_uint*)&own",
            "no matching function",
        ),
        ("atomic_load_explicit((device atomic_int*)&stored, memory_order_@);", "relaxed", "seq_cst", "no matching"),
    ]);
}

#[test]
fn vectors_and_matrices() {
    refuses_statements(&[
        ("f = @;", "float4(i)", "i", "no viable overloaded '='"),
        ("i = i - @(3);", "int4", "uint4", "invalid operands"),
        ("float2 x = @;", "f.zw", "f", "no viable conversion"),
        ("half4 x = @;", "half4(f)", "f", "no viable conversion"),
        ("float x = @;", "f.w", "f", "no viable conversion"),
        ("float2 x = float2(@);", "f.yx", "f", "no matching conversion"),
        ("if (@) {}", "any(f != f)", "f != f", "not contextually convertible"),
        ("@ x = f >= f;", "bool4", "int4", "no viable conversion"),
        ("float4(f.zw, @);", "1.0, 2.0", "1.0", "no matching constructor"),
        ("float4(f.yzw, @);", "1.0", "1.0, 2.0", "no matching constructor"),
        ("float4(@.xy, 1, 2);", "f", "i", "no matching constructor"),
        ("float2x2(@, f.xy);", "f.zw", "1.0, 2.0", "no matching constructor"),
        ("float3x3(@);", "2.0", "own.turn", "no matching conversion"),
        ("f.@ = float2(1);", "wx", "ww", "repeats a lane"),
        ("f.@;", "ba", "za", "no member named"),
        ("m[1].@;", "g", "b", "no member named"),
        ("i[@];", "3", "4", "no such lane"),
        ("own.amount@;", "", ".r", "not a structure"),
        ("@;", "i % 3", "f % 3", "invalid operands"),
        ("@++;", "i", "f", "only integer vectors"),
        ("@;", "m[0] != m[1]", "m != m", "invalid operands"),
        ("@ * m;", "f.xy", "f", "invalid operands"),
        ("m @ 2.0;", "*", "+", "invalid operands"),
        ("as_type<@>(i);", "float4", "float2", "no matching function"),
        ("int a[3], b[3] = {}; @;", "a[1] = b[1]", "a = b", "not assignable"),
    ]);
}

#[test]
fn the_library_is_metals_and_not_glsls() {
    refuses_statements(&[
        ("@(f, f);", "fmod", "mod", "undeclared identifier"),
        ("@(m);", "determinant", "inverse", "undeclared identifier"),
        ("@(f);", "cos", "degrees", "undeclared identifier"),
        ("@(f, f);", "atan2", "atan", "no matching function"),
        ("normalize(@);", "f", "own.amount", "ambiguous"),
        ("min(3u, @);", "4u", "4", "ambiguous"),
        ("sign(@);", "f", "i", "no matching function"),
        ("picture.@;", "read(uint2(1))", "write(f, uint2(1))", "no matching member function"),
        ("picture.read(@(1));", "ushort2", "int2", "no matching member function"),
        ("@.sample_compare(taps, f.xy, 0.5);", "shadow", "picture", "no member named"),
        ("float4 x = @.sample(taps, f.xy).xyzw;", "picture", "shadow", "not a structure"),
        ("picture.gather(taps, f.xy, int2(0), component(@));", "2", "i.x", "no matching member function"),
        ("strip.read(1u, @);", "0u", "own.count", "no matching member function"),
        ("strip.sample(taps, f.x@);", "", ", level(1)", "too many arguments"),
        ("simd_sum(@);", "i", "i > 0", "no matching function"),
        ("@ texture2d<float, access::read_write> image = {}; image.fence();", "", "const", "not marked const"),
        ("@(f);", "floor", "dfdx", "this stage cannot call `dfdx`"),
    ]);
}

#[test]
fn the_language_is_msl() {
    refuses_statements(&[
        ("@ x = 1;", "half", "double", "MSL has no `double`"),
        ("int @ = 1; @ += 1;", "local", "constant", "expected"),
        ("int @ = 1;", "pixel", "fragment", "`fragment` is a keyword"),
        ("if @ (true) {}", "", "constexpr", "before C++17"),
        ("@ int x = 1;", "const", "static", "cannot be `static`"),
        ("threadgroup @ x[4];", "ushort", "bool", "a `bool` in a `threadgroup` variable"),
        ("threadgroup int x@;", "", " = 0", "cannot have an initializer"),
        ("struct Pair { int a, b; }; Pair x = {1, @};", "i.x", "f.x", "cannot be narrowed"),
        ("int a[@];", "1", "0", "zero size arrays"),
        ("{ @", "}", "", "has no partner"),
    ]);
    refuses([
        (
            in_kernel("constant int SIZE [[function_constant(4)]];", "int a[@];"),
            "3",
            "SIZE",
            "not a constant expression",
        ),
        (in_kernel("void look(@ float& x) {}", ""), "thread", "", "must name its address space"),
        (in_kernel("@ float gain = 2.0;", ""), "constant", "", "must be in the `constant` address space"),
        (in_kernel("constant float2 AXIS = @(float2(1));", ""), "float2", "normalize", "cannot call `normalize`"),
        (in_kernel("struct Flags { @ set; };", "threadgroup Flags flags;"), "uint2", "bool2", "a `bool` in a"),
        (in_kernel("constant @ TABLE[2] = {};", ""), "float3", "float3x3", "global constructor"),
        (in_kernel("struct Bone { @ pose; }; constant Bone REST = {};", ""), "half2", "half2x2", "global constructor"),
        (in_kernel("constant float2 AXIS = @;", ""), "float2(1)", "float2x2(1.0) * float2(1)", "global constructor"),
        (in_kernel("struct @ { int x; };", "@ x;"), "stage", "level", "ambiguous"),
    ]);
}

#[test]
fn entry_points() {
    let cases = [
        ("@ void f() { threadgroup int x; }", "kernel", "vertex", "only a kernel"),
        ("kernel void @() {}", "start", "main", "called `main`"),
        ("kernel @", "void f() {}", "uint f() { return 0; }", "returns `void`"),
        ("kernel void f(uint i [[@]]) {}", "thread_index_in_threadgroup", "thread_index", "unknown attribute"),
        ("@ void f(uint i [[vertex_id]]) {}", "vertex", "kernel", "cannot stand here"),
        ("kernel void f(@ i [[threadgroup_position_in_grid]]) {}", "uint2", "int2", "needs the type"),
        (
            "kernel void f(uint3 a [[threads_per_grid]], @ b [[thread_position_in_grid]]) {}",
            "uint3",
            "uint",
            "one number",
        ),
        ("kernel void f(device int& a [[buffer(3)]], constant int& b [[buffer(@)]]) {}", "4", "3", "used twice"),
        ("kernel void f(device int& a [[buffer(@)]]) {}", "30", "31", "only 31 `buffer` slots"),
        ("kernel void f(array<sampler, 3> a [[sampler(1)]], sampler b [[sampler(@)]]) {}", "4", "3", "used twice"),
        ("kernel void f(texture2d<float> a [[@(0)]]) {}", "texture", "buffer", "fits its type"),
        ("struct In { @ [[attribute(0)]]; }; vertex void f(In x [[stage_in]]) {}", "half2 a", "half2x2 a", "scalar or"),
        ("struct In { @ [[user(a)]]; }; fragment void f(In x [[stage_in]]) {}", "float a", "float a[2]", "scalar or"),
        (
            "struct In { int a [[user(a), @]]; }; fragment void f(In x [[stage_in]]) {}",
            "flat",
            "sample_perspective",
            "flat",
        ),
        ("struct In { @ }; fragment void f(In x [[stage_in]]) {}", "float a;", "", "a struct with members"),
        ("struct Out { float4 a [[@]]; }; vertex Out f() { return {}; }", "position", "user(a)", "`position`"),
        (
            "struct Out { float a [[depth(any)]]; }; @ fragment Out f() { return {}; }",
            "",
            "[[early_fragment_tests]]",
            "cannot write depth",
        ),
    ];
    refuses(cases.map(|(text, right, wrong, message)| (format!("{HEAD}{text}"), right, wrong, message)));
}

#[test]
fn each_feature_needs_its_version() {
    let kernel = |statement: &str| {
        let textures = "texture2d<uint, access::read_write> image [[texture(0)]], depth2d<float> shadow [[texture(1)]]";
        format!("kernel void f(device Data& data [[buffer(0)]], {textures}, sampler taps) {{ {statement}; }}")
    };
    let cases = [
        (kernel("simd_sum(1)"), "2.1"),
        (kernel("data.tight.y"), "2.1"),
        (kernel("max3(1, 2, 3)"), "2.1"),
        ("kernel void f(texture_buffer<float> texels [[texture(0)]]) {}".to_owned(), "2.1"),
        ("vertex float4 f(device float4* places [[buffer(0)]]) { return places[0]; }".to_owned(), "2.1"),
        ("vertex float4 f(texture2d<float, access::write> image [[texture(0)]]) { return 0; }".to_owned(), "2.2"),
        (kernel("long2 x = 1"), "2.2"),
        ("fragment void f(uint id [[primitive_id]]) {}".to_owned(), "2.2"),
        ("fragment void f(float4 last [[color(0)]]) {}".to_owned(), "2.3"),
        (kernel("shadow.sample_compare(taps, float2(0), 0.5, gradient2d(0, 0))"), "2.3"),
        (kernel("(device atomic_float*)&data.amount"), "3.0"),
        (kernel("threadgroup Data common"), "3.0"),
        (kernel("image.atomic_fetch_add(uint2(0), uint4(1))"), "3.1"),
        (kernel("atomic_thread_fence(mem_flags::mem_device, memory_order_relaxed)"), "3.2"),
    ]
    .map(|(text, version)| (format!("{HEAD}{text}"), MetalVersion::from_name(version).unwrap()));
    let before = |version: MetalVersion| *MetalVersion::ALL.iter().rfind(|&&other| other < version).unwrap();
    let sources: Vec<Source> = cases
        .iter()
        .flat_map(|(text, version)| [*version, before(*version)].map(|version| Source { version, ..Source::new(text) }))
        .collect();
    for ((text, version), twins) in cases.iter().zip(check_all(&sources).chunks(2)) {
        assert_eq!(twins[0], Ok(()));
        let expected = format!("needs MSL {version}");
        assert!(twins[1].as_ref().is_err_and(|message| message.contains(&expected)), "{text}\n{:?}", twins[1]);
    }
}

#[test]
fn a_message_quotes_its_line() {
    let message = check("#include <metal_stdlib>\n\nvoid f() {\n    float x = sin(1.0);\n}").unwrap_err();
    assert_eq!(message, "MSL line 4: use of undeclared identifier 'sin'\n    float x = sin(1.0);");
}

#[test]
fn sources_in_a_batch_do_not_affect_each_other() {
    let repeated = format!("{HEAD}void f(float2 v) {{ v.xx = v; }}");
    let defines = format!("{HEAD}#define SIZE 3\nconstant int a = SIZE;");
    let lacks = format!("{HEAD}constant int a = SIZE;");
    let unclosed = format!("{HEAD}#if 0\n");
    let results = check_all(&[&repeated, &defines, &unclosed, &repeated, &lacks, HEAD].map(Source::new));
    assert_eq!(results.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true, false, false, false, true]);
}
