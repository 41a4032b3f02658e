//! The solver's storage on the device.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::Gpu;
use super::bodies::{self, TALLY_WORDS};
use super::openings::pack_sites;
use super::passes::SCAN_LANES;
use super::tables::{self, Table};
use super::tuning::{Layout, RUN_BYTES};
use super::uniforms::{Control, Partial};
use crate::physics::{Model, State};

/// The id of a place that holds no particle.
pub const REMOVED: u32 = u32::MAX;

/// Of a particle in the corrected scheme's `Shifts`: see `shaders/sph/terms.wgsl`.
pub const SHIFTS_BYTES: usize = 64;
pub const RELAXING_BYTES: usize = 32;

pub fn solving_bytes(is_mixed: bool) -> usize {
    if is_mixed { 48 } else { 32 }
}

/// The storage buffers, under their names in the shaders. The last four are the probes'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Places,
    Motions,
    Spare,
    Lists,
    DensityOffsets,
    Changes,
    Shifts,
    Solving,
    Paths,
    Guesses,
    Relaxing,
    Sites,
    Verdicts,
    Change,
    Arrivals,
    Admissions,
    Counts,
    Starts,
    BlockSums,
    Partials,
    Control,
    Bodies,
    Builds,
    Feelers,
    SurfacePoints,
    Contacts,
    Touching,
    Posed,
    Boxes,
    Neighbours,
    Slabs,
    Beads,
    Kinds,
    Links,
    Phases,
    Loads,
    Stale,
    Worst,
    /// The liquid's places, motions and changes, among the buffers of the beads.
    Particles,
    ParticleMotions,
    ParticleChanges,
    Points,
    Fits,
    Sums,
    Halves,
}

/// Each with its number of items.
#[derive(Default)]
pub struct Buffers {
    stores: HashMap<Store, (wgpu::Buffer, u32)>,
    textures: HashMap<Table, wgpu::TextureView>,
    /// Bytes of `stores` that belong to other buffers.
    borrowed: u64,
}

/// What a renderer draws from, in solver units. The shaders give the layouts.
#[derive(Clone)]
pub struct DrawnBuffers {
    pub places: wgpu::Buffer,
    pub motions: wgpu::Buffer,
    pub density_offsets: wgpu::Buffer,
    pub capacity: u32,
    pub solids: DrawnSolids,
    pub beads: Option<DrawnBeads>,
}

#[derive(Clone)]
pub struct DrawnBeads {
    pub beads: wgpu::Buffer,
    pub kinds: wgpu::Buffer,
}

#[derive(Clone)]
pub struct DrawnSolids {
    pub solids: wgpu::Buffer,
    pub slabs: wgpu::Buffer,
    /// Of the meshes' fields.
    pub nodes: wgpu::TextureView,
}

/// The places and motions of `capacity` particles, of which `states` are the first.
pub fn pack(states: &[State], capacity: u32) -> (Vec<[u32; 4]>, Vec<[f32; 4]>) {
    let place = |state: &State| {
        let [x, y, z] = state.position.as_vec3().to_array().map(f32::to_bits);
        [x, y, z, state.tag]
    };
    let mut places: Vec<[u32; 4]> = states.iter().map(place).collect();
    places.resize(capacity as usize, [0, 0, 0, REMOVED]);
    let motion = |state: &State| state.velocity.extend(state.memory).as_vec4().into();
    (places, states.iter().map(motion).collect())
}

/// Few enough to read back at once, and enough that no shader loop runs long.
pub fn partials_for(count: u32) -> u32 {
    count.div_ceil(256).min(4096).max(count.div_ceil(16384))
}

impl Buffers {
    /// The lists come last, and leave the layout if there is no memory for them.
    pub fn new(gpu: &Gpu, states: &[State], layout: &mut Layout, model: &Model) -> Self {
        let (liquid, tallies) =
            (&model.liquid, TALLY_WORDS * model.bodies.each.len() + model.beads.large.len());
        let capacity = model.slots(states.len()).max(1) as u32;
        let (solves, wanted) = (liquid.projection.is_some(), |is: bool| capacity * u32::from(is));
        let is_thick = liquid.implicit.is_some();
        let is_corrected = liquid.scheme.is_some();
        let has_paths = is_corrected || solves || is_thick || liquid.tension.is_some();
        let sizes = [
            (Store::Shifts, wanted(is_corrected), SHIFTS_BYTES),
            (Store::Solving, wanted(solves), solving_bytes(liquid.mixture.is_mixed())),
            (Store::Paths, wanted(has_paths && !layout.textures), 16),
            (Store::Guesses, wanted(is_thick && !layout.textures), 16),
            (Store::Relaxing, wanted(is_thick), RELAXING_BYTES),
            (Store::Verdicts, model.openings.sites.len() as u32, 4),
            (Store::Partials, partials_for(capacity), size_of::<Partial>()),
            (Store::Control, 1, size_of::<Control>() + 4 * tallies),
        ];
        let textures = [Table::Positions, Table::Spare]
            .into_iter()
            .chain(has_paths.then_some(Table::Paths))
            .chain(is_thick.then_some(Table::Guesses));
        let textures = textures.filter(|_| layout.textures);
        let planes = 1 + u32::from(is_corrected);
        let length = |table| if table == Table::Spare { planes * capacity } else { capacity };
        let textures = textures.map(|it| (it, tables::texture(gpu, it, length(it)))).collect();
        let mut buffers = Self { textures, ..Self::default() };
        buffers.make_grid(gpu, capacity, *layout, planes as usize);
        sizes.into_iter().for_each(|(store, count, size)| buffers.make(gpu, store, count, size));
        let (places, motions) = pack(states, capacity);
        gpu.write(&buffers[Store::Places], &places);
        gpu.write(&buffers[Store::Motions], &motions);

        buffers.fill(gpu, Store::Sites, &pack_sites(&model.openings));
        bodies::make_buffers(gpu, &mut buffers, model);
        gpu.write(&buffers[Store::Control], &[Control::new(model.openings.counts)]);
        let mut make_lists =
            |room: u32| buffers.make(gpu, Store::Lists, capacity * room, RUN_BYTES as usize);
        if gpu.attempt(|| make_lists(layout.list_room)).is_err() {
            layout.list_room = 0;
            make_lists(0);
        }
        buffers
    }

    /// All that a sort needs. The spare table and the densities get `planes` entries a particle.
    pub fn make_grid(&mut self, gpu: &Gpu, capacity: u32, layout: Layout, planes: usize) {
        let quads = layout.grid.slots / 4 + 1;
        let sizes = [
            (Store::Places, capacity, 16),
            (Store::Motions, capacity, 16),
            (Store::Spare, capacity * u32::from(!layout.textures), 16 * planes),
            (Store::DensityOffsets, capacity, 4 * planes),
            (Store::Changes, capacity, 16),
            (Store::Counts, quads, 16),
            (Store::Starts, quads, 16),
            (Store::BlockSums, quads.div_ceil(4 * SCAN_LANES), 16),
        ];
        sizes.into_iter().for_each(|(store, count, size)| self.make(gpu, store, count, size));
    }

    pub fn borrow(&mut self, store: Store, other: &Self, theirs: Store) {
        self.borrowed += other[theirs].size();
        self.stores.insert(store, other.stores[&theirs].clone());
    }

    /// With room for at least one item, since a buffer cannot be empty.
    pub fn make(&mut self, gpu: &Gpu, store: Store, count: u32, item_size: usize) {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let is_uniform = matches!(store, Store::Bodies | Store::Posed | Store::Slabs);
        let usage = if is_uniform { usage | BufferUsages::UNIFORM } else { usage };
        let count = count.max(1);
        let buffer = gpu.buffer(&format!("{store:?}"), u64::from(count) * item_size as u64, usage);
        self.stores.insert(store, (buffer, count));
    }

    pub fn fill<T: bytemuck::Pod>(&mut self, gpu: &Gpu, store: Store, items: &[T]) {
        self.make(gpu, store, items.len() as u32, size_of::<T>());
        gpu.write(&self[store], items);
    }

    pub fn length(&self, store: Store) -> u32 {
        self.stores[&store].1
    }

    pub fn table(&self, table: Table) -> wgpu::BindingResource<'_> {
        let store = match table {
            Table::Positions => Store::Places,
            Table::Spare => Store::Spare,
            Table::Paths => Store::Paths,
            Table::Guesses => Store::Guesses,
        };
        let texture = self.textures.get(&table).map(wgpu::BindingResource::TextureView);
        texture.unwrap_or_else(|| self[store].as_entire_binding())
    }

    pub fn bytes(&self) -> u64 {
        let texels = |view: &wgpu::TextureView| view.texture().width() * view.texture().height();
        let textures = self.textures.values().map(|view| 16 * u64::from(texels(view)));
        self.stores.values().map(|(buffer, _)| buffer.size()).chain(textures).sum::<u64>()
            - self.borrowed
    }
}

impl std::ops::Index<Store> for Buffers {
    type Output = wgpu::Buffer;

    fn index(&self, store: Store) -> &wgpu::Buffer {
        &self.stores[&store].0
    }
}
