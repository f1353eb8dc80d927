//! Answers `--why`: which chain of items keeps an item in the bundle.

use anyhow::{Result, ensure};

use crate::index::{ItemId, ItemKind};
use crate::reach::{Graph, Live, Reason};

/// The most chains that are printed for one name.
const MAX_CHAINS: usize = 10;

/// For each item that `name` can mean, the chain from `main` that keeps it.
pub fn explain(name: &str, graph: &Graph, live: &Live) -> Result<String> {
    let index = &graph.program.index;
    let mut items: Vec<ItemId> = index.ids().filter(|&id| answers_to(name, id, graph)).collect();
    ensure!(
        !items.is_empty(),
        "neither the binary nor a crate that it names has an item {name:?}; --why takes a name such as Reader::fill"
    );

    items.retain(|&id| live.contains(id));
    if items.is_empty() {
        return Ok(format!("{name} is not in the bundle"));
    }

    let listed = items.iter().take(MAX_CHAINS);
    let mut paragraphs: Vec<String> = listed.map(|&id| chain_to(id, graph, live)).collect();
    if items.len() > MAX_CHAINS {
        paragraphs.push(format!("and {} more of that name", items.len() - MAX_CHAINS));
    }
    Ok(paragraphs.join("\n\n"))
}

/// Whether a user who writes `name` may mean the item `id`.
fn answers_to(name: &str, id: ItemId, graph: &Graph) -> bool {
    let index = &graph.program.index;
    match index[id].kind {
        ItemKind::Import | ItemKind::Holder | ItemKind::UnknownCall => false,
        ItemKind::Impl => name.starts_with('<') && matches_title(name, &graph.title(id)),
        ItemKind::Derive => matches_title(name, &graph.title(id)),
        _ => {
            let title = graph.title(id);
            matches_title(name, &title)
                || without_trait(&title).is_some_and(|shorter| matches_title(name, &shorter))
        }
    }
}

/// Whether `name` is the title or its last segments, with or without the generic arguments.
fn matches_title(name: &str, title: &str) -> bool {
    let suffix = format!("::{name}");
    let is_named = |path: &str| format!("::{path}").ends_with(&suffix);
    is_named(title) || is_named(&without_generics(title))
}

/// `<Type as Trait>::member` gives `Type::member`.
fn without_trait(title: &str) -> Option<String> {
    let (before_as, after_as) = title.split_once(" as ")?;
    let self_type = before_as.strip_prefix('<')?;
    let (_, member) = after_as.rsplit_once('>')?;
    Some(format!("{self_type}{member}"))
}

/// `Set<T>::drop` gives `Set::drop`.
fn without_generics(title: &str) -> String {
    let mut plain = String::new();
    let mut depth = 0;
    for character in title.chars() {
        if character == '<' {
            depth += 1;
        }
        if depth == 0 {
            plain.push(character);
        }
        if character == '>' {
            depth -= 1;
        }
    }
    plain
}

/// A line for each item on the way from a root to `last`.
fn chain_to(last: ItemId, graph: &Graph, live: &Live) -> String {
    let program = graph.program;
    let mut lines = Vec::new();
    let mut next = Some(last);
    while let Some(id) = next {
        let reason = live.reason(id);
        let link = match reason {
            Some(Reason::NamedBy(_)) => "  names ",
            Some(Reason::CalledBy(_)) => "  calls ",
            Some(Reason::Holds(_)) => "  is in ",
            Some(Reason::ComesWith(_)) => "  comes with ",
            Some(Reason::Pinned) => "rustc needs ",
            Some(Reason::Root) | None => "",
        };
        let place = program.sources.place(program.node(id).first_token().origin);
        lines.push(format!("{link}{} ({place})", graph.title(id)));
        next = reason.and_then(Reason::cause);
    }
    lines.reverse();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Example, assert_has};

    #[test]
    fn an_item_answers_to_each_form_of_its_name() {
        let lib = "
            pub struct Set<T>(T);
            impl<T> Drop for Set<T> { fn drop(&mut self) { log() } }
            fn log() {}
            pub fn dead() {}
        ";
        let example = Example::new("fn main() { lib::Set(1); }", lib);
        let why = |name| explain(name, example.graph, &example.live);

        for name in ["drop", "Set::drop", "<Set<T> as Drop>::drop"] {
            let chain = why(name).unwrap();
            assert!(chain.lines().last().unwrap().contains("Drop>::drop ("), "{name}");
        }

        let links = ["app::main (", "\n  names lib::Set (", "\n  names lib::log ("];
        assert_has(&why("lib::log").unwrap(), &links);
        assert_eq!(why("dead").unwrap(), "dead is not in the bundle");
        assert!(why("og").is_err());
    }
}
