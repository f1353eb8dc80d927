//! Refuses a pruned bundle that still reaches what one Rust file cannot hold.

use anyhow::{Result, bail};

use super::crates::{CrateId, Crates};
use super::load::expand;
use super::syntax::{Kind, Outline, Sources, Text, Tokens};

/// What the standard library links anyway.
const SYSTEM_LIBRARIES: [&str; 9] =
    ["c", "m", "dl", "rt", "util", "pthread", "gcc_s", "kernel32", "ntdll"];

pub fn ensure_plain_rust(
    text: &Text,
    outline: &Outline,
    crates: &Crates,
    sources: &Sources,
) -> Result<()> {
    let refuse = |id: CrateId, what: String| {
        let path = crates.path_to(id);
        let advice = match path.get(1) {
            Some(direct) => format!(
                "Do without it (fewer features of {direct} may be enough), or pass `--exclude {direct}` if the judge has that crate"
            ),
            None => "Do without it".to_owned(),
        };
        bail!(
            "the program reaches {what} ({}), which one file cannot hold. {advice}",
            path.join(" -> ")
        )
    };
    for node in outline.crates().filter(|node| node.kind == Kind::ExternCrate) {
        if let Some(id) = crates.in_module(&node.name).filter(|&id| !crates[id].is_excluded) {
            let kind = if crates[id].target.is_proc_macro() {
                "procedural macro crate"
            } else {
                "native library behind"
            };
            return refuse(id, format!("the {kind} {}", crates[id].package.name));
        }
    }

    let tokens = Tokens::of(text)?;
    for keyword in tokens.extern_blocks() {
        let owner = sources.owner(text.origin(tokens.range(keyword).start));
        let Some(id) = owner.filter(|&id| crates[id].compiled.is_some()) else {
            continue;
        };
        let attributes =
            tokens.attributes_of(keyword - usize::from(tokens.before(keyword) == "unsafe"));
        // A block for some targets only may name a library of theirs. Linking will tell.
        let is_conditional = attributes.iter().any(|it| it.name == "cfg")
            || tokens.enclosing_macro(keyword).is_some()
            || tokens
                .modules(keyword)
                .into_iter()
                .any(|module| tokens.has_attribute(module, "cfg"));
        let links = attributes.iter().filter(|it| it.name == "link" && !is_conditional);
        let names = links
            .flat_map(|it| tokens.arguments(it.index + 1))
            .filter(|it| tokens.at(it.start) == "name");
        let names = names.filter_map(|it| expand::string(tokens.at(it.start + 2)));
        let scripted = crates[id]
            .native_libraries
            .iter()
            .filter_map(|it| it.rsplit('=').next().map(str::to_owned));
        if let Some(name) =
            scripted.chain(names).find(|name| !SYSTEM_LIBRARIES.contains(&name.as_str()))
        {
            return refuse(id, format!("the native library {name}"));
        }
    }
    Ok(())
}
