//! The vertex stream and the transform feedback of each output (GLSL 4.60, 4.4.2).

use super::qualifiers::Said;
use crate::front::glsl::check::*;
use crate::ir::layout::Rules;
use crate::ir::{Member, Packing, Qualifiers, Storage, Type, Variable};

impl Checker<'_> {
    /// The qualifiers of an output, with the buffer and the stream that it takes from the defaults.
    pub(super) fn captured(&mut self, said: &Said, ty: Type, mut qualifiers: Qualifiers, span: Span) -> Qualifiers {
        qualifiers.stream = qualifiers.stream.or(self.defaults.stream);
        if qualifiers.xfb_offset.is_some() || qualifiers.xfb_stride.is_some() {
            let buffer = *qualifiers.xfb_buffer.get_or_insert(self.defaults.xfb_buffer);
            self.check_capture(ty, &qualifiers, said.span_of(Qualifier::XfbOffset, span));
            if let Some(stride) = qualifiers.xfb_stride {
                self.set_stride(buffer, stride, said.span_of(Qualifier::XfbStride, span));
            }
        }
        qualifiers
    }

    fn capture_align(&self, ty: Type) -> u32 {
        if self.traits(ty).has(WIDE) {
            8
        } else {
            Rules::of_block(Packing::Scalar).extent(&self.module, ty).align.min(4)
        }
    }

    fn check_capture(&mut self, ty: Type, qualifiers: &Qualifiers, span: Span) {
        let Some(offset) = qualifiers.xfb_offset else { return };
        let align = self.capture_align(ty);
        if self.traits(ty).has(UNSIZED) {
            self.error(Code::InvalidLayout, span, "an array without a size cannot be captured");
        } else if offset % align != 0 {
            self.error(Code::InvalidLayout, span, format!("this `xfb_offset` must be a multiple of {align}"));
        }
    }

    /// Gives the members of an output block their offsets, where the block has one, and the block's buffer.
    pub(super) fn capture_members(&mut self, said: &Said, block: &mut Qualifiers, members: &mut [Member], span: Span) {
        let mut next = block.xfb_offset.take();
        let buffer = block.xfb_buffer.unwrap_or(self.defaults.xfb_buffer);
        let stream = block.stream.or(self.defaults.stream);
        let align = members.iter().map(|member| self.capture_align(member.ty)).max().unwrap_or(1);
        if next.is_some_and(|offset| offset % align != 0) {
            let message = format!("this `xfb_offset` must be a multiple of {align}");
            self.error(Code::InvalidLayout, said.span_of(Qualifier::XfbOffset, span), message);
        }
        for Member { ty, qualifiers, span, .. } in members {
            if qualifiers.xfb_buffer.is_some_and(|own| own != buffer)
                || qualifiers.stream.is_some_and(|own| own != stream.unwrap_or(0))
            {
                let message = "a member must have the `xfb_buffer` and the `stream` of its block";
                self.error(Code::InvalidLayout, *span, message);
            }
            let automatic = next.map(|offset| offset.saturating_add(offset.wrapping_neg() % self.capture_align(*ty)));
            qualifiers.xfb_offset = qualifiers.xfb_offset.or(automatic);
            self.check_capture(*ty, qualifiers, *span);
            let size = Rules::of_block(Packing::Scalar).extent(&self.module, *ty).size;
            next = next.and(qualifiers.xfb_offset).map(|offset| offset.saturating_add(size));
            if let Some(stride) = qualifiers.xfb_stride.take() {
                self.set_stride(buffer, stride, *span);
            }
            *qualifiers = Qualifiers { xfb_buffer: None, stream: None, ..*qualifiers };
            block.xfb_buffer = qualifiers.xfb_offset.map(|_| buffer).or(block.xfb_buffer);
        }
        *block = self.captured(said, Type::Void, *block, span);
    }

    pub(super) fn set_stride(&mut self, buffer: u32, stride: u32, span: Span) {
        let (first, place) = *self.defaults.xfb_strides.entry(buffer).or_insert((stride, span));
        if first != stride {
            let message = format!("feedback buffer {buffer} already has the stride {first}");
            self.error(Code::InvalidLayout, span, message).label(place, "given here");
        } else if !stride.is_multiple_of(if self.is_vulkan() { 2 } else { 4 }) {
            self.error(Code::InvalidLayout, span, "`xfb_stride` must be a multiple of 4");
        }
    }

    /// Gives each output the stride of its buffer, wherever that was stated.
    pub fn spread_strides(&mut self) {
        for var in &self.module.globals {
            if let Variable { storage: Storage::Output, qualifiers, .. } = &mut self.module.variables[var.0]
                && let Some(buffer) = qualifiers.xfb_buffer
            {
                qualifiers.xfb_stride = self.defaults.xfb_strides.get(&buffer).map(|stated| stated.0);
            }
        }
    }
}
