//! Refuses values that have the right type and still make no sense.

use anyhow::{Result, ensure};

use super::key;
use super::layer::Layer;

/// `layer` is all layers so far, merged, since one key may rule out another.
pub(super) fn check(layer: &Layer) -> Result<()> {
    check_fraction("float", layer.float_tolerance)?;
    check_tolerance("absolute", layer.absolute_tolerance)?;
    check_fraction("relative", layer.relative_tolerance)?;
    ensure!(layer.points.is_none_or(|points| points >= 0.0), "points is negative");
    for group in layer.groups.iter().flatten() {
        let is_finite = group.points.is_none_or(f64::is_finite);
        ensure!(is_finite, "groups has points that are not a finite number");
    }

    let protocol = layer.protocol.unwrap_or_default();
    ensure!(
        layer.interactive_passes.is_none() || protocol.allows_interactive_passes(),
        "interactive-passes is only for protocol = \"testlib\""
    );
    check_file_name(key::INPUT_FILE, layer.input_file.as_deref())?;
    check_file_name(key::OUTPUT_FILE, layer.output_file.as_deref())
}

fn check_tolerance(kind: &str, tolerance: Option<f64>) -> Result<()> {
    let Some(tolerance) = tolerance else { return Ok(()) };
    ensure!(tolerance.is_finite(), "{kind}-tolerance is not a finite number");
    ensure!(tolerance >= 0.0, "{kind}-tolerance is negative");
    Ok(())
}

/// Checks a tolerance that is a fraction of the answer.
fn check_fraction(kind: &str, tolerance: Option<f64>) -> Result<()> {
    check_tolerance(kind, tolerance)?;
    let Some(tolerance) = tolerance else { return Ok(()) };
    ensure!(
        tolerance < 1.0,
        "{kind}-tolerance is {tolerance}, which lets almost any number pass; a usual value is 1e-6"
    );
    Ok(())
}

fn check_file_name(key: &str, name: Option<&str>) -> Result<()> {
    let Some(name) = name else { return Ok(()) };
    let is_file_name = !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':', '\0']);
    ensure!(is_file_name, "{key} must be a file's name with no folder, not {name:?}");
    Ok(())
}
