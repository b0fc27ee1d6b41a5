//! Stages that are matched by number may use any names, but names that cross are a mistake.

use crate::check::{Case, pair};

fn blocks(qualifier: &str, first: &str, second: &str) -> Case {
    let text = |members: &str| {
        format!(
            "layout({qualifier}) uniform Scene {{ float time; {members} }}; void main() {{ if (time > 0.0) return; }}"
        )
    };
    pair("450", &text(first), &text(second))
}

#[test]
fn members_in_another_order_are_reported() {
    let message = "`fog` is at offset 4 in the fragment shader, but at 8 in the vertex shader";
    for qualifier in ["binding = 2", "push_constant"] {
        blocks(qualifier, "float glow; float ‹fog›;", "float «fog»; float glow;").warns("crossed_names", message);
        blocks(qualifier, "float glow; float ‹fog›;", "float «fog»;").warns("crossed_names", message);
        blocks(qualifier, "float glow; float fog;", "float unused; float mist;").links();
    }
}

#[test]
fn so_are_those_of_a_struct_in_a_block() {
    let text =
        |members: &str| format!("struct Lamp {{ {members} }}; layout(binding = 0) uniform Lamps {{ Lamp lamps[2]; }};");
    pair("450", &text("vec4 at; vec4 ‹tint›;"), &text("vec4 «tint»; vec4 at;"))
        .warns("crossed_names", "`tint` is at offset 0 in the fragment shader, but at 16 in the vertex shader");
}

#[test]
fn varyings_at_each_others_locations_are_reported() {
    let varyings = |outputs: [&str; 2], input: &str| {
        let vertex =
            format!("layout(location = 0) out vec4 {}; layout(location = 1) out vec4 {};", outputs[0], outputs[1]);
        let read = input.replace(['«', '»'], "");
        let color = "layout(location = 0) out vec4 c;";
        pair("450", &vertex, &format!("layout(location = 0) in vec4 {input}; {color} void main() {{ c = {read}; }}"))
    };
    varyings(["up", "‹side›"], "«side»").warns("crossed_names", "`side` reads the output `up`, not `side`");
    varyings(["outUp", "‹outSide›"], "«inSide»")
        .warns("crossed_names", "`inSide` reads the output `outUp`, not `outSide`");
    varyings(["up", "side"], "inside").links();
    varyings(["out_side", "side"], "side").links();
}
