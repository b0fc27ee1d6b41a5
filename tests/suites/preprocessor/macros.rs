//! `#define`, `#undef` and the `defines` option.

use shadebake_translator::Dialect;

use crate::shader::{Shader, desktop, es};

#[test]
fn a_body_is_text_and_is_looked_up_at_its_use() {
    desktop("#define SUM 1 + LATER\n#define LATER 2").gives("SUM * 3", 7).gives("(SUM) * 3", 9);
    desktop("#define A B\n#define B 1\n#undef B\n#define B 5").gives("A", 5);
    desktop("#define NOTHING\n#define float int\nconst float a = 7 NOTHING / 2;\n#undef float").gives("a", 3);
}

#[test]
fn only_a_parenthesis_right_after_the_name_starts_parameters() {
    desktop("const int x = 4;\n#define A (x) + 1\n#define B/**/(x)\n#define C(x) x").gives("A + B + C (10)", 19);
}

#[test]
fn arguments_are_split_at_the_outermost_commas() {
    let shader = desktop("#define SECOND(a, b) b\n#define NONE() 3\n#define COMMA ,\n#define CALL(x) SECOND(x)");
    shader.gives("SECOND(max(1, 2), min(8, 9))", 8).gives("SECOND(, 4)", 4).gives("NONE( )", 3);
    shader.gives("SECOND(1, // a comment, here\n /* , */ 6\n)", 6).gives("CALL(1 COMMA 2)", 2);
}

#[test]
fn a_name_without_arguments_is_left_alone() {
    desktop("const int f = 5;\n#define f(x) (2 * x)").gives("f + f(f)", 15);
}

#[test]
fn a_replacement_takes_its_arguments_from_what_follows() {
    let shader = desktop("#define TWICE(x) (2 * (x))\n#define ALIAS TWICE\n#define OPEN TWICE(1 +\n#define ID(x) x");
    shader.gives("ALIAS(4)", 8).gives("OPEN 2)", 6).gives("ID(TWICE)(5)", 10).gives("TWICE(TWICE(TWICE(1)))", 8);
}

#[test]
fn a_macro_is_not_replaced_inside_itself() {
    desktop("const int a = 1, b = 10;\n#define a (b + 100)\n#define b (a + 1000)").gives("a", 1101).gives("b", 1110);
    desktop("const int x = 1;\n#define x (x + 1)\n#define ID(v) v").gives("ID(ID(x))", 2);
    desktop("#define min(a, b) min(a, b) + 1").gives("min(min(3, 4), 9)", 5);
}

#[test]
fn pasting_joins_arguments_as_they_are_written() {
    let shader = desktop(
        "#define GLUE(a, b) a ## b\n#define LATE(a, b) GLUE(a, b)\n#define THREE(a, b, c) a ## b ## c\n\
         #define N 1\n#define N2 7\n#define FIXED 4 ## 2",
    );
    shader.gives("GLUE(N, 2)", 7).gives("LATE(N, 2)", 12).gives("FIXED", 42).gives("1 GLUE(<, <) 3", 8);
    shader.gives("GLUE(, 5)", 5).gives("THREE(1, , 3) THREE(, , )", 13).gives("GLUE(1 + 2, 3 + 4)", 28);
}

#[test]
fn neighbouring_tokens_do_not_join() {
    desktop("#define MINUS -\n#define NEGATE(x) -x").gives("5 -MINUS 2", 7).gives("NEGATE(-3)", 3);
}

#[test]
fn directives_among_arguments_are_followed() {
    desktop("#define ID(x) x").gives("ID(\n#ifdef ID\n4\n#else\n5\n#endif\n)", 4);
}

#[test]
fn a_definition_may_only_be_repeated_exactly() {
    desktop("#define A(x) x + 1\n#define A( x )  x /* same */ + 1 ").gives("A(1)", 2);
    for again in ["(x) x+1", "(y) y + 1", " (x) x + 1", "(x) x + 2"] {
        let errors = desktop(&format!("#define A(x) x + 1\n#define «A»{again}")).fails("invalid_macro", "#undef A");
        assert_eq!(errors[0].labels()[0].line(), 2);
    }
}

#[test]
fn wrong_definitions_and_calls_are_named() {
    for (text, code, words) in [
        ("«#define»", "invalid_directive", "a macro's name"),
        ("#define «3» 4", "invalid_directive", "found `3`"),
        ("#define F(a, «a») a", "invalid_macro", "two parameters called `a`"),
        ("#define F(a «b») a", "invalid_directive", "`,` or `)`"),
        ("#define F(a, «)» a", "invalid_directive", "a parameter's name"),
        ("#define F(a) a «##»", "invalid_macro", "a token on each side"),
        ("#define «GL_MINE» 1", "invalid_macro", "reserved"),
        ("#define «defined» 1", "invalid_macro", "operator"),
        ("#undef «__LINE__»", "invalid_macro", "predefined"),
        ("#undef A «B»", "invalid_directive", "unexpected `B`"),
        ("#define F(a, b) a\nint x = «F(1)»;", "invalid_macro", "takes 2 arguments, but is given 1"),
        ("#define F() 1\nint x = «F(1)»;", "invalid_macro", "takes 0 arguments"),
        ("#define F(a) a\nint x = «F»(1;", "invalid_macro", "no closing `)`"),
        ("#define F(a, b) a ## b\nint x = «F(1, +)»;", "invalid_macro", "does not give one token"),
    ] {
        desktop(text).fails(code, words);
    }
    es("#define F(a, b) a «##» b").fails("invalid_macro", "GLSL ES has no `##`");
}

#[test]
fn an_undeclared_name_in_a_body_is_underlined_there_too() {
    let nested = "#define BAD(x) x + missing\n#define OTHER missing\n#define OUTER BAD(1)\nint x = «OUTER»;";
    let errors = desktop(nested).fails("undeclared", "`missing`");
    let body = &errors[0].labels()[0];
    assert_eq!((body.line(), &body.source().text()[body.range()]), (2, "missing"));
    desktop("#define JOIN(a, b) a ## b\nint x = «JOIN(mis, sing)»;").fails("undeclared", "`missing`");
    desktop("int x = «BAD»;").define("BAD", "missing").fails("undeclared", "`missing`");
}

#[test]
fn another_mistake_in_a_body_is_shown_at_the_use_with_the_definition() {
    let errors = desktop("#define BAD true + 1\n\nint x = «BAD»;").fails("invalid_operand", "`bool`");
    assert!(errors[0].labels().iter().any(|label| label.line() == 2), "{errors:?}");
    desktop("#define ID(x) x\nint x = ID(1 + «missing»);").fails("undeclared", "`missing`");
}

#[test]
fn the_language_defines_macros() {
    let defined = |shader: Shader, name: &str, expected: bool| {
        let mut shader = shader;
        shader.files[0].1.extend(format!("#ifdef {name}\n#define IS 2\n#else\n#define IS 1\n#endif").bytes());
        shader.gives("IS", 1 + u32::from(expected));
    };
    desktop("").gives("__VERSION__ + VULKAN + GL_core_profile + GL_VERTEX_SHADER", 552);
    es("").gives("__VERSION__ + GL_ES + GL_FRAGMENT_PRECISION_HIGH", 302);
    Shader::new("").gives("__VERSION__ + GL_OES_standard_derivatives", 101);
    defined(desktop(""), "GL_ES", false);
    defined(desktop(""), "GL_FRAGMENT_SHADER", false);
    defined(desktop(""), "GL_OES_standard_derivatives", false);
    defined(desktop("").dialect(Dialect::Opengl), "VULKAN", false);
    defined(Shader::new("#version 150 compatibility\n"), "GL_compatibility_profile", true);
}

#[test]
fn the_option_defines_macros_as_a_line_would() {
    desktop("").define("STEPS", "2 + 1").define("SQUARE(x)", "((x) * (x))").gives("SQUARE(STEPS)", 9);
    desktop("#ifndef N\n#define N 1\n#endif").define("N", "4").gives("N * __LINE__", 20);
    desktop("#define «N» 1").define("N", "4").fails("invalid_macro", "#ifndef N");
    desktop("").define("two words", "1").fails("invalid_option", "not a macro's name");
    desktop("").define("N", "1 /* open").fails("invalid_option", "never closed");
}

#[test]
fn a_value_of_the_option_cannot_add_a_directive() {
    desktop("").define("N", "1\n#error injected").gives("2", 2);
}
