//! The warnings about locals, returns and reads: where they speak, and where they stay quiet.

use shadebake_tests::{ALL, Job};
use shadebake_translator::reflection::Access;
use shadebake_translator::{Dialect, Options, Source, Target, check};

/// The code of each warning on a function `int f(bool c, int n)` with this body, and the text that it points at.
fn warnings(body: &str) -> Vec<String> {
    let text = format!(
        "#version 460
        #extension GL_EXT_ray_query : require
        struct S {{ int a, b; }};
        void give(out int x) {{ x = 1; }}
        void bump(inout int x) {{ x++; }}
        int f(bool c, int n) {{ {body} }}"
    );
    let found = check(&[Source::new("a.frag", &text)], &Options::new(), &mut |_| Err(String::new())).unwrap();
    found.iter().map(|warning| format!("{} {}", warning.code(), &text[warning.place().unwrap().range()])).collect()
}

#[track_caller]
fn expect(expected: &[&str], bodies: &[&str]) {
    for body in bodies {
        assert_eq!(warnings(body), expected, "{body}");
    }
}

#[test]
fn an_unused_local_is_reported() {
    expect(
        &["unused_variable x"],
        &["int x; return n;", "int x = n++; return n;", "{ int x = 1; } int x = 2; return x;", "S x; return 0;"],
    );
    expect(
        &[],
        &["int _x = n; return n;", "const int x = 2; int a[x]; return a.length();", "int x; give(x); return 0;"],
    );
}

#[test]
fn a_read_before_any_write_is_reported_once() {
    expect(
        &["uninitialized x"],
        &[
            "int x; return x + x;",
            "int x; x += n; return x;",
            "int x; x++; return x;",
            "int x; if (c) n = x; x = 1; return x + n;",
            "int x; for (int i = 0; i < n; i++) x += i; return x;",
            "while (c) { int x; n = x; x = 1; } return n;",
            "int x, a[2]; a[x] = 1; return a[0];",
            "S x; return x.a;",
        ],
    );
}

#[test]
fn any_write_that_may_come_first_excuses_a_read() {
    expect(
        &[],
        &[
            "int x; if (c) x = 1; return x;",
            "int x; give(x); return x;",
            "int x; bump(x); return x;",
            "S x; give(x.a); return x.a;",
            "ivec2 x; x.x = 1; x.y = x.x; return x.y;",
            "int x; for (int i = 0; i < n; i++) { if (i > 0) n -= x; x = i; } return n;",
            "int x; for (int i = 0; i < n; i++) x = i == 0 ? 1 : x + 1; return x;",
            "float x; modf(1.5, x); return int(x);",
            "int x; return (x = n) + x;",
            "int x; switch (n) { case 0: x = 1; default: n = x; } return n;",
            "vec3 x; return x.length();",
            "rayQueryEXT x; return int(rayQueryProceedEXT(x));",
        ],
    );
}

#[test]
fn an_out_parameter_starts_without_a_value() {
    expect(&["uninitialized x"], &["return n; } void g(out int x) { x += 1;"]);
}

#[test]
fn a_function_that_can_reach_its_end_is_reported() {
    expect(
        &["missing_return f"],
        &[
            "if (c) return 1;",
            "if (c) return 1; else if (n > 0) return 2;",
            "while (c) return 1;",
            "for (;;) { if (c) break; return 1; }",
            "do { if (c) continue; return 1; } while (n > 0);",
            "switch (n) { case 0: return 1; }",
            "switch (n) { case 0: break; default: return 1; }",
        ],
    );
}

#[test]
fn a_function_that_cannot_is_not() {
    expect(
        &[],
        &[
            "if (c) return 1; else { return 2; }",
            "if (c) return 1; else discard;",
            "while (true) { if (n++ > 3) return n; }",
            "for (;;) { switch (n) { case 0: break; default: return 1; } n++; }",
            "do { return 1; } while (c);",
            "switch (n) { case 0: n++; default: return n; }",
        ],
    );
}

#[test]
fn a_writeonly_member_that_glslc_lets_be_read_loses_the_qualifier() {
    for (read, expected) in
        [("v[0] += 2;", 7), ("v[0] = abs(v[1]);", 6), ("atomicAdd(v[0], 3);", 8), ("bump(v[0]);", 6)]
    {
        let text = format!(
            "#version 450
            layout(local_size_x = 1) in;
            layout(binding = 0) writeonly buffer Out {{ int v[2], other; }};
            void bump(inout int x) {{ x++; }}
            void main() {{ {read} other = 1; }}"
        );
        let job = Job::compute(&text).buffer("Out", [5, -6, 0]);
        job.expect_ints(ALL, &[expected, -6, 1]);
        let program = job.translate(Target::Spirv).unwrap();
        assert_eq!(Vec::from_iter(program.warnings().iter().map(|warning| warning.code())), ["writeonly_read"]);
        let members = program.reflection().resources()[0].ty().members();
        assert_eq!([members[0].access(), members[1].access()], [Some(Access::ReadWrite), Some(Access::WriteOnly)]);
        assert!(job.options(Options::new().dialect(Dialect::Vulkan)).translate(Target::Spirv).is_err());
    }
}
