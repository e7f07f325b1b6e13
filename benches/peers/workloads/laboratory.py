"""Dissolved gases by the published methods, and the assessment of a laboratory's table."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

from harness import Array, Case, Draw, Workload

# A zone is its place here, and one more than the last for none.
CODES = ["PD", "T1", "T2", "T3", "D1", "D2", "DT"]
GASES = ["H2", "CH4", "C2H6", "C2H4", "C2H2"]
USUAL_PPM = np.array([15, 8, 6, 5, 0])
HIGH_PPM = np.array([150, 130, 90, 280, 20])
# Each test's heading, sound value, and the limits of fair and poor up to 72.5 kV.
TESTS = {
    "acidity (mg KOH/g)": (0.03, 0.15, 0.30),
    "water (mg/kg)": (10, 30, 40),
    "interfacial tension (mN/m)": (40, 28, 22),
}
# In the order of our `Severity::WORST_FIRST`.
ACT, WATCH, UNKNOWN, GOOD = range(4)


def first_that_fits(conditions: dict[str, Array], otherwise: int) -> Array:
    zones = [np.int8(CODES.index(code)) for code in conditions]
    return np.select(list(conditions.values()), zones, np.int8(otherwise))


def duval(ppm: Array) -> Array:
    """Triangle 1, from a row for each gas."""
    _, methane, _, ethylene, acetylene = ppm
    scale = 100 / (methane + ethylene + acetylene)
    methane, ethylene, acetylene = methane * scale, ethylene * scale, acetylene * scale
    thermal, arcing = acetylene < 4, acetylene >= 13
    conditions = {
        "PD": methane >= 98,
        "T1": thermal & (ethylene < 20),
        "T2": thermal & (ethylene < 50),
        "T3": (acetylene < 15) & (ethylene >= 50),
        "D1": arcing & (ethylene < 23),
        "D2": (acetylene >= 29) | (arcing & (ethylene < 40)),
    }
    return first_that_fits(conditions, CODES.index("DT"))


def iec(ppm: Array) -> Array:
    """The three ratios of IEC 60599, from a row for each gas."""
    acetylene, methane, ethylene = ppm[4] / ppm[3], ppm[1] / ppm[0], ppm[3] / ppm[2]
    thermal, arcing = methane > 1, methane >= 0.1
    conditions = {
        "PD": ~arcing & (ethylene < 0.2),
        "D2": (acetylene >= 0.6) & (acetylene <= 2.5) & arcing & ~thermal & (ethylene > 2),
        "D1": (acetylene > 1) & arcing & (methane <= 0.5) & (ethylene > 1),
        "T1": thermal & (ethylene < 1),
        "T2": (acetylene < 0.1) & thermal & (ethylene <= 4),
        "T3": (acetylene < 0.2) & thermal & (ethylene > 4),
    }
    return first_that_fits(conditions, len(CODES))


def zones(draw: Draw) -> Case:
    ppm = draw.rng.lognormal(3, 1.5, (5, draw.size(100_000)))
    return Case(
        f"{ppm.shape[1]:,} analyses",
        {"NumPy": lambda: (duval(ppm), iec(ppm))},
        lambda ours, theirs: assert_array_equal(ours["zones"], theirs),
        {"ppm": ppm},
        {"codes": CODES},
    )


def write_table(draw: Draw, units: int, path: Path) -> None:
    """Ten yearly samples of each unit. A few have fair or poor oil, or an arc before their last sample."""
    usual = np.r_[USUAL_PPM, [sound for sound, _, _ in TESTS.values()]]
    values = usual * draw.rng.uniform(0.98, 1.02, (units, 10, len(usual)))
    state = draw.rng.integers(20, size=units)
    values[state == 0, -1, :5] += [150, 40, 5, 60, 70]
    values[state == 1, :, 5] *= 12
    values[state == 2, :, 5] *= 6
    values[state == 3, :, 7] /= 2
    table = pd.DataFrame(values.reshape(-1, len(usual)).round(3), columns=[*GASES, *TESTS])
    table.insert(0, "unit", np.repeat([f"T{unit:06}" for unit in range(units)], 10))
    table.insert(
        1, "date", [f"{year}-06-{unit % 28 + 1:02}" for unit in range(units) for year in range(2016, 2026)]
    )
    table.insert(2, "voltage (kV)", 66)
    table.sort_values("date", kind="stable").to_csv(path, index=False)


def ranked(path: Path) -> pd.DataFrame:
    """What an engineer's script would do, which is far less than `assess` does.

    It holds each unit's newest results to the limits, follows their trends and the rises of the gases,
    and ranks the units with a line on each. It trusts the table, and gives no evidence or advice.
    """
    table = pd.read_csv(path, parse_dates=["date"], date_format="%Y-%m-%d").sort_values("date")
    table["year"] = (table["date"] - pd.Timestamp("2026-01-01")).dt.days / 365.25
    table["unit"] = table["unit"].astype("category")
    units = table.groupby("unit")
    newest, before = units.last(), units.nth(-2).set_index("unit").sort_index()

    latest = units.tail(5)
    series = latest[["year", *TESTS]]
    centred = series - series.groupby(latest["unit"]).transform("mean")
    sums = centred.mul(centred["year"], axis=0).groupby(latest["unit"]).sum()
    conditions = {}
    for test, (_, fair, poor) in TESTS.items():
        worse, next_year = np.sign(poor - fair), newest[test] + sums[test] / sums["year"]
        conditions[ACT, f"{test} is poor"] = worse * (newest[test] - poor) > 0
        conditions[WATCH, f"{test} is fair"] = worse * (newest[test] - fair) > 0
        conditions[WATCH, f"{test} will be poor"] = worse * (next_year - poor) > 0

    rises = (newest[GASES] - before[GASES]).clip(lower=0).to_numpy()
    is_gassing, zone = (rises > HIGH_PPM / 4).any(axis=1), duval(rises.T + 1e-9)
    conditions |= {(ACT, f"gassing, {code}"): is_gassing & (zone == at) for at, code in enumerate(CODES)}
    conditions[WATCH, "a gas is high"] = (newest[GASES] > HIGH_PPM).any(axis=1)
    conditions[UNKNOWN, "nothing is current"] = newest["year"] < -2

    findings = [*sorted(conditions), (GOOD, "nothing wrong")]
    first = np.select([conditions[finding] for finding in findings[:-1]], range(len(conditions)), -1)
    result = pd.DataFrame(findings, columns=["rank", "summary"]).iloc[first].set_index(newest.index)
    return result.sort_values("rank", kind="stable")


def assessment(draw: Draw) -> Case:
    units, fleet = draw.size(1000), draw.folder / "fleet"
    fleet.mkdir()
    write_table(draw, units, fleet / "oil.csv")
    return Case(
        f"{units:,} units × 10 samples",
        {"pandas": lambda: ranked(fleet / "oil.csv")},
        lambda ours, theirs: assert_array_equal(ours["ranks"], theirs.sort_index()["rank"]),
        params={"fleet": str(fleet)},
    )


WORKLOADS = [
    Workload("gases by Duval's triangle and IEC ratios", zones),
    Workload("assess a laboratory's table", assessment, splits=True),
]
