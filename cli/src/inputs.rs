//! Turns the files and folders on the command line into units.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ArgMatches;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use shadebake_build::internal::{Config, Input, Job, Plan, Unit, name_of, output_clashes};
use shadebake_build::{Folder, Target};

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
    let options = if subcommand == "disasm" { options.targets([Target::Spirv]) } else { options };
    let named = arguments.get_one::<PathBuf>("config");
    let of_files = |files: &[PathBuf]| {
        let nearest = || files.iter().rev().find_map(|file| Config::find(root, file.parent()?));
        let name = named.map(|path| name_of(root, path)).or_else(nearest);
        let config = match name.map(|name| Config::load(root, &name)).transpose() {
            Ok(config) => config.map(Arc::new),
            Err(errors) => return Plan { errors, ..Plan::default() },
        };
        let inputs = files.iter().map(|file| Input::file(name_of(root, file))).collect();
        let units = Unit::all_of(Job::new(root, inputs, options.clone()).with_config(config));
        Plan { units: units.into_iter().flat_map(Unit::by_entry).collect(), ..Plan::default() }
    };
    if is_given(&"link") {
        return Ok(of_files(&paths));
    }
    let mut plan = Plan::default();
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].contains(path) {
            continue;
        }
        if path.is_dir() {
            let out_dir = arguments.try_get_one::<PathBuf>("out-dir").ok().flatten().map(PathBuf::as_path);
            let folder = folder(path, arguments).with_options(options.clone());
            let Plan { units, errors, .. } = Plan::new(&folder, root, out_dir);
            if subcommand == "check" {
                plan.errors.extend(output_clashes(&units));
            }
            plan.units.extend(units);
            plan.errors.extend(errors);
        } else {
            let Plan { units, errors, .. } = of_files(std::slice::from_ref(path));
            plan.units.extend(units.into_iter().map(|unit| if paths.len() > 1 { unit.among_others() } else { unit }));
            plan.errors.extend(errors);
        }
    }
    Ok(plan)
}

fn folder(path: &Path, arguments: &ArgMatches) -> Folder {
    let folder = Folder::new(path).exclude(values::<String>(arguments, "exclude"));
    let programs = values::<(String, Vec<String>)>(arguments, "program").into_iter();
    let folder = programs.fold(folder, |folder, (name, files)| folder.program(name, files));
    let folder = values::<PathBuf>(arguments, "config").into_iter().fold(folder, Folder::config);
    values(arguments, "link-by-stem").into_iter().fold(folder, Folder::link_by_stem)
}
