//! Vulkan's validation layer, which `scripts/recipes` turns on for every instance, with a file for its messages.

use std::sync::{Mutex, PoisonError};
use std::{env, fs};

/// Runs `test`, which makes one instance and destroys it, and fails if the layer was off or found a fault.
pub fn validated<T>(test: impl FnOnce() -> T) -> T {
    // Each instance starts the file anew.
    static LOG: Mutex<()> = Mutex::new(());
    let _alone = LOG.lock().unwrap_or_else(PoisonError::into_inner);
    let path = env::var("VK_KHRONOS_VALIDATION_LOG_FILENAME").expect("run these tests with scripts/recipes");
    fs::write(&path, "").unwrap();
    let result = test();
    let log = fs::read_to_string(&path).unwrap();
    assert!(log.contains("Validation Information"), "the validation layer did not run:\n{log}");
    assert!(!log.contains("Validation Error") && !log.contains("Validation Warning"), "{log}");
    result
}
