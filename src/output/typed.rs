//! Paths in the commands that messages suggest.

use std::path::Path;

/// In quotes, if a shell would need them.
pub fn as_typed(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain =
        |it: char| it.is_alphanumeric() || std::path::is_separator(it) || "._-+:".contains(it);
    match text.chars().all(is_plain) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_a_typed_path_as_that_path() {
        assert_eq!(as_typed(Path::new("runs/yö-1")), "runs/yö-1");
        for path in ["cuve d'été/nuit 6", "$HOME", "a\"b\\c;*"] {
            let line = format!("printf %s {}", as_typed(Path::new(path)));
            let printed = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
            assert_eq!(printed.stdout, path.as_bytes());
        }
    }
}
