//! Scene files as people save them, and the limits on what they hold.

use std::fs;

use malja::Scene;

use crate::support::*;

const CLEAN: &str = r#"dimensions = 2
duration = 0.05
[solver]
particles = 60
method = "wcsph"
[[solid]]
name = "tank"
container = true
shape.box = { min = [0.0, 0.0], max = [1.0, 1.0] }
motion.table.file = "shake.csv"
[[fluid]]
shape.box = { min = [0.0, 0.0], max = [0.4, 0.5] }
material = "water"
[[probe]]
name = "load"
force.on = "tank"
"#;

fn refusal(text: &str) -> String {
    Scene::from_toml(text).unwrap_err().to_string()
}

#[test]
fn files_as_people_save_them_run_as_clean_ones() {
    let folder = folder().join("Työt ja é");
    fs::create_dir(&folder).unwrap();
    for name in ["shake.csv", "ravistus ää.csv"] {
        fs::write(folder.join(name), "time,x\n0,0\n1,0.5\n").unwrap();
    }
    let loose = CLEAN
        .replace(".0,", ",")
        .replace(".0]", "]")
        .replace("water", "Water")
        .replace("wcsph", "WCSPH");
    let loose = loose
        .replace("= 2\n", "= 2.0\n")
        .replace("tank", "säiliö № 1")
        .replace("shake", "ravistus ää");
    let windows = format!("\u{feff}{}", loose.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let saved: [Vec<u8>; 5] = [
        CLEAN.into(),
        loose.into(),
        windows.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let results = saved.map(|bytes| {
        let (file, out) = (folder.join("mun koe.toml"), folder.join("tulos ö"));
        fs::write(&file, bytes).unwrap();
        let mut run = command(folder.parent().unwrap(), "run --force --json --backend cpu --out");
        let printed = Printed::from(run.arg(&out).arg(file).output().unwrap()).exits(0);
        (printed.json()["state_hash"].clone(), fs::read(out.join("probes.csv")).unwrap())
    });
    assert!(results.iter().all(|it| *it == results[0]));
}

#[test]
fn a_decimal_comma_or_curly_quotes_are_named_as_the_cause() {
    let text = CLEAN.replace("motion.table.file = \"shake.csv\"", "");
    for (right, wrong, cause) in [
        ("0.05", "0,05", "decimal point"),
        ("0.05", "\"0,05\"", "decimal point"),
        ("[0.4, 0.5]", "[0,4, 0,5]", "decimal point"),
        ("[0.4, 0.5]", "[0,4; 0,5]", "decimal point"),
        ("[0.4, 0.5]", "[0,04, 0.5]", "decimal point"),
        ("[0.4, 0.5]", "[0,4, 1]", "decimal point"),
        ("[0.4, 0.5]", "[0,4, 0.5]", "decimal point"),
        ("[0.4, 0.5] }", "[0.4, 0.5], rotation_deg = 2,5 }", "decimal point"),
        ("\"water\"", "“water”", "curly quotes"),
        ("\"water\"", "„water\"", "curly quotes"),
        ("\"water\"", "\"water”", "curly quotes"),
        ("[0.0, 0.0], max = [0.4", "[−0.1, 0.0], max = [0.4", "long dash"),
    ] {
        let message = refusal(&text.replace(right, wrong));
        assert!(message.contains(cause) && message.contains(", line "), "{wrong}: {message}");
    }
    assert!(!refusal(&text.replace("[0.4, 0.5] }", "[1,1] ]")).contains("decimal"));
    malja(&folder(), "run --duration 0,5").exits(2).says(&["decimal point"]);
}

#[test]
fn names_stay_text_in_tables_and_charts_and_name_no_file() {
    let folder = folder();
    let names = ["a,b", "say \"x\"", "<b>&", "=1+1", "../../up", "/tmp/root", "x;y", "#1", "-2"];
    let probe = |name: &str| format!("[[probe]]\nname = '{name}'\nlevel.at = [0.1, 0]\n");
    let text =
        CLEAN.replace("motion.table.file = \"shake.csv\"", "").replace("\"tank\"", "'../<t>'");
    fs::write(folder.join("odd.toml"), text + &names.map(probe).concat()).unwrap();
    malja(&folder, "run odd.toml --out deep/er/out --format vtu,ply,csv --backend cpu").exits(0);
    let count = |path: &str| fs::read_dir(folder.join(path)).unwrap().count();
    assert_eq!([".", "deep", "deep/er"].map(count), [2, 1, 1]);

    let mut reader = csv::Reader::from_path(folder.join("deep/er/out/probes.csv")).unwrap();
    let headers: Vec<String> =
        reader.headers().unwrap().iter().skip(7).map(str::to_owned).collect();
    assert_eq!(
        headers,
        names.map(|it| if it.starts_with(['=', '-']) { format!("'{it}") } else { it.to_owned() })
    );
    assert!(reader.records().all(|row| row.unwrap().len() == 16));
    let plotted =
        malja(&folder, "plot deep/er/out --y 8,9,10,11,14,15 --out odd.svg --json").exits(0).json();
    assert_eq!(plotted["curves"][0]["column"], "a,b");
    let chart = fs::read_to_string(folder.join("odd.svg")).unwrap();
    assert!(chart.contains("&lt;b&gt;&amp;") && !chart.contains("<b>"));
}

#[test]
fn each_limit_has_its_refusal() {
    let start = "[[fluid]]\nshape.sphere = { center = [0, 0, 0], radius = 1 }\n";
    let many =
        |table: &str, count: usize| format!("{start}{}", format!("[[{table}]]\n").repeat(count));
    let steered = |number| {
        format!(
            "[[solid]]\nname = '{number}'\nsteered = true\nshape.sphere = {{ center = [3, 0, 0], radius = 1 }}\n"
        )
    };
    for (text, part) in [
        (many("solid", 257), "at most 256 solids"),
        (many("probe", 200_000), "line 1027: a scene holds at most 1024 probes"),
        (many("fluid", 256), "at most 256 fluids"),
        (many("ball", 16_385), "at most 16384 balls"),
        (many("jelly", 1025), "at most 1024 jellies"),
        (start.to_owned() + &(0..9).map(steered).collect::<String>(), "at most 8 solids"),
        ("#".repeat(16_000_001), "at most 16 MB"),
        (format!("gravity = {}", "[".repeat(100_000)), "at most 80 deep"),
        (format!("gravity = {}", "{ a = ".repeat(100_000)), "at most 80 deep"),
        (format!("{}b = 1", "a.".repeat(100_000)), "at most 80 deep"),
        (format!("[{}b]", "a.".repeat(100_000)), "at most 80 deep"),
    ] {
        let message = refusal(&text);
        assert!(message.contains(part) && message.len() < 400, "{part}: {message}");
    }
    let deep = scene(start, "").with(&"a.".repeat(100_000), "1").unwrap_err();
    assert!(deep.to_string().contains("at most 16 parts"));
    if cfg!(unix) {
        malja(&folder(), "run /dev/zero").exits(2).says(&["at most 16 MB"]);
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = malja(&folder(), &format!("completions {shell}")).exits(0).out;
        assert!(script.contains("resume") && script.contains("checkpoint-every"), "{shell}");
    }
}
