//! The declarations of constants, resources and other globals.

use std::mem::replace;

use shadebake_types::reflection::RegisterClass;
use shadebake_types::{ShaderModel, Stage};

use super::Printer;
use crate::back::hlsl::plan::ConstantBuffer;
use crate::back::hlsl::texels;
use crate::ir::*;
use crate::link::Registers;

impl Printer<'_> {
    /// Declares the globals that the code names: constants, then resources, then variables.
    pub(super) fn globals(&mut self) {
        let Self { module, plan, usage, .. } = *self;
        let mut pass_over = |var: VarId| self.variables[var.0 as usize] = true;
        for entry in &plan.entries {
            entry.parameters.iter().for_each(|parameter| pass_over(parameter.var));
        }
        for buffer in &plan.constant_buffers {
            buffer.members.iter().for_each(|&member| pass_over(member));
        }
        plan.aliases.iter().for_each(|&(alias, _)| pass_over(alias));
        let mut groups = [const { Vec::new() }; 3];
        for &var in &module.globals {
            let group = match module[var].storage {
                _ if self.variables[var.0 as usize] || !usage.uses(var) => continue,
                Storage::Const | Storage::SpecConstant => 0,
                storage if storage.is_buffer() => 1,
                _ => 2,
            };
            groups[group].push(var);
        }
        for (position, group) in groups.iter().enumerate() {
            group.iter().for_each(|&var| self.declare_global(var));
            self.printed.text.blank_line();
            if position == 0 {
                plan.constant_buffers.iter().for_each(|buffer| self.apart(&mut |own| own.constant_buffer(buffer)));
            }
        }
    }

    #[inline(always)]
    pub(super) fn variable(&mut self, var: VarId) {
        if !self.variables[var.0 as usize] {
            self.declare_global(var);
        }
        self.name(self.module[var].name);
    }

    fn declare_global(&mut self, var: VarId) {
        if !replace(&mut self.variables[var.0 as usize], true) {
            self.apart(&mut |printer| printer.global(var));
        }
    }

    fn global(&mut self, var: VarId) {
        let Variable { name, ty, storage, init, value, qualifiers, .. } = self.module[var];
        let setting = match qualifiers.constant_id {
            Some(id) => Some(self.constant_macro(id)),
            None => (self.plan.patch_vertices == Some(var)).then(|| "SHADEBAKE_PATCH_VERTICES".to_owned()),
        };
        if let Some(setting) = &setting {
            self.text.push_all(&["#ifdef ", setting, "\nstatic const "]);
            self.declarator(ty, name);
            self.text.push_all(&[" = ", setting, ";\n#else\n"]);
        }
        self.push(match storage {
            Storage::Const | Storage::SpecConstant => "static const ",
            Storage::Shared | Storage::TaskPayload => "groupshared ",
            _ if let Some(registers) = self.layout.registers(self.module[var].slots, self.model) => {
                return self.resource(var, registers);
            }
            _ if qualifiers.precise => "static precise ",
            _ => "static ",
        });
        self.declarator(ty, name);
        match (value, init) {
            (Some(value), _) if storage == Storage::Const => {
                self.push(" = ");
                self.constant(ty, value.start, 0);
            }
            (_, Some(init)) => {
                self.push(" = ");
                self.operand(init, 0);
            }
            // DXC never ends on a struct without a value that is only copied to itself. In a hull shader, it crashes on one
            // with a value beside matrices that have none.
            _ if storage == Storage::Private
                && matches!(ty, Type::Struct(_))
                && self.module.stage != Stage::TessControl =>
            {
                self.zeros(ty);
            }
            _ => {}
        }
        self.push(if setting.is_some() { ";\n#endif\n" } else { ";\n" });
    }

    fn constant_macro(&mut self, id: u32) -> String {
        let name = format!("SHADEBAKE_CONSTANT_{id}");
        if self.printed.macros.iter().all(|&(known, _)| known != id) {
            self.printed.macros.push((id, name.clone()));
        }
        name
    }

    fn resource(&mut self, var: VarId, mut registers: Registers) {
        let Variable { name, ty, storage, qualifiers, .. } = self.module[var];
        let element = self.module.innermost(ty);
        if let (Type::Sampler { .. }, Some(index)) = (element, registers.sampler) {
            registers = Registers { class: RegisterClass::Sampler, index, ..registers };
        }
        let is_written = registers.class == RegisterClass::UnorderedAccess;
        if is_written {
            let is_coherent = qualifiers.memory.coherent || qualifiers.memory.volatile;
            self.push(match self.module.modes.interlock {
                Some(_) => "RasterizerOrdered",
                None if is_coherent => "globallycoherent RW",
                None => "RW",
            });
        }
        match element {
            Type::Struct(_) if storage == Storage::Buffer => self.push("ByteAddressBuffer"),
            Type::Struct(_) => {
                self.push("ConstantBuffer<");
                self.ty(element);
                self.push(">");
            }
            Type::Image(image) if image.kind == ImageKind::Storage => {
                let range = if is_written { texels::range(qualifiers.format) } else { "" };
                self.texture(image, range, texels::element(image, qualifiers.format));
            }
            Type::Sampler { .. } if self.plan.comparing.contains(&var) => self.push("SamplerComparisonState"),
            _ => self.ty(element),
        }
        self.push(" ");
        self.name(name);
        self.lengths(ty);
        self.register(registers);
        self.push(";\n");
    }

    fn register(&mut self, Registers { class, index, space, .. }: Registers) {
        self.text.push_all(&[" : register(", class.name()]);
        self.text.number(index.into());
        if self.model != ShaderModel::Hlsl50 {
            self.push(", space");
            self.text.number(space.into());
        }
        self.push(")");
    }

    fn constant_buffer(&mut self, buffer: &ConstantBuffer) {
        self.push("cbuffer ");
        self.name(buffer.name);
        self.register(buffer.registers);
        self.push(" ");
        self.text.open();
        for &member in &buffer.members {
            let Variable { name, ty, qualifiers, .. } = &self.module[member];
            let offset = qualifiers.offset.unwrap_or(0);
            self.text.indent();
            self.order(*ty, qualifiers);
            self.declarator(*ty, *name);
            self.push(" : packoffset(c");
            self.text.number((offset / 16).into());
            self.push([");\n", ".y);\n", ".z);\n", ".w);\n"][offset as usize / 4 % 4]);
        }
        self.text.close();
        self.push(";\n");
    }
}
