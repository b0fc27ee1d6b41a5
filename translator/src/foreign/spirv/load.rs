//! Parses a module, and finds the damage that parsing alone lets through. It is no validator.

use std::collections::HashMap;

use rspirv::dr::{self, Module, Operand};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use spirv::{MAGIC_NUMBER, Op};

use crate::base::bounds;

/// An error says what is wrong with the file, and follows its name in a sentence.
pub type Read<T> = Result<T, String>;

const HEADER_WORDS: usize = 5;

pub fn damaged(how: impl std::fmt::Display) -> String {
    format!("is damaged: {how}")
}

/// The words, in either byte order, and the module that they make.
pub fn load(bytes: &[u8]) -> Read<(Vec<u32>, Module)> {
    if bytes.len() > bounds::SOURCE_BYTES {
        return Err(format!("is larger than the limit of {} MiB", bounds::SOURCE_BYTES >> 20));
    }
    let (whole, rest) = bytes.as_chunks::<4>();
    let order = match whole.first() {
        _ if bytes.is_empty() => return Err("is empty".into()),
        Some(&first) if u32::from_le_bytes(first) == MAGIC_NUMBER => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err("is not a SPIR-V module: it does not start with the magic number".into()),
    };
    if !rest.is_empty() {
        return Err(damaged(format!("its {} bytes are not a whole number of words", bytes.len())));
    }
    let words: Vec<u32> = whole.iter().copied().map(order).collect();
    check_frames(&words)?;
    let module = dr::load_words(&words).map_err(|error| format!("is damaged, or too new: {error}"))?;
    check_ids(&module, words[3])?;
    Ok((words, module))
}

/// rspirv panics on an instruction that is cut off, and on some operations inside `OpSpecConstantOp`.
fn check_frames(words: &[u32]) -> Read<()> {
    let cut = || damaged("it ends in the middle of an instruction");
    let (header, mut rest) =
        words.split_at_checked(HEADER_WORDS).ok_or_else(|| damaged("it ends inside its header"))?;
    if !(0x1_0000..=0x1_0600).contains(&header[1]) {
        return Err(format!("is SPIR-V {}.{}, and the newest known is 1.6", header[1] >> 16, header[1] >> 8 & 0xff));
    }
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at_checked((first >> 16) as usize).ok_or_else(cut)?;
        let is_plain = |opcode: u32| {
            let special = [
                OperandKind::LiteralContextDependentNumber,
                OperandKind::LiteralSpecConstantOpInteger,
                OperandKind::PairLiteralIntegerIdRef,
            ];
            INSTRUCTION_TABLE
                .lookup_opcode(opcode)
                .is_none_or(|own| own.operands.iter().all(|at| !special.contains(&at.kind)))
        };
        match *instruction {
            [] => return Err(damaged("an instruction has no length")),
            [_, _, _, inner, ..] if first & 0xffff == Op::SpecConstantOp as u32 && !is_plain(inner) => {
                return Err(damaged("a specialization constant has an impossible operation"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A file that is cut off between instructions names ids that it no longer defines.
fn check_ids(module: &Module, bound: u32) -> Read<()> {
    if module.memory_model.is_none() {
        return Err(damaged("it has no `OpMemoryModel`"));
    }
    let mut defined = HashMap::new();
    for instruction in module.all_inst_iter() {
        let opcode = instruction.class.opcode;
        if let Some(id) = instruction.result_id
            && (id >= bound || defined.insert(id, opcode).is_some())
        {
            return Err(damaged(format!("the id %{id} is defined twice, or is past the header's bound")));
        }
        let ty = instruction.result_type.and_then(|ty| defined.get(&ty));
        if matches!(opcode, Op::Constant | Op::SpecConstant) && !matches!(ty, Some(Op::TypeInt | Op::TypeFloat)) {
            return Err(damaged("a constant is not of a numeric type"));
        }
    }
    for instruction in module.all_inst_iter() {
        let mut used = instruction.operands.iter().filter_map(Operand::id_ref_any).chain(instruction.result_type);
        if let Some(id) = used.find(|id| !defined.contains_key(id)) {
            return Err(damaged(format!("`Op{}` names the id %{id}, which nothing defines", instruction.class.opname)));
        }
    }
    Ok(())
}
