//! Apple's own compiler, on machines that have it.

use std::process::{Command, Output};
use std::sync::OnceLock;
use std::{env, fs, io};

use super::{Build, Source};

fn tool(name: &str) -> Command {
    let mut command = Command::new("xcrun");
    command.args(["-sdk", "macosx", name]);
    command
}

/// Compiles with `xcrun metal`, and links a metallib, which alone finds global constructors.
/// Without those tools it passes, unless `SHADEBAKE_NEEDS_XCRUN` is set.
pub fn check(source: Source<'_>) -> Result<(), String> {
    static PRESENT: OnceLock<bool> = OnceLock::new();
    let present = || tool("metal").arg("--version").output().is_ok_and(|output| output.status.success());
    if !PRESENT.get_or_init(present) {
        let missing = "`xcrun metal` does not run; install Xcode and its Metal toolchain";
        return env::var_os("SHADEBAKE_NEEDS_XCRUN").map_or(Ok(()), |_| Err(missing.to_owned()));
    }
    let platform = if source.version_number() < 300 { "macos-" } else { "" };
    let run = || -> io::Result<Output> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("shader.metal"), source.text)?;
        let standard = format!("-std={platform}metal{}", source.version);
        let compiled =
            tool("metal").current_dir(&folder).args([&standard, "-c", "shader.metal", "-o", "shader.air"]).output()?;
        if !compiled.status.success() || source.build == Build::Object {
            return Ok(compiled);
        }
        tool("metallib").current_dir(&folder).args(["shader.air", "-o", "shader.metallib"]).output()
    };
    match run() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("xcrun metal: {}", String::from_utf8_lossy(&output.stderr))),
        Err(error) => Err(format!("xcrun metal: {error}")),
    }
}
