//! Builds the program in `windows/`, keeps copies of it running, and asks them. Outside Windows they run under Wine.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{env, fs, thread};

use nanoserde::{DeBin, SerBin};

/// How long a request may take. It is generous, since tests share the machine.
const PATIENCE: Duration = Duration::from_secs(180);

const SOURCES: [(&str, &str); 5] = [
    ("worker.h", include_str!("windows/worker.h")),
    ("main.c", include_str!("windows/main.c")),
    ("compile.c", include_str!("windows/compile.c")),
    ("reflect.c", include_str!("windows/reflect.c")),
    ("device.c", include_str!("windows/device.c")),
];

/// `n` keeps Wine from putting its own compiler in the place of Microsoft's. The others only slow its start.
const OVERRIDES: &str = "d3dcompiler_47=n;mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winedevice.exe,plugplay.exe=";

/// `enum Request` in main.c.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Fxc,
    Dxc,
    Direct3d11,
}

static PROGRAM: LazyLock<Result<PathBuf, String>> = LazyLock::new(build);

/// The workers that are not busy. They end when their pipes close.
static IDLE: Mutex<Vec<(Service, Worker)>> = Mutex::new(Vec::new());

/// Where `scripts/install-direct3d` puts the compilers.
fn installed() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    env::var_os("SHADEBAKE_DIRECT3D")
        .map_or_else(|| cache.unwrap_or_default().join("shadebake/direct3d"), PathBuf::from)
}

/// The program is kept beside the compilers, which it so finds, under a hash of its sources.
fn build() -> Result<PathBuf, String> {
    let folder = installed();
    if !folder.join("dxcompiler.dll").is_file() {
        return Err(format!("no compilers in {}; run scripts/install-direct3d", folder.display()));
    }
    let mut hasher = DefaultHasher::new();
    SOURCES.hash(&mut hasher);
    let program = folder.join(format!("worker-{:016x}.exe", hasher.finish()));
    let compile = || {
        let scratch = tempfile::tempdir_in(&folder)?;
        SOURCES.iter().try_for_each(|(name, text)| fs::write(scratch.path().join(name), text))?;
        let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
        // Both compilers recurse deeply.
        gcc.args(["-Wall", "-Wextra", "-Werror", "-Wl,--stack,0x4000000", "-o", "worker.exe"]);
        let output = gcc.args(SOURCES[1..].iter().map(|(name, _)| name)).current_dir(&scratch).output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
        }
        fs::rename(scratch.path().join("worker.exe"), &program)
    };
    if !program.is_file() {
        compile().map_err(|error| format!("cannot build the worker with gcc-mingw-w64-x86-64-win32: {error}"))?;
    }
    Ok(program)
}

struct Worker {
    process: Child,
    requests: ChildStdin,
    replies: Receiver<Vec<u8>>,
}

/// Starts the X server that Wine's Direct3D needs, and gives its name. It ends with its last client.
fn start_display() -> io::Result<String> {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-terminate", "10", "-screen", "0", "64x64x24"]);
    let server = xvfb.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let server = server.map_err(|error| io::Error::other(format!("{error}; install the package xvfb")))?;
    let mut number = String::new();
    BufReader::new(server.stdout.expect("it is piped")).read_line(&mut number)?;
    Ok(format!(":{}", number.trim()))
}

fn under_wine(program: &Path, service: Service) -> io::Result<Command> {
    let mut wine =
        Command::new(env::var_os("SHADEBAKE_WINE").unwrap_or_else(|| OsString::from("/usr/lib/wine/wine64")));
    wine.arg(program).env("WINEPREFIX", program.with_file_name("wine")).env_remove("DISPLAY");
    wine.envs([("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", OVERRIDES)]);
    if service == Service::Direct3d11 {
        // Tiny draws cost little but compiling, so threads and LLVM's optimiser only slow them down.
        wine.envs([("LIBGL_ALWAYS_SOFTWARE", "true"), ("LP_NUM_THREADS", "0"), ("GALLIVM_PERF", "nopt")]);
        wine.env("WINE_D3D_CONFIG", "csmt=0").env("DISPLAY", start_display()?);
    }
    Ok(wine)
}

fn read_reply(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let mut reply = vec![0; u64::from_le_bytes(length) as usize];
    pipe.read_exact(&mut reply).map(|()| reply)
}

impl Worker {
    fn start(program: &Path, service: Service) -> io::Result<Self> {
        let mut command = if cfg!(windows) { Command::new(program) } else { under_wine(program, service)? };
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let requests = process.stdin.take().expect("it is piped");
        let mut pipe = process.stdout.take().expect("it is piped");
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || while read_reply(&mut pipe).is_ok_and(|reply| sender.send(reply).is_ok()) {});
        Ok(Self { process, requests, replies })
    }

    fn ask(&mut self, request: &[u8]) -> Result<Vec<u8>, RecvTimeoutError> {
        let sent = self.requests.write_all(&[&(request.len() as u64).to_le_bytes(), request].concat());
        sent.map_err(|_| RecvTimeoutError::Disconnected)?;
        self.replies.recv_timeout(PATIENCE)
    }
}

/// Gives a worker's answer, or its error. One that crashes or hangs costs this request alone.
pub fn ask<T: DeBin>(service: Service, request: &impl SerBin) -> Result<T, String> {
    let program = PROGRAM.as_ref()?;
    let idle = || IDLE.lock().expect("no panic while it is held");
    let found = idle().extract_if(.., |(served, _)| *served == service).next();
    let start = || Worker::start(program, service).map_err(|error| format!("cannot start wine64: {error}"));
    let mut worker = found.map_or_else(start, |(_, worker)| Ok(worker))?;
    let mut bytes = (service as u32).serialize_bin();
    request.ser_bin(&mut bytes);
    let reply = worker.ask(&bytes).map_err(|error| {
        _ = worker.process.kill().and_then(|()| worker.process.wait());
        match error {
            RecvTimeoutError::Timeout => format!("{service:?} gave no answer in {PATIENCE:?}"),
            RecvTimeoutError::Disconnected => format!("{service:?} crashed"),
        }
    })?;
    idle().push((service, worker));
    let (failed, answer) = reply.split_at(4);
    let malformed = |error| format!("the worker's answer is malformed: {error}");
    match failed {
        [0, 0, 0, 0] => T::deserialize_bin(answer).map_err(malformed),
        _ => Err(String::deserialize_bin(answer).map_err(malformed)?),
    }
}
