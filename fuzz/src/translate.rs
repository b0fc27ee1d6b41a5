//! The whole translator. The first line is a shader's ending for each file, and words that choose the options:
//!
//! ```text
//! vert frag essl100 robust
//! ```
#![no_main]

mod input;

use shadebake_translator::{ClipSpace, Dialect, Limits, Options, Preset, Source, Stage, Target, translate};

fn with_word(options: Options, word: &str) -> Options {
    match (word, Target::from_name(word), Dialect::from_name(word)) {
        (_, Some(target), _) => options.targets([target]),
        (_, _, Some(dialect)) => options.dialect(dialect),
        ("robust", ..) => options.robust(true),
        ("minify", ..) => options.minify(true),
        ("prune", ..) => options.prune(true),
        ("debug", ..) => options.debug(true),
        ("clip", ..) => options.clip_space(ClipSpace::Opengl),
        ("wgpu", ..) => options.preset(Preset::Wgpu),
        ("limits", ..) => options.limits(Limits::Webgl2),
        _ => options,
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else { return };
    let words = String::from_utf8_lossy(&bytes[..end]);
    let files = input::files(&bytes[end + 1..]);
    let names = words.split(' ').enumerate().map(|(index, word)| format!("{index}.{word}"));
    let names = names.filter(|name| Stage::from_file_name(name).is_some());
    let sources: Vec<Source> = names.zip(&files).map(|(name, text)| Source::new(name, text)).collect();
    match translate(&sources, &words.split(' ').fold(Options::new(), with_word), &mut input::includer(&files)) {
        Ok(program) => input::judge(program.warnings()),
        Err(diagnostics) => input::judge(&diagnostics),
    }
});
