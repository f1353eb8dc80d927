//! Makes drafts, each with more code as it was written, until one is the same program as its
//! source.

use std::path::PathBuf;

use anyhow::{Error, Result};

use super::draft::{Draft, Drafter};
use super::refusals;
use crate::judge::{system, toolchain, warnings};
use crate::refine::{self, Change, Context, Fault};
use crate::report::{Bundle, Crates};
use crate::syntax::NodeId;

/// How one attempt at the bundle has ended.
#[derive(Debug)]
enum Attempt<'a> {
    Succeeded(Box<Bundle>),
    /// The bundler has broken the program, so keeping more code as it was written may help.
    Broken(Breakage<'a>),
    /// The program cannot be bundled, through no fault of the bundler.
    Refused(Error),
}

#[derive(Debug)]
enum Breakage<'a> {
    DoesNotCompile { error: Error, suspects: Vec<NodeId> },
    Differs(Vec<Change<'a>>),
}

impl Breakage<'_> {
    /// The nodes at which the program is broken.
    fn suspects(&self) -> Vec<NodeId> {
        match self {
            Self::DoesNotCompile { suspects, .. } => suspects.clone(),
            Self::Differs(changes) => changes.iter().map(|change| change.node.id).collect(),
        }
    }

    fn into_refusal(self, context: &Context) -> Error {
        match self {
            Self::DoesNotCompile { error, .. } => error,
            Self::Differs(changes) => refusals::for_changes(context.program, &changes),
        }
    }
}

pub fn finish(mut drafter: Drafter) -> Result<Bundle> {
    if drafter.request.compares {
        cover_blind_spots(&mut drafter)?;
    }
    match attempt(&mut drafter) {
        Attempt::Succeeded(bundle) => Ok(*bundle),
        Attempt::Broken(breakage) => retry_with_more_as_written(&mut drafter, breakage),
        Attempt::Refused(error) => Err(error),
    }
}

/// Deals with the changes of meaning that the comparison would not see.
fn cover_blind_spots(drafter: &mut Drafter) -> Result<()> {
    let Drafter { context, request, prober, decisions, .. } = drafter;
    let live = decisions.live(context.graph);
    refine::ensure_no_location_is_read(prober, decisions, &live)?;
    refine::settle_unseen_sites(prober, decisions, &live, request.settings)
}

/// Goes on after a first attempt that the bundler broke. If no later one succeeds, the program is
/// refused.
fn retry_with_more_as_written<'a>(
    drafter: &mut Drafter<'a>,
    first: Breakage<'a>,
) -> Result<Bundle> {
    let context = drafter.context;
    let mut suspects = first.suspects();
    let first_suspect = suspects.first().copied();
    let mut to_report = first;

    while let Some(kept) = refine::keep_more_as_written(&context, &mut drafter.decisions, &suspects)
    {
        log::debug!("the draft is broken, so the next one keeps {kept} as written");
        match attempt(drafter) {
            Attempt::Succeeded(mut bundle) => {
                bundle.notes.push(note_on_kept_code(&context, first_suspect, kept));
                return Ok(*bundle);
            }
            Attempt::Broken(next) => {
                suspects = next.suspects();
                // A difference in a file that compiles tells more than an error does.
                if matches!(to_report, Breakage::DoesNotCompile { .. })
                    && matches!(next, Breakage::Differs(_))
                {
                    to_report = next;
                }
            }
            Attempt::Refused(_) => break,
        }
    }
    Err(to_report.into_refusal(&context))
}

fn note_on_kept_code(context: &Context, suspect: Option<NodeId>, kept: &str) -> String {
    let node = match suspect {
        Some(suspect) => context.node(suspect),
        None => context.program.node(context.graph.main()),
    };
    let place = context.program.sources.place(node.first_token().origin);
    format!("{place}: the bundler could not shorten this correctly, and kept {kept} as written")
}

fn attempt<'a>(drafter: &mut Drafter<'a>) -> Attempt<'a> {
    match make_bundle(drafter) {
        Ok((bundle, changes)) if changes.is_empty() => Attempt::Succeeded(Box::new(bundle)),
        Ok((_, changes)) => Attempt::Broken(Breakage::Differs(changes)),
        Err(error) => {
            match error.downcast_ref::<Fault>().and_then(|fault| fault.suspects.clone()) {
                Some(suspects) => Attempt::Broken(Breakage::DoesNotCompile { error, suspects }),
                None => Attempt::Refused(error),
            }
        }
    }
}

/// Makes a draft, and holds it to what the judge has. Returns it as a bundle, with the places where
/// it still differs from the original.
fn make_bundle<'a>(drafter: &mut Drafter<'a>) -> Result<(Bundle, Vec<Change<'a>>)> {
    let draft = drafter.draft()?;
    ensure_judges_system_takes(&draft, drafter)?;

    let Draft { plan, file, executable, changes, age_warnings } = draft;
    let context = &drafter.context;
    let on_judge = refusals::ensure_plain_rust(context, &plan.live)?;
    let inlined = context.inlined_crates(&plan.live);

    let mut warnings = Vec::new();
    if let Some(judge) = &drafter.request.settings.judge
        && !toolchain::has_edition(judge, plan.edition)
    {
        let release = judge.release();
        warnings.push(format!(
            "{} has rustc {release}, which lacks edition 2024; \
             choose an older one with `--edition` or the key `edition`",
            judge.name
        ));
    }
    warnings.extend(warnings::split_types(context.project, &on_judge, &inlined));
    warnings.extend(warnings::newer_than_judges(context.project, &on_judge));
    warnings.extend(age_warnings);

    let bundle = Bundle {
        source: file.text,
        executable,
        edition: plan.edition,
        minified: drafter.fitter.minified,
        rustc: drafter.compilers.release()?.to_owned(),
        crates: Crates::new(context.project, &on_judge, &inlined),
        warnings,
        notes: Vec::new(),
        files: files_read(context),
    };
    Ok((bundle, changes))
}

/// Refuses a draft that would not compile on the judge's operating system.
fn ensure_judges_system_takes(draft: &Draft, drafter: &Drafter) -> Result<()> {
    let Drafter { context, request, prober, decisions, .. } = drafter;
    let settings = request.settings;
    system::ensure_names_exist(settings, context.graph, &draft.plan.live)?;

    if settings.system.is_some() && system::may_ask_about_system(&draft.file.text) {
        let printed = refine::print_expanded(prober, decisions, &draft.plan.live);
        let rustc = prober.rustc_for(decisions.edition);
        system::ensure_compiles(settings, context.graph, &printed, &rustc)?;
    }
    Ok(())
}

fn files_read(context: &Context) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = context.program.sources.paths().map(PathBuf::from).collect();
    files.extend(context.program.included.iter().cloned());
    files
}
