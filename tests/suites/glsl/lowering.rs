//! Statements, arrays and interfaces that a version lacks.

use shadebake_tests::Target::*;
use shadebake_tests::{Format, Job, Outcome, Shape, Texture};

use crate::{OLD, SPREAD, conditions, draws, hold, texts, validates};

#[test]
fn switches() {
    let job = conditions(
        "300 es",
        "int chain(int n) { switch (n) { case 0: case 1: return 10; default: n = 7; break; case 2: n++; } return n; }
        int falls(int n) {
            int sum = 0;
            switch (n) {
                case 0: sum += 1; default: sum += 10; case 1: if (sum > 10) break; sum += 100; case 2: sum += 1000;
            }
            return sum;
        }
        int loops() {
            int sum = 0;
            for (int i = 0; i < 4; i++) {
                switch (i * one) { case 0: switch (one) { case 1: continue; } case 1: sum += 1; case 2: sum += 10; }
                sum += 100;
            }
            return sum;
        }",
        "",
        &[
            "chain(one) == 10 && chain(2 * one) == 3 && chain(9 * one) == 7",
            "falls(one - 1) == 11 && falls(one) == 1100 && falls(2 * one) == 1000 && falls(5 * one) == 1110",
            "loops() == 321",
        ],
    );
    hold(&job, &[Essl100, Glsl120, Essl300]);
}

#[test]
fn whole_arrays() {
    let job = conditions(
        "300 es",
        "const float table[3] = float[3](1.0, 2.0, 4.0);
        struct Pair { int items[2]; float weight; };
        int[2] swapped(int a[2]) { return int[2](a[1], a[0]); }",
        "int a[2] = int[2](one, 2);
        int b[2] = swapped(a);
        a = int[2](a[1] * 10, a[0]);
        Pair p = Pair(b, unit), q = one == 1 ? p : Pair(a, 0.0);
        int turns = 0;
        while (swapped(b) != int[2](4, 2)) { b[1]++; turns++; }",
        &["a == int[2](20, 1)", "table[one] == 2.0", "p == q && q.items[0] == 2", "turns == 3", "p != Pair(a, unit)"],
    );
    hold(&job, &[Essl100, Glsl120, Essl300]);
}

#[test]
fn long_arrays_are_copied_by_loops() {
    let job = conditions(
        "300 es",
        "",
        "int a[40]; for (int i = 0; i < 40; i++) a[i] = i * one; int b[40] = a; b[39]++; int c[40] = b;",
        &["b[20] == 20 && c[39] == 40", "a != b && b == c"],
    );
    hold(&job, &[Essl100]);
    assert!(!texts(&job, Essl100)[1].contains("a[38]"));
}

#[test]
fn a_step_that_a_caller_sees_leaves_the_header_of_a_loop_that_returns() {
    let job = conditions(
        "300 es",
        "int steps = 0;
        int find(int n) { for (int i = 0; i < 9; i++, steps += 2) { if (i == 0) continue; if (i == n) return i; } return -1; }",
        "int found = find(3 * one);",
        &["found == 3 && steps == 6"],
    );
    hold(&job, &[Essl100, Glsl450]);
    assert!(!texts(&job, Glsl450)[1].lines().any(|line| line.contains("for (") && line.contains("steps")));
}

#[test]
fn a_step_that_outlives_a_loop_leaves_its_header_if_it_breaks() {
    let job = conditions(
        "300 es",
        "",
        "int scale = 1, sum = 0, turns = 0, at;
        for (int i = 0; i < 9; i++, scale *= 2) { if (i == 3 * one) break; }
        for (int i = 0, down = 9; i < 9; i++, down--) { if (i == 2 * one) break; sum += down; }
        for (at = 0; at < 9; at++) { if (at == 4 * one) break; }
        for (int i = 0; i < 9; turns++) { if (i == 5 * one) break; i++; }",
        &["scale == 8", "sum == 17", "at == 4", "turns == 5"],
    );
    hold(&job, &[Essl100, Glsl450]);
    let text = &texts(&job, Glsl450)[1];
    let in_header = |step| text.lines().any(|line| line.contains("for (") && line.contains(step));
    assert_eq!(["scale", "down--", "at++", "turns"].map(in_header), [false, true, true, false], "{text}");
}

#[test]
fn a_copy_saves_each_index_that_it_changes() {
    let job = conditions(
        "300 es",
        "struct Node { int next; int load[2]; };",
        "Node nodes[2] = Node[](Node(one - 1, int[](2, 3)), Node(one - 1, int[](4, 5))), other = Node(one, int[](6, 7));
        nodes[nodes[0].next] = other;
        other = nodes[other.next];",
        &["nodes[0].load[1] == 7 && nodes[1].load[1] == 5", "other.next == 0 && other.load[1] == 5"],
    );
    hold(&job, &[Essl100, Essl300, Glsl450]);
    let text = &texts(&job, Glsl450)[1];
    assert!(!text.contains(".next]"), "{text}");
}

#[test]
fn loops_with_effects_in_their_headers() {
    let job = conditions(
        "300 es",
        "int calls = 0;\nbool more() { return ++calls < 4; }",
        "int sum = 0, i = 0;
        for (int a = 0, b = 6; a < b; a++, b -= one) { if (a == 1) continue; sum += b; }
        do { if (i == 1) continue; sum += 100; } while (i++ < 2);
        while (more()) sum += 1000;",
        &["sum == 3210 && i == 3 && calls == 4"],
    );
    hold(&job, &[Essl100, Glsl330]);
}

#[test]
fn varying_blocks_and_structs() {
    let interface = |direction: &str| {
        format!(
            "#version 450
            struct Tint {{ vec2 pair; float rest[2]; }};
            layout(location = 0) {direction} Surface {{ float gain; Tint tint; }} surface;"
        )
    };
    let vertex = interface("out")
        + "layout(location = 0) in vec4 position_in;
        void main() {
            gl_Position = position_in;
            surface.gain = 0.2;
            surface.tint = Tint(vec2(1, 2), float[](3, 4));
            if (position_in.w > 0.0) return;
            surface.gain = 0.0;
        }";
    let fragment = interface("in")
        + "layout(location = 0) out vec4 color;
        void main() { color = surface.gain * vec4(surface.tint.pair, surface.tint.rest[0], surface.tint.rest[1]); }";
    draws(&Job::pair(&vertex, &fragment), SPREAD, [51, 102, 153, 204]);
}

#[test]
fn colour_outputs() {
    let job = Job::fragment(
        "#version 300 es
        precision mediump float;
        uniform bool early;
        layout(location = 1) out vec3 glow;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(0.2); glow = vec3(0.4); if (early) return; glow.x = 0.0; }",
    );
    let job = job.uniform("early", [1]).targets(&[Format::Rgba8; 2]);
    let read = |outcome: &Outcome| [outcome.targets[0].texel(0, 0), outcome.targets[1].texel(0, 0)[..3].to_vec()];
    job.expect(&[Essl100, Glsl120, Glsl130, Glsl150], read, [vec![51.0; 4], vec![102.0; 3]]);

    let old = "#version 120\nvoid main() { for (int i = 0; i < 2; i++) gl_FragData[i] = vec4(0.2 * float(i + 1)); }";
    let job = Job::fragment(old).targets(&[Format::Rgba8; 2]);
    job.expect(&[Glsl130, Essl300, Glsl450], read, [vec![51.0; 4], vec![102.0; 3]]);
    draws(&Job::fragment("void main() { gl_FragColor = vec4(0.6); }"), SPREAD, [153; 4]);
}

#[test]
fn an_output_that_is_read_keeps_its_precision() {
    let job = Job::fragment(
        "#version 450
        layout(location = 0) out vec4 color;
        uniform float big;
        void main() { color = vec4(big); color = (color + 1.0 - big) * 0.2; }",
    );
    draws(&job.uniform("big", [1e5]), &[Essl100], [51; 4]);
}

#[test]
fn dynamic_indices_on_outputs_and_interpolants() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in; layout(location = 0) out vec4 levels;
        void main() { gl_Position = position_in; levels = vec4(0.2, 0.4, 0.6, 0.8); }";
    let fragment = "#version 450
        layout(location = 0) in vec3 levels; layout(location = 0) out vec4 color;
        void main() {
            for (int i = 0; i < 3; i++) color[i] = interpolateAtCentroid(levels[2 - i]);
            color.wx = interpolateAtCentroid(levels.yx);
        }";
    let job = Job::pair(vertex, fragment);
    draws(&job, &[Glsl400, Essl320], [51, 102, 51, 102]);
    validates(&job, Essl320);
}

#[test]
fn interpolants_that_are_taken_apart() {
    let varyings = "struct Cell { float a; vec2 b[2]; };
        layout(location = 0) @ vec2 grid[2][2]; layout(location = 4) @ Cell cell;";
    let vertex = format!(
        "#version 450\nlayout(location = 0) in vec4 position_in; {}
        void main() {{
            gl_Position = position_in;
            grid = vec2[][](vec2[](vec2(0), vec2(0.2, 0.4)), vec2[](vec2(0.6, 0.8), vec2(1)));
            cell = Cell(0.8, vec2[](vec2(0), vec2(1, 0.2)));
        }}",
        varyings.replace('@', "out")
    );
    let fragment = format!(
        "#version 450\nuniform int one; layout(location = 0) out vec4 color; {}
        void main() {{
            color.x = interpolateAtCentroid(grid[one][0][one]);
            color.yz = interpolateAtOffset(grid[0][one].yx, vec2(0.25));
            color.w = interpolateAtSample(cell.b[one], 0).y + interpolateAtCentroid(cell.a);
        }}",
        varyings.replace('@', "in")
    );
    draws(&Job::pair(&vertex, &fragment).uniform("one", [1]), &[Essl320], [204, 102, 51, 255]);
}

#[test]
fn texture_functions_take_their_old_names() {
    let levels = |shape, layers| {
        Texture::from_fn(shape, Format::Rgba8, [2, 2, layers], 2, |[x, _, _], level| [51 * x, 51 * level, 0, 255])
    };
    let job = conditions(
        "300 es",
        "uniform sampler2D flat2d; uniform samplerCube cube; uniform highp sampler3D volume;",
        "",
        &[
            "near(texture(flat2d, vec2(0.75)).xy, vec2(0.2, 0))",
            "near(textureProj(flat2d, vec3(1.5, 1, 2)).x, 0.2)",
            "near(textureLod(flat2d, vec2(0.75), unit).xy, vec2(0, 0.2))",
            "near(textureGrad(flat2d, vec2(0.75), vec2(1, 0), vec2(0, 1)).y, 0.2)",
            "near(textureLod(cube, vec3(1, 0, 0), unit).y, 0.2)",
            "near(texture(volume, vec3(0.75)).x, 0.2)",
        ],
    );
    let job = job.texture("flat2d", levels(Shape::D2, 1)).texture("cube", levels(Shape::Cube, 6));
    let job = job.texture("volume", levels(Shape::D3, 2));
    hold(&job, &[Glsl120, Essl300]);
    // Mesa lacks `GL_EXT_shader_texture_lod`, so there glslang judges.
    validates(&job, Essl100);
}

#[test]
fn shadow_samplers() {
    let depths = Texture::new(Shape::D2, Format::Depth, [1, 1, 1], [0.5]).sampler(shadebake_tests::Sampler::SHADOW);
    let tries = ["texture(map, vec3(0.5, 0.5, 0.25)) == 1.0", "textureProj(map, vec4(1, 1, 1.5, 2)) == 0.0"];
    hold(&conditions("330", "uniform sampler2DShadow map;", "", &tries).texture("map", depths), &[Glsl120, Essl300]);
}

#[test]
fn dynamic_indices_on_samplers_and_blocks() {
    let solid = |red: u8| Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [red, 0, 0, 0]);
    let job = conditions(
        "450",
        "uniform sampler2D maps[3];
        layout(std140) uniform Part { float gain; } parts[2];
        float red(sampler2D map) { return texture(map, vec2(0.5)).x; }",
        "",
        &["near(red(maps[one]), 0.4) && near(red(maps[one + 1]), 0.6)", "parts[one].gain == 7.0"],
    );
    let job = job.texture("maps[0]", solid(51)).texture("maps[1]", solid(102)).texture("maps[2]", solid(153));
    hold(&job.buffer("Part[0]", [3f32]).buffer("Part[1]", [7f32]), SPREAD);
}

#[test]
fn invariance_agrees_between_stages() {
    let vertex = "#version 300 es
        in vec4 position_in; invariant centroid out float level; invariant gl_Position;
        void main() { gl_Position = position_in; level = 0.2; }";
    let fragment = "#version 300 es
        precision highp float; centroid in float level; out vec4 color;
        void main() { color = vec4(level); }";
    draws(&Job::pair(vertex, fragment), &SPREAD[1..], [51; 4]);
    draws(&Job::pair(&vertex.replace("centroid", ""), &fragment.replace("centroid", "")), &[Essl100], [51; 4]);
    let vertex = "attribute vec4 position_in; invariant varying float level;
        void main() { gl_Position = position_in; level = 0.2; }";
    let fragment = "invariant varying mediump float level; void main() { gl_FragColor = vec4(level); }";
    draws(&Job::pair(vertex, fragment), SPREAD, [51; 4]);
}

#[test]
fn a_function_that_only_discards_still_returns() {
    let job = conditions("300 es", "float never() { discard; return 1.0; }", "if (one == 0) failed = never();", &[]);
    hold(&job, OLD);
}

#[test]
fn fixed_function_state_passes_through() {
    let vertex = "#version 110
        attribute vec4 position_in;
        void main() {
            gl_Position = gl_ModelViewProjectionMatrix * position_in;
            gl_FrontColor = gl_FrontMaterial.diffuse;
            for (int i = 0; i < 2; i++) gl_TexCoord[1] = gl_TextureMatrix[i] * vec4(0.5);
        }";
    let fragment = "#version 110\nvoid main() { gl_FragColor = gl_Color * gl_TexCoord[1] + gl_LightModel.ambient; }";
    let job = Job::pair(vertex, fragment);
    // OpenGL starts with a diffuse colour of 0.8 and an ambient one of 0.2.
    draws(&job, &[Glsl120, Glsl130], [153, 153, 153, 255]);
    assert!(texts(&job, Glsl120)[0].contains("gl_ModelViewProjectionMatrix * position_in"));
}

#[test]
fn a_varying_that_nothing_writes() {
    let vertex = "attribute vec4 position_in; varying vec2 never, dead[2];
        void unused() { dead[0] = vec2(1); }
        void main() { gl_Position = position_in; }";
    let fragment = "precision mediump float; varying vec2 never, dead[2]; uniform bool reads;
        void main() { gl_FragColor = reads ? vec4(never, dead[1]) : vec4(0.2); }";
    draws(&Job::pair(vertex, fragment), OLD, [51; 4]);
}

#[test]
fn an_invariant_colour_stays_so() {
    let job = Job::fragment(
        "#version 450\nlayout(location = 0) invariant out vec4 color; void main() { color = vec4(0.2); }",
    );
    for target in [Essl100, Essl300, Glsl130, Glsl330] {
        draws(&job, &[target], [51; 4]);
        assert!(texts(&job, target)[1].contains("invariant "), "{target}");
    }
}

#[test]
fn a_precise_fma_is_one_operation() {
    let job = conditions("450", "", "precise float sum = fma(unit, 2.0, unit);", &["sum == 3.0"]);
    hold(&job, &[Glsl330, Essl310]);
    assert!(!texts(&job, Glsl330)[1].contains("emulated_fma"));
}

#[test]
fn the_old_colour_reaches_every_draw_buffer() {
    let job = Job::fragment(
        "#version 120\nvoid main() { gl_FragColor = vec4(0.2); if (gl_FragCoord.x < 9.0) return; discard; }",
    );
    let targets = [SPREAD, &[Glsl130]].concat();
    targets.iter().for_each(|&target| drop(texts(&job, target)));
    let reds =
        |outcome: &shadebake_tests::Outcome| Vec::from_iter(outcome.targets.iter().map(|own| own.texel(0, 0)[0]));
    job.targets(&[Format::Rgba8; 6]).expect(&targets, reds, vec![51.0; 6]);
}
