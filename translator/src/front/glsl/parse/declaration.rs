//! Declarations of variables, structs, blocks and functions.

use super::{Parsed, Parser};
use crate::base::diagnostic::Code;
use crate::front::glsl::ast::{
    BaseType, Declarator, Function, Ident, Interface, Size, StmtKind, TypeSpec, Variables, Written,
};
use crate::front::glsl::keyword::Word;
use crate::front::glsl::qualifier::Qualifier;
use crate::front::glsl::token::TokenKind;

impl Parser<'_> {
    /// A declaration at global scope.
    pub(super) fn item(&mut self) -> Parsed<StmtKind> {
        if self.eat(TokenKind::Semicolon) {
            return Some(StmtKind::Empty);
        }
        self.attributes()?;
        if self.is(TokenKind::Word) {
            return self.declaration();
        }
        let closes_nothing = self.is(TokenKind::RightBrace);
        self.unexpected::<()>("a declaration");
        if closes_nothing {
            self.give_up();
        }
        None
    }

    pub(super) fn at_declaration(&mut self) -> bool {
        let (mut ahead, mut brackets) = (1, 0);
        let is_type = match self.word() {
            Some(Word::Qualifier(Qualifier::NonUniform)) => return self.peek(1).kind != TokenKind::LeftParen,
            Some(Word::Cooperative) => {
                ahead = self.past_parameters();
                true
            }
            Some(Word::Qualifier(_) | Word::Layout | Word::Struct | Word::Precision | Word::Subroutine) => return true,
            Some(Word::Type(_)) => true,
            Some(Word::Identifier) => false,
            _ => return false,
        };
        loop {
            match self.peek(ahead).kind {
                TokenKind::LeftBracket => brackets += 1,
                TokenKind::RightBracket if brackets > 0 => brackets -= 1,
                TokenKind::Semicolon | TokenKind::End => return is_type,
                kind if brackets == 0 => return matches!(kind, TokenKind::Word),
                _ => {}
            }
            ahead += 1;
        }
    }

    /// How far ahead the `<...>` after the next token ends.
    fn past_parameters(&self) -> usize {
        let (mut ahead, mut parens) = (1, 0);
        loop {
            match self.peek(ahead).kind {
                TokenKind::LeftParen => parens += 1,
                TokenKind::RightParen => parens -= 1,
                TokenKind::Greater if parens == 0 => return ahead + 1,
                TokenKind::Semicolon | TokenKind::End => return ahead,
                _ => {}
            }
            ahead += 1;
        }
    }

    pub(super) fn declaration(&mut self) -> Parsed<StmtKind> {
        if matches!(self.word(), Some(Word::Precision)) {
            return self.default_precision();
        }
        let qualifiers = self.qualifiers()?;
        if !qualifiers.is_empty() {
            match (self.word(), self.peek(1).kind) {
                (None, _) if self.is(TokenKind::Semicolon) => return self.qualify(qualifiers),
                (Some(Word::Identifier), TokenKind::Semicolon | TokenKind::Comma) => return self.qualify(qualifiers),
                (Some(Word::Identifier), TokenKind::LeftBrace) => return self.interface(qualifiers),
                _ => {}
            }
        }
        let ty = self.type_spec()?;
        let next_one_starts = matches!(ty.base, BaseType::Struct(..))
            && self.is(TokenKind::Word)
            && (self.peek(1).kind == TokenKind::Word || matches!(self.word(), Some(Word::Layout)));
        if next_one_starts {
            self.unexpected::<()>("`;` after the struct");
        } else if matches!(self.peek(1).kind, TokenKind::LeftParen) && self.is(TokenKind::Word) {
            return self.function(qualifiers, ty);
        }
        let declarators =
            if next_one_starts || self.eat(TokenKind::Semicolon) { Vec::new() } else { self.declarators(true)? };
        Some(StmtKind::Variables(Box::new(Variables { qualifiers, ty, declarators })))
    }

    /// `bool go = ...` as the condition of a loop.
    pub(super) fn condition_variable(&mut self) -> Parsed<StmtKind> {
        let (qualifiers, ty, name) = (self.qualifiers()?, self.type_spec()?, self.identifier()?);
        self.expect(TokenKind::Equal)?;
        let declarators = vec![Declarator { name, sizes: Vec::new(), init: Some(self.initializer()?) }];
        Some(StmtKind::Variables(Box::new(Variables { qualifiers, ty, declarators })))
    }

    fn default_precision(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let Some(Word::Qualifier(Qualifier::Precision(precision))) = self.word() else {
            return self.unexpected("`lowp`, `mediump` or `highp`");
        };
        self.advance();
        let ty = self.type_spec()?;
        self.expect(TokenKind::Semicolon)?;
        Some(StmtKind::Precision(precision, Box::new(ty)))
    }

    fn qualify(&mut self, qualifiers: Vec<Written>) -> Parsed<StmtKind> {
        let mut names = Vec::new();
        let mut more = !self.is(TokenKind::Semicolon);
        while more {
            names.push(self.identifier()?);
            more = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::Semicolon)?;
        Some(StmtKind::Qualify(qualifiers, names))
    }

    fn qualifiers(&mut self) -> Parsed<Vec<Written>> {
        let mut qualifiers = Vec::new();
        loop {
            match self.word() {
                Some(Word::Qualifier(qualifier)) => qualifiers.push(Written::Keyword(qualifier, self.take_name())),
                Some(Word::Layout) => qualifiers.push(self.layout()?),
                Some(Word::Subroutine) => {
                    let finding =
                        self.report.error(Code::Unsupported, self.token.span, "subroutines are not supported");
                    finding.help("choose the function with a `switch` on a uniform");
                    self.give_up();
                    return None;
                }
                _ => return Some(qualifiers),
            }
        }
    }

    fn layout(&mut self) -> Parsed<Written> {
        let start = self.advance().span;
        self.expect(TokenKind::LeftParen)?;
        let mut ids = Vec::new();
        loop {
            if !self.is(TokenKind::Word) {
                return self.unexpected("a layout qualifier");
            }
            let name = self.take_name();
            ids.push((name, if self.eat(TokenKind::Equal) { Some(self.conditional()?) } else { None }));
            if !self.eat(TokenKind::Comma) {
                self.expect(TokenKind::RightParen)?;
                return Some(Written::Layout(ids, self.since(start)));
            }
        }
    }

    fn type_spec(&mut self) -> Parsed<TypeSpec> {
        let start = self.token.span;
        let base = match self.word() {
            Some(Word::Type(ty)) => {
                self.advance();
                self.ast.has_doubles |= ty.is_double();
                BaseType::Builtin(ty)
            }
            Some(Word::Identifier) => BaseType::Named(self.advance().text),
            Some(Word::Cooperative) => BaseType::Cooperative(self.type_parameters()?),
            Some(Word::Struct) => {
                self.advance();
                let name = if self.is(TokenKind::LeftBrace) { None } else { Some(self.identifier()?) };
                BaseType::Struct(name, self.members()?)
            }
            _ => return self.unexpected("a type"),
        };
        Some(TypeSpec { base, sizes: self.sizes()?, span: self.since(start) })
    }

    fn sizes(&mut self) -> Parsed<Vec<Size>> {
        let mut sizes = Vec::new();
        while self.is(TokenKind::LeftBracket) {
            let start = self.advance().span;
            let length = if self.is(TokenKind::RightBracket) { None } else { Some(self.conditional()?) };
            self.expect(TokenKind::RightBracket)?;
            sizes.push(Size { length, span: self.since(start) });
        }
        Some(sizes)
    }

    fn declarator(&mut self, may_initialize: bool) -> Parsed<Declarator> {
        let (name, sizes) = (self.identifier()?, self.sizes()?);
        let init = if may_initialize && self.eat(TokenKind::Equal) { Some(self.initializer()?) } else { None };
        Some(Declarator { name, sizes, init })
    }

    /// One or more declarators, and the `;`.
    fn declarators(&mut self, may_initialize: bool) -> Parsed<Vec<Declarator>> {
        let mut declarators = vec![self.declarator(may_initialize)?];
        while self.eat(TokenKind::Comma) {
            declarators.push(self.declarator(may_initialize)?);
        }
        self.expect(TokenKind::Semicolon)?;
        Some(declarators)
    }

    /// The braces of a struct or block.
    fn members(&mut self) -> Parsed<Vec<Variables>> {
        self.expect(TokenKind::LeftBrace)?;
        self.descend()?;
        let mut members = Vec::new();
        while members.is_empty() || !self.eat(TokenKind::RightBrace) {
            self.statement_start = self.at;
            let (qualifiers, ty) = (self.qualifiers()?, self.type_spec()?);
            members.push(Variables { qualifiers, ty, declarators: self.declarators(false)? });
        }
        self.depth -= 1;
        Some(members)
    }

    fn interface(&mut self, qualifiers: Vec<Written>) -> Parsed<StmtKind> {
        let (name, members) = (self.take_name(), self.members()?);
        let has_instance = matches!(self.word(), Some(Word::Identifier | Word::Reserved));
        let instance = if has_instance { Some(self.declarator(false)?) } else { None };
        self.expect(TokenKind::Semicolon)?;
        Some(StmtKind::Interface(Box::new(Interface { qualifiers, name, members, instance })))
    }

    fn function(&mut self, qualifiers: Vec<Written>, result: TypeSpec) -> Parsed<StmtKind> {
        let name: Ident = self.identifier()?;
        self.advance();
        let mut parameters = Vec::new();
        let mut more = !self.is(TokenKind::RightParen);
        while more {
            let (qualifiers, ty) = (self.qualifiers()?, self.type_spec()?);
            let declarators = if self.is(TokenKind::Word) { vec![self.declarator(false)?] } else { Vec::new() };
            parameters.push(Variables { qualifiers, ty, declarators });
            more = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightParen)?;
        self.attributes()?;
        let body = match self.token.kind {
            TokenKind::Semicolon => {
                self.advance();
                None
            }
            TokenKind::LeftBrace if self.depth == 0 => Some(self.function_body()?),
            TokenKind::LeftBrace => {
                let finding = self.report.error(Code::Syntax, name.span, "a function cannot be defined inside another");
                finding.help("a `}` may be missing before this");
                self.lacks_brace = true;
                self.give_up();
                return None;
            }
            _ => return self.unexpected("`{` or `;`"),
        };
        Some(StmtKind::Function(Box::new(Function { qualifiers, result, name, parameters, body })))
    }
}
