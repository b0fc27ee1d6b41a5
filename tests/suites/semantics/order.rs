//! Operands are evaluated once each, from left to right, and only where the language says so.

use crate::table::check;

/// `note` records that it ran, and `bump` changes a global.
const EFFECTS: &str = "
    int total = 1;
    int note(int value) { put(value); return value; }
    bool note(int value, bool result) { put(value); return result; }
    int bump() { total *= 10; return 2; }
    int peek() { return total; }
    int later();
    struct Pair { int first; int second; };
    int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
    int later() { return total += 5; }";

#[test]
fn short_circuits_skip_their_right_side() {
    check(
        EFFECTS,
        "put(z != 0 && note(7, true));                                         => false
        put(z == 0 || note(7, false));                                         => true
        put(z == 0 && note(7, false));                                         => 7 false
        put(z != 0 || note(7, true));                                          => 7 true
        put(note(1, true) ^^ note(2, true));                                   => 1 2 false
        put(note(1, false) && note(2, true) || note(3, true) && note(4, true)); => 1 3 4 true
        put(note(1, true) && (note(2, false) || note(3, false)) && note(4, true)); => 1 2 3 false
        put(false && note(1, true)); put(true || note(2, true));               => false true
        put(note(1, true) && false); put(note(2, false) || true);              => 1 false 2 true
        z == 0 && note(1, true); z == 0 || note(2, true);                      => 1
        int n = z; bool b = n++ == 0 && n++ == 1 && n++ == 5 && n++ == 3; put(n); put(b); => 3 false
        bool b = z == 0; put(b && (b = false, true)); put(b);                  => true false
        bool b = z == 0; b = b && !(b = false) && !b; put(b);                  => true
        int n = z + 1; put(n + int(z == 0 && ++n > 0) + n);                    => 4
        int n = 12 + z; put(z != 0 && n / z > 1); put(z == 0 || n % z > 1);    => false true
        int a[2] = int[](1, 2), i = z + 900000; put(i < 2 && a[i] > 0);        => false",
    );
}

#[test]
fn a_conditional_runs_one_arm() {
    check(
        EFFECTS,
        "int a = 3, b = 5; put(z == 0 ? a-- : b--); put(a); put(b);            => 3 2 5
        int a = 3, b = 5; put(z != 0 ? a-- : b); put(a);                       => 5 3
        put(note(1, false) ? note(2) : note(3, true) ? note(4) : note(5));     => 1 3 4 4
        put(true ? note(1) : note(2)); put(false ? note(3) : 9);               => 1 1 9
        z == 0 ? put(1) : put(2); z != 0 ? put(3) : put(4);                    => 1 4
        int a = z; put(a++ == 0 ? a * 10 : a * 100);                           => 10
        int a = z + 4; put(a + (z == 0 ? a = 100 : 0));                        => 104
        int a = z, b = z; z != 0 ? a = 1 : b = 2; put(a); put(b);              => 0 2
        Pair p = z != 0 ? Pair(note(1), 2) : Pair(note(3), 4); put(p.second);  => 3 4
        int a[2] = int[](1, 2), b[2] = int[](3, 4); put((z == 0 ? b : a)[z + 1]); => 4
        put((z == 0 ? ivec2(note(1), 2) : ivec2(note(3))).yx);                 => 1 2 1
        put((z != 0 ? mat2(1) : mat2(1, 2, 3, 4))[1].x);                       => 3.0
        put(z == 0 ? note(3) : 0.5);                                           => 3 3.0
        put(z == 0 ? -1 : 100 / z);                                            => -1",
    );
}

#[test]
fn earlier_operands_keep_their_values() {
    check(
        EFFECTS,
        "put(total + bump()); put(total);                                      => 3 10
        put(bump() + total);                                                   => 12
        put(peek() + bump() + peek());                                         => 13
        put(peek() * 100 + (total = 7));                                       => 107
        put(total * 100 + later());                                            => 106
        put(note(1) - note(2) * note(3));                                      => 1 2 3 -5
        int n = z + 1; put(digits(n, n++, n));                                 => 112
        int n = z + 1; put(digits(++n, ++n, ++n));                             => 234
        int n = z + 1; put(digits(n = 5, n, n += 2));                          => 557
        int n = z + 1; put(ivec4(n, n++, n, n *= 3));                          => 1 1 2 6
        int n = z + 1; Pair p = Pair(n, n = 8); put(p.first); put(p.second);   => 1 8
        int n = z + 1; int a[3] = { n, ++n, n * 2 }; put(digits(a[0], a[1], a[2])); => 124
        int n = z + 1; put(clamp(n + 9, n++, n * 2));                          => 4
        int n = z + 1, m = n++, k = n + m; put(digits(n, m, k));               => 213
        ivec2 v = ivec2(z + 1, 2); put(v + (v.x = 10));                        => 11 12
        ivec2 v = ivec2(z + 1, 2); put(ivec4(v, v++.yx)); put(v);              => 1 2 2 1 2 3
        Pair p = Pair(z, 1); put(p == Pair(p.first++, 1));                     => true
        int a[2] = int[](z, 1); put(a == int[](a[0]++, 1));                    => true
        float f = z + 1.0; mat2 m = mat2(f, vec2(f++, f), ++f); put(ivec4(m)); => 1 1 2 3
        int n = z; put((n++, n++, n));                                         => 2
        int n = z + 1; put(n + (n = 5, 0) + n);                                => 6
        put(ivec3(note(4))); put(int(mat2(note(5))[1][1]));                    => 4 4 4 4 5 5
        put(ivec4(mat2(vec3(note(1), 2, 3), note(4))));                        => 1 4 1 2 3 4
        put(ivec2(ivec3(1, 2, note(3)))); put(note(6).xx);                     => 3 1 2 6 6 6",
    );
}

#[test]
fn a_place_is_found_once_and_first() {
    check(
        &format!("{EFFECTS} shared int tile[4]; layout(std430, binding = 1) buffer Cells {{ int cells[4]; }};"),
        "int a[3] = int[](0, 0, 0), i = z; a[i++] = i; put(digits(a[0], a[1], i)); => 101
        int a[3] = int[](0, 0, 0), i = z; a[i] = i = 2; put(digits(a[0], a[1], a[2])); => 200
        int a[3] = int[](1, 2, 3), i = z; a[i++] += 5; put(digits(a[0], a[1], i)); => 621
        int a[3] = int[](1, 2, 3); a[note(1)]++; --a[note(2)]; put(digits(a[0], a[1], a[2])); => 1 2 132
        int a[3] = int[](z, 2, 3); put(a[a[0]] = 2); put(digits(a[0], a[1], a[2])); => 2 223
        int a[3] = int[](z, 5, 7); put(++a[a[0]]); put(a[a[0]]--); put(a[1]);  => 1 5 4
        int a[11]; a[1] = a[10] = 0; a[total] = bump(); put(a[1]); put(a[10]); => 2 0
        int a[2][2] = { { 1, 2 }, { 3, 4 } }, i = z; put(a[i][++i]); put(a[i--][i]); => 2 3
        mat2 m = mat2(0); int i = z; m[i++][i++] = i; put(ivec4(m));           => 0 2 0 0
        ivec4 v = ivec4(1, 2, 3, 4); int i = z; v.wzx[i++] += 10; put(v); put(i); => 1 2 3 14 1
        ivec2 a[2] = ivec2[](ivec2(1, 2), ivec2(3, 4)); a[note(1)].yx *= ivec2(10, 100); put(a[1]); => 1 300 40
        int a = z, b, c; a = b = c = note(4); put(digits(a, b, c));            => 4 444
        int a = z + 1; float f; f = a += 2; put(f);                            => 3.0
        int i = z; tile[0] = 1; tile[1] = 2; put(tile[i++] *= 7); put(tile[i]); => 7 2
        cells[0] = 1; put(cells[0] * 100 + atomicAdd(cells[z], 4) * 10 + cells[0]); => 115
        int i = z + 2; cells[2] = 0; atomicAdd(cells[i], ++i); put(cells[2]);  => 3
        int a[2][3], i = z; put(a[i++].length()); put(i);                      => 3 1",
    );
}

#[test]
fn an_assignment_reads_all_before_it_writes() {
    check(
        "struct Pair { int first; int second; };
        Pair flip(Pair p) { return Pair(p.second, p.first); }
        layout(std140, binding = 1) buffer Cells { Pair pair; int list[2]; layout(row_major) mat2 grid; ivec3 v3; };",
        "ivec4 v = ivec4(1, 2, 3, 4) + z; v.xyz = v.zxy; put(v);               => 3 1 2 4
        ivec4 v = ivec4(1, 2, 3, 4) + z; v.wx += v.xw; put(v);                 => 5 2 3 5
        ivec4 v = ivec4(1, 2, 3, 4) + z; v.wzy.zx = v.xy; put(v);              => 1 1 3 2
        ivec2 v = ivec2(2, 3) + z; v *= v.x; put(v);                           => 4 6
        ivec2 v = ivec2(2, 3) + z; put((v.yx = v).x); put(v);                  => 2 3 2
        Pair p = Pair(z + 1, 2); p = Pair(p.second, p.first); put(p.first); put(p.second); => 2 1
        int a[2] = int[](z + 1, 2); a = int[](a[1], a[0]); put(a[0]); put(a[1]); => 2 1
        mat2 m = mat2(z + 1, 2, 3, 4); m *= m; put(ivec4(m));                  => 7 10 15 22
        mat2 m = mat2(z + 1, 2, 3, 4); m[0] *= m; put(ivec4(m));               => 5 11 3 4
        mat2 m = mat2(z + 1, 2, 3, 4); m = mat2(m[1], m[0]); m /= m[1][1]; put(m[0].x); put(m[1].y); => 1.5 1.0
        pair = Pair(1, 2); pair = flip(pair); pair = Pair(pair.second * 5, pair.first); put(pair.first * pair.second);
                                                                               => 10
        list = int[](1, 2); list = int[](list[1], list[0]); put(list[0]); put(list[1]); => 2 1
        grid = mat2(1, 2, 3, 4); grid = transpose(grid); grid[0] = grid[0].yx; put(ivec4(grid)); => 3 1 2 4
        v3 = ivec3(1, 2, 3); v3.zx = v3.xz; put(v3);                           => 3 2 1",
    );
}

/// The translator cuts an expression that is too deep into statements.
#[test]
fn a_very_long_expression_keeps_its_order() {
    let sum = "n + ".repeat(300);
    let all = "n > 0 && ".repeat(300);
    check(
        EFFECTS,
        &format!(
            "int n = z + 1; put({sum} n++ + {sum} 0);                          => 901
            int n = z + 1; put({all} note(1, false) && {all} note(2, true));   => 1 false
            int n = z + 1; put(z != 0 && {sum} 1 / z > 0);                     => false
            int n = z + 1; put(z == 0 ? 5 : {sum} 1 / z);                      => 5
            int n = z + 1; while ({sum} 0 < 1000) n++; put(n);                 => 4
            int n = z + 1; put(digits(n, {sum} -299, n = 7));                  => 117"
        ),
    );
}

#[test]
fn globals_are_initialized_in_order() {
    check(
        "int count = z + 1;
        int next() { return count++; }
        int first = next(), second = next() * 10;
        int seen = count;
        int chosen = z == 0 ? count++ : count--;
        ivec2 both = ivec2(count, next());
        int unread = next();",
        "put(first); put(second); put(seen); put(chosen); put(both); put(count); => 1 20 3 3 4 4 6",
    );
}
