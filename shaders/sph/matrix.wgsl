// Symmetric 3 × 3 matrices. Twin of src/solver/sph/matrix.rs.

struct Symmetric {
    diagonal: vec3f,
    // The entries yz, zx and xy.
    off_diagonal: vec3f,
}

fn from_scalar(value: f32) -> Symmetric {
    return Symmetric(vec3f(value), vec3f());
}

// a ⊗ b, for parallel vectors.
fn from_outer(a: vec3f, b: vec3f) -> Symmetric {
    return Symmetric(a * b, a.yzx * b.zxy);
}

fn to_rows(matrix: Symmetric) -> mat3x3f {
    let d = matrix.diagonal;
    let o = matrix.off_diagonal;
    return mat3x3f(d.x, o.z, o.y, o.z, d.y, o.x, o.y, o.x, d.z);
}

fn add_scaled(sum: Symmetric, factor: f32, other: Symmetric) -> Symmetric {
    return Symmetric(sum.diagonal + factor * other.diagonal, sum.off_diagonal + factor * other.off_diagonal);
}

fn interpolate(start: Symmetric, end: Symmetric, fraction: f32) -> Symmetric {
    return add_scaled(start, fraction, add_scaled(end, -1.0, start));
}

fn multiply(matrix: Symmetric, vector: vec3f) -> vec3f {
    let o = matrix.off_diagonal;
    return matrix.diagonal * vector + o.zxy * vector.yzx + o.yzx * vector.zxy;
}

// The Frobenius norm.
fn compute_norm(matrix: Symmetric) -> f32 {
    return sqrt(dot(matrix.diagonal, matrix.diagonal) + 2.0 * dot(matrix.off_diagonal, matrix.off_diagonal));
}

fn compute_adjugate(matrix: Symmetric) -> Symmetric {
    let d = matrix.diagonal;
    let o = matrix.off_diagonal;
    return Symmetric(d.yzx * d.zxy - o * o, o.yzx * o.zxy - d * o);
}

fn compute_determinant(matrix: Symmetric) -> f32 {
    return dot(to_rows(matrix)[0], to_rows(compute_adjugate(matrix))[0]);
}

fn invert(matrix: Symmetric) -> Symmetric {
    return add_scaled(Symmetric(), 1.0 / compute_determinant(matrix), compute_adjugate(matrix));
}

// B: the inverse of `moment`, or near singularity that of a blend with `even_moment`.
// Twin of `invert_moment` in src/solver/sph/gradients.rs.
fn invert_moment(moment: Symmetric, even_moment: Symmetric) -> Symmetric {
    let ratio = compute_determinant(moment) / (MIN_DETERMINANT * compute_determinant(even_moment));
    return invert(interpolate(moment, even_moment, saturate(1.0 - ratio)));
}
