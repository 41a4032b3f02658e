//! Scenes with balls as the command reads, refuses, writes and draws them.

use std::fs;

use crate::support::*;

const TWO: &str = "[[ball]]\nname = \"a\"\nposition = [0, 0, 0]\nradius = 0.1\n[[ball]]\n\
    position = [1, 0, 0]\nradius = 0.1\n";

#[test]
fn mistakes_are_named_with_their_line() {
    let cloth = "[[cloth]]\nfrom = [0, 1, 0]\nto = [1, 1, 0]\nacross = [0, 0, 1]\n";
    let fluid = "[[fluid]]\nshape.box = { min = [0, 2, 0], max = [1, 3, 1] }\n";
    let mistakes = [
        ("[[spring]]\nfrom = 0\nto = 2", "line 10: `to` is ball 2, which does not exist"),
        ("[[spring]]\nfrom = \"b\"\nto = 1", "line 9: `from` cannot be `b`"),
        ("[[spring]]\nfrom = \"a\"\nto = 0", "line 10: `to` is the same as `from`"),
        ("mass = 0", "line 8: `mass` must be a number"),
        ("[[ball]]\nposition = [3, 0, 0]\nradius = 0", "line 10: `radius` must be a number"),
        ("restitutoin = 1", "did you mean `restitution`"),
        (
            "[[solid]]\nshape.sphere = { center = [1, 0, 0], radius = 0.3 }",
            "line 5: this ball's `position` is inside a solid",
        ),
        (
            "[[ball]]\nshape.sphere = { center = [5, 0, 0], radius = 1 }\ncount = 999\nradius = 0.2",
            "line 8: the free part of this shape has no room",
        ),
        (
            "[[ball]]\nshape.sphere = { center = [5, 0, 0], radius = 1 }\ncount = 17000\n\
                radius = 0.01\n[gravitation]",
            "line 12: `gravitation` takes from 1 to 16384",
        ),
        (&format!("{cloth}pins = [[9, 9, 9]]"), "line 8: the pin at [9, 9, 9]"),
        (
            &format!("{cloth}damping_ratio = 0\n[solver]\nintegrator = \"midpoint\""),
            "line 14: `integrator` cannot be `midpoint` here: it feeds",
        ),
        (&format!("{fluid}[solver]\nintegrator = \"adaptive\""), "cannot be `adaptive` here"),
        ("[gravitation]\n[solver]\nintegrator = \"implicit-euler\"", "not for `gravitation`"),
        ("[solver]\ntolerance = 1e-3", "line 9: `tolerance` is for the integrator `adaptive`"),
        (
            "[domain]\nmin = [-2, -2, -2]\nmax = [2, 2, 2]\nperiodic = [true, false, false]",
            "line 1: only liquid",
        ),
    ];
    let folder = folder();
    for (text, message) in mistakes {
        fs::write(folder.join("a.toml"), format!("{TWO}{text}")).unwrap();
        malja(&folder, "run a.toml --dry-run --backend cpu").exits(2).says(&[message]);
    }
    malja(&folder, "run bowl --integrator rk4")
        .exits(2)
        .says(&["liquid and free bodies always take `verlet`"]);
    malja(&folder, "run flag --integrator euler").exits(2).says(&["sideways waves"]);
    malja(&folder, "run ball-bowl --particles 4G --backend cpu").exits(2).says(&["do not fit"]);
    malja(&folder, "run flag --set solver.time_step=0.01 --backend cpu")
        .exits(1)
        .says(&["diverged at t =", "`time_step`"]);
}

#[test]
fn a_run_writes_each_kind_and_its_scene_repeats_it() {
    let folder = folder();
    fs::write(folder.join("a.toml"), include_str!("scenes/beads.toml")).unwrap();
    let run =
        |line: &str| malja(&folder, &format!("run {line} --backend cpu --json")).exits(0).json();
    let first = run("a.toml --duration 0.05 --particles 300 --integrator rk4 --format csv --out o");
    assert_eq!(first["state_hash"], run("o/scene.toml")["state_hash"]);
    let [balls, nodes, sparks] = ["balls", "nodes", "sparks"]
        .map(|it| table(&folder.join(format!("o/frames/{it}_00003.csv"))));
    assert!(
        [&balls, &nodes, &sparks]
            .iter()
            .all(|it| it.0 == "id,x,y,z,vx,vy,vz,radius,mass" && !it.1.is_empty())
    );
    assert_eq!(
        (balls.1.len() as u64, nodes.1.len() as u64),
        (first["balls"].as_u64().unwrap(), first["nodes"].as_u64().unwrap())
    );
    assert_eq!((balls.1[0][0], (1e9 * balls.1[0][8]).round()), (0.0, 3e8));
    let kinetic: f64 = balls
        .1
        .iter()
        .chain(&nodes.1)
        .map(|it| 0.5 * it[8] * it[4..7].iter().map(|it| it * it).sum::<f64>())
        .sum();
    assert!((table(&folder.join("o/stats.csv")).1[3][5] / kinetic - 1.0).abs() < 1e-9);
    run("a.toml --duration 0 --format csv --out o --force");
    assert_eq!(fs::read_dir(folder.join("o/frames")).unwrap().count(), 3);
}

#[test]
fn the_bench_counts_balls_and_a_large_cloth_starts() {
    let folder = folder();
    let timed = malja(
        &folder,
        "bench ball-bowl --particles 500 --seconds 0.05 --no-render --backend cpu --json",
    )
    .exits(0)
    .json();
    assert!(
        timed["results"][0]["particles"] == 500
            && timed["results"][0]["stage_seconds"]["beads"].is_number()
    );
    let flown =
        malja(&folder, "run flag --set cloth.0.nodes=256 --duration 0.0002 --backend cpu --json")
            .exits(0)
            .json();
    assert_eq!(flown["particles"], 65_536);
}
