const _: shadebake::Shader = shadebake::shader!(source = r"#version 450
const vec4 moved = mat4(1.0) * vec3(1.0);
const vec3 turned = vec4(1.0) * mat3(1.0);
void main() {}
", stage = fragment);

fn main() {}
