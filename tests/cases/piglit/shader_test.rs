//! piglit's `.shader_test` programs: sections of requirements, of stages, and of commands that draw and probe.

use std::path::Path;

use crate::case::{Candidate, Case, Draw, Expect, Input, insert_after_header, version, words};
use crate::{Fallible, files};

const STAGES: [(&str, &str); 5] = [
    ("vertex shader", "vert"),
    ("tessellation control shader", "tesc"),
    ("tessellation evaluation shader", "tese"),
    ("geometry shader", "geom"),
    ("fragment shader", "frag"),
];

/// The starts of the names of the fixed-function state, which a case has no way to set.
const FIXED_FUNCTION: &str = "gl_Back gl_ClipPlane gl_ClipVertex gl_Color gl_EyePlane gl_Fog gl_FrontColor \
    gl_FrontLight gl_FrontMaterial gl_FrontSecondary gl_Light gl_ModelView gl_MultiTexCoord gl_Normal gl_ObjectPlane \
    gl_Projection gl_SecondaryColor gl_TexCoord gl_Texture";

/// Some tests repeat a draw hundreds of times.
const MOST_DRAWS: usize = 8;

fn sections(text: &str) -> Vec<(&str, String)> {
    let mut found: Vec<(&str, String)> = Vec::new();
    for line in text.split_inclusive('\n') {
        if let Some((title, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            found.push((title, String::new()));
        } else if let Some((_, body)) = found.last_mut() {
            body.push_str(line);
        }
    }
    found
}

/// The `#version` line that piglit gives to a stage that has none.
fn required_version(requirements: &str) -> Option<String> {
    let line = requirements.lines().find(|line| line.starts_with("GLSL"))?;
    let number = (line.split_once(">=")?.1.trim().parse::<f64>().ok()? * 100.0).round();
    Some(format!("#version {number}{}\n", if line.contains("ES") && number > 100.0 { " es" } else { "" }))
}

fn rename(text: &str, from: &str, to: &str) -> String {
    let pieces = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    pieces.map(|piece| if words(piece).eq([from]) { piece.replace(from, to) } else { piece.to_owned() }).collect()
}

/// Makes a vertex shader take its clip position from `position_in`.
fn with_position(text: &str) -> String {
    let text =
        text.replace("ftransform()", "gl_Vertex").replace("gl_ModelViewProjectionMatrix * gl_Vertex", "gl_Vertex");
    if words(&text).any(|word| word == "gl_Vertex") {
        let is_old = version(&text).is_none_or(|version| version < "130");
        let declaration = format!("{} vec4 position_in;\n", if is_old { "attribute" } else { "in" });
        return insert_after_header(&rename(&text, "gl_Vertex", "position_in"), &declaration);
    }
    let attribute = ["piglit_vertex", "vertex"].into_iter().find(|name| text.contains(&format!("vec4 {name};")));
    attribute.map_or(text.clone(), |name| rename(&text, name, "position_in"))
}

/// Gives a fragment shader a new `main`, which runs the old one and compares its colour with `ref_colour`.
fn with_comparison(text: &str) -> Option<String> {
    let declared = || words(text.split_once("out vec4 ")?.1).next();
    let output = if text.contains("gl_FragColor") { "gl_FragColor" } else { declared()? };
    let is_right = format!("all(lessThan(abs(clamp({output}.rgb, 0.0, 1.0) - ref_colour), vec3(0.02)))");
    let precision = if version(text)?.contains("es") || version(text)?.contains("100") { "mediump " } else { "" };
    let main = format!("void main() {{\n    tested();\n    {output} = vec4({is_right});\n}}\n");
    Some(format!("{}\nuniform {precision}vec3 ref_colour;\n{main}", rename(text, "main", "tested")))
}

/// A uniform's component. In hexadecimal it gives the bits.
fn component(ty: &str, text: &str) -> Option<f64> {
    if let Some(magnitude) = text.strip_prefix('-') {
        return component(ty, magnitude).map(|value| -value);
    }
    let Some(digits) = text.strip_prefix("0x") else { return text.parse().ok() };
    let bits = u64::from_str_radix(digits, 16).ok()?;
    match ty.chars().next()? {
        'd' => Some(f64::from_bits(bits)),
        'i' => Some(f64::from(bits as i32)),
        'u' => Some(bits as f64),
        _ => Some(f64::from(f32::from_bits(bits as u32))),
    }
}

/// A draw for each that the commands probe. `None` if a command needs more than uniforms.
fn draws(commands: &str) -> Option<Vec<Draw>> {
    let mut state = Draw::default();
    let mut drawn = None;
    let mut probed = Vec::new();
    for line in commands.lines() {
        let line = line.split('#').next()?.replace(['(', ')', ',', ';'], " ");
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["clear" | "ortho" | "tolerance", ..] | ["link", "success"] => {}
            ["patch", "parameter", "vertices", "1" | "2" | "3"] => {}
            ["uniform", ty, name, ref values @ ..] if !ty.contains("64") => {
                let finite = |text: &&str| component(ty, text).filter(|value| value.is_finite());
                let components = values.iter().map(finite).collect::<Option<_>>()?;
                state.uniforms.insert(name.to_owned(), Input { ty: ty.to_owned(), components });
            }
            ["draw", "rect" | "arrays", ..] => drawn = Some(state.clone()),
            ["probe", ref rest @ ..] | ["relative", "probe", ref rest @ ..] => {
                let channels = rest.iter().find(|word| word.starts_with("rgb"))?.len();
                let colour = rest[rest.len().checked_sub(channels)?..].iter().take(3).map(|text| text.parse().ok());
                let colour = Input { ty: "vec3".to_owned(), components: colour.collect::<Option<_>>()? };
                if let Some(mut draw) = drawn.take() {
                    draw.uniforms.insert("ref_colour".to_owned(), colour);
                    probed.push(draw);
                }
            }
            _ => return None,
        }
    }
    probed.truncate(MOST_DRAWS);
    (!probed.is_empty()).then_some(probed)
}

/// The program as it is only linked, and the commands of the test.
fn program(path: &str, text: &str) -> Result<(Case, String), &'static str> {
    let mut sections = sections(text);
    for section in sections.iter_mut().filter(|(title, _)| *title == "vertex shader passthrough") {
        *section = ("vertex shader", "void main() { gl_Position = gl_Vertex; }\n".to_owned());
    }
    let bodies = |wanted| sections.iter().filter(move |(title, _)| *title == wanted).map(|(_, body)| body.as_str());
    let requirements: String = bodies("require").collect();
    if ["ENABLED", "SPIRV ONLY", "\n!"].iter().any(|text| requirements.contains(text)) {
        return Err("it tests the OpenGL API");
    }
    let mut stages = Vec::new();
    for (title, extension) in STAGES {
        let body = match bodies(title).collect::<Vec<_>>()[..] {
            [] if !["vert", "frag"].contains(&extension) => continue,
            [] => return Err("it lacks a vertex or a fragment shader"),
            [body] if version(body).is_some() => body.to_owned(),
            [body] => required_version(&requirements).ok_or("it states no version")? + body,
            _ => return Err("a stage is made of several shaders"),
        };
        stages.push((extension, if extension == "vert" { with_position(&body) } else { body }));
    }
    let is_fixed = |word: &str| FIXED_FUNCTION.split(' ').any(|start| word.starts_with(start));
    if stages.iter().flat_map(|(_, text)| words(text)).any(is_fixed) {
        return Err("it uses fixed-function state");
    }
    let commands: String = bodies("test").collect();
    let expect =
        if commands.lines().any(|line| line.starts_with("link error")) { Expect::Error } else { Expect::Accept };
    let name = path.trim_end_matches(".shader_test").replacen("tests", "piglit", 1);
    let required = requirements.lines().filter(|line| line.starts_with("GL_")).map(|line| line.trim().to_owned());
    Ok((Case { required: required.collect(), ..Case::new(name, expect, stages) }, commands))
}

fn drawn(linked: &Case, commands: &str) -> Option<Case> {
    // A case does not say how its triangles wind, and has one viewport.
    let is_unset = |word| ["gl_FrontFacing", "gl_ViewportIndex"].contains(&word);
    if linked.expect != Expect::Accept || linked.stages.iter().flat_map(|(_, text)| words(text)).any(is_unset) {
        return None;
    }
    let mut case = Case { expect: Expect::Draw, draws: draws(commands)?, ..linked.clone() };
    let (_, fragment) = case.stages.last_mut()?;
    *fragment = with_comparison(fragment)?;
    Some(case)
}

/// A colour may depend on the place of its probe, which a case cannot say. So the program that is only linked follows
/// each drawn one, under the same name, and is kept if Mesa does not confirm the draw.
pub fn read(root: &Path) -> Fallible<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for (path, text) in files::read_all(root, "tests", &|path| path.ends_with(".shader_test"))? {
        let program = program(&path, &text);
        candidates.extend(program.iter().filter_map(|(linked, commands)| drawn(linked, commands)).map(Ok));
        candidates.push(program.map(|(linked, _)| linked));
    }
    Ok(candidates)
}
