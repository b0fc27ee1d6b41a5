//! Turns the files and folders on the command line into units.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use shadebake_build::Folder;
use shadebake_build::internal::{Input, Job, Plan, Unit, name_of, output_clashes};

use crate::command::command;
use crate::flags::{self, values};

pub fn plan(subcommand: &str, arguments: &ArgMatches) -> Result<Plan, clap::Error> {
    let paths: Vec<PathBuf> = values(arguments, "files");
    let misuse = |message: String| {
        let mut command = command();
        command.build();
        Err(command
            .find_subcommand_mut(subcommand)
            .expect("it was matched")
            .error(ErrorKind::ArgumentConflict, message))
    };
    let is_given = |flag: &&str| arguments.value_source(flag) == Some(ValueSource::CommandLine);
    let folders = paths.iter().filter(|path| path.is_dir()).count();
    match ["exclude", "program", "link-by-stem"].into_iter().find(is_given) {
        _ if folders > 0 && is_given(&"link") => {
            return misuse("`--link` takes files; in a folder, use `--program`".into());
        }
        _ if folders > 1 && is_given(&"program") => return misuse("`--program` needs exactly one folder".into()),
        Some(flag) if folders == 0 => return misuse(format!("`--{flag}` is for folders, and none is given")),
        _ => {}
    }

    // With an empty root, files are named as they were typed.
    let root = Path::new("");
    let options = flags::options(arguments);
    let units = |files: &[PathBuf]| {
        let inputs = files.iter().map(|file| Input::file(name_of(root, file))).collect();
        Vec::from_iter(
            Unit::all_of(Job { root: root.into(), inputs, options: options.clone() })
                .into_iter()
                .flat_map(Unit::by_entry),
        )
    };
    if is_given(&"link") {
        return Ok(Plan { units: units(&paths), errors: Vec::new() });
    }
    let mut plan = Plan::default();
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].contains(path) {
            continue;
        }
        if path.is_dir() {
            let out_dir = arguments.try_get_one::<PathBuf>("out-dir").ok().flatten().map(PathBuf::as_path);
            let folder = folder(path, arguments).with_options(options.clone());
            let Plan { units, errors } = Plan::new(&folder, root, out_dir);
            if subcommand == "check" {
                plan.errors.extend(output_clashes(&units));
            }
            plan.units.extend(units);
            plan.errors.extend(errors);
        } else {
            let alone = units(std::slice::from_ref(path)).into_iter();
            plan.units.extend(alone.map(|unit| if paths.len() > 1 { unit.among_others() } else { unit }));
        }
    }
    Ok(plan)
}

fn folder(path: &Path, arguments: &ArgMatches) -> Folder {
    let folder = Folder::new(path).exclude(values::<String>(arguments, "exclude"));
    let programs = values::<(String, Vec<String>)>(arguments, "program").into_iter();
    programs.fold(folder.link_by_stem(values(arguments, "link-by-stem")[0]), |folder, (name, files)| {
        folder.program(name, files)
    })
}
