//! A problem: one binary, with its judge table, its cases and its helpers.

mod archive_advice;
pub mod archive_layout;
pub mod case_files;
mod case_lookup;
mod case_sources;
mod cases;
mod catalog;
mod compete;
pub mod contest;
mod folder;
mod foreign;
mod groups;
mod helpers;
mod language;
mod letter;
mod levels;
mod library_checker;
mod listing;
mod loaded;
mod lookup;
mod lookup_errors;
mod marks;
mod max_score;
mod new_case;
mod owners;
mod problem_id;
mod reference_answers;
mod role;
mod solutions;
mod suggestions;
mod suite;
pub mod table;
pub mod templates;
mod toml_file;
mod unclaimed_cases;
pub mod unedited_helpers;
mod unjudged_marks;
mod warning;
pub mod yaml;

pub use self::case_files::Part;
pub use self::case_lookup::{case_matches, find_case};
pub use self::cases::{Case, Recipe, Scope, Source};
pub use self::catalog::{Catalog, list};
pub use self::foreign::{Foreign, ProgramKind, SCORERS, TESTER};
pub use self::groups::{CaseResult, GroupScore, Points, Scores, ScoringScheme};
pub use self::helpers::Helper;
pub use self::language::{Language, is_header, is_included};
pub use self::letter::has_letter;
pub use self::library_checker::LibraryProblem;
pub use self::listing::Listing;
pub use self::loaded::{Problem, lacks_interactor};
pub use self::lookup::{Found, is_path};
pub use self::max_score::MaxScore;
pub use self::new_case::{free_case_name, store_case, store_stress_case};
pub use self::reference_answers::ReferenceAnswers;
pub use self::role::Role;
pub use self::solutions::{Expectation, Solution};
pub use self::suite::Suite;
pub use self::table::{
    Compare, Comparison, CppStandard, Group, JudgeTable, Layer, Objective, Preview, Protocol,
    Scoring, ShellChecker,
};
pub use self::warning::Warning;
