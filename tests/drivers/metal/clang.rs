//! Calls clang with the stand-in library. `SHADEBAKE_CLANG` names another clang than the one on `PATH`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::{env, io};

const LANGUAGE: &[&str] = &[
    "-xclcpp",
    "-cl-std=clc++2021",
    "-cl-no-stdinc",
    "-cl-single-precision-constant",
    // Only x86 has the generic address space without this.
    "-Xclang",
    "-cl-ext=+all",
    "-fdeclspec",
];

const CODE: &[&str] = &[
    "-O0",
    "-fPIC",
    "-ffp-contract=off",
    "-fno-omit-frame-pointer",
    "-fno-threadsafe-statics",
    "-fno-exceptions",
    "-ftrivial-auto-var-init=pattern",
    // Converts `half` without a library.
    #[cfg(target_arch = "x86_64")]
    "-mf16c",
];

/// Lets the optimiser fuse a product with a sum, which other processors always can.
const FUSING: &[&str] = &[
    #[cfg(target_arch = "x86_64")]
    "-mfma",
];

const TRAPS: &str = "-fsanitize=signed-integer-overflow,integer-divide-by-zero,array-bounds,return";

const DIAGNOSTICS: &[&str] = &[
    "-ferror-limit=0",
    "-fno-caret-diagnostics",
    "-fno-spell-checking",
    "-Wno-everything",
    // The library reports the version that a name needs through these two.
    "-Wdeprecated-declarations",
    "-Wuser-defined-warnings",
    // MSL is C++14.
    "-Werror=pre-c++17-compat",
    "-Werror=c++20-extensions",
    "-Werror=c++11-narrowing",
    "-Werror=return-type",
    "-Werror=address-of-temporary",
    "-Werror=vla",
    "-Werror=zero-length-array",
];

/// clang, and what has been built with it. That is kept in `target/`, under a hash of all that it depends on.
pub struct Clang {
    program: OsString,
    folder: PathBuf,
    /// The words of the library that look like its names, and a few more.
    library_words: HashSet<String>,
}

fn read_sources() -> io::Result<Vec<(PathBuf, String)>> {
    let mut sources = Vec::new();
    for folder in ["library", "runtime"] {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("drivers/metal").join(folder))? {
            let entry = entry?;
            sources.push((Path::new(folder).join(entry.file_name()), fs::read_to_string(entry.path())?));
        }
    }
    sources.sort();
    Ok(sources)
}

fn succeed(command: &mut Command) -> io::Result<()> {
    let output = command.output()?;
    if output.status.success() { Ok(()) } else { Err(io::Error::other(String::from_utf8_lossy(&output.stderr))) }
}

impl Clang {
    /// The first call on a machine takes some seconds.
    pub fn get() -> Result<&'static Self, String> {
        static CLANG: OnceLock<Result<Clang, String>> = OnceLock::new();
        let prepare = || Self::prepare().map_err(|error| format!("cannot prepare the Metal stand-in: {error}"));
        CLANG.get_or_init(prepare).as_ref().map_err(String::clone)
    }

    fn prepare() -> io::Result<Self> {
        let program = env::var_os("SHADEBAKE_CLANG").unwrap_or_else(|| "clang".into());
        let missing = |error| io::Error::other(format!("{}: {error}; install the package clang", program.display()));
        let version = Command::new(&program).arg("--version").output().map_err(missing)?.stdout;
        let sources = read_sources()?;
        let mut hasher = DefaultHasher::new();
        (&version, &sources, LANGUAGE, CODE, TRAPS).hash(&mut hasher);
        let target = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
        let folder = target.join(format!("metal-stand-in/{:016x}", hasher.finish()));

        let library = sources.iter().filter(|(path, _)| path.starts_with("library"));
        let code = library.flat_map(|(_, text)| text.lines()).filter(|line| !line.trim_start().starts_with("//"));
        let words = code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        let names = words.filter(|word| word.len() > 2 && word.starts_with(|first: char| first.is_ascii_lowercase()));
        let clang = Self { program, folder, library_words: names.map(str::to_owned).collect() };

        // Other test programs may be starting too.
        fs::create_dir_all(&clang.folder)?;
        let lock = File::create(clang.folder.join("lock"))?;
        lock.lock()?;
        if !clang.folder.join("ready").exists() {
            clang.build(&sources)?;
            fs::write(clang.folder.join("ready"), "")?;
        }
        Ok(clang)
    }

    fn build(&self, sources: &[(PathBuf, String)]) -> io::Result<()> {
        for (path, text) in sources {
            fs::create_dir_all(self.folder.join(path).with_file_name(""))?;
            fs::write(self.folder.join(path), text)?;
        }
        // Only an included file can be a system header, which keeps its own warnings quiet.
        fs::write(self.folder.join("library.h"), "#include \"library/metal_stdlib.h\"\n")?;
        let precompile = ["-c", "-Xclang", "-emit-pch", "-fpch-instantiate-templates", "-o", "library.pch"];
        succeed(self.for_msl().current_dir(&self.folder).args(precompile).arg(self.folder.join("library.h")))?;
        let runtime = sources.iter().map(|(path, _)| path).filter(|path| path.extension() == Some("cpp".as_ref()));
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).args(["-std=c++17", "-Wall", "-Werror"]).args(CODE);
        succeed(command.args(["-O1", "-r", "-nostdlib", "-o", "runtime.o"]).args(runtime))
    }

    fn for_msl(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(LANGUAGE).args(CODE).arg(TRAPS).args(DIAGNOSTICS);
        command
    }

    /// Whether `name` may be one that the library declares.
    pub fn may_declare(&self, name: &str) -> bool {
        let stem = name.trim_start_matches("packed_").trim_end_matches(['2', '3', '4', 'x']);
        let generated = ["simd_", "quad_", "atomic_", "pack_", "unpack_"].iter().any(|start| name.starts_with(start));
        generated || self.library_words.contains(name) || self.library_words.contains(stem)
    }

    /// Checks a file of rewritten MSL, and compiles it if there is an `object` to write.
    pub fn compile(&self, source: &Path, object: Option<&Path>) -> io::Result<Output> {
        let mut command = self.for_msl();
        command.arg("-include-pch").arg(self.folder.join("library.pch")).arg(source);
        match object {
            Some(object) => command.arg("-c").arg("-o").arg(object).output(),
            None => command.arg("-fsyntax-only").output(),
        }
    }

    /// Compiles a file of rewritten MSL with the optimiser.
    pub fn optimise(&self, source: &Path, object: &Path) -> io::Result<Output> {
        let mut command = self.for_msl();
        command.arg("-include-pch").arg(self.folder.join("library.pch")).args(FUSING).arg(source);
        // The library was precompiled without the optimiser, and does not depend on that.
        command.args(["-O2", "-Xclang", "-fno-validate-pch", "-c", "-o"]).arg(object).output()
    }

    pub fn link(&self, object: &Path, executable: &Path) -> io::Result<()> {
        let mut command = Command::new(&self.program);
        succeed(command.arg(object).arg(self.folder.join("runtime.o")).arg("-lm").arg("-o").arg(executable))
    }
}
