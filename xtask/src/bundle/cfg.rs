//! Conditional compilation: what the bundler settles, and what the judge's machine decides.

use std::collections::BTreeSet;
use std::ops::Range;

use super::is_std_macro;
use super::syntax::{Attribute, Class, Edits, Tokens};

/// What a settled predicate becomes. Unlike `true` and `false`, old compilers take these.
pub const TRUE: &str = "all()";
pub const FALSE: &str = "any()";

/// The `cfg`s that the judge decides and that rustc can be given here, either way.
pub const SWITCHES: [&str; 2] = ["ONLINE_JUDGE", "debug_assertions"];

fn is_for_judge(name: &str) -> bool {
    SWITCHES.contains(&name)
        || name.starts_with("target_")
        || ["unix", "windows", "panic"].contains(&name)
}

#[derive(Clone, PartialEq)]
pub enum Predicate {
    Known(bool),
    /// As it is to be written.
    Open(String),
}

impl Predicate {
    /// Simplifies the predicate at `part`. `decide` gets each option's name and whole text.
    pub fn evaluate(
        tokens: &Tokens,
        part: Range<usize>,
        decide: &impl Fn(&str, &str) -> Option<bool>,
    ) -> Self {
        let (name, open) = (tokens.at(part.start), part.start + 1);
        let as_written =
            || Self::Open(tokens.text[tokens.span(part.start, part.end - 1)].to_owned());
        if !tokens.is(part.start, Class::Name) || has_repetition(tokens, part.clone()) {
            return as_written();
        } else if tokens.at(open) != "(" {
            let option: String = part.clone().map(|index| tokens.at(index)).collect();
            let literal = option.parse().ok();
            return if option.contains('$') {
                as_written()
            } else {
                literal.or(decide(name, &option)).map_or_else(as_written, Self::Known)
            };
        }
        let parts: Vec<Self> = tokens
            .arguments(open)
            .into_iter()
            .map(|it| Self::evaluate(tokens, it, decide))
            .collect();
        let open_parts: Vec<String> =
            parts.iter().filter(|it| matches!(it, Self::Open(_))).map(Self::to_text).collect();
        match (name, &parts[..]) {
            ("not", [Self::Known(value)]) => Self::Known(!value),
            ("all" | "any", _) if parts.contains(&Self::Known(name == "any")) => {
                Self::Known(name == "any")
            }
            ("all" | "any", _) if open_parts.is_empty() => Self::Known(name == "all"),
            ("all" | "any" | "not", _) => Self::Open(format!("{name}({})", open_parts.join(", "))),
            _ => as_written(),
        }
    }

    pub fn to_text(&self) -> String {
        match self {
            Self::Known(value) => if *value { TRUE } else { FALSE }.to_owned(),
            Self::Open(text) => text.clone(),
        }
    }
}

/// A macro's repetition may stand for any number of parts, so it cannot be taken apart.
fn has_repetition(tokens: &Tokens, mut part: Range<usize>) -> bool {
    part.any(|index| tokens.matches(index, &["$", "("]))
}

/// The predicate of a `#[cfg]` or `#[cfg_attr]`.
pub fn predicate_of(tokens: &Tokens, attribute: &Attribute) -> Option<Range<usize>> {
    let is_conditional =
        matches!(attribute.name, "cfg" | "cfg_attr") && tokens.at(attribute.index + 1) == "(";
    is_conditional.then(|| tokens.arguments(attribute.index + 1).into_iter().next())?
}

pub fn is_false(tokens: &Tokens, attribute: &Attribute) -> bool {
    tokens.matches(attribute.index, &["cfg", "(", "any", "(", ")", ")"])
}

/// Settles each predicate at a token that is `included`, for a crate with the options `cfgs`.
/// Code that is off stays for now, under `#[cfg(any())]`.
pub fn settle(tokens: &Tokens, cfgs: &BTreeSet<String>, included: impl Fn(usize) -> bool) -> Edits {
    let decide = |name: &str, option: &str| (!is_for_judge(name)).then(|| cfgs.contains(option));
    let mut edits = Edits::default();
    for attribute in
        tokens.attributes().filter(|it| included(it.index) && predicate_of(tokens, it).is_some())
    {
        let part = attribute.index..tokens.last_of(attribute.index + 1) + 1;
        if has_repetition(tokens, part.clone()) {
            continue;
        }
        let start = if attribute.is_inner { "#!" } else { "#" };
        let mut written = settle_attribute(tokens, part, &decide);
        // A macro such as `cfg_if!` may need the attribute to be there.
        if tokens.enclosing_macro(attribute.index).is_none() {
            written.retain(|it| *it != format!("cfg({TRUE})"));
        }
        match written.is_empty() {
            true => edits.remove(tokens.with_surroundings(attribute.range)),
            false => edits.replace(
                attribute.range,
                written.iter().map(|it| format!("{start}[{it}]")).collect::<String>(),
            ),
        }
    }
    // These edits give way to those above where they overlap.
    for part in tokens.indices().filter_map(|index| loose_predicate(tokens, index)) {
        if included(part.start) && !has_repetition(tokens, part.clone()) {
            edits.replace(
                tokens.span(part.start, part.end - 1),
                Predicate::evaluate(tokens, part, &decide).to_text(),
            );
        }
    }
    edits
}

/// The predicate of a `cfg!` at `index`, or one that a macro is handed to make an attribute of.
fn loose_predicate(tokens: &Tokens, index: usize) -> Option<Range<usize>> {
    let first_argument = |open| tokens.arguments(open).into_iter().next();
    let is_handed = || {
        let mut calls = tokens.ancestors(index).filter_map(|open| tokens.called_macro(open));
        calls.next().is_some_and(|name| !is_std_macro(name))
    };
    let is_in_cfg =
        || tokens.ancestors(index).any(|open| matches!(tokens.before(open), "cfg" | "cfg_attr"));
    match (tokens.at(index), tokens.at(index + 1)) {
        ("cfg", "!") => first_argument(index + 2),
        ("cfg" | "cfg_attr", "(")
            if is_handed() && !matches!(tokens.before(index), "." | "fn" | "::") =>
        {
            first_argument(index + 1)
        }
        ("feature", "=")
            if tokens.at(index + 2).starts_with('"')
                && matches!(tokens.before(index), "(" | "[" | "{" | ",") =>
        {
            (is_handed() || is_in_cfg()).then_some(index..index + 3)
        }
        _ => None,
    }
}

/// The attributes that the one at `part` comes to.
fn settle_attribute(
    tokens: &Tokens,
    part: Range<usize>,
    decide: &impl Fn(&str, &str) -> Option<bool>,
) -> Vec<String> {
    let name = tokens.at(part.start);
    let mut arguments = tokens.arguments(part.start + 1).into_iter();
    let Some(first) = arguments.next().filter(|_| matches!(name, "cfg" | "cfg_attr")) else {
        return vec![tokens.text[tokens.span(part.start, part.end - 1)].to_owned()];
    };
    let inner = arguments.flat_map(|part| settle_attribute(tokens, part, decide));
    match (name, Predicate::evaluate(tokens, first, decide)) {
        ("cfg", predicate) => vec![format!("cfg({})", predicate.to_text())],
        (_, Predicate::Known(value)) => inner.filter(|_| value).collect(),
        (_, Predicate::Open(text)) => inner.map(|it| format!("cfg_attr({text}, {it})")).collect(),
    }
}

/// Each subset of the switches that the code asks about: one for every way to compile it here.
pub fn configurations(tokens: &Tokens) -> Vec<Vec<&'static str>> {
    // `cfg!` leaves both branches in.
    let decides =
        |index| tokens.ancestors(index).all(|open| tokens.called_macro(open) != Some("cfg"));
    let asked = SWITCHES.into_iter().filter(|&switch| tokens.find(&[switch]).any(decides));
    asked.fold(vec![Vec::new()], |without, switch| {
        let with = without.iter().map(|others| [&others[..], &[switch]].concat());
        with.chain(without.clone()).collect()
    })
}
