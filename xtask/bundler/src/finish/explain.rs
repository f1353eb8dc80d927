//! Says why an item is in a bundle, and what makes a bundle too large.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::emit::Printed;
use crate::index::{ItemId, ItemKind};
use crate::project::CrateId;
use crate::reach::{Graph, Live, Reason};
use crate::request::Settings;

/// The most rows in a table of sizes, and the most chains that `--why` prints for one name.
const MOST_LISTED: usize = 10;

/// For each item that `name` can mean, the chain from `main` that keeps it.
pub fn why(name: &str, graph: &Graph, live: &Live) -> Result<String> {
    let index = &graph.program.index;
    let is_meant = |&id: &ItemId| {
        let title = graph.title(id);
        // A member answers to `Type::member` as well as to `<Type as Trait>::member`.
        let plain = title.split_once(" as ").and_then(|(left, right)| {
            Some(format!("{}{}", left.strip_prefix('<')?, right.rsplit_once('>')?.1))
        });
        let titles = [
            Some(title),
            plain
                .filter(|_| index[id].kind != ItemKind::Impl && index[id].kind != ItemKind::Derive),
        ];
        titles.iter().flatten().any(|it| {
            it == name
                || [it.clone(), without_generics(it)]
                    .iter()
                    .any(|it| format!("::{it}").ends_with(&format!("::{name}")))
        })
    };
    let is_nameable = |&id: &ItemId| match index[id].kind {
        ItemKind::Impl => name.starts_with('<'),
        ItemKind::Import | ItemKind::Holder | ItemKind::UnknownCall => false,
        _ => true,
    };
    let (kept, gone): (Vec<ItemId>, Vec<ItemId>) =
        index.ids().filter(is_nameable).filter(is_meant).partition(|&id| live.contains(id));
    ensure!(
        !kept.is_empty() || !gone.is_empty(),
        "neither the binary nor a crate that it names has an item {name:?}"
    );
    if kept.is_empty() {
        return Ok(format!("{name} is not in the bundle"));
    }
    let mut chains: Vec<String> =
        kept.iter().take(MOST_LISTED).map(|&id| chain(id, graph, live)).collect();
    chains.extend(
        kept.len()
            .checked_sub(MOST_LISTED + 1)
            .map(|more| format!("and {} more of that name", more + 1)),
    );
    Ok(chains.join("\n\n"))
}

fn without_generics(title: &str) -> String {
    let mut depth = 0;
    let is_outside = |&character: &char| {
        depth += i32::from(character == '<');
        let is_outside = depth == 0;
        depth -= i32::from(character == '>');
        is_outside
    };
    title.chars().filter(is_outside).collect()
}

fn chain(last: ItemId, graph: &Graph, live: &Live) -> String {
    let (mut lines, mut next) = (Vec::new(), Some(last));
    while let Some(id) = next {
        let (link, earlier) = match live.reason(id) {
            Some(Reason::NamedBy(it)) => ("  names ", Some(it)),
            Some(Reason::CalledBy(it)) => ("  calls ", Some(it)),
            Some(Reason::Holds(it)) => ("  is in ", Some(it)),
            Some(Reason::ComesWith(it)) => ("  comes with ", Some(it)),
            Some(Reason::Pinned) => ("rustc needs ", None),
            Some(Reason::Root) | None => ("", None),
        };
        let place = graph.program.sources.place(graph.program.node(id).first().origin);
        lines.push(format!("{link}{} ({place})", graph.title(id)));
        next = earlier;
    }
    lines.reverse();
    lines.join("\n")
}

/// The refusal of a file over the limit.
pub fn too_large(file: &Printed, settings: &Settings, graph: &Graph) -> String {
    let (program, index) = (graph.program, &graph.program.index);
    let (mut by_crate, mut by_item) =
        (BTreeMap::<CrateId, usize>::new(), BTreeMap::<ItemId, usize>::new());
    for (node, bytes) in file.sizes() {
        let Some(owner) = program.owner(program.tree.node(node)) else { continue };
        *by_crate.entry(index[owner].krate).or_default() += bytes;
        if !matches!(index[owner].kind, ItemKind::Module | ItemKind::Import) {
            *by_item.entry(owner).or_default() += bytes;
        }
    }
    let table = |mut rows: Vec<(usize, String)>| {
        rows.sort_by(|one, other| other.cmp(one));
        rows.iter()
            .take(MOST_LISTED)
            .map(|(bytes, name)| format!("{bytes:>10}  {name}\n"))
            .collect::<String>()
    };
    let project = index.project;
    let size = settings.size_of(&file.text);
    let limit = settings.size_limit.unwrap_or(usize::MAX);
    let unit = settings.size_unit();
    let glue =
        (file.text.len() - by_crate.values().sum::<usize>(), "(notices and glue)".to_owned());
    let crates = table(
        by_crate
            .iter()
            .map(|(&id, &bytes)| (bytes, project[id].name.clone()))
            .chain([glue])
            .collect(),
    );
    let items = table(by_item.iter().map(|(&id, &bytes)| (bytes, graph.title(id))).collect());

    let mut advice = Vec::new();
    let is_enough = |&(&id, &bytes): &(&CrateId, &usize)| {
        project[id].is_fetched() && size.saturating_sub(bytes) <= limit
    };
    advice.extend(by_crate.iter().filter(is_enough).map(|it| {
        format!("If the judge has {0}, `--exclude {0}` is enough.", project[*it.0].name)
    }));
    advice.extend(by_crate.keys().filter_map(|&id| Some(project[id].why_inlined()? + ".")));
    advice.push("`--why NAME` shows what keeps an item.".to_owned());
    format!(
        "{size} {unit} is over the limit of {limit}\n{crates}The largest items:\n{items}{}",
        advice.join("\n")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Example, assert_has};

    #[test]
    fn an_item_answers_to_each_form_of_its_name() {
        let lib = "pub struct Set<T>(T); pub fn dead() {}
            impl<T> Drop for Set<T> { fn drop(&mut self) { log() } } fn log() {}";
        let example = Example::new("fn main() { lib::Set(1); }", lib);
        let ask = |name| why(name, example.graph, &example.live);
        for name in ["drop", "Set::drop", "<Set<T> as Drop>::drop"] {
            assert!(ask(name).unwrap().lines().last().unwrap().contains("Drop>::drop ("), "{name}");
        }
        let chain = ["app::main (", "\n  names lib::Set (", "\n  names lib::log ("];
        assert_has(&ask("lib::log").unwrap(), &chain);
        assert_eq!(ask("dead").unwrap(), "dead is not in the bundle");
        assert!(ask("og").is_err());
    }
}
