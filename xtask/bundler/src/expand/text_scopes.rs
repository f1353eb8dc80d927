//! Which `macro_rules!` macros are in scope where. Unlike other items, such a macro is known from
//! its definition onwards in the text, so the scopes form chains that lead backwards.

use rustc_hash::FxHashSet;

use crate::index::ItemId;

/// The macros in scope at some place in the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextScope {
    /// An index in `TextScopes::links`, unless the chain is empty.
    last_link: Option<usize>,
}

/// The links of all chains.
#[derive(Debug, Default)]
pub struct TextScopes {
    links: Vec<Link>,
    /// The name of every macro in any chain, so that a call of `println!` need not walk one.
    names: FxHashSet<&'static str>,
}

#[derive(Debug)]
struct Link {
    /// `None` for a `Reservation`.
    definition: Option<ItemId>,
    earlier: TextScope,
}

/// A link that stands for code which is not expanded yet, and may still define macros.
#[derive(Clone, Copy, Debug)]
pub struct Reservation {
    link: usize,
}

impl TextScopes {
    /// Extends `scope` by a macro.
    pub fn define(&mut self, name: &'static str, definition: ItemId, scope: &mut TextScope) {
        self.names.insert(name);
        self.push_link(Some(definition), scope);
    }

    /// Extends `scope` by a link that `fill` completes later.
    pub fn reserve(&mut self, scope: &mut TextScope) -> Reservation {
        Reservation { link: self.push_link(None, scope) }
    }

    fn push_link(&mut self, definition: Option<ItemId>, scope: &mut TextScope) -> usize {
        let link = self.links.len();
        self.links.push(Link { definition, earlier: *scope });
        scope.last_link = Some(link);
        link
    }

    /// Shows the code after a reservation the macros of `scope`, which is the scope at the end of
    /// the expansion.
    pub fn fill(&mut self, reservation: Reservation, scope: TextScope) {
        self.links[reservation.link].earlier = scope;
    }

    /// Whether any macro at all has this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The macros in `scope`, latest first.
    pub fn definitions(&self, scope: TextScope) -> impl Iterator<Item = ItemId> {
        let chain =
            std::iter::successors(self.last_link(scope), |link| self.last_link(link.earlier));
        chain.filter_map(|link| link.definition)
    }

    fn last_link(&self, scope: TextScope) -> Option<&Link> {
        scope.last_link.map(|link| &self.links[link])
    }
}
