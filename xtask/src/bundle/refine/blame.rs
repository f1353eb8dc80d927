//! Works out which removed impls an error asks for.
//!
//! This is a search and proves nothing. It reads an error's code and the types that it quotes,
//! and widens its guess when that yields nothing. A poor guess makes the bundle larger, and never
//! wrong.

use std::collections::BTreeSet;

use super::terms::{Bound, Term};
use super::{Examiner, Trial};
use crate::bundle::index::{ItemId, ItemKind};
use crate::bundle::oracle::Diagnostic;
use crate::bundle::reach::Live;
use crate::bundle::standard::{self, is_in};
use crate::bundle::syntax::*;

/// An impl or a derive that is not in the text.
pub struct Suspect {
    pub id: ItemId,
    pub bound: Bound,
}

/// What an error says, in terms that an impl's header can be held against.
struct Complaint {
    /// Each type that it quotes together with a trait.
    bounds: Vec<Bound>,
    quoted: Vec<Term>,
    /// The operators and methods at its place.
    words: Vec<String>,
}

impl Examiner<'_> {
    pub(super) fn suspects(&self, ids: impl Iterator<Item = ItemId>) -> Vec<Suspect> {
        ids.filter_map(|id| Some(Suspect { id, bound: Bound::of(id, self.program())? })).collect()
    }

    pub(super) fn restore(&mut self, ids: impl IntoIterator<Item = ItemId>) {
        for id in ids {
            self.choices.held_back.remove(&id);
            self.choices.pinned.insert(id);
        }
    }

    /// An impl goes with any dead type in its header, yet inference may have picked that very type.
    fn could_be_inferred(&self, id: ItemId, live: &Live) -> bool {
        let is_live = |items: &Vec<ItemId>| items.iter().any(|&it| live.contains(it));
        self.graph.impls.get(&id).is_some_and(|it| is_live(&it.traits) || (it.traits.is_empty() && it.types.iter().any(is_live)))
    }

    /// Puts back the impls that the errors of a trial most likely miss. Says whether there were any.
    pub(super) fn restore_impls(&mut self, trial: &Trial) -> bool {
        let index = &self.program().index;
        // An unknown name or a syntax error is not for want of an impl.
        let errors: Vec<&Diagnostic> = trial.errors().filter(|it| it.code.starts_with('E') && !it.code.starts_with("E04")).collect();
        let (held_back, dead): (Vec<ItemId>, Vec<ItemId>) = index.ids().filter(|&id| !trial.live.contains(id)).partition(|id| self.choices.held_back.contains(id));
        let complaints: Vec<Complaint> = errors.iter().map(|error| self.complaint(error, trial)).collect();

        let mut found: BTreeSet<ItemId> = errors.iter().flat_map(|error| self.missing_members(error, trial)).collect();
        let groups = [held_back, dead.into_iter().filter(|&id| self.could_be_inferred(id, &trial.live)).collect()];
        for suspects in groups.map(|ids| self.suspects(ids.into_iter())) {
            let guesses: [fn(&Self, &Suspect, &Complaint) -> bool; 4] = [Self::is_asked_for, Self::is_called_on_quoted_type, Self::is_about_quoted_type, |_, _, _| true];
            for (round, guess) in guesses.into_iter().enumerate() {
                if round == 0 || found.is_empty() {
                    found.extend(suspects.iter().filter(|it| complaints.iter().any(|complaint| guess(self, it, complaint))).map(|it| it.id));
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        if std::env::var_os("DUMP").is_some() { for e in &errors { eprintln!("  {} {} {:?}", e.code, e.message, e.detail); } eprintln!("=> {:?}", found.iter().map(|&it| self.graph.title(it)).collect::<Vec<_>>()); }
        let has_any = !found.is_empty();
        self.restore(found);
        has_any
    }

    /// An override that we took for optional may be required.
    fn missing_members(&self, error: &Diagnostic, trial: &Trial) -> Vec<ItemId> {
        let owner = self.node_at(error.places.first(), &trial.printed).and_then(|it| self.program().owner(it));
        let members = owner.filter(|_| error.code == "E0046").map_or(&[][..], |it| self.program().index.children(it));
        members.iter().copied().filter(|it| self.choices.held_back.contains(it)).collect()
    }

    fn complaint(&self, error: &Diagnostic, trial: &Trial) -> Complaint {
        let (mut bounds, mut quoted) = (Vec::new(), Vec::new());
        for text in [&error.message].into_iter().chain(&error.notes).flat_map(|it| it.lines()) {
            let quotes = || text.split('`').skip(1).step_by(2);
            let terms: Vec<Term> = quotes().filter_map(Term::quoted).filter(|it| *it != Term::Any).collect();
            let pairs = terms.iter().flat_map(|of_trait| terms.iter().map(move |it| (it.clone(), of_trait.clone())));
            let written = quotes().filter_map(|it| it.split_once(": ")).filter_map(|(left, right)| Term::quoted(left).zip(Term::quoted(right)));
            bounds.extend(pairs.chain(written).map(|(self_type, of_trait)| Bound { self_type, of_trait }));
            quoted.extend(terms);
        }
        quoted.extend(bounds.iter().map(|it| it.self_type.clone()).collect::<Vec<_>>());

        let nodes = error.places.iter().flat_map(|place| trial.printed.nodes_in(place.clone()));
        let mut nodes: Vec<Node> = nodes.map(|it| self.program().tree.node(it)).collect();
        // A mismatch of types is reported on an operand or an argument, and not on its cause.
        let around = nodes.first().and_then(|it| it.ancestors().find(|it| matches!(it.kind(), LET_STMT | EXPR_STMT | STMT_LIST)));
        let is_about_operator = is_in("E0368 E0369 E0600 E0608 E0614", &error.code);
        if !is_about_operator && error.code != "E0599" {
            nodes.extend(around.into_iter().flat_map(Node::leaves));
        }
        let words = words_of(&nodes);
        for name in words.iter().filter(|_| is_about_operator).flat_map(|it| standard::operator_traits(it).split(' ')) {
            // The operands are quoted in no fixed order, and the second one not always.
            let operands: Vec<Term> = error.message.split('`').skip(1).step_by(2).filter_map(Term::quoted).collect();
            for (at, self_type) in operands.iter().enumerate() {
                let other = if operands.len() == 2 { operands[1 - at].clone() } else { Term::Any };
                bounds.push(Bound { self_type: self_type.clone(), of_trait: Term::Named(intern(name), vec![other]) });
            }
        }
        Complaint { bounds, quoted, words }
    }

    fn is_asked_for(&self, suspect: &Suspect, complaint: &Complaint) -> bool {
        complaint.bounds.iter().any(|it| it.of_trait != Term::Any && it.fits(&suspect.bound))
    }

    /// Whether a word of the code may call the impl. Any code may call a `Deref`.
    pub(super) fn is_called_by(&self, suspect: &Suspect, words: &[String]) -> bool {
        let (index, name) = (&self.program().index, suspect.bound.of_trait.name().unwrap_or_default());
        let traits = self.graph.impls.get(&suspect.id).map_or(&[][..], |it| &it.traits);
        let members = || traits.iter().chain([&suspect.id]).flat_map(|&it| index.children(it)).filter(|&&it| index[it].kind != ItemKind::Alias);
        is_in("Deref DerefMut", name)
            || words.iter().any(|word| {
                word == name || is_in(standard::operator_traits(word), name) || is_in(standard::method_traits(word), name) || members().any(|&it| index[it].name == word)
            })
    }

    fn is_called_on_quoted_type(&self, suspect: &Suspect, complaint: &Complaint) -> bool {
        let is_quoted = |it: &Term| std::iter::successors(Some(it), |it| referent(it)).any(|it| *it != Term::Any && it.fits(&suspect.bound.self_type));
        self.is_called_by(suspect, &complaint.words) && complaint.quoted.iter().any(is_quoted)
    }

    fn is_about_quoted_type(&self, suspect: &Suspect, complaint: &Complaint) -> bool {
        let own = [suspect.bound.self_type.names(), suspect.bound.of_trait.names()].concat();
        let is_quoted = complaint.quoted.iter().flat_map(Term::names).any(|it| it.starts_with(char::is_uppercase) && own.contains(&it));
        is_quoted || (complaint.quoted.is_empty() && self.is_called_by(suspect, &complaint.words))
    }
}

fn referent(term: &Term) -> Option<&Term> {
    match term {
        Term::Named("&" | "&mut" | "Box" | "Rc", inner) => inner.first(),
        _ => None,
    }
}

/// The names and the whole operators that some leaves spell.
pub fn words_of(leaves: &[Node]) -> Vec<String> {
    let tokens: Vec<&Token> = leaves.iter().filter_map(|leaf| leaf.token()).collect();
    let words = tokens.split_inclusive(|token| !token.is_joint).map(|word| word.iter().map(|it| it.name()).collect());
    words.collect::<BTreeSet<String>>().into_iter().collect()
}
