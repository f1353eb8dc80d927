//! Short programs on the crates that contestants use. Each bundle must print what Cargo's build does.

use crate::support::{Scratch, run_bundle};

fn check(lock_name: &str, dependencies: &str, main: &str) {
    let scratch = Scratch::app(dependencies, main);
    scratch.edit("Cargo.toml", "2021", "2024");
    scratch.use_lock(lock_name);

    let outcome = scratch.bundle(&["--judge", "codeforces", "--size-limit", "9000000"]);
    let source = outcome.matches_its_crates().stdout;
    assert_eq!(run_bundle(&source), scratch.run_with_cargo("app"));
}

/// Makes a test of each `name: "dependencies" { code }`. Its lock file has the same name.
macro_rules! programs {
    ($($name:ident: $dependencies:literal { $($code:tt)* })*) => {$(
        #[test]
        #[ignore = "slow: bundles a registry crate"]
        fn $name() {
            check(stringify!($name), $dependencies, stringify!($($code)*));
        }
    )*};
}

programs! {
    ac_library: "ac-library-rs = '0.2'" {
        use ac_library::{Dsu, Max, ModInt998244353 as Mint, Segtree, convolution};
        fn main() {
            let (mut sets, mut tree) = (Dsu::new(4), Segtree::<Max<u8>>::from(vec![3, 1, 4]));
            sets.merge(0, 2);
            tree.set(1, 9);
            let square = convolution(&[Mint::new(2), Mint::new(3)], &[Mint::new(5)]);
            println!("{:?} {} {square:?}", sets.groups(), tree.prod(..2));
        }
    }
    cfg_if: "cfg-if = '1'" {
        cfg_if::cfg_if! {
            if #[cfg(target_pointer_width = "16")] { fn bits() -> u32 { 16 } }
            else if #[cfg(target_pointer_width = "32")] { fn bits() -> u32 { 32 } }
            else { fn bits() -> u32 { 64 } }
        }
        fn main() { println!("{}", bits()); }
    }
    fixedbitset: "fixedbitset = '0.5'" {
        fn main() {
            let mut sums = fixedbitset::FixedBitSet::with_capacity(200);
            sums.insert_range(60..70);
            sums &= (65..130).collect::<fixedbitset::FixedBitSet>();
            println!("{:?}", sums.ones().collect::<Vec<_>>());
        }
    }
    indexmap: "indexmap = '2'" {
        fn main() {
            let mut counts = indexmap::IndexMap::new();
            "banana".chars().for_each(|it| *counts.entry(it).or_insert(0) += 1);
            counts.sort_keys();
            println!("{counts:?} {:?}", counts.get_index_of(&'n'));
        }
    }
    itertools: "itertools = '0.14'" {
        use itertools::{self, Itertools, iproduct};
        fn main() {
            let sums = iproduct!(0..2, 0..3).map(|(a, b)| a + b).sorted().dedup();
            println!("{}", sums.permutations(2).map(|it| it.iter().join("")).join(" "));
        }
    }
    memchr: "memchr = '2'" {
        use memchr::{memchr, memmem};
        fn main() { println!("{:?} {:?}", memchr(b'n', b"banana"), memmem::rfind(b"banana", b"an")); }
    }
    num_rational: "num-rational = { version = '0.4', default-features = false }" {
        use num_rational::Ratio;
        fn main() {
            let sum: Ratio<i64> = (1..6).map(|it| Ratio::new(1, it)).sum();
            println!("{sum} {}", sum.floor() < sum.recip());
        }
    }
    ordered_float: "ordered-float = '5'" {
        use ordered_float::OrderedFloat;
        fn main() {
            let mut heap = std::collections::BinaryHeap::from([0.5, 2.5, 1.0].map(OrderedFloat));
            println!("{:?}", heap.pop().map(|it| it + 1.0));
        }
    }
    pathfinding: "pathfinding = '4'" {
        use pathfinding::prelude::dijkstra;
        fn main() { println!("{:?}", dijkstra(&1u32, |&n| [(n + 1, 2), (n * 2, 3)], |&n| n == 10)); }
    }
    proconio: "proconio = { version = '0.5', features = ['derive'] }" {
        use proconio::{fastout, input, marker::{Chars, Usize1}, source::once::OnceSource};
        #[fastout]
        fn main() {
            input! { from OnceSource::from("2 1 2 2 1 ab"), n: usize, arcs: [(Usize1, Usize1); n], word: Chars }
            println!("{arcs:?} {word:?}");
        }
    }
    rand_pcg: "rand = { version = '0.9', default-features = false }\nrand_pcg = '0.9'" {
        use rand::{Rng, SeedableRng, seq::SliceRandom};
        fn main() {
            let (mut random, mut order) = (rand_pcg::Pcg64Mcg::seed_from_u64(7), [1, 2, 3, 4]);
            order.shuffle(&mut random);
            println!("{order:?} {}", random.random_range(0..100));
        }
    }
    smallvec: "smallvec = '1'" {
        fn main() {
            let mut path: smallvec::SmallVec<[u8; 2]> = smallvec::smallvec![1, 2];
            path.extend([3, 4]);
            println!("{:?} {}", path.drain(1..3).collect::<Vec<_>>(), path.spilled());
        }
    }
}
