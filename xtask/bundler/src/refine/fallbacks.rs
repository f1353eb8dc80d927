//! Tells whether code would still compile without an impl, and then do something else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bound::Bound;
use super::context::Context;
use super::provider::trait_name;
use crate::index::ItemId;

/// Where a call goes, with no error, if the impl that it means is missing.
#[derive(Debug, Default)]
pub struct Fallbacks {
    types_with_deref: FxHashSet<ItemId>,
    traits_with_blanket_impl: FxHashSet<ItemId>,
    /// For a trait's name and a type, how many impls the type and its references have. Inference
    /// picks among them.
    impl_counts: FxHashMap<(&'static str, Vec<ItemId>), usize>,
}

impl Fallbacks {
    pub fn of(context: &Context) -> Self {
        let mut fallbacks = Self::default();
        for (&id, header) in &context.graph.impls {
            let Some(bound) = Bound::provided_by(id, context.program) else { continue };

            let in_self_type = &header.types[..header.in_self_type];
            if let Some(name) = trait_name(context.program, id)
                && let Some(self_type) = in_self_type.first()
            {
                *fallbacks.impl_counts.entry((name, self_type.clone())).or_default() += 1;
            }

            if bound.of_trait.name() == Some("Deref") {
                if let Some(self_type) = header.types.first() {
                    fallbacks.types_with_deref.extend(self_type);
                }
            } else if !bound.self_type.is_named() {
                fallbacks.traits_with_blanket_impl.extend(&header.traits);
            }
        }
        fallbacks
    }

    /// Whether code may compile without the impl `id`, which is for `subject`, and do something
    /// else.
    pub fn hide_absence_of(&self, context: &Context, id: ItemId, subject: &[ItemId]) -> bool {
        let traits = context.graph.traits_of(id);
        is_marker(context, id)
            || self.has_rivals(context, id, subject)
            || subject.iter().any(|own_type| self.types_with_deref.contains(own_type))
            || traits.iter().any(|own_trait| self.traits_with_blanket_impl.contains(own_trait))
    }

    /// Whether `subject` has another impl of the same trait.
    fn has_rivals(&self, context: &Context, id: ItemId, subject: &[ItemId]) -> bool {
        let Some(name) = trait_name(context.program, id) else { return false };
        self.impl_counts.get(&(name, subject.to_vec())).is_some_and(|&count| count > 1)
    }
}

/// Whether an impl or a derive has no members, so that it matters only by being there.
fn is_marker(context: &Context, id: ItemId) -> bool {
    let is_derive = !context.graph.impls.contains_key(&id);
    if is_derive { context.index[id].name == "Eq" } else { context.index.children(id).is_empty() }
}
