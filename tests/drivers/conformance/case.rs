//! Reads cases from `.jsonl` files and from folders of plain shaders.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde_json::Value;
use shadebake_translator::{Dialect, Options, Source, Stage, VulkanVersion};

use super::settings::Settings;
use crate::job::Job;

/// The selected cases of one file or folder.
pub struct Suite {
    pub name: String,
    /// The number of cases before any were selected.
    pub total: usize,
    pub cases: Vec<Case>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// The front end takes the shader, which need not be complete.
    Check,
    /// The target's validator takes the output.
    Valid,
    /// Like `Valid`, but the shader may use an extension that is not supported.
    ValidOrUnsupported,
    Draw,
    CompileError,
    LinkError,
    Error,
}

impl Expect {
    pub fn is_error(self) -> bool {
        matches!(self, Self::CompileError | Self::LinkError | Self::Error)
    }
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub expect: Expect,
    pub sources: Vec<Source>,
    pub options: Options,
    /// The name of the source that holds the first error, and its line.
    pub first_error: Option<(String, usize)>,
    pub draws: Vec<Job>,
}

fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

/// Every file at or under `path`, in order.
fn files(path: &Path, found: &mut Vec<PathBuf>) -> Result<(), String> {
    if !fs::metadata(path).map_err(unreadable(path))?.is_dir() {
        found.push(path.to_owned());
        return Ok(());
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(unreadable(path))?;
    entries.sort();
    entries.iter().try_for_each(|entry| files(entry, found))
}

pub fn load(path: &Path, settings: &Settings) -> Result<Vec<Suite>, String> {
    let mut found = Vec::new();
    files(path, &mut found)?;
    let lists: Vec<PathBuf> =
        found.iter().filter(|file| file.extension().is_some_and(|end| end == "jsonl")).cloned().collect();
    if let Some(ending) = &settings.ending {
        found.retain(|file| file.to_string_lossy().ends_with(ending));
        return Ok(vec![entry_points_of(path, &found, settings)?]);
    } else if lists.is_empty() {
        return Ok(vec![plain_shaders(path, &found, settings)?]);
    }
    lists.into_iter().filter_map(|file| listed_cases(&file, settings).transpose()).collect()
}

/// Keeps the sample and the shard.
fn thin<T>(mut named: Vec<(String, T)>, settings: &Settings) -> Vec<(String, T)> {
    if let Some(count) = settings.sample {
        named.sort_by_cached_key(|(name, _)| {
            let mut hasher = DefaultHasher::new();
            (settings.seed, name).hash(&mut hasher);
            hasher.finish()
        });
        named.truncate(count);
        named.sort_by(|left, right| left.0.cmp(&right.0));
    }
    named.into_iter().skip(settings.shard.0 - 1).step_by(settings.shard.1).collect()
}

/// A text field of a case. Parsing only the selected cases whole saves seconds on each run.
fn peek<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_once(key)?.1.split('"').nth(1)
}

/// Gives `None` for a file that holds something other than cases.
fn listed_cases(file: &Path, settings: &Settings) -> Result<Option<Suite>, String> {
    let text = fs::read_to_string(file).map_err(unreadable(file))?;
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if !lines.first().is_some_and(|line| line.contains("\"stages\"")) {
        return Ok(None);
    }
    let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let malformed = |line: &str| format!("{name}: malformed case `{line:.80}`");
    let mut selected = Vec::new();
    for line in &lines {
        let (case, expect) = peek(line, "\"name\"").zip(peek(line, "\"expect\"")).ok_or_else(|| malformed(line))?;
        if settings.selects(case, expect) {
            selected.push((case.to_owned(), *line));
        }
    }
    let cases = thin(selected, settings)
        .into_iter()
        .map(|(_, line)| parse(&name, line, settings).ok_or_else(|| malformed(line)));
    let cases = cases.collect::<Result<_, _>>()?;
    Ok(Some(Suite { name, total: lines.len(), cases }))
}

fn parse(file: &str, line: &str, settings: &Settings) -> Option<Case> {
    let case: Value = line.parse().ok()?;
    let mut sources = Vec::new();
    for (extension, text) in case["stages"].as_object()? {
        sources.push(Source::new(format!("case.{extension}"), text.as_str()?));
    }
    sources.sort_by_key(|source| Stage::from_file_name(source.name()));
    let vulkan = file.starts_with("vulkan");
    let expect = match case["expect"].as_str()? {
        "accept" if file.starts_with("vulkan-newest") => Expect::ValidOrUnsupported,
        "accept" if !vulkan && sources.len() == 1 => Expect::Check,
        "accept" => Expect::Valid,
        "draw" => Expect::Draw,
        "compile_error" => Expect::CompileError,
        "link_error" => Expect::LinkError,
        "error" => Expect::Error,
        _ => return None,
    };
    let options = settings.options.clone();
    let options = if vulkan { options.vulkan(VulkanVersion::V1_3) } else { options.dialect(Dialect::Opengl) };
    let mut draws = Vec::new();
    for draw in case["draws"].as_array().into_iter().flatten() {
        let mut job = Job { sources: sources.clone(), ..Job::draw(&[]).options(options.clone()) };
        for (inputs, given) in [(&mut job.attributes, &draw["attributes"]), (&mut job.uniforms, &draw["uniforms"])] {
            for (name, input) in given.as_object()? {
                inputs
                    .insert(name.clone(), input["value"].as_array()?.iter().map(Value::as_f64).collect::<Option<_>>()?);
            }
        }
        draws.push(job);
    }
    if expect == Expect::Draw && draws.is_empty() {
        return None;
    }
    let first_error = case["stage"].as_str().zip(case["line"].as_u64());
    let first_error = first_error.map(|(stage, line)| (format!("case.{stage}"), line as usize));
    Some(Case { name: case["name"].as_str()?.to_owned(), expect, sources, options, first_error, draws })
}

/// The rasterising stages that share a stem are one case, named by the stem. Any other shader is a case of its own.
fn plain_shaders(folder: &Path, files: &[PathBuf], settings: &Settings) -> Result<Suite, String> {
    let mut programs: BTreeMap<String, Vec<(Stage, &PathBuf)>> = BTreeMap::new();
    for file in files {
        let Some(stage) = Stage::from_file_name(&file.to_string_lossy()) else { continue };
        let name = file.strip_prefix(folder).ok().filter(|name| !name.as_os_str().is_empty()).unwrap_or(file);
        let name = if settings.link && stage.is_graphics() { name.with_extension("") } else { name.to_owned() };
        programs.entry(name.display().to_string()).or_default().push((stage, file));
    }
    let total = programs.len();
    let mut cases = Vec::new();
    for (name, mut stages) in
        thin(programs.into_iter().filter(|(name, _)| settings.selects(name, "accept")).collect(), settings)
    {
        stages.sort();
        let read = |(_, file): (Stage, &PathBuf)| {
            Ok(Source::new(file.to_string_lossy(), fs::read(file).map_err(unreadable(file))?))
        };
        let sources = stages.into_iter().map(read).collect::<Result<_, String>>()?;
        let expect = Expect::ValidOrUnsupported;
        let options = settings.options.clone();
        cases.push(Case { name, expect, sources, options, first_error: None, draws: Vec::new() });
    }
    Ok(Suite { name: folder.display().to_string(), total, cases })
}

/// Each entry point of these WGSL or SPIR-V files is a case. A file that has errors is one.
fn entry_points_of(folder: &Path, files: &[PathBuf], settings: &Settings) -> Result<Suite, String> {
    let options = settings.options.clone();
    let mut all = Vec::new();
    for file in files {
        let source = Source::new(file.to_string_lossy(), fs::read(file).map_err(unreadable(file))?);
        let name = file.strip_prefix(folder).unwrap_or(file).display().to_string();
        match &shadebake_translator::entry_points(&source, &options)[..] {
            [] | [_] => all.push((name, source)),
            entries => {
                all.extend(entries.iter().map(|own| (format!("{name}:{own}"), source.clone().with_entry(Some(own)))))
            }
        }
    }
    let total = all.len();
    all.retain(|(name, _)| settings.selects(name, "accept"));
    let case = |(name, source)| {
        let expect = Expect::ValidOrUnsupported;
        Case { name, expect, sources: vec![source], options: options.clone(), first_error: None, draws: Vec::new() }
    };
    Ok(Suite { name: folder.display().to_string(), total, cases: thin(all, settings).into_iter().map(case).collect() })
}
