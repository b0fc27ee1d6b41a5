//! Gives DXC's SPIR-V what Direct3D leaves to the host or to semantics, and Vulkan wants in the module. It also
//! corrects the instructions that DXC gives another meaning in SPIR-V than in DXIL.

use spirv::{BuiltIn, Decoration, GlslStd450Op, ImageFormat, Op, StorageClass};

use crate::interface::module::{Id, Module};
use crate::native::Format;

pub struct Changes<'a> {
    /// Whether `SV_Target1` is the second source of the first target.
    pub has_second_source: bool,
    /// Whether the stage must write the size that every point has in Direct3D.
    pub needs_point_size: bool,
    /// The set, the binding and the format of each image. DXC guesses the format from the type of a texel.
    pub formats: &'a [(u32, u32, Format)],
}

/// The locations of the semantics other than `TEXCOORD`, which keeps its index, start here.
const OTHER_SEMANTICS: u32 = 16;

type Instructions = Vec<(Op, Vec<u32>)>;

pub fn patch(words: &[u32], changes: &Changes<'_>) -> Vec<u32> {
    let module = Module::new(words);
    let mut all = Vec::from_iter(module.instructions.iter().map(|own| (own.op, own.words.to_vec())));
    let mut header = words[..5].to_vec();
    locate(&module, &mut all, changes);
    set_formats(&module, &mut all, changes.formats);
    // In Direct3D, a NaN is unequal to everything.
    all.iter_mut().filter(|(op, _)| *op == Op::FOrdNotEqual).for_each(|(op, _)| *op = Op::FUnordNotEqual);
    scale_offsets(&mut all, &mut header[3]);
    if changes.needs_point_size {
        write_point_size(&mut all, &mut header[3]);
    }
    let encoded = |(op, words): (Op, Vec<u32>)| [(words.len() as u32 + 1) << 16 | op as u32].into_iter().chain(words);
    header.into_iter().chain(all.into_iter().flat_map(encoded)).collect()
}

fn position(all: &Instructions, wanted: Op) -> usize {
    all.iter().position(|(op, _)| *op == wanted).expect("a module has one")
}

/// DXC numbers locations in the order of declaration, and names each variable after its semantic.
fn locate(module: &Module<'_>, all: &mut Instructions, changes: &Changes<'_>) {
    let mut second_source = None;
    for (_, words) in all.iter_mut().filter(|(op, _)| *op == Op::Decorate) {
        let [id, decoration, ref mut location] = words[..] else { continue };
        let semantic = module.name((id, None)).rsplit('.').next().unwrap_or("");
        let name = semantic.trim_end_matches(|own: char| own.is_ascii_digit());
        let index = semantic[name.len()..].parse().unwrap_or(0);
        match name {
            _ if decoration != Decoration::Location as u32 => {}
            "SV_Target" if index == 1 && changes.has_second_source => {
                *location = 0;
                second_source = Some(id);
            }
            "SV_Target" | "TEXCOORD" => *location = index,
            _ => *location = OTHER_SEMANTICS + index,
        }
    }
    if let Some(id) = second_source {
        all.insert(position(all, Op::Decorate), (Op::Decorate, vec![id, Decoration::Index as u32, 1]));
    }
}

/// Images whose texels have one type in HLSL have one type here, and so must have one format.
fn set_formats(module: &Module<'_>, all: &mut Instructions, formats: &[(u32, u32, Format)]) {
    let number = |id: Id, decoration| module.decoration((id, None), decoration).map(|operands| operands[0]);
    for variable in module.all(Op::Variable) {
        let place = number(variable[1], Decoration::DescriptorSet).zip(number(variable[1], Decoration::Binding));
        let Some((.., format)) = formats.iter().find(|(set, binding, _)| Some((*set, *binding)) == place) else {
            continue;
        };
        let image = module.innermost(module.declaration(variable[0]).expect("a pointer").words[2]);
        let declaration = all.iter_mut().find(|(op, words)| *op == Op::TypeImage && words[0] == image);
        // The word before the format is 2 for a storage image.
        if let Some([.., 2, stated]) = declaration.map(|(_, words)| &mut words[..]) {
            *stated = image_format(*format) as u32;
        }
    }
}

fn image_format(format: Format) -> ImageFormat {
    match format {
        Format::Rgba8 => ImageFormat::Rgba8,
        Format::Rgba32f => ImageFormat::Rgba32f,
        Format::Rgba32i => ImageFormat::Rgba32i,
        Format::Rgba32ui => ImageFormat::Rgba32ui,
        Format::R32f | Format::Depth => ImageFormat::R32f,
        Format::R32i => ImageFormat::R32i,
        Format::R32ui => ImageFormat::R32ui,
    }
}

/// `bound` is the first id that is free.
fn fresh<const COUNT: usize>(bound: &mut Id) -> [Id; COUNT] {
    [(); COUNT].map(|()| std::mem::replace(bound, *bound + 1))
}

/// `EvaluateAttributeSnapped` counts in sixteenths of a pixel.
fn scale_offsets(all: &mut Instructions, bound: &mut Id) {
    let interpolates =
        |(op, words): &(Op, Vec<u32>)| *op == Op::ExtInst && words[3] == GlslStd450Op::InterpolateAtOffset as u32;
    let places = Vec::from_iter((0..all.len()).filter(|&at| interpolates(&all[at])));
    let find = |wanted: Op, rest: &[u32]| {
        all.iter().find(|(op, words)| *op == wanted && words[1..] == *rest).map(|own| own.1[0])
    };
    let Some(float) = find(Op::TypeFloat, &[32]).filter(|_| !places.is_empty()) else { return };
    let pair = find(Op::TypeVector, &[float, 2]).expect("the type of an offset");
    let [sixteenth] = fresh(bound);
    for at in places.into_iter().rev() {
        let [scaled] = fresh(bound);
        let offset = std::mem::replace(&mut all[at].1[5], scaled);
        all.insert(at, (Op::VectorTimesScalar, vec![pair, scaled, offset, sixteenth]));
    }
    all.insert(position(all, Op::Function), (Op::Constant, vec![float, sixteenth, 0.0625_f32.to_bits()]));
}

fn write_point_size(all: &mut Instructions, bound: &mut Id) {
    let [pointer, one, variable] = fresh(bound);
    let float = all.iter().find(|(op, words)| *op == Op::TypeFloat && words[1] == 32).expect("a position's type").1[0];
    let output = StorageClass::Output as u32;
    let first_return = position(all, Op::Return);
    all.insert(first_return, (Op::Store, vec![variable, one]));
    let declarations = [
        (Op::TypePointer, vec![pointer, output, float]),
        (Op::Constant, vec![float, one, 1.0_f32.to_bits()]),
        (Op::Variable, vec![pointer, variable, output]),
    ];
    let functions = position(all, Op::Function);
    all.splice(functions..functions, declarations);
    let decoration = vec![variable, Decoration::BuiltIn as u32, BuiltIn::PointSize as u32];
    all.insert(position(all, Op::Decorate), (Op::Decorate, decoration));
    let entry = position(all, Op::EntryPoint);
    all[entry].1.push(variable);
}
