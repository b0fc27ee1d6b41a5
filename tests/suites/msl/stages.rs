//! What goes into and comes out of vertex and fragment functions.

use shadebake_tests::{Blend, ClipSpace, Format, Job, Options, Outcome, Shape, Texture, Topology};

use crate::case::{Case, check};

/// A draw on float targets. `before` is the vertex stage's declarations, and `body` follows its position.
fn draw(before: &str, body: &str, fragment: &str) -> Job {
    let vertex = format!(
        "#version 460\nlayout(location = 0) in vec4 position_in;\n{before}\n\
         void main() {{ gl_Position = position_in; {body} }}"
    );
    Job::pair(&vertex, &format!("#version 460\n{fragment}")).targets(&[Format::Rgba32f])
}

fn first_components(outcome: &Outcome) -> Vec<f64> {
    outcome.picture().iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn varyings() {
    let block = "struct S { mat2 m; float list[2]; };
        layout(location = 1) DIRECTION Data { S s; flat ivec2 whole; noperspective float last; } data;";
    check([
        Case::picture(
            "matrices, arrays, structs and blocks",
            draw(
                &format!("layout(location = 1) in mat2 m; {}", block.replace("DIRECTION", "out")),
                "data.s = S(m, float[](5, 6)); data.whole = ivec2(7, 8); data.last = 9.0;",
                &format!(
                    "{} layout(location = 0) out vec4 color;
                    void main() {{ color = vec4(data.s.m[1][0], data.s.list[1], data.whole.y, data.last); }}",
                    block.replace("DIRECTION", "in")
                ),
            )
            .attribute("m", [1, 2, 3, 4]),
            &[3.0, 6.0, 8.0, 9.0],
        ),
        Case::picture(
            "components, and an input that is shorter than its output",
            draw(
                "layout(location = 1, component = 0) in float a; layout(location = 1, component = 2) in vec2 b;
                layout(location = 0) out vec4 wide; layout(location = 1, component = 3) out float high;",
                "wide = vec4(a, b, 0); high = b.y;",
                "layout(location = 0) in vec2 narrow; layout(location = 1, component = 3) in float high;
                layout(location = 0) out vec2 front; layout(location = 0, component = 2) out float back;
                void main() { front = narrow; back = high; }",
            )
            .attribute("a", [1])
            .attribute("b", [2, 3]),
            &[1.0, 2.0, 3.0, 1.0],
        ),
        Case::picture(
            "indices are signed, and count as in GLSL",
            draw(
                "layout(location = 0) flat out ivec4 ids;",
                "ids = ivec4(gl_VertexIndex / 6 - 1, gl_InstanceIndex, gl_InstanceID, gl_BaseInstance);",
                "layout(location = 0) flat in ivec4 ids; layout(location = 0) out vec4 color;
                void main() { color = vec4(ids); }",
            )
            .with(|draw| (draw.first_instance, draw.instances) = (5, 2)),
            &[-1.0, 6.0, 1.0, 5.0],
        ),
        Case::picture(
            "interpolating again",
            draw(
                "layout(location = 0) out vec2 places[2];",
                "places[0] = vec2(0); places[1] = position_in.xy;",
                "layout(location = 0) in vec2 places[2]; layout(location = 0) out vec4 color;
                float moved(int i) { return interpolateAtOffset(places[i], vec2(0.25, 0)).x; }
                void main() { color = vec4(places[1].x, moved(1), interpolateAtCentroid(places[1]).x, moved(0)); }",
            ),
            &[-0.5, -0.25, -0.5, 0.0],
        ),
        Case::new(
            "clip distances clip, and can be read",
            draw(
                "invariant gl_Position;",
                "gl_ClipDistance[0] = position_in.x; gl_ClipDistance[1] = 3.0;",
                "layout(location = 0) out vec4 color; void main() { color = vec4(gl_ClipDistance[1]); }",
            ),
            first_components,
            &[0, 3, 0, 3],
        ),
        Case::new(
            "points",
            draw(
                "",
                "gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0;",
                "layout(location = 0) out vec4 color; void main() { color = vec4(gl_PointCoord.x); }",
            )
            .with(|draw| (draw.topology, draw.vertices) = (Topology::Points, 1)),
            first_components,
            &[0.25, 0.75, 0.25, 0.75],
        ),
    ]);
}

#[test]
fn fragments() {
    let fragment = |text: &str| draw("", "", text);
    let depths = |outcome: &Outcome| outcome.depth.as_ref().expect("a depth target").components();
    let second_target = |outcome: &Outcome| outcome.targets[1].texel(0, 0);
    check([
        Case::ints(
            "nothing runs after a discard in a function",
            fragment(
                "layout(std430, binding = 0) buffer Out { int v[]; };
                float clip() { if (gl_FragCoord.x < 1.0) discard; return 1.0; }
                void outer() { v[1] = int(clip()); atomicAdd(v[0], 1); }
                void main() { outer(); atomicAdd(v[0], 10); }",
            ),
            &[22, 1],
        ),
        Case::ints(
            "a demoted invocation writes nothing, and goes on for derivatives",
            fragment(
                "#extension GL_EXT_demote_to_helper_invocation : require
                layout(std430, binding = 0) buffer Out { int v[]; };
                void main() {
                    int x = int(gl_FragCoord.x);
                    if (x == 0) demote;
                    int before = atomicAdd(v[2], 1);
                    v[x] = int(dFdx(float(helperInvocationEXT())));
                }",
            ),
            &[0, -1, 2],
        ),
        Case::new(
            "depth",
            fragment("layout(depth_greater) out float gl_FragDepth; void main() { gl_FragDepth = 0.25; }")
                .with(|draw| draw.depth = true),
            depths,
            &[0.25; 4],
        ),
        Case::new(
            "early tests ignore the depth that is written",
            fragment("layout(early_fragment_tests) in; void main() { gl_FragDepth = 0.25; }")
                .with(|draw| draw.depth = true),
            depths,
            &[0.0; 4],
        ),
        Case::picture(
            "the sample mask",
            fragment(
                "layout(location = 0) out vec4 color;
                void main() { color = vec4(0.8); gl_SampleMask[0] = gl_SampleMaskIn[0] & 4; }",
            )
            .targets(&[Format::Rgba8])
            .with(|draw| draw.samples = 4),
            &[51.0; 4],
        ),
        Case::picture(
            "dual-source blending",
            fragment(
                "layout(location = 0, index = 0) out vec4 color; layout(location = 0, index = 1) out vec4 factor;
                void main() { color = vec4(0.2); factor = vec4(0, 0.2, 0.4, 0.6); }",
            )
            .targets(&[Format::Rgba8])
            .with(|draw| (draw.blend, draw.clear) = (Blend::DualSource, [1.0; 4])),
            &[51.0, 102.0, 153.0, 204.0],
        ),
        Case::new(
            "an array of outputs",
            fragment(
                "layout(location = 0) out ivec4 colors[2]; void main() { colors = ivec4[](ivec4(1), ivec4(-2)); }",
            )
            .targets(&[Format::Rgba32i; 2]),
            second_target,
            &[-2; 4],
        ),
        Case::picture(
            "a subpass input",
            fragment(
                "layout(input_attachment_index = 1, binding = 0) uniform subpassInput earlier;
                layout(location = 0) out vec4 color;
                vec4 load(subpassInput from) { return subpassLoad(from); }
                void main() { color = load(earlier).wzyx; }",
            )
            .texture("earlier", Texture::from_fn(Shape::D2, Format::Rgba32f, [2, 2, 1], 1, |[x, ..], _| [x, 2, 3, 4])),
            &[4.0, 3.0, 2.0, 0.0, 4.0, 3.0, 2.0, 1.0],
        ),
        Case::picture(
            "a multisample subpass input",
            fragment(
                "layout(input_attachment_index = 1, binding = 0) uniform subpassInputMS earlier;
                layout(location = 0) out vec4 color;
                void main() { color = subpassLoad(earlier, 2); }",
            )
            .texture(
                "earlier",
                Texture::from_fn(Shape::D2Ms, Format::Rgba32f, [2, 2, 1], 1, |[x, ..], n| [x, n, 0, 0]),
            ),
            &[0.0, 2.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0],
        ),
        Case::picture(
            "gl_FragData",
            Job::fragment("void main() { gl_FragData[0] = vec4(0.2, 0.4, 0.6, 0.8); }"),
            &[51.0, 102.0, 153.0, 204.0],
        ),
    ]);
}

/// The top left pixel has clip y, the window's y, the slope of clip y, and the depth of clip z 0.5.
#[test]
fn clip_spaces() {
    let job = draw(
        "layout(location = 0) out float y;",
        "y = position_in.y; gl_Position.z = 0.5;",
        "layout(location = 0) in float y; layout(location = 0) out vec4 color;
        void main() { color = vec4(y, gl_FragCoord.y, dFdy(y), gl_FragCoord.z); }",
    );
    let written_for = |space: ClipSpace| job.clone().options(Options::new().clip_space(space));
    check([
        Case::picture("opengl", written_for(ClipSpace::Opengl), &[0.5, 1.5, 1.0, 0.75]),
        Case::picture("vulkan", written_for(ClipSpace::Vulkan), &[-0.5, 0.5, 1.0, 0.5]),
        Case::picture("none", job.clone(), &[0.5, 0.5, -1.0, 0.5]),
    ]);
}

/// Of the left pixels, the picture covers only the sample at x = 0.875, where clip x is -0.125.
#[test]
fn centroid_stays_inside_the_primitive() {
    let varyings = "layout(location = 0) @ float centre; layout(location = 1) centroid @ float inside;
        layout(location = 2) @ Block { float centre; noperspective centroid float inside; } block;";
    let job = draw(
        &varyings.replace('@', "out"),
        "gl_Position.x = max(position_in.x, -0.25); centre = inside = block.centre = block.inside = gl_Position.x;",
        &format!(
            "{} layout(std430, binding = 0) buffer Out {{ int v[]; }};
            void main() {{
                if (gl_FragCoord.x > 1.0) return;
                ivec4 eighths = ivec4(round(8.0 * vec4(centre, inside, block.centre, block.inside)));
                for (int i = 0; i < 4; i++) v[i] = eighths[i];
            }}",
            varyings.replace('@', "in")
        ),
    );
    check([Case::ints("alone and in a block", job.with(|draw| draw.samples = 4), &[-4, -1, -4, -1])]);
}

#[test]
fn an_element_of_frag_data_that_only_dead_code_names_is_no_output() {
    let text = "#version 120
        void never(int i) { gl_FragData[1] = vec4(2); gl_FragData[i] = vec4(3); }
        void main() { gl_FragData[0] = vec4(1); }";
    let job = Job::fragment(text).targets(&[Format::Rgba32f; 2]).with(|draw| draw.clear = [0.5; 4]);
    check([Case::new("the second target is kept", job, |outcome| outcome.targets[1].components(), &[0.5; 4])]);
}
