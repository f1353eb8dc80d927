//! A problem's entry under `[package.metadata.cargo-compete]`, which leads to its test suite.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cargo_metadata::{Package, Target};
use serde_json::Value;
use xtask_support::{judges, text};

use super::test_suite::TestSuite;
use crate::problem::toml_file::read_toml;
use crate::workspace::folder_of;

const DEFAULT_SUITE_TEMPLATE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

#[derive(Debug)]
pub struct ManifestEntry<'a> {
    package: &'a Package,
    binary: &'a Target,
    /// The problem's short name in its contest, such as `a`.
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

impl<'a> ManifestEntry<'a> {
    pub fn of(package: &'a Package, binary: &'a Target) -> Option<Self> {
        let kind = if binary.is_bin() { "bin" } else { "example" };
        for (key, entry) in package.metadata["cargo-compete"][kind].as_object()? {
            // Older releases have the alias as the key, and the binary under `name`.
            if entry["name"].as_str().unwrap_or(key) != binary.name {
                continue;
            }
            let alias = entry["alias"].as_str().unwrap_or(key);
            let url = match &entry["problem"] {
                Value::String(url) => Some(url.as_str()),
                table => table["url"].as_str(),
            };
            return Some(Self { package, binary, alias, url });
        }
        None
    }

    pub fn read_suite(&self, root: &Path) -> Result<TestSuite> {
        TestSuite::read(self.suite_path(root)?, root, self.url)
    }

    /// The path of the problem's test suite, from the template `test-suite` in the nearest
    /// `compete.toml`. A relative one starts at `root`, the root of the workspace.
    ///
    /// The template's `contest` is the contest in the URL. The package's name stands in for it if the
    /// URL has none, or if only that gives a file which exists.
    pub fn suite_path(&self, root: &Path) -> Result<PathBuf> {
        let template = self.suite_template()?;
        let by_package = root.join(self.fill(&template, &self.package.name)?);
        let Some(contest) = self.url.and_then(judges::contest_at) else { return Ok(by_package) };
        let by_contest = root.join(self.fill(&template, contest)?);
        if !by_contest.exists() && by_package.exists() {
            return Ok(by_package);
        }
        Ok(by_contest)
    }

    fn suite_template(&self) -> Result<String> {
        let folders = folder_of(self.package).ancestors();
        let mut configs = folders.map(|folder| folder.join("compete.toml"));
        if let Some(config) = configs.find(|config| config.is_file())
            && let Some(Value::String(template)) = read_toml(&config)?.remove("test-suite")
        {
            return Ok(template);
        }
        Ok(DEFAULT_SUITE_TEMPLATE.to_owned())
    }

    /// Replaces each `{{ variable }}` and `{{ variable | filter }}` in `template`.
    fn fill(&self, template: &str, contest: &str) -> Result<String> {
        text::fill(template, |placeholder| {
            let (variable, filter) = placeholder.split_once('|').unwrap_or((placeholder, ""));
            let value = match variable.trim() {
                "manifest_dir" => folder_of(self.package).display().to_string(),
                "contest" => contest.to_owned(),
                "bin_name" => self.binary.name.clone(),
                "bin_alias" | "problem" => self.alias.to_owned(),
                other => bail!(
                    "test-suite in compete.toml has the unknown variable {other:?}; write its value there"
                ),
            };
            match filter.trim() {
                "" => Ok(value),
                "kebabcase" => Ok(value.to_lowercase().replace(['_', ' '], "-")),
                other => bail!("test-suite in compete.toml has the unknown filter {other:?}"),
            }
        })
    }
}
