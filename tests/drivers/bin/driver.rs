//! The worker process in which Vulkan and OpenGL run.

fn main() -> std::io::Result<()> {
    shadebake_tests::native::serve()
}
