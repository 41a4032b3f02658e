"""Plays a run that was written with `--format ply,surface` in Blender.

    blender --python scripts/blender.py -- FOLDER

Each frame is read when it is shown, so run this again for a saved .blend file.
"""

import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

# Each with its colour and its alpha.
SERIES = {"surface": (0.1, 0.4, 0.9, 1), "solids": (0.8, 0.8, 0.8, 0.2), "nets": (0.8, 0.3, 0.2, 1)}
TYPES = {"float": "<f4", "uint": "<u4"}


def fill(mesh: Any, path: Path) -> None:
    """With the triangles of one of malja's PLY files, which come before any lines."""
    mesh.clear_geometry()
    if not path.exists():
        return
    header, _, body = path.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    count = next(int(it[2]) for it in lines if it[:2] == ["element", "vertex"])
    vertex = np.dtype(
        [(it[2], TYPES[it[1]]) for it in lines if it[0] == "property" and it[1] in TYPES]
    )
    face = np.dtype([("size", "u1"), ("corners", "<i4", 3)])
    points, rest = np.frombuffer(body, vertex, count), body[count * vertex.itemsize :]
    faces = np.frombuffer(rest, face, len(rest) // face.itemsize)
    faces = faces[np.logical_and.accumulate(faces["size"] == 3)]
    mesh.from_pydata(points[["x", "y", "z"]].tolist(), [], faces["corners"].tolist())


def add_object(name: str, color: tuple[float, ...]) -> Any:
    if name in bpy.data.objects:
        return bpy.data.objects[name].data
    thing = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    # malja has y up, and Blender z.
    thing.rotation_euler = (math.pi / 2, 0, 0)
    material = bpy.data.materials.new(name)
    material.diffuse_color, material.use_nodes = color, True
    if color[3] < 1:
        material.blend_method = "BLEND"
        # Not every Blender has this.
        if hasattr(material, "shadow_method"):
            material.shadow_method = "NONE"
    shader = next(it for it in material.node_tree.nodes if it.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = color
    shader.inputs["Alpha"].default_value = color[3]
    thing.data.materials.append(material)
    bpy.context.scene.collection.objects.link(thing)
    return thing.data


def frame_all(scene: Any, meshes: list[Any]) -> None:
    """Brings the first camera up to the meshes, and makes a sun of the first light."""
    points = np.array([(it.co.x, -it.co.z, it.co.y) for mesh in meshes for it in mesh.vertices])
    if len(points) and scene.camera:
        low, high, camera = points.min(axis=0), points.max(axis=0), scene.camera
        size = float(np.linalg.norm(high - low))
        back = Vector((0.35, -1, 0.45)).normalized()
        camera.location = Vector((low + high) / 2) + 2.2 * size * back
        camera.rotation_euler = back.to_track_quat("Z", "Y").to_euler()
        camera.data.clip_start, camera.data.clip_end = 0.01 * size, 100 * size
    if "Light" in bpy.data.objects:
        light = bpy.data.objects["Light"]
        light.data.type = "SUN"
        light.data.energy, light.rotation_euler = 4, (0.8, 0, -0.4)


def main() -> None:
    folder = Path(sys.argv[-1]).resolve()
    counts = {name: len(list(folder.glob(f"frames/{name}_*.ply"))) for name in SERIES}
    if not any(counts.values()):
        sys.exit(f"{folder} has no meshes; run malja with --format ply,surface")
    is_new = not bpy.data.filepath
    if is_new and "Cube" in bpy.data.objects:
        bpy.data.objects.remove(bpy.data.objects["Cube"])
    fixed = add_object("fixed solids", SERIES["solids"])
    fill(fixed, folder / "fixed_solids.ply")
    meshes = {name: add_object(name, color) for name, color in SERIES.items() if counts[name]}

    def show(scene: Any, *_: Any) -> None:
        for name, mesh in meshes.items():
            fill(mesh, folder / f"frames/{name}_{scene.frame_current:05}.ply")

    scene = bpy.context.scene
    # Not every Blender's Python can read TOML.
    fps = float((folder / "scene.toml").read_bytes().split(b"\nfps = ")[1].split()[0])
    scene.render.fps = max(round(fps), 1)
    scene.frame_start, scene.frame_end = 0, max(counts.values()) - 1
    # Else a render could meet a mesh that is being replaced.
    scene.render.use_lock_interface = True
    bpy.app.handlers.frame_change_pre.append(show)
    scene.frame_set(0)
    if is_new:
        frame_all(scene, [fixed, *meshes.values()])


main()
