//! Each look as data: its passes, and in each the shaders, what they read and what they draw.

use super::images::Image::{self, *};
use crate::scene::Look;

/// What a scene has that others lack.
#[derive(Clone, Copy)]
pub struct Needs {
    pub beads: bool,
    pub tints: bool,
}

/// One pass.
pub struct Layer {
    /// `None` is the picture itself.
    pub onto: Option<Image>,
    pub depth: Depth,
    pub draws: &'static [Draw],
}

#[derive(Clone, Copy)]
pub enum Depth {
    None,
    /// The nearest wins, and what is blended hides nothing.
    Sorted(Image),
    /// Only the pixels that show liquid are shaded.
    OnLiquid,
}

pub struct Draw {
    pub shapes: Shapes,
    /// Joined after what the shapes need.
    pub files: &'static [&'static str],
    pub constants: &'static str,
    pub reads: &'static [Image],
    pub blend: Blend,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shapes {
    Screen,
    Particles,
    Droplets,
    Glass,
    Obstacles,
    Strokes,
    Balls,
    Fabric,
    Lines,
    Trails,
    Sparks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    Replace,
    Add,
    /// The colour has been multiplied by its cover.
    Over,
}

const fn draw(shapes: Shapes, files: &'static [&'static str], reads: &'static [Image]) -> Draw {
    Draw { shapes, files, constants: "", reads, blend: Blend::Replace }
}

const fn added(shapes: Shapes, files: &'static [&'static str]) -> Draw {
    Draw { blend: Blend::Add, ..draw(shapes, files, &[]) }
}

/// Over the finished picture, where that does not hide it.
const fn last(shapes: Shapes, files: &'static [&'static str]) -> Draw {
    Draw { blend: Blend::Over, ..draw(shapes, files, &[Water, LiquidDepth, StageDepth]) }
}

macro_rules! layer {
    ($onto:expr, $depth:expr; $($draw:expr),+) => {
        Layer { onto: $onto, depth: $depth, draws: &[$($draw),+] }
    };
}

/// The reach and the slack are in spacings, and in spacings of depth for one across.
macro_rules! smoothing {
    ($from:ident to $onto:ident, reach $reach:literal, slack $slack:literal, rims $rims:literal) => {
        layer!(Some($onto), Depth::OnLiquid; Draw {
            constants: concat!(
                "const REACH = ", stringify!($reach), "; const SLACK = ", stringify!($slack),
                "; const ROUNDS_RIMS = ", $rims, ";"
            ),
            ..draw(Shapes::Screen, &["water/smoothing"], &[$from])
        })
    };
}

const SHADOWS: Layer = layer!(Some(Blocked), Depth::None;
    added(Shapes::Particles, &["render/amounts", "render/shadow", "render/shadow_of_liquid"]),
    added(Shapes::Glass, &["render/shadow", "render/shadow_of_solids"]),
    added(Shapes::Obstacles, &["render/shadow", "render/shadow_of_solids"]),
    added(Shapes::Balls, &["render/shadow", "things/shadow_of_balls"]),
    added(Shapes::Fabric, &["render/shadow", "things/shadow_of_fabric"]));
const SUNLIGHT: Draw = Draw {
    constants: "const IS_CLEAR = true;",
    ..draw(Shapes::Screen, &["render/shadow", "water/ripples", "render/sunlight"], &[Blocked])
};
const BACKDROP: Draw = draw(Shapes::Screen, &["render/shadow", "render/backdrop"], &[Sunlight]);
const OBSTACLES: Draw = draw(Shapes::Obstacles, &["render/obstacles"], &[]);
const SPHERES: Draw = draw(Shapes::Particles, &["render/spheres"], &[]);
const FOAM: Layer = layer!(Some(Foam), Depth::None;
    Draw { blend: Blend::Over, ..draw(Shapes::Particles, &["water/foam"], &[LiquidDepth]) });
const TINT: Layer = layer!(Some(Tint), Depth::None;
    Draw { reads: &[LiquidDepth], ..added(Shapes::Particles, &["water/tint"]) });
const PRESENT: Draw = draw(Shapes::Screen, &["render/present"], &[Stage, Glazed]);
const SPRAY: Draw = Draw {
    reads: &[Water, LiquidDepth, StageDepth, Field],
    ..last(Shapes::Droplets, &["render/hiding", "water/spray"])
};
const GLASS: Draw =
    Draw { blend: Blend::Over, ..draw(Shapes::Glass, &["render/glass", "render/dry_glass"], &[]) };
const STROKES: Draw = last(Shapes::Strokes, &["render/hiding", "render/strokes"]);

const BALLS: Draw = draw(Shapes::Balls, &["things/balls", "things/round_balls"], &[]);
const DISCS: Draw =
    Draw { blend: Blend::Over, ..draw(Shapes::Balls, &["things/balls", "things/flat_balls"], &[]) };
const FABRIC: Draw = draw(Shapes::Fabric, &["things/lit_fabric"], &[]);
const LINES: Draw = draw(Shapes::Lines, &["things/lines"], &[]);
const TRAILS: Draw = last(Shapes::Trails, &["render/hiding", "things/trails"]);
const SPARKS: Draw = last(Shapes::Sparks, &["render/hiding", "things/sparks"]);

const WATER_3D: &[Layer] = &[
    SHADOWS,
    layer!(Some(Sunlight), Depth::None; SUNLIGHT),
    layer!(Some(Stage), Depth::Sorted(StageDepth); BACKDROP, OBSTACLES, BALLS, FABRIC, LINES),
    layer!(Some(Bumps), Depth::Sorted(LiquidDepth); draw(Shapes::Particles, &["water/bumps"], &[])),
    layer!(Some(Thickness), Depth::None; added(Shapes::Particles, &["render/amounts", "water/thickness"])),
    FOAM,
    TINT,
    layer!(Some(Planes), Depth::OnLiquid;
        draw(Shapes::Screen, &["water/walls", "water/contact"], &[Bumps, LiquidDepth])),
    smoothing!(Planes to OtherPlanes, reach 1.0, slack 2.5, rims false),
    smoothing!(OtherPlanes to Planes, reach 2.0, slack 1.0, rims false),
    smoothing!(Planes to OtherPlanes, reach 3.0, slack 0.4, rims false),
    smoothing!(OtherPlanes to Planes, reach 0.6, slack 0.4, rims true),
    layer!(Some(Water), Depth::OnLiquid; draw(
        Shapes::Screen,
        &["water/walls", "water/ripples", "water/shading"],
        &[Planes, Bumps, LiquidDepth, Thickness, Foam, Tint, Stage, StageDepth],
    )),
    // Glass is soft, and so can have the water's resolution.
    layer!(Some(Glazed), Depth::None; draw(Shapes::Screen, &["water/copy"], &[Water]),
        last(Shapes::Glass, &["render/hiding", "render/glass", "water/wet_glass"])),
    layer!(None, Depth::None; PRESENT, SPRAY, TRAILS, SPARKS, STROKES),
];

const SPHERES_3D: &[Layer] = &[
    SHADOWS,
    layer!(Some(Sunlight), Depth::None; Draw { constants: "const IS_CLEAR = false;", ..SUNLIGHT }),
    layer!(Some(Stage), Depth::Sorted(StageDepth); BACKDROP, OBSTACLES, BALLS, FABRIC, LINES, SPHERES, GLASS),
    layer!(None, Depth::None; PRESENT, TRAILS, SPARKS, STROKES),
];

const WATER_2D: &[Layer] = &[
    layer!(Some(Field), Depth::None; added(Shapes::Particles, &["flat/stage", "flat/field"])),
    layer!(Some(Gloom), Depth::None; draw(Shapes::Screen, &["flat/gloom"], &[Field])),
    FOAM,
    TINT,
    layer!(None, Depth::None;
        draw(Shapes::Screen, &["flat/stage", "flat/water"], &[Field, Gloom, Foam, Tint]),
        FABRIC, TRAILS, LINES, DISCS, SPRAY, SPARKS, STROKES),
];

const SPHERES_2D: &[Layer] = &[layer!(None, Depth::None;
    draw(Shapes::Screen, &["flat/stage", "flat/backdrop"], &[]),
    SPHERES, FABRIC, TRAILS, LINES, DISCS, SPARKS, STROKES)];

pub fn of(
    look: Look,
    dimensions: usize,
    needs: Needs,
) -> impl Iterator<Item = &'static Layer> + Clone {
    let all = match (look, dimensions) {
        (Look::Water, 2) => WATER_2D,
        (Look::Water, _) => WATER_3D,
        (Look::Spheres, 2) => SPHERES_2D,
        (Look::Spheres, _) => SPHERES_3D,
    };
    all.iter().filter(move |it| needs.tints || it.onto != Some(Tint))
}

impl Shapes {
    pub fn are_beads(self) -> bool {
        matches!(self, Self::Balls | Self::Fabric | Self::Lines | Self::Trails | Self::Sparks)
    }
}

impl Layer {
    /// Those that a scene with or without beads needs.
    pub fn needed(&self, needs: Needs) -> impl Iterator<Item = &'static Draw> + use<> {
        self.draws.iter().filter(move |it| needs.beads || !it.shapes.are_beads())
    }

    pub fn images(&self) -> impl Iterator<Item = Image> {
        self.onto.into_iter().chain(self.depth.image())
    }
}

impl Depth {
    pub fn image(self) -> Option<Image> {
        match self {
            Self::None => None,
            Self::Sorted(image) => Some(image),
            Self::OnLiquid => Some(LiquidDepth),
        }
    }
}
