//! Types and traits by their bare names, to match what an error asks for against impls' headers.

use xtask_support::judges::Edition;

use crate::expand::Program;
use crate::index::{Header, ItemId, ItemKind, Namespace, ScopeId, is_generic_parameter};
use crate::syntax::*;

/// Aliases are followed only this far, since they may form a cycle.
const MAX_ALIAS_DEPTH: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A generic parameter, or a type that we cannot follow.
    Any,
    /// The type `Self`.
    SelfType,
    /// The last name of a path with its arguments. Other types get made-up names, such as `&` or
    /// `[]`.
    Named(&'static str, Vec<Term>),
}

impl Term {
    /// Reads a type as rustc quotes it.
    pub fn quoted(text: &str) -> Option<Self> {
        let source = intern(&as_source(text));
        let mut tokens = lex(source, Origin::default(), Edition::E2024);
        // The last token marks the end of the text.
        tokens.pop();

        let mut tree = Tree::default();
        let parsed = tree.parse(&tokens, Position::Type);
        if !parsed.is_valid {
            return None;
        }
        let node = tree.node(*parsed.nodes.first()?);
        Some(Reader { scope: None, alias_depth: 0 }.read_type(node))
    }

    /// Reads a type that is written in the header of `item`, or is the value of that alias.
    pub fn written_in(program: &Program, item: ItemId, node: Node) -> Self {
        let scope = program.index[item].scope;
        Reader { scope: Some((program, scope)), alias_depth: 0 }.read_type(node)
    }

    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Named(name, _) => Some(name),
            Self::Any | Self::SelfType => None,
        }
    }

    pub fn is_named(&self) -> bool {
        self.name().is_some()
    }

    /// All names in it, those of its arguments first.
    pub fn names(&self) -> Vec<&'static str> {
        let Self::Named(name, arguments) = self else { return Vec::new() };
        let mut names: Vec<&str> = arguments.iter().flat_map(Self::names).collect();
        names.push(name);
        names
    }

    /// Whether the two could be one type. Arguments that one of them leaves out may be any.
    pub fn fits(&self, other: &Self) -> bool {
        let Self::Named(name, arguments) = self else { return true };
        let Self::Named(other_name, other_arguments) = other else { return true };
        name == other_name
            && arguments.iter().zip(other_arguments).all(|(one, other)| one.fits(other))
    }

    /// The type behind a reference, a `Box` or an `Rc`, on which a method call is also tried.
    pub fn referent(&self) -> Option<&Self> {
        match self {
            Self::Named("&" | "&mut" | "Box" | "Rc", arguments) => arguments.first(),
            _ => None,
        }
    }

    /// Replaces each `Self` in it by `self_type`.
    pub fn with_self(self, self_type: &Self) -> Self {
        match self {
            Self::Any => Self::Any,
            Self::SelfType => self_type.clone(),
            Self::Named(name, arguments) => {
                let arguments = arguments.into_iter().map(|argument| argument.with_self(self_type));
                Self::Named(name, arguments.collect())
            }
        }
    }
}

/// The type after the `=` of an alias or an associated type.
pub fn aliased_type<'a>(program: &'a Program, alias: ItemId) -> Option<Node<'a>> {
    program.node(alias).child(EQ)?.next()
}

/// A quoted type without what no code can write. `Map<{integer}, {closure@…}>` gives `Map<i32, _>`.
fn as_source(quoted: &str) -> String {
    let quoted = quoted.replace("{integer}", "i32").replace("{float}", "f64");
    let mut source = String::new();
    let mut depth = 0;
    for character in quoted.chars() {
        if character == '{' {
            depth += 1;
        }
        if depth == 0 {
            source.push(character);
        } else if character == '{' {
            source.push('_');
        }
        if character == '}' {
            depth -= 1;
        }
    }
    source
}

/// Turns the syntax of a type into a `Term`.
#[derive(Clone, Copy, Debug)]
struct Reader<'a> {
    /// Where paths are resolved. A type in a message has no such place.
    scope: Option<(&'a Program<'a>, ScopeId)>,
    /// How many aliases have been followed to get here.
    alias_depth: u32,
}

impl Reader<'_> {
    fn read_type(self, node: Node) -> Term {
        let node = Header::unwrapped(node);
        let name = match node.kind() {
            REF_TYPE if node.has(MUT_KW) => "&mut",
            REF_TYPE => "&",
            PTR_TYPE if node.has(MUT_KW) => "*mut",
            PTR_TYPE => "*const",
            SLICE_TYPE => "[]",
            ARRAY_TYPE => "[;]",
            TUPLE_TYPE => intern(&format!("({})", node.parts().count())),
            DYN_TRAIT_TYPE => return Term::Named("dyn", Vec::new()),
            FN_PTR_TYPE => return Term::Named("fn", Vec::new()),
            PATH_TYPE => return node.child(PATH).map_or(Term::Any, |path| self.read_path(path)),
            _ => return Term::Any,
        };
        let inner_types = node.parts().filter(|part| !matches!(part.kind(), LIFETIME | CONST_ARG));
        Term::Named(name, inner_types.map(|inner| self.read_type(inner)).collect())
    }

    fn read_path(self, node: Node) -> Term {
        let path = Path::of(node);
        let written_name = path.last_name();
        let Some((program, scope)) = self.scope else {
            return Term::Named(written_name, self.read_arguments(node));
        };

        let index = &program.index;
        let resolution = index.resolve(scope, &path, Namespace::Types);
        if written_name == "Self" {
            return Term::SelfType;
        }
        let is_partly_resolved = resolution.len < path.names.len();
        if is_generic_parameter(node, &path) || is_partly_resolved {
            return Term::Any;
        }

        let items: Vec<ItemId> = resolution.found.items().collect();
        let name = match items[..] {
            [] => index.original_name(written_name, &resolution.found),
            [id] if index[id].kind == ItemKind::Alias => return self.read_alias(program, id),
            [id] => index[id].name,
            _ => return Term::Any,
        };
        Term::Named(name, self.read_arguments(node))
    }

    fn read_alias(self, program: &Program, alias: ItemId) -> Term {
        if self.alias_depth >= MAX_ALIAS_DEPTH {
            return Term::Any;
        }
        let Some(aliased) = aliased_type(program, alias) else { return Term::Any };
        let scope = program.index[alias].scope;
        Reader { scope: Some((program, scope)), alias_depth: self.alias_depth + 1 }
            .read_type(aliased)
    }

    /// The types and constants among the generic arguments of a path's last segment.
    fn read_arguments(self, path: Node) -> Vec<Term> {
        let list = path.child(PATH_SEGMENT).and_then(|segment| segment.child(GENERIC_ARG_LIST));
        let Some(list) = list else { return Vec::new() };
        list.parts()
            .filter(|argument| matches!(argument.kind(), TYPE_ARG | CONST_ARG))
            .map(|argument| self.read_type(argument))
            .collect()
    }
}
