//! What a test does when the machine lacks something. The crate's own tests use this file too.

use std::io::Write;

/// Says that the running test skips a part, or fails it if `MALJA_SKIP_NOTHING` is set.
pub fn skip(cause: impl std::fmt::Display) {
    assert!(std::env::var_os("MALJA_SKIP_NOTHING").is_none(), "this test cannot run: {cause}");
    let thread = std::thread::current();
    let name = thread.name().unwrap_or("a test");
    // The harness hides what `eprintln!` writes in a test that passes.
    let line = format!("\n!!! SKIPPED in {name}: {cause}\n!!! scripts/test runs all of it\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}
