//! One shader, translated alone.

use shadebake_tests::tools::{BlockLayout, spirv_dis, spirv_val};
use shadebake_translator::{Diagnostics, Options, Shader, Source, translate};

/// A shader in GLSL 4.60. `head` is its file extension, and then the extensions that it needs, without `GL_`.
pub fn source(head: &str, text: &str) -> Source {
    let mut words = head.split_whitespace();
    let name = format!("test.{}", words.next().unwrap());
    let extensions: String = words.map(|name| format!("#extension GL_{name} : require\n")).collect();
    Source::new(name, format!("#version 460\n{extensions}{text}"))
}

pub fn try_translate(source: &Source, options: &Options) -> Result<Shader, Diagnostics> {
    let include = Source::new("common.glsl", "float twice(float x) {\n    return x * 2.0;\n}\n");
    let program = translate(std::slice::from_ref(source), options, &mut |_| Ok(include.clone()))?;
    Ok(program.shaders()[0].clone())
}

/// Translates a shader, and validates it for the version of Vulkan that its reflection names.
#[track_caller]
pub fn valid(source: &Source, options: &Options) -> Shader {
    let shader = try_translate(source, options).unwrap_or_else(|errors| panic!("{errors}"));
    let words = shader.spirv().unwrap();
    let vulkan = shader.reflection().vulkan_version().unwrap();
    if let Err(message) = spirv_val(words, vulkan, BlockLayout::Scalar) {
        panic!("{message}\n{}\n{}", source.text(), spirv_dis(words).unwrap());
    }
    shader
}

/// The instructions of a valid module, each as its words in the text form.
pub struct Listing(Vec<Vec<String>>);

impl Listing {
    #[track_caller]
    pub fn of(source: &Source, options: &Options) -> Self {
        let text = spirv_dis(valid(source, options).spirv().unwrap()).unwrap();
        Self(text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect())
    }

    #[track_caller]
    pub fn new(head: &str, text: &str) -> Self {
        Self::of(&source(head, text), &Options::new())
    }

    /// The operands of each `op`, without the first `skipped`. A result id is no operand.
    pub fn operands(&self, op: &str, skipped: usize) -> Vec<String> {
        let after = |line: &Vec<String>| Some(line[line.iter().position(|word| word == op)? + 1 + skipped..].join(" "));
        self.0.iter().filter_map(after).collect()
    }

    /// The opcodes of the instructions whose results have `decoration`, in order.
    pub fn decorated(&self, decoration: &str) -> Vec<&str> {
        let decorations = self.operands("OpDecorate", 0);
        let results = self.0.iter().filter(|line| line.get(1).is_some_and(|word| word == "="));
        results
            .filter(|line| decorations.contains(&format!("{} {decoration}", line[0])))
            .map(|line| &*line[2])
            .collect()
    }
}

/// Asserts that the only error holds `message`, and is on the line that ends in `// here`.
#[track_caller]
pub fn refused(source: &Source, options: &Options, message: &str) {
    let errors = try_translate(source, options).map(drop).expect_err(source.text());
    let line = source.text().lines().position(|line| line.ends_with("// here")).map(|index| index + 1);
    let found: Vec<_> = errors.iter().filter(|error| error.code() == "unsupported").collect();
    let is_meant = |error: &&shadebake_translator::Diagnostic| {
        error.message().contains(message) && line.is_none_or(|line| error.place().unwrap().line() == line)
    };
    assert!(found.len() == 1 && found.iter().all(is_meant), "expected `{message}` on line {line:?}:\n{errors}");
}
