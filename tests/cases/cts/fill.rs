//! Fills a test's `${...}` placeholders, so that its shaders compare their own results with `ref_` uniforms.
//!
//! Attributes and varyings are floats in ES 1.00, so every other type travels as floats and is rounded back.

use super::parse::{STAGES, Test, Variable};
use crate::case::{Case, Draw, Expect, Input, insert_after_header};

/// The stage that computes the outputs.
#[derive(Clone, Copy, PartialEq)]
enum Tested {
    Vertex,
    Fragment,
    /// The test has a template for each stage. Inputs arrive in the first, and outputs are compared in the last.
    Program,
}

const PLAIN_VERTEX: &str = "${DECLARATIONS}void main()\n{\n${OUTPUT}}\n";
const PLAIN_FRAGMENT: &str =
    "precision highp float;\nprecision highp int;\n${DECLARATIONS}void main()\n{\n${SETUP}${OUTPUT}}\n";

/// The placeholders that are the same in every test.
const FIXED: [(&str, &str); 4] = [
    ("dEQP_Position", "position_in"),
    ("dEQP_FragColor", "color_out"),
    // The least that OpenGL and Vulkan allow, and what Mesa has.
    ("${GL_MAX_PATCH_VERTICES}", "32"),
    ("${POSITION_FRAG_COLOR}", "${FRAG_COLOR}"),
];
const TESC_OUTPUT: &str = "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
for (int level = 0; level < 2; ++level) gl_TessLevelInner[level] = 2.0;
for (int level = 0; level < 4; ++level) gl_TessLevelOuter[level] = 2.0;\n";
const TESE_OUTPUT: &str =
    "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;\n";

impl Variable {
    fn ty(&self) -> &str {
        &self.values[0].ty
    }

    /// The float type of the same shape.
    fn carrier(&self) -> &str {
        if ["bool", "int", "uint"].contains(&self.ty()) {
            "float"
        } else {
            self.ty().trim_start_matches(['b', 'i', 'u'])
        }
    }

    fn attribute(&self, tested: Tested) -> String {
        let is_direct = self.ty() == self.carrier() && tested != Tested::Fragment;
        format!("{}{}", if is_direct { "" } else { "a_" }, self.name)
    }

    fn varying(&self) -> String {
        format!("{}{}", if self.ty() == self.carrier() { "" } else { "v_" }, self.name)
    }

    /// Declares the variable from the floats in `carried`, unless that is the variable itself.
    fn unpack(&self, carried: &str) -> String {
        let Self { name, .. } = self;
        if carried == name { String::new() } else { format!("{0} {name} = {0}(floor({carried} + 0.5));\n", self.ty()) }
    }

    /// Whether the output is right. Floats have the tolerance that the CTS gives them.
    fn comparison(&self) -> String {
        let Self { name, .. } = self;
        let sides = |part: &str| (format!("abs({name}{part} - ref_{name}{part})"), format!("abs(ref_{name}{part})"));
        let near = |(error, size)| format!("all(lessThanEqual({error}, {size} * 0.05 + 0.05))");
        match self.ty() {
            "float" => format!("abs({name} - ref_{name}) <= abs(ref_{name}) * 0.05 + 0.05"),
            ty if ty.starts_with("vec") => near(sides("")),
            ty if ty.starts_with("mat") => {
                let columns = ty.chars().find_map(|c| c.to_digit(10)).unwrap_or(4);
                Vec::from_iter((0..columns).map(|column| near(sides(&format!("[{column}]"))))).join(" && ")
            }
            _ => format!("{name} == ref_{name}"),
        }
    }
}

/// The text for the placeholders of one stage.
#[derive(Default)]
struct Parts {
    declarations: String,
    setup: String,
    output: String,
    result: &'static str,
}

fn vertex(test: &Test, tested: Tested) -> Parts {
    let (input, output) = if test.version.is_some() { ("in", "out") } else { ("attribute", "varying") };
    let mut parts = Parts { result: "gl_Position", ..Parts::default() };
    parts.declarations = format!("{input} highp vec4 position_in;\n");
    parts.output = "gl_Position = position_in;\n".to_owned();
    for variable in &test.inputs {
        let attribute = variable.attribute(tested);
        parts.declarations += &format!("{input} {} {attribute};\n", variable.carrier());
        parts.setup += &variable.unpack(&attribute);
        if tested == Tested::Fragment {
            parts.declarations += &format!("{output} {} {};\n", variable.carrier(), variable.varying());
            parts.output += &format!("{} = {attribute};\n", variable.varying());
        }
    }
    for variable in test.outputs.iter().filter(|_| tested == Tested::Vertex) {
        parts.declarations += &format!("{output} {} {};\n", variable.carrier(), variable.varying());
        if variable.varying() != variable.name {
            parts.declarations += &format!("{} {};\n", variable.ty(), variable.name);
            parts.output += &format!("{} = {}({});\n", variable.varying(), variable.carrier(), variable.name);
        }
    }
    parts
}

fn fragment(test: &Test, tested: Tested) -> Parts {
    let (input, result, declarations) = match test.version {
        Some(_) => ("in", "color_out", "layout(location = 0) out mediump vec4 color_out;\n"),
        None => ("varying", "gl_FragColor", ""),
    };
    let mut parts = Parts { result, declarations: declarations.to_owned(), ..Parts::default() };
    let received = match tested {
        Tested::Vertex => &test.outputs[..],
        Tested::Fragment => &test.inputs,
        Tested::Program => &[],
    };
    for variable in received {
        parts.declarations += &format!("{input} {} {};\n", variable.carrier(), variable.varying());
        parts.setup += &variable.unpack(&variable.varying());
    }
    for variable in &test.outputs {
        parts.declarations += &format!("uniform {} ref_{};\n", variable.ty(), variable.name);
        if tested != Tested::Vertex {
            parts.declarations += &format!("{} {};\n", variable.ty(), variable.name);
        }
    }
    let is_right = test.outputs.iter().map(Variable::comparison).reduce(|all, next| format!("{all} && {next}"));
    parts.output = format!("{result} = vec4(vec3({}), 1.0);\n", is_right.as_deref().unwrap_or("true"));
    parts
}

fn fill(test: &Test, tested: Tested, stage: &str, template: &str) -> String {
    let fixed = |declarations: &str, output: &str| Parts {
        declarations: declarations.to_owned(),
        output: output.to_owned(),
        ..Parts::default()
    };
    let mut parts = match stage {
        "vertex" => vertex(test, tested),
        "tessellation_control" => fixed("layout(vertices = 3) out;\n", TESC_OUTPUT),
        "tessellation_evaluation" => fixed("layout(triangles) in;\n", TESE_OUTPUT),
        "geometry" => fixed("layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n", ""),
        _ => fragment(test, tested),
    };
    // A template for `both` declares its own uniforms. Any other declares those that are structs.
    for variable in test.uniforms.iter().filter(|variable| tested == Tested::Program && !variable.name.contains('.')) {
        parts.declarations += &format!("uniform {} {};\n", variable.ty(), variable.name);
    }
    let mut text = FIXED.iter().fold(template.to_owned(), |text, (from, to)| text.replace(from, to));
    text = text.replace(&format!("${{{}_", stage.to_uppercase()), "${");
    text = text.replace("${DECLARATIONS:single-line}", &parts.declarations.replace('\n', " "));
    text = text.replace("${DECLARATIONS}", &parts.declarations).replace("${SETUP}", &parts.setup);
    text = text.replace("${OUTPUT}", &parts.output).replace("${FRAG_COLOR}", parts.result);
    let extensions = test.extensions.iter().filter(|(_, enabling)| enabling == stage);
    extensions.fold(text, |text, (name, _)| insert_after_header(&text, &format!("#extension {name} : require\n")))
}

fn draw(test: &Test, tested: Tested, index: usize) -> Draw {
    let value = |variable: &Variable| variable.values[index % variable.values.len()].clone();
    let attribute =
        |input: &Variable| (input.attribute(tested), Input { ty: input.carrier().to_owned(), ..value(input) });
    let references = test.outputs.iter().map(|output| (format!("ref_{}", output.name), value(output)));
    let uniforms = test.uniforms.iter().map(|uniform| (uniform.name.clone(), value(uniform)));
    Draw { attributes: test.inputs.iter().map(attribute).collect(), uniforms: uniforms.chain(references).collect() }
}

fn case(test: &Test, tested: Tested, suffix: &str, templates: &[(String, String)]) -> Case {
    let stage = |&(stage, extension): &(&str, &'static str)| {
        let (_, template) = templates.iter().find(|(key, _)| key == stage)?;
        Some((extension, fill(test, tested, stage, template)))
    };
    let stages = STAGES.iter().filter_map(stage).collect();
    let variables = test.inputs.iter().chain(&test.outputs).chain(&test.uniforms);
    let count = variables.map(|variable| variable.values.len()).max().unwrap_or(1);
    Case {
        draws: (0..count).map(|index| draw(test, tested, index)).collect(),
        required: test.extensions.iter().map(|(name, _)| name.clone()).collect(),
        ..Case::new(format!("{}{suffix}", test.name), test.expect.unwrap_or(Expect::Draw), stages)
    }
}

/// A template for `both` gives two cases, each with a plain shader as its other stage.
pub fn cases(test: &Test) -> Vec<Case> {
    let Some((_, both)) = test.templates.iter().find(|(key, _)| key == "both") else {
        return vec![case(test, Tested::Program, "", &test.templates)];
    };
    let plain = |body| format!("#version {}\n{body}", test.version.as_deref().unwrap_or("100"));
    let pair = |vertex, fragment| [("vertex".to_owned(), vertex), ("fragment".to_owned(), fragment)];
    vec![
        case(test, Tested::Vertex, "_vertex", &pair(both.clone(), plain(PLAIN_FRAGMENT))),
        case(test, Tested::Fragment, "_fragment", &pair(plain(PLAIN_VERTEX), both.clone())),
    ]
}
