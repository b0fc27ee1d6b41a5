//! Translates programs that are given as text, and checks the one diagnostic that they draw.
//!
//! In a source, `«` and `»` enclose the place of the diagnostic, and `‹` and `›` that of its label.

use shadebake_translator::{Diagnostics, Dialect, Label, Options, Program, Severity, Source, check, translate};

/// The stages of a program, as marked text.
#[derive(Clone)]
pub struct Case {
    /// The name and the text of each file.
    files: Vec<(String, String)>,
    options: Options,
}

/// Stages such as `("vert", text)`. A text without `main` gets an empty one.
pub fn program(version: &str, stages: &[(&str, &str)]) -> Case {
    let precision = if version.ends_with("es") || version == "100" { "precision highp float;" } else { "" };
    let file = |(at, (extension, text)): (usize, &(&str, &str))| {
        let main = if text.contains("main") { "" } else { "void main() {}" };
        let (directives, text) = text.split_at(if text.starts_with('#') { text.find('\n').unwrap() } else { 0 });
        (format!("{at}.{extension}"), format!("#version {version}\n{directives}\n{precision}\n{text}\n{main}\n"))
    };
    Case { files: stages.iter().enumerate().map(file).collect(), options: Options::new() }
}

pub fn pair(version: &str, vertex: &str, fragment: &str) -> Case {
    program(version, &[("vert", vertex), ("frag", fragment)])
}

/// One stage of GLSL 4.60.
pub fn stage(extension: &str, text: &str) -> Case {
    program("460", &[(extension, text)])
}

impl Case {
    pub fn with(self, change: impl FnOnce(Options) -> Options) -> Self {
        Self { options: change(self.options), ..self }
    }

    pub fn opengl(self) -> Self {
        self.with(|options| options.dialect(Dialect::Opengl))
    }

    pub fn vulkan(self) -> Self {
        self.with(|options| options.dialect(Dialect::Vulkan))
    }

    /// Both programs' stages in one.
    pub fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self
    }

    fn sources(&self) -> Vec<Source> {
        self.files.iter().map(|(name, text)| Source::new(name, text.replace(MARKS, ""))).collect()
    }

    fn translate(&self) -> Result<Program, Diagnostics> {
        translate(&self.sources(), &self.options, &mut |_| Err("there are no includes".into()))
    }

    /// Runs the front end and linking alone.
    pub fn check(&self) -> Result<Diagnostics, Diagnostics> {
        check(&self.sources(), &self.options, &mut |_| Err("there are no includes".into()))
    }

    /// Asserts that there is no error and no warning.
    #[track_caller]
    pub fn links(&self) -> Program {
        let program = self.translate().unwrap();
        assert!(program.warnings().is_empty(), "{:?}", program.warnings());
        program
    }

    #[track_caller]
    pub fn fails(&self, code: &str, message: &str) {
        let Err(errors) = self.translate() else { panic!("no error says: {message}") };
        self.compare(&errors, Severity::Error, code, message);
    }

    #[track_caller]
    pub fn warns(&self, code: &str, message: &str) -> Program {
        let program = self.translate().unwrap();
        self.compare(program.warnings(), Severity::Warning, code, message);
        program
    }

    #[track_caller]
    fn compare(&self, found: &Diagnostics, severity: Severity, code: &str, message: &str) {
        let [only] = &found[..] else { panic!("expected one diagnostic, found {found:?}") };
        assert_eq!((only.severity(), only.code(), only.message()), (severity, code, message), "{only:?}");
        let place = |label: &Label| (label.source().name().to_owned(), label.range().start, label.range().end);
        for (marks, label) in [(['«', '»'], only.place()), (['‹', '›'], only.labels().first())] {
            if let Some(marked) = self.marked(marks) {
                assert_eq!(label.map(place), Some(marked), "{only:?}");
            }
        }
    }

    fn marked(&self, marks: [char; 2]) -> Option<(String, usize, usize)> {
        self.files.iter().find_map(|(name, text)| {
            let [start, end] = marks.map(|mark| Some(text[..text.find(mark)?].replace(MARKS, "").len()));
            Some((name.clone(), start?, end?))
        })
    }
}

const MARKS: [char; 4] = ['«', '»', '‹', '›'];
