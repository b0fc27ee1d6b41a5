#version 450
layout(local_size_x = 1) in;
struct Lamp { vec3 tint; int mode; };
uniform float gain = 2.5;
uniform vec2 unset;
uniform mat2x3 turns[2] = mat2x3[](mat2x3(1, 2, 3, 4, 5, 6), mat2x3(7, 8, 9, 10, 11, -12));
uniform Lamp lamps[2] = Lamp[](Lamp(vec3(0.5), -3), Lamp(vec3(1, 2, 3), 4));
uniform bool fog = true;
uniform double far = 1e100lf;
void main() {}
