//! Decides which nodes stay, by growing the set of them from `main` until it is closed.
//!
//! A node goes if no code that stays has its name, or if rustc calls it dead. rustc's word covers
//! only code that it saw as live. Any other code that stays keeps, by name, all that it might use.

use std::collections::{HashMap, HashSet};

use super::evidence::Evidence;
use super::mentions::{self, Mention, Role};
use super::structure;
use crate::bundle::crates::Crates;
use crate::bundle::syntax::{Kind, NodeId, Outline, Tokens};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    #[default]
    None,
    /// By code whose uses rustc has counted.
    Seen,
    /// By code that rustc did not compile, or took for dead.
    Unseen,
}

struct Marker<'a> {
    outline: &'a Outline,
    evidence: &'a Evidence,
    crates: &'a Crates,
    pinned: &'a HashSet<String>,
    /// For each node, whether its name is in unseen code.
    is_unseen: Vec<bool>,
    is_root: Vec<bool>,
    requirements: Vec<Vec<Vec<NodeId>>>,
    needs: Vec<Need>,
    names: HashMap<(&'a str, Role), Need>,
    /// The modules whose traits and globs unseen code may rely on.
    exposed: HashSet<NodeId>,
    has_outside_calls: bool,
    is_growing: bool,
}

/// For each node, whether it stays.
pub fn mark(
    tokens: &Tokens,
    outline: &Outline,
    evidence: &Evidence,
    crates: &Crates,
    pinned: &HashSet<String>,
) -> Vec<bool> {
    let (ids, mentions) = (0..outline.nodes.len(), mentions::by_node(tokens, outline, evidence));
    let mut marker = Marker {
        is_unseen: outline
            .nodes
            .iter()
            .map(|it| evidence.is_unseen[tokens.index_at(it.anchor)])
            .collect(),
        is_root: structure::roots(tokens, outline),
        requirements: ids.clone().map(|id| structure::requirements(outline, id)).collect(),
        needs: vec![Need::None; ids.len()],
        names: HashMap::new(),
        exposed: HashSet::new(),
        has_outside_calls: evidence.is_handed_out.contains(&true),
        is_growing: true,
        outline,
        evidence,
        crates,
        pinned,
    };
    marker.mention("main", Role::Plain, Need::Seen);

    while std::mem::take(&mut marker.is_growing) {
        for id in ids.clone() {
            marker.visit(id, &mentions[id]);
        }
    }
    marker.needs.iter().map(|&need| need > Need::None).collect()
}

impl<'a> Marker<'a> {
    fn mention(&mut self, name: &'a str, role: Role, need: Need) {
        let known = self.names.entry((name, role)).or_default();
        self.is_growing |= need > *known;
        *known = need.max(*known);
    }

    fn expose(&mut self, module: NodeId) {
        self.is_growing |= self.exposed.insert(module);
    }

    fn by_name(&self, name: &str, roles: &[Role]) -> Need {
        let needs = roles.iter().filter_map(|&role| self.names.get(&(name, role)).copied());
        if self.pinned.contains(name) { Need::Unseen } else { needs.max().unwrap_or_default() }
    }

    fn visit(&mut self, id: NodeId, mentions: &[Mention<'a>]) {
        let (outline, node) = (self.outline, &self.outline.nodes[id]);
        let around = self.surroundings(id);
        let need = match &node.kind {
            _ if around == Need::None => return,
            Kind::Import(path) => self.visit_import(id, path),
            _ if self.is_root[id] => around,
            _ => self.need_of(id, around),
        };
        if need > self.needs[id] {
            (self.needs[id], self.is_growing) = (need, true);
            for mention in mentions {
                self.mention(
                    mention.name,
                    mention.role,
                    if mention.is_unseen { Need::Unseen } else { need },
                );
            }
        }
        let is_unseen = |it: &Mention| need == Need::Unseen || (need == Need::Seen && it.is_unseen);
        if !matches!(node.kind, Kind::Macro | Kind::Rule) && mentions.iter().any(is_unseen) {
            self.expose(outline.module_of(id));
        }
        if node.kind == Kind::Module && self.by_name(&node.name, &[Role::Prefix]) == Need::Unseen {
            self.expose(id);
        }
        if self.exposed.contains(&id) && self.by_name("super", &[Role::Prefix]) == Need::Unseen {
            self.expose(outline.module_of(node.parent));
        }
    }

    /// How far the nodes around this one let it be needed.
    fn surroundings(&self, id: NodeId) -> Need {
        let mut result = Need::Seen;
        for outer in self.outline.lineage(id) {
            let node = &self.outline.nodes[outer];
            let need = match node.kind {
                _ if self.outline.is_crate(outer) && !self.is_root[outer] => {
                    self.by_name(&node.name, &[Role::Crate]).min(Need::Seen)
                }
                Kind::Impl { .. } => {
                    let needs = || {
                        self.requirements[outer].iter().filter_map(|any| self.greatest_need(any))
                    };
                    if needs().any(|it| it == Need::None) {
                        Need::None
                    } else {
                        needs().max().unwrap_or(Need::Seen)
                    }
                }
                Kind::Module | Kind::Group | Kind::Call => Need::Seen,
                _ if outer == id => Need::Seen,
                _ => self.needs[outer],
            };
            if need == Need::None {
                return need;
            }
            result = result.max(need);
        }
        result
    }

    fn greatest_need<'n>(&self, ids: impl IntoIterator<Item = &'n NodeId>) -> Option<Need> {
        ids.into_iter().map(|&id| self.needs[id]).max()
    }

    fn need_of(&self, id: NodeId, around: Need) -> Need {
        let (nodes, node) = (&self.outline.nodes, &self.outline.nodes[id]);
        let (parent, children) = (&nodes[node.parent], self.greatest_need(&node.children));
        let only_if = |is_needed: bool| if is_needed { around } else { Need::None };
        match &node.kind {
            Kind::Module => self
                .by_name(&node.name, &[Role::Prefix])
                .max(children.unwrap_or_default())
                .min(Need::Seen),
            // A call that defines nothing here may do so on another target.
            Kind::Call => children.unwrap_or(around),
            Kind::Group | Kind::Impl { of_trait: None, .. } => {
                only_if(node.is_generated || children > Some(Need::None))
            }
            Kind::Impl { .. } | Kind::Opaque | Kind::ExternCrate | Kind::Import(_) => around,
            Kind::Rule => {
                // A macro needs a rule, even if only code that never expands calls it.
                let is_last_resort = parent.children.iter().all(|&it| self.evidence.is_dead[it]);
                only_if(!self.evidence.is_dead[id] || around == Need::Unseen || is_last_resort)
            }
            Kind::Value if matches!(parent.kind, Kind::Impl { of_trait: Some(_), .. }) => {
                // It stands or falls with its declaration in the trait.
                let required = self.requirements[node.parent].iter().take(1).flatten();
                let traits = required.map(|&it| &nodes[it]).filter(|it| it.kind == Kind::Trait);
                let members = traits.flat_map(|it| &it.children);
                match self.greatest_need(members.filter(|&&it| nodes[it].name == node.name)) {
                    Some(Need::None) => Need::None,
                    declared => around.max(declared.unwrap_or_default()),
                }
            }
            Kind::Value | Kind::Alias(_) | Kind::Type(_) | Kind::Trait | Kind::Macro => {
                self.need_of_named(id, around)
            }
        }
    }

    /// Weighs the mentions of an item against rustc's verdict on it.
    fn need_of_named(&self, id: NodeId, around: Need) -> Need {
        let (nodes, node) = (&self.outline.nodes, &self.outline.nodes[id]);
        // An enum is also used through its variants, and a trait through its members.
        let others: Vec<&String> = match &node.kind {
            Kind::Type(variants) => variants.iter().collect(),
            Kind::Trait => node.children.iter().map(|&it| &nodes[it].name).collect(),
            _ => Vec::new(),
        };
        let is_macro = node.kind == Kind::Macro;
        let role = [if is_macro { Role::Macro } else { Role::Plain }];
        let named = others.iter().fold(self.by_name(&node.name, &role), |need, name| {
            need.max(self.by_name(name, &role))
        });

        // rustc does not report a name that starts with an underscore.
        let has_no_verdict = self.is_unseen[id]
            || around == Need::Unseen
            || (node.name.starts_with('_') && !is_macro);
        let is_method = matches!(nodes[node.parent].kind, Kind::Impl { .. });
        match named {
            _ if node.is_generated => named,
            Need::None if has_no_verdict => Need::None,
            _ if has_no_verdict => Need::Unseen,
            Need::Unseen if self.evidence.is_dead[id] || is_macro => Need::Unseen,
            _ if self.evidence.is_dead[id] => Need::None,
            // A macro that is not inlined may call a method that nothing here names.
            _ if is_method && self.has_outside_calls => Need::Seen,
            _ => named.min(Need::Seen),
        }
    }

    fn visit_import(&mut self, id: NodeId, path: &'a [String]) -> Need {
        const ROLES: [Role; 3] = [Role::Plain, Role::Macro, Role::Prefix];
        let (outline, name) = (self.outline, self.outline.nodes[id].name.as_str());
        let (targets, last) = (outline.targets(id), path.last().map_or("", String::as_str));
        let is_exposed = self.is_unseen[id] || self.exposed.contains(&outline.module_of(id));
        if name == "*" && is_exposed {
            targets.iter().for_each(|&module| self.expose(module));
        }
        for role in ROLES {
            self.mention(last, role, self.by_name(name, &[role]));
        }

        let libraries = outline.libraries.map(|it| &outline.nodes[it].name);
        let source = path.get(2).filter(|_| path.get(1) == libraries);
        let is_procedural = source
            .and_then(|it| self.crates.in_module(it))
            .is_some_and(|it| self.crates[it].target.is_proc_macro());
        // A trait, or a glob that brings one, is used without being named.
        let may_be_trait =
            |&it: &NodeId| matches!(outline.nodes[it].kind, Kind::Trait | Kind::Import(_));
        let is_silent = match name {
            "*" => !is_procedural,
            _ => {
                last.starts_with(char::is_uppercase)
                    && (targets.is_empty() || targets.iter().any(may_be_trait))
            }
        };
        let named = self.by_name(name, &ROLES);
        let is_used = !self.evidence.is_dead[id]
            || named == Need::Unseen
            || (self.is_unseen[id] && named == Need::Seen);
        let is_wanted = is_used || (is_silent && is_exposed);
        if !is_wanted {
            return Need::None;
        }

        let need = if self.evidence.is_dead[id] { Need::Unseen } else { Need::Seen };
        source.into_iter().for_each(|source| self.mention(source, Role::Crate, need));
        if targets.is_empty() || need == Need::Unseen {
            let prefixes = path.iter().take(path.len() - usize::from(name != "*"));
            prefixes
                .filter(|&it| it != "crate" && Some(it) != libraries)
                .for_each(|it| self.mention(it, Role::Prefix, need));
        }
        let leads_nowhere =
            !targets.is_empty() && targets.iter().all(|&it| self.needs[it] == Need::None);
        if leads_nowhere { Need::None } else { Need::Seen }
    }
}
