// The smoothing kernels, as functions of q = r / RADIUS. Twin of src/physics/kernel.rs.

const WENDLAND_C2 = 0u;
const CUBIC_SPLINE = 1u;
const QUINTIC_SPLINE = 2u;
const SMALLEST_Q = 1e-6;

fn short_of(edge: f32, x: f32) -> f32 {
    return max(edge - x, 0.0);
}

fn squared(x: f32) -> f32 {
    return x * x;
}

fn cubed(x: f32) -> f32 {
    return x * x * x;
}

fn fourth(x: f32) -> f32 {
    return squared(squared(x));
}

// W at the squared distance `r2`.
fn kernel_value(r2: f32) -> f32 {
    let q2 = r2 * (1.0 / (RADIUS * RADIUS));
    let q = sqrt(q2);
    let outer = short_of(1.0, q);
    var shape: f32;
    if KERNEL == WENDLAND_C2 {
        shape = fourth(outer) * (4.0 * q + 1.0);
    } else if KERNEL == CUBIC_SPLINE {
        shape = cubed(outer) - 4.0 * cubed(short_of(0.5, q));
    } else if KERNEL == QUINTIC_SPLINE {
        let middle = short_of(2.0 / 3.0, q);
        let inner = short_of(1.0 / 3.0, q);
        shape = fourth(outer) * outer - 6.0 * fourth(middle) * middle + 15.0 * fourth(inner) * inner;
    } else {
        shape = cubed(short_of(1.0, q2));
    }
    return VALUE_SCALE * shape;
}

// U of src/physics/tension.rs.
fn handed(r2: f32) -> f32 {
    return short_of(1.0, r2 * (1.0 / (RADIUS * RADIUS)));
}

// F, such that ∇W = F (xᵢ − xⱼ).
fn kernel_gradient(r2: f32) -> f32 {
    let q = sqrt(r2 * (1.0 / (RADIUS * RADIUS)));
    let outer = short_of(1.0, q);
    var slope: f32;
    if KERNEL == WENDLAND_C2 {
        return -20.0 * GRADIENT_SCALE * cubed(outer);
    } else if KERNEL == CUBIC_SPLINE {
        slope = 12.0 * squared(short_of(0.5, q)) - 3.0 * squared(outer);
    } else if KERNEL == QUINTIC_SPLINE {
        slope = 30.0 * fourth(short_of(2.0 / 3.0, q)) - 5.0 * fourth(outer)
            - 75.0 * fourth(short_of(1.0 / 3.0, q));
    } else {
        slope = -3.0 * squared(outer);
    }
    return GRADIENT_SCALE * slope / max(q, SMALLEST_Q);
}
