//! A specialization constant has no id for a target in which it keeps its default.

use crate::project::Project;

const SHADER: &str = "#version 450
layout(constant_id = 3) const int TAPS = 4;
layout(constant_id = 5) const int GAIN = 2;
layout(local_size_x_id = 7) in;
layout(binding = 0) buffer Out { int result; };
shared int window[TAPS];
void main() { window[gl_LocalInvocationIndex] = GAIN; barrier(); result = window[0]; }
";
const MODULES: &str = r#"
shadebake::shader! { mod plain = "a.comp", targets = [spirv, msl] }
shadebake::shader! { mod wgpu = "a.comp", preset = wgpu }
shadebake::shader! { mod both = "a.comp", preset = wgpu, targets = [spirv, glsl450] }
shadebake::shader! { mod sdl = "a.comp", preset = sdl3, targets = [spirv, msl] }
"#;

#[test]
fn a_frozen_constant_has_an_id_only_for_the_targets_that_take_it() {
    let project = Project::new("frozen");
    let source = |paths: &[&str]| {
        let paths = paths.iter().map(|path| path.replacen("::", "::compute::constant_id::", 1));
        format!("{MODULES}fn main() {{ print!(\"{{:?}}\", [{}]); }}", paths.collect::<Vec<_>>().join(",\n"))
    };
    let settable =
        ["plain::TAPS", "plain::LOCAL_SIZE_X", "wgpu::GAIN", "both::GAIN", "both::glsl450::TAPS", "sdl::spirv::GAIN"];
    project.write("a.comp", SHADER).write("src/main.rs", source(&settable));
    assert_eq!(project.cargo("run").passes().printed, "[3, 7, 5, 5, 3, 5]");

    let frozen = ["wgpu::TAPS", "wgpu::LOCAL_SIZE_X", "both::TAPS", "both::spirv::TAPS", "sdl::GAIN", "sdl::msl::GAIN"];
    let run = project.write("src/main.rs", source(&frozen)).cargo("check").fails();
    assert_eq!(run.diagnostics("error").len(), frozen.len(), "{}", run.rendered());
}
