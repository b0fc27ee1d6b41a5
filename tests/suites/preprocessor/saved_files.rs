//! Files as people save them give the same output as clean ones, or a message that names the cause.

use shadebake_translator::Target;

use crate::shader::{Shader, desktop};

const MAIN: &str = "#version 450\n// note\n#include \"a\"\n#define SUM(a, b) \\\n  ((a) + (b))\n/* note\n*/\n#if 0\n\
                    #else\nvoid main() {\n\tgl_Position = vec4(SUM(A, __LINE__));\n}\n#endif\n";
const INCLUDED: &str = "#pragma once\n#define A 3 // note\n";

type Save = fn(&str) -> Vec<u8>;

const WAYS: [(&str, Save); 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("no last line end", |text| text.trim_end().into()),
    ("any script", |text| text.replace("note", "影 тень 🙂 \u{2028} \"").into()),
    ("Latin-1", |text| {
        text.replace("note", "caf~").bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect()
    }),
    ("form feeds", |text| text.replace('\t', "\x0c\x0b").into()),
];

#[test]
fn the_output_is_the_same() {
    let outputs = |save: Save| {
        let mut shader = Shader::new(save(MAIN)).file("a", save(INCLUDED));
        shader.options = shader.options.targets([Target::Spirv, Target::Msl]);
        let program = shader.translate().unwrap();
        (program.shaders()[0].spirv().unwrap().to_vec(), program.msl().unwrap().to_owned())
    };
    let clean = outputs(|text| text.into());
    assert!(clean.0.contains(&14f32.to_bits()));
    for (way, save) in WAYS {
        assert_eq!(outputs(save), clean, "{way}");
    }
}

#[test]
fn a_mistake_keeps_its_line_and_column() {
    for (way, save) in WAYS {
        let shader = Shader::new(save(&MAIN.replace("gl_Position =", "gl_Position = 1 + oops +")));
        let errors = shader.file("a", save(INCLUDED)).fails("undeclared", "`oops`");
        let place = errors[0].place().unwrap();
        assert_eq!((place.line(), place.column()), (11, if way == "form feeds" { 21 } else { 20 }), "{way}");
    }
}

#[test]
fn a_continuation_may_split_anything() {
    desktop("#def\\\nine N 1\\\r\n2 /\\\n* a *\\\n/ // b \\\n + 5").gives("N <\\\n< 1", 24);
    desktop("int a = 1 + \\\n«mis\\\nsing»;").fails("undeclared", "`missing`");
}

#[test]
fn utf_16_is_named() {
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        for mark in ["\u{feff}", ""] {
            let bytes: Vec<u8> = format!("{mark}{MAIN}").encode_utf16().flat_map(encode).collect();
            Shader::new(bytes).fails("invalid_token", "save it as UTF-8");
        }
    }
}

#[test]
fn an_empty_file_is_named() {
    for text in ["", " \r\n", "\u{feff}"] {
        Shader::new(text).fails("syntax", "the file is empty");
    }
}

#[test]
fn stray_characters_are_named() {
    for (text, words) in [
        ("int«\u{a0}»a;", "U+00A0"),
        ("int a = «\u{2212}»1;", "U+2212"),
        ("int caf«é»;", "ASCII letters"),
        ("int a = «$»1;", "`$`"),
        ("#define A \\ \nint a = «A»;", "very last character"),
        ("int a; «/*» open", "never closed"),
    ] {
        desktop(text).fails("invalid_token", words);
    }
    Shader::new(b"#version 450\nint caf\xe9;").fails("invalid_token", "save the file as UTF-8");
}
