//! Giving each mesh of a scene a field that is fine enough for its particles.

use std::sync::Arc;

use super::Survey;
use super::definition::{Definition, Measure, Resolution};
use crate::error::Result;
use crate::geometry::{Field, Meshed, Recipe};

/// In spacings.
const CELL: f64 = 0.5;
const COARSE_CELL: f64 = 1.5;
/// Of 16 bytes each: in one field, and in all of a scene's.
const MOST_NODES: f64 = 6e6;
const MOST_NODES_IN_ALL: f64 = 16e6;

impl Definition {
    fn meshes(&mut self) -> impl Iterator<Item = &mut Meshed> {
        let probes = self.probes.iter_mut().filter_map(|probe| match &mut probe.measure {
            Measure::Volume(shape) => Some(shape),
            _ => None,
        });
        let solids = self.solids.0.iter_mut().map(|it| &mut it.shape);
        let others = self.dampers.iter_mut().map(|it| &mut it.shape).chain(probes);
        let others = others.chain(self.drains.iter_mut().map(|it| &mut it.shape));
        let fluids = self.fluids.iter_mut().map(|it| &mut it.shape);
        solids.chain(others).chain(fluids).filter_map(|shape| shape.mesh.as_mut())
    }

    /// `progress` is given the part that is done. A mesh keeps its field, so a second call is quick.
    pub fn baked(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Self> {
        let mut baked = self.clone();
        let mut distinct: Vec<Meshed> = Vec::new();
        let is_same = |a: &Meshed, b: &Meshed| Arc::ptr_eq(&a.mesh, &b.mesh);
        for meshed in baked.meshes() {
            if !distinct.iter().any(|known| is_same(known, meshed)) {
                distinct.push(meshed.clone());
            }
        }
        if distinct.is_empty() {
            return Ok(baked);
        }
        let spacing = match self.solver.resolution {
            Resolution::Spacing(spacing) => spacing,
            Resolution::Particles(count) => (Survey::new(self)?.counted_volume() / count as f64)
                .powf(1.0 / self.dimensions as f64),
        };
        // Spacings that are nearly the same share a field.
        let spacing = ((32.0 * spacing.log2()).round() / 32.0).exp2();
        // A wall stands for layers of the lattice, which are each as wide as a spacing already.
        let spread =
            self.solver.kernel.spread(self.dimensions) * self.solver.support.powi(2) - 1.0 / 12.0;
        let width = spacing * spread.sqrt();
        let (count, mut fields) = (distinct.len() as f64, Vec::<Arc<Field>>::new());
        for known in &distinct {
            let (radius, is_hollow) = (self.solver.support * spacing, known.field.is_hollow);
            let mut recipe = Recipe { cell: CELL * spacing, radius, width, is_hollow };
            while recipe.counts(&known.mesh).element_product()
                > MOST_NODES.min(MOST_NODES_IN_ALL / count)
            {
                recipe.cell *= 1.05;
            }
            if recipe.cell > COARSE_CELL * spacing {
                baked.warnings.push(format!(
                    "a mesh is {:.0} spacings across, so its field has cells of {:.1} spacings \
                     and loses finer detail; cut it down to what the liquid can reach",
                    2.0 * known.mesh.half.max_element() / spacing,
                    recipe.cell / spacing
                ));
            }
            let field =
                known.mesh.field(recipe, &|part| progress((fields.len() as f64 + part) / count));
            let first = fields.iter().map(|it| it.nodes.len() as u32).sum();
            for meshed in baked.meshes().filter(|it| is_same(it, known)) {
                (meshed.field, meshed.cell, meshed.first) = (field.clone(), field.cell, first);
            }
            fields.push(field);
        }
        baked.fields = fields;
        Ok(baked)
    }
}
