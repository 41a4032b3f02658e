"""Reads each run in the folder that is given with meshio and with VTK, against its CSV frames."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkImplicitPolyDataDistance
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader


def by_vtk(path):
    reader = vtkPLYReader() if path.suffix == ".ply" else vtkXMLUnstructuredGridReader()
    reader.AddObserver("ErrorEvent", lambda *_: complaints.append(path))
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def read(path):
    """Both readers, and both formats, must give the same points."""
    grid, ply = by_vtk(path), by_vtk(path.with_suffix(".ply"))
    assert grid.GetNumberOfPoints() == ply.GetNumberOfPoints(), path
    mesh, other = meshio.read(path), meshio.read(path.with_suffix(".ply"))
    assert len(mesh.points) == len(other.points) == grid.GetNumberOfPoints(), path
    if len(mesh.points):
        assert np.array_equal(vtk_to_numpy(grid.GetPoints().GetData()), mesh.points), path
        assert np.array_equal(mesh.points.astype(np.float32), other.points), path
        assert grid.GetNumberOfCells() == sum(len(it) for it in mesh.cells), path
    for name, values in mesh.point_data.items() if len(mesh.points) else []:
        assert np.array_equal(vtk_to_numpy(grid.GetPointData().GetArray(name)), values), path
        parts = ["vx", "vy", "vz"] if name == "velocity" else [name]
        of_ply = np.column_stack([other.point_data[it] for it in parts])
        assert np.array_equal(of_ply, values.reshape(len(values), -1)), path
    return mesh


def check_against_csv(mesh, path):
    header, *rows = path.read_text().splitlines()
    table = np.array([row.split(",") for row in rows], dtype=float)
    assert len(table) == len(mesh.points), path
    if rows:
        assert [it.type for it in mesh.cells] == ["vertex"], path
        assert np.array_equal(mesh.point_data["id"], table[:, 0]), path
        assert np.array_equal(mesh.points, table[:, 1:4]), path
        assert np.array_equal(mesh.point_data["velocity"], table[:, 4:7].astype(np.float32)), path
        for name, column in zip(header.split(",")[7:], table.T[7:], strict=True):
            assert np.array_equal(mesh.point_data[name], column.astype(np.float32)), path


def enclosed_volume(mesh):
    triangles = mesh.cells_dict["triangle"]
    edges = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    assert set(map(tuple, edges)) == set(map(tuple, edges[:, ::-1])), "it is not closed"
    return np.linalg.det(mesh.points[triangles]).sum() / 6


def distances(mesh_path, points):
    """From each point to the triangles of a PLY file; negative inside."""
    field = vtkImplicitPolyDataDistance()
    field.SetInput(by_vtk(mesh_path))
    return np.array([field.EvaluateFunction(point) for point in points])


def check_run(run):
    frames = {}
    for series in run.glob("*.pvd"):
        rows = ElementTree.parse(series).findall("Collection/DataSet")
        assert [float(it.get("timestep")) for it in rows] == [0, 0.02, 0.04], series
        for path in [run / it.get("file") for it in rows]:
            frames[series.stem] = read(path)
            if series.stem in ["particles", "balls", "nodes", "sparks"]:
                check_against_csv(frames[series.stem], path.with_suffix(".csv"))
    if (run / "fixed_solids.vtu").exists():
        frames["fixed"] = read(run / "fixed_solids.vtu")
    if "surface" in frames:
        assert enclosed_volume(frames["surface"]) > 0, run
    return frames, json.loads((run / "summary.json").read_text())


complaints = []
folder = Path(sys.argv[1])
runs = {run.name: check_run(run) for run in sorted(folder.iterdir())}
assert not complaints, complaints
assert {"particles", "balls", "nodes", "nets"} <= set(runs["beads-2d"][0])
assert len(runs["fireworks"][0]["sparks"].points) > 0
assert runs["bodies-2d"][0]["solids"].cells[0].type == "line"

# The liquid lies against the solids where they are in that frame, and never in them.
for name in ["bodies", "shaken"]:
    frames, summary = runs[name]
    gaps = distances(folder / name / "frames/solids_00002.ply", frames["particles"].points)
    # The first has a container, and the liquid inside that.
    gaps = np.abs(gaps) if name == "bodies" else gaps
    assert 0.15 < gaps.min() / summary["spacing"] < 0.7, (name, gaps.min())

# A cloth's corners are its nodes.
frames, summary = runs["beads"]
corners = frames["nets"].points[np.unique(frames["nets"].cells_dict["triangle"])]
apart = np.linalg.norm(corners[:, None] - frames["nodes"].points, axis=2).min(axis=1)
assert apart.min() < 1e-12 and apart.max() < 4 * frames["nodes"].point_data["radius"].max()

frames, summary = runs["block"]
assert np.allclose(np.ptp(frames["fixed"].points, axis=0), [1.6, 1.0, 0.4])
if "surface" in frames:
    first = meshio.read(folder / "block/frames/surface_00000.vtu")
    part = enclosed_volume(first) / summary["volume_seeded"]
    assert abs(part - 1) < 0.02, part
    inside = distances(folder / "block/frames/surface_00002.ply", frames["particles"].points[::20])
    assert inside.max() < 0
