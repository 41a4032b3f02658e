//! Dimensionless constants of the scheme. R is `Scheme::length`, and c is the sound speed.

macro_rules! define_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: f64 = $value;)*
        /// The same constants by name, for the shaders.
        pub const SHADER_CONSTANTS: &[(&str, f64)] = &[$((stringify!($name), $name)),*];
    };
}

define_constants! {
    /// Concentration below which the surface indicator σ is positive.
    SURFACE_CONCENTRATION = 0.95;
    /// Concentration interval over which σ rises from 0 to 1.
    SURFACE_RAMP = 0.1;
    /// Weight of the neighbors' σ in the surface proximity θ.
    SURFACE_SPREAD = 5.0;
    /// Frobenius distance of the moment matrix from its reference at which the correction starts
    /// to fade. It is off at twice this distance.
    MAX_MOMENT_ERROR = 0.3;
    /// Fraction of the reference determinant below which the moment matrix is regularized.
    MIN_DETERMINANT = 0.2;
    /// Largest suction, in units of c².
    MAX_SUCTION = 0.01;
    /// Concentration above W(0) below which an isolated particle loses its pressure.
    ISOLATED_CONCENTRATION = 0.15;
    /// Σ W over the neighbors, below which a wall builds no pressure in a particle either.
    MIN_NEIGHBOR_WEIGHT = 0.01;
    /// Bulk viscosity of the acoustic damper, in units of R c.
    ACOUSTIC_DAMPING = 0.1;
    /// Signal speed of the shock viscosity, in units of a pair's approach speed.
    SHOCK_VISCOSITY = 3.0;
    /// Upper bound of that signal speed, in units of c.
    MAX_SHOCK_SPEED = 0.3;
    /// Bound on the pressure that multiplies the kernel residual, in units of R |∇p|.
    MAX_RESIDUAL_PRESSURE = 1.2;
    /// Rate at which the pressure relaxes towards the summed density's, in units of c / R.
    VOLUME_RELAXATION = 0.01;
    /// Strain rate, in units of c / R, from which that relaxation tolerates no volume error.
    AGITATED_STRAIN_RATE = 0.003;
    /// Rate at which a particle with missing neighbors loses excess pressure, in units of c / Δ.
    COLLAPSE_RATE = 0.2;
    /// Depth, in spacings, whose pressure such a particle may keep.
    SURFACE_DEPTH = 1.1;
    /// Repulsion between unlike liquids, in units of g, per unit of (mⱼ − mᵢ) / (mⱼ + mᵢ).
    INTERFACE_REPULSION = 14.0;
    /// Upper bound of that repulsion, in units of g.
    MAX_INTERFACE_REPULSION = 1.0;
    /// Shifting diffusivity at rest, in units of R c.
    BASE_SHIFTING = 0.008;
    /// Shifting diffusivity per unit strain rate, in units of R².
    STRAIN_SHIFTING = 3.0;
    /// Upper bound of the shifting diffusivity, in units of R² / dt.
    MAX_SHIFTING = 0.1;
    /// Shifting diffusivity while the liquid settles, in units of R² / dt.
    SETTLING_SHIFTING = 0.05;
    /// Coefficient of the quadratic damper on the velocity into a wall.
    IMPACT_DAMPING = 20.0;
    /// Bound on the hydrostatic change from a surface particle to a wall, in units of its pressure.
    /// Spray has no pressure, and must neither cling to a wall nor be repelled by it.
    MAX_WALL_PRESSURE_CHANGE = 4.0;
    /// Lower bound of the kernel fraction that one wall leaves free, where it is a divisor.
    MIN_FREE_FRACTION = 0.05;
    /// Kernel sum at which a surface point counts as fully wetted.
    WETTED_CONCENTRATION = 0.25;
    /// Concentration gradient below which a particle is not on a surface, for surface tension.
    MIN_SURFACE_GRADIENT = 0.05;
    /// Gradient interval over which its tension rises to the full value.
    SURFACE_GRADIENT_RAMP = 0.1;
    /// Weight, relative to the particle's own, that keeps the curvature of a sparse surface finite.
    CURVATURE_RIDGE = 0.05;
    /// Largest curvature that the particles resolve, in units of 1 / Δ.
    MAX_CURVATURE = 1.0;
}
