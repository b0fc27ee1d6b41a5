//! What a file with sokol-shdc's tags means for its resources.

use shadebake_types::reflection::Sampling;

use super::preprocess::{Hint, Tagged};
use crate::base::diagnostic::{Code, Report};
use crate::ir::{ImageKind, ImageType, Module, Scalar, Storage, Type};

/// sokol counts `binding` apart for these three, so each is a descriptor set.
const UNIFORM_BLOCKS: u32 = 0;
const VIEWS: u32 = 1;
const SAMPLERS: u32 = 2;

pub fn apply(tagged: &Tagged, module: &mut Module, report: &mut Report) {
    module.facts.is_per_family = tagged.is_per_family;
    module.facts.flips_y = tagged.flips_y;
    module.facts.converts_depth = tagged.converts_depth;
    for var in module.globals.clone() {
        let ty = module.innermost(module[var].ty);
        let set = match (module[var].storage, ty) {
            (Storage::Uniform, Type::Sampler { .. }) => SAMPLERS,
            (Storage::Uniform, Type::Image(_)) | (Storage::Buffer, _) => VIEWS,
            (Storage::Uniform, _) if module.block(var).is_some() => UNIFORM_BLOCKS,
            _ => continue,
        };
        module[var].qualifiers.set.get_or_insert(set);
        let Some(hint) = tagged.hints.iter().find(|hint| hint.resource == module.interface_name(var)) else { continue };
        match sampling(hint, ty) {
            Ok(sampling) => module[var].qualifiers.sampling = sampling,
            Err(Misfit) => {
                let message = format!("`{}` does not fit the type of `{}`", hint.value.text, hint.resource);
                report.error(Code::TypeMismatch, hint.value.span, message).label(module[var].span, "declared here");
            }
        }
    }
}

struct Misfit;

/// What the hint adds to the type.
fn sampling(hint: &Hint, ty: Type) -> Result<Option<Sampling>, Misfit> {
    let texel = match ty {
        Type::Image(ImageType { kind: ImageKind::Texture | ImageKind::Combined, scalar, .. }) => Some(scalar),
        _ => None,
    };
    match (hint.value.text.as_str(), ty, texel) {
        ("float", _, Some(Scalar::F32)) | ("sint", _, Some(Scalar::I32)) | ("uint", _, Some(Scalar::U32)) => Ok(None),
        ("unfilterable_float", _, Some(Scalar::F32)) => Ok(Some(Sampling::Unfiltered)),
        ("depth", _, Some(Scalar::F32)) => Ok(Some(Sampling::Depth)),
        ("filtering", Type::Sampler { shadow: false }, _) => Ok(None),
        ("nonfiltering", Type::Sampler { shadow: false }, _) => Ok(Some(Sampling::Unfiltered)),
        ("comparison", Type::Sampler { .. }, _) => Ok(Some(Sampling::Comparison)),
        _ => Err(Misfit),
    }
}
