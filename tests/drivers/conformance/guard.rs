//! Keeps a panic or an endless loop in the translator to the case that caused it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(30);

thread_local! {
    /// Where a guarded thread's panic is written.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work` on a thread with the case's name, so that even a stack overflow, which ends the run, names the case.
pub fn guarded<T: Send + 'static>(name: &str, work: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC.with_borrow_mut(|message| match message {
                Some(message) => *message = info.to_string(),
                None => print(info),
            });
        }));
    });
    let (sender, receiver) = mpsc::channel();
    let run = move || {
        PANIC.set(Some(String::new()));
        let result = panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| PANIC.take().unwrap_or_default());
        // Nobody listens once the time is up.
        let _ = sender.send(result);
    };
    thread::Builder::new().name(name.to_owned()).stack_size(64 << 20).spawn(run).map_err(|error| error.to_string())?;
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Err(format!("no answer from the translator in {PATIENCE:?}")))
}
