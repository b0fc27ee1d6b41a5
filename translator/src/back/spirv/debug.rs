//! Names, source text and line numbers.

use spirv::{Op, SourceLanguage};

use super::words::{Id, MAX_TEXT};
use super::writer::Writer;
use crate::base::names::Name;
use crate::base::source::{File, Span};

pub struct DebugFile {
    /// The `OpString` of its name.
    name: Id,
    /// The position of each line's first byte.
    lines: Vec<u32>,
    end: u32,
}

impl Writer<'_> {
    pub fn name(&mut self, id: Id, name: Name) {
        if name.0 != Name::NONE.0 && !self.options.strip {
            self.names.with_text(Op::Name, &[id], &self.module[name]);
        }
    }

    /// States the source language and, under `debug`, the text of the shader and of its includes.
    pub fn describe_sources(&mut self) {
        let language = if self.module.source.es { SourceLanguage::ESSL } else { SourceLanguage::GLSL } as u32;
        let version = self.module.source.number as u32;
        if !self.options.debug {
            if !self.options.strip {
                self.sources.instruction(Op::Source, &[language, version]);
            }
            return;
        }
        // A shader's includes are read straight after it.
        let files = &self.files.files;
        let first = files.partition_point(|file| file.start <= self.module.span.start).saturating_sub(1);
        let includes = files.iter().skip(first + 1).take_while(|file| file.included_at.is_some());
        let mut written: Vec<(&str, Id)> = Vec::new();
        for file in files.get(first).into_iter().chain(includes) {
            let known = written.iter().find(|(name, _)| *name == file.source.name()).map(|&(_, id)| id);
            let name = known.unwrap_or_else(|| self.source(file, language, version));
            if known.is_none() {
                written.push((file.source.name(), name));
            }
            let end = file.start + file.source.text().len() as u32;
            self.debug_files.push(DebugFile { name, lines: line_starts(file), end });
        }
    }

    fn source(&mut self, file: &File, language: u32, version: u32) -> Id {
        // A NUL would end the string.
        let (name, text) = (file.source.name().replace('\0', " "), file.source.text().replace('\0', " "));
        let id = self.id();
        self.sources.with_text(Op::String, &[id], &name[..name.floor_char_boundary(MAX_TEXT)]);
        let (mut part, mut rest) = text.split_at(text.floor_char_boundary(MAX_TEXT));
        self.sources.with_text(Op::Source, &[language, version, id], part);
        while !rest.is_empty() {
            (part, rest) = rest.split_at(rest.floor_char_boundary(MAX_TEXT));
            self.sources.with_text(Op::SourceContinued, &[], part);
        }
        id
    }

    /// Says that the instructions that follow come from `span`.
    #[inline(always)]
    pub fn locate(&mut self, span: Span) {
        self.span = span;
        if self.options.debug {
            self.line(span.start);
        }
    }

    fn line(&mut self, position: u32) {
        let files = &self.debug_files;
        if let Some(file) = files[..files.partition_point(|file| file.lines[0] <= position)].last()
            && position <= file.end
        {
            let line = file.lines.partition_point(|&start| start <= position);
            self.code.instruction(Op::Line, &[file.name, line as u32, position - file.lines[line - 1] + 1]);
        }
    }
}

fn line_starts(file: &File) -> Vec<u32> {
    let (bytes, mut starts, mut at) = (file.source.text().as_bytes(), vec![file.start], 0);
    while at < bytes.len() {
        at += 1;
        if bytes[at - 1] == b'\n' || (bytes[at - 1] == b'\r' && bytes.get(at) != Some(&b'\n')) {
            starts.push(file.start + at as u32);
        }
    }
    starts
}
