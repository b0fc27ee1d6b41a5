//! A vertex shader with its includes. In a text, `«` and `»` stand around the place of the first diagnostic.

use shadebake_translator::{
    Diagnostics, Dialect, Include, Options, Program, Severity, Source, Stage, check, translate,
};

#[derive(Clone)]
pub struct Shader {
    /// The shader, and then what it can include.
    pub files: Vec<(String, Vec<u8>)>,
    pub options: Options,
}

/// A shader of GLSL 4.50.
pub fn desktop(text: &str) -> Shader {
    Shader::new(format!("#version 450\n{text}"))
}

/// A shader of GLSL ES 3.00, by OpenGL's rules.
pub fn es(text: &str) -> Shader {
    Shader::new(format!("#version 300 es\n{text}")).dialect(Dialect::Opengl)
}

fn unmarked(bytes: &[u8]) -> Vec<u8> {
    str::from_utf8(bytes).map_or_else(|_| bytes.to_vec(), |text| text.replace(['«', '»'], "").into_bytes())
}

impl Shader {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { files: vec![("main.glsl".into(), bytes.into())], options: Options::new().stage(Stage::Vertex) }
    }

    pub fn file(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.push((name.into(), bytes.into()));
        self
    }

    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { options: self.options.dialect(dialect), ..self }
    }

    pub fn define(self, name: &str, value: &str) -> Self {
        Self { options: self.options.defines([(name, value)]), ..self }
    }

    fn source(&self, name: &str) -> Result<Source, String> {
        let (name, bytes) = self.files.iter().find(|file| file.0 == name).ok_or("there is no such file")?;
        Ok(Source::new(name, unmarked(bytes)))
    }

    /// A path in quotes starts at the including file's folder, and one in angle brackets at `system`.
    fn include(&self, Include { path, from, angled, .. }: Include<'_>) -> Result<Source, String> {
        let folder = if angled { "system/" } else { from.trim_end_matches(|letter| letter != '/') };
        self.source(&format!("{folder}{path}"))
    }

    pub fn translate(&self) -> Result<Program, Diagnostics> {
        translate(&[self.source(&self.files[0].0).unwrap()], &self.options, &mut |include| self.include(include))
    }

    pub fn diagnostics(&self) -> Diagnostics {
        let sources = [self.source(&self.files[0].0).unwrap()];
        check(&sources, &self.options, &mut |include| self.include(include)).unwrap_or_else(|errors| errors)
    }

    /// Asserts the value of a positive expression that is put on the line after the text.
    #[track_caller]
    pub fn gives(&self, expression: &str, expected: u32) -> &Self {
        let mut shader = self.clone();
        shader.files[0].1.extend(format!("\nuniform float probe[{expression}];\nvoid main() {{}}\n").bytes());
        let program = shader.translate().unwrap();
        assert_eq!(program.reflection().uniform("probe").unwrap().ty().count(), Some(expected), "{expression}");
        self
    }

    /// Asserts that there is just one diagnostic, an error, and that it points at the marked place if there is one.
    #[track_caller]
    pub fn fails(&self, code: &str, words: &str) -> Diagnostics {
        self.reports(Severity::Error, code, words)
    }

    /// `words` are a part of the message or of the help.
    #[track_caller]
    pub fn reports(&self, severity: Severity, code: &str, words: &str) -> Diagnostics {
        let all = self.diagnostics();
        let [only] = &all[..] else { panic!("expected one diagnostic, with {words:?}: {all:?}") };
        assert!(only.message().contains(words) || only.help().is_some_and(|help| help.contains(words)), "{all:?}");
        assert_eq!((only.severity(), only.code()), (severity, code), "{all:?}");
        for (name, bytes) in &self.files {
            let text = String::from_utf8_lossy(bytes);
            if let (Some(start), Some(end)) = (text.find('«'), text.find('»')) {
                let place = only.place().map(|place| (place.source().name(), place.range()));
                assert_eq!(place, Some((name.as_str(), start..end - '«'.len_utf8())), "{all:?}");
            }
        }
        all
    }
}
