//! Picks one of a file's entry points.

use shadebake_types::Stage;

use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Source, Span};
use crate::options::Options;

pub type EntryPoint = (String, Stage);

fn fits((name, stage): &EntryPoint, wanted: Option<&str>, options: &Options) -> bool {
    wanted.is_none_or(|wanted| wanted == name) && options.stage.is_none_or(|wanted| wanted == *stage)
}

/// The names of those that the options `entry` and `stage` leave.
pub fn names(all: Vec<EntryPoint>, options: &Options) -> Vec<String> {
    all.into_iter().filter(|entry| fits(entry, options.entry.as_deref(), options)).map(|(name, _)| name).collect()
}

/// The position in `all` of the one that `source` stands for.
pub fn choose(all: &[EntryPoint], source: &Source, options: &Options, report: &mut Report) -> Option<usize> {
    let options = options.of(source);
    let (file, wanted) = (source.name(), source.entry().or(options.entry.as_deref()));
    let left: Vec<usize> = (0..all.len()).filter(|&at| fits(&all[at], wanted, &options)).collect();
    let message = match left[..] {
        [only] => return Some(only),
        [] => {
            let stage = options.stage.map_or(String::new(), |stage| format!("{stage} "));
            format!("`{file}` has no {stage}entry point{}", wanted.map_or(String::new(), |name| format!(" `{name}`")))
        }
        _ => format!("`{file}` has several entry points; pick one with `entry` or `stage`"),
    };
    let finding = report.error(Code::UnknownStage, Span::NONE, message);
    if !all.is_empty() {
        let listed: Vec<String> = all.iter().map(|(name, stage)| format!("`{name}` ({stage})")).collect();
        finding.help(format!("it has {}", listed.join(", ")));
    }
    None
}
