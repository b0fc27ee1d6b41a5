//! Reads the files of a checkout.

use std::fs;
use std::path::Path;

use crate::Fallible;

const STAGES: &str = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall";

/// The stage that a file's extension names.
pub fn stage(name: &str) -> Option<&'static str> {
    STAGES.split(' ').find(|stage| name.rsplit('.').next() == Some(stage))
}

/// A file's text, with the line ends that a checkout has on Linux.
pub fn read(path: &Path) -> Fallible<String> {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

/// The path from `root` and the text of each wanted file under `folder`, in order. Links are not followed.
pub fn read_all(root: &Path, folder: &str, wanted: &dyn Fn(&str) -> bool) -> Fallible<Vec<(String, String)>> {
    let path = root.join(folder);
    let mut found = Vec::new();
    for entry in fs::read_dir(&path).map_err(|error| format!("{}: {error}", path.display()))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        let ty = entry.file_type()?;
        if ty.is_dir() {
            found.extend(read_all(root, &name, wanted)?);
        } else if ty.is_file() && wanted(&name) {
            found.push((name, read(&entry.path())?));
        }
    }
    found.sort();
    Ok(found)
}
