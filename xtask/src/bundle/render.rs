//! Lays out the final file, and fits it to the size limit.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::assemble::Assembly;
use super::crates::{CrateId, Crates};
use super::settings::Settings;
use super::syntax::{Edits, Sources, Text, Tokens};
use super::{FIRST_WORDS, licence, minify};

/// The lints to allow, in the whole file and in the libraries alone.
#[derive(Default)]
pub struct Allowed {
    pub everywhere: BTreeSet<String>,
    pub in_libraries: BTreeSet<String>,
}

pub struct Layout<'a> {
    pub name: &'a str,
    pub assembly: &'a Assembly,
    pub settings: &'a Settings,
    pub crates: &'a Crates,
    pub sources: &'a Sources,
}

impl Layout<'_> {
    /// The file, and whether any of it is minified.
    pub fn render(&self, allowed: &Allowed) -> Result<(Text, bool)> {
        let (code, libraries_start) = self.code(allowed)?;
        let judge = &self.settings.judge;
        let cfgs = judge.cfgs.iter().map(|cfg| format!("--cfg {cfg}"));
        let flags: Vec<String> = self.settings.optimisation().into_iter().chain(cfgs).collect();
        let command = format!(
            "{FIRST_WORDS}{} {} {}.rs\n",
            self.assembly.edition,
            flags.join(" "),
            self.name
        );
        let inlined = self.assembly.inlined.iter().map(|&id| &self.crates[id]);
        let notices = licence::notices(&inlined.filter(|it| it.is_third_party).collect::<Vec<_>>());
        let file = |code: Text| Text::from(command.as_str()).then(code).then(notices.as_str());

        let limit = judge.size_limit.unwrap_or(usize::MAX);
        let is_minified =
            self.settings.minify || command.len() + code.len() + notices.len() > limit;
        let file = match is_minified {
            true => file(minify::minified(
                &code,
                if self.settings.minify { 0 } else { libraries_start },
            )?),
            false => file(code),
        };
        if file.len() > limit {
            let hint = if self.settings.minify {
                ""
            } else {
                "; --minify shrinks the solver's own code too"
            };
            bail!(
                "{} bytes is over the limit of {limit}{hint}\n{}",
                file.len(),
                self.bytes_by_crate(&file)
            );
        }
        self.ensure_no_local_path(&file)?;
        Ok((file, is_minified))
    }

    /// The code with its attributes, and the offset at which the libraries start.
    fn code(&self, allowed: &Allowed) -> Result<(Text, usize)> {
        let allow = |lints: &BTreeSet<String>| {
            format!("[allow({})]\n", Vec::from_iter(lints.iter().cloned()).join(", "))
        };
        let has_any = !allowed.everywhere.is_empty();
        let top = if has_any { format!("#!{}", allow(&allowed.everywhere)) } else { String::new() };
        let text = without_spare_lines(&self.assembly.text)?;
        let tokens = Tokens::of(&text)?;
        let libraries =
            tokens.find(&["mod", &self.assembly.libraries]).next().map(|it| tokens.range(it).start);
        let mut edits = Edits::default();
        edits.insert(0, top.as_str());
        // Only pruning needed these narrowed.
        for index in tokens.find(&["pub", "(", "crate", ")"]) {
            let is_function = matches!(tokens.at(index + 4), "fn" | "const" | "unsafe");
            if is_function
                && tokens.enclosing_macro(index).is_none()
                && libraries.is_some_and(|start| start < tokens.range(index).start)
            {
                edits.remove(tokens.span(index + 1, index + 3));
            }
        }
        libraries
            .into_iter()
            .for_each(|start| edits.insert(start, format!("#{}", allow(&allowed.in_libraries))));
        Ok((text.edited(edits), top.len() + libraries.unwrap_or(text.len())))
    }

    fn bytes_by_crate(&self, file: &Text) -> String {
        let mut sizes = BTreeMap::new();
        for offset in 0..file.len() {
            *sizes.entry(self.sources.owner(file.origin(offset))).or_insert(0) += 1;
        }
        let mut sizes: Vec<_> = sizes.into_iter().map(|(owner, bytes)| (bytes, owner)).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        let name = |owner: Option<CrateId>| {
            owner.map_or("(notices and glue)", |id| &self.crates[id].package.name)
        };
        sizes
            .iter()
            .map(|&(bytes, owner)| format!("{bytes:>10}  {}", name(owner)))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn ensure_no_local_path(&self, file: &Text) -> Result<()> {
        for id in self.crates.ids() {
            for variable in ["CARGO_MANIFEST_DIR", "CARGO_MANIFEST_PATH", "OUT_DIR"] {
                let literal =
                    self.crates[id].environment.get(variable).map(|path| format!("{path:?}"));
                if let Some(offset) = literal.and_then(|literal| file.find(&literal)) {
                    let message = format!(
                        "{variable} is a path on this machine, which the judge does not have"
                    );
                    bail!("{}", self.sources.point_at(file.origin(offset), &message));
                }
            }
        }
        Ok(())
    }
}

/// Removals leave blank lines behind. One in a row is enough.
fn without_spare_lines(text: &Text) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let mut edits = Edits::default();
    for (offset, _) in text.match_indices('\n').filter(|it| text[it.0..].starts_with("\n\n\n")) {
        if tokens.range(tokens.index_at(offset)).start > offset {
            edits.remove(offset..offset + 1);
        }
    }
    Ok(text.edited(edits))
}
