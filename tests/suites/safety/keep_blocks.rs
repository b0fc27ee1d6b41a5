//! `keep_blocks`

use shadebake_tests::Target::*;
use shadebake_tests::{Job, Options, Outcome};

fn job(declarations: &str) -> Job {
    Job::fragment(&format!("#version 450\n{declarations}\nout vec4 color; void main() {{ color = vec4(0.2); }}"))
}

fn keeping(declarations: &str) -> Job {
    job(declarations).options(Options::new().keep_blocks(true))
}

fn active(outcome: &Outcome) -> String {
    let mut names = outcome.active_blocks.clone();
    names.sort();
    names.join(" ")
}

/// Mesa itself keeps every block that the text declares, so only one that would be left out shows the difference.
#[test]
fn an_unused_block_stays_active() {
    let declarations = "uniform Wide { double far; };";
    job(declarations).expect(&[Glsl330], active, String::new());
    keeping(declarations).expect(&[Glsl330], active, "Wide".to_owned());
}

#[test]
fn main_names_each_element() {
    let declarations = "struct S { bool on[2]; }; uniform Fog { S s[2]; }; uniform Lights { mat2 turn; } lights[2];";
    let kept = keeping(declarations);
    kept.expect(&[Essl300, Glsl330], active, "Fog Lights[0] Lights[1]".to_owned());
    kept.expect_color(&[Essl100, Glsl140, Spirv], [51; 4]);
    for read in ["= s[0].on[0];", "= lights[0].turn;", "= lights[1].turn;"] {
        assert!(kept.listing(Essl300).contains(read), "{}", kept.listing(Essl300));
        assert!(!job(declarations).listing(Essl300).contains(read));
    }
}
