//! Mistakes in scenes and flags get exit status 2, the place, the cause and the nearest spelling.

use malja::Scene;

use crate::support::*;

const BALL: &str = "[[solid]]\nshape.sphere = { center = [0, 0, 0], radius = 0.5 }\n";
const FLUID: &str = "[[fluid]]\nshape.box = { min = [0, 0, 0], max = [1, 1, 1] }\n";

#[test]
fn mistakes_in_a_file() {
    let folder = folder();
    let cases: [(&str, &[&str]); 24] = [
        ("duraton = 2", &["line 2", "`duraton`", "did you mean `duration`"]),
        ("[solver]\nkernal = 1", &["line 3", "did you mean `kernel`"]),
        ("[solver]\nkernel = \"cubic\"", &["line 3", "did you mean `cubic-spline`"]),
        ("[solver]\ngravity = [0, -1, 0]", &["line 3", "belongs in the top level"]),
        ("spacing = 0.1", &["line 2", "belongs in [solver]"]),
        ("[solver]\nspacing = 0.1\nparticles = 10", &["line 3", "exclude each other"]),
        ("[solver]\nspacing = -1", &["line 3", "`spacing` must be a number from"]),
        ("[solver]\nspacing = nan", &["line 3", "`spacing` must be"]),
        ("duration = \"long\"", &["line 2", "must be a number"]),
        ("gravity = [0, -9.81]", &["line 2", "3 numbers"]),
        ("[[solid]]\nshape.sphear = {}", &["line 3", "did you mean `sphere`"]),
        ("[[solid]]\nshape.sphere = { center = [0, 0, 0] }", &["line 3", "needs `radius`"]),
        ("[[solid]]\nshape.box = { min = [1, 1, 1], max = [0, 2, 2] }", &["line 3", "above `min`"]),
        ("[solid]\nname = \"a\"", &["line 2", "write [[solid]]"]),
        ("[solver]\nquality = \"acurate\"", &["line 3", "did you mean `accurate`"]),
        ("[domain]\nperiodic = [true, false, false]", &["line 3", "needs the domain's `min`"]),
        ("[[probe]]\nname = \"p\"", &["line 2", "exactly one of"]),
        ("[[probe]]\nforce.on = \"tank\"", &["line 3", "must name a solid"]),
        ("[[probe]]\nname = \"time\"\nlevel.at = [0, 0, 0]", &["line 2", "two columns `time`"]),
        (&format!("{BALL}motion.spinn = {{}}"), &["line 4", "did you mean `spin`"]),
        (&format!("{BALL}motion.oscillate.period = 1"), &["line 4", "needs `amplitude`"]),
        (
            &format!("{BALL}motion.table.file = \"gone.csv\""),
            &["line 4", "gone.csv cannot be read"],
        ),
        (&format!("{BALL}[[probe]]\npressure.at = [0, 0, 0]"), &["line 4", "inside a solid"]),
        ("duration = 1,5", &["line 2", "not valid TOML"]),
    ];
    for (mistake, parts) in cases {
        std::fs::write(folder.join("mine.toml"), format!("# a scene\n{mistake}\n{FLUID}")).unwrap();
        malja(&folder, "run mine.toml --out out").exits(2).says(&["mine.toml"]).says(parts);
        assert!(!folder.join("out").exists());
    }
    malja(&folder, "run mien.toml").exits(2).says(&["mien.toml", "did you mean `mine.toml`"]);
}

#[test]
fn mistakes_on_the_command_line() {
    let folder = folder();
    let cases: [(&str, &[&str]); 14] = [
        ("rnu", &["did you mean `run`"]),
        ("bowl", &["malja view bowl"]),
        ("run bolw", &["did you mean `bowl`"]),
        ("run --partciles 5", &["'--particles'"]),
        ("run --backend gup", &["gpu"]),
        ("run --kernel wendland", &["--kernel wendland", "did you mean `wendland-c2`"]),
        ("run --particles 0", &["--particles 0", "whole count"]),
        ("run --support 9", &["--support 9", "from 1.5 to 4"]),
        ("run --duration -1", &["--duration -1", "from 0"]),
        ("run --set solid.bowel.container=true", &["did you mean `bowl`"]),
        ("run --set fluid.0.densty=800", &["did you mean `density`"]),
        ("run --set duration", &["KEY=VALUE"]),
        ("run --threads 0", &["--threads 0"]),
        ("bench --particles 1k,lots", &["--particles lots"]),
    ];
    for (line, parts) in cases {
        let report = malja(&folder, &format!("{line} --json")).exits(2).says(parts).json();
        assert_eq!(report["status"], "invalid");
        assert!(report["error"].as_str().unwrap().contains(parts[0]));
    }
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let file = folder().join("scene.toml");
    let text = format!("# Mäkelä's tank\nduration = 1\n{FLUID}");
    let expected = Scene::from_toml(&text.replace("= 1\n", "= 1.0\n")).unwrap().to_toml();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(Scene::from_file(&file).unwrap().to_toml(), expected);
    }
}

#[test]
fn scenes_that_hardly_mean_what_they_say_get_a_warning() {
    let folder = folder();
    let cases = [
        ("spun-cylinder --set solid.0.no_slip=false", "only with `no_slip = true`"),
        ("channel-2d --quality fast", "no free surface"),
        ("shaken-tank-2d --set probe=[{level.at=[0,0]}]", "`rides` would carry it"),
        ("gate-2d --duration 0.3", "only at t = 0.5 s"),
        ("gate-2d --set solid.gate.motion.table.rows.0.y=0.1", "not zero at t = 0"),
    ];
    for (line, warning) in cases {
        malja(&folder, &format!("run {line} --dry-run")).exits(0).says(&["warning", warning]);
    }
    for entry in malja(&folder, "scenes --json").json()["scenes"].as_array().unwrap() {
        let line = format!("run {} --dry-run --json", entry["name"].as_str().unwrap());
        assert_eq!(
            malja(&folder, &line).exits(0).json()["warnings"],
            serde_json::json!([]),
            "{line}"
        );
    }
}
