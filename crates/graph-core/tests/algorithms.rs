//! Every algorithm against brute force: on all small graphs, and around word boundaries.

use std::time::Duration;

use fastrand::Rng;
use graph_core::{BuildError, Digraph, Semicomplete, Tournament};

const BOUNDARY_SIZES: [usize; 7] = [7, 31, 63, 64, 65, 128, 129];

/// The digits of every number below `base.pow(len)`.
fn all_choices(base: usize, len: usize) -> impl Iterator<Item = Vec<usize>> {
    let digit = move |number: usize, place: usize| number / base.pow(place as u32) % base;
    (0..base.pow(len as u32))
        .map(move |number| (0..len).map(|place| digit(number, place)).collect())
}

fn random_digraph(n: usize, degree: f64, random: &mut Rng) -> Digraph {
    Digraph::from_fn(n, |_, _| random.f64() * (n as f64) < degree).unwrap()
}

fn small_digraphs() -> impl Iterator<Item = Digraph> {
    (0..=4usize).flat_map(|n| {
        let build = move |mut arcs: Vec<usize>| Digraph::from_fn(n, |_, _| arcs.pop() == Some(1));
        all_choices(2, n * n.saturating_sub(1)).map(move |arcs| build(arcs).unwrap())
    })
}

fn digraphs() -> impl Iterator<Item = Digraph> {
    let mut random = Rng::with_seed(1);
    let shapes =
        BOUNDARY_SIZES.into_iter().flat_map(|n| [1.0, 2.0, 6.0, 40.0].map(|degree| (n, degree)));
    small_digraphs().chain(shapes.map(move |(n, degree)| random_digraph(n, degree, &mut random)))
}

fn tournaments() -> impl Iterator<Item = Tournament> {
    let small = (1..=6).flat_map(|n| {
        let build =
            move |mut games: Vec<usize>| Tournament::from_fn(n, |_, _| games.pop() == Some(1));
        all_choices(2, n * (n - 1) / 2).map(build)
    });
    // Upsets happen only between close ranks, so a short reach gives many components.
    let mut random = Rng::with_seed(2);
    let shapes = BOUNDARY_SIZES.into_iter().flat_map(|n| [2, 4, n].map(|reach| (n, reach)));
    let large = shapes.map(move |(n, reach)| {
        let mut rank: Vec<usize> = (0..n).collect();
        random.shuffle(&mut rank);
        Tournament::from_fn(n, |a, b| {
            if rank[a].abs_diff(rank[b]) <= reach { random.bool() } else { rank[a] < rank[b] }
        })
    });
    small.chain(large).map(Result::unwrap)
}

fn floyd_warshall(graph: &Digraph) -> Vec<Vec<Option<usize>>> {
    let n = graph.vertex_count();
    let direct = |a, b| if a == b { Some(0) } else { graph.has_arc(a, b).then_some(1) };
    let mut table: Vec<Vec<_>> = (0..n).map(|a| (0..n).map(|b| direct(a, b)).collect()).collect();
    for (via, a, b) in (0..n * n * n).map(|step| (step / n / n, step / n % n, step % n)) {
        if let (Some(first), Some(second)) = (table[a][via], table[via][b]) {
            table[a][b] = Some(table[a][b].unwrap_or(n).min(first + second));
        }
    }
    table
}

fn eccentricity(distances: &[Option<usize>]) -> Option<usize> {
    distances.iter().try_fold(0, |greatest, &distance| Some(distance?.max(greatest)))
}

fn is_hamiltonian_path(graph: &Digraph, path: &[usize]) -> bool {
    let mut sorted = path.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..graph.vertex_count())
        && path.windows(2).all(|arc| graph.has_arc(arc[0], arc[1]))
}

fn first_cycle_by_permutations(graph: &Digraph, path: Vec<usize>) -> Option<Vec<usize>> {
    let (n, last) = (graph.vertex_count(), path[path.len() - 1]);
    if path.len() == n {
        return graph.has_arc(last, 0).then_some(path);
    }
    let mut choices = (0..n).filter(|next| !path.contains(next) && graph.has_arc(last, *next));
    choices.find_map(|next| first_cycle_by_permutations(graph, [&path[..], &[next]].concat()))
}

fn check_components(components: &[Vec<usize>], distances: &[Vec<Option<usize>>]) {
    let n = distances.len();
    assert!(
        components.concat().len() == n
            && components.iter().all(|set| set.is_sorted() && !set.is_empty())
    );
    let place = |vertex| components.iter().position(|set| set.contains(&vertex)).unwrap();
    let places: Vec<usize> = (0..n).map(place).collect();
    for (a, b) in (0..n * n).map(|pair| (pair / n, pair % n)) {
        let (there, back) = (distances[a][b].is_some(), distances[b][a].is_some());
        assert_eq!(places[a] == places[b], there && back);
        assert!(!there || places[a] <= places[b]);
    }
}

#[test]
fn distances_and_components_match_floyd_warshall() {
    for graph in digraphs() {
        let distances = floyd_warshall(&graph);
        for (vertex, row) in distances.iter().enumerate() {
            assert_eq!(graph.distances_from(vertex), *row);
            assert!(
                graph.successors(vertex).iter().by_vals().eq(row.iter().map(|&d| d == Some(1)))
            );
        }
        assert!(
            graph.eccentricities().into_iter().eq(distances.iter().map(|row| eccentricity(row)))
        );
        check_components(&graph.strong_components(), &distances);
    }
}

#[test]
fn tournament_functions_match_floyd_warshall() {
    for tournament in tournaments() {
        let graph = tournament.as_digraph();
        let (n, distances) = (graph.vertex_count(), floyd_warshall(graph));
        let scores: Vec<usize> =
            (0..n).map(|a| (0..n).filter(|&b| graph.has_arc(a, b)).count()).collect();
        assert_eq!(tournament.scores(), scores);
        check_components(&tournament.strong_components(), &distances);

        let eccentricities: Vec<_> = distances.iter().map(|row| eccentricity(row)).collect();
        let least = eccentricities.iter().flatten().min().copied();
        let (king, kings) = (tournament.king(), tournament.kings());
        assert!((0..n).filter(|&vertex| eccentricities[vertex] == least).eq(kings.iter().copied()));
        assert!(Some(king.eccentricity) == least && kings.contains(&king.vertex));
        assert_eq!(
            scores.iter().position(|score| Some(score) == scores.iter().max()),
            Some(king.vertex)
        );

        assert!(is_hamiltonian_path(graph, &tournament.hamiltonian_path()));
        let is_strong = n > 1 && eccentricities.iter().all(Option::is_some);
        let is_valid = |cycle: Vec<usize>| {
            is_hamiltonian_path(graph, &cycle) && cycle[0] == 0 && graph.has_arc(cycle[n - 1], 0)
        };
        assert_eq!(tournament.hamiltonian_cycle().map(is_valid), is_strong.then_some(true));
    }
}

#[test]
fn paths_with_ties_are_valid_and_keep_a_valid_order() {
    let mut random = Rng::with_seed(3);
    let small = (1..=5).flat_map(|n| all_choices(3, n * (n - 1) / 2).map(move |games| (n, games)));
    let large = BOUNDARY_SIZES
        .into_iter()
        .flat_map(|n| [(n, 2), (n, 3)])
        .map(|(n, outcomes)| (n, (0..n * (n - 1) / 2).map(|_| random.usize(..outcomes)).collect()));
    for (n, games) in small.chain(large) {
        let game = |a: usize, b: usize| games[b * (b - 1) / 2 + a];
        let graph = Digraph::from_fn(n, |a, b| if a < b { game(a, b) < 2 } else { game(b, a) > 0 })
            .unwrap();
        let path = Semicomplete::new(graph.clone()).unwrap().hamiltonian_path();
        let unchanged: Vec<usize> = (0..n).collect();
        assert!(is_hamiltonian_path(&graph, &path));
        assert_eq!(path == unchanged, is_hamiltonian_path(&graph, &unchanged));
    }
}

#[test]
fn the_subset_method_matches_permutations() {
    let mut random = Rng::with_seed(4);
    let larger = (0..1500)
        .map(|round| random_digraph(5 + round % 10, 2.0 + (round % 7) as f64 / 2.0, &mut random));
    for graph in small_digraphs().chain(larger) {
        assert_eq!(
            graph.smallest_hamiltonian_cycle_by_subsets(),
            Ok(first_cycle_by_permutations(&graph, vec![0]))
        );
    }
    assert!(Digraph::from_arcs(21, []).unwrap().smallest_hamiltonian_cycle_by_subsets().is_err());
}

#[test]
fn the_search_matches_permutations_across_word_boundaries() {
    let mut random = Rng::with_seed(5);
    for n in [21, 63, 64, 65, 128, 129].repeat(10) {
        // A ring whose blocks of five can be crossed in several orders, numbered at random.
        let mut rank: Vec<usize> = (0..n).collect();
        random.shuffle(&mut rank);
        let graph = Digraph::from_fn(n, |a, b| {
            let is_local = rank[a] / 5 == rank[b] / 5 && (rank[a] / 5).is_multiple_of(n / 10);
            (rank[a] + 1) % n == rank[b] || (is_local && random.u8(..4) > 0)
        });
        let graph = graph.unwrap();
        assert_eq!(
            graph.smallest_hamiltonian_cycle(Duration::MAX),
            Ok(first_cycle_by_permutations(&graph, vec![0]))
        );
        assert!(graph.smallest_hamiltonian_cycle(Duration::ZERO).is_err());
    }
}

#[test]
fn builders_name_the_fault() {
    assert_eq!(Digraph::from_arcs(2, [(1, 1)]), Err(BuildError::Loop(1)));
    assert_eq!(Digraph::from_arcs(2, [(2, 0)]), Err(BuildError::OutOfRange(2, 0)));
    assert_eq!(Digraph::from_fn(usize::MAX, |_, _| true), Err(BuildError::TooLarge(usize::MAX)));
    assert_eq!(Tournament::from_fn(0, |_, _| true), Err(BuildError::Empty));
    assert_eq!(Tournament::from_arcs(2, [(0, 1), (1, 0)]), Err(BuildError::BothArcs(0, 1)));
    assert_eq!(Semicomplete::new(Digraph::from_arcs(0, []).unwrap()), Err(BuildError::Empty));
}

#[test]
fn three_cycles_match_trying_all_triples() {
    let first_triple = |graph: &Digraph| {
        let n = graph.vertex_count();
        let mut triples = (0..n * n * n).map(|step| [step / n / n, step / n % n, step % n]);
        triples.find(|&[a, b, c]| graph.has_arc(a, b) && graph.has_arc(b, c) && graph.has_arc(c, a))
    };
    digraphs().for_each(|graph| assert_eq!(graph.three_cycle(), first_triple(&graph)));
    tournaments().for_each(|it| assert_eq!(it.three_cycle(), first_triple(it.as_digraph())));
}

#[test]
fn conversions_reversals_and_subgraphs_match_their_arcs() {
    let mut random = Rng::with_seed(5);
    for graph in digraphs().chain(tournaments().step_by(7).map(Digraph::from)) {
        let n = graph.vertex_count();
        let reversed = Digraph::from_fn(n, |a, b| graph.has_arc(b, a)).unwrap();
        let set: graph_core::BitVec<u64> = (0..n + 3).map(|_| random.bool()).collect();
        let members: Vec<usize> = (0..n).filter(|&it| set[it + 1]).collect();
        let part =
            Digraph::from_fn(members.len(), |a, b| graph.has_arc(members[a], members[b])).unwrap();
        assert_eq!((graph.reversed(), graph.induced(&set[1..])), (reversed.clone(), part.clone()));

        let arcs_between = |(a, b)| u8::from(graph.has_arc(a, b)) + u8::from(graph.has_arc(b, a));
        let counts: Vec<u8> =
            (0..n).flat_map(|a| (0..a).map(move |b| (a, b))).map(arcs_between).collect();
        let (tournament, tied) =
            (Tournament::try_from(graph.clone()), Semicomplete::try_from(graph.clone()));
        assert_eq!(tournament.is_ok(), n > 0 && counts.iter().all(|&it| it == 1));
        assert_eq!(tied.is_ok(), n > 0 && !counts.contains(&0));
        let part = Some(part).filter(|_| !members.is_empty());
        if let Ok(tournament) = tournament {
            assert_eq!(tournament.reversed().into_digraph(), reversed);
            assert_eq!(tournament.induced(&set[1..]).ok().map(Digraph::from), part);
            assert_eq!(Ok(Semicomplete::from(tournament)), tied);
        }
        if let Ok(tied) = tied {
            assert_eq!(tied.reversed().into_digraph(), reversed);
            assert_eq!(tied.induced(&set[1..]).ok().map(Digraph::from), part);
        }
    }
}
