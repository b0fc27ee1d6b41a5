//! Runs entry points in the program that clang built. `tests/drivers/metal/runtime/main.cpp` is the other end.
//!
//! A request is its length in bytes, and then words: a header, the buffers, the textures, the samplers, the links, and
//! a row for each thread. The reply is the same words, after the run has changed them.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::caller::Entry;
use super::outline::{Declaration, Stage};
use crate::{Address, Compare, Format, Sampler, Shape, Texture, bytes, values};

/// Four floats or four integers.
pub type Slot = [u32; 4];

/// What is bound to Metal's slots. All stages see the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources {
    /// By `[[buffer(n)]]`.
    pub buffers: BTreeMap<u32, Vec<u8>>,
    /// By `[[texture(n)]]`.
    pub textures: BTreeMap<u32, Texture>,
    /// By `[[sampler(n)]]`.
    pub samplers: BTreeMap<u32, Sampler>,
    /// The entries of argument buffers, and the other addresses in buffers.
    pub links: Vec<Link>,
}

/// Eight bytes of a buffer that hold the address of a buffer, or the id of a texture or a sampler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The slot of the buffer that holds them.
    pub holder: u32,
    /// Where it holds them.
    pub offset: usize,
    /// What they stand for.
    pub target: Linked,
}

/// A resource, by its slot. That may be past Metal's last, up to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linked {
    /// A buffer or an acceleration structure.
    Buffer(u32),
    /// A texture.
    Texture(u32),
    /// A sampler.
    Sampler(u32),
}

impl Linked {
    /// The runtime's number for its kind, the attribute that would bind it, and the slot.
    fn parts(self) -> (u32, &'static str, u32) {
        match self {
            Self::Buffer(slot) => (0, "buffer", slot),
            Self::Texture(slot) => (1, "texture", slot),
            Self::Sampler(slot) => (2, "sampler", slot),
        }
    }
}

pub fn from_half(bits: u16) -> f32 {
    let magnitude = match u32::from(bits & 0x7fff) {
        0x7c00 => f32::INFINITY,
        0x7c01.. => f32::NAN,
        // This moves the exponent's bias from 15 to 127, and makes a denormal normal.
        finite => f32::from_bits(finite << 13) * 2f32.powi(112),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

#[derive(Clone)]
pub struct Thread {
    pub inputs: Vec<Slot>,
    pub is_helper: bool,
}

/// A running program.
pub struct Process(Child);

/// Calls the entry points of one source.
pub struct Caller<'a> {
    pub process: &'a mut Process,
    /// The source's number in the program.
    pub source: usize,
    pub resources: &'a mut Resources,
    pub target_samples: u32,
}

impl Process {
    pub fn start(program: &Path, constants: &BTreeMap<u32, u64>) -> Result<Self, String> {
        let settings = constants.iter().map(|(index, bits)| (format!("FUNCTION_CONSTANT_{index}"), bits.to_string()));
        let mut command = Command::new(program);
        command.env_clear().envs(settings).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().map(Self).map_err(|error| format!("{}: {error}", program.display()))
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }

    fn exchange(&mut self, message: &mut [u8]) -> Result<(), String> {
        let mut exchange = || -> io::Result<()> {
            let request = [&(message.len() as u32).to_ne_bytes(), &*message].concat();
            self.0.stdin.as_mut().expect("it is piped").write_all(&request)?;
            self.0.stdout.as_mut().expect("it is piped").read_exact(message)
        };
        exchange().map_err(|_| self.cause_of_end().unwrap_or_else(|error| error.to_string()))
    }

    fn cause_of_end(&mut self) -> io::Result<String> {
        const SIGPROF: i32 = 27;
        let printed = io::read_to_string(self.0.stderr.as_mut().expect("it is piped"))?;
        let status = self.0.wait()?;
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        #[cfg(not(unix))]
        let signal = None;
        Ok(match signal {
            None => format!("the MSL stopped: {printed}"),
            Some(SIGPROF) => "the MSL stopped: it does not end".to_owned(),
            Some(_) => format!("the MSL stopped, as it does outside a buffer: {status}"),
        })
    }
}

impl Drop for Process {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(bytes(words));
    }

    /// Adds a length and the bytes, and returns where those start.
    fn bytes(&mut self, contents: &[u8]) -> usize {
        self.words([contents.len() as u32]);
        let start = self.0.len();
        self.0.extend_from_slice(contents);
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        start
    }

    fn sampler(&mut self, sampler: &Sampler) {
        let filter = sampler.filter as u8;
        let address = u8::from(sampler.address == Address::Repeat);
        let compare = match sampler.compare {
            None => 0,
            Some(Compare::LessEqual) => 0b011,
            Some(Compare::Greater) => 0b100,
        };
        self.0.extend([filter, filter, sampler.mip_filter as u8, address, address, address, compare, 0]);
    }

    /// The runtime's `Texture::Description`. A line of texels may also be bound as a 2D texture of one row.
    fn texture(&mut self, texture: &Texture, parameter: Option<&Declaration<'_>>) -> Result<(), String> {
        const TYPES: [(&str, u32, &[Shape]); 10] = [
            ("1d", 0, &[Shape::D1]),
            ("1d_array", 0, &[Shape::D1Array]),
            ("_buffer", 0, &[Shape::Buffer]),
            ("2d", 1, &[Shape::D2, Shape::Rect, Shape::D1, Shape::Buffer]),
            ("2d_array", 1, &[Shape::D2Array, Shape::D1Array]),
            ("2d_ms", 1, &[Shape::D2Ms]),
            ("2d_ms_array", 1, &[Shape::D2MsArray]),
            ("3d", 2, &[Shape::D3]),
            ("cube", 3, &[Shape::Cube]),
            ("cube_array", 3, &[Shape::CubeArray]),
        ];
        let Texture { shape, format, .. } = *texture;
        let name = parameter.map_or("", Declaration::element_name);
        let scalar = parameter.and_then(|it| it.ty.iter().skip_while(|&&word| word != name).nth(2)).unwrap_or(&"");
        let kind = name.trim_start_matches("texture").trim_start_matches("depth");
        let has_texels = holds(format, scalar) && (format == Format::Depth || !name.starts_with("depth"));
        let fits = |own: &str| parameter.is_none() || (own == kind && has_texels);
        let Some(&(_, dimension, _)) = TYPES.iter().find(|(own, _, shapes)| fits(own) && shapes.contains(&shape))
        else {
            return Err(format!("a {shape:?} texture of {format:?} cannot be bound to a `{name}<{scalar}>`"));
        };
        let encoding = if format == Format::Rgba8 { 0 } else { 1 + u32::from(format.is_integer()) };
        let count = texture.levels.len() as u32;
        self.words([dimension, encoding, format.components() as u32]);
        self.words(texture.size);
        self.words(if texture.is_multisampled() { [1, count] } else { [count, 1] });
        Ok(())
    }
}

/// Whether a shader may see texels of `format` as `scalar`.
pub fn holds(format: Format, scalar: &str) -> bool {
    match format {
        Format::Rgba32i | Format::R32i => matches!(scalar, "int" | "short"),
        Format::Rgba32ui | Format::R32ui => matches!(scalar, "uint" | "ushort"),
        _ => matches!(scalar, "float" | "half"),
    }
}

/// A resource to send: its attribute, its slot, and what the text declares it as, if that is known.
type Sent<'e> = (&'static str, u32, Option<&'e Declaration<'e>>);

impl Caller<'_> {
    /// The entry point's parameters, and all that is linked. An entry of an argument buffer lies at 8 times its id.
    fn sent<'e>(&self, entry: &'e Entry<'e>) -> Result<Vec<Sent<'e>>, String> {
        let links = &self.resources.links;
        let mut sent: Vec<Sent<'e>> =
            entry.resources.iter().map(|(kind, slot, own)| (*kind, *slot, Some(own))).collect();
        for (holder, id, member) in &entry.arguments {
            let wanted = member.resource_kind().unwrap_or("buffer");
            let link = links.iter().find(|link| (link.holder, link.offset) == (*holder, 8 * *id as usize));
            match link.map(|link| link.target.parts()) {
                Some((_, kind, slot)) if kind == wanted => sent.push((kind, slot, Some(member))),
                _ => return Err(format!("no {wanted} is at `id({id})` of `buffer({holder})`")),
            }
        }
        for link in links {
            let (_, kind, slot) = link.target.parts();
            sent.extend([("buffer", link.holder, None), (kind, slot, None)]);
        }
        sent.sort_by_key(|&(kind, slot, _)| (kind, slot));
        sent.dedup_by_key(|&mut (kind, slot, _)| (kind, slot));
        Ok(sent)
    }

    /// Runs the threads in groups of `group_size`. Gives each one's outputs, or `None` if it discarded its fragment.
    pub fn call(
        &mut self,
        entry: &Entry<'_>,
        group_size: usize,
        threads: &[Thread],
    ) -> Result<Vec<Option<Vec<Slot>>>, String> {
        let is_fragment = usize::from(entry.stage == Stage::Fragment);
        let input_slots = entry.inputs.len();
        let output_slots = entry.output_slots();
        let mut message = Message::default();
        message.words([4 * self.source + entry.number, is_fragment].map(|word| word as u32));
        message.words([self.target_samples]);
        message.words([threads.len() / group_size, group_size, input_slots, output_slots].map(|word| word as u32));

        let sent = self.sent(entry)?;
        let of_kind = |kind: &'static str| sent.iter().filter(move |resource| resource.0 == kind);
        let unbound = |kind: &str, slot: &u32| format!("nothing is bound to `{kind}({slot})`");
        let mut starts = Vec::new();
        message.words([of_kind("buffer").count() as u32]);
        for (kind, slot, _) in of_kind("buffer") {
            message.words([*slot]);
            starts.push(message.bytes(self.resources.buffers.get(slot).ok_or_else(|| unbound(kind, slot))?));
        }
        message.words([of_kind("texture").count() as u32]);
        for (kind, slot, parameter) in of_kind("texture") {
            let texture = self.resources.textures.get(slot).ok_or_else(|| unbound(kind, slot))?;
            message.words([*slot]);
            message.texture(texture, *parameter)?;
            starts.extend(texture.levels.iter().map(|level| message.bytes(level)));
        }
        message.words([of_kind("sampler").count() as u32]);
        for (kind, slot, _) in of_kind("sampler") {
            message.words([*slot]);
            message.sampler(self.resources.samplers.get(slot).ok_or_else(|| unbound(kind, slot))?);
        }
        message.words([self.resources.links.len() as u32]);
        for Link { holder, offset, target } in &self.resources.links {
            let (kind, _, slot) = target.parts();
            message.words([*holder, *offset as u32, kind, slot]);
        }
        let rows = message.0.len();
        for thread in threads {
            message.words([thread.is_helper.into()]);
            message.words(thread.inputs.as_flattened().iter().copied());
            message.0.resize(message.0.len() + 16 * output_slots, 0);
        }

        let Message(mut reply) = message;
        self.process.exchange(&mut reply)?;
        let mut starts = starts.into_iter();
        let mut restore = |contents: &mut Vec<u8>| {
            let start = starts.next().expect("it was sent");
            let length = contents.len();
            contents.copy_from_slice(&reply[start..start + length]);
        };
        for (_, slot, _) in of_kind("buffer") {
            self.resources.buffers.entry(*slot).and_modify(&mut restore);
        }
        for (_, slot, _) in of_kind("texture") {
            self.resources.textures.entry(*slot).and_modify(|texture| texture.levels.iter_mut().for_each(&mut restore));
        }
        let outputs = |row: &[u8]| {
            (row[..4] == [0; 4]).then(|| values::<u32>(&row[4 + 16 * input_slots..]).as_chunks().0.to_vec())
        };
        Ok(reply[rows..].chunks(4 + 16 * (input_slots + output_slots)).map(outputs).collect())
    }
}
