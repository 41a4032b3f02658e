//! From copies of the solver's buffers to the host's types.

use glam::{Vec3, Vec4};

use super::buffers::{Buffers, REMOVED, Store};
use super::probes::Room;
use super::uniforms::{Control, NEVER, Partial};
use super::{Download, Gpu, beads, bodies};
use crate::error::Result;
use crate::physics::{Awaited, Failure, FlowSums, Model, Rates, Snapshot, State, Totals};

const OF_LIQUID: [Store; 5] =
    [Store::Places, Store::Motions, Store::DensityOffsets, Store::Changes, Store::Shifts];

/// Of a value for each place, those of the living particles.
pub fn living<T>(places: &[[u32; 4]], values: impl Iterator<Item = T>) -> Vec<T> {
    places.iter().zip(values).filter(|(place, _)| place[3] != REMOVED).map(|it| it.1).collect()
}

pub fn states(places: &[[u32; 4]], motions: Vec<Vec4>, offsets: Vec<f32>) -> Vec<State> {
    let all =
        places.iter().zip(motions).zip(offsets).map(|((&[x, y, z, tag], motion), offset)| State {
            tag,
            position: Vec3::from([x, y, z].map(f32::from_bits)).as_dvec3(),
            velocity: motion.truncate().as_dvec3(),
            density_offset: offset.into(),
            memory: motion.w.into(),
            concentration: 0.0,
        });
    living(places, all)
}

pub fn rates(places: &[[u32; 4]], changes: Vec<Vec4>, shifts: Vec<Vec4>) -> Vec<Rates> {
    let shifts = shifts.into_iter().chain(std::iter::repeat(Vec4::ZERO));
    let all = changes.into_iter().zip(shifts).map(|(change, shift)| Rates {
        acceleration: change.truncate().as_dvec3(),
        memory: change.w.into(),
        shift: shift.truncate().as_dvec3(),
        interior: shift.w.into(),
    });
    living(places, all)
}

/// Starts to read the buffers that are given. The bodies and any samples are under way already.
pub fn awaited(
    (gpu, model): (&Gpu, &Model),
    (of_bodies, samples): (Download, Option<(Download, Room)>),
    liquid: Option<&Buffers>,
    of_beads: Option<&Buffers>,
) -> Result<Awaited> {
    let copies = |buffers: Option<&Buffers>, stores: &[Store]| -> Result<Vec<Download>> {
        let each = buffers.iter().flat_map(|all| stores.iter().map(move |store| (all, *store)));
        // Only the first plane of the shifts is a result.
        let size = |all: &Buffers, store| match store {
            Store::Shifts => 16 * u64::from(all.length(store)),
            _ => all[store].size(),
        };
        each.map(|(all, store)| gpu.copy_out(&all[store], 0, size(all, store))).collect()
    };
    let (liquid, of_beads) =
        (copies(liquid, &OF_LIQUID)?, copies(of_beads, &[Store::Beads, Store::Loads])?);
    let (count, sound_speed) = (model.bodies.each.len(), model.liquid.sound_speed);
    let kinds = model.beads.clone();
    Ok(Box::new(move || {
        let all = liquid.iter().chain(&of_beads).chain(samples.as_ref().map(|it| &it.0));
        for download in all.chain([&of_bodies]) {
            if !download.has_arrived()? {
                return Ok(None);
            }
        }
        let mut snapshot = Snapshot::default();
        if count > 0 {
            snapshot.bodies = of_bodies.read(|bytes| bodies::unpack(bytes, count, sound_speed))?;
        }
        if let Some((download, room)) = &samples {
            snapshot.samples = download.read(|bytes| room.samples(bytes))?;
        }
        if let [places, motions, offsets, changes, shifts] = &liquid[..] {
            let places = places.values()?;
            snapshot.states = states(&places, motions.values()?, offsets.values()?);
            snapshot.rates = rates(&places, changes.values()?, shifts.values()?);
        }
        if let [packed, loads] = &of_beads[..] {
            snapshot.beads = beads::unpack(&kinds, &packed.values()?, &loads.values()?);
        }
        Ok(Some(snapshot))
    }))
}

/// The totals from a copy of the control block and the partial sums.
pub fn add_up((control, partials): (&[u8], &[u8])) -> Totals {
    let control: Control = bytemuck::pod_read_unaligned(&control[..size_of::<Control>()]);
    let failures = [(Failure::Crowded, control.crowded), (Failure::TooFast, control.too_fast)];
    let failure = failures.into_iter().filter(|&(_, at)| at != NEVER).min_by_key(|&(_, at)| at);
    let start = Totals {
        particles: control.living.into(),
        poured: control.poured(),
        steps: control.steps,
        iterations: control.iterations,
        failure,
        ..Totals::default()
    };
    bytemuck::pod_collect_to_vec::<u8, Partial>(partials).into_iter().fold(
        start,
        |totals, partial| {
            let [pressure, speed_squared, max_speed_squared, _] = partial.flow.map(f64::from);
            let [interior, mach_power, ballistic_count, ballistic_speed] =
                partial.interior_flow.map(f64::from);
            totals.plus(Totals {
                flow: FlowSums {
                    pressure,
                    speed_squared,
                    max_speed_squared,
                    interior,
                    mach_power,
                    ballistic_count,
                    ballistic_speed,
                },
                particles: 0,
                mass: partial.position[3].into(),
                position: Vec4::from(partial.position).truncate().as_dvec3(),
                speed_squared: partial.speed_squared.into(),
                compression: partial.compression.into(),
                max_speed_squared: partial.max_speed_squared.into(),
                max_compression: partial.max_compression.into(),
                ..start
            })
        },
    )
}
