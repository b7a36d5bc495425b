//! What the process needs of Windows.
//!
//! It is a console program, because only for those does a shell wait and keep the exit status.

use windows_sys::Win32::System::Console;
use windows_sys::core::BOOL;

/// Has Ctrl+C remove any half-written file before it ends the process as usual.
pub fn tidy_up_when_interrupted() {
    const GO_ON_TO_END_IT: BOOL = 0;
    extern "system" fn tidy_up(_event: u32) -> BOOL {
        crate::formats::output::abandon_all();
        GO_ON_TO_END_IT
    }
    // SAFETY: the handler lasts as long as the process, and is run on a thread of its own.
    unsafe { Console::SetConsoleCtrlHandler(Some(tidy_up), true.into()) };
}

/// Closes the console that a double-click has made, and keeps that of a shell. From Windows 11 24H2
/// on, the manifest keeps one from being made. Returns whether stderr now goes nowhere.
#[cfg(feature = "gui")]
pub fn leave_own_console() -> bool {
    use std::io::IsTerminal;
    use std::os::windows::io::AsRawHandle;

    let stderr = std::io::stderr();
    let is_redirected = !stderr.is_terminal() && !stderr.as_raw_handle().is_null();
    let mut first = 0;
    // SAFETY: there is room for the one process id that is asked for.
    let is_shared = unsafe { Console::GetConsoleProcessList(&mut first, 1) } > 1;
    if !is_shared {
        // SAFETY: it takes nothing, and the standard library ignores writes to a closed handle.
        unsafe { Console::FreeConsole() };
    }
    !is_shared && !is_redirected
}
