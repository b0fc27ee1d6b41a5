//! The driver of HLSL.

use shadebake_translator::{Program, ShaderModel};

use crate::driver::{Driver, Task};
use crate::job::Outcome;

pub struct Direct3d(pub ShaderModel);

impl Driver for Direct3d {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        tasks.iter().map(|_| Err(format!("nothing runs `{}`", self.0))).collect()
    }

    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>> {
        programs.iter().map(|_| Err(format!("nothing compiles `{}`", self.0))).collect()
    }
}
