//! Impls and derives, seen as what they provide.

use super::bound::Bound;
use super::context::Context;
use crate::expand::Program;
use crate::index::{Header, ItemId, ItemKind};
use crate::reach::Live;
use crate::syntax::{PATH, Path, standard};

/// An impl of a trait or a derive, with the bound that it meets.
#[derive(Debug)]
pub struct Provider {
    pub id: ItemId,
    pub bound: Bound,
}

impl Provider {
    pub fn of(program: &Program, id: ItemId) -> Option<Self> {
        let bound = Bound::provided_by(id, program)?;
        Some(Self { id, bound })
    }

    /// The providers among the live items.
    pub fn all_live(context: &Context, live: &Live) -> Vec<Self> {
        context.graph.items(live).filter_map(|id| Self::of(context.program, id)).collect()
    }

    /// Whether code with these names and operators may call it.
    pub fn may_be_called_by(&self, context: &Context, words: &[String]) -> bool {
        match self.bound.of_trait.name().unwrap_or_default() {
            // These are called without any word.
            "Deref" | "DerefMut" => true,
            // We could not tell which trait it is, so any word may call it.
            "" => !words.is_empty(),
            name => words
                .iter()
                .any(|word| may_use_trait(word, name) || self.has_member_named(context, word)),
        }
    }

    /// Whether it or its trait has a function or a constant of this name.
    fn has_member_named(&self, context: &Context, name: &str) -> bool {
        let index = context.index;
        let holders = context.graph.traits_of(self.id).iter().chain([&self.id]);
        holders
            .flat_map(|&holder| index.children(holder))
            .any(|&member| index[member].kind != ItemKind::Alias && index[member].name == name)
    }
}

/// Whether a word is the trait's name, or an operator or a standard method that uses the trait.
fn may_use_trait(word: &str, trait_name: &str) -> bool {
    word == trait_name
        || standard::operator_traits(word).contains(&trait_name)
        || standard::method_traits(word).contains(&trait_name)
}

/// The trait of an impl or a derive, by the last name that is written for it.
pub fn trait_name(program: &Program, id: ItemId) -> Option<&'static str> {
    let item = &program.index[id];
    if item.kind == ItemKind::Derive {
        return Some(item.name);
    }
    let header = Header::of(program.node(id))?;
    let path = header.of_trait?.child(PATH)?;
    Some(Path::of(path).last_name())
}

/// The type that an impl or a derive is for, or the trait if that type is not ours. There are
/// several if its path has several meanings.
pub fn subject_of<'a>(context: &Context<'a>, id: ItemId) -> &'a [ItemId] {
    let item = &context.index[id];
    match context.graph.impls.get(&id) {
        Some(header) => header.types.first().unwrap_or(&header.traits),
        None if item.kind == ItemKind::Derive => item.parent.as_slice(),
        None => &[],
    }
}
