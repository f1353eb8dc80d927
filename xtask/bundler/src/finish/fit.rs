//! Shrinks the file as far as `--minify` or the size limit demands.

use anyhow::{Result, bail};

use super::{explain, refusals};
use crate::emit::{self, Allowed, Layout, Minified, Plan, Printed};
use crate::refine::{self, Decisions, Prober};
use crate::request::Request;
use crate::syntax::Edits;

pub struct Fitter<'a> {
    request: &'a Request<'a>,
    prober: &'a Prober<'a>,
    pub layout: Layout<'a>,
    /// How the last plan has to be printed.
    pub minified: Minified,
    has_removed_impls: bool,
}

impl<'a> Fitter<'a> {
    pub fn new(request: &'a Request<'a>, prober: &'a Prober<'a>) -> Self {
        let Request { name, settings, .. } = request;
        let layout = Layout { name, settings, linker: prober.linker, allowed: Allowed::default() };
        Self { request, prober, layout, minified: Minified::Nothing, has_removed_impls: false }
    }

    fn limit(&self) -> usize {
        self.request.settings.size_limit.unwrap_or(usize::MAX)
    }

    fn size(&self, plan: &Plan, minified: Minified) -> usize {
        self.request.settings.size_of(&self.layout.render(plan, minified).text)
    }

    pub fn render(&self, plan: &Plan) -> Printed {
        self.layout.render(plan, self.minified)
    }

    /// Plans the most readable file that fits. If none does, it plans the smallest.
    pub fn fit(&mut self, decisions: &mut Decisions) -> Result<Plan> {
        let before = decisions.choices.clone();
        let plan = self.plan(decisions)?;
        self.minified = self.least_minifying(&plan);
        if self.minified < Minified::Libraries || self.has_removed_impls {
            return Ok(plan);
        }

        self.request.observer.step("removing unused impls");
        self.has_removed_impls = true;
        let with_impls = std::mem::replace(&mut decisions.choices, before);
        decisions.choices.calls.clone_from(&with_impls.calls);
        refine::remove_unused_impls(self.prober, decisions)?;
        let smaller = self.plan(decisions)?;
        // A macro call that has lost an impl is printed as its expansion, which may be much longer.
        if self.size(&smaller, self.minified) > self.size(&plan, self.minified) {
            decisions.choices = with_impls;
            return self.plan(decisions);
        }
        self.minified = self.least_minifying(&smaller);
        Ok(smaller)
    }

    fn least_minifying(&self, plan: &Plan) -> Minified {
        let settings = self.request.settings;
        if settings.minify {
            return Minified::Everything;
        }
        for minified in [Minified::Nothing, Minified::Indentation, Minified::Libraries] {
            if settings.size_limit.is_none_or(|limit| self.size(plan, minified) <= limit) {
                return minified;
            }
        }
        Minified::Everything
    }

    fn plan(&self, decisions: &mut Decisions) -> Result<Plan> {
        let graph = self.prober.graph;
        let mut live = refine::learn_calls(self.prober, decisions)?;
        // Once impls have been removed, nothing may be added that needs one of them.
        let adopted =
            if self.has_removed_impls { Vec::new() } else { emit::adoptable(graph, &live) };
        if !adopted.is_empty() {
            decisions.choices.pinned.extend(adopted);
            live = refine::learn_calls(self.prober, decisions)?;
        }
        let rewritings = refine::rewritings(self.prober.linker, decisions, &live);
        let edits = decisions.syntax_edits(graph, &live, &rewritings);
        Ok(Plan::shortest(self.prober.linker, &live, decisions.edition, &edits))
    }

    pub fn ensure_it_fits(&self, file: &Printed) -> Result<()> {
        let settings = self.request.settings;
        if settings.size_of(&file.text) > self.limit() {
            bail!(explain::too_large(file, settings, self.prober.graph));
        }
        Ok(())
    }

    /// Lets a file pass that is so close to the limit that dropping unused imports could be enough.
    pub fn ensure_it_nearly_fits(&self, file: &Printed) -> Result<()> {
        let excess = self.request.settings.size_of(&file.text).saturating_sub(self.limit());
        if excess > self.limit() / 4 + 1000 { self.ensure_it_fits(file) } else { Ok(()) }
    }

    /// Refuses at once a program whose least bundle is far over the limit, since rustc would take long
    /// over the rest.
    pub fn refuse_if_far_too_large(&self, decisions: &Decisions) -> Result<()> {
        let (graph, limit) = (self.prober.graph, self.limit());
        let (mut tokens, live) = (0, decisions.live(graph));
        for id in graph.items(&live) {
            graph.program.walk_own(id, &mut |it| tokens += it.token().iter().len());
        }
        // Below this, asking rustc is quick, and gives the exact size.
        if tokens <= limit.max(20_000) {
            return Ok(());
        }
        self.request.observer.step("compiling the original");
        let least = refine::least_live(self.prober, decisions);
        if refusals::ensure_plain_rust(graph, &least).is_err() {
            // Only the walk from `main` can tell where the user's code leads there.
            refusals::ensure_plain_rust(graph, &live)?;
        }
        let plan = Plan::shortest(self.prober.linker, &least, decisions.edition, &Edits::default());
        let file = self.layout.render(&plan, Minified::Everything);
        let settings = self.request.settings;
        if settings.size_of(&file.text) > limit + limit / 2 {
            bail!("at least {}", explain::too_large(&file, settings, graph));
        }
        Ok(())
    }
}
