// Tells the free surface from what lies against a wall, and starts each pixel's plane.
//
// A plane is: 1 / depth; its rise towards the eye for a step to the right, and for one up; and a
// mark. On the free surface that is from 1 near a wall to 2 away from any, where rims are rounded.
// At a wall it is minus how well the free surface nearby has been continued there.

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let front = front_at(pixel.uv);
    let wall = wall_near(front, front.point);
    let arm = front.point - front.center;
    let toward = -dot(arm, wall.normal);
    let faces_wall = wall.distance + toward < 1.7 && toward > 0.3 * length(arm);
    // The ray has just come through one, into a crevice between the spheres.
    let before = wall_near(front, front.point - 1.2 * normalize(ray_at(pixel.uv)));
    let is_contact = wall.distance < 0.25 || faces_wall || before.distance < 0.1;
    let mark = select(1.0 + smoothstep(2.0, 3.5, wall.distance + toward), 0.0, is_contact);
    return vec4f(1.0 / depth_at(liquid_depth, pixel.uv), 0.0, 0.0, mark);
}
