//! The names and the decorations of ids, and of the members of structs.

use spirv::{BuiltIn, Decoration, Op, SourceLanguage};

use super::parse::{Instruction, Parsed};
use crate::ir::{Interpolation, Qualifiers};

/// An id, or a member of the struct that has the id.
pub type Subject = (u32, Option<u32>);

/// DXC, rust-gpu, naga and Slang, in Khronos's list of generators.
const NOT_FROM_GLSL: [u32; 4] = [14, 27, 28, 40];
/// Groups can multiply decorations. No module within the limit on its size has so many of its own.
const MOST_DECORATIONS: usize = 1 << 21;
/// WebGL takes no longer name.
const LONGEST_NAME: usize = 200;

pub struct Notes<'w> {
    /// Sorted, as the decorations are.
    names: Vec<(Subject, Instruction<'w>)>,
    /// Each with its first operand.
    decorations: Vec<(Subject, Decoration, u32)>,
    /// Whether a block goes by the name of its type, as in GLSL, and not by that of its variable.
    pub is_from_glsl: bool,
}

impl<'w> Notes<'w> {
    pub fn new(parsed: &Parsed<'w>) -> Self {
        let is_from_glsl = !NOT_FROM_GLSL.contains(&(parsed.words[2] >> 16));
        let mut notes = Self { names: Vec::new(), decorations: Vec::new(), is_from_glsl };
        let mut groups = Vec::new();
        for &own in parsed.declarations() {
            let is_member = matches!(own.op, Op::MemberName | Op::MemberDecorate);
            let subject = (own.word(0), is_member.then(|| own.word(1)));
            let first = 1 + usize::from(is_member);
            match own.op {
                Op::Name | Op::MemberName => notes.names.push((subject, own)),
                Op::Decorate | Op::MemberDecorate => {
                    let decoration = Decoration::from_u32(own.word(first));
                    notes.decorations.extend(decoration.map(|kind| (subject, kind, own.word(first + 1))));
                }
                Op::GroupDecorate => groups.extend(own.from(1).iter().map(|&id| (own.word(0), (id, None)))),
                Op::GroupMemberDecorate => {
                    groups.extend(own.from(1).as_chunks().0.iter().map(|&[id, at]| (own.word(0), (id, Some(at)))));
                }
                Op::Source => {
                    use SourceLanguage::{ESSL, GLSL, Unknown};
                    notes.is_from_glsl &= matches!(SourceLanguage::from_u32(own.word(0)), Some(Unknown | ESSL | GLSL));
                }
                _ => {}
            }
        }
        notes.names.sort_by_key(|own| own.0);
        notes.decorations.sort_by_key(|own| own.0);
        if !groups.is_empty() {
            let of_group = |&(group, subject)| notes.of((group, None)).iter().map(move |own| (subject, own.1, own.2));
            let copies = Vec::from_iter(groups.iter().flat_map(of_group).take(MOST_DECORATIONS));
            notes.decorations.extend(copies);
            notes.decorations.sort_by_key(|own| own.0);
        }
        notes
    }

    fn of(&self, subject: Subject) -> &[(Subject, Decoration, u32)] {
        let rest = &self.decorations[self.decorations.partition_point(|own| own.0 < subject)..];
        &rest[..rest.iter().take_while(|own| own.0 == subject).count()]
    }

    pub fn number(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        self.of(subject).iter().find(|own| own.1 == decoration).map(|own| own.2)
    }

    pub fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.number(subject, decoration).is_some()
    }

    pub fn has_anywhere(&self, decoration: Decoration) -> bool {
        self.decorations.iter().any(|own| own.1 == decoration)
    }

    pub fn builtin(&self, subject: Subject) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.number(subject, Decoration::BuiltIn)?)
    }

    /// The name as an identifier, without what compilers add to the source's.
    pub fn name(&self, subject: Subject) -> Option<String> {
        let (_, own) = self.names[self.names.binary_search_by_key(&subject, |own| own.0).ok()?];
        let text = own.text(1 + usize::from(subject.1.is_some()));
        // glslang writes a function's parameters after its name.
        let mut name = text.split('(').next()?;
        if !self.is_from_glsl {
            let prefixes = ["in.var.", "out.var.", "type.", "ConstantBuffer.", "PushConstant.", "entryPointParam_"];
            name = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
            let suffixes = ["_std140", "_std430", "_natural"];
            name = suffixes.iter().fold(name, |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
        }
        let words = name.split(|own: char| !own.is_ascii_alphanumeric() && own != '_').filter(|word| !word.is_empty());
        let mut name = Vec::from_iter(words).join("_");
        name.truncate(LONGEST_NAME);
        Some(if name.bytes().next()?.is_ascii_digit() { format!("_{name}") } else { name })
    }

    /// The name of a local, which is empty for those that compilers add.
    pub fn local_name(&self, id: u32) -> String {
        let is_added =
            |name: &String| ["param", "indexable"].contains(&name.as_str()) || name.starts_with("param_var_");
        self.name((id, None)).filter(|name| !is_added(name)).unwrap_or_default()
    }

    /// What the decorations of an input or an output say, on top of `outer`.
    pub fn varying(&self, subject: Subject, outer: Qualifiers) -> Qualifiers {
        let mut all = outer;
        for &(_, decoration, number) in self.of(subject) {
            match decoration {
                Decoration::Location => all.location = Some(number),
                Decoration::Component => all.component = Some(number),
                Decoration::Index => all.index = Some(number),
                Decoration::Flat => all.interpolation = Some(Interpolation::Flat),
                Decoration::NoPerspective => _ = all.interpolation.get_or_insert(Interpolation::NoPerspective),
                Decoration::Centroid => all.centroid = true,
                Decoration::Sample => all.sample = true,
                Decoration::Patch => all.patch = true,
                Decoration::PerPrimitiveEXT => all.per_primitive = true,
                Decoration::PerVertexKHR => all.per_vertex = true,
                Decoration::Invariant => all.invariant = true,
                Decoration::XfbBuffer => all.xfb_buffer = Some(number),
                Decoration::XfbStride => all.xfb_stride = Some(number),
                Decoration::Offset if self.has_anywhere(Decoration::XfbBuffer) => all.xfb_offset = Some(number),
                Decoration::Stream => all.stream = Some(number),
                _ => {}
            }
        }
        all
    }

    /// The same for a resource.
    pub fn resource(&self, subject: Subject, outer: Qualifiers) -> Qualifiers {
        let mut all = outer;
        for &(_, decoration, number) in self.of(subject) {
            match decoration {
                Decoration::DescriptorSet => all.set = Some(number),
                Decoration::Binding => all.binding = Some(number),
                Decoration::InputAttachmentIndex => all.input_attachment = Some(number),
                Decoration::Coherent => all.memory.coherent = true,
                Decoration::Volatile => all.memory.volatile = true,
                Decoration::Restrict => all.memory.restrict = true,
                Decoration::NonWritable => all.memory.readonly = true,
                Decoration::NonReadable => all.memory.writeonly = true,
                _ => {}
            }
        }
        all
    }
}
