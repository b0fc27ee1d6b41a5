//! Converts between the coordinate conventions of the source and those of a target, so that both draw one picture.
//!
//! ```text
//! gl_Position = p;      gl_Position = p;  gl_Position.y = -gl_Position.y;  gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;
//! gl_FragCoord          frag_coord, which starts as gl_FragCoord with `height - y` for y
//! dFdy(v)               -dFdy(v)
//! ```
//!
//! `gl_PointCoord` and `gl_FrontFacing` need nothing: every API defines them by how the picture looks on screen.

use std::mem;

use shadebake_types::Stage;
use shadebake_types::reflection::raw::TARGET_HEIGHT;

use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::*;
use crate::options::ClipSpace;
use crate::options::target::{Coordinates, Feature, Row};

/// From the source's conventions to one target's.
#[derive(Clone, Copy)]
pub struct Conversion {
    from: Coordinates,
    to: Coordinates,
    is_asked_for: bool,
    /// Whether the target takes `origin_upper_left` and `pixel_center_integer`.
    has_layouts: bool,
}

impl Conversion {
    pub fn new(source: Option<ClipSpace>, row: &Row) -> Self {
        let from = match source {
            Some(ClipSpace::Opengl) => Coordinates::OPENGL,
            Some(ClipSpace::Vulkan) => Coordinates::VULKAN,
            None => row.coordinates,
        };
        Self { from, to: row.coordinates, is_asked_for: source.is_some(), has_layouts: row.has(Feature::WindowLayouts) }
    }

    /// Whether the output reads the height of the render target.
    pub fn reads_height(self, module: &Module) -> bool {
        let flips = match module.modes.origin_upper_left {
            true => self.is_asked_for && !self.to.origin_is_top && !self.has_layouts,
            false => self.from.origin_is_top != self.to.origin_is_top,
        };
        flips && used(module, BuiltinVar::FragCoord, Storage::Input).is_some()
    }

    /// Converts the stages of a program, which are in order. `height` is what [`declare_height`] gave the last.
    pub fn apply(self, modules: &mut [Module], height: Option<VarId>, report: &mut Report) {
        if self.from != self.to {
            self.geometry(modules, report);
        }
        if let Some(fragment) = modules.last_mut().filter(|last| last.stage == Stage::Fragment) {
            let read = height.filter(|_| self.reads_height(fragment));
            if read != height {
                fragment.globals.retain(|&var| Some(var) != height);
            }
            self.frag_coord(fragment, read);
            if self.from.origin_is_top != self.to.origin_is_top {
                flip_window(fragment);
            }
        }
    }

    fn geometry(self, modules: &mut [Module], report: &mut Report) {
        if let Some(first) = modules.first()
            && let Some(positions) = used(first, BuiltinVar::PerVertex, Storage::Input)
        {
            let message = "`clip_space` cannot convert a stage that reads `gl_in` without the stages before it";
            let help = "translate them as one program, so that only the last converts `gl_Position`";
            report.error(Code::Unsupported, first[positions].span, message).help(help);
        }
        // Vulkan's tessellation domain has its origin at the top, which reverses the order of the vertices.
        for module in modules.iter_mut().filter(|module| module.stage == Stage::TessEval) {
            if self.from.origin_is_top != self.to.origin_is_top {
                module.modes.clockwise = Some(module.modes.clockwise != Some(true));
            }
        }
        let Some(last) = modules.iter_mut().rfind(|module| module.stage.is_before_raster()) else { return };
        if last.stage == Stage::Mesh {
            return self.mesh(last, report);
        }
        let Some(position) = used(last, BuiltinVar::Position, Storage::Output) else { return };
        let mut statements = Vec::new();
        if last.stage == Stage::Geometry {
            // Shaders count on `gl_Position` to keep its value when a vertex is emitted.
            let copy = build::private_copy(last, position, "position");
            statements.push(Builder::new(last, position).copy(position, copy));
        }
        self.position(Builder::new(last, position), position, &mut statements);
        if last.stage == Stage::Geometry {
            before_each_emit(last, &statements);
        } else if let Some(entry) = last.entry {
            let body = &mut last[entry].body;
            insert_before(body, &|stmt| matches!(stmt.kind, StmtKind::Return(_)), &statements);
            if !body.last().is_some_and(Stmt::is_jump) {
                body.extend(statements);
            }
        }
    }

    /// Any invocation of a mesh shader may write any vertex, so each position is converted as it is stored.
    fn mesh(self, module: &mut Module, report: &mut Report) {
        for at in 0..module.functions.len() {
            let mut body = mem::take(&mut module.functions[at].body);
            self.mesh_stores(module, &mut body, report);
            module.functions[at].body = body;
        }
    }

    fn mesh_stores(self, module: &mut Module, block: &mut Block, report: &mut Report) {
        for mut stmt in mem::take(block) {
            stmt.each_block_mut(&mut |inner| self.mesh_stores(module, inner, report));
            let whole = match stmt.kind {
                StmtKind::Store(place, value) if is_position(module, place) => Some((place, value)),
                _ => None,
            };
            let mut other = None;
            match whole {
                Some((_, value)) => other = position_in(module, value),
                None => stmt.each_expr(&mut |expr| other = other.or(position_in(module, expr))),
            }
            if let Some(other) = other {
                let message = "`clip_space` needs a mesh shader to write `gl_Position` whole, and never to read it";
                report.error(Code::Unsupported, module[other].span, message).help("work it out in a local variable");
            } else if let Some((place, value)) = whole {
                let (name, Expr { ty, precision, span, .. }) = (module.names.intern("position"), module[place]);
                let copy = module.add_variable(Variable::new(name, ty, precision, Storage::Local, span));
                block.push(Stmt { kind: StmtKind::Declare(copy, Some(value)), span });
                self.position(Builder::new(module, copy), copy, block);
                stmt.kind = StmtKind::Store(place, module.add_var_expr(copy, span));
            }
            block.push(stmt);
        }
    }

    fn position(self, mut build: Builder<'_>, position: VarId, statements: &mut Block) {
        let [y, z, w] = [1, 2, 3].map(|component| build.component(position, component));
        if self.from.y_is_down != self.to.y_is_down {
            let flipped = build.expr(ExprKind::Unary(UnaryOp::Negate, y));
            statements.push(build.store(y, flipped));
        }
        let depth = match (self.from.depth_from_zero, self.to.depth_from_zero) {
            (false, true) => {
                let (sum, half) = (build.binary(BinaryOp::Add, z, w), build.float(0.5));
                build.binary(BinaryOp::Multiply, sum, half)
            }
            (true, false) => {
                let two = build.float(2.0);
                let twice = build.binary(BinaryOp::Multiply, z, two);
                build.binary(BinaryOp::Subtract, twice, w)
            }
            _ => return,
        };
        statements.push(build.store(z, depth));
    }

    fn frag_coord(self, module: &mut Module, height: Option<VarId>) {
        // The shift must follow the flip, so a flip takes it over from the target.
        let shifts = module.modes.pixel_center_integer && (!self.has_layouts || height.is_some());
        module.modes.pixel_center_integer &= !shifts;
        module.modes.origin_upper_left &= height.is_none() && !self.to.origin_is_top;
        if !shifts && height.is_none() {
            return;
        }
        let Some(coord) = used(module, BuiltinVar::FragCoord, Storage::Input) else { return };
        let copy = build::private_copy(module, coord, "frag_coord");
        let mut build = Builder::new(module, coord);
        let (mut statements, [x, y]) = (vec![build.copy(copy, coord)], [0, 1].map(|at| build.component(copy, at)));
        if let Some(height) = height {
            let height = build.expr(ExprKind::Var(height));
            let flipped = build.binary(BinaryOp::Subtract, height, y);
            statements.push(build.store(y, flipped));
        }
        for component in [x, y].into_iter().filter(|_| shifts) {
            let half = build.float(0.5);
            let shifted = build.binary(BinaryOp::Subtract, component, half);
            statements.push(build.store(component, shifted));
        }
        run_first(module, statements);
    }
}

/// Adds the uniform for the height of the render target to a fragment shader that reads `gl_FragCoord`.
pub fn declare_height(module: &mut Module) -> Option<VarId> {
    let Variable { precision, span, .. } = module[used(module, BuiltinVar::FragCoord, Storage::Input)?];
    let name = module.names.intern(TARGET_HEIGHT);
    let height = Variable::new(name, Type::FLOAT, precision, Storage::Uniform, span);
    Some(module.add_global(Variable { referenced: true, ..height }))
}

fn used(module: &Module, builtin: BuiltinVar, storage: Storage) -> Option<VarId> {
    let is_it = |variable: &Variable| variable.qualifiers.builtin == Some(builtin) && variable.storage == storage;
    module.globals.iter().copied().find(|&var| is_it(&module[var]) && module[var].referenced)
}

/// Whether `expr` is the `gl_Position` of an element of `gl_MeshVerticesEXT`.
fn is_position(module: &Module, expr: ExprId) -> bool {
    let ExprKind::Field(base, member) = module[expr].kind else { return false };
    matches!(module[base].ty, Type::Struct(id)
        if module[id].members[member as usize].qualifiers.builtin == Some(BuiltinVar::Position))
}

fn position_in(module: &Module, expr: ExprId) -> Option<ExprId> {
    let mut operands = (0..).map_while(|at| module.operand(module[expr].kind, at));
    if is_position(module, expr) { Some(expr) } else { operands.find_map(|operand| position_in(module, operand)) }
}

/// Turns over whatever else points along the window's y.
fn flip_window(module: &mut Module) {
    for expr in (0..module.exprs.len()).map(ExprId) {
        let Expr { kind: kind @ ExprKind::Builtin(builtin, arguments), ty, precision, span } = module[expr] else {
            continue;
        };
        module[expr].kind = match builtin {
            Builtin::Dfdy | Builtin::DfdyFine | Builtin::DfdyCoarse => {
                ExprKind::Unary(UnaryOp::Negate, module.add_expr(kind, ty, precision, span))
            }
            Builtin::InterpolateAtOffset => {
                let (interpolant, offset) = (module[arguments][0], module[arguments][1]);
                let Expr { ty, precision, .. } = module[offset];
                let scalar = ty.scalar().unwrap_or(Scalar::F32);
                let signs = module.add_constant(ty, &[scalar.one(), scalar.float_bits(-1.0)], span);
                let offset = module.add_expr(ExprKind::Binary(BinaryOp::Multiply, offset, signs), ty, precision, span);
                ExprKind::Builtin(builtin, module.add_operands(&[interpolant, offset]))
            }
            _ => continue,
        };
    }
    if let Some(position) = used(module, BuiltinVar::SamplePosition, Storage::Input) {
        let copy = build::private_copy(module, position, "sample_position");
        let mut build = Builder::new(module, position);
        let (one, y) = (build.float(1.0), build.component(copy, 1));
        let flipped = build.binary(BinaryOp::Subtract, one, y);
        let statements = vec![build.copy(copy, position), build.store(y, flipped)];
        run_first(module, statements);
    }
}

fn run_first(module: &mut Module, statements: Block) {
    if let Some(entry) = module.entry {
        module[entry].body.splice(..0, statements);
    }
}

fn before_each_emit(module: &mut Module, statements: &[Stmt]) {
    for at in 0..module.functions.len() {
        let mut body = mem::take(&mut module.functions[at].body);
        let emits = |stmt: &Stmt| {
            matches!(stmt.kind, StmtKind::Evaluate(call)
                if matches!(module[call].kind, ExprKind::Builtin(Builtin::EmitVertex | Builtin::EmitStreamVertex, _)))
        };
        insert_before(&mut body, &emits, statements);
        module.functions[at].body = body;
    }
}

fn insert_before(block: &mut Block, is_place: &dyn Fn(&Stmt) -> bool, statements: &[Stmt]) {
    for mut stmt in mem::take(block) {
        stmt.each_block_mut(&mut |inner| insert_before(inner, is_place, statements));
        if is_place(&stmt) {
            block.extend_from_slice(statements);
        }
        block.push(stmt);
    }
}

/// Builds `float` arithmetic with the precision and the place of a built-in variable.
struct Builder<'m> {
    module: &'m mut Module,
    precision: Precision,
    span: Span,
}

impl<'m> Builder<'m> {
    fn new(module: &'m mut Module, like: VarId) -> Self {
        let Variable { precision, span, .. } = module[like];
        Self { module, precision, span }
    }

    fn expr(&mut self, kind: ExprKind) -> ExprId {
        self.module.add_expr(kind, Type::FLOAT, self.precision, self.span)
    }

    fn float(&mut self, value: f64) -> ExprId {
        self.module.add_constant(Type::FLOAT, &[Scalar::F32.float_bits(value)], self.span)
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        self.expr(ExprKind::Binary(op, left, right))
    }

    fn component(&mut self, var: VarId, component: u8) -> ExprId {
        let vector = self.module.add_var_expr(var, self.span);
        self.expr(ExprKind::Swizzle(vector, Swizzle::run(component, 1)))
    }

    fn store(&self, place: ExprId, value: ExprId) -> Stmt {
        Stmt { kind: StmtKind::Store(place, value), span: self.span }
    }

    fn copy(&mut self, to: VarId, from: VarId) -> Stmt {
        let (to, from) = (self.module.add_var_expr(to, self.span), self.module.add_var_expr(from, self.span));
        self.store(to, from)
    }
}
