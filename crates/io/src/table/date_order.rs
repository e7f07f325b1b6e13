//! Whether a column's dates have the day or the month first.

use super::{Cell, Table, date};
use crate::error::{Error, Result, quoted};
use crate::options::DateOrder;
use crate::setting::Setting;

/// Against this many dates in one order, one in the other is a slip and costs only its cell.
const DATES_PER_SLIP: usize = 20;

/// How many dates of one kind there are, and the line and text of the first.
#[derive(Default)]
struct Seen<'a>(usize, (usize, &'a str));

impl Table {
    /// The order of day and month in some `cells`, for [`Cell::date`]: the option if one is set,
    /// or else what they or their `header` show. An error if they could all be read both ways.
    pub fn date_order<'a>(
        &self,
        header: &str,
        cells: impl Iterator<Item = Cell<'a>>,
    ) -> Result<DateOrder> {
        if let Some(order) = self.options.date_order {
            return Ok(order);
        }
        let [mut day_first, mut month_first, mut either] = <[Seen; 3]>::default();
        for cell in cells.filter(|cell| !date::has_year_first(cell.text())) {
            let orders = [DateOrder::DayFirst, DateOrder::MonthFirst];
            let seen = match orders.map(|order| date::parse(cell.text(), order)) {
                [Some(_), None] => &mut day_first,
                [None, Some(_)] => &mut month_first,
                [a, b] if a != b => &mut either,
                _ => continue,
            };
            if seen.0 == 0 {
                seen.1 = (cell.row().line(), cell.text());
            }
            seen.0 += 1;
        }
        let header = header.to_lowercase().replace(['-', '.'], "/");
        let says = |forms: &[&str]| forms.iter().any(|form| header.contains(form));
        let (line, problem) = match (day_first, month_first, either) {
            (Seen(0, _), Seen(0, _), Seen(0, _)) => return Ok(DateOrder::DayFirst),
            (Seen(0, _), Seen(0, _), _) if says(&["mm/dd"]) => return Ok(DateOrder::MonthFirst),
            (Seen(0, _), Seen(0, _), Seen(_, (line, text))) => {
                // Dates with points between their parts have the day first wherever they are usual.
                if says(&["dd/mm", "jj/mm", "tt/mm"]) || text.matches('.').count() >= 2 {
                    return Ok(DateOrder::DayFirst);
                }
                (line, format!("the date {} may have the day or the month first", quoted(text)))
            }
            (Seen(days, (line, a)), Seen(months, (other, b)), _) => {
                if days.max(months) >= DATES_PER_SLIP * days.min(months) {
                    return Ok(if days > months {
                        DateOrder::DayFirst
                    } else {
                        DateOrder::MonthFirst
                    });
                }
                let (a, b) = (quoted(a), quoted(b));
                (
                    line,
                    format!("{a} has the day first, but {b} on line {other} has the month first"),
                )
            }
        };
        Err(Error::Ambiguous {
            place: self.place(Some(line)),
            problem,
            setting: Setting::DateOrder,
        })
    }
}
