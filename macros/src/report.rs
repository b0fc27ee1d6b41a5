//! Hands diagnostics to rustc.
//!
//! Stable Rust gives a macro no span outside its own tokens. But Cargo reads rustc's stderr as JSON, a diagnostic a
//! line, and shows ours like any other. Such a line does not fail the build, so a short error goes with it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use shadebake_build::internal::{identity, normalize, rustc_json};
use shadebake_build::{Diagnostic, Label, Severity, Source};
use syn::Error;

use crate::failure::Failure;
use crate::rustc::{Flags, NO_JSON, Warnings, file_name};

/// Errors that the message on the macro lists, when rustc's stream has them all.
const LISTED: usize = 4;

#[derive(Default)]
pub struct Reported {
    /// Items that give warnings.
    pub items: TokenStream,
    pub failure: Failure,
}

/// Reports diagnostics whose file names start at `root`. `span_of` gives the Rust token that stands for each.
///
/// `is_on_disk` says whether every place is in a real file, which an editor can open.
pub fn report(
    diagnostics: Vec<Diagnostic>,
    root: &Path,
    is_on_disk: bool,
    span_of: impl Fn(&Diagnostic) -> Span,
) -> Reported {
    let mut reported = Reported::default();
    if diagnostics.is_empty() {
        return reported;
    }
    let flags = Flags::read();
    let (mut listed, mut span) = (Vec::new(), None);
    reported.items = quote! { const _: ::core::option::Option<&str> = ::core::option_env!(#NO_JSON); };
    for diagnostic in diagnostics {
        let own_span = span_of(&diagnostic);
        let diagnostic = match (diagnostic.severity(), flags.warnings) {
            (Severity::Warning, Warnings::Allow) => continue,
            (Severity::Warning, Warnings::Deny) => diagnostic.denied("`-D warnings`"),
            _ => diagnostic,
        };
        let diagnostic =
            if is_on_disk { diagnostic.map_labels(|label| as_rustc_names(&label, root)) } else { diagnostic };
        let is_error = diagnostic.severity() == Severity::Error;
        let is_in_file = is_on_disk && diagnostic.place().is_some();
        if is_in_file && !is_new(&diagnostic) {
            if is_error {
                reported.failure.repeated.get_or_insert(Error::new(own_span, &diagnostic));
            }
        } else if is_in_file && flags.json {
            // With stderr closed there is nobody to tell.
            _ = io::stderr().write_all((rustc_json(&diagnostic, &rendered(&diagnostic, &flags)) + "\n").as_bytes());
            if is_error {
                listed.push(diagnostic.to_string());
                span = span.or(Some(own_span));
            }
        } else if is_error {
            reported.failure.errors.push(Error::new(own_span, whole(&diagnostic)));
        } else {
            // A deprecated item is the one way for a macro to make rustc itself warn.
            let note = whole(&diagnostic);
            let name = quote_spanned!(own_span=> shader_warning);
            reported
                .items
                .extend(quote! { const _: () = { #[deprecated(note = #note)] const fn #name() {} #name() }; });
        }
    }
    if let Some(span) = span {
        if listed.len() > LISTED + 1 {
            let more = listed.split_off(LISTED).len();
            listed.push(format!("and {more} more errors"));
        }
        reported.failure.errors.push(Error::new(span, listed.join("\n")));
    }
    reported
}

/// Whether no call in this crate has reported it yet. Calls meet the same mistake in a file that they share.
fn is_new(diagnostic: &Diagnostic) -> bool {
    static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    REPORTED.lock().unwrap_or_else(PoisonError::into_inner).insert(identity(diagnostic))
}

fn as_rustc_names(label: &Label, root: &Path) -> Label {
    let name = file_name(&normalize(root, Path::new(label.source().name())));
    Label::new(Source::new(name, label.source().text()), label.range(), label.text())
}

fn rendered(diagnostic: &Diagnostic, flags: &Flags) -> String {
    match diagnostic.place() {
        Some(place) if flags.short => {
            let level = diagnostic.severity();
            let (file, line, column) = (place.source().name(), place.line(), place.column());
            format!("{file}:{line}:{column}: {level}[{}]: {}\n", diagnostic.code(), diagnostic.message())
        }
        _ => diagnostic.render_styled(flags.color, flags.width) + "\n\n",
    }
}

/// The message and its snippet, to follow rustc's own `error: `.
fn whole(diagnostic: &Diagnostic) -> String {
    let snippet = diagnostic.render();
    match (diagnostic.place(), diagnostic.help()) {
        (Some(_), _) => format!("{diagnostic}\n{snippet}"),
        (None, Some(help)) => format!("{diagnostic}\n{help}"),
        (None, None) => diagnostic.to_string(),
    }
}
