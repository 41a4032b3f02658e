//! Motion tables and measurements, as people save them; and `malja plot`.

use std::fs;

use crate::support::*;

const CLEAN: &str = "time,x,rz_deg\n0,0,0\n0.05,0.0125,-1.5\n0.125,0.025,2\n";

/// The state hash of a run with this table, or the message.
fn run(bytes: &[u8], columns: &str) -> Result<u64, String> {
    let folder = folder();
    fs::write(folder.join("path.csv"), bytes).unwrap();
    let text = format!(
        "dimensions = 2\nsolver.spacing = 0.1\n[[fluid]]\n{0}\n[[solid]]\ncontainer = true\n{0}\n\
         motion.table = {{ file = \"path.csv\", columns = {{ {columns} }} }}",
        cuboid(2, [0.0; 3], [0.5; 3])
    );
    fs::write(folder.join("tank.toml"), text).unwrap();
    let scene =
        malja::Scene::from_file(folder.join("tank.toml")).map_err(|error| error.to_string())?;
    Ok(after(0.1, &scene, malja::Backend::Cpu).state_hash().unwrap())
}

#[test]
fn tables_from_spreadsheets_and_loggers_read_as_a_clean_one() {
    let expected = run(CLEAN.as_bytes(), "");
    assert_ne!(expected, run(CLEAN.replace("0.0125", "0.012").as_bytes(), ""));
    let with_header = |header: &str| CLEAN.replace("time,x,rz_deg", header);
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let variants = [
        european.clone(),
        european.replace(';', "\t"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        european.replace(';', " "),
        format!("Sample rate,100,Channels,2\n{CLEAN}"),
        format!("2024;12\n{european}"),
        format!("3 runs at 100 Hz\n{}", CLEAN.replace(',', " ")),
        CLEAN.replace(',', ", ").replace('-', "−"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("sep=;\nShaker run 3, 12 May; rig B;\n\n{}", european.replace('\n', ";;\n;;\n")),
        format!("# logged at 20, 40 Hz\n{}", CLEAN.trim_end()),
        european.lines().map(|line| format!("\"{}\"\n", line.replace(';', "\",\""))).collect(),
        with_header("TIME,X,Rz_Deg"),
        with_header("Time (s),X [m],RZ (°)"),
        with_header("time_s,x_m,rz_deg,note"),
        with_header("time,x,rz\ns,m,deg"),
    ];
    for text in &variants {
        assert_eq!(run(text.as_bytes(), ""), expected, "{text}");
    }
    let latin: Vec<u8> = with_header("time,x,rz (°)").chars().map(|it| it as u8).collect();
    let utf16: Vec<u8> =
        format!("\u{feff}{european}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!([run(&latin, ""), run(&utf16, "")], [expected.clone(), expected.clone()]);
    let renamed = "time = \"t\", x = \"Surge\", rz_deg = 3";
    assert_eq!(run(with_header("T,surge (m),roll").as_bytes(), renamed), expected);
}

#[test]
fn what_is_wrong_or_ambiguous_gets_its_line() {
    let cases = [
        ("time,x\n0,0\n\n2,1\n1,2", "line 5: the time runs backwards"),
        ("time,x\n0,0\n0,1", "line 3: the time stands still"),
        ("time,x\n0,0\n0,5,1,5", "line 3: 4 cells under 2 headers"),
        ("time;x\n0;0.5\n1;1,5", "line 3: `1,5` has a comma"),
        ("time,x\n0,0\n1,\"1,250\"", "line 3: `1,250` has a comma"),
        ("time;x\n0;0\n1;1.250,5", "line 3: `1.250,5` under `x` is not a number"),
        ("time,x\n0,0\n#DIV/0!,1\n2,2", "line 3: `#DIV/0!` under `time`"),
        ("time,x\nn/a,0\n1,1\n2,2", "line 2: `n/a` under `time`"),
        ("time,x\n0,0\n1,NaN", "line 3: `NaN` under `x`"),
        ("time,x,y\n0,0,0\n1,,1", "line 3: there is no value under `x`"),
        ("time,x\n0,\n1,1", "line 2: there is no value under `x`"),
        ("time,x (mm)\n0,0\n1,1", "line 1: `x (mm)` has another unit"),
        ("time,x,rz\n0,0,0\n1,1,1", "line 1: `rz` has another unit"),
        ("time,x,x\n0,0,0\n1,1,1", "line 1: two columns"),
        ("time,x,z\n0,0,0\n1,1,1", "line 3: `z` must be 0 in a 2D scene"),
        ("t,surge\n0,0\n1,1", "line 1: no column `time`"),
        ("", "no row holds two numbers"),
    ];
    let logged = run(b"t_ms,surge_mm\n0,0\n10,1", "time = \"t_ms\", x = \"surge_mm\"");
    assert!(logged.unwrap_err().contains("line 1: `t_ms` has another unit"));
    for (text, message) in cases {
        let error = run(text.as_bytes(), "").unwrap_err();
        assert!(error.contains("path.csv") && error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_run_keeps_a_copy_of_its_table_and_repeats_without_the_original() {
    let folder = folder();
    fs::write(folder.join("path.csv"), CLEAN).unwrap();
    let line =
        "run dam-break-2d --spacing 0.1 --duration 0.1 --set solid.tank.motion.table.file=path.csv";
    let first = malja(&folder, &format!("{line} --out out --json")).exits(0).json();
    fs::remove_file(folder.join("path.csv")).unwrap();
    for _ in 0..2 {
        let again = malja(&folder, "run out/scene.toml --out out --force --json").exits(0).json();
        assert_eq!(first["state_hash"], again["state_hash"]);
    }
}

#[test]
fn plot_scales_shifts_and_pairs_columns() {
    let folder = folder();
    fs::write(
        folder.join("run.csv"),
        "time,p1,p2,still,note\n0,0,5,1\n1,1000,4,1,wet\n2,3000,3,1\n",
    )
    .unwrap();
    fs::write(folder.join("lab.csv"), "Gauges\nT (ms);P1_kPa\n600;0,5\n1600;2,25\n9000;7\n")
        .unwrap();
    let flags =
        "--against lab.csv --against-scale-x 0.001 --against-shift-x -0.1 --against-scale-y 1000";
    let report =
        malja(&folder, &format!("plot run.csv {flags} --out p.svg --json")).exits(0).json();
    let curves = report["curves"].as_array().unwrap();
    assert_eq!((curves.len(), &curves[0]["against"]), (1, &"P1_kPa".into()));
    assert!((curves[0]["rms_difference"].as_f64().unwrap() - 250.0 / 2.0_f64.sqrt()).abs() < 1e-6);
    // Two of the measurements, and the legend's dot.
    assert_eq!(fs::read_to_string(folder.join("p.svg")).unwrap().matches("<circle").count(), 3);

    let mixed = "plot run.csv --y p1,p2 --against lab.csv --against-y 2,2 --against-scale-x 0.001";
    malja(&folder, &format!("{mixed} --against-scale-y 1000,1")).exits(0).says(&["not in SI"]);
    malja(&folder, &format!("{mixed} --against-shift-y -1,2,3"))
        .exits(2)
        .says(&["3 scales or shifts"]);

    let text = malja(&folder, "plot run.csv").exits(0).out;
    assert!(
        text.contains("p2") && !text.contains("still") && text.matches('*').count() == 6,
        "{text}"
    );
    fs::write(folder.join("other.csv"), "time,p1\n0,2000\n2,0\n").unwrap();
    let text =
        malja(&folder, "plot run.csv other.csv --y p1 --scale-y 2 --shift-x -1").exits(0).out;
    assert!(text.starts_with("p1 × 2    * run.csv    + other.csv\n"), "{text}");
    assert!(text.contains("time - 1") && text.matches('+').count() == 3, "{text}");
    malja(&folder, "plot run.csv --y still --out flat.png").exits(0);
    malja(&folder, "plot run.csv --y stil")
        .exits(2)
        .says(&["run.csv, line 1", "did you mean `still`"]);
    malja(&folder, "plot run.csv --out run.csv").exits(2).says(&[".png or .svg"]);
}

#[test]
fn several_runs_share_a_plot_and_each_has_its_difference() {
    let folder = folder();
    for (name, text) in [
        ("a", "t,h\n0,1\n2,1\n"),
        ("b", "t,other,h\n0,0,3\n1,0,3\n"),
        ("seen", "t,h\n0.5,0\n1.5,0\n"),
    ] {
        std::fs::write(folder.join(format!("{name}.csv")), text).unwrap();
    }
    let report =
        malja(&folder, "plot a.csv b.csv --against seen.csv --out both.svg --json").exits(0).json();
    let found = [0, 1].map(|it| {
        (report["curves"][it]["table"].as_str(), report["curves"][it]["rms_difference"].as_f64())
    });
    assert_eq!(found, [(Some("a.csv"), Some(1.0)), (Some("b.csv"), Some(3.0))]);
    malja(&folder, "plot b.csv a.csv --y other").exits(2).says(&["a.csv", "other"]);
}
