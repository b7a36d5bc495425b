//! What a program for Windows needs: an icon, a manifest and as much stack as elsewhere.

/// As Linux and macOS give the main thread. Microsoft's linker gives an eighth of it.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=assets/windows");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") != "windows" {
        return;
    }
    let stack = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={stack}{STACK_BYTES}");

    let mut resource = winresource::WindowsResource::new();
    resource.set_icon("assets/windows/icon.ico").set_manifest_file("assets/windows/manifest.xml");
    if let Err(cause) = resource.compile_for("stripscope") {
        println!("cargo::warning=the program has no icon, and may flash a console: {cause}");
    }
}
