//! A type with a trait: what an impl provides, and what an error asks for.

use super::term::{Term, aliased_type};
use crate::expand::Program;
use crate::index::{Header, ItemId, ItemKind};
use crate::reach::{Graph, Live};
use crate::syntax::{PATH_TYPE, TYPE_BOUND_LIST, standard};

/// The bound `self_type: of_trait`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub self_type: Term,
    pub of_trait: Term,
}

impl Bound {
    /// Reads `Type: Trait` as rustc quotes it.
    pub fn quoted(text: &str) -> Option<Self> {
        let (self_type, of_trait) = text.split_once(": ")?;
        Some(Self { self_type: Term::quoted(self_type)?, of_trait: Term::quoted(of_trait)? })
    }

    /// The bound in the name of a function, as in `<Type as Trait>::method`.
    pub fn in_function_name(name: &str) -> Option<Self> {
        let (self_type, of_trait) = split_qualifier(name)?;
        Some(Self {
            self_type: Term::quoted(self_type).unwrap_or(Term::Any),
            of_trait: Term::quoted(of_trait).unwrap_or(Term::Any),
        })
    }

    /// What an impl of a trait or a derive provides. Any other item gives `None`.
    pub fn provided_by(id: ItemId, program: &Program) -> Option<Self> {
        let item = &program.index[id];
        if item.kind == ItemKind::Derive {
            let derived_for = &program.index[item.parent?];
            return Some(Self {
                self_type: Term::Named(derived_for.name, Vec::new()),
                of_trait: Term::Named(item.name, Vec::new()),
            });
        }

        let header = Header::of(program.node(id))?;
        let self_type = Term::written_in(program, id, header.self_type);
        let of_trait = Term::written_in(program, id, header.of_trait?).with_self(&self_type);
        Some(Self { self_type, of_trait })
    }

    /// What the impl `id`, which provides this bound, cannot compile without: its trait's
    /// supertraits, and the bounds on its associated types.
    pub fn implied(&self, id: ItemId, graph: &Graph, live: &Live) -> Vec<Self> {
        let program = graph.program;
        let mut implied = Vec::new();

        let own_traits = graph.traits_of(id);
        for &own_trait in own_traits {
            implied.extend(self.declared_bounds(program, own_trait, &self.self_type));
        }
        for &member in program.index.children(id) {
            implied.extend(self.bounds_on_associated_type(member, graph, live));
        }
        if own_traits.is_empty() {
            implied.extend(self.standard_supertraits());
        }

        // Drop the bounds that have a generic parameter: either the caller meets them, or we cannot
        // tell which impl does.
        implied.retain(Self::is_concrete);
        implied
    }

    /// The bounds that the trait puts on a member of the impl, if that is an associated type.
    fn bounds_on_associated_type(&self, member: ItemId, graph: &Graph, live: &Live) -> Vec<Self> {
        let program = graph.program;
        if program.index[member].kind != ItemKind::Alias {
            return Vec::new();
        }
        let Some(value) = aliased_type(program, member) else { return Vec::new() };
        let value = Term::written_in(program, member, value).with_self(&self.self_type);

        let mut bounds = Vec::new();
        for declaration in graph.implemented(member) {
            if live.contains(declaration) {
                bounds.extend(self.declared_bounds(program, declaration, &value));
            }
        }
        bounds
    }

    /// The traits after the colon of a trait or an associated type, each as a bound on `subject`.
    fn declared_bounds(&self, program: &Program, declaration: ItemId, subject: &Term) -> Vec<Self> {
        let Some(list) = program.node(declaration).child(TYPE_BOUND_LIST) else {
            return Vec::new();
        };
        let mut bounds = Vec::new();
        for written in list.parts() {
            let Some(&path) = written.find_all(PATH_TYPE).first() else { continue };
            let of_trait = Term::written_in(program, declaration, path).with_self(&self.self_type);
            bounds.push(Self { self_type: subject.clone(), of_trait });
        }
        bounds
    }

    fn standard_supertraits(&self) -> Vec<Self> {
        let Term::Named(name, arguments) = &self.of_trait else { return Vec::new() };
        let mut bounds = Vec::new();
        for &supertrait in standard::supertraits(name) {
            let of_trait = Term::Named(supertrait, arguments.clone());
            bounds.push(Self { self_type: self.self_type.clone(), of_trait });
        }
        bounds
    }

    /// Whether its type, its trait and the trait's own arguments are all known.
    fn is_concrete(&self) -> bool {
        let Term::Named(_, arguments) = &self.of_trait else { return false };
        self.self_type.is_named() && !arguments.contains(&Term::Any)
    }

    /// The trait's first argument, which for an operator is the type itself unless it says
    /// otherwise.
    pub fn argument(&self) -> &Term {
        match &self.of_trait {
            Term::Named(_, arguments) => arguments.first().unwrap_or(&self.self_type),
            unknown => unknown,
        }
    }

    /// The same type and trait, with `argument` as the trait's only argument.
    pub fn with_argument(&self, argument: &Term) -> Self {
        let of_trait = match self.of_trait.name() {
            Some(name) => Term::Named(name, vec![argument.clone()]),
            None => Term::Any,
        };
        Self { self_type: self.self_type.clone(), of_trait }
    }

    /// Whether the two are of one trait for one type, so that only an argument can decide.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        self.of_trait.name() == other.of_trait.name() && self.self_type == other.self_type
    }

    /// Whether the two could be one bound.
    pub fn fits(&self, other: &Self) -> bool {
        self.of_trait.fits(&other.of_trait)
            && self.self_type.fits(&other.self_type)
            && self.argument().fits(other.argument())
    }
}

/// The type and the trait of a name that starts with `<Type as Trait>`.
fn split_qualifier(name: &str) -> Option<(&str, &str)> {
    const SEPARATOR: &str = " as ";

    let mut depth = 0;
    let mut separator = None;
    for (position, character) in name.char_indices() {
        let is_in_arrow = name[..position].ends_with('-');
        match character {
            '<' => depth += 1,
            '>' if !is_in_arrow => depth -= 1,
            _ => {}
        }
        if separator.is_none() && depth == 1 && name[position..].starts_with(SEPARATOR) {
            separator = Some(position);
        }
        if depth == 0 {
            let separator = separator?;
            return Some((&name[1..separator], &name[separator + SEPARATOR.len()..position]));
        }
    }
    None
}
