//! Arguments are copied in and out (GLSL 4.60, 6.1.1).

use crate::table::check;

#[test]
fn any_place_can_be_an_output() {
    check(
        "struct Body { ivec3 at; int ids[2]; };
        void grow(inout int n) { n = n * 10 + 1; }
        void grow(inout ivec2 v) { v.x += 100; v.y *= -1; }
        void grow(inout vec2 v) { v += vec2(0.5, 0.25); }
        void grow(inout vec3 v) { v += vec3(1, 2, 3); }
        void grow(inout float f) { f += 0.5; }
        void grow(inout bool b) { b = !b; }
        void grow(inout int list[2]) { list[1] += list[0]++; }
        void grow(inout Body b) { grow(b.at.zx); grow(b.ids); }
        void split(int n, out int tens, out int ones, out bool odd) { tens = n / 10; ones = n % 10; odd = n % 2 == 1; }
        void seven(out int n) { n = 7; }
        void both(out ivec2 v) { v = ivec2(8, 9); }
        ivec4 global = ivec4(1, 2, 3, 4);
        shared ivec4 tile;
        layout(std140, binding = 1) buffer Cells {
            Body body; vec3 packed; float after; bool flag; layout(row_major) mat2 grid; int list[2];
        };",
        "ivec4 v = ivec4(1, 2, 3, 4) + z; grow(v.zx); put(v);                  => -1 2 103 4
        ivec4 v = ivec4(1, 2, 3, 4) + z; grow(v.wzy.xz); put(v);               => 1 -2 3 104
        ivec4 v = ivec4(1, 2, 3, 4); grow(v.y); grow(v[z + 3]); put(v);        => 1 21 3 41
        ivec4 v = ivec4(1, 2, 3, 4); grow(v.wy[z + 1]); put(v);                => 1 21 3 4
        ivec4 v = ivec4(1, 2, 3, 4); both(v.wx); put(v);                       => 9 2 3 8
        mat2 m = mat2(z); grow(m[1]); grow(m[z][1]); put(m[0].y); put(m[1].x); => 0.5 0.5
        Body b = Body(ivec3(1, 2, 3), int[](4, 5)); grow(b); put(b.at); put(b.ids[0]); put(b.ids[1]); => -1 2 103 5 9
        int t, o; bool odd; split(z + 47, t, o, odd); put(t); put(o); put(odd); => 4 7 true
        ivec2 v; bvec2 odd = bvec2(false); split(z + 47, v.y, v.x, odd.y); put(v); put(ivec2(odd)); => 7 4 0 1
        grow(global.yw); grow(global.x); put(global);                          => 11 102 3 -4
        tile = ivec4(1, 2, 3, 4); grow(tile.wx); seven(tile[z + 1]); put(tile); => -1 7 3 104
        body = Body(ivec3(1, 2, 3), int[](4, 5)); grow(body); put(body.at); put(body.ids[1]); => -1 2 103 9
        after = 9.0; grow(packed); grow(packed.zx); put(packed.x); put(packed.z); put(after); => 1.25 3.5 9.0
        grow(flag); put(flag);                                                 => true
        grow(grid[1]); grow(grid[0][1]); put(grid[0].y); put(grid[1].x); put(grid[1].y); => 0.5 0.5 0.25
        list[0] = 3; grow(list); put(list[0]); put(list[1]);                   => 4 3
        float f; seven(f); put(f); vec3 v = vec3(0); both(v.zx); put(v.x);     => 7.0 9.0",
    );
}

#[test]
fn parameters_are_copies() {
    check(
        "int global = 1;
        int spoil(int n, int list[2]) { n++; list[0] = 9; return n + list[0]; }
        int watch(inout int n) { n += 10; return global; }
        void overwrite(inout int n) { global = 50; n += 1; }
        int keep(int n) { global = 50; return n; }
        int table[2] = int[](1, 2);
        int keep(int list[2]) { table[0] = 50; return list[0]; }
        int apart(inout int a, int b) { a = 100; return b; }
        int apart(out int a[2], int b[2]) { a[0] = b[1]; a[1] = b[0]; return b[0]; }
        int twice(inout int a, inout int b) { a += 1; b += 1; return a * 10 + b; }
        int inner(inout ivec2 v, inout int x) { x += 5; int seen = v.x; v.x += 5; return seen; }
        void set(out int a, out int b) { a = 1; b = 2; }
        void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
        int early(inout int n) { for (;;) { if (++n > 3) return -n; } }
        void relay(inout int n) { watch(n); watch(n); }
        int fixed_(const int n) { const int doubled = n * 2; return doubled; }",
        "int n = z + 1, a[2] = int[](2, 3); put(spoil(n, a)); put(n); put(a[0]); => 11 1 2
        put(watch(global)); put(global);                                       => 1 11
        overwrite(global); put(global);                                        => 2
        put(keep(global)); put(keep(table));                                   => 1 1
        int n = z + 4; put(apart(n, n)); put(n);                               => 4 100
        int a[2] = int[](z + 1, 2); put(apart(a, a)); put(a[0]); put(a[1]);    => 1 2 1
        int n = z + 4; put(apart(n, n++)); put(n);                             => 4 100
        int n = z + 3; put(twice(n, n)); put(n);                               => 44 4
        ivec2 v = ivec2(z + 1); put(inner(v, v.x)); put(v);                    => 1 6 1
        int i = z, a[2] = int[](0, 0); set(i, a[i]); put(a[0]); put(a[1]);     => 2 0
        int i = z, a[3] = int[](0, 0, 0); set(a[i], i); put(a[0]); put(a[2]);  => 1 0
        int i = z, a[2] = int[](5, 6); swap(a[i++], a[i++]); put(a[0]); put(a[1]); put(i); => 6 5 2
        int a[2] = int[](z + 1, 0); swap(a[0], a[a[0]]); put(a[0]); put(a[1]); => 0 1
        int n = z; put(n + early(n) + n);                                      => 0
        int n = z; n = early(n); put(n);                                       => -4
        int i = z, a[5] = int[](0, 0, 0, 0, 0); a[i] = early(i); put(a[0]); put(a[4]); => -4 0
        int n = z; put(apart(n, early(n))); put(n);                            => -4 100
        relay(global); put(global); put(fixed_(z + 4));                        => 21 8",
    );
}

#[test]
fn built_in_functions_copy_out_too() {
    check(
        "layout(std430, binding = 1) buffer Cells { vec3 whole; };",
        "float f = z + 2.75; put(modf(f, f)); put(f);                          => 0.75 2.0
        float f = z + 2.75; f = modf(f, f); put(f);                            => 0.75
        float f = z + 2.75; put(f + modf(1.5, f) + f);                         => 4.25
        vec3 v = vec3(z); modf(vec2(1.5, 2.5), v.zx); put(ivec3(v));           => 2 0 1
        modf(vec2(1.5, 2.5), whole.zx); put(ivec3(whole));                     => 2 0 1
        int e[2] = int[](0, 0), i = z; put(frexp(12.0, e[i++])); put(e[0]); put(i); => 0.75 4 1
        float e; frexp(z + 12.0, e); put(e);                                   => 4.0
        uint a = z - 1u; put(uaddCarry(a, 3u, a)); put(a);                     => 2 1
        uint a = z + 1u; put(usubBorrow(a, 3u, a)); put(a);                    => -2 1
        uint a = z + 0x80000001u, b = 6u; umulExtended(a, b, a, b); put(a); put(b); => 3 6
        ivec2 v = ivec2(z - 3, 5); imulExtended(v.x, v.y, v.y, v.x); put(v);   => -15 -1",
    );
}

#[test]
fn the_best_overload_is_called() {
    check(
        "int kind(int n) { return 1; } int kind(uint n) { return 2; } int kind(float f) { return 3; }
        int kind(vec2 v) { return 4; } int kind(int list[2]) { return 5; } int kind(int list[3]) { return 6; }
        int kind(int a, float b) { return 7; } int kind(float a, float b) { return 8; }
        float halve(float f) { return f / 2; }
        float widen(int n) { return n; }
        int max(int a, int b, int c) { return max(max(a, b), c); }
        int[2] pair(int n) { return int[](n, n + 1); }",
        "put(kind(z)); put(kind(z + 1u)); put(kind(z * 1.0)); put(kind(ivec2(z))); => 1 2 3 4
        put(kind(pair(z))); put(kind(int[](1, 2, 3))); put(kind(z, z)); put(kind(1u, z)); => 5 6 7 8
        put(halve(z + 3)); put(widen(z + 3) / 2);                              => 1.5 1.5
        put(max(z, 7, 3)); put(max(z, 2.5));                                   => 7 2.5
        put(pair(z + 4)[z + 1]); put(pair(z).length());                        => 5 2",
    );
}

#[test]
fn outputs_in_one_variable_are_stored_from_left_to_right() {
    check(
        "void pair(out int first, out int second) { second = 20; first = 10; }
        void add(inout int first, inout int second) { first += 3; second += 400; }
        void part(out int first, out ivec2 second) { first = 5; second = ivec2(6, 7); }
        void whole(out ivec2 first, out int second) { second = 5; first = ivec2(6, 7); }
        int forward(int n) { pair(n, n); return n; }",
        "int n = z; pair(n, n); put(n);                                     => 20
        int n = z + 1; add(n, n); put(n);                                   => 401
        ivec2 v = ivec2(z); part(v.y, v); put(v);                           => 6 7
        ivec2 v = ivec2(z); whole(v, v[z]); put(v);                         => 5 7
        uint n; umulExtended(uint(z + 3), 0x80000001u, n, n); put(n);       => -2147483645
        put(forward(z));                                                    => 20",
    );
}
