//! Decides whether a solution has done what its folder expects of it.

use xtask_runner::judging::Verdict;
use xtask_runner::problem::{Expectation, JudgeTable, Points};

use super::results::TestedSolution;
use crate::commands::report::{CaseReport, ProblemReport};
use crate::commands::text_report::format_points;

/// Sets the `surprise` of each solution that has missed its expectation.
pub fn record_surprises(solutions: &mut [TestedSolution], table: &JudgeTable) {
    let mut accepted_totals = Vec::new();
    for tested in solutions.iter() {
        if tested.solution.expectation == Expectation::Accepted
            && let Some(total) = tested.report.total()
        {
            accepted_totals.push(total.earned);
        }
    }
    for tested in solutions {
        let expected = tested.solution.expectation;
        tested.surprise = surprise(expected, &tested.report, table, &accepted_totals);
    }
}

/// Says how a solution has missed its expectation. Where scores have no maximum, the totals of
/// the solutions in `ac/` stand for full marks.
fn surprise(
    expected: Expectation,
    report: &ProblemReport,
    table: &JudgeTable,
    accepted_totals: &[f64],
) -> Option<String> {
    if report.verdict() == Verdict::CompileError {
        return Some("does not compile".to_owned());
    }
    if let Some(case) = report.failures().find(|case| !is_allowed(case, expected, table)) {
        return Some(describe_failure(case));
    }
    let fails_as_expected = report.failures().any(|case| is_expected(case, expected));
    if !fails_as_expected && let Some(case) = report.failures().next() {
        return Some(describe_failure(case));
    }

    if expected == Expectation::Accepted {
        return surprise_of_accepted(report, table);
    }
    let is_rejected_by_score = expected == Expectation::Rejected
        && (partial_total(report).is_some() || is_beaten(report, table, accepted_totals));
    if fails_as_expected || is_rejected_by_score {
        return None;
    }
    Some("passes every case, so the cases are too weak".to_owned())
}

/// A solution in `ac/` that fails no case must still have been judged, and have full marks.
fn surprise_of_accepted(report: &ProblemReport, table: &JudgeTable) -> Option<String> {
    if report.count(Verdict::Accepted) == 0 {
        return Some("only ran, since nothing judges its output".to_owned());
    }
    if table.partial_ac {
        return None;
    }
    let total = partial_total(report)?;
    Some(format!("scores only {}", format_points(total)))
}

/// The folder whose solutions are meant to get this verdict.
fn folder_of(verdict: Verdict) -> Option<Expectation> {
    match verdict {
        Verdict::WrongAnswer => Some(Expectation::WrongAnswer),
        Verdict::TimeLimit => Some(Expectation::TimeLimit),
        Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => {
            Some(Expectation::RuntimeError)
        }
        _ => None,
    }
}

fn is_expected(failure: &CaseReport, expected: Expectation) -> bool {
    let Some(folder) = folder_of(failure.ruling.verdict) else {
        return false;
    };
    folder == expected || expected == Expectation::Rejected
}

/// With `lenient-solutions`, a solution may also fail in a milder way than expected. From mild to
/// grave, the order is WA, TLE, RE.
fn is_allowed(failure: &CaseReport, expected: Expectation, table: &JudgeTable) -> bool {
    let is_milder = folder_of(failure.ruling.verdict).is_some_and(|folder| folder < expected);
    is_expected(failure, expected) || (table.lenient_solutions && is_milder)
}

fn describe_failure(case: &CaseReport) -> String {
    format!("gets {} on {}: {}", case.ruling.verdict.code(), case.name, case.detail())
}

/// The solution's total, if there is a maximum and the total is below it.
fn partial_total(report: &ProblemReport) -> Option<Points> {
    let total = report.total()?;
    let maximum = total.most?;
    if total.earned < maximum { Some(total) } else { None }
}

/// Whether any of `other_totals` is better than the solution's total.
fn is_beaten(report: &ProblemReport, table: &JudgeTable, other_totals: &[f64]) -> bool {
    let Some(total) = report.total() else {
        return false;
    };
    if table.scoring.minimises() {
        other_totals.iter().any(|&other| other < total.earned)
    } else {
        other_totals.iter().any(|&other| other > total.earned)
    }
}

#[cfg(test)]
mod tests {
    use xtask_runner::problem::ScoringScheme;

    use super::*;

    fn surprise_of(
        expected: Expectation,
        verdicts: &[Verdict],
        table: &JudgeTable,
    ) -> Option<String> {
        let cases = verdicts.iter().map(|verdict| CaseReport::new("big", verdict.because("why")));
        let report = ProblemReport::tested("solution", cases.collect(), &ScoringScheme::default());
        surprise(expected, &report, table, &[])
    }

    #[test]
    fn a_wrong_solution_must_fail_somewhere() {
        let table = JudgeTable::default();
        assert_eq!(surprise_of(Expectation::WrongAnswer, &[Verdict::WrongAnswer], &table), None);
        assert_eq!(
            surprise_of(Expectation::WrongAnswer, &[Verdict::Accepted], &table).unwrap(),
            "passes every case, so the cases are too weak"
        );
    }

    #[test]
    fn leniency_allows_a_milder_failure_only_beside_the_expected_one() {
        let both = [Verdict::WrongAnswer, Verdict::TimeLimit];
        let unexpected = Some("gets WA on big: why".to_owned());
        let mut table = JudgeTable::default();
        assert_eq!(surprise_of(Expectation::TimeLimit, &both, &table), unexpected);

        table.lenient_solutions = true;
        assert_eq!(surprise_of(Expectation::TimeLimit, &both, &table), None);
        assert_eq!(surprise_of(Expectation::TimeLimit, &both[..1], &table), unexpected);
    }
}
