//! The Shapley values of several rows in one pass over a tree.
//!
//! On the path to a leaf of value v, let z be the share of the training weight that passes the
//! splits on one feature, and o be 1 if the row passes them and otherwise 0. The Shapley weights are
//! beta integrals, so the leaf gives feature i
//!
//! v ∫ (oᵢ − zᵢ) / fᵢ(t) · Π fⱼ(t) dt over 0..1, where f(t) = z (1 − t) + o t.
//!
//! The integrand is a polynomial, which Gauss–Legendre quadrature integrates exactly. Products are
//! handed down the tree and summed on the way up, as in Linear TreeShap (Yu and others, 2022).

use multiversion::multiversion;

use super::sum::Member;

/// The most rows that go through a tree together, and share the work that depends on no row.
pub(super) const BATCH: usize = 16;

/// Some rows on their way through the trees, at `N` of the quadrature's points.
pub(super) struct Walk<'a, const N: usize> {
    /// By row and feature.
    keys: &'a [u32],
    rows: usize,
    classes: usize,
    passages: Vec<Passage>,
    /// The splits from the root down.
    path: Vec<Visit<N>>,
    /// By depth and row: the product of f down to there.
    products: Vec<[f64; N]>,
    /// By depth, row and class: the sum of value times product over the leaves seen below there.
    sums: Vec<[f64; N]>,
    /// By feature, row and class, each in parts that are added at the end.
    values: Vec<[f64; 4]>,
}

/// The splits on one feature along the current path.
#[derive(Clone, Copy)]
struct Passage {
    /// z.
    share: f64,
    /// A bit for each row whose o is 0.
    failed: u32,
}

/// A split whose children are visited in turn.
#[derive(Clone, Copy)]
struct Visit<const N: usize> {
    node: usize,
    /// How many children are done.
    done: usize,
    /// Its feature's passage above it.
    before: Passage,
    /// A bit for each row that does not go to the current child.
    elsewhere: u32,
    /// The change in (o − z) / f at the current child, by [`case`](Self::case).
    credits: [[f64; N]; 3],
}

impl<const N: usize> Visit<N> {
    /// 0 for a row that passes, 1 for one that fails here, and 2 for one that failed before.
    #[inline(always)]
    fn case(&self, row: usize) -> usize {
        let failed = self.before.failed;
        ((failed >> row & 1) + ((failed | self.elsewhere) >> row & 1)) as usize
    }
}

impl<'a, const N: usize> Walk<'a, N> {
    /// For at most [`BATCH`] rows, and trees of at most this depth.
    pub fn new(keys: &'a [u32], features: usize, classes: usize, depth: usize) -> Self {
        let (rows, open) = (keys.len() / features, Passage { share: 1.0, failed: 0 });
        let visit = Visit { node: 0, done: 0, before: open, elsewhere: 0, credits: [[0.0; N]; 3] };
        Self {
            keys,
            rows,
            classes,
            passages: vec![open; features],
            path: vec![visit; depth],
            products: vec![[0.0; N]; (depth + 1) * rows],
            sums: vec![[0.0; N]; (depth + 1) * rows * classes],
            values: vec![[0.0; 4]; features * rows * classes],
        }
    }

    /// Adds what a tree with at least one split gives at these places and weights.
    pub fn add(&mut self, member: &Member, points: &[(f64, f64); N]) {
        self.products[..self.rows].fill(points.map(|(_, weight)| weight * member.weight));
        walk_tree(self, member, &points.map(|(t, _)| t));
    }

    /// Writes the values by row, feature and class.
    pub fn finish(self, values: &mut [f64]) {
        for (at, parts) in self.values.chunks(self.classes).enumerate() {
            let (feature, row) = (at / self.rows, at % self.rows);
            let values = &mut values[(row * self.passages.len() + feature) * self.classes..];
            values.iter_mut().zip(parts).for_each(|(value, parts)| *value = parts.iter().sum());
        }
    }

    #[inline(always)]
    fn enter(&mut self, Member { tree, .. }: &Member, node: usize, depth: usize) {
        let (split, features) = (tree.nodes[node], self.passages.len());
        let (feature, visit) = (split.feature as usize, &mut self.path[depth]);
        (visit.node, visit.done, visit.before, visit.elsewhere) =
            (node, 0, self.passages[feature], 0);
        for row in 0..self.rows {
            visit.elsewhere |=
                u32::from(self.keys[row * features + feature] > split.threshold) << row;
        }
        self.sums[depth * self.rows * tree.width..][..self.rows * tree.width].fill([0.0; N]);
    }

    /// Hands the products down to a child that gets this share of the split's weight. A feature met
    /// again replaces its earlier factor, and its earlier credit.
    #[inline(always)]
    fn hand_down(
        &mut self,
        depth: usize,
        share: f64,
        t: &[f64; N],
        failed_credit: &[f64; N],
    ) -> Passage {
        let visit = &mut self.path[depth];
        let (before, after) = (visit.before.share, visit.before.share * share);
        let (mut factors, [mut passing, mut failing]) = ([[share; N]; 3], [[0.0; N]; 2]);
        for (lane, &t) in t.iter().enumerate() {
            let (old, new) = (before * (1.0 - t) + t, after * (1.0 - t) + t);
            let inverse = 1.0 / (old * new);
            factors[0][lane] = new * new * inverse;
            factors[1][lane] = after * (1.0 - t) * new * inverse;
            passing[lane] = (before - after) * inverse;
            failing[lane] = failed_credit[lane] - (1.0 - before) * new * inverse;
        }
        (visit.credits[0], visit.credits[1]) = (passing, failing);
        let (above, below) = self.products[depth * self.rows..].split_at_mut(self.rows);
        for (row, (above, below)) in above.iter().zip(below).enumerate() {
            *below = times(*above, factors[visit.case(row)]);
        }
        Passage { share: after, failed: visit.before.failed | visit.elsewhere }
    }

    /// Takes up what lies below the current child of the split at `depth`, and moves on to the next.
    #[inline(always)]
    fn take_up(&mut self, Member { tree, class, .. }: &Member, depth: usize) {
        let (visit, rows, width) = (&mut self.path[depth], self.rows, tree.width);
        let split = tree.nodes[visit.node];
        let child = split.left as usize + visit.done;
        let (is_leaf, pure_class) = (tree.is_leaf(child), tree.pure_class(child));
        let (sums, below) = self.sums[depth * rows * width..].split_at_mut(rows * width);
        for (row, &product) in self.products[(depth + 1) * rows..][..rows].iter().enumerate() {
            let (credit, sums) =
                (visit.credits[visit.case(row)], &mut sums[row * width..][..width]);
            let values =
                &mut self.values[(split.feature as usize * rows + row) * self.classes + class..];
            if !is_leaf {
                for ((sum, &below), value) in sums.iter_mut().zip(&below[row * width..]).zip(values)
                {
                    collect(sum, below, integral(below, credit), value);
                }
            } else if let Some(class) = pure_class {
                collect(&mut sums[class], product, integral(product, credit), &mut values[class]);
            } else {
                let integral = integral(product, credit);
                for ((sum, &leaf), value) in sums.iter_mut().zip(tree.values(child)).zip(values) {
                    let leaf = f64::from(leaf);
                    collect(sum, times(product, [leaf; N]), times(integral, [leaf; 4]), value);
                }
            }
        }
        (visit.done, visit.elsewhere) = (visit.done + 1, !visit.elsewhere);
    }
}

#[multiversion(targets = "simd")]
fn walk_tree<const N: usize>(walk: &mut Walk<'_, N>, member: &Member, t: &[f64; N]) {
    // (o − z) / f where o is 0.
    let (tree, failed_credit) = (&member.tree, t.map(|t| -1.0 / (1.0 - t)));
    let (mut depth, mut entering) = (0, Some(0));
    loop {
        if let Some(node) = entering.take() {
            walk.enter(member, node, depth);
        }
        let Visit { node, done, before, .. } = walk.path[depth];
        let (feature, left) = (tree.nodes[node].feature as usize, tree.nodes[node].left as usize);
        if done == 2 {
            walk.passages[feature] = before;
            let Some(above) = depth.checked_sub(1) else { return };
            depth = above;
        } else {
            walk.passages[feature] =
                walk.hand_down(depth, tree.share(left, left + done), t, &failed_credit);
            if !tree.is_leaf(left + done) {
                (depth, entering) = (depth + 1, Some(left + done));
                continue;
            }
        }
        walk.take_up(member, depth);
    }
}

#[inline(always)]
fn times<const N: usize>(mut a: [f64; N], b: [f64; N]) -> [f64; N] {
    for lane in 0..N {
        a[lane] *= b[lane];
    }
    a
}

/// The integral of a sum against a credit, in four parts.
#[inline(always)]
fn integral<const N: usize>(sum: [f64; N], credit: [f64; N]) -> [f64; 4] {
    let terms = times(sum, credit);
    let mut parts = [terms[0], terms[1], terms[2], terms[3]];
    for lane in 4..N {
        parts[lane % 4] += terms[lane];
    }
    parts
}

/// Adds a child's sum to its parent's, and its integral to `value`.
#[inline(always)]
fn collect<const N: usize>(
    parent: &mut [f64; N],
    child: [f64; N],
    integral: [f64; 4],
    value: &mut [f64; 4],
) {
    let (mut sum, mut total) = (*parent, *value);
    for lane in 0..N {
        sum[lane] += child[lane];
    }
    for lane in 0..4 {
        total[lane] += integral[lane];
    }
    (*parent, *value) = (sum, total);
    // Or with AVX-512 the compiler spreads the classes over the lanes, by slow gathers.
    std::hint::black_box(());
}
