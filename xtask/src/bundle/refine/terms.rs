//! Types and traits by their bare names, to match what an error asks for against impls' headers.

use crate::bundle::expand::Program;
use crate::bundle::index::{Header, ImportForm, ItemId, ItemKind, Namespace, ScopeId, is_generic_parameter};
use crate::bundle::syntax::*;
use crate::judges::Edition;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A generic parameter, or a type that we cannot follow.
    Any,
    Named(&'static str, Vec<Term>),
}

/// `self_type: of_trait`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub self_type: Term,
    pub of_trait: Term,
}

/// Where the paths of a type are to be resolved. A type in a message has no such place.
type Place<'a> = Option<(&'a Program<'a>, ScopeId)>;

impl Term {
    /// Reads a type as rustc quotes it.
    pub fn quoted(text: &str) -> Option<Self> {
        let (mut plain, mut depth) = (String::new(), 0);
        // `{integer}` and `{closure@…}` are types that no code can write.
        for character in text.chars() {
            depth += i32::from(character == '{');
            plain.extend(if depth == 0 { Some(character) } else { (character == '{').then_some('_') });
            depth -= i32::from(character == '}');
        }
        let (mut tree, mut tokens) = (Tree::default(), lex(intern(&plain), Origin::default(), Edition::E2024));
        tokens.pop();
        match tree.parse(&tokens, Position::Type) {
            (nodes, true) => Some(Self::of(tree.node(*nodes.first()?), None, 0)),
            _ => None,
        }
    }

    fn of(node: Node, place: Place, depth: u32) -> Self {
        let node = Header::unwrapped(node);
        let parts = || node.parts().filter(|it| !matches!(it.kind(), LIFETIME | CONST_ARG)).map(|it| Self::of(it, place, depth)).collect();
        match node.kind() {
            REF_TYPE => Self::Named(if node.has(MUT_KW) { "&mut" } else { "&" }, parts()),
            PTR_TYPE => Self::Named(if node.has(MUT_KW) { "*mut" } else { "*const" }, parts()),
            SLICE_TYPE => Self::Named("[]", parts()),
            ARRAY_TYPE => Self::Named("[;]", parts()),
            TUPLE_TYPE => Self::Named(intern(&format!("({})", node.parts().count())), parts()),
            DYN_TRAIT_TYPE => Self::Named("dyn", Vec::new()),
            FN_PTR_TYPE => Self::Named("fn", Vec::new()),
            PATH_TYPE => node.child(PATH).map_or(Self::Any, |path| Self::of_path(path, place, depth)),
            _ => Self::Any,
        }
    }

    fn of_path(node: Node, place: Place, depth: u32) -> Self {
        let path = Path::of(node);
        let mut name = path.last_name();
        if let Some((program, scope)) = place {
            let (index, resolution) = (&program.index, program.index.resolve(scope, &path, Namespace::Types));
            let items: Vec<ItemId> = resolution.found.items().collect();
            let aliased = |id: ItemId| program.node(id).child(EQ)?.next().filter(|_| depth < 16);
            let first_import = resolution.found.via.iter().filter_map(|it| index.imports.get(it)).find(|it| it.path.last_name() != name && path.names.len() == 1);
            match items[..] {
                _ if is_generic_parameter(node, &path) || resolution.len < path.names.len() => return Self::Any,
                [id] if index[id].kind == ItemKind::Alias => return aliased(id).map_or(Self::Any, |it| Self::of(it, Some((program, index[id].scope)), depth + 1)),
                [id] => name = index[id].name,
                [] => name = first_import.filter(|it| it.form == ImportForm::Name).map_or(name, |it| it.path.last_name()),
                _ => return Self::Any,
            }
        }
        let arguments = node.child(PATH_SEGMENT).and_then(|it| it.child(GENERIC_ARG_LIST)).into_iter().flat_map(Node::parts);
        let arguments = arguments.filter(|it| matches!(it.kind(), TYPE_ARG | CONST_ARG));
        Self::Named(name, arguments.map(|it| Self::of(it, place, depth)).collect())
    }

    pub fn name(&self) -> Option<&'static str> {
        if let Self::Named(name, _) = self { Some(name) } else { None }
    }

    /// Whether the two could be one type. Arguments that one of them leaves out may be any.
    pub fn fits(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(name, arguments), Self::Named(other_name, others)) => {
                name == other_name && arguments.iter().zip(others).all(|(one, other)| one.fits(other))
            }
            _ => true,
        }
    }

    pub fn names(&self) -> Vec<&'static str> {
        match self {
            Self::Any => Vec::new(),
            Self::Named(name, arguments) => arguments.iter().flat_map(Self::names).chain([*name]).collect(),
        }
    }
}

impl Bound {
    /// What an impl or a derive provides.
    pub fn of(id: ItemId, program: &Program) -> Option<Self> {
        let (index, item) = (&program.index, &program.index[id]);
        if item.kind == ItemKind::Derive {
            let self_type = Term::Named(index[item.parent?].name, Vec::new());
            return Some(Self { self_type, of_trait: Term::Named(item.name, Vec::new()) });
        }
        let (header, place) = (Header::of(program.node(id))?, Some((program, item.scope)));
        Some(Self { self_type: Term::of(header.self_type, place, 0), of_trait: Term::of(header.of_trait?, place, 0) })
    }

    pub fn fits(&self, other: &Self) -> bool {
        // An operator's trait has the type itself as its argument, unless it says otherwise.
        let argument = |bound: &Self| match &bound.of_trait {
            Term::Named(_, arguments) => arguments.first().unwrap_or(&bound.self_type).clone(),
            Term::Any => Term::Any,
        };
        self.of_trait.fits(&other.of_trait) && self.self_type.fits(&other.self_type) && argument(self).fits(&argument(other))
    }
}
