//! Diagnostics in rustc's JSON format, which Cargo and editors read.

use shadebake_translator::{Diagnostic, Label};

/// One line, without its end. `rendered` is what Cargo prints.
pub fn rustc_json(diagnostic: &Diagnostic, rendered: &str) -> String {
    let level = diagnostic.severity();
    let primary = diagnostic.place().map(|place| span(place, Role::Primary));
    let secondary = diagnostic.labels().iter().map(|label| span(label, Role::Secondary));
    let spans: Vec<String> = primary.into_iter().chain(secondary).collect();
    let help = diagnostic.help().map_or(String::new(), |help| {
        format!(r#"{{"message":{},"code":null,"level":"help","spans":[],"children":[],"rendered":null}}"#, string(help))
    });
    format!(
        concat!(
            r#"{{"$message_type":"diagnostic","message":{},"code":{{"code":{},"explanation":null}},"level":"{}","#,
            r#""spans":[{}],"children":[{}],"rendered":{}}}"#,
        ),
        string(diagnostic.message()),
        string(diagnostic.code()),
        level,
        spans.join(","),
        help,
        string(rendered),
    )
}

#[derive(PartialEq)]
enum Role {
    Primary,
    Secondary,
}

fn span(label: &Label, role: Role) -> String {
    let source = label.source();
    let range = label.range();
    let end = Label::new(source.clone(), range.end..range.end, "");
    let lines: Vec<&str> = source.text()[label.lines()].split('\n').map(|line| line.trim_end_matches('\r')).collect();
    let text = lines.iter().enumerate().map(|(index, line)| {
        let from = if index == 0 { label.column() } else { 1 };
        let to = if index + 1 == lines.len() { end.column() } else { line.chars().count() + 1 };
        format!(r#"{{"text":{},"highlight_start":{from},"highlight_end":{to}}}"#, string(line))
    });
    format!(
        concat!(
            r#"{{"file_name":{},"byte_start":{},"byte_end":{},"line_start":{},"line_end":{},"#,
            r#""column_start":{},"column_end":{},"is_primary":{},"text":[{}],"label":{},"#,
            r#""suggested_replacement":null,"suggestion_applicability":null,"expansion":null}}"#,
        ),
        string(source.name()),
        range.start,
        range.end,
        label.line(),
        end.line(),
        label.column(),
        end.column(),
        role == Role::Primary,
        text.collect::<Vec<_>>().join(","),
        if label.text().is_empty() { "null".into() } else { string(label.text()) },
    )
}

fn string(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            '\n' => json.push_str("\\n"),
            '\0'..' ' => json.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => json.push(character),
        }
    }
    json + "\""
}
