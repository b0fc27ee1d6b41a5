//! Built-in functions. Most are a row in [`way`]; one that has no row is refused.

use shadebake_types::MetalVersion;

use super::Lowering;
use super::helper::{self, Helper};
use crate::back::msl::cpp::NodeId;
use crate::back::msl::passes::{Order, Scope};
use crate::ir::*;

enum Way {
    /// A function of the library. Scalar arguments among vectors are made vectors.
    Library(&'static str),
    /// One of ours, for the type of the first argument. Scalar arguments are treated likewise.
    Helper(&'static Helper),
    /// A [pattern](crate::back::msl::cpp::Node::Pattern) of the arguments, and after them the result's type.
    Pattern(&'static str),
    Operator(BinaryOp),
}

/// How `builtin` is written, where its first and last arguments have these types.
fn way(builtin: Builtin, first: Type, last: Type) -> Option<Way> {
    use Builtin::*;
    use Way::{Helper, Library, Operator, Pattern};
    let is_scalar = matches!(first, Type::Scalar(_));
    let scalar = match first.scalar() {
        Some(scalar) => scalar,
        None => Scalar::Bool,
    };
    Some(match builtin {
        Radians => Helper(&helper::RADIANS),
        Degrees => Helper(&helper::DEGREES),
        Sin => Library("metal::sin"),
        Cos => Library("metal::cos"),
        Tan => Library("metal::tan"),
        Asin => Library("metal::asin"),
        Acos => Library("metal::acos"),
        Atan => Library("metal::atan"),
        // The fast forms fail on the axes, and for large arguments.
        Atan2 if matches!(scalar, Scalar::F32) => Library("metal::precise::atan2"),
        Tanh if matches!(scalar, Scalar::F32) => Library("metal::precise::tanh"),
        Atan2 => Library("metal::atan2"),
        Sinh => Library("metal::sinh"),
        Cosh => Library("metal::cosh"),
        Tanh => Library("metal::tanh"),
        Asinh => Library("metal::asinh"),
        Acosh => Library("metal::acosh"),
        Atanh => Library("metal::atanh"),
        Pow => Library("metal::pow"),
        Exp => Library("metal::exp"),
        Log => Library("metal::log"),
        Exp2 => Library("metal::exp2"),
        Log2 => Library("metal::log2"),
        Sqrt => Library("metal::sqrt"),
        InverseSqrt => Library("metal::rsqrt"),

        Abs => Library("metal::abs"),
        Sign if scalar.is_integer() => Helper(&helper::SIGN),
        Sign => Library("metal::sign"),
        Floor => Library("metal::floor"),
        Trunc => Library("metal::trunc"),
        Round | RoundEven => Library("metal::rint"),
        Ceil => Library("metal::ceil"),
        Fract => Library("metal::fract"),
        Mod => Helper(&helper::MOD),
        Modf => Library("metal::modf"),
        Min => Library("metal::min"),
        Max => Library("metal::max"),
        Clamp => Library("metal::clamp"),
        Mix => Helper(&helper::MIX),
        MixSelect => Library("metal::select"),
        Step => Library("metal::step"),
        SmoothStep => Library("metal::smoothstep"),
        Fma => Library("metal::fma"),
        Frexp if matches!(last.scalar(), Some(Scalar::I16)) => Helper(&helper::NARROW_FREXP),
        Frexp => Library("metal::frexp"),
        Ldexp if matches!(scalar, Scalar::F32) => Helper(&helper::LDEXP),
        Ldexp => Library("metal::ldexp"),
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => Pattern("as_type<$1>($0)"),

        PackUnorm2x16 => Library("metal::pack_float_to_unorm2x16"),
        PackSnorm2x16 => Library("metal::pack_float_to_snorm2x16"),
        PackUnorm4x8 => Library("metal::pack_float_to_unorm4x8"),
        PackSnorm4x8 => Library("metal::pack_float_to_snorm4x8"),
        PackHalf2x16 => Pattern("as_type<uint>(half2($0))"),
        UnpackUnorm2x16 => Pattern("metal::unpack_unorm2x16_to_float($0)"),
        UnpackSnorm2x16 => Pattern("metal::unpack_snorm2x16_to_float($0)"),
        UnpackUnorm4x8 => Pattern("metal::unpack_unorm4x8_to_float($0)"),
        UnpackSnorm4x8 => Pattern("metal::unpack_snorm4x8_to_float($0)"),
        UnpackHalf2x16 => Pattern("float2(as_type<half2>($0))"),
        PackDouble2x32 | UnpackDouble2x32 | Bitcast => Pattern("as_type<$1>($0)"),

        Length if is_scalar => Library("metal::abs"),
        Distance if is_scalar => Pattern("metal::abs(@0 - @1)"),
        Dot if is_scalar => Operator(BinaryOp::Multiply),
        Normalize if is_scalar => Library("metal::sign"),
        FaceForward if is_scalar => Helper(&helper::FACE_FORWARD),
        Reflect if is_scalar => Helper(&helper::REFLECT),
        Refract if is_scalar => Helper(&helper::REFRACT),
        Length => Library("metal::length"),
        Distance => Library("metal::distance"),
        Dot => Library("metal::dot"),
        Cross => Library("metal::cross"),
        Normalize => Library("metal::normalize"),
        FaceForward => Library("metal::faceforward"),
        Reflect => Library("metal::reflect"),
        Refract => Pattern("metal::refract($0, $1, $2)"),

        Transpose => Library("metal::transpose"),
        Determinant => Library("metal::determinant"),
        Inverse if first.components() == 4 => Helper(&helper::INVERSE_2),
        Inverse if first.components() == 9 => Helper(&helper::INVERSE_3),
        Inverse => Helper(&helper::INVERSE_4),

        LessThan => Operator(BinaryOp::Less),
        LessThanEqual => Operator(BinaryOp::LessEqual),
        GreaterThan => Operator(BinaryOp::Greater),
        GreaterThanEqual => Operator(BinaryOp::GreaterEqual),
        Equal => Operator(BinaryOp::Equal),
        NotEqual => Operator(BinaryOp::NotEqual),
        Any => Library("metal::any"),
        All => Library("metal::all"),
        Not => Pattern("(!@0)"),

        UaddCarry => Helper(&helper::ADD_CARRY),
        UsubBorrow => Helper(&helper::SUBTRACT_BORROW),
        UmulExtended | ImulExtended => Helper(&helper::MULTIPLY_EXTENDED),
        BitfieldExtract => Pattern("metal::extract_bits($0, uint($1), uint($2))"),
        BitfieldInsert => Pattern("metal::insert_bits($0, $1, uint($2), uint($3))"),
        BitfieldReverse => Library("metal::reverse_bits"),
        BitCount => Pattern("$1(metal::popcount($0))"),
        FindLsb => Helper(&helper::FIND_LSB),
        FindMsb if scalar.is_signed() => Helper(&helper::FIND_SIGNED_MSB),
        FindMsb => Helper(&helper::FIND_MSB),

        Dfdx | DfdxFine | DfdxCoarse => Library("metal::dfdx"),
        Dfdy | DfdyFine | DfdyCoarse => Library("metal::dfdy"),
        Fwidth | FwidthFine | FwidthCoarse => Library("metal::fwidth"),
        Demote => Library("metal::discard_fragment"),
        HelperInvocation => Library("metal::simd_is_helper_thread"),
        Optional(crate::ir::Optional::Null) => Pattern("$0{}"),
        _ => return None,
    })
}

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, list: Operands, result: Type) -> NodeId {
        let type_of = |module: &Module, at: u32| module[module.operands[list.start + at]].ty;
        let (first, last) = match list.len {
            0 => (Type::Void, Type::Void),
            count => (type_of(&self.module, 0), type_of(&self.module, count - 1)),
        };
        let Some(way) = way(builtin, first, last) else {
            let arguments = self.module[list].to_vec();
            return self.special(builtin, &arguments, result);
        };
        let mut arguments = self.values(list);
        match (builtin, first.scalar(), last.scalar()) {
            (Builtin::Equal | Builtin::NotEqual, ..)
                if self.tests_for_nan(self.module[list][0], self.module[list][1]) =>
            {
                arguments[0] = self.exact(arguments[0]);
            }
            (Builtin::Demote | Builtin::HelperInvocation, ..) => {
                self.require(MetalVersion::V2_3, &format!("`{}`", builtin.name()));
            }
            (Builtin::Ldexp, _, Some(Scalar::I16)) => {
                arguments[1] = self.construct(last.with_scalar(Scalar::I32), &[arguments[1]]);
            }
            (Builtin::Refract, Some(Scalar::F16), Some(Scalar::F32)) => {
                arguments[2] = self.code.call("half", &[arguments[2]]);
            }
            _ => {}
        }
        let mut at = 0;
        while at < list.len {
            if builtin.is_output(at) {
                self.count_store(self.module.operands[list.start + at]);
            } else if matches!(way, Way::Library(_) | Way::Helper(_)) {
                arguments[at as usize] = self.widen(arguments[at as usize], type_of(&self.module, at), result);
            }
            at += 1;
        }
        match way {
            Way::Library(function) => self.code.call(function, &arguments),
            Way::Helper(helper) => self.call_helper(helper, first, &arguments),
            Way::Pattern(pattern) => {
                arguments.push(self.type_node(result));
                self.code.pattern(pattern, &arguments)
            }
            Way::Operator(op) => self.code.binary(op, arguments[0], arguments[1]),
        }
    }

    /// The functions that take more than a row.
    fn special(&mut self, builtin: Builtin, arguments: &[ExprId], result: Type) -> NodeId {
        use Builtin::*;
        if let Some((order, usual)) = Order::of_call(&self.module, builtin, arguments) {
            return self.scoped(builtin, order, &arguments[..usual], result);
        } else if let Some(order) = Order::of_fence(builtin) {
            return self.fence(builtin, order);
        } else if let Some(waiting) = Scope::waiting_at(builtin) {
            return self.barrier(waiting);
        } else if let Some(&first) = arguments.first()
            && let Type::Image(_) = self.module[first].ty
        {
            return self.image_function(builtin, arguments, result);
        }
        match builtin {
            IsNan | IsInf => self.classify(builtin, arguments[0]),
            Atomic(op) => self.atomic(Access::Modify(op), arguments),
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => self.interpolate(builtin, arguments),
            // In Metal any index may differ between invocations.
            Optional(crate::ir::Optional::NonUniform) => self.value(arguments[0]),
            Subgroup(function) => self.subgroup(function, &builtin.name(), arguments),
            AnyInvocation => self.subgroup(crate::ir::Subgroup::Any, &builtin.name(), arguments),
            AllInvocations => self.subgroup(crate::ir::Subgroup::All, &builtin.name(), arguments),
            AllInvocationsEqual => self.subgroup(crate::ir::Subgroup::AllEqual, &builtin.name(), arguments),
            MatrixCompMult | OuterProduct => {
                let (left, right) = (self.module[arguments[0]].ty, self.module[arguments[1]].ty);
                let function = match builtin {
                    OuterProduct => self.outer_product(left, right, result),
                    _ => self.by_column(BinaryOp::Multiply, left, right),
                };
                let arguments = [self.value(arguments[0]), self.value(arguments[1])];
                self.code.call(function, &arguments)
            }
            _ => self.untranslated(builtin),
        }
    }

    /// A function with a scope and semantics. `usual` are the arguments before them.
    fn scoped(&mut self, builtin: Builtin, order: Order, usual: &[ExprId], result: Type) -> NodeId {
        let call = match builtin {
            Builtin::Optional(Optional::MemoryBarrier) => return self.fence(builtin, order),
            Builtin::Optional(Optional::ControlBarrier) => {
                return self.control_barrier(builtin, Scope::of(&self.module, usual[0]), order);
            }
            Builtin::Optional(Optional::Atomic(access)) => self.atomic(access, usual),
            _ => self.image_function(builtin, usual, result),
        };
        self.ordered(builtin, call, result, order)
    }

    fn image_function(&mut self, builtin: Builtin, arguments: &[ExprId], result: Type) -> NodeId {
        use Builtin::*;
        let Some(texture) = self.texture(arguments[0]) else {
            return self.unexpected("a texture that is no part of a global");
        };
        match builtin {
            Texture(function) => self.lookup(texture, function, arguments),
            TextureSize | ImageSize => self.size(texture, arguments.get(1).copied(), result),
            TextureQueryLod => self.query_lod(texture, arguments),
            TextureQueryLevels => self.count(texture, "get_num_mip_levels"),
            TextureSamples | ImageSamples => self.count(texture, "get_num_samples"),
            ImageLoad | ImageStore => self.image_access(texture, builtin == ImageStore, arguments),
            ImageAtomic(op) => self.image_atomic(texture, Access::Modify(op), arguments),
            Optional(crate::ir::Optional::ImageAtomic(access)) => self.image_atomic(texture, access, arguments),
            SubpassLoad => self.subpass_load(texture, arguments),
            _ => self.untranslated(builtin),
        }
    }

    fn untranslated(&mut self, builtin: Builtin) -> NodeId {
        self.refuse(format!("`{}` cannot be translated to MSL", builtin.name()));
        self.code.word("")
    }
}
