//! Each file in `tests/cases` is a workspace whose package `app` must bundle, plain and minified.
//!
//! A line `--- PATH` starts a file, and the line end before it belongs to no file. `expected.txt`
//! is what Cargo's own build prints. `flags.txt` has more arguments, and `refusal.txt` the phrases
//! of a refusal. Names with `never_called` or `test_only_` must go, and `judge_decides_` must stay.

use crate::scratch::{Scratch, run_bundle};

fn check(archive: &str) -> [String; 2] {
    let scratch = Scratch::empty();
    for file in format!("\n{archive}").split("\n--- ").skip(1) {
        let (path, content) = file.split_once('\n').unwrap();
        scratch.write(path, content);
    }
    let optional = |name| std::fs::read_to_string(scratch.path(name)).unwrap_or_default();
    let (flags, refusal) = (optional("flags.txt"), optional("refusal.txt"));
    [None, Some("--minify")].map(|minify| {
        let arguments: Vec<&str> = ["bundle", "app", "-o", "-"]
            .into_iter()
            .chain(flags.split_whitespace())
            .chain(minify)
            .collect();
        if !refusal.is_empty() {
            let outcome = scratch.run(&arguments).expect(1, &refusal.lines().collect::<Vec<_>>());
            assert_eq!(outcome.stdout, "");
            return String::new();
        }
        let source = scratch.run(&arguments).expect(0, &[]).stdout;
        assert_eq!(run_bundle(&source), scratch.read("expected.txt"));
        for gone in ["never_called", "test_only_", "my contest", ".cargo"] {
            assert!(!source.contains(gone), "{gone} is in:\n{source}");
        }
        let code = archive.lines().filter(|line| !line.starts_with("# "));
        for name in code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'))
        {
            assert!(
                !name.starts_with("judge_decides_") || source.contains(name),
                "no {name} in:\n{source}"
            );
        }
        source
    })
}

macro_rules! cases {
    ($($(#[$attribute:meta])* $name:ident)*) => {
        const LISTED: &[&str] = &[$(stringify!($name)),*];
        $(
            #[test]
            $(#[$attribute])*
            fn $name() {
                check(include_str!(concat!("../cases/", stringify!($name), ".txt")));
            }
        )*
    };
}

cases! {
    build_script_output
    cfg_test_and_target
    dead_behind_judge_cfg
    dead_drop_and_allocator
    dead_implicit_uses
    dead_macro_calls
    dead_method_dispatch
    dead_traits_and_inference
    dead_variants_and_fields
    dependency_renames
    deps_diamond
    deps_for_other_targets
    deps_two_versions
    editions_2015_lib
    editions_2018_lib
    editions_2024_gen
    editions_down_to_2018
    editions_drop_order
    editions_macro_from_older
    features_optional_deps
    include_and_env
    lib_and_bin
    macro_defines_items
    macro_dollar_crate
    macro_generators
    macro_same_name
    macro_scopes
    minify_literals
    minify_token_gaps
    modules_files_and_path
    names_like_crates
    no_std_inner_attributes
    paths_and_visibility
    refused_behind_judge_cfg
    refused_drop_order
    refused_let_chain
    refused_local_path
    refused_native_library
    refused_procedural_macro
    refused_system_bindings
    registry_ac_library
    registry_itertools
    #[ignore = "takes minutes"] registry_num_bigint
    registry_num_traits
    #[ignore = "takes minutes"] registry_petgraph
    registry_proconio
    registry_rand
    #[ignore = "takes minutes"] registry_rayon
    registry_small_crates
    source_crlf_bom_shebang
    unreached_macro_and_native
    visibility_picks_method
}

#[test]
fn registry_bitvec() {
    let [plain, minified] = check(include_str!("../cases/registry_bitvec.txt"));
    assert!(minified.len() <= 250_000, "{} bytes", minified.len());
    for source in [plain, minified] {
        assert!(
            source.contains("// bitvec 1.0.1, licence: MIT")
                && source.contains("Permission is hereby granted")
        );
    }
}

#[test]
fn every_case_has_a_test() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    assert_eq!(files.count(), LISTED.len() + ["registry_bitvec"].len());
}
