//! Reads the layers of a problem's judge table, and puts them in order.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Package, Target};
use serde::Deserialize;
use serde_json::Value;
use xtask_support::text;

use super::compete::{self, TestSuite};
use super::table::{JudgeTable, Layer};
use crate::workspace::{RawTable, Workspace, folder_of, judge_table, main_binary};

/// A package's judge table, which may hold one for each of its binaries.
#[derive(Debug, Deserialize)]
struct PackageTable {
    bin: Option<Value>,
    #[serde(flatten)]
    own: RawTable,
}

/// The judge table of `binary`.
///
/// Each of these overrides the one before it: the workspace's table, a suite of cargo-compete's,
/// the keys of a verification mark, the package's table, and the binary's.
pub(super) fn table_of(
    workspace: &Workspace,
    package: &Package,
    binary: &Target,
    suite: Option<&TestSuite>,
    marks: &Layer,
) -> Result<JudgeTable> {
    let mut table =
        workspace_table(workspace, suite).with_context(|| describe_table_in(workspace.root()))?;
    if let Some(suite) = suite {
        table = suite.apply_to(&table)?;
    }
    if !marks.is_empty() {
        table = table.overridden_by(marks)?;
    }
    apply_package(&table, package, binary, marks)
        .with_context(|| describe_table_in(folder_of(package)))
}

fn describe_table_in(folder: &Path) -> String {
    format!("the judge table in {}", text::display_path(&folder.join("Cargo.toml")))
}

fn workspace_table(workspace: &Workspace, suite: Option<&TestSuite>) -> Result<JudgeTable> {
    let written = judge_table(&workspace.metadata.workspace_metadata);
    ensure!(written.is_none_or(Value::is_object), "expected a table");
    let mut layer = read_layer(&workspace.settings.inherited, workspace.root())?;
    if suite.is_some() && layer.memory_limit_mib.is_none() {
        layer.memory_limit_mib = NonZeroU32::new(compete::MEMORY_LIMIT_MIB);
    }
    JudgeTable::of(layer)
}

/// `table`, overridden by the package's keys and then by those under `bin.<binary>`.
fn apply_package(
    table: &JudgeTable,
    package: &Package,
    binary: &Target,
    marks: &Layer,
) -> Result<JudgeTable> {
    let folder = folder_of(package);
    let written = as_table(judge_table(&package.metadata))?;
    let PackageTable { bin, mut own } = PackageTable::deserialize(written)?;
    let by_binary = as_table(bin.as_ref())?;
    for name in by_binary.keys() {
        let exists = package.targets.iter().any(|target| target.is_bin() && target.name == *name);
        ensure!(exists, "bin.{name}: the package has no such binary");
    }

    // The package's table is for its main problem, which is not the one that a mark names.
    if !marks.is_empty() && main_binary(package).is_some_and(|main| main != binary) {
        own.clear();
    }
    let mut layer = read_layer(&own, folder)?;
    // A topic that is named after a key is settled once the package sets that key.
    if let Some(unsettled) = &mut layer.unsettled {
        unsettled.retain(|topic, _| !own.contains_key(topic));
    }
    let table = table.overridden_by(&layer)?;

    match by_binary.get(&binary.name) {
        Some(written) if binary.is_bin() => {
            apply_binary(&table, written, folder).with_context(|| format!("bin.{}", binary.name))
        }
        _ => Ok(table),
    }
}

fn apply_binary(table: &JudgeTable, written: &Value, folder: &Path) -> Result<JudgeTable> {
    let layer = read_layer(&as_table(Some(written))?, folder)?;
    table.overridden_by(&layer)
}

/// A table that is not written counts as an empty one.
fn as_table(written: Option<&Value>) -> Result<RawTable> {
    match written {
        Some(value) => value.as_object().cloned().context("expected a table"),
        None => Ok(RawTable::new()),
    }
}

/// Reads a layer from the manifest in `folder`, which is where a path to `rustc` starts.
fn read_layer(table: &RawTable, folder: &Path) -> Result<Layer> {
    let mut layer = Layer::parse(table)?;
    // A bare name is looked up on the PATH.
    if let Some(rustc) = &mut layer.rustc
        && rustc.components().count() > 1
    {
        *rustc = folder.join(&rustc);
    }
    Ok(layer)
}
