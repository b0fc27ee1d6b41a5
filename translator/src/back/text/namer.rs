//! Chooses names that are legal in the target and mean the right thing wherever they are used.
//!
//! A name stays as written unless the target reserves it, its scope already has it, or it would hide something that
//! is used inside its scope. It then gets a number, as `color_1`; what has no name is called `t_1`. The new names are
//! written into the module, and never equal a name that the source has anywhere.

use crate::base::names::{Name, Names};
use crate::base::table::Table;
use crate::ir::*;

/// Whether the target reserves a word, given with its [`hash`](crate::base::names::hash).
pub type Reserved<'a> = &'a dyn Fn(&str, u32) -> bool;

/// The longest name that WebGL 1 takes. A reserved word that is longer is cut short, and ends in its hash.
pub const LONGEST_NAME: usize = 256;

#[derive(Clone, Copy)]
struct State {
    /// The innermost entry of `bindings` for the name, or 0.
    binding: u32,
    /// The last number that made a new name of this one.
    number: u32,
    /// Whether `legal` is known to give the name back.
    is_legal: bool,
}

const UNSEEN: State = State { binding: 0, number: 0, is_legal: false };

#[derive(Clone, Copy)]
struct Binding {
    name: Name,
    /// `None` for what nothing may hide.
    var: Option<VarId>,
    /// The entry that this one hides, or 0.
    outer: u32,
}

pub struct Namer<'a> {
    reserved: Reserved<'a>,
    /// By name.
    states: Table<State>,
    bindings: Table<Binding>,
    /// Where the innermost scope starts in `bindings`.
    scope: u32,
    /// How many of the bindings hide another.
    hiding: u32,
    /// The last name that was made with a number.
    word: super::Text,
}

impl<'a> Namer<'a> {
    pub fn new(reserved: Reserved<'a>, names: &Names) -> Self {
        let mut bindings = Table::default();
        bindings.push(Binding { name: Name::NONE, var: None, outer: 0 });
        Self {
            reserved,
            states: Table::filled(UNSEEN, names.len() + 16),
            bindings,
            scope: 1,
            hiding: 0,
            word: super::Text::default(),
        }
    }

    /// The spelling of `name` that the target takes. It depends on nothing else, so stages agree on it.
    ///
    /// A reserved word gets an underscore. Both languages reserve `__`, and C++ also a capital after a leading `_`,
    /// which `reserved` may claim: such a name gets a letter in front.
    pub fn legal(&mut self, names: &mut Names, name: Name) -> Name {
        if name.0 == 0 || self.state(name).is_legal {
            return name;
        }
        let text = names.text(name);
        let is_plain = is_plain(text.as_bytes());
        if !is_plain && !text.is_ascii() {
            let spelled = |own: char| if own.is_ascii() { own.into() } else { format!("u{:x}", u32::from(own)) };
            let name = names.intern(&String::from_iter(text.chars().map(spelled)));
            return self.legal(names, name);
        }
        if is_plain && !(self.reserved)(text, names.hash(name)) {
            self.states[name.0].is_legal = true;
            return name;
        }
        let is_reserved = |word: &str| (self.reserved)(word, crate::base::names::hash(word.as_bytes()));
        let mut word = if is_plain { text.to_owned() } else { text.replace("__", "_0_").replace("__", "_0_") };
        if word.len() > LONGEST_NAME {
            word = format!("{:.64}x{:08x}", word, names.hash(name));
        }
        if is_reserved(&word) && !word.ends_with('_') && !is_reserved(&format!("{word}_")) {
            word.push('_');
        }
        while is_reserved(&word) {
            word.insert(0, 'x');
        }
        names.intern(&word)
    }

    /// Takes a global name, as near to `wanted` as can be, that nothing will hide: for a type or a function.
    pub fn fixed(&mut self, names: &mut Names, wanted: Name) -> Name {
        let name = self.unused(names, wanted);
        self.bind(name, None);
        name
    }

    /// Takes exactly `name`, which is reserved or given from outside, so that nothing else gets or hides it.
    #[cfg(feature = "glsl-out")]
    pub fn keep(&mut self, name: Name) {
        self.bind(name, None);
    }

    /// Names a global that a local may hide where no expression names it.
    #[cfg(any(feature = "glsl-out", feature = "hlsl", feature = "wgsl-out"))]
    pub fn global(&mut self, module: &mut Module, var: VarId) {
        let wanted = module[var].name;
        let name = self.unused(&mut module.names, wanted);
        module[var].name = name;
        self.bind(name, Some(var));
    }

    /// Names the members of a struct, which have a scope of their own.
    pub fn members(&mut self, module: &mut Module, id: StructId) {
        let outer = self.open();
        for member in &mut module.structs[id.0 as usize].members {
            let mut name = self.legal(&mut module.names, member.name);
            if name.0 == 0 || self.state(name).binding >= self.scope {
                name = self.numbered(&mut module.names, name);
            }
            self.bind(name, None);
            member.name = name;
        }
        self.close(outer);
    }

    /// Names the parameters and locals of a function. All global names come first.
    pub fn locals(&mut self, module: &mut Module, function: FuncId) {
        let outer = self.open();
        module[function].parameters.clone().into_iter().for_each(|parameter| self.local(module, parameter));
        let body = std::mem::take(&mut module[function].body);
        self.statements(module, &body);
        module[function].body = body;
        self.close(outer);
    }

    #[inline(always)]
    fn state(&mut self, name: Name) -> State {
        while self.states.len() <= name.0 {
            self.states.push(UNSEEN);
        }
        self.states[name.0]
    }

    fn unused(&mut self, names: &mut Names, wanted: Name) -> Name {
        let name = self.legal(names, wanted);
        if name.0 == 0 || self.state(name).binding != 0 { self.numbered(names, name) } else { name }
    }

    /// A name like `stem` that was never seen.
    fn numbered(&mut self, names: &mut Names, stem: Name) -> Name {
        let mut number = self.state(stem).number;
        loop {
            number += 1;
            let word = &mut self.word;
            word.truncate(0);
            word.push(if stem.0 == 0 { "t" } else { names.text(stem) });
            word.push(if matches!(word.as_bytes(), [.., b'_']) { "" } else { "_" });
            word.number(number as u64);
            let known = names.len();
            let word = word.as_str();
            let name = names.intern(word);
            if name.0 >= known && !(self.reserved)(word, names.hash(name)) {
                self.states[stem.0].number = number;
                return name;
            }
        }
    }

    fn bind(&mut self, name: Name, var: Option<VarId>) {
        let outer = self.state(name).binding;
        self.hiding += (outer != 0) as u32;
        self.states[name.0].binding = self.bindings.push(Binding { name, var, outer });
    }

    /// Starts a scope, and gives what `close` needs.
    fn open(&mut self) -> u32 {
        let outer = self.scope;
        self.scope = self.bindings.len();
        outer
    }

    fn close(&mut self, outer: u32) {
        let mut at = self.bindings.len();
        while at > self.scope {
            at -= 1;
            let binding = self.bindings[at];
            self.states[binding.name.0].binding = binding.outer;
            self.hiding -= (binding.outer != 0) as u32;
        }
        self.bindings.truncate(at);
        self.scope = outer;
    }

    fn local(&mut self, module: &mut Module, var: VarId) {
        let wanted = module[var].name;
        let mut name = self.legal(&mut module.names, wanted);
        let visible = self.state(name).binding;
        if name.0 == 0 || visible >= self.scope || (visible != 0 && self.bindings[visible].var.is_none()) {
            name = self.numbered(&mut module.names, name);
        }
        module[var].name = name;
        self.bind(name, Some(var));
    }

    fn statements(&mut self, module: &mut Module, stmts: &[Stmt]) {
        let mut at = 0;
        while at < stmts.len() {
            let stmt = &stmts[at];
            at += 1;
            // In C++, a variable's scope includes its initializer.
            if let StmtKind::Declare(var, _) = stmt.kind {
                self.local(module, var);
                if let (1.., Some(init)) = (self.hiding, module[var].init) {
                    self.reveal_all(module, init);
                }
            }
            if self.hiding != 0 && !matches!(stmt.kind, StmtKind::Loop(_)) {
                stmt.each_expr(&mut |expr| self.reveal_all(module, expr));
            }
            match &stmt.kind {
                StmtKind::Block(_) | StmtKind::If(..) => stmt.each_block(&mut |inner| {
                    let outer = self.open();
                    self.statements(module, inner);
                    self.close(outer);
                }),
                // A loop's header and body are one scope, and so are all the cases of a switch.
                StmtKind::Switch(..) | StmtKind::Loop(_) => {
                    let outer = self.open();
                    stmt.each_block(&mut |inner| self.statements(module, inner));
                    if self.hiding != 0 && matches!(stmt.kind, StmtKind::Loop(_)) {
                        stmt.each_expr(&mut |expr| self.reveal_all(module, expr));
                    }
                    self.close(outer);
                }
                _ => {}
            }
        }
    }

    /// Renames the locals that hide a variable that `expr` names.
    fn reveal_all(&mut self, module: &mut Module, expr: ExprId) {
        let kind = module[expr].kind;
        if let ExprKind::Var(var) = kind {
            let name = module[var].name;
            let mut at = self.state(name).binding;
            while let Binding { var: Some(inner), outer: outer @ 1.., .. } = self.bindings[at] {
                if inner == var {
                    break;
                }
                if module[inner].name == name {
                    module[inner].name = self.numbered(&mut module.names, name);
                }
                at = outer;
            }
        }
        let mut position = 0;
        while let Some(operand) = module.operand(kind, position) {
            self.reveal_all(module, operand);
            position += 1;
        }
    }
}

/// The name of a global. A block with no instance name is called after its type: `Camera camera`.
#[cfg(any(feature = "msl", feature = "wgsl-out"))]
pub fn instance_name(module: &mut Module, var: VarId) -> Name {
    let Some(block) = module.block(var).filter(|_| module[var].name.0 == 0) else { return module[var].name };
    let block = &module[module[block].name];
    let mut word = block.strip_prefix("gl_").unwrap_or(block).to_owned();
    let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
    word[..capitals].make_ascii_lowercase();
    if word == block {
        word.push_str("_block");
    }
    module.names.intern(&word)
}

/// Whether a word is ASCII, and has no `__`.
fn is_plain(mut word: &[u8]) -> bool {
    loop {
        word = match word {
            [] => return true,
            [0x80..=0xff, ..] | [b'_', b'_', ..] => return false,
            [_, rest @ ..] => rest,
        };
    }
}
