//! Nearest-neighbour search: a tree of boxes in few dimensions, and a screened scan in many.

mod box_search;
mod box_tree;
mod index;
mod knn;
mod metric;
mod points;
mod scan;
mod screen;
mod subsets;

pub use index::Neighbours;
pub use knn::{Knn, KnnParams};
pub use metric::{Distance, Neighbour};
pub use subsets::KnnOnSubsets;
