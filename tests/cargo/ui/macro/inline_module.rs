shadebake::shader! { mod empty, stage = compute }
shadebake::shader! { mod assigned = source = "void main() {}" }
shadebake::shader! { mod both = "../shaders/plain.frag", source = "void main() {}" }
shadebake::shader! { mod bare, default_version = 450, source = "#pragma stage vertex
void main() { gl_Position = nowhere; }
#pragma stage fragment
void main() {}
" }
const _: shadebake::Shader = shadebake::shader!(source = "#version 450
#pragma stage vertex
#pragma stage fragment
");

fn main() {}
