//! Code that only SPIR-V can say, written by hand, keeps its meaning.

use shadebake_tests::{Job, Options, Target};

use crate::{TEXTS, assembled, first};

/// A kernel with the storage block `Out`. `%put` appends an `int` to it, and `%zero` is 0, though no compiler knows.
fn kernel(annotations: &str, declarations: &str, code: &str) -> Job {
    let numbers = String::from_iter((-9..=12).map(|value: i32| {
        format!("%{}{} = OpConstant %int {value}\n", if value < 0 { "m" } else { "i" }, value.abs())
    }));
    assembled(&format!(
        r#"OpCapability Shader
        %std = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %out %count
        OpExecutionMode %main LocalSize 1 1 1
        %file = OpString "kernel.hlsl"
        OpName %Out "Out"
        OpDecorate %Out Block  OpMemberDecorate %Out 0 Offset 0  OpDecorate %ints ArrayStride 4
        OpDecorate %out DescriptorSet 0  OpDecorate %out Binding 0
        {annotations}
        %void = OpTypeVoid  %bool = OpTypeBool  %int = OpTypeInt 32 1  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
        {numbers}
        %ints = OpTypeRuntimeArray %int  %Out = OpTypeStruct %ints
        %p_Out = OpTypePointer StorageBuffer %Out  %p_int = OpTypePointer StorageBuffer %int
        %out = OpVariable %p_Out StorageBuffer
        %p_own = OpTypePointer Private %int  %count = OpVariable %p_own Private %i0
        %action = OpTypeFunction %void  %taker = OpTypeFunction %void %int
        {declarations}
        %put = OpFunction %void None %taker  %value = OpFunctionParameter %int  %put_start = OpLabel
        %at = OpLoad %int %count  %place = OpAccessChain %p_int %out %i0 %at  OpStore %place %value
        %after = OpIAdd %int %at %i1  OpStore %count %after  OpReturn  OpFunctionEnd
        %main = OpFunction %void None %action  %start = OpLabel
        %spare = OpAccessChain %p_int %out %i0 %i12  %zero = OpLoad %int %spare
        {}
        OpReturn  OpFunctionEnd"#,
        code.split("put(").enumerate().fold(String::new(), |text, (at, part)| match at {
            0 => part.into(),
            _ => format!("{text} %call{at} = OpFunctionCall %void %put {}", part.replacen(')', "", 1)),
        })
    ))
}

/// The module's own words give the values too, so the test itself is right.
#[track_caller]
fn check(job: Job, wanted: &[i32]) {
    job.expect_ints(&[&[Target::Spirv], TEXTS].concat(), wanted);
    job.options(Options::new().robust(true)).expect_ints(&[Target::Spirv], wanted);
}

#[test]
fn phis_change_at_once_through_copies_too() {
    let code = "OpBranch %head
        %head = OpLabel
        %a = OpPhi %int %i1 %start %old_b %head   %b = OpPhi %int %i2 %start %old_a %head
        %n = OpPhi %int %zero %start %next %head
        %old_a = OpCopyObject %int %a  %old_b = OpCopyObject %int %b
        %next = OpIAdd %int %n %i1  %more = OpSLessThan %bool %next %i2
        OpLoopMerge %end %head None  OpBranchConditional %more %head %end
        %end = OpLabel  put(%a) put(%b)";
    check(kernel("", "", code), &[2, 1]);
}

/// The loop has a `continue` until its condition is folded.
#[test]
fn a_loop_keeps_its_step_when_its_continue_never_runs() {
    let test = "%done = OpSGreaterThanEqual %bool %n %i2  OpBranchConditional %done %end %on  %on = OpLabel";
    let skip = "%never = OpIEqual %bool %i1 %i2  OpBranchConditional %never %step %more  %more = OpLabel  put(%n)";
    for (parts, wanted) in [([skip, test], &[0, 1, 2, 2][..]), ([test, skip], &[0, 1, 2, 0])] {
        let code = format!(
            "OpBranch %head
            %head = OpLabel  %n = OpPhi %int %zero %start %next %step  OpLoopMerge %end %step None  OpBranch %body
            %body = OpLabel  {}  OpBranch %step
            %step = OpLabel  %next = OpIAdd %int %n %i1  OpBranch %head
            %end = OpLabel  %last = OpPhi %int %n {}  put(%last)",
            parts.join("  "),
            if parts[0] == test { "%body" } else { "%more" }
        );
        check(kernel("", "", &code), wanted);
    }
}

#[test]
fn phis_change_all_at_once() {
    let code = "OpBranch %head
        %head = OpLabel
        %a = OpPhi %int %i1 %start %b %head   %b = OpPhi %int %i2 %start %a %head
        %n = OpPhi %int %zero %start %next %head
        put(%a)  %next = OpIAdd %int %n %i1  %more = OpSLessThan %bool %next %i3
        OpLoopMerge %end %head None  OpBranchConditional %more %head %end
        %end = OpLabel  put(%a) put(%b) put(%n)";
    check(kernel("", "", code), &[1, 2, 1, 1, 2, 2]);
}

#[test]
fn a_switch_falls_through_and_leaves_its_loop() {
    let code = "OpBranch %head
        %head = OpLabel  %n = OpPhi %int %zero %start %next %step
        %more = OpSLessThan %bool %n %i9  OpLoopMerge %end %step None  OpBranchConditional %more %body %end
        %body = OpLabel  OpSelectionMerge %join None  OpSwitch %n %other 1 %one 0 %nought 2 %skip 4 %leave
        %skip = OpLabel  OpBranch %step
        %leave = OpLabel  OpBranch %end
        %one = OpLabel  put(%i10)  OpBranch %nought
        %nought = OpLabel  %from = OpPhi %int %i5 %body %i6 %one  put(%from)  OpBranch %join
        %other = OpLabel  put(%i7)  OpBranch %join
        %join = OpLabel  put(%n)  OpBranch %step
        %step = OpLabel  %next = OpIAdd %int %n %i1  OpBranch %head
        %end = OpLabel  %why = OpPhi %int %m1 %head %n %leave  put(%why)";
    check(kernel("", "", code), &[5, 0, 10, 6, 1, 7, 3, 4]);
}

#[test]
fn a_continue_construct_may_branch_and_end_the_loop() {
    let code = "OpBranch %head
        %head = OpLabel  %n = OpPhi %int %zero %start %next %last  OpLoopMerge %end %step None  OpBranch %body
        %body = OpLabel  %twice = OpIMul %int %n %i2  %skips = OpIEqual %bool %n %i1
        OpSelectionMerge %rest None  OpBranchConditional %skips %step %rest
        %rest = OpLabel  put(%n)  OpBranch %step
        %step = OpLabel  %is_two = OpIEqual %bool %n %i2  OpSelectionMerge %last None  OpBranchConditional %is_two %extra %last
        %extra = OpLabel  put(%twice)  OpBranch %last
        %last = OpLabel  %next = OpIAdd %int %n %i1  %done = OpSGreaterThan %bool %next %i3  OpBranchConditional %done %end %head
        %end = OpLabel  put(%n) put(%twice)";
    check(kernel("", "", code), &[0, 2, 4, 3, 3, 6]);
}

#[test]
fn a_load_keeps_the_value_that_it_met() {
    let code = "%before = OpLoad %int %count  put(%i9)  %between = OpLoad %int %count  put(%before) put(%between)";
    check(kernel("", "", code), &[9, 0, 1]);
}

#[test]
fn the_instruction_gives_an_integer_its_sign() {
    let code = "%low = OpIAdd %int %zero %m8  %bits = OpBitcast %uint %low
        %a = OpShiftRightLogical %int %low %i12  %b = OpShiftRightArithmetic %uint %bits %i1  %c = OpBitcast %int %b
        %less = OpULessThan %bool %low %i1  %d = OpSelect %int %less %i1 %i2
        %e = OpExtInst %int %std UMin %low %i3  %f = OpSDiv %int %bits %i2
        put(%a) put(%c) put(%d) put(%e) put(%f)";
    check(kernel("", "", code), &[0xf_ffff, -4, 2, 3, -4]);
}

#[test]
fn remainders_take_the_sign_that_spirv_gives_them() {
    let code = "%low = OpIAdd %int %zero %m7  %a = OpSMod %int %low %i3  %b = OpSRem %int %low %i3
        %x = OpConvertSToF %float %low  %y = OpConvertSToF %float %i3
        %r = OpFRem %float %x %y  %m = OpFMod %float %x %y  %c = OpConvertFToS %int %r  %d = OpConvertFToS %int %m
        put(%a) put(%b) put(%c) put(%d)";
    kernel("", "", code).expect_ints(TEXTS, &[2, -1, -1, 2]);
}

#[test]
fn specialization_constants_follow_their_operations() {
    let declarations = "%pair = OpTypeVector %int 2  %n = OpSpecConstant %int 3
        %both = OpSpecConstantComposite %pair %n %i5  %turned = OpSpecConstantOp %pair VectorShuffle %both %both 1 2
        %sum = OpSpecConstantOp %pair IAdd %both %turned  %x = OpSpecConstantOp %int CompositeExtract %sum 0
        %big = OpSpecConstantOp %bool SGreaterThan %n %i4  %y = OpSpecConstantOp %int Select %big %i1 %i2";
    let job = kernel("OpDecorate %n SpecId 7", declarations, "put(%x) put(%y)");
    check(job.clone(), &[8, 2]);
    job.constant("7", 6).expect_ints(&[Target::Glsl450, Target::Msl], &[11, 1]);
}

#[test]
fn a_logical_copy_changes_the_layout() {
    let annotations = "OpDecorate %In Block  OpMemberDecorate %In 0 Offset 0  OpDecorate %wide ArrayStride 16
        OpMemberDecorate %Laid 0 Offset 4  OpMemberDecorate %Laid 1 Offset 16
        OpDecorate %in DescriptorSet 0  OpDecorate %in Binding 1  OpMemberDecorate %In 1 Offset 48";
    let declarations = "%wide = OpTypeArray %int %i2  %tight = OpTypeArray %int %i2
        %Laid = OpTypeStruct %int %wide  %Plain = OpTypeStruct %int %tight  %In = OpTypeStruct %Laid %int
        %p_In = OpTypePointer Uniform %In  %in = OpVariable %p_In Uniform";
    let code = "%all = OpLoad %In %in  %laid = OpCompositeExtract %Laid %all 0  %plain = OpCopyLogical %Plain %laid
        %changed = OpCompositeInsert %Plain %i9 %plain 1 0
        %a = OpCompositeExtract %int %changed 0  %b = OpCompositeExtract %int %changed 1 0
        %c = OpCompositeExtract %int %changed 1 1  %d = OpCompositeExtract %int %plain 1 0
        put(%a) put(%b) put(%c) put(%d)";
    let job = kernel(annotations, declarations, code);
    job.buffer("set0_binding1", 0..16i32).expect_ints(&[Target::Msl, Target::Wgsl], &[1, 9, 8, 4]);
}

#[test]
fn an_invalid_instruction_is_named_with_its_line() {
    let job = kernel("", "%half = OpConstant %float 0.5", "OpLine %file 12 3  %sum = OpIAdd %int %zero %half");
    let errors = job.translate(Target::Spirv).unwrap_err();
    let (code, _, _, message) = first(&errors);
    assert_eq!(code, "invalid_spirv");
    assert!(message.contains("cannot be a `float`, at `%") && message.contains("= OpIAdd"), "{message}");
    assert!(message.ends_with("(kernel.hlsl:12)"), "{message}");

    for (code, words) in [
        ("OpBranch %again  %again = OpLabel  OpBranch %again  %never = OpLabel", "no merge instruction allows"),
        ("%self = OpFunctionCall %void %main", "cannot be called"),
        ("OpKill  %never = OpLabel", "only a fragment shader"),
        ("%early = OpIAdd %int %late %i1  %late = OpIAdd %int %i1 %i1", "is not a value here"),
    ] {
        let errors = kernel("", "", code).translate(Target::Msl).unwrap_err();
        assert!(first(&errors).3.contains(words), "{errors}");
    }
}

#[test]
fn members_that_overlap_are_refused() {
    let annotations = |offset: u32| {
        format!(
            "OpDecorate %Pair Block  OpDecorate %pair DescriptorSet 0  OpDecorate %pair Binding 1
            OpDecorate %two ArrayStride 16  OpMemberDecorate %Pair 0 Offset 0  OpMemberDecorate %Pair 1 Offset {offset}"
        )
    };
    let declarations = "%two = OpTypeArray %int %i2  %Pair = OpTypeStruct %two %int
        %p_Pair = OpTypePointer Uniform %Pair  %pair = OpVariable %p_Pair Uniform";
    kernel(&annotations(20), declarations, "").translate(Target::Spirv).unwrap();
    let errors = kernel(&annotations(16), declarations, "").translate(Target::Spirv).unwrap_err();
    assert!(first(&errors).3.contains("overlap"), "{errors}");

    let matrix = declarations.replace("OpTypeArray %int %i2", "OpTypeMatrix %column 2");
    let annotations = annotations(20).replace("OpDecorate %two ArrayStride", "OpMemberDecorate %Pair 0 MatrixStride");
    let job = kernel(&annotations, &format!("%column = OpTypeVector %float 2  {matrix}"), "");
    let errors = job.translate(Target::Spirv).unwrap_err();
    assert!(first(&errors).3.contains("overlap"), "{errors}");
}

#[test]
fn a_member_that_is_read_is_not_writeonly() {
    let job = kernel("OpMemberDecorate %Out 0 NonReadable", "", "%sum = OpIAdd %int %zero %i7  put(%sum)");
    job.expect_ints(TEXTS, &[7]);
}

#[test]
fn resources_without_names_may_share_a_binding() {
    let job = kernel(
        "OpDecorate %A Block  OpMemberDecorate %A 0 Offset 0  OpDecorate %a DescriptorSet 0  OpDecorate %a Binding 1
        OpDecorate %B Block  OpMemberDecorate %B 0 Offset 0  OpDecorate %b DescriptorSet 0  OpDecorate %b Binding 1",
        "%A = OpTypeStruct %int  %p_A = OpTypePointer StorageBuffer %A  %a = OpVariable %p_A StorageBuffer
        %B = OpTypeStruct %uint  %p_B = OpTypePointer StorageBuffer %B  %b = OpVariable %p_B StorageBuffer",
        "",
    );
    job.validate(Target::Glsl450).unwrap();
}

#[test]
fn structs_and_blocks_of_one_name_stay_apart() {
    let job = kernel(
        r#"OpName %One "S"  OpName %Two "S"  OpName %In "Out"
        OpMemberDecorate %One 0 Offset 0  OpMemberDecorate %Two 0 Offset 0  OpMemberDecorate %Two 1 Offset 4
        OpDecorate %In Block  OpMemberDecorate %In 0 Offset 0  OpMemberDecorate %In 1 Offset 4
        OpDecorate %in DescriptorSet 0  OpDecorate %in Binding 1"#,
        "%One = OpTypeStruct %int  %Two = OpTypeStruct %int %int  %In = OpTypeStruct %One %Two
        %p_In = OpTypePointer StorageBuffer %In  %in = OpVariable %p_In StorageBuffer",
        "%all = OpLoad %In %in  %one = OpCompositeExtract %One %all 0  %two = OpCompositeExtract %Two %all 1
        %a = OpCompositeExtract %int %one 0  %b = OpCompositeExtract %int %two 1  put(%a) put(%b)",
    );
    let program = job.translate(Target::Spirv).unwrap();
    let name = program.reflection().resources()[1].name();
    job.buffer(name, [5, 6, 7_i32]).expect_ints(&[Target::Glsl450, Target::Hlsl60], &[5, 7]);
}

#[test]
fn a_work_group_past_the_limit_only_passes_through() {
    let job = kernel(
        "OpDecorate %size BuiltIn WorkgroupSize",
        "%huge = OpConstant %uint 4000000000  %uint3 = OpTypeVector %uint 3
        %size = OpConstantComposite %uint3 %huge %huge %huge",
        "",
    );
    job.translate(Target::Spirv).unwrap();
    for target in [Target::Glsl450, Target::Wgsl, Target::Hlsl60] {
        assert_eq!(first(&job.translate(target).unwrap_err()).0, "limit");
    }
}

#[test]
fn a_resource_has_a_binding_that_every_target_can_count_to() {
    let job = kernel(
        "OpDecorate %s DescriptorSet 0  OpDecorate %s Binding 4294967295",
        "%S = OpTypeSampler  %p_S = OpTypePointer UniformConstant %S  %s = OpVariable %p_S UniformConstant",
        "",
    );
    let errors = job.translate(Target::Glsl450).unwrap_err();
    assert!(first(&errors).3.contains("a binding past the limit"), "{errors}");
}

#[test]
fn what_the_ir_cannot_express_passes_through() {
    let chosen = "%p = OpSelect %p_int %yes %spare %spare  OpStore %p %i1";
    let open = |at| format!("OpSelectionMerge %e{at} None  OpBranchConditional %yes %t{at} %e{at}  %t{at} = OpLabel\n");
    let close = |at| format!("OpBranch %e{at}  %e{at} = OpLabel\n");
    let deep = String::from_iter((0..200).map(open).chain((0..200).rev().map(close)));
    for (code, wanted, words) in [(chosen, "unsupported", "OpSelect"), (&deep, "limit", "limit of 128")] {
        let job = kernel("", "%yes = OpConstantTrue %bool", code);
        let program = job.translate(Target::Spirv).unwrap();
        assert_eq!(shadebake_tests::bytes(program.shaders()[0].spirv().unwrap().to_vec()), job.sources[0].bytes());
        assert!(program.reflection().resource("Out").unwrap().is_used());
        for errors in
            [job.translate(Target::Msl), job.clone().options(Options::new().robust(true)).translate(Target::Spirv)]
        {
            let errors = errors.unwrap_err();
            assert!(first(&errors).0 == wanted && first(&errors).3.contains(words), "{errors}");
        }
    }
}

#[test]
fn a_name_may_be_a_keyword_of_any_target() {
    let words = "in out inout uniform const struct void true false if else for while do break continue return discard \
        switch case default float int bool fn var let loop TEXCOORD0 TEXCOORD0_ SV_Target";
    let each = |line: &dyn Fn(&str) -> String| String::from_iter(words.split(' ').map(line));
    let names = each(&|word| format!("OpName %v_{word} \"{word}\"\n"));
    let variables = each(&|word| format!("%v_{word} = OpVariable %p_own Private %i1\n"));
    let code = each(&|word| {
        format!(
            "%a_{word} = OpLoad %int %v_{word}  %b_{word} = OpIAdd %int %a_{word} %zero  OpStore %v_{word} %b_{word}
        %c_{word} = OpLoad %int %v_{word}  %d_{word} = OpFunctionCall %void %put %c_{word}\n"
        )
    });
    let targets = [TEXTS, &[Target::Hlsl50, Target::Hlsl60]].concat();
    kernel(&names, &variables, &code).expect_ints(&targets, &[1; 31]);
}

#[test]
fn a_block_yields_a_name_that_is_taken() {
    let block = |name: &str| {
        kernel(
            &format!(
                r#"OpMemberName %Out 0 "values"  OpName %In "{name}"  OpMemberName %In 0 "given"
                OpDecorate %In Block  OpMemberDecorate %In 0 Offset 0
                OpDecorate %in DescriptorSet 0  OpDecorate %in Binding 1"#
            ),
            "%In = OpTypeStruct %int  %p_In = OpTypePointer StorageBuffer %In  %in = OpVariable %p_In StorageBuffer",
            "%first = OpAccessChain %p_int %in %i0  %given = OpLoad %int %first  put(%given)",
        )
    };
    for name in ["main", "values"] {
        block(name).buffer(name, [7_i32]).expect_ints(TEXTS, &[7]);
    }
}

#[test]
fn glsl_refuses_a_store_to_another_vertex() {
    let job = assembled(
        r#"OpCapability Tessellation  OpMemoryModel Logical GLSL450
        OpEntryPoint TessellationControl %main "main" %out  OpExecutionMode %main OutputVertices 2
        OpDecorate %out Location 0
        %void = OpTypeVoid  %action = OpTypeFunction %void  %int = OpTypeInt 32 1
        %one = OpConstant %int 1  %two = OpConstant %int 2  %ints = OpTypeArray %int %two
        %p_ints = OpTypePointer Output %ints  %p_int = OpTypePointer Output %int  %out = OpVariable %p_ints Output
        %main = OpFunction %void None %action  %start = OpLabel
        %place = OpAccessChain %p_int %out %one  OpStore %place %two  OpReturn  OpFunctionEnd"#,
    );
    let errors = job.translate(Target::Glsl450).unwrap_err();
    assert!(first(&errors).0 == "unsupported" && first(&errors).3.contains("gl_InvocationID"), "{errors}");
}

#[test]
fn only_tessellation_has_patch_varyings() {
    let job = assembled(
        r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main "main" %out
        OpDecorate %out Location 0  OpDecorate %out Patch
        %void = OpTypeVoid  %action = OpTypeFunction %void  %int = OpTypeInt 32 1
        %p_int = OpTypePointer Output %int  %out = OpVariable %p_int Output
        %main = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#,
    );
    assert_eq!(first(&job.translate(Target::Glsl450).unwrap_err()).0, "invalid_spirv");
}

#[test]
fn a_captured_output_is_aligned() {
    let job = assembled(
        r#"OpCapability Shader  OpCapability TransformFeedback  OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %out  OpExecutionMode %main Xfb
        OpDecorate %out Location 0  OpDecorate %out XfbBuffer 0  OpDecorate %out XfbStride 8  OpDecorate %out Offset 2
        %void = OpTypeVoid  %action = OpTypeFunction %void  %int = OpTypeInt 32 1
        %p_int = OpTypePointer Output %int  %out = OpVariable %p_int Output
        %main = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#,
    );
    assert!(first(&job.translate(Target::Glsl450).unwrap_err()).3.contains("a multiple of 4"));
}

#[test]
fn a_struct_may_hold_matrices_of_both_orders() {
    let job = |class: &str, bound: &str| {
        kernel(
            &format!(
                r#"OpName %In "In"  OpDecorate %In Block  OpMemberDecorate %In 0 Offset 0  {bound}
                OpMemberName %In 0 "pair"
                OpMemberDecorate %Pair 0 Offset 0  OpMemberDecorate %Pair 0 MatrixStride 16
                OpMemberDecorate %Pair 1 Offset 32  OpMemberDecorate %Pair 1 MatrixStride 16
                OpMemberDecorate %Pair 0 RowMajor  OpMemberDecorate %Pair 1 ColMajor"#
            ),
            &format!(
                "%vec2 = OpTypeVector %float 2  %mat2 = OpTypeMatrix %vec2 2  %Pair = OpTypeStruct %mat2 %mat2
                %In = OpTypeStruct %Pair  %p_In = OpTypePointer {class} %In  %in = OpVariable %p_In {class}
                %p_float = OpTypePointer {class} %float"
            ),
            "%p = OpAccessChain %p_float %in %i0 %i0 %i1 %i0  %x = OpLoad %float %p  %a = OpConvertFToS %int %x
            %q = OpAccessChain %p_float %in %i0 %i1 %i1 %i0  %y = OpLoad %float %q  %b = OpConvertFToS %int %y
            put(%a) put(%b)",
        )
    };
    job("PushConstant", "").validate(Target::Glsl450).unwrap();
    let stored = job("StorageBuffer", "OpDecorate %in DescriptorSet 0  OpDecorate %in Binding 1");
    assert_eq!(first(&stored.translate(Target::Glsl450).unwrap_err()).0, "unsupported");
    stored.buffer("In", (0..16_u8).map(f32::from)).expect_ints(&[Target::Msl, Target::Wgsl, Target::Hlsl60], &[1, 12]);
}

#[test]
fn an_atomic_operation_needs_a_format() {
    let job = |format: &str| {
        kernel(
            "OpDecorate %image DescriptorSet 0  OpDecorate %image Binding 1",
            &format!(
                "%I = OpTypeImage %int 1D 0 0 0 2 {format}  %p_I = OpTypePointer UniformConstant %I
                %image = OpVariable %p_I UniformConstant  %p_texel = OpTypePointer Image %int"
            ),
            "%texel = OpImageTexelPointer %p_texel %image %zero %i0  %old = OpAtomicIAdd %int %texel %i1 %i0 %i1",
        )
    };
    job("R32i").validate(Target::Glsl450).unwrap();
    assert_eq!(first(&job("Unknown").translate(Target::Glsl450).unwrap_err()).0, "unsupported");
}

#[test]
fn an_unused_constant_may_hold_a_specialized_matrix() {
    let declarations = "%scale = OpSpecConstant %float 3  %vec2 = OpTypeVector %float 2  %mat2 = OpTypeMatrix %vec2 2
        %column = OpSpecConstantComposite %vec2 %scale %scale  %turn = OpSpecConstantComposite %mat2 %column %column
        %Frame = OpTypeStruct %mat2  %unused = OpSpecConstantComposite %Frame %turn";
    let code = "%corner = OpCompositeExtract %float %turn 1 1  %whole = OpConvertFToS %int %corner  put(%whole)";
    kernel("OpDecorate %scale SpecId 0", declarations, code).expect_ints(&[Target::Msl], &[3]);
}

#[test]
fn an_index_may_have_64_bits() {
    let code = "%wide = OpSConvert %long %zero  %p = OpAccessChain %p_int %out %i0 %wide  OpStore %p %i7
        %q = OpAccessChain %p_int %out %i0 %one  OpStore %q %i8";
    let job = kernel("", "%long = OpTypeInt 64 1  %one = OpConstant %long 1", code);
    job.validate(Target::Glsl450).unwrap();
    job.expect_ints(&[Target::Msl, Target::Hlsl60], &[7, 8]);
}

#[test]
fn no_member_lies_after_a_runtime_array() {
    let job = |offset: u32| {
        kernel(
            &format!(
                "OpDecorate %B Block  OpMemberDecorate %B 0 Offset {offset}  OpMemberDecorate %B 1 Offset 4
                OpDecorate %b DescriptorSet 0  OpDecorate %b Binding 1"
            ),
            "%B = OpTypeStruct %int %ints  %p_B = OpTypePointer StorageBuffer %B  %b = OpVariable %p_B StorageBuffer",
            "%p = OpAccessChain %p_int %b %i0  OpStore %p %i1",
        )
    };
    job(0).validate(Target::Glsl450).unwrap();
    assert_eq!(first(&job(64).translate(Target::Glsl450).unwrap_err()).0, "invalid_spirv");
}

/// A compute shader without buffers.
fn bare(decorations: &str, declarations: &str, code: &str) -> shadebake_tests::Job {
    assembled(&format!(
        r#"OpCapability Shader  OpCapability Int16  OpCapability Int64  OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1  {decorations}
        %void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0  {declarations}
        %main = OpFunction %void None %action  %start = OpLabel  {code}  OpReturn  OpFunctionEnd"#
    ))
}

#[test]
fn a_narrow_selector_is_widened_by_its_sign() {
    for (sign, label, wanted) in [(1, -2, "case -2:"), (0, 65534, "case 65534u:")] {
        let declarations = format!(
            "%short = OpTypeInt 16 {sign}  %p_short = OpTypePointer Workgroup %short
            %own = OpVariable %p_short Workgroup  %one = OpConstant %short 1"
        );
        let code = format!(
            "%n = OpLoad %short %own  OpSelectionMerge %end None  OpSwitch %n %end {label} %case
            %case = OpLabel  OpStore %own %one  OpBranch %end  %end = OpLabel"
        );
        let listing = bare("", &declarations, &code).listing(Target::Glsl450);
        assert!(listing.contains(wanted), "{listing}");
    }
}

#[test]
fn two_constants_with_one_id_only_pass_through() {
    let job = bare(
        "OpDecorate %a SpecId 3  OpDecorate %b SpecId 3",
        "%a = OpSpecConstant %uint 1  %b = OpSpecConstant %uint 2",
        "",
    );
    job.translate(Target::Spirv).unwrap();
    assert_eq!(first(&job.translate(Target::Wgsl).unwrap_err()).0, "unsupported");
}

#[test]
fn the_format_of_an_image_is_as_wide_as_its_components() {
    let job = bare(
        "OpDecorate %own DescriptorSet 0  OpDecorate %own Binding 0",
        "%image = OpTypeImage %uint 2D 0 0 0 2 R64ui  %p_image = OpTypePointer UniformConstant %image
        %own = OpVariable %p_image UniformConstant",
        "%loaded = OpLoad %image %own",
    );
    assert_eq!(first(&job.translate(Target::Glsl450).unwrap_err()).0, "invalid_spirv");
}
