shadebake::shader! { mod program = ["../shaders/crossed.vert", "../shaders/crossed.frag"], deny_warnings }

fn main() {}
