//! The notices that third-party crates ask to have kept, as a comment.

mod copyright;
mod expression;
mod files;

use cargo_metadata::Package;

use self::copyright::{is_copyright, opening_comments};
use self::files::licence_texts;
use crate::expand::Program;
use crate::project::CrateId;
use crate::reach::Live;

/// A longer licence, such as Apache's, is named and not copied, apart from its copyright lines.
const MAX_COPIED_BYTES: usize = 4000;

/// A longer paragraph is given only once, however many crates have it.
const MAX_REPEATED_BYTES: usize = 100;

const APACHE_TERMS: [&str; 2] = [
    "Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0",
    "The code was changed: it was joined into one file, and its unused parts were removed.",
];

/// The comment for the end of the bundle, which is empty if no inlined crate needs a notice.
pub fn notices(program: &Program, inlined: &[CrateId], live: &Live) -> String {
    let project = program.index.project;
    let Some(own_package) = &project[CrateId::BINARY].package else { return String::new() };

    let mut notices = Notices::default();
    for &id in inlined {
        let Some(package) = &project[id].package else { continue };
        if package.id == own_package.id {
            continue;
        }
        let library = Library {
            package,
            licence_texts: licence_texts(package, &project.root),
            sources: live_sources(id, program, live),
        };

        // A local crate is taken to be the user's, unless it has its own licence or copyright
        // holders.
        let is_third_party = project[id].is_fetched() || library.has_own_terms(own_package);
        // This licence asks for no attribution.
        let waives_notice = package.license.as_deref() == Some("MIT-0");
        if is_third_party && !waives_notice {
            notices.add(&library);
        }
    }
    notices.lines.iter().map(|line| as_comment(line)).collect()
}

/// The contents of a crate's files that have live items.
fn live_sources(krate: CrateId, program: &Program, live: &Live) -> Vec<&'static str> {
    let index = &program.index;
    let items = index.ids().filter(|&id| live.contains(id) && index[id].krate == krate);
    let origins = items.map(|id| program.node(id).first_token().origin);
    // Another crate's macro may have written an item.
    let own_origins = origins.filter(|&origin| program.sources.owner(origin) == krate);
    program.sources.contents_at(own_origins)
}

fn as_comment(line: &str) -> String {
    format!("// {}\n", line.replace(is_unfit_for_comment, " "))
}

/// A control character could end the comment, and rustc refuses one that changes the direction of
/// text.
fn is_unfit_for_comment(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// All that an inlined package says about its terms.
#[derive(Debug)]
struct Library<'a> {
    package: &'a Package,
    licence_texts: Vec<String>,
    /// The contents of the source files that the bundle has code from.
    sources: Vec<&'static str>,
}

impl Library<'_> {
    /// Whether the library has other terms or holders than the user's own package.
    fn has_own_terms(&self, own_package: &Package) -> bool {
        if !self.licence_texts.is_empty() || self.header_lines().any(is_copyright) {
            return true;
        }
        let package = self.package;
        let is_by_others = !package.authors.is_empty() && package.authors != own_package.authors;
        package.license.is_some() && (package.license != own_package.license || is_by_others)
    }

    fn licence_name(&self) -> &str {
        self.package.license.as_deref().unwrap_or("not named")
    }

    /// The licence texts that are copied.
    fn short_texts(&self) -> impl Iterator<Item = &String> {
        self.licence_texts.iter().filter(|text| text.len() <= MAX_COPIED_BYTES)
    }

    /// The licence texts that are only named.
    fn long_texts(&self) -> impl Iterator<Item = &String> {
        self.licence_texts.iter().filter(|text| text.len() > MAX_COPIED_BYTES)
    }

    /// The lines of the comments at the tops of the source files.
    fn header_lines(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().flat_map(|source| opening_comments(source))
    }

    fn is_under_apache(&self) -> bool {
        match &self.package.license {
            Some(licence) => expression::requires_apache(licence),
            None => self.long_texts().any(|text| text.trim_start().starts_with("Apache License")),
        }
    }

    fn short_text_names_holder(&self) -> bool {
        self.short_texts().any(|text| text.lines().any(is_copyright))
    }

    /// The copyright lines that the copied texts do not already have, sorted.
    fn extra_copyright_lines(&self) -> Vec<&str> {
        let mut lines: Vec<&str> =
            self.long_texts().flat_map(|text| text.lines()).map(str::trim).collect();
        // Apache's text has no place for a holder, who is named at the top of the code instead.
        if self.is_under_apache() || !self.short_text_names_holder() {
            lines.extend(self.header_lines());
        }

        lines.retain(|line| is_copyright(line));
        lines.retain(|line| !self.short_texts().any(|text| text.contains(line)));
        lines.sort_unstable();
        lines.dedup();
        lines
    }
}

#[derive(Debug, Default)]
struct Notices {
    /// The lines of the comment, without their `//`.
    lines: Vec<String>,
    copied: Vec<CopiedParagraph>,
}

#[derive(Debug)]
struct CopiedParagraph {
    text: String,
    /// The name of the package that it was copied for.
    package: String,
}

impl Notices {
    fn add(&mut self, library: &Library) {
        let Package { name, version, authors, .. } = library.package;
        self.lines.push(format!("{name} {version}, licence: {}", library.licence_name()));

        let copyright_lines = library.extra_copyright_lines();
        let names_holder = !copyright_lines.is_empty() || library.short_text_names_holder();
        if !names_holder && !authors.is_empty() {
            self.push_indented(&format!("By {}", authors.join(", ")));
        }
        for line in copyright_lines {
            self.push_indented(line);
        }
        if library.is_under_apache() {
            for line in APACHE_TERMS {
                self.push_indented(line);
            }
        }
        self.copy_short_texts(library);
    }

    /// Copies each paragraph as one line. A long one that has been copied before is referred to.
    fn copy_short_texts(&mut self, library: &Library) {
        let title = format!("{} License", library.licence_name());
        let mut same_terms_as = None;

        for paragraph in library.short_texts().flat_map(|text| text.split("\n\n")) {
            let text = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
            let may_be_shared = text.len() > MAX_REPEATED_BYTES && !is_copyright(&text);
            if may_be_shared
                && let Some(earlier) = self.copied.iter().find(|copied| copied.text == text)
            {
                same_terms_as = Some(earlier.package.clone());
            } else if !text.is_empty() && text != title {
                self.push_indented(&text);
                let package = library.package.name.to_string();
                self.copied.push(CopiedParagraph { text, package });
            }
        }

        if let Some(package) = same_terms_as {
            self.push_indented(&format!("Its other terms are as given for {package}."));
        }
    }

    fn push_indented(&mut self, line: &str) {
        self.lines.push(format!("  {line}"));
    }
}
