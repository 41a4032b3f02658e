//! The liquids of a scene, and the materials that have names.

/// A particle's id gives up to three bits to the number of its liquid.
pub const MOST_LIQUIDS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Liquid {
    pub material: Option<&'static str>,
    pub density: f64,
    pub kinematic_viscosity: f64,
    /// Against air, in N/m.
    pub surface_tension: f64,
    /// In sRGB. Without one it looks like water.
    pub color: Option<[u8; 3]>,
}

const fn material(name: &'static str, values: [f64; 3], color: Option<[u8; 3]>) -> Liquid {
    let [density, kinematic_viscosity, surface_tension] = values;
    Liquid { material: Some(name), density, kinematic_viscosity, surface_tension, color }
}

/// At about 20 °C. The oil is olive oil, and the honey a runny one of 10 Pa s.
pub const MATERIALS: [Liquid; 4] = [
    material("water", [1000.0, 1e-6, 0.0728], None),
    material("oil", [915.0, 9.2e-5, 0.032], Some([0xe2, 0xc0, 0x28])),
    material("honey", [1420.0, 7e-3, 0.05], Some([0xd8, 0x80, 0x10])),
    material("mercury", [13_546.0, 1.15e-7, 0.486], Some([0xc4, 0xc8, 0xce])),
];

impl Liquid {
    /// What a scene gets that names no material.
    pub const USUAL: Self = Self { material: None, surface_tension: 0.0, ..MATERIALS[0] };

    pub fn is_metal(&self) -> bool {
        self.material == Some("mercury")
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let values = |it: &Self| {
            (it.density, it.kinematic_viscosity, it.surface_tension, it.color, it.is_metal())
        };
        values(self) == values(other)
    }
}
