use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn naive_distance(a: &[u64], b: &[u64], measure: Similarity) -> f64 {
    fn edits(a: &[u64], b: &[u64]) -> usize {
        match (a, b) {
            ([], rest) | (rest, []) => rest.len(),
            ([x, a @ ..], [y, b @ ..]) if x == y => edits(a, b),
            _ => 1 + edits(&a[1..], b).min(edits(a, &b[1..])).min(edits(&a[1..], &b[1..])),
        }
    }
    let set = |run: &[u64]| run.iter().copied().collect::<BTreeSet<_>>();
    let dot = |a: &[u64], b: &[u64]| {
        a.iter().flat_map(|x| b.iter().filter(move |y| x == *y)).count() as f64
    };
    match measure {
        Similarity::Jaccard => {
            1.0 - (&set(a) & &set(b)).len() as f64 / (&set(a) | &set(b)).len() as f64
        }
        Similarity::EditDistance => edits(a, b) as f64 / a.len().max(b.len()) as f64,
        Similarity::Cosine => 1.0 - dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt()),
    }
}

/// The textbook algorithm, on one point for every run.
fn naive_labels(
    runs: &[Vec<u64>],
    measure: Similarity,
    epsilon: f64,
    min_samples: usize,
) -> Vec<Option<usize>> {
    let neighbours = |of: usize| -> Vec<usize> {
        (0..runs.len())
            .filter(|&to| naive_distance(&runs[of], &runs[to], measure) <= epsilon + 1e-9)
            .collect()
    };
    let (mut labels, mut next) = (vec![None; runs.len()], 0);
    for start in 0..runs.len() {
        if labels[start].is_some() || neighbours(start).len() < min_samples {
            continue;
        }
        let mut queue = vec![start];
        while let Some(point) = queue.pop() {
            if labels[point].is_none() {
                labels[point] = Some(next);
                queue.extend(
                    Some(neighbours(point))
                        .filter(|all| all.len() >= min_samples)
                        .into_iter()
                        .flatten(),
                );
            }
        }
        next += 1;
    }
    labels
}

fn weighted(runs: &[Vec<u64>]) -> Vec<Point> {
    let mut points = Vec::<Point>::new();
    for run in runs {
        match points.iter_mut().find(|point| point.symbols == *run) {
            Some(point) => point.weight += 1,
            None => points.push(Point::new(run.clone(), 1)),
        }
    }
    points
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn clusters_equal_the_textbook_algorithms_under_each_measure(
        runs in vec(vec(0..4_u64, 1..5), 0..24),
        tenths in 0..=10_u8,
        min_samples in 1..6_usize,
    ) {
        let (points, epsilon) = (weighted(&runs), f64::from(tenths) / 10.0);
        for &measure in Similarity::ALL {
            let clusters = dbscan(&points, measure, epsilon, min_samples);
            let label = |run: &Vec<u64>| clusters.iter().position(|it| it.iter().any(|&i| points[i].symbols == *run));
            let labels: Vec<_> = runs.iter().map(label).collect();
            prop_assert_eq!(labels, naive_labels(&runs, measure, epsilon, min_samples));
        }
    }
}

#[test]
fn tuning_finds_the_distance_that_parts_variants_from_noise() {
    let variants = (10..16).map(|last| vec![1, 2, 3, 4, last]);
    let points = weighted(&variants.chain([vec![20, 21], vec![22, 23]]).collect::<Vec<_>>());
    let epsilon = tuned_epsilon(&points, Similarity::EditDistance, 3).unwrap();
    assert_eq!(epsilon, 0.2);
    assert_eq!(dbscan(&points, Similarity::EditDistance, epsilon, 3), [[0, 1, 2, 3, 4, 5]]);
}
