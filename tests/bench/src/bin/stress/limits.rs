//! How soon input that is far too large gets its answer.

use shadebake_bench::corpus::Pass;
use shadebake_translator::{Include, Options, Source, translate};

use crate::heap::peak_of;

const MANY: usize = 100_000;

/// Forty copies of `step`, in which `@` stands for the copy's number and `$` for the one before.
fn doubling(step: &str) -> String {
    (1..=40).map(|at| step.replace('@', &at.to_string()).replace('$', &(at - 1).to_string())).collect()
}

/// A name, the globals and the body of `main`.
fn cases() -> Vec<(&'static str, String, String)> {
    let body = |name, body: String| (name, String::new(), body);
    vec![
        body("nested parentheses", format!("x = {}n{};", "(".repeat(MANY), ")".repeat(MANY))),
        body("nested blocks", format!("{}{}", "{".repeat(MANY), "}".repeat(MANY))),
        body("unary operators", format!("x = {}n;", "- ".repeat(MANY))),
        body("terms of a sum", format!("x = n{};", " + n".repeat(MANY))),
        body("arms of else if", format!("{} x = 0;", "if (n == 1) x = 1; else ".repeat(MANY))),
        body("errors", "x = unknown;".repeat(MANY)),
        body("a large file", "x = n;\n".repeat(3 << 20)),
        body("a large array", "int a[2000000000];".into()),
        ("doubling macros", format!("#define M0 n\n{}", doubling("#define M@ M$ + M$\n")), "x = M40;".into()),
        ("doubling arguments", "#define D(a) a + a\n".into(), format!("x = {}n{};", "D(".repeat(40), ")".repeat(40))),
        ("doubling structs", format!("struct S0 {{ int a; }};{}", doubling("struct S@ { S$ a, b; };")), String::new()),
        (
            "doubling calls",
            format!("int f0() {{ return n; }}{}", doubling("int f@() { return f$() + f$(); }")),
            "x = f40();".into(),
        ),
        ("endless includes", "#include \"a\"\n".into(), String::new()),
        ("doubling includes", "#include \"40\"\n".into(), String::new()),
    ]
}

/// A number includes the one before it twice, and any other name includes a longer one.
fn include(line: Include<'_>) -> Result<Source, String> {
    let text = match line.path.parse::<u32>() {
        Ok(0) => String::new(),
        Ok(number) => format!("#include \"{}\"\n", number - 1).repeat(2),
        Err(_) => format!("#include \"{}a\"\n", line.path),
    };
    Ok(Source::new(line.path, text))
}

pub fn print() {
    println!("{:20}{:>8}{:>8}  answer", "", "CPU s", "MiB");
    for (name, globals, body) in cases() {
        let head = "#version 450\nlayout(local_size_x = 1) in;\nlayout(std430, binding = 0) buffer Out { int x, n; };";
        let text = format!("{head}\n{globals}\nvoid main() {{ {body} }}");
        let mut answer = String::new();
        let (pass, bytes) = peak_of(|| {
            Pass::of([&text], |text| {
                let errors = translate(&[Source::new("large.comp", text)], &Options::new(), &mut include).err();
                let last = errors.iter().flat_map(|errors| errors.iter()).last();
                answer = last.map_or("taken", |error| error.message()).to_owned();
                Some(0)
            })
        });
        let seconds = pass.0[0].map_or(f64::NAN, |sample| sample.nanoseconds as f64 / 1e9);
        println!("{name:20}{seconds:8.2}{:8.1}  {answer}", bytes as f64 / f64::from(1 << 20));
    }
}
