//! When an output and the input that reads it agree.

use super::compare::{Compared, Comparer, SameNames, noun, same, same_flag, same_number};
use super::locations::{Interface, Part, vertex_type};
use crate::base::diagnostic::{Code, Report};
use crate::ir::{Interpolation, Module, Qualifiers, Type, VarId};

/// OpenGL's rules (OpenGL 4.6, 7.4.1; GLSL ES 3.20, 9.2): whole variables match, unused ones too.
pub fn as_opengl(modules: [&Module; 2], vars: [VarId; 2], report: &mut Report) {
    let names =
        if modules[0].facts.linking.same_struct_names { SameNames::MembersAndStructs } else { SameNames::Members };
    let comparer = Comparer { modules, names, precision: false };
    let [consumer, producer] = modules;
    let [input, output] = [&consumer[vars[0]], &producer[vars[1]]];
    if !comparer.check(vars, variables(comparer, vars), None, report) || !input.referenced {
        return;
    }
    let (fault, label) = match output.qualifiers.stream {
        // OpenGL 4.6, 11.3.4.3.
        Some(stream @ 1..) => {
            ("only stream 0 reaches the fragment shader".into(), format!("this goes to stream {stream}"))
        }
        _ if producer.facts.linking.must_write_varyings && !output.assigned => {
            (format!("the {} shader never writes it", noun(producer.stage)), "it is declared here".into())
        }
        _ => return,
    };
    let message = format!("`{}` is read, but {fault}", consumer.interface_name(vars[0]));
    report.error(Code::StageMismatch, input.span, message).label(output.span, label);
}

fn variables(comparer: Comparer<'_>, [input, output]: [VarId; 2]) -> Compared {
    let [consumer, producer] = comparer.modules;
    let both = [&consumer[input].qualifiers, &producer[output].qualifiers];
    same_flag([both[0].patch, both[1].patch], "patch")?;
    comparer.types([vertex_type(consumer, input), vertex_type(producer, output)])?;
    match (consumer.block(input), producer.block(output)) {
        (Some(ours), Some(theirs)) => comparer.members([ours, theirs], &|[our, their]| {
            if both[0].location.is_some() == both[1].location.is_some() {
                same_number([our.qualifiers.location, their.qualifiers.location], "location")?;
            }
            qualifiers(comparer, [&our.qualifiers, &their.qualifiers])
        }),
        _ => qualifiers(comparer, both),
    }
}

/// Whether there is a value for each vertex, patch or primitive.
fn frequency(both: [&Qualifiers; 2]) -> Compared {
    same_flag([both[0].patch, both[1].patch], "patch")?;
    same_flag([both[0].per_primitive, both[1].per_primitive], "perprimitiveEXT")
}

fn qualifiers(Comparer { modules: [consumer, producer], .. }: Comparer<'_>, both: [&Qualifiers; 2]) -> Compared {
    // Between versions that mix, a rule that the later one dropped is gone.
    let ours = consumer.facts.linking;
    let theirs = if ours.family == producer.facts.linking.family { producer.facts.linking } else { ours };
    frequency(both)?;
    if both.iter().all(|qualifiers| qualifiers.location.is_some()) {
        same_number(both.map(|qualifiers| qualifiers.component.or(Some(0))), "component")?;
    }
    if ours.same_interpolation && theirs.same_interpolation {
        let phrase = |interpolation| match interpolation {
            Interpolation::Smooth => "is `smooth`".into(),
            Interpolation::Flat => "is `flat`".into(),
            Interpolation::NoPerspective => "is `noperspective`".into(),
        };
        same(both.map(|qualifiers| qualifiers.interpolation.unwrap_or(Interpolation::Smooth)), phrase)?;
    }
    if ours.same_sample && theirs.same_sample {
        same_flag(both.map(|qualifiers| qualifiers.sample), "sample")?;
    }
    if ours.same_invariance && theirs.same_invariance {
        same_flag(both.map(|qualifiers| qualifiers.invariant), "invariant")?;
    }
    Ok(())
}

/// Vulkan's rules: each part of an input that is used needs an output of its type, or a longer vector, where it starts.
pub fn as_vulkan(modules: [&Module; 2], input: &Part, outputs: &Interface, report: &mut Report) -> Option<VarId> {
    let [consumer, producer] = modules;
    let output = outputs.at(input.location, input.component())?;
    let is_shorter = matches!((input.ty, output.ty), (Type::Scalar(_) | Type::Vector(..), Type::Vector(..)))
        && input.ty.scalar() == output.ty.scalar()
        && input.ty.components() < output.ty.components();
    let comparer = Comparer { modules, names: SameNames::None, precision: false };
    let compared = same_number([Some(input.location), Some(output.location)], "location")
        .and_then(|()| same_number([Some(input.component()), Some(output.component())], "component"))
        .and_then(|()| frequency([&input.qualifiers, &output.qualifiers]))
        .and_then(|()| if is_shorter { Ok(()) } else { comparer.types([input.ty, output.ty]) });
    if let Err(difference) = compared {
        let names = [input.name(consumer), output.name(producer)];
        comparer
            .report(*difference, [&names[0], &names[1]], [input.span, output.span], report)
            .help(format!("they are matched because both take location {}", input.location));
    }
    Some(output.var)
}
