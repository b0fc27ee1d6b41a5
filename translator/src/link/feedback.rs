//! What transform feedback captures must not overlap, and must fit its buffer's stride (GLSL 4.60, 4.4.2).

use std::collections::HashMap;

use crate::base::diagnostic::{Code, Report};
use crate::base::names::Name;
use crate::base::source::Span;
use crate::base::vectors::OrderBy;
use crate::ir::layout::{Extent, Rules};
use crate::ir::{Module, Packing, Qualifiers, Storage, Variable};

struct Capture {
    buffer: u32,
    offset: u32,
    extent: Extent,
    name: Name,
    span: Span,
}

pub fn check(module: &Module, report: &mut Report) {
    let mut captures = Vec::new();
    // By buffer: the stride, and the first output that has it.
    let mut strides = HashMap::new();
    for &var in &module.globals {
        let Variable { storage: Storage::Output, ref qualifiers, name, ty, span, .. } = module[var] else { continue };
        let buffer = qualifiers.xfb_buffer.unwrap_or(0);
        if let Some(stride) = qualifiers.xfb_stride {
            let (first, place) = *strides.entry(buffer).or_insert((stride, span));
            if first != stride {
                let message = format!("feedback buffer {buffer} cannot have both the strides {first} and {stride}");
                report.error(Code::InvalidLayout, span, message).label(place, "the first is given here");
            }
        }
        let mut capture = |buffer, qualifiers: &Qualifiers, ty, name, span| {
            if let Some(offset) = qualifiers.xfb_offset {
                let extent = Rules::of_block(Packing::Scalar).extent(module, ty);
                captures.push(Capture { buffer, offset, extent, name, span });
            }
        };
        let Some(id) = module.block(var) else {
            capture(buffer, qualifiers, ty, name, span);
            continue;
        };
        // Each element of an array of blocks goes to the next buffer.
        for element in 0..module.element_count(super::vertex_type(module, var)).min(BUFFERS) {
            for member in &module[id].members {
                capture(buffer.saturating_add(element), &member.qualifiers, member.ty, member.name, member.span);
            }
        }
    }
    if !captures.is_empty() {
        overlaps(module, &mut captures, report);
        fit(module, &captures, &strides, report);
    }
}

/// More buffers than any device has.
const BUFFERS: u32 = 64;

fn overlaps(module: &Module, captures: &mut [Capture], report: &mut Report) {
    captures.order_by(|capture| (capture.buffer, capture.offset));
    for [low, high] in captures.array_windows() {
        if low.buffer == high.buffer && high.offset - low.offset < low.extent.size {
            let (earlier, later) = if low.span.start < high.span.start { (low, high) } else { (high, low) };
            let [first, second] = [earlier, later].map(|capture| &module[capture.name]);
            let message =
                format!("`{second}` and `{first}` overlap at byte {} of feedback buffer {}", high.offset, low.buffer);
            let takes = format!("`{first}` takes {} bytes from offset {}", earlier.extent.size, earlier.offset);
            report.error(Code::LocationClash, later.span, message).label(earlier.span, takes);
        }
    }
}

fn fit(module: &Module, captures: &[Capture], strides: &HashMap<u32, (u32, Span)>, report: &mut Report) {
    for &Capture { buffer, offset, extent, name, span } in captures {
        // GLSL has had this check already, at the qualifier.
        if offset % extent.align != 0 {
            report.error(
                Code::InvalidLayout,
                span,
                format!("this `xfb_offset` must be a multiple of {}", extent.align),
            );
            continue;
        }
        let Some(&(stride, place)) = strides.get(&buffer) else { continue };
        let name = &module[name];
        let end = offset.saturating_add(extent.size);
        let message = if end > stride {
            format!("`{name}` ends at byte {end}, past the stride of feedback buffer {buffer}")
        } else if stride % extent.align != 0 {
            format!("`{name}` needs a stride that is a multiple of {}", extent.align)
        } else {
            continue;
        };
        report.error(Code::InvalidLayout, span, message).label(place, format!("the stride is {stride}"));
    }
}
