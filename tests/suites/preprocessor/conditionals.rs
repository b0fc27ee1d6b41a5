//! `#if` and its kin.

use shadebake_translator::Dialect;

use crate::shader::{Shader, desktop, es};

fn choice(condition: &str) -> String {
    format!("#define ONE 1\n#define ADD(a, b) a + b\n#if {condition}\n#define TAKEN 2\n#else\n#define TAKEN 1\n#endif")
}

#[test]
fn conditions_are_computed_as_in_c() {
    for condition in [
        "1 + 2 * 3 == 7",
        "10 - 4 - 3 == 3 && 64 / 4 / 2 == 8",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "1 << 2 + 1 == 8 && -8 >> 1 == -4",
        "(1 | 2 ^ 3 & 5) == 3",
        "3 > 2 > 0 && 1 < 2 == 1 && 2 <= 2 && 2 >= 2 && 1 != 2",
        "~0 == -1 && !0 && !!5 == 1 && +1 && - -1",
        "1 || 0 && 0",
        "0x1F == 31 && 017 == 15 && 3u == 3",
        "4294967295 > 0",
        "ADD(ONE, 2) * 2 == 5",
        "defined ONE && defined(ADD) && !defined ( OTHER )",
        "OTHER == 0",
        "1 || 1 / 0",
        "!(0 && 1 % 0)",
    ] {
        desktop(&choice(condition)).gives("TAKEN", 2);
        desktop(&choice(&format!("!({condition})"))).gives("TAKEN", 1);
    }
}

#[test]
fn es_has_no_value_for_an_undefined_name() {
    es(&choice("«OTHER» == 0")).fails("invalid_directive", "defined(OTHER)");
    es(&choice("defined(OTHER) && OTHER")).gives("TAKEN", 1);
}

#[test]
fn the_first_true_group_is_taken_and_later_conditions_are_not_read() {
    let text = "#if N == 1\n#define V 10\n#elif N > 1\n#define V 20\n#elif 1 / N\n#else\n#define V 30\n#endif";
    for (number, expected) in [("1", 10), ("2", 20), ("-5", 30)] {
        desktop(text).define("N", number).gives("V", expected);
    }
    desktop("#if 1\n#elif 1 / 0 nonsense\n#endif").gives("1", 1);
}

#[test]
fn skipped_text_may_hold_anything_but_its_conditionals_nest() {
    let skipped = "it's \"free $ text é\n#error no\n#unknown\n#version 1\n#include <none>\n#define V 1\n\
                   #if ((\n#else\n#define V 2\n#endif\n/*\n#else\n*/ x #else";
    desktop(&format!("#if 0\n{skipped}\n /* here */ # /* too */ else\n#define V 3\n#endif")).gives("V", 3);
}

#[test]
fn only_a_dialect_refuses_a_remark_after_endif() {
    let shader = desktop("#ifdef A\n#endif «A»");
    shader.gives("1", 1);
    shader.dialect(Dialect::Opengl).fails("invalid_directive", "unexpected `A`");
}

#[test]
fn wrong_conditionals_are_named() {
    for (text, words) in [
        ("«#if» 1\nint a;", "no `#endif`"),
        ("#if 1\n#endif\n«#ifdef» A\nint a;", "no `#endif`"),
        ("«#endif»", "without `#if`"),
        ("«#elif» 1", "without `#if`"),
        ("#if 0\n#else\n«#else»\n#endif", "after `#else`"),
        ("#if 1\n#else\n«#elif» 1\n#endif", "after `#else`"),
        ("«#if»\n#endif", "an integer expression"),
        ("«#ifdef»\n#endif", "a macro's name"),
        ("#ifdef A «B»\n#endif", "unexpected `B`"),
        ("#if 1 «2»\n#endif", "an operator"),
        ("#if (1 + «2»\n#endif", "`)`"),
        ("#if 1 «?» 1 : 0\n#endif", "an operator"),
        ("#if «1.0»\n#endif", "not an integer"),
        ("#if «09»\n#endif", "not an integer"),
        ("#if 1 «/» 0\n#endif", "division by zero"),
        ("#if defined(«1»)\n#endif", "a macro's name"),
    ] {
        desktop(text).fails("invalid_directive", words);
    }
}

#[test]
fn a_shader_without_a_version_may_test_for_es() {
    Shader::new("#ifdef GL_ES\nprecision mediump float;\n#endif\n#if QUALITY > 1\n#error\n#endif").gives("1", 1);
}
