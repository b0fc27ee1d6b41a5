const _: shadebake::Shader = shadebake::shader!(source = r"#version 450
uniform sampler2D height;
void main() { gl_Position = textureLod(height, vec2(0.0), 0.0); }
", stage = vertex, targets = [glsl450], deny_warnings);

fn main() {}
