//! The window and the command line.

/// It asks for huge pages. With the system's allocator, page faults are half the time of opening a
/// large mesh.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    stripscope::run()
}
