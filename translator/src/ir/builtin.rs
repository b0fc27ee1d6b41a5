//! Built-in functions.

use super::{Optional, Subgroup, TextureAccess, TextureFunction};

/// What a value depends on besides its operands, and so how far its evaluation may be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing: it may be evaluated wherever its operands are known.
    Constant,
    /// It may not be moved across a write.
    ReadsMemory,
    /// It may read memory, and takes values from neighbouring invocations: it must also stay in its control flow.
    NeedsNeighbours,
    /// It writes something or must keep its place, and so is a statement of its own. Subgroup functions are such.
    HasEffects,
}

macro_rules! builtins {
    (pure { $($pure:ident $pure_name:literal)* } effects { $($effect:ident $effect_name:literal)* }) => {
        /// A built-in function. `Atan2` is `atan` with two arguments, `MixSelect` is `mix` by a `bool`, and `Demote`
        /// is the statement of that name. `Bitcast` gives the same bits as another type, as `pack32` does; a buffer
        /// reference has 64. Older names, such as `texture2D`, are held as today's function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($pure,)*
            $($effect,)*
            /// A function that reads texels through a sampler.
            Texture(TextureFunction),
            /// `atomicAdd` and its kin, on a buffer or shared variable.
            Atomic(AtomicOp),
            /// `imageAtomicAdd` and its kin.
            ImageAtomic(AtomicOp),
            /// `atomicCounterAdd` and its kin.
            CounterAtomic(AtomicOp),
            Subgroup(Subgroup),
            Optional(Optional),
        }

        impl Builtin {
            /// Appends the function's name in GLSL 4.60.
            pub fn write_name(self, text: &mut String) {
                match self {
                    $(Self::$pure => text.push_str($pure_name),)*
                    $(Self::$effect => text.push_str($effect_name),)*
                    Self::Texture(function) => function.write_name(text),
                    Self::Atomic(op) => text.extend(["atomic", op.suffix()]),
                    Self::ImageAtomic(op) => text.extend(["imageAtomic", op.suffix()]),
                    Self::CounterAtomic(op) => text.extend(["atomicCounter", op.suffix()]),
                    Self::Subgroup(function) => function.write_name(text),
                    Self::Optional(function) => function.write_name(text),
                }
            }

            pub const fn effect(self) -> Effect {
                match self {
                    $(Self::$effect)|* | Self::Subgroup(_) => Effect::HasEffects,
                    Self::Atomic(_) | Self::ImageAtomic(_) | Self::CounterAtomic(_) => Effect::HasEffects,
                    Self::Texture(function) => function.effect(),
                    Self::Optional(function) => function.effect(),
                    _ if self.takes_derivatives() => Effect::NeedsNeighbours,
                    Self::ImageLoad | Self::SubpassLoad | Self::PlaneLoad | Self::AtomicCounter | Self::Ftransform
                    | Self::InterpolateAtCentroid | Self::InterpolateAtSample | Self::InterpolateAtOffset => {
                        Effect::ReadsMemory
                    }
                    _ => Effect::Constant,
                }
            }
        }
    };
}

builtins! {
    pure {
        Radians "radians" Degrees "degrees" Sin "sin" Cos "cos" Tan "tan" Asin "asin" Acos "acos" Atan "atan"
        Atan2 "atan" Sinh "sinh" Cosh "cosh" Tanh "tanh" Asinh "asinh" Acosh "acosh" Atanh "atanh" Pow "pow"
        Exp "exp" Log "log" Exp2 "exp2" Log2 "log2" Sqrt "sqrt" InverseSqrt "inversesqrt"
        Abs "abs" Sign "sign" Floor "floor" Trunc "trunc" Round "round" RoundEven "roundEven" Ceil "ceil"
        Fract "fract" Mod "mod" Min "min" Max "max" Clamp "clamp" Mix "mix" MixSelect "mix" Step "step"
        SmoothStep "smoothstep" IsNan "isnan" IsInf "isinf" Fma "fma" Ldexp "ldexp"
        FloatBitsToInt "floatBitsToInt" FloatBitsToUint "floatBitsToUint" IntBitsToFloat "intBitsToFloat"
        UintBitsToFloat "uintBitsToFloat"
        PackUnorm2x16 "packUnorm2x16" PackSnorm2x16 "packSnorm2x16" PackUnorm4x8 "packUnorm4x8"
        PackSnorm4x8 "packSnorm4x8" PackHalf2x16 "packHalf2x16" PackDouble2x32 "packDouble2x32"
        UnpackUnorm2x16 "unpackUnorm2x16" UnpackSnorm2x16 "unpackSnorm2x16" UnpackUnorm4x8 "unpackUnorm4x8"
        UnpackSnorm4x8 "unpackSnorm4x8" UnpackHalf2x16 "unpackHalf2x16" UnpackDouble2x32 "unpackDouble2x32"
        Length "length" Distance "distance" Dot "dot" Cross "cross" Normalize "normalize" FaceForward "faceforward"
        Reflect "reflect" Refract "refract"
        MatrixCompMult "matrixCompMult" OuterProduct "outerProduct" Transpose "transpose" Determinant "determinant"
        Inverse "inverse"
        LessThan "lessThan" LessThanEqual "lessThanEqual" GreaterThan "greaterThan"
        GreaterThanEqual "greaterThanEqual" Equal "equal" NotEqual "notEqual" Any "any" All "all" Not "not"
        BitfieldExtract "bitfieldExtract" BitfieldInsert "bitfieldInsert" BitfieldReverse "bitfieldReverse"
        BitCount "bitCount" FindLsb "findLSB" FindMsb "findMSB"
        TextureSize "textureSize" TextureQueryLod "textureQueryLod" TextureQueryLevels "textureQueryLevels"
        TextureSamples "textureSamples" ImageSize "imageSize" ImageSamples "imageSamples" ImageLoad "imageLoad"
        SubpassLoad "subpassLoad" PlaneLoad "pixelLocalLoadANGLE" AtomicCounter "atomicCounter"
        Dfdx "dFdx" Dfdy "dFdy" Fwidth "fwidth" DfdxFine "dFdxFine" DfdyFine "dFdyFine" FwidthFine "fwidthFine"
        DfdxCoarse "dFdxCoarse" DfdyCoarse "dFdyCoarse" FwidthCoarse "fwidthCoarse"
        InterpolateAtCentroid "interpolateAtCentroid" InterpolateAtSample "interpolateAtSample"
        InterpolateAtOffset "interpolateAtOffset" Ftransform "ftransform" Bitcast "bitcast"
    }
    effects {
        Modf "modf" Frexp "frexp" UaddCarry "uaddCarry" UsubBorrow "usubBorrow" UmulExtended "umulExtended"
        ImulExtended "imulExtended" ImageStore "imageStore" AtomicCounterIncrement "atomicCounterIncrement"
        AtomicCounterDecrement "atomicCounterDecrement"
        Barrier "barrier" MemoryBarrier "memoryBarrier" MemoryBarrierAtomicCounter "memoryBarrierAtomicCounter"
        MemoryBarrierBuffer "memoryBarrierBuffer" MemoryBarrierShared "memoryBarrierShared"
        MemoryBarrierImage "memoryBarrierImage" GroupMemoryBarrier "groupMemoryBarrier"
        EmitVertex "EmitVertex" EndPrimitive "EndPrimitive" EmitStreamVertex "EmitStreamVertex"
        EndStreamPrimitive "EndStreamPrimitive" AnyInvocation "anyInvocation" AllInvocations "allInvocations"
        AllInvocationsEqual "allInvocationsEqual"
        BeginInterlock "beginInvocationInterlockARB" EndInterlock "endInvocationInterlockARB" Demote "demote"
        HelperInvocation "helperInvocationEXT" PlaneStore "pixelLocalStoreANGLE"
    }
}

impl Builtin {
    /// The function's name in GLSL 4.60.
    pub fn name(self) -> String {
        let mut name = String::new();
        self.write_name(&mut name);
        name
    }

    pub const fn has_effects(self) -> bool {
        matches!(self.effect(), Effect::HasEffects)
    }

    /// Whether the result depends on the neighbouring invocations, in a stage that has them.
    pub const fn takes_derivatives(self) -> bool {
        use Builtin::*;
        match self {
            Texture(function)
            | Optional(self::Optional::Clamped(function) | self::Optional::Sparse { function, .. }) => {
                matches!(function.access, TextureAccess::Sample)
            }
            Dfdx | Dfdy | Fwidth | DfdxFine | DfdyFine | FwidthFine | DfdxCoarse | DfdyCoarse | FwidthCoarse => true,
            _ => matches!(self, TextureQueryLod),
        }
    }

    /// Whether the parameter at `position` is an `out` parameter.
    pub const fn is_output(self, position: u32) -> bool {
        match self {
            Self::Modf | Self::Frexp => position == 1,
            Self::UaddCarry | Self::UsubBorrow | Self::UmulExtended | Self::ImulExtended => position >= 2,
            Self::Optional(function) => function.is_output(position),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    /// Of atomic counters only.
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompSwap,
}

impl AtomicOp {
    pub(super) const fn suffix(self) -> &'static str {
        match self {
            Self::Add => "Add",
            Self::Subtract => "Subtract",
            Self::Min => "Min",
            Self::Max => "Max",
            Self::And => "And",
            Self::Or => "Or",
            Self::Xor => "Xor",
            Self::Exchange => "Exchange",
            Self::CompSwap => "CompSwap",
        }
    }
}
