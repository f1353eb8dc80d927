//! The part of the walk that goes through macro calls.
//!
//! A call whose macro is not defined earlier in the text has to wait, since an import further down,
//! or one that another call expands to, may give its name a meaning.

use anyhow::Result;

use super::{Loader, WaitingCall};
use crate::expand::arguments::{parse_arguments, parse_expressions};
use crate::expand::builtin::{keep_spelling, selected_arms, settle_query};
use crate::expand::calls::{expand_by_rules, position_of, resolve_call};
use crate::expand::context::{Context, Patience};
use crate::expand::lookup::in_text;
use crate::expand::modules::read_file;
use crate::expand::procedural::{self, Use, WaitingNode};
use crate::expand::values::{evaluate, has_value, replace_by_value};
use crate::expand::{Expansion, Predicate};
use crate::index::ItemId;
use crate::procedural::Output;
use crate::project::CrateId;
use crate::syntax::*;

impl Loader<'_> {
    pub(super) fn visit_call(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        self.visit_children(id, context)?;
        if !self.try_call(id, context)? {
            let (before, position) = (context.clone(), position_of(self.node(id)));
            let may_define = matches!(position, Position::Items | Position::Statements);
            let link = may_define.then(|| self.text_scopes.reserve(&mut context.macros));
            self.waiting.push(WaitingCall { id, context: before, link });
        }
        Ok(())
    }

    pub(super) fn expand_waiting_calls(&mut self, krate: CrateId) -> Result<()> {
        // `include!` goes before the other built-in macros, since the included file may define
        // macros that shadow them.
        let is_include =
            |call: Node| call.child(PATH).is_some_and(|it| Path::of(it).last_name() == "include");
        let first_the_includes = |call: Node| {
            if is_include(call) { Patience::Exhausted } else { Patience::UntilCrateIsRead }
        };
        // Each way of going on is tried only once those before it have nothing left to do.
        loop {
            self.refresh_imports();
            let has_advanced = self.retry(|_| Patience::WhileOthersExpand)?
                || self.retry(first_the_includes)?
                || self.run_procedures(krate)?
                || self.stop_waiting_for_attributes(krate)?
                || self.retry(|_| Patience::Exhausted)?;
            if !has_advanced {
                return Ok(());
            }
        }
    }

    fn refresh_imports(&mut self) {
        for (import, scope) in self.bare_imports.clone() {
            let macros = in_text(
                &self.program,
                &self.text_scopes,
                scope,
                self.program.index.imports[&import].path.last_name(),
            );
            self.program.index.imports.entry(import).and_modify(|it| it.macros_in_text = macros);
        }
        self.program.index.forget_imports();
    }

    /// Tries each waiting call again, and says whether any could be done.
    fn retry(&mut self, patience: impl Fn(Node) -> Patience) -> Result<bool> {
        let mut has_advanced = false;
        for WaitingCall { id, mut context, link } in std::mem::take(&mut self.waiting) {
            context.patience = patience(self.node(id));
            if !self.try_call(id, &mut context)? {
                self.waiting.push(WaitingCall { id, context, link });
                continue;
            }
            has_advanced = true;
            if let Some(link) = link {
                self.text_scopes.fill(link, context.macros);
            }
        }
        Ok(has_advanced)
    }

    /// Expands the call or reads its arguments, unless it should wait.
    fn try_call(&mut self, id: NodeId, context: &mut Context) -> Result<bool> {
        let Some(path) = self.node(id).child(PATH).map(Path::of) else { return Ok(true) };
        let Some(macros) = resolve_call(
            &mut self.program,
            &self.text_scopes,
            &self.procedures,
            id,
            &path,
            context,
        ) else {
            return Ok(false);
        };
        let list = self.node(id).child(TOKEN_TREE);
        let (list, tokens) = (list.map(|it| it.id), list.map(Node::tokens).unwrap_or_default());
        if let Some(list) = list.filter(|_| self.program.calls[&id].may_be_external) {
            self.visit_standard_call(id, list, context)?;
        }
        for (definition, condition) in macros {
            self.expand(id, definition, contents_of(&tokens), condition, context)?;
        }
        Ok(true)
    }

    fn expand(
        &mut self,
        call: NodeId,
        definition: ItemId,
        arguments: &[Token],
        condition: Option<Predicate>,
        context: &mut Context,
    ) -> Result<()> {
        let is_conditional = condition.is_some();
        if self.procedures.get(&self.program, definition).is_some() {
            if is_conditional {
                let name = self.program.index[definition].name;
                self.program.refuse_if_reached(
                    call,
                    format!("the judge's `cfg`s decide whether {name}! is a procedural macro"),
                );
            }
            let waiting = WaitingNode::reserve(call, context, &mut self.text_scopes);
            self.procedures.queue_call(&self.program, waiting, definition, arguments);
        } else if let Some(expansion) =
            expand_by_rules(&mut self.program, call, definition, arguments, condition, context)
        {
            self.visit_expansion(call, expansion, context.clone(), context)?;
        } else if !is_conditional {
            // A definition behind a `cfg` may be for another target, and need not accept these arguments.
            // Any other call stays as it is, and so may need any crate that it or the macro names.
            for token in arguments.iter().chain(&self.program.node(definition).tokens()) {
                self.load_named(token.name(), call, context)?;
            }
        }
        Ok(())
    }

    /// Visits an expansion in the context `inside`, and then makes the macros that it defines
    /// visible in the caller's `context`.
    fn visit_expansion(
        &mut self,
        call: NodeId,
        expansion: Expansion,
        mut inside: Context,
        context: &mut Context,
    ) -> Result<()> {
        let root = expansion.root;
        self.program.calls.entry(call).and_modify(|call| call.expansions.push(expansion));
        inside.depth += 1;
        self.visit_children(root, &mut inside)?;
        context.macros = inside.macros;
        Ok(())
    }

    /// Visits a call of a standard macro or one that the judge has. `list` holds its arguments.
    fn visit_standard_call(
        &mut self,
        call: NodeId,
        list: NodeId,
        context: &mut Context,
    ) -> Result<()> {
        match self.program.calls[&call].standard.unwrap_or_default() {
            "stringify" => keep_spelling(&mut self.program, call),
            "cfg" => settle_query(&mut self.program, call, context),
            "cfg_select" => {
                for (condition, body) in selected_arms(&mut self.program, call, context) {
                    self.expand_to(call, body, condition, context.clone(), context)?;
                }
            }
            "include" => self.include(call, context)?,
            name if has_value(name) => {
                let argument = self.string_argument(call, context)?;
                replace_by_value(&mut self.program, call, name, argument, context);
            }
            _ => {
                let mut inside = parse_arguments(&mut self.program, call, list, context);
                self.visit_children(list, &mut inside)?;
            }
        }
        Ok(())
    }

    fn include(&mut self, call: NodeId, context: &mut Context) -> Result<()> {
        let file =
            self.string_argument(call, context)?.map(|it| context.file.with_file_name("").join(it));
        let Some(file) = file.filter(|file| file.is_file()) else {
            self.program.refuse_if_reached(call, "cannot find the file of this include!");
            return Ok(());
        };
        let mut inside = Context { patience: Patience::UntilCrateIsRead, ..context.clone() };
        inside.enter_file(file, None);
        let (tokens, _) = read_file(&mut self.program, &inside)?;
        self.expand_to(call, tokens, None, inside, context)
    }

    fn expand_to(
        &mut self,
        call: NodeId,
        tokens: Vec<Token>,
        condition: Option<Predicate>,
        inside: Context,
        context: &mut Context,
    ) -> Result<()> {
        self.program.calls.entry(call).and_modify(|call| call.may_be_external = false);
        let root = self.program.attach(call, tokens, condition);
        self.visit_expansion(
            call,
            Expansion { root, rule: None, depends_on_edition: false },
            inside,
            context,
        )
    }

    /// The value of a call's first argument. Its tokens do not count as code afterwards.
    fn string_argument(&mut self, call: NodeId, context: &Context) -> Result<Option<String>> {
        let Some(list) = self.node(call).child(TOKEN_TREE).map(|it| it.id) else { return Ok(None) };
        let written: Vec<NodeId> = self.node(list).children().map(|it| it.id).collect();
        parse_expressions(&mut self.program, list);
        self.visit_children(list, &mut context.clone())?;
        let parsed: Vec<NodeId> = self.node(list).parts().map(|it| it.id).collect();
        let value =
            parsed.first().and_then(|&first| evaluate(&self.program, self.node(first), context));
        parsed.into_iter().for_each(|part| self.program.tree.remove(part));
        self.program.tree.set_children(list, &written);
        Ok(value)
    }

    /// Runs the procedural macros of `krate` that can be resolved by now, and says whether there were any.
    fn run_procedures(&mut self, krate: CrateId) -> Result<bool> {
        let outputs = self.procedures.run(&self.program, krate, self.expander);
        let has_any = !outputs.is_empty();
        outputs.into_iter().try_for_each(|(used, output)| self.visit_output(used, output))?;
        Ok(has_any)
    }

    fn visit_output(&mut self, used: Use, output: Output) -> Result<()> {
        let WaitingNode { mut context, link, .. } = used.waiting.clone();
        match procedural::attach_output(&mut self.program, &mut self.procedures, &used, output) {
            Ok(Some((call, expansion))) => {
                let mut inside =
                    Context { patience: Patience::UntilCrateIsRead, ..context.clone() };
                inside.procedures_deep += 1;
                self.visit_expansion(call, expansion, inside, &mut context)?;
                self.text_scopes.fill(link, context.macros);
            }
            Ok(None) => {}
            Err(failure) => {
                procedural::refuse(&mut self.program, &used, failure);
                // An item under a failed attribute is still read, so that paths can reach it.
                if self.node(used.path).is_in(META) {
                    self.visit_as_plain(used.waiting)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the waiting items of `krate` as plain ones, and says whether there were any. Their
    /// attributes are a derive's helpers, or macros that the judge has.
    fn stop_waiting_for_attributes(&mut self, krate: CrateId) -> Result<bool> {
        let waiting: Vec<WaitingNode> =
            self.procedures.items.extract_if(.., |it| it.context.krate == krate).collect();
        waiting.iter().try_for_each(|waiting| self.visit_as_plain(waiting.clone()))?;
        Ok(!waiting.is_empty())
    }

    fn visit_as_plain(
        &mut self,
        WaitingNode { node, mut context, link }: WaitingNode,
    ) -> Result<()> {
        self.visit_settled(node, &mut context)?;
        self.text_scopes.fill(link, context.macros);
        Ok(())
    }
}
