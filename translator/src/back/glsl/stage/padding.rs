//! Keeps each member of a block at its offset with nothing but `std140` or `std430`.
//!
//! ```text
//! uniform B { layout(offset = 20) float gain; };      uniform B { vec4 B_pad_0; float B_pad_16; float gain; };
//! ```

use crate::base::diagnostic::{Code, Report};
use crate::ir::layout::Rules;
use crate::ir::*;

pub fn pad_blocks(module: &mut Module, report: &mut Report) {
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        let (Some(wanted), Some(id)) = (module[var].qualifiers.packing, module.block(var)) else { continue };
        let is_std140 = module[var].storage == Storage::Uniform || wanted == Packing::Std140;
        let stated = if is_std140 { Packing::Std140 } else { Packing::Std430 };
        let is_placed = |member: &Member| member.qualifiers.offset.is_some() || member.qualifiers.align.is_some();
        if wanted == stated && !module[id].members.iter().any(is_placed) {
            continue;
        }
        match pad(module, id, wanted, stated) {
            Ok(()) => module[var].qualifiers.packing = Some(stated),
            Err(position) if module[var].referenced => {
                let member = module[id].members[position];
                let (name, rules) = (&module[member.name], if is_std140 { "std140" } else { "std430" });
                let message = format!("no version of GLSL for OpenGL can express the layout of `{name}`");
                report.error(Code::Unsupported, member.span, message).help(format!("lay the block out as `{rules}`"));
            }
            Err(_) => build::make_private(module, var),
        }
    }
}

/// Gives the position of the member that cannot be placed, if there is one.
fn pad(module: &mut Module, id: StructId, wanted: Packing, stated: Packing) -> Result<(), usize> {
    let layouts = Rules::of_block(wanted).members(module, id);
    let mut order: Vec<usize> = (0..layouts.len()).collect();
    order.sort_by_key(|&old| layouts[old].offset);
    let (mut members, mut positions, mut end) = (Vec::new(), vec![0; order.len()], 0);
    for old in order {
        let (mut member, layout) = (module[id].members[old], layouts[old]);
        let rules = Rules { packing: stated, ..layout.rules };
        let extent = rules.extent(module, member.ty);
        if layout.offset < end
            || layout.offset % extent.align != 0
            || !same_inside(module, member.ty, layout.rules, rules)
        {
            return Err(old);
        }
        while end.next_multiple_of(extent.align) < layout.offset {
            end = end.next_multiple_of(4);
            let vec4 = Type::Vector(Scalar::F32, 4);
            let (ty, size) = match if end % 16 == 0 { layout.offset.saturating_sub(end) / 16 } else { 0 } {
                0 if end + 4 > layout.offset => return Err(old),
                0 => (Type::FLOAT, 4),
                1 => (vec4, 16),
                count => (module.array(vec4, Length::Fixed(count)), 16 * count),
            };
            let name = format!("{}_pad_{end}", module[module[id].name].trim_end_matches('_'));
            let (name, span) = (module.names.intern(&name), member.span);
            members.push(Member { name, ty, precision: Precision::High, qualifiers: Qualifiers::NONE, span });
            end += size;
        }
        (member.qualifiers.offset, member.qualifiers.align) = (None, None);
        (positions[old], end) = (members.len() as u32, layout.offset.saturating_add(extent.size));
        members.push(member);
    }
    module[id].members = members;
    for expr in (0..module.exprs.len()).map(ExprId) {
        if let ExprKind::Field(base, old) = module[expr].kind
            && module[base].ty == Type::Struct(id)
        {
            module[expr].kind = ExprKind::Field(base, positions[old as usize]);
        }
    }
    Ok(())
}

/// Whether both rules put everything inside `ty` at the same distance from its start.
fn same_inside(module: &Module, ty: Type, first: Rules, second: Rules) -> bool {
    first == second
        || match ty {
            Type::Array(array) => {
                let element = module[array].element;
                first.array_stride(module, element) == second.array_stride(module, element)
                    && same_inside(module, element, first, second)
            }
            Type::Struct(id) => {
                let layouts = first.members(module, id).into_iter().zip(second.members(module, id));
                module[id].members.iter().zip(layouts).all(|(member, (first, second))| {
                    first.offset == second.offset && same_inside(module, member.ty, first.rules, second.rules)
                })
            }
            _ => first.matrix_stride(module, ty) == second.matrix_stride(module, ty),
        }
}
