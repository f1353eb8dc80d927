//! Shrinks the file as far as `--minify` or the size limit demands.

use std::mem;

use anyhow::{Result, bail};

use super::{refusals, too_large};
use crate::emit::{self, AllowedLints, Layout, Minified, Plan, Printed};
use crate::reach::Live;
use crate::refine::{self, Context, Decisions, Prober};
use crate::request::{Request, Settings};
use crate::syntax::Edits;

/// Up to this many live tokens, asking rustc is quick, and gives the exact size.
const MAX_TOKENS_WITHOUT_ESTIMATE: usize = 20_000;

pub struct Fitter<'a> {
    context: Context<'a>,
    request: &'a Request<'a>,
    prober: &'a Prober<'a>,
    pub layout: Layout<'a>,
    /// How the last plan has to be printed.
    pub minified: Minified,
    /// Unused impls are removed at most once, and later rounds only put some back.
    has_removed_impls: bool,
}

impl<'a> Fitter<'a> {
    pub fn new(request: &'a Request<'a>, prober: &'a Prober<'a>) -> Self {
        let context = prober.context;
        let layout = Layout {
            name: request.name,
            settings: request.settings,
            linker: context.linker,
            allowed: AllowedLints::default(),
        };
        Self {
            context,
            request,
            prober,
            layout,
            minified: Minified::Nothing,
            has_removed_impls: false,
        }
    }

    pub fn render(&self, plan: &Plan) -> Printed {
        self.layout.render(plan, self.minified)
    }

    /// Plans the most readable file that fits. If none does, it plans the smallest.
    pub fn fit(&mut self, decisions: &mut Decisions) -> Result<Plan> {
        let before_planning = decisions.choices.clone();
        let plan = self.plan(decisions)?;
        self.minified = self.least_minifying(&plan);
        if self.minified < Minified::Libraries || self.has_removed_impls {
            return Ok(plan);
        }

        self.request.observer.step("removing unused impls");
        self.has_removed_impls = true;
        // Start again without the items that `plan` has pinned, but keep the calls that it has
        // learnt.
        let with_all_impls = mem::replace(&mut decisions.choices, before_planning);
        decisions.choices.calls.clone_from(&with_all_impls.calls);
        refine::remove_unused_impls(self.prober, decisions)?;
        let pruned = self.plan(decisions)?;

        // A macro call that has lost an impl is printed as its expansion, which may be much longer.
        if self.size_as(&pruned, self.minified) > self.size_as(&plan, self.minified) {
            log::debug!("keeping the unused impls, because the file is larger without them");
            decisions.choices = with_all_impls;
            return self.plan(decisions);
        }
        self.minified = self.least_minifying(&pruned);
        Ok(pruned)
    }

    /// Plans the file as `decisions` stand.
    fn plan(&self, decisions: &mut Decisions) -> Result<Plan> {
        let Context { graph, linker, .. } = self.context;
        let mut live = refine::learn_calls(self.prober, decisions)?;

        // Once impls have been removed, nothing may be added that needs one of them.
        if !self.has_removed_impls {
            let adoptable = emit::adoptable(graph, &live);
            if !adoptable.is_empty() {
                decisions.choices.pinned.extend(adoptable);
                live = refine::learn_calls(self.prober, decisions)?;
            }
        }

        let rewritings = refine::rewritings(&self.context, decisions, &live);
        let edits = decisions.syntax_edits(graph, &live, &rewritings);
        Ok(Plan::shortest(linker, &live, decisions.edition, &edits))
    }

    fn least_minifying(&self, plan: &Plan) -> Minified {
        if self.settings().minify {
            return Minified::Everything;
        }
        let Some(limit) = self.settings().size_limit else { return Minified::Nothing };
        for minified in [Minified::Nothing, Minified::Indentation, Minified::Libraries] {
            if self.size_as(plan, minified) <= limit {
                return minified;
            }
        }
        Minified::Everything
    }

    pub fn ensure_fits(&self, file: &Printed) -> Result<()> {
        if self.size_of(file) > self.limit() {
            bail!(too_large::message(&self.context, file, self.settings()));
        }
        Ok(())
    }

    /// Lets a file pass that is so close to the limit that dropping unused imports could be enough.
    pub fn ensure_nearly_fits(&self, file: &Printed) -> Result<()> {
        let excess = self.size_of(file).saturating_sub(self.limit());
        let tolerance = self.limit() / 4 + 1000;
        if excess <= tolerance {
            return Ok(());
        }
        self.ensure_fits(file)
    }

    /// Refuses at once a program whose least bundle is far over the limit, since rustc would take
    /// long over the rest.
    pub fn refuse_if_far_too_large(&self, decisions: &Decisions) -> Result<()> {
        let context = &self.context;
        let limit = self.limit();
        let live = decisions.live(context.graph);
        if self.count_tokens(&live) <= limit.max(MAX_TOKENS_WITHOUT_ESTIMATE) {
            return Ok(());
        }

        self.request.observer.step("compiling the original");
        let least = refine::least_live(self.prober, decisions);
        if refusals::ensure_plain_rust(context, &least).is_err() {
            // Only the walk from `main` can tell where the user's code leads to what is refused.
            refusals::ensure_plain_rust(context, &live)?;
        }

        let plan = Plan::shortest(context.linker, &least, decisions.edition, &Edits::default());
        let file = self.layout.render(&plan, Minified::Everything);
        if self.size_of(&file) > limit + limit / 2 {
            bail!("at least {}", too_large::message(context, &file, self.settings()));
        }
        Ok(())
    }

    fn count_tokens(&self, live: &Live) -> usize {
        let mut count = 0;
        for id in self.context.graph.items(live) {
            self.context.program.walk_own(id, &mut |node| {
                if node.token().is_some() {
                    count += 1;
                }
            });
        }
        count
    }

    fn settings(&self) -> &'a Settings {
        self.request.settings
    }

    fn limit(&self) -> usize {
        self.settings().size_limit.unwrap_or(usize::MAX)
    }

    fn size_of(&self, file: &Printed) -> usize {
        self.settings().size_of(&file.text)
    }

    fn size_as(&self, plan: &Plan, minified: Minified) -> usize {
        self.size_of(&self.layout.render(plan, minified))
    }
}
