//! Dissolved gases and paper ageing in transformer liquids, as functions on numbers and dates.
