const _: shadebake::Shader = shadebake::shader!(source = r"@ctype mat4 math::Mat4
@cs count
layout(local_size_x = 1) in;
void main() {}
@end
", deny_warnings);

fn main() {}
