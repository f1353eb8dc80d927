//! Collects the uses of procedural macros, runs them in batches, and puts their output in the tree
//! as the expansion of a call.

mod attributes;
mod definitions;
mod exchange;

use std::collections::BTreeMap;
use std::mem::take;

use rustc_hash::FxHashMap;

pub use self::attributes::{attribute_paths, copy_for_each_choice};
use self::attributes::{
    attribute_use, call_for, depends_on_judge, derive_use, upsets_earlier_derive,
};
pub use self::definitions::declare_procedure;
use self::exchange::{Maker, Request};
use super::context::{Context, Reservation, TextScopes};
use super::{Expansion, Lookup, MacroCall, MarkSource, Program, Refusal};
use crate::index::{Found, ItemId};
use crate::procedural::{Batch, Expander, Failure, Output, Procedure};
use crate::project::CrateId;
use crate::syntax::*;

/// rustc's own limit on macros inside one another, by default.
const DEEPEST: u32 = 128;

#[derive(Debug, Default)]
pub struct Procedures {
    defined: BTreeMap<CrateId, Vec<Procedure>>,
    /// Each macro's place among those of its crate.
    numbers: FxHashMap<ItemId, usize>,
    tokens_made: u32,
    /// The items and the derives whose attributes have not been resolved yet.
    pub items: Vec<WaitingNode>,
    pub derives: Vec<WaitingNode>,
    /// What has been resolved and not run yet.
    uses: Vec<Use>,
}

/// A node that waits to be expanded.
#[derive(Clone, Debug)]
pub struct WaitingNode {
    pub node: NodeId,
    pub context: Context,
    /// Its place in the chain of `macro_rules!` scopes, for any macros that its expansion defines.
    pub link: Reservation,
}

#[derive(Debug)]
pub struct Use {
    definition: ItemId,
    /// The macro's name where it is used.
    pub path: NodeId,
    pub waiting: WaitingNode,
    request: Request,
}

impl WaitingNode {
    pub fn reserve(node: NodeId, context: &mut Context, scopes: &mut TextScopes) -> Self {
        Self { node, context: context.clone(), link: scopes.reserve(&mut context.macros) }
    }
}

impl Procedures {
    pub fn get(&self, program: &Program, definition: ItemId) -> Option<&Procedure> {
        self.defined.get(&program.index[definition].krate)?.get(*self.numbers.get(&definition)?)
    }

    fn new_use(
        &self,
        definition: ItemId,
        path: Node,
        waiting: WaitingNode,
        arguments: &[Token],
        input: &[Token],
    ) -> Use {
        let request = Request::new(self.numbers[&definition], arguments, input);
        Use { definition, path: path.id, waiting, request }
    }

    pub fn queue_call(
        &mut self,
        program: &Program,
        waiting: WaitingNode,
        definition: ItemId,
        input: &[Token],
    ) {
        let path = program.tree.node(waiting.node).child(PATH);
        self.uses.extend(path.map(|it| self.new_use(definition, it, waiting, &[], input)));
    }

    /// Runs each waiting use in `krate` whose macro can be resolved by now.
    pub fn run(
        &mut self,
        program: &Program,
        krate: CrateId,
        expander: &dyn Expander,
    ) -> Vec<(Use, Output)> {
        let is_here = |waiting: &WaitingNode| waiting.context.krate == krate;
        let mut uses: Vec<Use> = self.uses.extract_if(.., |it| is_here(&it.waiting)).collect();
        let (mut items, mut derives) = (take(&mut self.items), take(&mut self.derives));
        let mut stays = |found: Option<Use>| found.map(|it| uses.push(it)).is_none();
        items.retain(|waiting| !is_here(waiting) || stays(attribute_use(program, self, waiting)));
        derives.retain(|waiting| !is_here(waiting) || stays(derive_use(program, self, waiting)));
        (self.items, self.derives) = (items, derives);

        let mut batches: BTreeMap<CrateId, Vec<Use>> = BTreeMap::new();
        for used in uses {
            batches.entry(program.index[used.definition].krate).or_default().push(used);
        }
        let run = |(macros, uses): (CrateId, Vec<Use>)| {
            let outputs = expander.expand(&Batch {
                project: program.index.project,
                caller: krate,
                macros,
                procedures: &self.defined[&macros],
                requests: uses.iter().map(|it| it.request.text.as_str()).collect(),
            });
            uses.into_iter().zip(outputs)
        };
        batches.into_iter().flat_map(run).collect()
    }
}

/// Puts a macro's output in the tree as the expansion of a call, and returns both.
pub fn attach_output(
    program: &mut Program,
    procedures: &mut Procedures,
    used: &Use,
    output: Output,
) -> Result<Option<(NodeId, Expansion)>, Failure> {
    let (pieces, WaitingNode { node, context, .. }) = (output?, &used.waiting);
    let fail = |why: &str| Err(Failure::Other(why.to_owned()));
    if program.tree.node(*node).kind() == PATH_TYPE && depends_on_judge(program, *node) {
        return fail("cannot be expanded, since the judge's `cfg`s decide what its type holds");
    } else if context.procedures_deep >= DEEPEST {
        return fail("calls itself without end");
    }
    let (index, name) = (&program.index, *program.tree.node(used.path).first());
    let edition = index.project[index[used.definition].krate].edition;
    let mixed = Mark(program.marks.len() as u32 + 1);
    program.marks.insert(
        mixed,
        MarkSource { definition: used.definition, earlier: Mark::default(), call: name },
    );
    let maker = Maker { call: name, edition, mixed, made: &mut procedures.tokens_made };
    let (tokens, text) = used.request.read(&pieces, maker);
    program.sources.add_generated(text, context.krate);
    if exchange::hangs_on_grouping(&tokens) {
        return fail(
            "is given a `macro_rules!` fragment beside an operator, and rustc may or may not keep it \
             in one piece; put the fragment in parentheses",
        );
    } else if upsets_earlier_derive(program, used, &tokens) {
        return fail("changes a type that a derive above it has seen; put the derive below it");
    }

    let is_call = program.tree.node(used.path).is_in(MACRO_CALL);
    let Some(call) = (if is_call { Some(*node) } else { call_for(program, procedures, used) })
    else {
        return Ok(None);
    };
    program.calls.entry(call).or_insert(MacroCall {
        position: Position::Items,
        krate: context.krate,
        lookup: Lookup::Path,
        found: Found::default(),
        expansions: Vec::new(),
        may_be_external: false,
        standard: None,
    });
    let root = program.attach(call, tokens, None);
    Ok(Some((call, Expansion { root, rule: None, depends_on_edition: false })))
}

/// Records a macro's failure, which is an error only if the code is reached or the macro hangs.
pub fn refuse(program: &mut Program, used: &Use, failure: Failure) {
    let (index, node) = (&program.index, used.path);
    let item = &index[used.definition];
    let what =
        format!("the procedural macro `{}` of {}", item.name, index.project[item.krate].name);
    let message = match &failure {
        Failure::Hangs => format!("{what} hangs"),
        Failure::Other(how) => format!("{what} {how}"),
    };
    if matches!(failure, Failure::Hangs) {
        program.hang = Some(Refusal { node, message: message.clone() });
    }
    program.refuse_if_reached(node, message);
}
