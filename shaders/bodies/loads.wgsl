// The parts of free bodies that a kernel reaches. Twin of `Walls::of_bodies` in
// src/physics/walls.rs. The pass that includes this defines `meet_part`, which is given a solid,
// the part of the kernel that it alone would leave, and how much of that the others leave.

fn meet_bodies(point: vec3f, free: f32) {
    if BODIES == 0u {
        return;
    }
    let listed = obstacles_at(point);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        if solids[at(i)].body != NO_BODY {
            let alone = WHOLE - filled_by(solids[at(i)].shape, point);
            if alone.w < 1.0 {
                meet_part(i, alone, free / max(alone.w, 1e-3));
            }
        }
    }
}
