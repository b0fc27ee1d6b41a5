//! Puts each array that passes from the tessellation control shader to the evaluation shader into a block. With the
//! level for the vertices it is an array of arrays, which old versions lack and Mesa refuses on ES.
//!
//! ```text
//! out vec3 points[][4];      out points { vec3 items[4]; } points_members[];
//! ```

use shadebake_types::Stage;

use crate::back::glsl::build;
use crate::base::names::Name;
use crate::ir::*;

pub fn enclose_arrays(module: &mut Module) {
    let storage = match module.stage {
        Stage::TessControl => Storage::Output,
        Stage::TessEval => Storage::Input,
        _ => return,
    };
    for var in module.globals.clone() {
        if module[var].storage == storage
            && module.is_per_vertex(var)
            && let Type::Array(vertices) = module[var].ty
            && let Type::Array(items) = module[vertices].element
            && module[items].element.scalar().is_some()
        {
            enclose(module, var, vertices);
        }
    }
}

fn enclose(module: &mut Module, var: VarId, vertices: ArrayId) {
    let Variable { name, precision, qualifiers, span, .. } = module[var];
    let ArrayType { element, length } = module[vertices];
    let qualifiers = Qualifiers { location: None, ..qualifiers };
    let member = Member { name: module.names.intern("items"), ty: element, precision, qualifiers, span };
    let block = module.add_struct(StructType { name, members: vec![member], is_block: true, span });
    module[var].ty = module.array(Type::Struct(block), length);
    module[var].name = Name::NONE;
    build::name_instance(module, var);

    let nodes = (0..module.exprs.len()).map(ExprId);
    let blocks = module.add_var_expr(var, span);
    for id in nodes.clone() {
        if let ExprKind::Index(base, vertex) = module[id].kind
            && module[base].kind == ExprKind::Var(var)
        {
            module[id].kind = ExprKind::Field(build::index(module, blocks, vertex), 0);
        }
    }
    // What still names the variable reads it whole.
    for id in nodes {
        if module[id].kind == ExprKind::Var(var) {
            let items = |vertex| {
                let block = build::part(module, blocks, vertex);
                build::part(module, block, 0)
            };
            let parts: Vec<ExprId> = (0..length.count().unwrap_or(0)).map(items).collect();
            module[id].kind = ExprKind::Construct(module.add_operands(&parts));
        }
    }
}
