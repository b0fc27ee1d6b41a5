//! Functions that GLSL has and MSL lacks. Each is declared for the types that it is used with, and only then.

use super::Lowering;
use crate::back::msl::cpp::{Declaration, NodeId};
use crate::ir::*;

/// A function for a scalar, vector or matrix type `$T`, whose component type is `$S`. `$I`, `$N` and `$U` have its
/// shape, with `int`, with `short` and with its own unsigned components; `$H` is the number of the highest bit.
pub(super) struct Helper {
    name: &'static str,
    result: &'static str,
    parameters: &'static str,
    /// The statements, one a line.
    body: &'static str,
}

macro_rules! helpers {
    ($($constant:ident: $result:literal $name:ident $parameters:literal { $($line:literal)* })*) => {$(
        pub(super) static $constant: Helper = Helper {
            name: stringify!($name),
            result: $result,
            parameters: $parameters,
            body: concat!($("    ", $line, "\n"),*),
        };
    )*};
}

helpers! {
    RADIANS: "$T" gl_radians "$T degrees" { "return degrees * $S(0.017453292);" }
    DEGREES: "$T" gl_degrees "$T radians" { "return radians * $S(57.29578);" }
    MOD: "$T" gl_mod "$T x, $T y" { "return x - y * metal::floor(x / y);" }
    REMAINDER: "$T" gl_remainder "$T x, $T y" { "return x - y * (x / y);" }
    // `metal::mix` is undefined outside 0 to 1.
    MIX: "$T" gl_mix "$T x, $T y, $T a" { "return x * ($S(1.0) - a) + y * a;" }
    SIGN: "$T" gl_sign "$T x" { "return metal::clamp(x, $T(-1), $T(1));" }
    FACE_FORWARD: "$T" gl_faceforward "$T n, $T i, $T reference" { "return reference * i < $T(0.0) ? n : -n;" }
    REFLECT: "$T" gl_reflect "$T i, $T n" { "return i - $T(2.0) * (n * i) * n;" }
    REFRACT: "$T" gl_refract "$T i, $T n, $T eta" {
        "$T k = $T(1.0) - eta * eta * ($T(1.0) - (n * i) * (n * i));"
        "return k < $T(0.0) ? $T(0.0) : eta * i - (eta * (n * i) + metal::sqrt(k)) * n;"
    }
    INVERSE_2: "$T" gl_inverse "$T m" {
        "$T adjugate = $T($S2(m[1].y, -m[0].y), $S2(-m[1].x, m[0].x));"
        "return adjugate * ($S(1.0) / (m[0].x * m[1].y - m[1].x * m[0].y));"
    }
    INVERSE_3: "$T" gl_inverse "$T m" {
        "$T rows = $T(metal::cross(m[1], m[2]), metal::cross(m[2], m[0]), metal::cross(m[0], m[1]));"
        "return metal::transpose(rows) * ($S(1.0) / metal::dot(m[0], rows[0]));"
    }
    // The twelve 2 by 2 minors of the first two and of the last two columns are `s` and `u`, `t` and `v`.
    INVERSE_4: "$T" gl_inverse "$T m" {
        "$S3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;"
        "$S3 s = metal::cross(a, b), u = a * m[1].w - b * m[0].w;"
        "$S3 t = metal::cross(c, d), v = c * m[3].w - d * m[2].w;"
        "$T rows = $T("
        "    $S4(metal::cross(b, v) + t * m[1].w, -metal::dot(b, t)),"
        "    $S4(metal::cross(v, a) - t * m[0].w, metal::dot(a, t)),"
        "    $S4(metal::cross(d, u) + s * m[3].w, -metal::dot(d, s)),"
        "    $S4(metal::cross(u, c) - s * m[2].w, metal::dot(c, s)));"
        "return metal::transpose(rows) * ($S(1.0) / (metal::dot(s, v) + metal::dot(t, u)));"
    }
    FIND_LSB: "$I" gl_findLSB "$T x" { "return metal::select($I(metal::ctz($U(x))), $I(-1), x == $T(0));" }
    FIND_MSB: "$I" gl_findMSB "$T x" { "return $I($H) - $I(metal::clz(x));" }
    FIND_SIGNED_MSB: "$I" gl_findMSB "$T x" { "return $I($H) - $I(metal::clz($U(x ^ (x >> $S($H)))));" }
    ADD_CARRY: "$T" gl_uaddCarry "$T x, $T y, thread $T& carry" { "carry = $T(x + y < x);" "return x + y;" }
    SUBTRACT_BORROW: "$T" gl_usubBorrow "$T x, $T y, thread $T& borrow" { "borrow = $T(x < y);" "return x - y;" }
    MULTIPLY_EXTENDED: "void" gl_mulExtended "$T x, $T y, thread $T& high, thread $T& low" {
        "high = metal::mulhi(x, y);"
        "low = $T($U(x) * $U(y));"
    }
    // Metal may keep or flush a denormal. This flushes it, as OpenGL's drivers do.
    LDEXP: "$T" gl_ldexp "$T x, $I exponent" {
        "$I bits = as_type<$I>(metal::ldexp(x, exponent));"
        "return as_type<$T>(metal::select(bits, bits & ~0x7fffffff, (bits & 0x7f800000) == 0));"
    }
    NARROW_FREXP: "$T" gl_frexp "$T x, thread $N& exponent" {
        "$I wide;"
        "$T fraction = metal::frexp(x, wide);"
        "exponent = $N(wide);"
        "return fraction;"
    }
    // A SIMD group has at most 64 lanes, which are the first two words of a mask.
    BALLOT: "uint4" gl_ballot "bool value" {
        "return uint4(as_type<uint2>(ulong(metal::simd_vote::vote_t(metal::simd_ballot(value)))), 0u, 0u);"
    }
    LANES: "uint4" gl_laneMask "uint first, uint end" {
        "return uint4(as_type<uint2>(first < end ? (~0ul >> (64u - (end - first))) << first : 0ul), 0u, 0u);"
    }
    BALLOT_BIT: "bool" gl_ballotBit "uint4 mask, uint lane" { "return ((mask[lane / 32u % 4u] >> (lane % 32u)) & 1u) != 0u;" }
    BALLOT_COUNT: "uint" gl_ballotCount "uint4 mask, uint end" {
        "uint4 counts = metal::popcount(mask & gl_laneMask(0u, end));"
        "return counts.x + counts.y;"
    }
    BALLOT_FIRST: "uint" gl_ballotFirst "uint4 mask" {
        "return mask.x != 0u ? metal::ctz(mask.x) : 32u + metal::ctz(mask.y);"
    }
    BALLOT_LAST: "uint" gl_ballotLast "uint4 mask, uint end" {
        "mask &= gl_laneMask(0u, end);"
        "return mask.y != 0u ? 63u - metal::clz(mask.y) : 31u - metal::clz(mask.x);"
    }
    ROTATED_LANE: "uint" gl_rotatedLane "uint lane, uint delta, uint cluster" {
        "return lane - lane % cluster + (lane + delta) % cluster;"
    }
    ZERO_SHARED: "void" gl_zeroShared "threadgroup char* bytes, uint count, uint index, uint3 size" {
        "for (uint at = index; at < count; at += size.x * size.y * size.z) {"
        "    bytes[at] = 0;"
        "}"
        "metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);"
    }
    // Vulkan and OpenGL round the layer and clamp it.
    LAYER: "uint" gl_layer "$T layer, uint count" {
        "return uint(metal::clamp(metal::rint(layer), 0.0, float(count - 1u)));"
    }
}

impl Lowering<'_> {
    /// Declares `text` unless something was declared under `key`.
    pub(super) fn declare_once(&mut self, key: &'static str, text: &str) {
        if self.helpers.insert((key, Type::Void, Type::Void)) {
            self.declarations.push(Declaration::Text(text.to_owned()));
        }
    }

    /// Declares a function whose body is whole lines, unless one with this head is declared.
    pub(super) fn declare_function(&mut self, head: &str, body: &str) {
        if self.heads.insert(head.to_owned()) {
            self.declarations.push(Declaration::Text(["static ", head, "\n{\n", body, "}\n"].concat()));
        }
    }

    /// Declares `helper` for `ty`, and gives its name.
    pub(super) fn helper(&mut self, helper: &Helper, ty: Type) -> &'static str {
        let (true, Some(scalar)) = (self.helpers.insert((helper.name, ty, ty)), ty.scalar()) else {
            return helper.name;
        };
        let template = ["static ", helper.result, " ", helper.name, "(", helper.parameters, ")\n{\n", helper.body];
        let template = template.concat();
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            text += &match piece.as_bytes()[0] {
                b'S' => self.type_text(Type::Scalar(scalar)),
                b'I' => self.type_text(ty.with_scalar(Scalar::I32)),
                b'N' => self.type_text(ty.with_scalar(Scalar::I16)),
                b'U' => self.type_text(ty.with_scalar(unsigned(scalar))),
                b'H' => (8 * scalar.bytes() - 1).to_string(),
                _ => self.type_text(ty),
            };
            text += &piece[1..];
        }
        self.declarations.push(Declaration::Text(text + "}\n"));
        helper.name
    }

    pub(super) fn call_helper(&mut self, helper: &Helper, ty: Type, arguments: &[NodeId]) -> NodeId {
        let function = self.helper(helper, ty);
        self.code.call(function, arguments)
    }

    /// An operation by component, on a matrix and a matrix or a scalar.
    pub(super) fn by_column(&mut self, op: BinaryOp, left: Type, right: Type) -> &'static str {
        let name = match op {
            BinaryOp::Add => "gl_add",
            BinaryOp::Subtract => "gl_subtract",
            BinaryOp::Divide => "gl_divide",
            _ => "gl_matrixCompMult",
        };
        let is_matrix = |ty: Type| matches!(ty, Type::Matrix(..));
        let at = |ty: Type, column: u8| if is_matrix(ty) { format!("[{column}]") } else { String::new() };
        let column = |column: u8| format!("left{} {} right{}", at(left, column), op.spelling(), at(right, column));
        if self.helpers.insert((name, left, right)) {
            self.matrix_function(name, &[left, right], if is_matrix(left) { left } else { right }, &column);
        }
        name
    }

    pub(super) fn outer_product(&mut self, left: Type, right: Type, result: Type) -> &'static str {
        let name = "gl_outerProduct";
        if self.helpers.insert((name, left, right)) {
            self.matrix_function(name, &[left, right], result, &|column| format!("left * right[{column}]"));
        }
        name
    }

    /// A matrix from one of another size or component type.
    pub(super) fn matrix_conversion(&mut self, from: Type, to: Type) -> NodeId {
        let name = ["gl_", &self.type_text(to)].concat();
        if let (Type::Matrix(_, columns, rows), Type::Matrix(scalar, _, wanted)) = (from, to)
            && self.helpers.insert(("matrix", from, to))
        {
            let vector = self.vector_name(scalar, wanted);
            let column = |column: u8| {
                let component = |row: u8| match column < columns && row < rows {
                    true => format!("left[{column}][{row}]"),
                    false => (if row == column { "1.0" } else { "0.0" }).to_owned(),
                };
                match column < columns && wanted <= rows {
                    true => format!("{vector}(left[{column}].{})", &"xyzw"[..wanted as usize]),
                    false => format!("{vector}({})", (0..wanted).map(component).collect::<Vec<_>>().join(", ")),
                }
            };
            self.matrix_function(&name, &[from], to, &column);
        }
        self.code.text(name)
    }

    fn matrix_function(&mut self, name: &str, parameters: &[Type], result: Type, column: &dyn Fn(u8) -> String) {
        let Type::Matrix(_, columns, _) = result else { return };
        let parameters: Vec<String> =
            parameters.iter().zip([" left", " right"]).map(|(&ty, name)| self.type_text(ty) + name).collect();
        let (result, columns) = (self.type_text(result), (0..columns).map(column).collect::<Vec<_>>());
        let head = format!("{result} {name}({})", parameters.join(", "));
        self.declare_function(&head, &format!("    return {result}({});\n", columns.join(", ")));
    }

    /// `==` of matrices, arrays or structs.
    pub(super) fn equal(&mut self, ty: Type) -> &'static str {
        let name = "gl_equal";
        // Lengths that are one type in C++ may be two in GLSL, so arrays take a template.
        let key = if let Type::Array(id) = ty { self.module[id].element } else { ty };
        if !self.helpers.insert((name, key, if key == ty { ty } else { Type::Void })) {
            return name;
        }
        let comparisons: Vec<String> = match ty {
            Type::Array(_) => {
                self.type_node(ty);
                let (element, test) = (self.type_text(key), self.comparison(key, ".at[index]"));
                self.declarations.push(Declaration::Text(ARRAYS_EQUAL.replace("$T", &element).replace("$E", &test)));
                return name;
            }
            Type::Matrix(scalar, columns, rows) => {
                (0..columns).map(|column| self.comparison(Type::Vector(scalar, rows), &format!("[{column}]"))).collect()
            }
            Type::Struct(id) => (self.module[id].members.clone().iter())
                .map(|member| self.comparison(member.ty, &[".", &self.module[member.name]].concat()))
                .collect(),
            _ => Vec::new(),
        };
        let ty = self.type_text(ty);
        let body = ["    return ", &comparisons.join("\n        && "), ";\n"].concat();
        self.declare_function(&format!("bool {name}({ty} left, {ty} right)"), &body);
        name
    }

    fn comparison(&mut self, ty: Type, part: &str) -> String {
        match ty {
            Type::Scalar(_) => format!("left{part} == right{part}"),
            Type::Vector(..) => format!("metal::all(left{part} == right{part})"),
            _ => format!("{}(left{part}, right{part})", self.equal(ty)),
        }
    }
}

const ARRAYS_EQUAL: &str = "\
template <int gl_N>
static bool gl_equal(gl_Array<$T, gl_N> left, gl_Array<$T, gl_N> right)
{
    bool gl_all = true;
    for (int index = 0; index < gl_N; index++) {
        gl_all = gl_all && $E;
    }
    return gl_all;
}
";

fn unsigned(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I8 => Scalar::U8,
        Scalar::I16 => Scalar::U16,
        Scalar::I32 => Scalar::U32,
        Scalar::I64 => Scalar::U64,
        other => other,
    }
}
