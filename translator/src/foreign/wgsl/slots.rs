//! Gives the resources of WGSL files their Metal slots and OpenGL units, by the rules for GLSL.

use shadebake_types::reflection::raw::ResourceFields;

use super::file::File;
use super::types;
use crate::base::diagnostic::Report;
use crate::foreign::records;
use crate::ir::{Precision, Slots, Storage, Type, Variable};
use crate::link::{self, Declaration, Layout, Origin, Resource};
use crate::options::Options;

pub struct Numbers {
    resources: Vec<Resource>,
    pub sizes_slot: u32,
}

fn is_same(known: &Resource, fields: &ResourceFields) -> bool {
    (known.set, known.binding, known.kind, known.name.as_str())
        == (fields.set.unwrap_or(0), fields.binding, fields.kind, fields.name.as_str())
}

impl Numbers {
    /// Every global counts, so a resource has the same slots whichever entry point is picked.
    pub fn assign(files: &[File], options: &Options, report: &mut Report) -> Self {
        let (mut modules, mut resources) = (Vec::new(), Vec::new());
        for (stage, file) in files.iter().enumerate() {
            let mut module = records::empty_module();
            for (handle, global) in file.module.global_variables.iter() {
                let Some(fields) = types::resource(&file.module, global, None) else { continue };
                if resources.iter().any(|known| is_same(known, &fields)) {
                    continue;
                }
                let (name, span) = (fields.name.as_str(), file.span(file.module.global_variables.get_span(handle)));
                let variable =
                    Variable::new(module.names.intern(name), Type::Void, Precision::None, Storage::Uniform, span);
                resources.push(Resource {
                    name: name.into(),
                    kind: fields.kind,
                    origin: Origin::Variable,
                    declarations: vec![Declaration { stage, var: module.add_global(variable) }],
                    count: fields.ty.count().unwrap_or(1),
                    set: fields.set.unwrap_or(0),
                    binding: fields.binding,
                    automatic: false,
                    bound: None,
                    slots: Slots::default(),
                });
            }
            modules.push(module);
        }
        let mut layout = Layout { resources, ..Layout::default() };
        link::assign_slots(
            &modules,
            &mut layout,
            &link::Settings::new(options, &Vec::from_iter(options.rows())),
            report,
        );
        Self { resources: layout.resources, sizes_slot: layout.sizes_slot }
    }

    pub fn number(&self, fields: ResourceFields) -> ResourceFields {
        let slots =
            self.resources.iter().find(|known| is_same(known, &fields)).map_or(Slots::default(), |own| own.slots);
        ResourceFields { metal_slot: slots.metal, metal_sampler_slot: slots.metal_sampler, gl_slot: slots.gl, ..fields }
    }
}
