//! `#pragma STDGL invariant(all)`

use shadebake_tests::Job;
use shadebake_tests::Target::*;

#[test]
fn every_output_is_declared_invariant() {
    let job = |pragma: &str| {
        let vertex = format!(
            "{pragma}
            attribute vec4 position_in; varying float level;
            void main() {{ gl_Position = position_in; level = 0.2; }}"
        );
        let qualifier = if pragma.is_empty() { "" } else { "invariant" };
        let fragment =
            format!("{qualifier} varying mediump float level; void main() {{ gl_FragColor = vec4(level); }}");
        Job::pair(&vertex, &fragment)
    };
    let plain = job("");
    let invariant = job("#pragma STDGL invariant(all)");
    let targets = [Essl100, Glsl120, Essl300, Glsl450, Spirv, Msl];
    invariant.expect_color(&targets, [51; 4]);
    for target in targets {
        let count = |job: &Job| job.listing(target).to_lowercase().matches("invariant").count();
        // Metal has the attribute only for the position.
        let least = if target == Msl { 1 } else { 2 };
        assert!(count(&plain) == 0 && count(&invariant) >= least, "{}", invariant.listing(target));
    }
}
