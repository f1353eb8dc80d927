//! Builds a crate of procedural macros again, with the driver as one macro more.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use xtask_support::judges::Edition;

use super::batch::{Batch, Kind, Procedure};
use crate::oracle::{Emit, Libraries, Rustc};
use crate::project::files_read;

/// The path by which a file of requests calls the added macro.
pub const SERVE_MACRO: &str = "macros::__serve";

/// Returns the bytes of the library.
pub fn build(batch: &Batch, rustc: &Rustc) -> Result<Vec<u8>> {
    let krate = &batch.project[batch.macros];
    let scratch = tempfile::tempdir()?;
    let rustc = rustc.with_args(["--extern=proc_macro"]);

    let driver = scratch.path().join("libdriver.rlib");
    build_driver(&rustc, &driver)?;
    let root = copy_with_serve_macro(batch, &scratch.path().join("copy"))?;

    let libraries = Libraries {
        named: krate.macro_libraries.clone().unwrap_or_default(),
        folders: batch.project.folders.clone(),
    };
    let library = scratch.path().join("library");
    let mut command = krate.compiler(&rustc).libraries(&libraries).command();
    command.args(["--crate-type=proc-macro", "-Cstrip=debuginfo"]);
    if let Some(profile) = &krate.profile {
        command.arg(format!("-Cdebug-assertions={}", on_or_off(profile.debug_assertions)));
        command.arg(format!("-Coverflow-checks={}", on_or_off(profile.overflow_checks)));
    }
    command.arg(format!("--extern=__driver={}", driver.display()));
    command.arg(root).arg("-o").arg(&library);
    Rustc::run(&mut command)?;
    Ok(fs::read(library)?)
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

fn build_driver(rustc: &Rustc, output: &Path) -> Result<()> {
    let rustc =
        rustc.edition(Edition::E2021).with_args(["--crate-type=lib", "--crate-name=driver"]);
    rustc.compile(include_str!("driver.rs"), Emit::File(output))?;
    Ok(())
}

/// Copies the files of the macros' crate into `folder`, and adds our macro to the copy of its root.
/// Returns the path of that root.
fn copy_with_serve_macro(batch: &Batch, folder: &Path) -> Result<PathBuf> {
    let krate = &batch.project[batch.macros];
    let sources = krate.files.first().and_then(|artifact| files_read(artifact));
    for source in sources.context("Cargo has not built it")? {
        let source = batch.project.root.join(source);
        if source.is_file() {
            let copy = path_of_copy(&source, folder);
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(copy, fs::read(&source)?)?;
        }
    }

    let root = path_of_copy(&krate.root, folder);
    fs::write(&root, fs::read_to_string(&krate.root)? + &serve_macro_source(batch.procedures))?;
    Ok(root)
}

/// A file keeps its whole path below `folder`, so that relative paths between files still hold.
fn path_of_copy(file: &Path, folder: &Path) -> PathBuf {
    let mut copy = folder.to_owned();
    for component in file.components() {
        if !matches!(component, Component::Prefix(_) | Component::RootDir) {
            copy.push(component);
        }
    }
    copy
}

/// The source of the added macro. It can call the crate's other macros directly, since within its
/// own crate a procedural macro is an ordinary function. It has to compile in any edition.
fn serve_macro_source(procedures: &[Procedure]) -> String {
    let mut functions = String::new();
    for Procedure { kind, function, .. } in procedures {
        functions += &match kind {
            Kind::Attribute => format!("{function},"),
            Kind::Function | Kind::Derive => format!("|_, __input| {function}(__input),"),
        };
    }
    format!(
        "
        extern crate __driver;
        extern crate proc_macro as __tokens;
        #[proc_macro]
        pub fn __serve(__requests: __tokens::TokenStream) -> __tokens::TokenStream {{
            __driver::serve(__requests, &[{functions}])
        }}"
    )
}
