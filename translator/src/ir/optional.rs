//! The built-in functions of subgroups, and those of Vulkan's other extensions.

use super::{AtomicOp, Effect, TextureFunction};
use crate::base::names::Name;

macro_rules! functions {
    (
        $(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident $spelling:literal)* }
        { $($rest:tt)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$own])* $variant,)*
            $($rest)*
        }

        impl $name {
            const fn plain_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

functions! {
    /// A function of `GL_KHR_shader_subgroup`, with the arguments that it has there. Each call keeps its place.
    Subgroup {
        Elect "Elect" Barrier "Barrier" MemoryBarrier "MemoryBarrier" MemoryBarrierBuffer "MemoryBarrierBuffer"
        MemoryBarrierShared "MemoryBarrierShared" MemoryBarrierImage "MemoryBarrierImage"
        All "All" Any "Any" AllEqual "AllEqual"
        /// The invocation need not be a constant, here and in `QuadBroadcast`.
        Broadcast "Broadcast"
        BroadcastFirst "BroadcastFirst" Ballot "Ballot" InverseBallot "InverseBallot"
        BallotBitExtract "BallotBitExtract" BallotBitCount "BallotBitCount"
        BallotInclusiveBitCount "BallotInclusiveBitCount" BallotExclusiveBitCount "BallotExclusiveBitCount"
        BallotFindLsb "BallotFindLSB" BallotFindMsb "BallotFindMSB"
        Shuffle "Shuffle" ShuffleXor "ShuffleXor" ShuffleUp "ShuffleUp" ShuffleDown "ShuffleDown"
        Rotate "Rotate" ClusteredRotate "ClusteredRotate"
        QuadBroadcast "QuadBroadcast" QuadSwapHorizontal "QuadSwapHorizontal" QuadSwapVertical "QuadSwapVertical"
        QuadSwapDiagonal "QuadSwapDiagonal" QuadAll "QuadAll" QuadAny "QuadAny"
    } {
        Arithmetic(Reduction, Scan),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// The invocations whose values go into a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    Whole,
    Inclusive,
    Exclusive,
    Clustered,
}

impl Subgroup {
    pub fn write_name(self, text: &mut String) {
        text.push_str("subgroup");
        match self {
            Self::Arithmetic(op, Scan::Whole) => text.push_str(&format!("{op:?}")),
            Self::Arithmetic(op, scan) => text.push_str(&format!("{scan:?}{op:?}")),
            _ => text.push_str(self.plain_name()),
        }
    }
}

functions! {
    /// A function of an optional feature of devices, which a target lacks unless it says otherwise.
    /// Its arguments are those in GLSL, unless said otherwise.
    ///
    /// A scope or a set of semantics is a constant `int`, with the value that SPIR-V gives it.
    Optional {
        /// Gives its operand. An index that may differ between invocations has this at its top.
        NonUniform "nonuniformEXT"
        /// Zero of any type, where a constant cannot hold it. It may be the `init` of a global.
        Null "{}"
        /// With a third argument, this and `PackedDot` add to it and saturate.
        IntegerDot "dotEXT"
        PackedDot "dotPacked4x8EXT"
        /// This and `RealtimeClock` give a `uvec2` or a `uint64_t`.
        Clock "clockARB"
        RealtimeClock "clockRealtimeEXT"
        ControlBarrier "controlBarrier"
        /// Takes a scope, storage semantics and semantics.
        MemoryBarrier "memoryBarrier"
        /// Takes the `out` texel, then the arguments of `imageLoad`.
        SparseImageLoad "sparseImageLoadARB"
        TexelsResident "sparseTexelsResidentARB"
        SetMeshOutputs "SetMeshOutputsEXT"
        /// Ends the invocation, as `IgnoreIntersection` and `TerminateRay` do. Statements may follow it.
        EmitMeshTasks "EmitMeshTasksEXT"
        /// The last argument is the payload's variable itself, here and in `ExecuteCallable`.
        TraceRay "traceRayEXT"
        ExecuteCallable "executeCallableEXT" ReportIntersection "reportIntersectionEXT"
        IgnoreIntersection "ignoreIntersectionEXT" TerminateRay "terminateRayEXT"
        /// From a `uint64_t` or a `uvec2`.
        AccelerationStructure "accelerationStructureEXT"
        QueryInitialize "rayQueryInitializeEXT" QueryProceed "rayQueryProceedEXT" QueryTerminate "rayQueryTerminateEXT"
        QueryGenerate "rayQueryGenerateIntersectionEXT" QueryConfirm "rayQueryConfirmIntersectionEXT"
        QueryTmin "rayQueryGetRayTMinEXT" QueryFlags "rayQueryGetRayFlagsEXT"
        QueryWorldOrigin "rayQueryGetWorldRayOriginEXT" QueryWorldDirection "rayQueryGetWorldRayDirectionEXT"
        QueryBoxOpaque "rayQueryGetIntersectionCandidateAABBOpaqueEXT"
        QueryType "rayQueryGetIntersectionTypeEXT" QueryT "rayQueryGetIntersectionTEXT"
        QueryCustomIndex "rayQueryGetIntersectionInstanceCustomIndexEXT"
        QueryInstanceId "rayQueryGetIntersectionInstanceIdEXT"
        QueryRecordOffset "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT"
        QueryGeometryIndex "rayQueryGetIntersectionGeometryIndexEXT"
        QueryPrimitiveIndex "rayQueryGetIntersectionPrimitiveIndexEXT"
        QueryBarycentrics "rayQueryGetIntersectionBarycentricsEXT" QueryFrontFace "rayQueryGetIntersectionFrontFaceEXT"
        QueryObjectOrigin "rayQueryGetIntersectionObjectRayOriginEXT"
        QueryObjectDirection "rayQueryGetIntersectionObjectRayDirectionEXT"
        QueryObjectToWorld "rayQueryGetIntersectionObjectToWorldEXT"
        QueryWorldToObject "rayQueryGetIntersectionWorldToObjectEXT"
        QueryVertexPositions "rayQueryGetIntersectionTriangleVertexPositionsEXT"
        /// Takes the place of the first element, the `out` matrix, the stride and the layout.
        CooperativeLoad "coopMatLoad"
        /// Takes the place of the first element, the matrix, the stride and the layout.
        CooperativeStore "coopMatStore"
        CooperativeMulAdd "coopMatMulAdd"
        /// The `int` number of components that each invocation holds. Only the operand's type counts.
        CooperativeLength "length"
    } {
        /// An atomic function with a scope, storage semantics and semantics after its usual arguments. `CompSwap` has
        /// the last two twice. On an image, the usual arguments are those of `imageAtomicAdd`.
        Atomic(Access),
        ImageAtomic(Access),
        /// Takes the lowest level, then the arguments of the function.
        Clamped(TextureFunction),
        /// Takes the `out` texel, then the lowest level if `clamps`, then the arguments of the function.
        Sparse { function: TextureFunction, clamps: bool },
        /// Holds the format. Takes the values.
        DebugPrintf(Name),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Load,
    Store,
    Modify(AtomicOp),
}

impl Optional {
    pub fn write_name(self, text: &mut String) {
        let suffix = |access: Access| match access {
            Access::Load => "Load",
            Access::Store => "Store",
            Access::Modify(op) => op.suffix(),
        };
        match self {
            Self::Atomic(access) => text.extend(["atomic", suffix(access)]),
            Self::ImageAtomic(access) => text.extend(["imageAtomic", suffix(access)]),
            Self::Clamped(function) => {
                function.write_name(text);
                text.push_str("ClampARB");
            }
            Self::Sparse { function, clamps } => {
                let start = text.len();
                function.write_name(text);
                text.replace_range(start..=start, "sparseT");
                text.push_str(if clamps { "ClampARB" } else { "ARB" });
            }
            Self::DebugPrintf(_) => text.push_str("debugPrintfEXT"),
            _ => text.push_str(self.plain_name()),
        }
    }

    pub const fn effect(self) -> Effect {
        use Optional::*;
        match self {
            NonUniform | Null | IntegerDot | PackedDot | TexelsResident | AccelerationStructure | CooperativeLength => {
                Effect::Constant
            }
            Clamped(function) => function.effect(),
            _ => Effect::HasEffects,
        }
    }

    pub const fn is_output(self, position: u32) -> bool {
        match self {
            Self::Sparse { .. } | Self::SparseImageLoad => position == 0,
            Self::CooperativeLoad => position == 1,
            Self::QueryVertexPositions => position == 2,
            _ => false,
        }
    }
}
