//! The part of the walk that goes through macro calls.
//!
//! A call whose macro is not defined earlier in the text has to wait, since an import further down,
//! or one that another call expands to, may give its name a meaning.

use anyhow::Result;

use super::state::{Loader, WaitingCall};
use crate::expand::arguments::{parse_arguments, parse_expressions};
use crate::expand::builtin::{keep_spelling, selected_arms, settle_query};
use crate::expand::calls::{Callee, expand_by_rules, position_of, resolve_call};
use crate::expand::context::{Context, LookupMode};
use crate::expand::modules::read_file;
use crate::expand::predicate::Predicate;
use crate::expand::procedural::WaitingNode;
use crate::expand::program::Expansion;
use crate::expand::text_scopes::TextScope;
use crate::expand::values::{evaluate, has_value, replace_by_value};
use crate::syntax::*;

impl Loader<'_> {
    pub fn visit_call(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        self.visit_children(id, context)?;
        if self.try_call(id, context)? {
            return Ok(());
        }

        let mut waiting = WaitingCall { id, context: context.clone(), reservation: None };
        let may_define_macros = position_of(self.node(id)).is_list();
        if may_define_macros {
            waiting.reservation = Some(self.text_scopes.reserve(&mut context.macros));
        }
        self.waiting_calls.push(waiting);
        Ok(())
    }

    /// Expands the call or reads its arguments. Returns `false` if it has to wait instead.
    pub fn try_call(&mut self, id: NodeId, context: &mut Context) -> Result<bool> {
        let Some(path) = self.node(id).child(PATH).map(Path::of) else { return Ok(true) };
        let program = &mut self.program;
        let resolved =
            resolve_call(program, &self.text_scopes, &self.procedures, id, &path, context);
        let Some(callees) = resolved else { return Ok(false) };

        // The tokens are taken first, since reading the arguments as code changes them.
        let list = self.node(id).child(TOKEN_TREE);
        let tokens = list.map(Node::tokens).unwrap_or_default();
        if let Some(list) = list
            && self.program.calls[&id].may_be_external
        {
            self.visit_external_call(id, list.id, context)?;
        }

        let arguments = contents_of(&tokens);
        for callee in callees {
            if self.procedures.get(&self.program, callee.definition).is_some() {
                self.queue_procedural_call(id, callee, arguments, context);
            } else {
                self.expand_declarative_call(id, callee, arguments, context)?;
            }
        }
        Ok(true)
    }

    fn queue_procedural_call(
        &mut self,
        call: NodeId,
        callee: Callee,
        arguments: &[Token],
        context: &mut Context,
    ) {
        if callee.condition.is_some() {
            let name = self.program.index[callee.definition].name;
            let reason = format!(
                "the judge's `cfg`s decide whether {name}! is a procedural macro; import it without a `cfg`"
            );
            self.program.refuse_if_reached(call, reason);
        }
        let waiting = WaitingNode::reserve(call, context, &mut self.text_scopes);
        self.procedures.queue_call(&self.program, waiting, callee.definition, arguments);
    }

    /// Expands a call of a `macro_rules!` macro.
    fn expand_declarative_call(
        &mut self,
        call: NodeId,
        callee: Callee,
        arguments: &[Token],
        context: &mut Context,
    ) -> Result<()> {
        let definition = callee.definition;
        let is_conditional = callee.condition.is_some();
        if let Some(expansion) =
            expand_by_rules(&mut self.program, call, callee, arguments, context)
        {
            context.macros = self.visit_expansion(call, expansion, context.clone())?;
            return Ok(());
        }

        // A definition behind a `cfg` may be for another target, and need not take these arguments.
        if is_conditional {
            return Ok(());
        }
        // The call stays as it is, and so may need any crate that it or the macro names.
        let rules = self.program.node(definition).tokens();
        for token in arguments.iter().chain(&rules) {
            self.load_dependency(token.name(), call, context)?;
        }
        Ok(())
    }

    /// Records an expansion of `call`, and visits it in the context `inside`. Returns the macros
    /// that are in scope after it.
    pub fn visit_expansion(
        &mut self,
        call: NodeId,
        expansion: Expansion,
        mut inside: Context,
    ) -> Result<TextScope> {
        let root = expansion.root;
        if let Some(call) = self.program.calls.get_mut(&call) {
            call.expansions.push(expansion);
        }
        inside.depth += 1;
        self.visit_children(root, &mut inside)?;
        Ok(inside.macros)
    }

    /// Visits a call of a standard macro or one that the judge has. `list` holds its arguments.
    fn visit_external_call(
        &mut self,
        call: NodeId,
        list: NodeId,
        context: &mut Context,
    ) -> Result<()> {
        match self.program.calls[&call].standard.unwrap_or_default() {
            "stringify" => keep_spelling(&mut self.program, call),
            "cfg" => settle_query(&mut self.program, call, context),
            "cfg_select" => {
                for arm in selected_arms(&mut self.program, call, context) {
                    let inside = context.clone();
                    context.macros = self.expand_builtin(call, arm.body, arm.condition, inside)?;
                }
            }
            "include" => self.include(call, list, context)?,
            name if has_value(name) => {
                let argument = self.evaluate_first_argument(list, context)?;
                replace_by_value(&mut self.program, call, name, argument, context);
            }
            _ => {
                let mut inside = parse_arguments(&mut self.program, call, list, context);
                self.visit_children(list, &mut inside)?;
            }
        }
        Ok(())
    }

    /// Expands a call of `include!` to the tokens of its file.
    fn include(&mut self, call: NodeId, list: NodeId, context: &mut Context) -> Result<()> {
        let path = self.evaluate_first_argument(list, context)?;
        let file = path.map(|path| context.included_file(&path));
        let Some(file) = file.filter(|file| file.is_file()) else {
            self.program.refuse_if_reached(call, "cannot find the file of this include!");
            return Ok(());
        };

        let mut inside = context.clone();
        inside.lookup_mode = LookupMode::TextOnly;
        inside.enter_file(file, None);
        let tokens = read_file(&mut self.program, &inside)?.tokens;
        context.macros = self.expand_builtin(call, tokens, None, inside)?;
        Ok(())
    }

    /// Makes `tokens` an expansion of a built-in macro's call, and does `visit_expansion`.
    fn expand_builtin(
        &mut self,
        call: NodeId,
        tokens: Vec<Token>,
        condition: Option<Predicate>,
        inside: Context,
    ) -> Result<TextScope> {
        if let Some(call) = self.program.calls.get_mut(&call) {
            call.may_be_external = false;
        }
        let root = self.program.attach_expansion(call, tokens, condition);
        self.visit_expansion(call, Expansion::without_rule(root), inside)
    }

    /// The value of the first argument in `list`. The arguments are parsed and expanded only to
    /// find it, and are plain tokens again afterwards.
    fn evaluate_first_argument(
        &mut self,
        list: NodeId,
        context: &Context,
    ) -> Result<Option<String>> {
        let leaves: Vec<NodeId> = self.node(list).children().map(|leaf| leaf.id).collect();
        parse_expressions(&mut self.program, list);
        self.visit_children(list, &mut context.clone())?;

        let arguments: Vec<NodeId> = self.node(list).parts().map(|part| part.id).collect();
        let first = arguments.first().map(|&first| self.node(first));
        let value = first.and_then(|first| evaluate(&self.program, first, context));

        for argument in arguments {
            self.program.tree.remove(argument);
        }
        self.program.tree.set_children(list, &leaves);
        Ok(value)
    }
}
