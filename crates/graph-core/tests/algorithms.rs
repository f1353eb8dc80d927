//! Every algorithm against brute force: on all small graphs, and around word boundaries.

use std::time::Duration;

use fastrand::Rng;
use graph_core::{BitVec, BuildError, Digraph, Semicomplete, Tournament};

const BOUNDARY_SIZES: [usize; 7] = [7, 31, 63, 64, 65, 128, 129];

/// The fewest arcs from each vertex to each other, if a path leads there.
type Distances = Vec<Vec<Option<usize>>>;

/// Every list of `len` digits below `base`.
fn all_choices(base: usize, len: usize) -> Vec<Vec<usize>> {
    let mut choices = Vec::new();
    for mut number in 0..base.pow(len as u32) {
        let mut digits = Vec::new();
        for _ in 0..len {
            digits.push(number % base);
            number /= base;
        }
        choices.push(digits);
    }
    choices
}

fn random_permutation(n: usize, random: &mut Rng) -> Vec<usize> {
    let mut permutation: Vec<usize> = (0..n).collect();
    random.shuffle(&mut permutation);
    permutation
}

fn random_digraph(n: usize, degree: f64, random: &mut Rng) -> Digraph {
    Digraph::from_fn(n, |_, _| random.f64() * (n as f64) < degree).unwrap()
}

/// Every digraph of up to four vertices.
fn small_digraphs() -> Vec<Digraph> {
    let mut graphs = Vec::new();
    for n in 0..=4usize {
        for mut arcs in all_choices(2, n * n.saturating_sub(1)) {
            graphs.push(Digraph::from_fn(n, |_, _| arcs.pop() == Some(1)).unwrap());
        }
    }
    graphs
}

/// The small digraphs, and random ones around word boundaries.
fn digraphs() -> Vec<Digraph> {
    let mut random = Rng::with_seed(1);
    let mut graphs = small_digraphs();
    for n in BOUNDARY_SIZES {
        for degree in [1.0, 2.0, 6.0, 40.0] {
            graphs.push(random_digraph(n, degree, &mut random));
        }
    }
    graphs
}

/// Every tournament of up to six vertices, and random ones around word boundaries.
fn tournaments() -> Vec<Tournament> {
    let mut tournaments = Vec::new();
    for n in 1..=6 {
        for mut games in all_choices(2, n * (n - 1) / 2) {
            tournaments.push(Tournament::from_fn(n, |_, _| games.pop() == Some(1)).unwrap());
        }
    }

    // Upsets happen only between close ranks, so a short reach gives many components.
    let mut random = Rng::with_seed(2);
    for n in BOUNDARY_SIZES {
        for reach in [2, 4, n] {
            let rank = random_permutation(n, &mut random);
            let tournament = Tournament::from_fn(n, |a, b| {
                if rank[a].abs_diff(rank[b]) <= reach { random.bool() } else { rank[a] < rank[b] }
            });
            tournaments.push(tournament.unwrap());
        }
    }
    tournaments
}

fn floyd_warshall(graph: &Digraph) -> Distances {
    let n = graph.vertex_count();
    let mut table = vec![vec![None; n]; n];
    for (a, row) in table.iter_mut().enumerate() {
        row[a] = Some(0);
        for b in (0..n).filter(|&b| graph.has_arc(a, b)) {
            row[b] = Some(1);
        }
    }

    for via in 0..n {
        let from_via = table[via].clone();
        for row in &mut table {
            let Some(first_leg) = row[via] else { continue };
            for (distance, second_leg) in row.iter_mut().zip(&from_via) {
                if let Some(second_leg) = second_leg {
                    *distance = Some(distance.unwrap_or(n).min(first_leg + second_leg));
                }
            }
        }
    }
    table
}

fn eccentricities(distances: &Distances) -> Vec<Option<usize>> {
    distances.iter().map(|row| eccentricity(row)).collect()
}

fn eccentricity(distances: &[Option<usize>]) -> Option<usize> {
    let mut greatest = 0;
    for &distance in distances {
        greatest = greatest.max(distance?);
    }
    Some(greatest)
}

fn is_hamiltonian_path(graph: &Digraph, path: &[usize]) -> bool {
    let mut sorted = path.to_vec();
    sorted.sort_unstable();
    let has_each_vertex_once = sorted.into_iter().eq(0..graph.vertex_count());
    has_each_vertex_once && path.windows(2).all(|arc| graph.has_arc(arc[0], arc[1]))
}

/// The smallest Hamiltonian cycle that starts with `path`.
fn first_cycle_by_permutations(graph: &Digraph, path: Vec<usize>) -> Option<Vec<usize>> {
    let n = graph.vertex_count();
    let last = path[path.len() - 1];
    if path.len() == n && graph.has_arc(last, 0) {
        return Some(path);
    }
    for next in 0..n {
        if graph.has_arc(last, next) && !path.contains(&next) {
            let mut longer = path.clone();
            longer.push(next);
            if let Some(cycle) = first_cycle_by_permutations(graph, longer) {
                return Some(cycle);
            }
        }
    }
    None
}

fn first_three_cycle_by_triples(graph: &Digraph) -> Option<[usize; 3]> {
    let n = graph.vertex_count();
    for a in 0..n {
        for b in 0..n {
            for c in 0..n {
                if graph.has_arc(a, b) && graph.has_arc(b, c) && graph.has_arc(c, a) {
                    return Some([a, b, c]);
                }
            }
        }
    }
    None
}

fn check_components(components: &[Vec<usize>], distances: &Distances) {
    let n = distances.len();
    assert_eq!(components.concat().len(), n);
    assert!(components.iter().all(|set| set.is_sorted() && !set.is_empty()));

    let place_of = |vertex| components.iter().position(|set| set.contains(&vertex)).unwrap();
    let places: Vec<usize> = (0..n).map(place_of).collect();
    for a in 0..n {
        for b in 0..n {
            let a_reaches_b = distances[a][b].is_some();
            let b_reaches_a = distances[b][a].is_some();
            assert_eq!(places[a] == places[b], a_reaches_b && b_reaches_a);
            if a_reaches_b {
                assert!(places[a] <= places[b]);
            }
        }
    }
}

fn check_scores_and_kings(tournament: &Tournament, eccentricities: &[Option<usize>]) {
    let n = tournament.vertex_count();
    let score_of = |a: usize| (0..n).filter(|&b| tournament.has_arc(a, b)).count();
    let scores: Vec<usize> = (0..n).map(score_of).collect();
    assert_eq!(tournament.scores(), scores);

    let least = eccentricities.iter().flatten().min().copied();
    let kings: Vec<usize> = (0..n).filter(|&vertex| eccentricities[vertex] == least).collect();
    assert_eq!(tournament.kings(), kings);

    let king = tournament.king();
    assert_eq!(Some(king.eccentricity), least);
    assert!(kings.contains(&king.vertex));
    let top_score = scores.iter().max().unwrap();
    assert_eq!(scores.iter().position(|score| score == top_score), Some(king.vertex));
}

#[test]
fn distances_and_components_match_floyd_warshall() {
    for graph in digraphs() {
        let distances = floyd_warshall(&graph);
        for (vertex, row) in distances.iter().enumerate() {
            assert_eq!(graph.distances_from(vertex), *row);
            let is_successor = row.iter().map(|&distance| distance == Some(1));
            assert!(graph.successors(vertex).iter().by_vals().eq(is_successor));
        }
        assert_eq!(graph.eccentricities(), eccentricities(&distances));
        check_components(&graph.strong_components(), &distances);
    }
}

#[test]
fn tournament_functions_match_floyd_warshall() {
    for tournament in tournaments() {
        let graph = tournament.as_digraph();
        let n = graph.vertex_count();
        let distances = floyd_warshall(graph);
        let eccentricities = eccentricities(&distances);
        check_components(&tournament.strong_components(), &distances);
        check_scores_and_kings(&tournament, &eccentricities);
        assert!(is_hamiltonian_path(graph, &tournament.hamiltonian_path()));

        let is_strong = n > 1 && eccentricities.iter().all(Option::is_some);
        let cycle = tournament.hamiltonian_cycle();
        assert_eq!(cycle.is_some(), is_strong);
        if let Some(cycle) = cycle {
            assert!(is_hamiltonian_path(graph, &cycle));
            assert_eq!(cycle[0], 0);
            assert!(graph.has_arc(cycle[n - 1], 0));
        }
    }
}

/// `games` has a result for each pair of vertices: 0 if the lower one wins, 1 for a tie, and 2 if
/// the higher one wins.
fn check_path_with_ties(n: usize, games: &[usize]) {
    let game = |low: usize, high: usize| games[high * (high - 1) / 2 + low];
    let has_arc = |a, b| if a < b { game(a, b) != 2 } else { game(b, a) != 0 };
    let graph = Digraph::from_fn(n, has_arc).unwrap();

    let path = Semicomplete::new(graph.clone()).unwrap().hamiltonian_path();
    assert!(is_hamiltonian_path(&graph, &path));
    let unchanged: Vec<usize> = (0..n).collect();
    assert_eq!(path == unchanged, is_hamiltonian_path(&graph, &unchanged));
}

#[test]
fn paths_with_ties_are_valid_and_keep_a_valid_order() {
    for n in 1..=5 {
        for games in all_choices(3, n * (n - 1) / 2) {
            check_path_with_ties(n, &games);
        }
    }

    let mut random = Rng::with_seed(3);
    for n in BOUNDARY_SIZES {
        for outcomes in [2, 3] {
            let games: Vec<usize> =
                (0..n * (n - 1) / 2).map(|_| random.usize(..outcomes)).collect();
            check_path_with_ties(n, &games);
        }
    }
}

#[test]
fn the_subset_method_matches_permutations() {
    let mut random = Rng::with_seed(4);
    let mut graphs = small_digraphs();
    for round in 0..1500 {
        let degree = 2.0 + (round % 7) as f64 / 2.0;
        graphs.push(random_digraph(5 + round % 10, degree, &mut random));
    }
    for graph in graphs {
        let expected = first_cycle_by_permutations(&graph, vec![0]);
        assert_eq!(graph.smallest_hamiltonian_cycle_by_subsets(), Ok(expected));
    }

    let too_large = Digraph::from_arcs(21, []).unwrap();
    assert!(too_large.smallest_hamiltonian_cycle_by_subsets().is_err());
}

#[test]
fn the_search_matches_permutations_across_word_boundaries() {
    let mut random = Rng::with_seed(5);
    for n in [21, 63, 64, 65, 128, 129].repeat(10) {
        // This is a ring, numbered at random, whose blocks of five can be crossed in several orders.
        let rank = random_permutation(n, &mut random);
        let graph = Digraph::from_fn(n, |a, b| {
            let is_on_ring = (rank[a] + 1) % n == rank[b];
            let block = rank[a] / 5;
            let is_in_dense_block = block == rank[b] / 5 && block.is_multiple_of(n / 10);
            is_on_ring || (is_in_dense_block && random.u8(..4) > 0)
        });
        let graph = graph.unwrap();

        let expected = first_cycle_by_permutations(&graph, vec![0]);
        assert_eq!(graph.smallest_hamiltonian_cycle(Duration::MAX), Ok(expected));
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
    for graph in digraphs() {
        assert_eq!(graph.three_cycle(), first_three_cycle_by_triples(&graph));
    }
    for tournament in tournaments() {
        assert_eq!(tournament.three_cycle(), first_three_cycle_by_triples(tournament.as_digraph()));
    }
}

/// For each pair of vertices, how many arcs join them.
fn arc_counts(graph: &Digraph) -> Vec<u8> {
    let mut counts = Vec::new();
    for a in 0..graph.vertex_count() {
        for b in 0..a {
            counts.push(u8::from(graph.has_arc(a, b)) + u8::from(graph.has_arc(b, a)));
        }
    }
    counts
}

#[test]
fn conversions_reversals_and_subgraphs_match_their_arcs() {
    let mut random = Rng::with_seed(5);
    let mut graphs = digraphs();
    graphs.extend(tournaments().into_iter().step_by(7).map(Digraph::from));
    for graph in graphs {
        let n = graph.vertex_count();
        let reversed = Digraph::from_fn(n, |a, b| graph.has_arc(b, a)).unwrap();
        assert_eq!(graph.reversed(), reversed);

        // The set starts inside a word, and has bits past the last vertex.
        let bits: BitVec<u64> = (0..n + 3).map(|_| random.bool()).collect();
        let set = &bits[1..];
        let members: Vec<usize> = (0..n).filter(|&vertex| set[vertex]).collect();
        let part =
            Digraph::from_fn(members.len(), |a, b| graph.has_arc(members[a], members[b])).unwrap();
        assert_eq!(graph.induced(set), part);

        let counts = arc_counts(&graph);
        let tournament = Tournament::try_from(graph.clone());
        let tied = Semicomplete::try_from(graph);
        assert_eq!(tournament.is_ok(), n > 0 && counts.iter().all(|&count| count == 1));
        assert_eq!(tied.is_ok(), n > 0 && !counts.contains(&0));

        let part = if members.is_empty() { None } else { Some(part) };
        if let Ok(tournament) = tournament {
            assert_eq!(tournament.reversed().into_digraph(), reversed);
            assert_eq!(tournament.induced(set).ok().map(Digraph::from), part);
            assert_eq!(Ok(Semicomplete::from(tournament)), tied);
        }
        if let Ok(tied) = tied {
            assert_eq!(tied.reversed().into_digraph(), reversed);
            assert_eq!(tied.induced(set).ok().map(Digraph::from), part);
        }
    }
}
