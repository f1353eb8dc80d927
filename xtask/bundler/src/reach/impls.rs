//! The types and traits that the header of each impl names.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::expand::Program;
use crate::index::{Header, ItemId, Namespace, is_generic_parameter};
use crate::syntax::*;

/// Our own items in the header of an impl. Each list holds the items that one path may mean, of
/// which there are several if `cfg`s choose between them.
#[derive(Debug)]
pub struct Impl {
    pub is_inherent: bool,
    /// Empty for a trait that is not ours.
    pub traits: Vec<ItemId>,
    /// The types in the header: those in the self type first, outermost first, and then those in
    /// the trait's arguments.
    pub types: Vec<Vec<ItemId>>,
    /// How many of `types` belong to the self type.
    pub in_self_type: usize,
}

impl Impl {
    /// Reads the header of an item, or returns `None` if the item is not an impl.
    fn of(id: ItemId, program: &Program) -> Option<Self> {
        let header = Header::of(program.node(id))?;
        let index = &program.index;
        let scope = index[id].scope;

        let mut types = index.types_in(&program.tree, header.self_type, scope);
        let in_self_type = types.len();

        let mut traits = Vec::new();
        if let Some(trait_type) = header.of_trait
            && let Some(path) = trait_type.child(PATH)
        {
            // A trait that is ours on some machines and standard on others counts as not ours.
            let found = index.resolve(scope, &Path::of(path), Namespace::Types).found;
            if found.items().count() == found.targets.len() {
                traits = found.items().collect();
            }
            if let Some(segment) = path.child(PATH_SEGMENT) {
                types.extend(index.types_in(&program.tree, segment, scope));
            }
        }
        Some(Self { is_inherent: header.of_trait.is_none(), traits, types, in_self_type })
    }

    /// Whether a type of ours is among the trait's arguments, as in `impl Trait<Ours> for u8`.
    fn has_own_trait_argument(&self) -> bool {
        self.types.len() > self.in_self_type
    }
}

pub(super) fn read_impls(program: &Program) -> FxHashMap<ItemId, Impl> {
    let mut impls = FxHashMap::default();
    for id in program.index.ids() {
        if let Some(header) = Impl::of(id, program) {
            impls.insert(id, header);
        }
    }
    impls
}

/// What two impls have in common if inference has to choose between them.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RivalKey<'a> {
    traits: &'a [ItemId],
    self_type: String,
    /// A blanket impl is in a group of its own, since its bounds may rule out the others.
    blanket_impl: Option<ItemId>,
}

/// The impls of generic traits that code can use without naming the trait's arguments. Inference
/// fills those in where only one impl of the trait can apply to a type.
pub(super) fn find_inferable(impls: &FxHashMap<ItemId, Impl>, program: &Program) -> Vec<ItemId> {
    let mut groups: BTreeMap<RivalKey, Vec<ItemId>> = BTreeMap::new();
    for (&id, resolved) in impls {
        if resolved.traits.is_empty() {
            continue;
        }
        let Some(header) = Header::of(program.node(id)) else { continue };
        let blanket_impl = match header.self_type.child(PATH) {
            Some(path) if is_generic_parameter(path, &Path::of(path)) => Some(id),
            _ => None,
        };
        let key =
            RivalKey { traits: &resolved.traits, self_type: header.self_type.text(), blanket_impl };
        groups.entry(key).or_default().push(id);
    }

    let mut inferable = Vec::new();
    for rivals in groups.into_values() {
        if let [only] = rivals[..]
            && impls[&only].has_own_trait_argument()
        {
            inferable.push(only);
        }
    }
    inferable
}
