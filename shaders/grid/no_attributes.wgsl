// For a sort that moves only places and motions. sph/scatter.wgsl and sph/order.wgsl move more.

fn scatter_attributes(source: u32, destination: u32) {}

fn order_attributes(source: u32, destination: u32, motion: vec4f) {}

fn clear_attributes(slot: u32) {}
