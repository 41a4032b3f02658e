//! Tests that the shaders suit the GPUs that are not here.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::bead_passes::Calls;
use super::passes::{self, ADD, CHANGE, FITS, NEIGHBOURS, TOTALS};
use super::{
    Layout as Fitted, Source, Tuning, bead_layouts, bodies, ceilings, edits, openings, solids,
    uniforms,
};
use crate::physics::{Beads, InitialCondition, Model, Settings, Units};
use crate::scene::{KernelKind, Scene, lay};

/// Each pass's text, for each kernel, with each option and with none.
fn variants() -> Vec<String> {
    let scenes = [
        include_str!("../../tests/scenes/every-shape.toml"),
        include_str!("../../tests/scenes/every-shape-2d.toml"),
        include_str!("../../tests/scenes/flooded.toml"),
        include_str!("../../tests/scenes/stirred-2d.toml"),
        include_str!("../../tests/scenes/bodies.toml"),
        include_str!("../../tests/scenes/poured.toml"),
        "[[fluid]]\nshape.sphere = { center = [0, 0, 0], radius = 1 }",
    ];
    let mut texts = vec![ceilings::text()];
    for ((index, text), kind) in
        scenes.into_iter().enumerate().flat_map(|it| KernelKind::ALL.map(|k| (it, k)))
    {
        let scene = Scene::from_toml(text).unwrap().with("solver.kernel", kind.name()).unwrap();
        // Each scene meets each scheme, and each tuning.
        let number = kind as usize + index;
        let (key, value) = [
            ("solver.quality", "accurate"),
            ("solver.method", "dfsph"),
            ("solver.quality", "accurate"),
            ("solver.quality", "fast"),
        ][kind as usize];
        let scene = scene.with(key, value).unwrap();
        let tuning =
            Tuning { workgroup_size: 128, lists: number % 4 < 2, textures: number % 2 == 1 };
        let definition = &scene.definition.baked(&|_| {}).unwrap();
        let units =
            Units::new(definition, if index == 5 { 0.002 } else { 0.05 }, glam::DVec3::ZERO);
        let mut model = Model::new(
            definition,
            units,
            &Settings::derive(
                definition,
                units,
                &[],
                InitialCondition {
                    flooded: definition.period().repeats().any(),
                    ..Default::default()
                },
            ),
            &[],
        );
        if number.is_multiple_of(3) {
            model.allow_hand();
        }
        let source = Source::new(&model, Fitted::new(tuning, &model, 1000, &Default::default()));
        texts.extend(
            passes::of_step(&model)
                .chain([&TOTALS, &NEIGHBOURS, &FITS, passes::get_sums_pass(&model)])
                .chain(ADD.iter().chain(&CHANGE).filter(|_| kind as usize == index % 4))
                .map(|pass| source.of(pass, &Default::default())),
        );
    }
    [texts, bead_variants()].concat()
}

fn bead_variants() -> Vec<String> {
    let scenes = [
        (include_str!("../../tests/scenes/beads.toml"), "adaptive"),
        (include_str!("../../tests/scenes/beads-2d.toml"), "rk4"),
        (include_str!("../../scenes/flag.toml"), "implicit-euler"),
    ];
    let texts = scenes.into_iter().flat_map(|(text, integrator)| {
        let definition = &Scene::from_toml(text)
            .unwrap()
            .with("solver.integrator", integrator)
            .unwrap()
            .definition;
        let units = Units::new(definition, 0.05, glam::DVec3::ZERO);
        let mut model = Model::new(
            definition,
            units,
            &Settings::derive(definition, units, &[], InitialCondition::default()),
            &[],
        );
        let (beads, states) = Beads::new(definition, units, lay(definition, None).unwrap());
        (model.beads, model.bead_states) = (beads.into(), states.into());
        model.allow_hand();
        let tuning = Tuning { workgroup_size: 128, lists: true, textures: false };
        let source = Source::new(&model, Fitted::new(tuning, &model, 1000, &Default::default()))
            .of_beads(&model);
        Calls::new(&model)
            .passes()
            .into_iter()
            .map(move |pass| source.of(pass, &Default::default()))
    });
    texts.collect()
}

/// Validates with no optional capability, and translates to MSL and HLSL.
pub fn assert_portable(text: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    let info = validator.validate(&module).unwrap();
    let metal = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (_, translated) = msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
    assert!(translated.entry_point_names.iter().all(Result::is_ok));
    let (options, pipeline) = Default::default();
    let translated =
        hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None).unwrap();
    assert!(translated.entry_point_names.iter().all(Result::is_ok));
    module
}

pub fn assert_layout(module: &naga::Module, layout: &Layout) -> bool {
    let found = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(layout.name));
    let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, it)| &it.inner) else {
        return false;
    };
    let fields = members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize));
    assert_eq!((*span as usize, &fields.collect::<Vec<_>>()), (layout.size, &layout.fields));
    true
}

/// A struct as Rust lays it out, under its name in the shaders.
pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub fields: Vec<(&'static str, usize)>,
}

macro_rules! layout {
    ($name:literal, $type:ty: $($field:ident)*) => {
        Layout {
            name: $name,
            size: size_of::<$type>(),
            fields: vec![$((stringify!($field), std::mem::offset_of!($type, $field))),*],
        }
    };
}
pub(crate) use layout;

#[test]
fn every_variant_translates_and_has_the_hosts_layouts() {
    let modules: Vec<naga::Module> = variants().iter().map(|it| assert_portable(it)).collect();
    for layout in [uniforms::layouts(), solids::layouts(), bead_layouts::layouts()]
        .into_iter()
        .flatten()
        .chain(bodies::layouts())
        .chain(openings::layouts())
        .chain(edits::layouts())
    {
        assert!(modules.iter().any(|module| assert_layout(module, &layout)), "{}", layout.name);
    }
    let types = || modules.iter().flat_map(|module| module.types.iter().map(|(_, it)| it));
    for (name, bytes) in [
        ("Contact", bodies::CONTACT_BYTES),
        ("Boxes", bodies::BOXES_BYTES),
        ("Relaxing", super::buffers::RELAXING_BYTES),
    ] {
        let found = &types().find(|it| it.name.as_deref() == Some(name)).unwrap().inner;
        assert!(matches!(found, naga::TypeInner::Struct { span, .. } if *span as usize == bytes));
    }
}
