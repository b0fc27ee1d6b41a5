//! The worker processes: both ends of the socket.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs};

use nanoserde::{DeBin, SerBin};

use crate::native::opengl::{self, Api};
use crate::native::{Fallible, Readback, vulkan, wants_gpu};

/// How long a plan may take. It is generous, since tests share the machine.
const PATIENCE: Duration = Duration::from_secs(90);

/// The workers that are not busy, with the API of each that runs OpenGL. They end when their sockets close.
static IDLE: Mutex<Vec<(Option<Api>, Worker)>> = Mutex::new(Vec::new());

#[derive(DeBin, SerBin)]
enum Request {
    Vulkan(vulkan::Plan),
    Opengl(opengl::Plan),
}

#[derive(DeBin, SerBin)]
enum Reply {
    Done(Readback),
    Failed(String),
}

fn send(mut socket: &UnixStream, message: &impl SerBin) -> io::Result<()> {
    let bytes = message.serialize_bin();
    socket.write_all(&[&bytes.len().to_ne_bytes()[..], &bytes].concat())
}

fn receive<T: DeBin>(mut socket: &UnixStream) -> io::Result<T> {
    let mut length = [0; size_of::<usize>()];
    socket.read_exact(&mut length)?;
    let mut bytes = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut bytes)?;
    T::deserialize_bin(&bytes).map_err(io::Error::other)
}

struct Worker {
    process: Child,
    socket: UnixStream,
}

/// Chooses the lavapipe and the layers under `SHADEBAKE_VULKAN`, or else the system's. Naming the driver also keeps
/// the loader from starting every other one.
fn choose_lavapipe(command: &mut Command) -> Fallible<()> {
    let prefix = env::var_os("SHADEBAKE_VULKAN").map(PathBuf::from);
    let share = prefix.as_deref().unwrap_or(Path::new("/usr")).join("share/vulkan");
    let manifests = fs::read_dir(share.join("icd.d")).into_iter().flatten().flatten();
    let mut manifests = manifests.filter(|entry| entry.file_name().to_string_lossy().starts_with("lvp_icd"));
    let package = if prefix.is_some() { "mesa-lavapipe" } else { "mesa-vulkan-drivers" };
    let missing = || format!("no lavapipe in {}; install the package {package}", share.display());
    command.env("VK_ICD_FILENAMES", manifests.next().ok_or_else(missing)?.path()).env("NODEVICE_SELECT", "1");
    if let Some(prefix) = prefix {
        command.env("VK_LAYER_PATH", share.join("explicit_layer.d")).env("LD_LIBRARY_PATH", prefix.join("lib"));
    }
    Ok(())
}

impl Worker {
    fn start(api: Option<Api>) -> Fallible<Self> {
        // Cargo puts tests in a folder below the package's commands.
        let own = env::current_exe()?;
        let path = own.ancestors().skip(1).take(2).map(|folder| folder.join("driver")).find(|path| path.is_file());
        let mut command = Command::new(path.as_deref().unwrap_or(Path::new("driver")));
        // Tiny draws cost little but compiling, so threads and LLVM's optimiser only slow them down.
        command.envs([("LP_NUM_THREADS", "0"), ("GALLIVM_PERF", "nopt")]);
        command.envs(api.map_or(&[][..], Api::environment).iter().copied());
        match api {
            _ if wants_gpu() => {}
            Some(_) => _ = command.env("LIBGL_ALWAYS_SOFTWARE", "true"),
            None => choose_lavapipe(&mut command)?,
        }
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let process = command.stdin(OwnedFd::from(theirs)).spawn();
        Ok(Self { process: process.map_err(|error| format!("{error}; run `cargo build -p shadebake-tests`"))?, socket })
    }
}

fn run(api: Option<Api>, request: &Request) -> Result<Readback, String> {
    let idle = || IDLE.lock().expect("no panic while it is held");
    let found = {
        let mut idle = idle();
        idle.iter().position(|(served, _)| *served == api).map(|index| idle.swap_remove(index).1)
    };
    let mut worker = match found {
        Some(worker) => worker,
        None => Worker::start(api).map_err(|error| format!("cannot start the `driver` command: {error}"))?,
    };
    match send(&worker.socket, request).and_then(|()| receive(&worker.socket)) {
        Ok(reply) => {
            idle().push((api, worker));
            match reply {
                Reply::Done(readback) => Ok(readback),
                Reply::Failed(message) => Err(message),
            }
        }
        Err(error) => {
            let status =
                worker.process.kill().and_then(|()| worker.process.wait()).map_err(|error| error.to_string())?;
            let hung = error.kind() == io::ErrorKind::WouldBlock;
            Err(if hung {
                format!("the driver gave no answer in {PATIENCE:?}")
            } else {
                format!("the driver crashed ({status})")
            })
        }
    }
}

/// Runs a plan on Vulkan. Any validation error fails it.
pub fn run_vulkan(plan: vulkan::Plan) -> Result<Readback, String> {
    run(None, &Request::Vulkan(plan))
}

/// Runs a plan on OpenGL or OpenGL ES. Any error that the API raises fails it.
pub fn run_opengl(plan: opengl::Plan) -> Result<Readback, String> {
    run(Some(plan.api), &Request::Opengl(plan))
}

/// The `main` of a worker, which must be a command called `driver`. It serves the socket that is its standard input.
pub fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut vulkan = None;
    let mut opengl = None;
    while let Ok(request) = receive(&socket) {
        let result = match request {
            Request::Vulkan(plan) => match vulkan.get_or_insert_with(vulkan::Runner::new) {
                Ok(runner) => runner.run(plan),
                Err(error) => Err(error.to_string().into()),
            },
            Request::Opengl(plan) => match opengl.get_or_insert_with(|| opengl::Runner::new(plan.api)) {
                Ok(runner) => runner.run(plan),
                Err(error) => Err(error.to_string().into()),
            },
        };
        send(&socket, &result.map_or_else(|error| Reply::Failed(error.to_string()), Reply::Done))?;
    }
    Ok(())
}
