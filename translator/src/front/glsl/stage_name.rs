//! The words that name a stage, in pragmas and in the names of files.

use shadebake_types::Stage;

/// Takes glslc's names for the stages and the endings of files, as well as ours.
pub fn from_pragma(word: &str) -> Option<Stage> {
    match word {
        "intersect" => Some(Stage::Intersection),
        "closest" => Some(Stage::ClosestHit),
        _ => Stage::from_name(word).or_else(|| from_letters(word)),
    }
}

/// `letters` are in lower case, with nothing between the words.
fn from_letters(letters: &str) -> Option<Stage> {
    match letters {
        "raygen" => Some(Stage::RayGeneration),
        _ => {
            let spelled = Stage::ALL.iter().copied().find(|stage| stage.name().replace('_', "") == letters);
            spelled.or_else(|| Stage::from_file_name(&format!("a.{letters}")))
        }
    }
}

/// The stage that the last word of a file's name gives, and what stands before that word: `post/sky` for
/// `post/sky_vs.glsl`, `post/sky.vertex.glsl` and `post/skyVertexShader.glsl`, and `post/` for `post/vert.glsl`.
#[doc(hidden)]
pub fn stage_in_name(name: &str) -> Option<(Stage, &str)> {
    /// `closest_hit_shader`
    const MOST_WORDS: usize = 3;
    const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
    let without_ending = name.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("glsl"));
    let name = without_ending.map_or(name, |(stem, _)| stem);
    let file = name.rfind('/').map_or(0, |slash| slash + 1);
    let starts_word = |&(at, letter): &(usize, char)| {
        let before = &name[file..file + at];
        let is_hump = letter.is_uppercase() && before.ends_with(|last: char| last.is_lowercase() || last.is_numeric());
        !SEPARATORS.contains(&letter) && (at == 0 || before.ends_with(SEPARATORS) || is_hump)
    };
    name[file..].char_indices().rev().filter(starts_word).take(MOST_WORDS).find_map(|(at, _)| {
        let letters = name[file + at..].replace(SEPARATORS, "").to_ascii_lowercase();
        // A letter alone is a stage only as an ending: `blur_v` may well blur vertically.
        let takes_letter = letters.len() > 1 || name[..file + at].ends_with('.');
        let stage = match letters.strip_suffix("shader").unwrap_or(&letters) {
            "pixel" | "ps" => Stage::Fragment,
            "v" | "glslv" if takes_letter => Stage::Vertex,
            "g" | "glslg" if takes_letter => Stage::Geometry,
            "f" | "glslf" if takes_letter => Stage::Fragment,
            word => from_letters(word)?,
        };
        Some((stage, name[..file + at].trim_end_matches(SEPARATORS)))
    })
}

#[test]
fn the_last_word_is_the_stage() {
    let named = [
        ("rgen.glsl", Stage::RayGeneration, ""),
        ("a.b/vert.glsl", Stage::Vertex, "a.b/"),
        ("sky_vs.glsl", Stage::Vertex, "sky"),
        ("sky.vertex.glsl", Stage::Vertex, "sky"),
        ("mesh-frag.GLSL", Stage::Fragment, "mesh"),
        ("blur2PS.glsl", Stage::Fragment, "blur2"),
        ("été_tess_control.glsl", Stage::TessControl, "été"),
        ("SkyClosestHitShader.glsl", Stage::ClosestHit, "Sky"),
        ("vshader.glsl", Stage::Vertex, ""),
        ("text.f.glsl", Stage::Fragment, "text"),
        ("cube_150.glslv", Stage::Vertex, "cube_150"),
        ("sky.fragment", Stage::Fragment, "sky"),
    ];
    for (name, stage, stem) in named {
        assert_eq!(stage_in_name(name), Some((stage, stem)), "{name}");
    }
    for name in ["invert.glsl", "vs_sky.glsl", "vert/a.glsl", "blur_v.glsl", "shader.glsl", "vert.rs", ".glsl", ""] {
        assert_eq!(stage_in_name(name), None, "{name}");
    }
}
