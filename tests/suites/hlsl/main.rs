//! What is particular to HLSL, as FXC and DXC judge it.

mod judges;
