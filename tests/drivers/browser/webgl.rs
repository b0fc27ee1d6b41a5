//! The plans for WebGL, from those for OpenGL ES.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use shadebake_translator::{GlslVersion, Program, Stage};

use super::{bytes, capabilities, list};
use crate::driver::{Task, shader_stage};
use crate::job::{Origin, Outcome};
use crate::native::opengl::{self, Unit, format};
use crate::native::{Address, Blend, Compare, Draw, Filter, Format, ShaderStage, Shape, Texture, Topology, Work};
use crate::opengl::Opengl;

fn context(version: GlslVersion) -> &'static str {
    if version == GlslVersion::Essl100 { "webgl" } else { "webgl2" }
}

/// What the host gives to `getExtension`. One that WebGL never has keeps its name in GLSL.
fn extensions(program: &Program, version: GlslVersion) -> impl Iterator<Item = &str> {
    capabilities(program, version.target()).map(|needed| needed.webgl_extension().unwrap_or(needed.name()))
}

pub fn lacks(program: &Program, version: GlslVersion, offer: &Value) -> Option<String> {
    extensions(program, version).find(|&name| !list(&offer[context(version)]).contains(&name.into())).map(Into::into)
}

fn linking<'a>(program: &opengl::Program, version: GlslVersion, extensions: impl Iterator<Item = &'a str>) -> Value {
    let stage = |stage| if stage == ShaderStage::Vertex { gl::VERTEX_SHADER } else { gl::FRAGMENT_SHADER };
    json!({
        "context": context(version),
        "extensions": BTreeSet::from_iter(extensions),
        "stages": Vec::from_iter(program.stages.iter().map(|(own, text)| (stage(*own), text))),
        "locations": Vec::from_iter(program.attributes.iter().map(|input| (&input.name, input.location))),
    })
}

pub fn text_plan(version: GlslVersion, stage: Stage, text: &str) -> Value {
    let program = opengl::Program { stages: vec![(shader_stage(stage), text.to_owned())], ..Default::default() };
    linking(&program, version, [].into_iter())
}

pub fn link_plan(program: &Program, version: GlslVersion) -> Value {
    linking(&Opengl(version).link(program).program, version, extensions(program, version))
}

fn parameters(texture: &Texture, version: GlslVersion) -> Vec<(u32, u32)> {
    let sampler = texture.sampler;
    let filter = if sampler.filter == Filter::Linear { gl::LINEAR } else { gl::NEAREST };
    let minifying = match (sampler.filter, sampler.mip_filter) {
        _ if texture.levels.len() == 1 => filter,
        (Filter::Nearest, Filter::Nearest) => gl::NEAREST_MIPMAP_NEAREST,
        (Filter::Nearest, Filter::Linear) => gl::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Filter::Nearest) => gl::LINEAR_MIPMAP_NEAREST,
        (Filter::Linear, Filter::Linear) => gl::LINEAR_MIPMAP_LINEAR,
    };
    let wrap = if sampler.address == Address::Repeat { gl::REPEAT } else { gl::CLAMP_TO_EDGE };
    let mut all = vec![(gl::TEXTURE_MAG_FILTER, filter), (gl::TEXTURE_MIN_FILTER, minifying)];
    all.extend([(gl::TEXTURE_WRAP_S, wrap), (gl::TEXTURE_WRAP_T, wrap)]);
    if version != GlslVersion::Essl100 {
        all.extend([(gl::TEXTURE_WRAP_R, wrap), (gl::TEXTURE_MAX_LEVEL, texture.levels.len() as u32 - 1)]);
    }
    if let Some(compare) = sampler.compare {
        let function = if compare == Compare::Greater { gl::GREATER } else { gl::LEQUAL };
        all.extend([(gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE), (gl::TEXTURE_COMPARE_FUNC, function)]);
    }
    all
}

fn texture(texture: &Texture, version: GlslVersion) -> Result<Value, String> {
    let (target, first_face, faces, dimensions) = match texture.shape {
        Shape::D2 => (gl::TEXTURE_2D, gl::TEXTURE_2D, 1, 2),
        Shape::Cube => (gl::TEXTURE_CUBE_MAP, gl::TEXTURE_CUBE_MAP_POSITIVE_X, 6, 2),
        Shape::D2Array => (gl::TEXTURE_2D_ARRAY, gl::TEXTURE_2D_ARRAY, 1, 3),
        Shape::D3 => (gl::TEXTURE_3D, gl::TEXTURE_3D, 1, 3),
        shape => return Err(format!("WebGL has no {shape:?} texture")),
    };
    let mut images = Vec::new();
    for (level, all) in (0..).zip(&texture.levels) {
        let size = &texture.level_size(level)[..dimensions];
        for (face, bytes) in (first_face..).zip(all.chunks(all.len() / faces)) {
            images.push(json!({ "target": face, "level": level, "size": size, "bytes": bytes }));
        }
    }
    let (internal, layout, ty) = format(texture.format);
    let format = [if version == GlslVersion::Essl100 { layout } else { internal }, layout, ty];
    Ok(json!({ "target": target, "format": format, "parameters": parameters(texture, version), "images": images }))
}

/// The extensions for a job's targets and textures. None of them changes what compiles.
fn job_extensions(plan: &opengl::Plan, draw: &Draw, version: GlslVersion) -> &'static [&'static str] {
    let mut formats = plan.images.iter().map(|image| &image.texture.format).chain(&draw.targets);
    match version {
        _ if !formats.any(|format| matches!(format, Format::Rgba32f | Format::R32f)) => &[],
        GlslVersion::Essl100 => &["OES_texture_float", "OES_texture_float_linear", "WEBGL_color_buffer_float"],
        _ => &["OES_texture_float_linear", "EXT_color_buffer_float"],
    }
}

fn unit(unit: Unit) -> u32 {
    let Unit::Assigned(unit) = unit else { unreachable!("the text of WebGL states no unit") };
    unit
}

pub fn plan(task: &Task<'_>, version: GlslVersion) -> Result<Value, String> {
    let Work::Draw(draw @ Draw { samples: 1, blend: Blend::Replace, first_instance: 0, .. }) = &task.job.work else {
        return Err("the driver only draws, with one sample, from instance 0 and without blending".to_owned());
    };
    let (plan, _) = Opengl(version).plan(task)?;
    // A shader that writes `gl_FragColor` needs no extension, but a host that has several targets does.
    let is_broadcast = task.stage(Stage::Fragment).is_some_and(|own| own.output("gl_FragColor").is_some());
    let buffers =
        (is_broadcast && draw.targets.len() > 1 && version == GlslVersion::Essl100).then_some("WEBGL_draw_buffers");
    let needed =
        extensions(task.program, version).chain(job_extensions(&plan, draw, version).iter().copied()).chain(buffers);
    let mut whole = linking(&plan.program, version, needed);
    let image = |image: &opengl::Image| Ok(json!([image.name, unit(image.unit), texture(&image.texture, version)?]));
    let target = |&format| texture(&draw.cleared(format), version);
    whole["draw"] = json!({
        "mode": match draw.topology {
            Topology::Points => gl::POINTS,
            Topology::Lines => gl::LINES,
            _ => gl::TRIANGLES,
        },
        "first": draw.first_vertex,
        "count": draw.vertices,
        "instances": draw.instances,
        "size": draw.size,
        "depth": draw.depth,
        "clipDistances": draw.clip_distances,
        "targets": draw.targets.iter().map(target).collect::<Result<Value, _>>()?,
        "attributes": BTreeMap::from_iter(plan.attributes.iter().map(|(name, values)| (name, values))),
        "uniforms": plan.uniforms,
        "blocks": Vec::from_iter(plan.blocks.iter().map(|block| (&block.name, unit(block.unit), &block.bytes))),
        "textures": plan.images.iter().map(image).collect::<Result<Value, String>>()?,
    });
    Ok(whole)
}

/// It has no depths, since WebGL cannot read them.
pub fn outcome(task: &Task<'_>, reply: &Value) -> Outcome {
    let Work::Draw(draw) = &task.job.work else { unreachable!("only a draw has a plan") };
    let target = |(&format, read)| Texture { levels: vec![bytes(read)], ..draw.cleared(format) };
    let targets = draw.targets.iter().zip(list(&reply["targets"])).map(target).collect();
    Outcome { targets, origin: Origin::Bottom, ..Outcome::default() }
}
