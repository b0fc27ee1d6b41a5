//! The variables of the compatibility profile (GLSL 4.60, 7.1.7, 7.2 and 7.4.1).

use shadebake_types::Stage::{Fragment, Vertex};

use super::{Count, Element, Row, VEC3, VEC4, per_vertex, row};
use crate::base::names::{WordIndex, word_index};
use crate::front::glsl::feature::FIXED_FUNCTION;
use crate::front::glsl::library::constants::MAX_TEXTURE_COORDS;
use crate::ir::{BuiltinVar, Scalar, Storage, Type};

const fn attribute(name: &'static str, ty: Type) -> Row {
    row(name, BuiltinVar::FixedFunction, Storage::Input, ty, FIXED_FUNCTION.only_in(&[Vertex]))
}

const fn sent(name: &'static str, ty: Type) -> Row {
    per_vertex(name, BuiltinVar::FixedFunction, ty, FIXED_FUNCTION)
}

const fn received(name: &'static str, ty: Type) -> Row {
    row(name, BuiltinVar::FixedFunction, Storage::Input, ty, FIXED_FUNCTION.only_in(&[Fragment]))
}

const fn state(name: &'static str, ty: Type) -> Row {
    row(name, BuiltinVar::FixedFunction, Storage::Uniform, ty, FIXED_FUNCTION)
}

/// State for each light, clip plane, texture unit or set of texture coordinates. There are eight of each.
const fn states(name: &'static str, ty: Type) -> Row {
    state(name, ty).times(Count::Fixed(8))
}

const FLOAT: Type = Type::FLOAT;
const MAT4: Type = Type::Matrix(Scalar::F32, 4, 4);
const STRUCT: Type = Type::Void;

#[rustfmt::skip]
const POINT: Element = Element::Struct("gl_PointParameters", &[
    ("size", FLOAT), ("sizeMin", FLOAT), ("sizeMax", FLOAT), ("fadeThresholdSize", FLOAT),
    ("distanceConstantAttenuation", FLOAT), ("distanceLinearAttenuation", FLOAT),
    ("distanceQuadraticAttenuation", FLOAT),
]);
#[rustfmt::skip]
const MATERIAL: Element = Element::Struct("gl_MaterialParameters", &[
    ("emission", VEC4), ("ambient", VEC4), ("diffuse", VEC4), ("specular", VEC4), ("shininess", FLOAT),
]);
#[rustfmt::skip]
const LIGHT: Element = Element::Struct("gl_LightSourceParameters", &[
    ("ambient", VEC4), ("diffuse", VEC4), ("specular", VEC4), ("position", VEC4), ("halfVector", VEC4),
    ("spotDirection", VEC3), ("spotExponent", FLOAT), ("spotCutoff", FLOAT), ("spotCosCutoff", FLOAT),
    ("constantAttenuation", FLOAT), ("linearAttenuation", FLOAT), ("quadraticAttenuation", FLOAT),
]);
const MODEL: Element = Element::Struct("gl_LightModelParameters", &[("ambient", VEC4)]);
const MODEL_PRODUCTS: Element = Element::Struct("gl_LightModelProducts", &[("sceneColor", VEC4)]);
const PRODUCTS: Element =
    Element::Struct("gl_LightProducts", &[("ambient", VEC4), ("diffuse", VEC4), ("specular", VEC4)]);
#[rustfmt::skip]
const FOG: Element = Element::Struct("gl_FogParameters", &[
    ("color", VEC4), ("density", FLOAT), ("start", FLOAT), ("end", FLOAT), ("scale", FLOAT),
]);

pub static INDEX: WordIndex<256> = word_index!(ROWS, row => row.name);

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    attribute("gl_Vertex", VEC4), attribute("gl_Normal", VEC3), attribute("gl_FogCoord", FLOAT),
    attribute("gl_MultiTexCoord0", VEC4), attribute("gl_MultiTexCoord1", VEC4), attribute("gl_MultiTexCoord2", VEC4),
    attribute("gl_MultiTexCoord3", VEC4), attribute("gl_MultiTexCoord4", VEC4), attribute("gl_MultiTexCoord5", VEC4),
    attribute("gl_MultiTexCoord6", VEC4), attribute("gl_MultiTexCoord7", VEC4),
    attribute("gl_Color", VEC4), received("gl_Color", VEC4),
    attribute("gl_SecondaryColor", VEC4), received("gl_SecondaryColor", VEC4),
    sent("gl_ClipVertex", VEC4), sent("gl_FrontColor", VEC4), sent("gl_BackColor", VEC4),
    sent("gl_FrontSecondaryColor", VEC4), sent("gl_BackSecondaryColor", VEC4),
    sent("gl_TexCoord", VEC4).times(Count::UpTo(MAX_TEXTURE_COORDS)),
    received("gl_TexCoord", VEC4).times(Count::UpTo(MAX_TEXTURE_COORDS)),
    sent("gl_FogFragCoord", FLOAT), received("gl_FogFragCoord", FLOAT),
    state("gl_ModelViewMatrix", MAT4), state("gl_ModelViewMatrixInverse", MAT4),
    state("gl_ModelViewMatrixTranspose", MAT4), state("gl_ModelViewMatrixInverseTranspose", MAT4),
    state("gl_ProjectionMatrix", MAT4), state("gl_ProjectionMatrixInverse", MAT4),
    state("gl_ProjectionMatrixTranspose", MAT4), state("gl_ProjectionMatrixInverseTranspose", MAT4),
    state("gl_ModelViewProjectionMatrix", MAT4), state("gl_ModelViewProjectionMatrixInverse", MAT4),
    state("gl_ModelViewProjectionMatrixTranspose", MAT4), state("gl_ModelViewProjectionMatrixInverseTranspose", MAT4),
    states("gl_TextureMatrix", MAT4), states("gl_TextureMatrixInverse", MAT4),
    states("gl_TextureMatrixTranspose", MAT4), states("gl_TextureMatrixInverseTranspose", MAT4),
    state("gl_NormalMatrix", Type::Matrix(Scalar::F32, 3, 3)), state("gl_NormalScale", FLOAT),
    states("gl_ClipPlane", VEC4), states("gl_TextureEnvColor", VEC4),
    states("gl_EyePlaneS", VEC4), states("gl_EyePlaneT", VEC4), states("gl_EyePlaneR", VEC4),
    states("gl_EyePlaneQ", VEC4), states("gl_ObjectPlaneS", VEC4), states("gl_ObjectPlaneT", VEC4),
    states("gl_ObjectPlaneR", VEC4), states("gl_ObjectPlaneQ", VEC4),
    state("gl_Point", STRUCT).of(POINT), state("gl_Fog", STRUCT).of(FOG),
    state("gl_FrontMaterial", STRUCT).of(MATERIAL), state("gl_BackMaterial", STRUCT).of(MATERIAL),
    states("gl_LightSource", STRUCT).of(LIGHT), state("gl_LightModel", STRUCT).of(MODEL),
    state("gl_FrontLightModelProduct", STRUCT).of(MODEL_PRODUCTS),
    state("gl_BackLightModelProduct", STRUCT).of(MODEL_PRODUCTS),
    states("gl_FrontLightProduct", STRUCT).of(PRODUCTS), states("gl_BackLightProduct", STRUCT).of(PRODUCTS),
];
