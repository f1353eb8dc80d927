//! Asks a SAT solver whether there is a Hamiltonian cycle.
//!
//! Each arc is a variable, and each vertex has exactly one arc out and one arc in. A model is then a
//! set of cycles. If there are several, clauses are added by which some arc leaves each of them and
//! some arc enters it, and the solver tries again (Soh and others, "Incremental SAT-based method
//! with native Boolean cardinality handling for the Hamiltonian cycle problem", 2014).

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::cover::Cover;
use super::reduced::{Question, Reduced, Successors};
use super::stop::{GaveUp, Stop};
use crate::{Digraph, words};

/// Up to this many literals, "at most one" is a clause for each pair.
const MAX_PAIRWISE: usize = 6;

/// The far end of an arc, and the literal that is true if the cycle has that arc.
#[derive(Clone, Copy, Debug)]
struct Link {
    vertex: usize,
    literal: Lit,
}

/// A solver that holds the clauses of one graph. Its vertices are those of the original graph.
pub(super) struct Sat {
    solver: Solver<Interrupt>,
    /// The arcs out of each vertex, in the order of their far ends.
    outgoing: Vec<Vec<Link>>,
    /// The arcs into each vertex.
    incoming: Vec<Vec<Link>>,
}

/// The solver calls this now and then to ask whether it should go on.
#[derive(Debug)]
struct Interrupt {
    stop: Option<Stop>,
}

impl Callbacks for Interrupt {
    fn stop(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.check().is_err())
    }
}

impl Sat {
    /// Each later question must be about `settled`, or about fewer of its arcs.
    pub(super) fn new(settled: &Reduced) -> Self {
        let graph = settled.original_arcs();
        let mut sat = Self {
            solver: Solver::new(SolverOpts::default(), Interrupt { stop: None }),
            outgoing: vec![Vec::new(); graph.vertex_count()],
            incoming: vec![Vec::new(); graph.vertex_count()],
        };
        for (from, to) in graph.arcs() {
            let literal = sat.new_literal();
            sat.outgoing[from].push(Link { vertex: to, literal });
            sat.incoming[to].push(Link { vertex: from, literal });
        }
        for vertex in 0..graph.vertex_count() {
            sat.require_exactly_one(literals(&sat.outgoing[vertex]));
            sat.require_exactly_one(literals(&sat.incoming[vertex]));
        }

        // Cycles of two are so common that they are ruled out from the start.
        if graph.vertex_count() > 2 {
            for (from, to) in graph.arcs() {
                if from < to && graph.has_arc(to, from) {
                    sat.require_any(vec![!sat.literal(from, to), !sat.literal(to, from)]);
                }
            }
        }
        sat
    }

    /// Finds a cycle that answers `question`, or returns `None` if there is none.
    pub(super) fn any_cycle(
        &mut self,
        question: &Question,
        stop: &Stop,
    ) -> Result<Option<Successors>, GaveUp> {
        self.solver.cb_mut().stop = Some(stop.clone());
        self.keep_only(&question.settled.original_arcs());

        // The arc in question is only assumed, so all that the solver learns holds later too.
        let mut assumptions = Vec::new();
        if let Some((from, to)) = question.original_arc() {
            assumptions.push(self.literal(from, to));
        }
        loop {
            stop.check()?;
            let result = self.solver.solve_limited(&assumptions);
            if result == lbool::FALSE {
                return Ok(None);
            }
            if result == lbool::UNDEF {
                return Err(GaveUp);
            }
            let cover = self.model();
            let cycles = cover.cycles();
            if cycles.len() == 1 {
                return Ok(Some(cover.next));
            }
            for cycle in &cycles {
                self.require_crossings(cycle);
            }
        }
    }

    /// Rules out for good the arcs that `graph` lacks.
    fn keep_only(&mut self, graph: &Digraph) {
        let mut dropped = Vec::new();
        for (from, links) in self.outgoing.iter_mut().enumerate() {
            dropped.extend(links.iter().filter(|link| !graph.has_arc(from, link.vertex)).copied());
            links.retain(|link| graph.has_arc(from, link.vertex));
        }
        for (to, links) in self.incoming.iter_mut().enumerate() {
            links.retain(|link| graph.has_arc(link.vertex, to));
        }
        for link in dropped {
            self.require_any(vec![!link.literal]);
        }
    }

    /// The cover that the solver has just found.
    fn model(&self) -> Cover {
        let is_taken = |link: &&Link| self.solver.value_lit(link.literal) == lbool::TRUE;
        let taken = self.outgoing.iter().flatten().filter(is_taken);
        Cover { next: taken.map(|link| link.vertex).collect() }
    }

    /// Requires an arc out of `group` and an arc into it.
    fn require_crossings(&mut self, group: &[usize]) {
        let inside = words::set_of(self.outgoing.len(), group);
        self.require_any(crossing_literals(&self.outgoing, group, &inside));
        self.require_any(crossing_literals(&self.incoming, group, &inside));
    }

    fn require_exactly_one(&mut self, mut literals: Vec<Lit>) {
        self.require_any(literals.clone());
        // A new literal stands for three of the old, which keeps the number of clauses linear.
        while literals.len() > MAX_PAIRWISE {
            let any_of_three = self.new_literal();
            let mut group = literals.split_off(literals.len() - 3);
            group.push(!any_of_three);
            self.forbid_each_pair(&group);
            self.require_any(group);
            literals.insert(0, any_of_three);
        }
        self.forbid_each_pair(&literals);
    }

    fn forbid_each_pair(&mut self, literals: &[Lit]) {
        for (index, &first) in literals.iter().enumerate() {
            for &second in &literals[..index] {
                self.require_any(vec![!first, !second]);
            }
        }
    }

    fn require_any(&mut self, mut clause: Vec<Lit>) {
        // If this leaves no model, the next search says so.
        self.solver.add_clause_reuse(&mut clause);
    }

    fn new_literal(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// The literal of the arc `from → to`, which must be there.
    fn literal(&self, from: usize, to: usize) -> Lit {
        let links = &self.outgoing[from];
        links[links.partition_point(|link| link.vertex < to)].literal
    }
}

fn literals(links: &[Link]) -> Vec<Lit> {
    links.iter().map(|link| link.literal).collect()
}

/// The literals of those `links` of `group` whose far end is not `inside` it.
fn crossing_literals(links: &[Vec<Link>], group: &[usize], inside: &[u64]) -> Vec<Lit> {
    let mut literals = Vec::new();
    for &vertex in group {
        for link in &links[vertex] {
            if !words::contains(inside, link.vertex) {
                literals.push(link.literal);
            }
        }
    }
    literals
}
