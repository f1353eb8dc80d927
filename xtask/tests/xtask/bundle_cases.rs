//! Each file in `tests/cases` is a workspace whose package `app` must bundle, plain and minified.
//!
//! `expected.txt` is what Cargo's own build prints, which is checked too. `flags.txt` has more
//! arguments, `judge-has.txt` the bundle's dependencies, and `refusal.txt` the phrases of a refusal.
//! Names with `never_called`, `NeverUsed` or `test_only_` must go, `unneeded_impl_` must go when
//! minified, and `judge_decides_` must stay. No bundle may need a fallback.

use crate::scratch::{Scratch, run_bundle};

/// `most_bytes` binds the minified bundle.
fn check(archive: &str, most_bytes: usize) {
    let scratch = Scratch::unpack(archive);
    let optional = |name| std::fs::read_to_string(scratch.path(name)).ok();
    let flags = optional("flags.txt").unwrap_or_default();
    if let Some(expected) = optional("expected.txt") {
        assert_eq!(scratch.run_with_cargo("app"), expected);
    }
    for minify in [None, Some("--minify")] {
        let mut arguments = vec!["bundle", "app", "-o", "-"];
        arguments.extend(flags.split_whitespace().chain(minify));
        if let Some(refusal) = optional("refusal.txt") {
            let outcome = scratch.run(&arguments).expect(1, &refusal.lines().collect::<Vec<_>>());
            assert_eq!(outcome.stdout, "");
            continue;
        }
        let source = scratch.run(&arguments).expect(0, &[]).matching_its_crates().stdout;
        let output = match optional("judge-has.txt") {
            Some(dependencies) => Scratch::app(&dependencies, &source).run_with_cargo("app"),
            None => run_bundle(&source),
        };
        assert_eq!(output, scratch.read("expected.txt"));
        assert!(minify.is_none() || source.len() <= most_bytes, "{} bytes", source.len());

        let gone = ["never_called", "NeverUsed", "test_only_", "my contest", ".cargo"];
        for gone in gone.into_iter().chain(minify.map(|_| "unneeded_impl_")) {
            assert!(!source.contains(gone), "{gone} is in:\n{source}");
        }
        let code = archive.lines().filter(|line| !line.starts_with("# "));
        let names = code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
        for name in names.filter(|name| name.starts_with("judge_decides_")) {
            assert!(source.contains(name), "no {name} in:\n{source}");
        }
    }
}

macro_rules! cases {
    ($($(#[$attribute:meta])* $name:ident $(<= $most_bytes:literal)?)*) => {
        const LISTED: &[&str] = &[$(stringify!($name)),*];
        $(
            #[test]
            $(#[$attribute])*
            fn $name() {
                let archive = include_str!(concat!("../cases/", stringify!($name), ".txt"));
                check(archive, [$($most_bytes,)? usize::MAX][0]);
            }
        )*
    };
}

cases! {
    allocator_linked_by_import
    allocator_not_linked
    build_script_output
    cfg_leaves_one_tuple_element
    cfg_test_and_target
    compare_blind_across_editions
    compare_blind_beside_assert
    crate_private_associated_type
    dead_behind_judge_cfg
    dead_beside_target_cfg
    dead_calls_that_no_path_shows
    dead_drop_and_allocator
    dead_generated_method
    dead_impl_in_const
    dead_implicit_uses
    dead_macro_calls
    dead_method_dispatch
    dead_operator_macro
    dead_shares_a_name
    dead_traits_and_inference
    dead_variants_and_fields
    dependency_renames
    deps_diamond
    deps_for_other_targets
    deps_two_versions
    editions_2015_lib
    editions_2018_lib
    editions_2024_gen
    editions_2024_syntax_down
    editions_arms_without_commas
    editions_async_block_captures
    editions_boxed_slice_beside_a_guard
    editions_boxed_slice_up
    editions_closure_frees_buffer
    editions_closures_of_two_editions
    editions_const_panic_down
    editions_down_beside_a_guard
    editions_down_to_2018
    editions_drop_moves_past_a_read
    editions_drop_order
    editions_if_let_by_flag
    editions_if_let_down
    editions_if_let_up
    editions_impl_trait_down
    editions_impl_trait_hidden_lifetime
    editions_macro_from_older
    editions_never_returning_closure
    editions_panic_under_alias
    editions_plain_code_for_each_system
    editions_renamed_method_takes_namesake
    editions_tail_beside_shared_variable
    editions_tail_down
    editions_tail_frees_buffer
    editions_tail_operator_temporary
    editions_tail_pointer_outlives_buffer
    editions_tail_splice_runs_late
    editions_tail_string_up
    editions_temporaries_of_one_statement
    features_optional_deps
    impls_for_the_branch_not_taken
    impls_of_type_chosen_by_import
    impls_override_behind_hidden_branch
    impls_override_behind_option_env
    impls_that_matter_unnamed
    include_and_env
    lib_and_bin
    macro_asm_operand_named_like_variable
    macro_assert_message_renamed
    macro_chosen_by_the_judge
    macro_comparison_taken_for_generics
    macro_declares_a_module
    macro_defines_items
    macro_dollar_crate
    macro_empty_turn
    macro_extern_crate
    macro_fragment_grouping
    macro_generators
    macro_given_a_crate_name
    macro_hygiene_when_expanded
    macro_include_beside_caller
    macro_inner_repetition_gives_back
    macro_judges_macro_binds_a_name
    macro_matches_a_settled_cfg
    macro_names_that_are_no_variables
    macro_place_chosen_by_cfg
    macro_pub_crate
    macro_same_name
    macro_scopes
    macro_sees_doc_text
    macro_shadowed_in_binary
    macro_standard_under_alias
    macro_tail_is_an_expression
    macro_use_extern_std
    macro_value_opens_with_a_block
    macro_writes_a_use_of_a_crate
    minify_grows_by_expanding
    minify_line_as_a_key
    minify_literals
    minify_token_gaps
    modules_conditional_path
    modules_files_and_path
    names_crate_behind_std_glob
    names_crate_imported_as_self
    names_crate_like_primitive
    names_like_crates
    no_std_inner_attributes
    older_rustc_polyfill_removed
    paths_and_visibility
    procedural_attribute_on_exported_macro
    procedural_attribute_on_macro_call
    procedural_attribute_on_macro_rules
    procedural_derive_reexported
    procedural_fastout
    procedural_own_macros
    procedural_readable_and_memoise
    #[ignore = "slow"] procedural_serde
    procedural_thiserror
    procedural_unbuilt_macro_for_other_target
    refused_behind_judge_cfg
    refused_closure_capture
    refused_entropy
    refused_let_chain
    refused_local_path
    refused_native_library
    refused_system_bindings
    registry_ac_library
    registry_bitvec <= 64_000
    registry_itertools
    #[ignore = "slow"] registry_num_bigint <= 90_000
    registry_num_gcd <= 15_000
    registry_num_traits
    registry_ordered_float <= 20_000
    #[ignore = "slow"] registry_petgraph <= 100_000
    registry_proconio
    registry_rand
    registry_rand_9_seeded
    #[ignore = "slow"] registry_rand_seeded
    #[ignore = "slow"] registry_rayon
    registry_small_crates
    source_crlf_bom_shebang
    source_oddities
    stringify_new_keyword
    stringify_path_gains_turbofish
    stringify_spacing_in_pruned_call
    tail_value_by_cfg
    underscore_metavariable
    unreached_macro_and_native
    unused_self_import
    visibility_picks_method
    visibility_unsafe_trait
}

#[test]
fn every_case_has_a_test() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    assert_eq!(files.count(), LISTED.len());
}
