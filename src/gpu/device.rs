//! An open device whose failures come back as errors, where wgpu would panic.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytemuck::Pod;

use super::Shaders;
use super::adapters::describe;
use crate::error::{Error, Result};

/// Compiled shaders that are kept for the next start: those of a dozen kinds of scene.
const MOST_KEPT: usize = 128;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: Arc<wgpu::AdapterInfo>,
    pub shaders: Shaders,
    /// By their texts.
    compiled: Arc<Mutex<HashMap<String, wgpu::ComputePipeline>>>,
    /// The first thing that went wrong; later errors only follow from it.
    failure: Arc<OnceLock<String>>,
    /// While it holds one, all work goes into this in place of the queue.
    pub(super) lent: Arc<Mutex<Option<wgpu::CommandEncoder>>>,
}

impl Gpu {
    /// With buffers and workgroups as large as the adapter allows.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        Self::open_with(adapter, adapter.limits())
    }

    pub fn open_with(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let info = adapter.get_info();
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let descriptor =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
                Error::no_adapter(format!("cannot open {}: {cause}", describe(&info)))
            })?;
        let gpu = Self::borrowing(&device, &queue);
        let (on_error, on_loss) = (gpu.failure.clone(), gpu.failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| cause_of(&error));
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| {
                format!("the device was lost ({reason:?}) {message}").trim().into()
            });
        });
        Ok(gpu)
    }

    /// Another's device, whose handlers of errors stay as they are.
    pub fn borrowing(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (shaders, compiled, failure, lent) = Default::default();
        let (info, device, queue) =
            (Arc::new(device.adapter_info()), device.clone(), queue.clone());
        Self { device, queue, info, shaders, compiled, failure, lent }
    }

    /// The same device, building from other files.
    pub fn with_shaders(&self, shaders: &Shaders) -> Self {
        Self { shaders: shaders.clone(), ..self.clone() }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::device(cause)))
    }

    /// Runs a call that wgpu answers with a panic when the device is lost.
    pub(super) fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
        self.check()?;
        outcome.map_err(|_| Error::device("the device was lost"))
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let (label, mapped_at_creation) = (Some(label), false);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation,
        })
    }

    /// What `make` creates. If the device refuses it or has no memory for it, that is no failure
    /// of the device, which can go on with other work.
    pub fn attempt<T>(&self, make: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|it| self.device.push_error_scope(it));
        let made = make();
        let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
        match errors.collect::<Vec<_>>().iter().flatten().next() {
            Some(error) => Err(Error::device(cause_of(error))),
            None => self.check().map(|()| made),
        }
    }

    pub fn uniform<T: Pod>(&self, label: &str, values: &[T]) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer(label, size_of_val(values) as u64, usage);
        self.write(&buffer, values);
        buffer
    }

    pub fn staging(&self, size: u64) -> wgpu::Buffer {
        self.buffer("read-back", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    /// Binds buffers, numbered in order: whole, or a slot of the size given.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        buffers: impl IntoIterator<Item = (&'a wgpu::Buffer, Option<u64>)>,
    ) -> wgpu::BindGroup {
        let resources = buffers.into_iter().map(|(buffer, size)| {
            let size = size.and_then(std::num::NonZero::new);
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
        });
        self.bind_resources(layout, resources)
    }

    pub fn bind_resources<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl Iterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let entries = &entries.collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// Each kind of buffer, and whether it is bound with a dynamic offset.
    pub fn layout(
        &self,
        visibility: wgpu::ShaderStages,
        kinds: impl IntoIterator<Item = (wgpu::BufferBindingType, bool)>,
    ) -> wgpu::BindGroupLayout {
        let kind = |(ty, has_dynamic_offset)| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        self.layout_of(visibility, kinds.into_iter().map(kind))
    }

    pub fn layout_of(
        &self,
        visibility: wgpu::ShaderStages,
        kinds: impl Iterator<Item = wgpu::BindingType>,
    ) -> wgpu::BindGroupLayout {
        let entry =
            |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &(0..).zip(kinds).map(entry).collect::<Vec<_>>();
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }

    /// A pipeline that `make` builds from the shader `text`.
    pub fn compile<T>(
        &self,
        label: &str,
        text: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
        make: impl FnOnce(&wgpu::ShaderModule, &wgpu::PipelineLayout) -> T,
    ) -> Result<T> {
        self.shaders.check(text)?;
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let module = wgpu::ShaderModuleDescriptor { label: Some(label), source };
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        let made = self.attempt(|| {
            make(
                &self.device.create_shader_module(module),
                &self.device.create_pipeline_layout(&layout),
            )
        });
        made.map_err(|error| self.shaders.blame(label, error))
    }

    pub fn pipeline(
        &self,
        label: &str,
        (text, entry): (&str, &str),
        layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> Result<wgpu::ComputePipeline> {
        let key = format!("{label} {entry} {text}");
        let compiled = || self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pipeline) = compiled().get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.compile(label, text, layouts, |module, layout| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(layout),
                module,
                entry_point: Some(entry),
                // The shaders write all of their workgroup memory before they read it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        })?;
        let mut compiled = compiled();
        if compiled.len() >= MOST_KEPT {
            compiled.clear();
        }
        compiled.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}

fn cause_of(error: &wgpu::Error) -> String {
    match error {
        wgpu::Error::OutOfMemory { .. } => "it is out of memory".to_owned(),
        other => other.to_string().split_whitespace().collect::<Vec<_>>().join(" "),
    }
}
