"""Runs malja and each peer in turn on one dam break, and prints the ratios of their wall times."""

import argparse
import csv
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS_SETTINGS = ("--set", "solver.sound_speed=17", "--set", "solver.cfl=0.62")
# Where the peers agree, at each tenth of a second: the centre of mass, and the front.
FLOW = [
    (0.214, 0.270, 0.50),
    (0.267, 0.205, 0.75),
    (0.366, 0.146, 1.07),
    (0.499, 0.108, 1.44),
    (0.648, 0.089, 1.60),
]
CENTRE_TOLERANCE, FRONT_TOLERANCE = 0.015, 0.06

# Each peer's program, from the folder that setup.sh filled, and its arguments.
PEERS = {
    "taichi": ("venv/bin/python", str(HERE / "run_taichi.py")),
    "taichi-vulkan": ("venv/bin/python", str(HERE / "run_taichi.py"), "--device", "vulkan"),
    "splish-wcsph": ("venv/bin/python", str(HERE / "run_splishsplash.py"), "--solver", "wcsph"),
    "splish-dfsph": ("venv/bin/python", str(HERE / "run_splishsplash.py"), "--solver", "dfsph"),
    "salva": ("bin/salva-dam-break",),
}


@dataclass(frozen=True)
class Entry:
    """One way to run malja, and the peers that it races."""

    name: str
    flags: tuple[str, ...]
    compression: float
    peers: tuple[str, ...]


ENTRIES = [
    Entry(
        "cpu, their settings",
        ("--backend", "cpu", *PEERS_SETTINGS),
        0.01,
        ("taichi", "splish-wcsph"),
    ),
    Entry("cpu, derived, 1%", ("--backend", "cpu"), 0.01, ("taichi",)),
    Entry(
        "cpu, derived, 0.1%",
        ("--backend", "cpu", "--method", "dfsph"),
        0.001,
        ("splish-dfsph", "salva"),
    ),
    Entry("gpu, their settings", ("--backend", "gpu", *PEERS_SETTINGS), 0.01, ("taichi-vulkan",)),
]


@dataclass(frozen=True)
class Result:
    """`cost` is in wall seconds per simulated second, and the errors are in metres."""

    cost: float
    compression: float
    centre_error: float
    front_error: float

    @staticmethod
    def of(cost: float, compression: float, flow: list[tuple[float, float, float]]) -> "Result":
        pairs = list(zip(flow, FLOW, strict=False))
        centre = max(math.dist(found[:2], given[:2]) for found, given in pairs)
        front = max(abs(found[2] - given[2]) for found, given in pairs)
        return Result(cost, compression, centre, front)

    def flows_right(self) -> bool:
        return self.centre_error <= CENTRE_TOLERANCE and self.front_error <= FRONT_TOLERANCE

    def cells(self) -> str:
        errors = f"{100 * self.centre_error:7.2f}{100 * self.front_error:7.1f}"
        return f"{self.cost:8.1f}{100 * self.compression:8.3f}%{errors}"


def output_of(command: list[str]) -> str:
    print(" ".join(command), file=sys.stderr)
    try:
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    except OSError as error:
        sys.exit(f"error: cannot run {command[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"error: that failed with status {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


def shape_of(frame: Path) -> tuple[float, float, float]:
    """The centre of mass, and the 99.9th percentile of x."""
    with frame.open() as file:
        points = [(float(row["x"]), float(row["y"])) for row in csv.DictReader(file)]
    x, y = zip(*points, strict=True)
    return statistics.fmean(x), statistics.fmean(y), sorted(x)[int(0.999 * (len(x) - 1))]


def run_malja(malja: str, entry: Entry, shared: list[str]) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        command = [malja, "run", str(HERE / "dam-break.toml"), *shared, *entry.flags]
        command += ["--compression", str(entry.compression), "--fps", "10", "--format", "csv"]
        summary = json.loads(output_of([*command, "--json", "--out", folder]))
        flow = [shape_of(frame) for frame in sorted(Path(folder, "frames").iterdir())[1:]]
    cost = summary["step_seconds"] / summary["simulated_seconds"]
    return Result.of(cost, summary["worst_mean_compression"], flow)


def run_peer(installed: Path, peer: str, shared: list[str]) -> Result:
    program, *arguments = PEERS[peer]
    report = json.loads(output_of([str(installed / program), *arguments, *shared]))
    samples = zip(report["centre_of_mass"], report["front_x"], strict=True)
    flow = [(centre[0], centre[1], front) for centre, front in samples]
    return Result.of(report["wall_s_per_simulated_s"], report["worst_mean_compression"], flow)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("malja", help="a built binary")
    parser.add_argument("installed", type=Path, help="the peers' folder; filled if it is missing")
    parser.add_argument("--peers", nargs="+", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--spacing", type=float, default=0.0125, help="m; 0.02 is quicker")
    parser.add_argument("--duration", type=float, default=0.5, choices=[0.1, 0.2, 0.3, 0.4, 0.5])
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    output_of([args.malja, "--version"])
    if not (args.installed / "bin/salva-dam-break").exists():
        output_of([str(HERE / "setup.sh"), str(args.installed)])
    names = ("spacing", "duration", "threads")
    shared = [word for name in names for word in (f"--{name}", str(getattr(args, name)))]

    print(f"{'':22}{'wall s':>8}{'worst':>9}{'error, cm':>14}")
    print(f"{'':22}{'per s':>8}{'compr.':>9}{'centre':>7}{'front':>7}  malja is")
    all_sound = True
    for peer in args.peers:
        entries = [entry for entry in ENTRIES if peer in entry.peers]
        # On both sides of the peer, so that a machine whose speed drifts favours neither.
        before = [run_malja(args.malja, entry, shared) for entry in entries]
        theirs = run_peer(args.installed, peer, shared)
        print(f"{peer:22}{theirs.cells()}")
        for entry, first in zip(entries, before, strict=True):
            cost = statistics.fmean([first.cost, run_malja(args.malja, entry, shared).cost])
            ours = Result(cost, first.compression, first.centre_error, first.front_error)
            is_right = ours.flows_right() and theirs.flows_right()
            is_sound = is_right and ours.compression <= entry.compression
            verdict = f"{theirs.cost / cost:.1f} times as fast" if is_sound else "WRONG"
            print(f"  {entry.name:20}{ours.cells()}  {verdict}", flush=True)
            all_sound &= is_sound
    return 0 if all_sound else 1


if __name__ == "__main__":
    sys.exit(main())
