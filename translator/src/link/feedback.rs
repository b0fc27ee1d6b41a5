//! What transform feedback captures must not overlap, and must fit its buffer's stride (GLSL 4.60, 4.4.2).

use crate::base::diagnostic::{Code, Report};
use crate::base::names::Name;
use crate::base::source::Span;
use crate::ir::layout::{Extent, Rules};
use crate::ir::{Module, Packing, Qualifiers, Storage, Type};

struct Capture {
    buffer: u32,
    offset: u32,
    extent: Extent,
    name: Name,
    span: Span,
}

#[derive(Default)]
struct Buffers {
    captures: Vec<Capture>,
    /// The buffer, the stride and the place of each `xfb_stride`.
    strides: Vec<(u32, u32, Span)>,
}

impl Buffers {
    fn add(&mut self, module: &Module, buffer: u32, qualifiers: &Qualifiers, ty: Option<Type>, name: Name, span: Span) {
        if let Some(stride) = qualifiers.xfb_stride {
            self.strides.push((buffer, stride, span));
        }
        if let (Some(offset), Some(ty)) = (qualifiers.xfb_offset, ty) {
            let extent = Rules::of_block(Packing::Scalar).extent(module, ty);
            self.captures.push(Capture { buffer, offset, extent, name, span });
        }
    }
}

pub fn check(module: &Module, report: &mut Report) {
    let mut buffers = Buffers::default();
    for &var in &module.globals {
        let variable = &module[var];
        if !matches!(variable.storage, Storage::Output) {
            continue;
        }
        let (buffer, block) = (variable.qualifiers.xfb_buffer.unwrap_or(0), module.block(var));
        let ty = if block.is_none() { Some(variable.ty) } else { None };
        buffers.add(module, buffer, &variable.qualifiers, ty, variable.name, variable.span);
        let Some(id) = block else { continue };
        // Each element of an array of blocks goes to the next buffer.
        for element in 0..module.element_count(super::vertex_type(module, var)).min(BUFFERS) {
            for member in &module[id].members {
                let buffer = buffer.saturating_add(element);
                buffers.add(module, buffer, &member.qualifiers, Some(member.ty), member.name, member.span);
            }
        }
    }
    if !buffers.captures.is_empty() || !buffers.strides.is_empty() {
        overlaps(module, &mut buffers.captures, report);
        strides(module, &buffers, report);
    }
}

/// More buffers than any device has.
const BUFFERS: u32 = 64;

fn overlaps(module: &Module, captures: &mut [Capture], report: &mut Report) {
    captures.sort_by_key(|capture| (capture.buffer, capture.offset));
    for pair in captures.windows(2) {
        let [low, high] = pair else { continue };
        if low.buffer == high.buffer && high.offset - low.offset < low.extent.size {
            let (earlier, later) = if low.span.start < high.span.start { (low, high) } else { (high, low) };
            let (first, second, buffer) = (&module[earlier.name], &module[later.name], low.buffer);
            let message =
                format!("`{second}` and `{first}` overlap at byte {} of feedback buffer {buffer}", high.offset);
            let takes = format!("`{first}` takes {} bytes from offset {}", earlier.extent.size, earlier.offset);
            report.error(Code::LocationClash, later.span, message).label(earlier.span, takes);
        }
    }
}

fn strides(module: &Module, Buffers { captures, strides }: &Buffers, report: &mut Report) {
    let first_stride = |buffer: u32| strides.iter().find(|stride| stride.0 == buffer);
    for &(buffer, stride, span) in strides {
        if let Some(&(_, first, place)) = first_stride(buffer).filter(|first| first.1 != stride) {
            let message = format!("feedback buffer {buffer} has the strides {first} and {stride}");
            report.error(Code::InvalidLayout, span, message).label(place, format!("the stride is {first} here"));
        }
    }
    for capture in captures {
        let Some(&(buffer, stride, place)) = first_stride(capture.buffer) else { continue };
        let (name, end) = (&module[capture.name], capture.offset.saturating_add(capture.extent.size));
        let message = if end > stride {
            format!("`{name}` ends at byte {end}, past the stride of feedback buffer {buffer}")
        } else if stride % capture.extent.align != 0 {
            format!("`{name}` needs a stride that is a multiple of {}", capture.extent.align)
        } else {
            continue;
        };
        report.error(Code::InvalidLayout, capture.span, message).label(place, format!("the stride is {stride}"));
    }
}
