//! Turns Vulkan's multiview into `GL_OVR_multiview2`, where the vertex shader states the number of views.
//!
//! ```text
//! gl_ViewIndex      layout(num_views = NUM_VIEWS_OVR) in;  int(gl_ViewID_OVR)
//! ```

use shadebake_types::Stage;

use crate::back::glsl::Unit;
use crate::ir::*;

pub fn match_views(units: &mut [Unit]) {
    let mut has_views = false;
    for Unit { module, .. } in units.iter_mut() {
        let Some(var) = build::find_builtin(module, BuiltinVar::ViewIndex, Storage::Input) else { continue };
        has_views = true;
        module[var].ty = Type::UINT;
        build::replace_nodes(module, &|node| node.kind == ExprKind::Var(var), &mut |old| {
            Some(old.b.var(var).cast_like(old))
        });
    }
    for Unit { module, lacks_view_count, .. } in units {
        *lacks_view_count = has_views && module.stage == Stage::Vertex && module.modes.views.is_none();
    }
}
