//! The list of cases that may fail.

use std::fs;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/excuses.txt");

/// The share of a file's cases that may be excused.
pub fn limit(file: &str) -> f64 {
    match file {
        // It fills OpenGL's limits, which pack varyings more tightly than Vulkan's, and has what only Mesa takes.
        "piglit.jsonl" => 0.02,
        // These hold shaders that only glslang takes.
        _ if file.starts_with("vulkan") => 0.01,
        _ => 0.003,
    }
}

/// The name, targets and reason on each line.
pub struct Excuses(Vec<[String; 3]>);

impl Excuses {
    pub fn load() -> Result<Self, String> {
        let text = fs::read_to_string(PATH).map_err(|error| format!("{PATH}: {error}"))?;
        let parse = |line: &str| {
            let fields: Vec<String> = line.splitn(3, '|').map(|field| field.trim().to_owned()).collect();
            let fields = <[String; 3]>::try_from(fields).ok().filter(|fields| !fields.iter().any(String::is_empty));
            fields.ok_or_else(|| format!("{PATH}: `{line}` is not `NAME | TARGETS | REASON`"))
        };
        text.lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// `target` is the name of a target, or `peer`.
    pub fn reason(&self, case: &str, target: &str) -> Option<&str> {
        let applies = |[name, targets, _]: &&[String; 3]| {
            let named = name
                .split_once('*')
                .map_or(name == case, |(start, end)| case.starts_with(start) && case.ends_with(end));
            named && targets.split(' ').any(|name| name == "*" || name == target)
        };
        self.0.iter().find(applies).map(|[_, _, reason]| reason.as_str())
    }
}
