//! Takes the debug instructions out of SPIR-V, and keeps the source line of each instruction that is left.

use spirv::Op;

use crate::base::source::{Files, Span};

const HEADER_WORDS: usize = 5;

/// An `OpLine`, and where the instructions after it start.
struct Line {
    word: usize,
    /// naga's spans count bytes, but not those of some lists of operands.
    offset: usize,
    /// The index of the file's `OpString`.
    name: usize,
    line: u32,
    column: u32,
}

pub struct Lines {
    /// The module without source text and lines, not all of which naga reads.
    pub words: Vec<u32>,
    names: Vec<(u32, Vec<u8>)>,
    lines: Vec<Line>,
}

fn text(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}

impl Lines {
    /// Reads a module of our own writer's.
    pub fn new(module: &[u32]) -> Self {
        let (header, mut rest) = module.split_at(HEADER_WORDS);
        let mut all = Self { words: header.to_vec(), names: Vec::new(), lines: Vec::new() };
        let mut uncounted = 0;
        while let Some(first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at((first >> 16) as usize);
            match (Op::from_u32(first & 0xffff), &instruction[1..]) {
                (Some(Op::Source | Op::SourceContinued), _) => {}
                (Some(Op::String), [id, name @ ..]) => all.names.push((*id, text(name))),
                (Some(Op::Line), &[file, line, column]) => {
                    let Some(name) = all.names.iter().position(|(id, _)| *id == file) else { continue };
                    let word = all.words.len();
                    all.lines.push(Line { word, offset: 4 * (word - uncounted), name, line, column });
                }
                (op, operands) => {
                    uncounted += match op {
                        Some(Op::EntryPoint) => operands.len() - 3 - text(&operands[2..]).len() / 4,
                        Some(Op::ExecutionMode | Op::TypeFunction) => operands.len() - 2,
                        _ => 0,
                    };
                    all.words.extend_from_slice(instruction);
                }
            }
        }
        all
    }

    /// The statement that the word at `index` comes from.
    pub fn at_word(&self, index: usize, files: &Files) -> Option<Span> {
        self.span(self.lines.iter().rfind(|line| line.word <= index)?, files)
    }

    /// The statement that a span of naga's starts in.
    pub fn at_offset(&self, offset: usize, files: &Files) -> Option<Span> {
        self.span(self.lines.iter().rfind(|line| line.offset <= offset)?, files)
    }

    fn span(&self, line: &Line, files: &Files) -> Option<Span> {
        let file = files.files.iter().find(|file| file.source.name().as_bytes() == self.names[line.name].1)?;
        let mut lines = file.source.text().split_inclusive('\n');
        let before: usize = lines.by_ref().take(line.line as usize - 1).map(str::len).sum();
        let start = file.start + before as u32;
        let length = lines.next()?.trim_end().len() as u32;
        Some(Span { start: start + length.min(line.column - 1), end: start + length })
    }
}
