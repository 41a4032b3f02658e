//! Finding and choosing adapters.

use wgpu::{Adapter, AdapterInfo, DeviceType};

use crate::error::{Error, Result, spelling_advice};

/// The machine's adapters, the most promising first.
pub struct Adapters(pub Vec<Adapter>);

impl Adapters {
    /// `WGPU_BACKEND` and wgpu's other environment variables apply.
    pub fn instance() -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub fn of(instance: &wgpu::Instance) -> Self {
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.retain(|adapter| {
            adapter
                .get_downlevel_capabilities()
                .flags
                .contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        });
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        });
        Self(adapters)
    }

    /// The first whose description holds `name` in any case, or without a name the first of all.
    pub fn choose(&self, name: Option<&str>) -> Result<&Adapter> {
        let first = self.0.first().ok_or_else(|| {
            Error::no_adapter(
                "no GPU adapter was found; install a Vulkan, Metal or DirectX 12 driver (on \
                 Debian without a GPU: mesa-vulkan-drivers and libvulkan1), or use --backend cpu",
            )
        })?;
        let Some(name) = name else { return Ok(first) };
        let known: Vec<String> =
            self.0.iter().map(|adapter| describe(&adapter.get_info())).collect();
        match known.iter().position(|known| known.to_lowercase().contains(&name.to_lowercase())) {
            Some(index) => Ok(&self.0[index]),
            None => {
                let known: Vec<&str> = known.iter().map(String::as_str).collect();
                let advice = spelling_advice(name, &known);
                Err(Error::input(format!("--adapter {name}"), format!("no such adapter; {advice}")))
            }
        }
    }
}

pub fn describe(info: &AdapterInfo) -> String {
    format!("{} ({:?})", info.name, info.backend)
}

pub fn is_hardware(info: &AdapterInfo) -> bool {
    info.device_type != DeviceType::Cpu
}

pub fn largest_buffer(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}
