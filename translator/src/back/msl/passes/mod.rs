//! What is changed in the IR, or learnt from it, before it is lowered.

mod builtins;
mod constants;
mod defer;
mod demote;
mod discard;
mod fences;
mod gather;
mod names;
mod order;
mod reserved;
mod stored;
mod textures;
mod unused;

pub use builtins::{emulate, exact_expressions};
pub use constants::{Constant, is_of_scalars, plan_constants};
pub use defer::defer_constants;
pub use demote::guard_demoted_writes;
pub use discard::unwind_discards;
pub use fences::{Fences, merge_fences};
pub use gather::gather_globals;
pub use names::choose_names;
pub use order::{Order, Scope};
pub use reserved::is_numeric_type;
pub use stored::choose_forms;
pub use textures::{TextureUse, survey_textures};
pub use unused::drop_unused_locals;
