//! The rows under a header, and what kind of cells each of their columns holds.

use foldhash::HashSet;
use trafodiag_io::{Cell, Table};

/// How many of a column's filled cells show what kind of thing it holds.
const CELLS_JUDGED: usize = 200;

/// Some rows of a table.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub table: &'a Table,
    pub rows: &'a [u32],
}

impl<'a> Body<'a> {
    /// The cells of a column that are not empty.
    pub fn filled(self, column: usize) -> impl Iterator<Item = Cell<'a>> + Clone {
        let cells = self.rows.iter().map(move |&row| self.table.row(row as usize).cell(column));
        cells.filter(|cell| !cell.is_empty())
    }

    /// Whether some cells of a column hold something, and at least half of those pass `test`.
    pub fn mostly(self, column: usize, test: impl Fn(Cell) -> bool) -> bool {
        let cells = self
            .filled(column)
            .filter(|cell| cell.is_number() || !cell.is_missing())
            .take(CELLS_JUDGED);
        let (all, passed) =
            cells.fold((0, 0), |(all, passed), cell| (all + 1, passed + usize::from(test(cell))));
        passed > 0 && 2 * passed >= all
    }

    pub fn is_numeric(self, column: usize) -> bool {
        self.mostly(column, |cell| cell.is_result())
    }

    /// How many different texts a column begins with, and among how many cells.
    pub fn variety(self, column: usize) -> (usize, usize) {
        let texts: Vec<_> =
            self.filled(column).take(CELLS_JUDGED).map(|cell| cell.text()).collect();
        (texts.iter().collect::<HashSet<_>>().len(), texts.len())
    }
}
