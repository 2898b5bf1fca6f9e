//! Asks pkg-config where the PJRT library is, in place of downloading one.

use std::process::Command;

fn main() {
    println!("cargo:rerun-if-env-changed=PJRT_PACKAGE");
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    let package = std::env::var("PJRT_PACKAGE").unwrap_or("jax-cuda12-pjrt".into());
    let answer = Command::new("pkg-config")
        .args(["--variable=plugin", &package])
        .output()
        .expect("pkg-config is not on PATH");
    assert!(answer.status.success(), "pkg-config does not know {package}: install it with conda");
    println!("cargo:rustc-env=PJRT_LIBRARY={}", String::from_utf8_lossy(&answer.stdout).trim());
}
