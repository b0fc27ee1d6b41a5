//! Past a limit there is a diagnostic, and large input below it is translated. The preprocessor has its own tests.

use std::thread;

use shadebake_tests::Target::{Glsl450, Hlsl50, Hlsl60, Msl, Spirv, Wgsl};
use shadebake_tests::{ALL, ALL_BUT_WGSL, Job, Target};

const MANY: usize = 100_000;
/// A few levels under the limit of nesting, which `main` and the innermost statement take.
const DEEP: usize = 124;

fn job(globals: &str, body: &str) -> Job {
    Job::compute(&format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out {{ int x, n; }};
        {globals}
        void main() {{ {body} }}"
    ))
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// The structs `S0` to `S{last}`, each twice the size of the one before.
fn doubling_structs(last: usize) -> String {
    format!("struct S0 {{ int a, b; }};{}", numbered(last, |at| format!("struct S{} {{ S{at} a, b; }};", at + 1)))
}

/// The codes of the errors in translating on the stack that Rust gives a new thread.
fn errors(job: Job) -> Vec<String> {
    errors_in(ALL, job)
}

fn errors_in(targets: &'static [Target], job: Job) -> Vec<String> {
    let translate = move || {
        let options = job.options.targets(targets.iter().copied());
        let result = shadebake_translator::translate(&job.sources, &options, &mut |_| Err(String::new()));
        result.err().iter().flat_map(|errors| errors.iter().map(|error| error.code().to_owned())).collect()
    };
    thread::Builder::new().stack_size(2 << 20).spawn(translate).unwrap().join().unwrap()
}

#[track_caller]
fn is_refused(globals: &str, body: &str) {
    assert_eq!(errors(job(globals, body)), ["limit"], "{globals:.60} {body:.60}");
}

#[track_caller]
fn is_taken(globals: &str, body: &str) {
    assert_eq!(errors(job(globals, body)), [""; 0], "{globals:.60} {body:.60}");
}

/// Statements that nest `depth` levels in each way that the grammar has.
fn nestings(depth: usize) -> Vec<String> {
    let values = [("(", ")"), ("- ", ""), ("abs(", ")"), ("int(", ")"), ("x = ", ""), ("n > 0 ? 1 : ", "")];
    let statements = [("{", "}"), ("if (x > 0) ", ""), ("while (x < n) {", "}"), ("switch (n) { default: ", "}")];
    let mut all = values.map(|(open, close)| format!("x = {};", nested(open, "n", close, depth))).to_vec();
    all.extend(statements.map(|(open, close)| nested(open, "x++;", close, depth)));
    all.push(format!("int a[2] = int[](x, n); x = {};", nested("a[", "n", "]", depth)));
    all.push(format!("if ({}) n = 1;", nested("x++ > 0 && (", "true", ")", depth / 2)));
    all
}

#[test]
fn nesting_is_refused_past_the_limit() {
    nestings(MANY).iter().for_each(|body| is_refused("", body));
    is_refused("", &format!("x = n{};", ".x".repeat(MANY)));
    is_refused("", &format!("int a[1] = {};", nested("{", "1", "}", MANY)));
    is_refused(&nested("struct S { ", "int a;", "} s;", MANY), "");
}

#[test]
fn nesting_is_taken_up_to_the_limit() {
    for body in nestings(DEEP) {
        assert_eq!(errors_in(ALL_BUT_WGSL, job("", &body)), [""; 0], "{body:.60}");
        // WGSL has 127 levels of braces, of which a `switch` takes two.
        let expected = if body.starts_with("switch") { &["limit"][..] } else { &[] };
        assert_eq!(errors_in(&[Target::Wgsl], job("", &body)), expected, "{body:.60}");
    }
}

#[test]
fn long_chains_are_taken() {
    // WGSL and HLSL have the most passes, and the validator follows each.
    for (targets, many) in [(&[Spirv, Glsl450, Msl], MANY), (&[Wgsl, Hlsl50, Hlsl60], MANY / 10)] {
        let chains = [
            format!("x = n{};", " + n".repeat(many)),
            format!("{} x = 0;", "if (n == 1) x = 1; else ".repeat(many)),
            format!("if (n > 0{}) n = 1;", " && x++ > 0".repeat(many / 20)),
        ];
        chains.iter().for_each(|body| assert_eq!(errors_in(targets, job("", body)), [""; 0], "{body:.60}"));
    }
}

#[test]
fn long_chains_of_names_are_taken() {
    let last = MANY / 20;
    let functions = numbered(last, |at| format!("int f{}() {{ return f{at}(); }}", at + 1));
    is_taken(&format!("int f0() {{ return n; }}{functions}"), &format!("x = f{last}();"));
    let constants = numbered(last, |at| format!("const int c{} = c{at} + 1;", at + 1));
    is_taken(&format!("layout(constant_id = 0) const int c0 = 1;{constants}"), &format!("x = c{last};"));
}

#[test]
fn each_of_many_overloads_is_found() {
    let overload = |at| format!("int f(int a[{}]) {{ return {at}; }}", at + 1);
    let calls = numbered(40, |at| format!("{{ int a[{}]; a[0] = 0; x += f(a) * {at}; }}", at + 1));
    job(&numbered(40, overload), &calls).expect_ints(ALL, &[(0..40).map(|at| at * at).sum()]);
    assert_eq!(errors(job(&(numbered(40, overload) + &overload(30)), "")), ["redefinition"]);
}

#[test]
fn calls_that_double_are_not_expanded() {
    let calls = |parameters: &str| {
        numbered(40, |at| format!("int f{}({parameters}) {{ return f{at}(a, b) + f{at}(b, a); }}", at + 1))
    };
    is_taken(&format!("int f0(int a, int b) {{ return a - b; }}{}", calls("int a, int b")), "x = f40(x, n);");
    let images = "layout(r32f) uniform image2D one, two;
        int f0(image2D a, image2D b) { return imageSize(a).x - imageSize(b).x; }";
    is_taken(&format!("{images}{}", calls("image2D a, image2D b")), "x = f40(one, two);");
}

#[test]
fn types_and_constants_that_double_are_refused() {
    is_refused(&doubling_structs(40), "");
    is_refused(&format!("{} uniform S23 s;", doubling_structs(23)), "");
    let constants = numbered(23, |at| format!("const S{0} c{0} = S{0}(c{at}, c{at});", at + 1));
    is_refused(&format!("{} const S0 c0 = S0(1, 2); {constants}", doubling_structs(23)), "");
}

#[test]
fn huge_arrays_are_refused_and_large_ones_are_not_expanded() {
    is_refused("int a[2000000000];", "");
    is_refused("int a[50000][40000];", "");
    is_refused("int a[];", "x = a[2000000000];");
    is_taken("int a[60000000];", "int b[60000000] = a; b[n] = 1; x = int(a == b);");
}
