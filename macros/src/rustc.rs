//! What the process that runs the macro wants.

use std::path::Path;
use std::{env, fs};

/// Set to anything but `0` or nothing, it keeps the macros from writing to rustc's JSON stream.
pub const NO_JSON: &str = "SHADEBAKE_NO_JSON";

/// Whether this is rust-analyzer's macro server, where spans have no files and an error would outlast its cause.
pub fn is_editor() -> bool {
    env::var_os("RUST_ANALYZER_INTERNALS_DO_NOT_USE").is_some() || proc_macro::Span::call_site().file().is_empty()
}

/// rustc names a file from its working folder, the workspace's root, if the file is under it.
pub fn file_name(path: &Path) -> String {
    let relative = env::current_dir().ok().and_then(|current| path.strip_prefix(current).ok());
    relative.unwrap_or(path).to_string_lossy().into_owned()
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Warnings {
    Allow,
    #[default]
    Warn,
    Deny,
}

/// rustc's flags. It knows nothing of the diagnostics that we write, so we follow the flags ourselves.
#[derive(Default)]
pub struct Flags {
    pub json: bool,
    pub color: bool,
    pub short: bool,
    pub width: Option<usize>,
    pub warnings: Warnings,
}

impl Flags {
    pub fn read() -> Self {
        let mut flags = Self::default();
        let mut cap = None;
        let mut arguments = arguments().into_iter();
        while let Some(argument) = arguments.next() {
            let (flag, value) = match argument.split_once('=') {
                Some(pair) if argument.starts_with("--") => pair,
                _ if argument.starts_with("--") => (&*argument, ""),
                _ => argument.split_at_checked(2).unwrap_or_default(),
            };
            let mut value = || if value.is_empty() { arguments.next().unwrap_or_default() } else { value.to_owned() };
            match flag {
                "--error-format" => flags.json = value() == "json",
                "--json" => {
                    let value = value();
                    flags.color |= value.contains("diagnostic-rendered-ansi");
                    flags.short |= value.contains("diagnostic-short");
                }
                "--diagnostic-width" => flags.width = value().parse().ok(),
                "--cap-lints" => cap = cap.or(Some(value())),
                "-A" | "--allow" if value() == "warnings" => flags.warnings = Warnings::Allow,
                "-W" | "--warn" if value() == "warnings" => flags.warnings = Warnings::Warn,
                "-D" | "--deny" | "-F" | "--forbid" if value() == "warnings" => flags.warnings = Warnings::Deny,
                _ => {}
            }
        }
        match cap.as_deref() {
            Some("allow") => flags.warnings = Warnings::Allow,
            Some("warn") if flags.warnings == Warnings::Deny => flags.warnings = Warnings::Warn,
            _ => {}
        }
        flags.json &= env::var_os(NO_JSON).is_none_or(|value| value.is_empty() || value == "0");
        flags
    }
}

/// The command line, with the `@file` that Cargo uses for a long one, and what follows `cargo clippy --`.
fn arguments() -> Vec<String> {
    let mut arguments = Vec::new();
    for argument in env::args_os().map(|argument| argument.to_string_lossy().into_owned()) {
        match argument.strip_prefix('@').and_then(|file| fs::read_to_string(file).ok()) {
            Some(lines) => arguments.extend(lines.lines().map(String::from)),
            None => arguments.push(argument),
        }
    }
    if env::current_exe().is_ok_and(|program| program.file_stem().is_some_and(|name| name == "clippy-driver")) {
        arguments.extend(env::var("CLIPPY_ARGS").unwrap_or_default().split("__CLIPPY_HACKERY__").map(String::from));
    }
    arguments
}
