//! What Chromium takes and draws, with WebGPU, WebGL 1 and WebGL 2.

mod judge;

use shadebake_tests::{Runner, Target};

const WEBGPU: Runner = Runner::Browser(Target::Webgpu);
const WEBGL1: Runner = Runner::Browser(Target::Essl100);
const WEBGL2: Runner = Runner::Browser(Target::Essl300);
