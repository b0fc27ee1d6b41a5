//! Holds the manual's code to the code that runs here.

const MANUAL: &str = include_str!("../../docs/runtimes.md");

/// Lines without their indentation and their comments.
fn code(text: &str) -> String {
    let lines = text.lines().map(|line| line.split(" // ").next().unwrap_or(line).trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with("//")).map(|line| format!("\n{line}")).collect()
}

/// Each paragraph of each block of code under `heading` must be in one of `sources`, line for line.
fn check(heading: &str, sources: &[&str]) {
    let section = MANUAL.split("\n## ").find(|section| section.lines().next() == Some(heading)).expect("the heading");
    let blocks = section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').expect("a language").1);
    let paragraphs = Vec::from_iter(blocks.flat_map(|block| block.split("\n\n")));
    assert!(!paragraphs.is_empty(), "there is no code under {heading}");
    for paragraph in paragraphs {
        let is_run = sources.iter().any(|source| code(source).contains(&code(paragraph)));
        assert!(is_run, "no test has this code of the recipe for {heading}:\n{paragraph}");
    }
}

#[test]
fn its_code_is_that_of_the_tests() {
    check("vulkano", &[include_str!("vulkano.rs")]);
    check("From HLSL to bytecode", &[include_str!("../../examples/direct3d/src/bytecode.rs")]);
    check("Direct3D 11", &[include_str!("../../examples/direct3d/src/eleven.rs")]);
    check("Direct3D 12", &[include_str!("../../examples/direct3d/src/twelve.rs")]);
    check("SDL3", &[include_str!("sdl3.rs")]);
    check("miniquad", &[include_str!("miniquad.rs")]);
}
