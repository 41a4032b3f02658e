//! The `malja` command.

fn main() -> std::process::ExitCode {
    // Without a runtime folder, as in a container, Mesa's layer for choosing a GPU prints errors
    // about Wayland that mean nothing. It stays on for those who use it.
    let uses = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && uses.iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    malja::cli::main()
}
