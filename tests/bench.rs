//! What `malja bench` reports. No test here depends on how fast anything is.

use crate::support::*;

#[test]
fn it_reports_each_count_and_goes_on_past_one_that_does_not_fit() {
    if !has_gpu() {
        return;
    }
    let line = "bench dam-break --particles 900G,100k --seconds 0 --backend gpu --no-render --json";
    let report = malja(&folder(), line).exits(0).json();
    let [too_many, result] = [0, 1].map(|index| &report["results"][index]);
    assert_eq!(too_many["status"], "does-not-fit");
    assert!(result["dispatches_per_step"].as_u64().unwrap() <= 10);
    let stages = ["sort", "density", "forces", "integrate"];
    let times =
        ["stage_seconds", "least_stage_seconds"].map(|key| stages.map(|it| &result[key][it]));
    let rates = [
        &result["particle_steps_per_second"],
        &result["real_time_factor"],
        &report["copy_bytes_per_second"],
        &report["operations_per_second"],
    ];
    assert!(times.as_flattened().iter().chain(&rates).all(|it| it.as_f64().unwrap() > 0.0));
}

/// Just over a power of two, the grid's table is at its largest.
#[test]
fn a_particle_takes_no_more_of_the_gpus_memory_than_is_promised() {
    let folder = folder();
    let promises = [
        ("wcsph --lists off", 240.0),
        ("wcsph --quality fast --lists off", 128.0),
        ("dfsph --lists off", 176.0),
        ("dfsph", 480.0),
    ];
    for (flags, most) in promises.into_iter().filter(|_| has_gpu()) {
        let line =
            format!("run --particles 33.4k --duration 0 --backend gpu --json --method {flags}");
        let run = malja(&folder, &line).exits(0).json();
        let planned = malja(&folder, &format!("{line} --dry-run")).exits(0).json();
        let (count, bytes) = (run["particles"].as_f64().unwrap(), &run["bytes_per_particle"]);
        assert!((32_769.0..34_000.0).contains(&count) && bytes.as_f64().unwrap() <= most, "{run}");
        assert!(count * bytes.as_f64().unwrap() <= planned["memory_bytes"].as_f64().unwrap());
    }
}

#[test]
fn without_a_count_it_searches_for_real_time_and_plots_what_it_tried() {
    let folder = folder();
    let line = "bench bowl-2d --method dfsph --compression 0.001 --seconds 0.02 --backend cpu --threads 1 --render 64x36 --json";
    let report = malja(&folder, &format!("{line} --out speed.svg")).exits(0).json();
    let results = report["results"].as_array().unwrap();
    let kept_up = results.iter().filter(|it| it["real_time_factor"].as_f64().unwrap() >= 1.0);
    let largest = kept_up.filter_map(|it| it["particles"].as_u64()).max();
    assert_eq!(report["real_time_particles"].as_u64(), largest);
    assert!(results.len() > 1 && results[0]["iterations_per_step"].as_f64().unwrap() >= 2.0);
    let is_drawn = |look| results[0]["draw_seconds"][look].as_f64().is_some_and(|it| it > 0.0);
    assert!(!has_gpu() || is_drawn("water") && is_drawn("spheres"), "{report}");
    assert!(std::fs::read_to_string(folder.join("speed.svg")).unwrap().contains("real time"));
    malja(&folder, &format!("{line} --out speed.txt")).exits(2).says(&[".png or .svg"]);
}

#[test]
fn tuning_names_flags_that_it_timed_and_keeps_those_that_are_given() {
    let folder = folder();
    let line = "bench bowl-2d --particles 300 --seconds 0 --tune --json";
    malja(&folder, &format!("{line} --backend reference")).exits(2).says(&["nothing to tune"]);
    malja(&folder, &format!("{line} --particles 1k,2k")).exits(2).says(&["one count"]);
    if has_gpu() {
        let report = malja(&folder, &format!("{line} --backend gpu --workgroup-size 48")).json();
        let trials = report["trials"].as_array().unwrap();
        let tried: Vec<&str> = trials.iter().filter_map(|it| it["flags"].as_str()).collect();
        let winner = report["flags"].as_str().unwrap();
        assert!(tried.len() == 3 && tried.contains(&winner) && winner.ends_with("size 48"));
        malja(&folder, &format!("run bowl-2d --dry-run --backend gpu {winner}")).exits(0);
    }
}
