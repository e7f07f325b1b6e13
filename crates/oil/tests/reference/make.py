"""Writes laboratory.xlsx: a workbook with a title, real dates, percentages and three sheets."""

from datetime import date
from pathlib import Path

from openpyxl import Workbook

book = Workbook()
quality = book.create_sheet("Oil quality")
quality.append(["Insulating oil report"])
quality.append([])
quality.append(["Transformer", "Date sampled", "Acid No.", "Colour", "DDF 90 °C"])
quality.append(["T1", date(2024, 2, 1), 0.02, 1, 0.005])
quality.append(["T2", date(2024, 3, 1), "<0.01", "L1.5", "-"])
quality["E4"].number_format = "0.00%"

gases = book.create_sheet("Gases")
gases.append(["Transformer", "Date sampled", "H2", "CH4", "C2H4", "C2H2"])
gases.append(["T1", date(2024, 2, 1), 300, 60, 70, 85])

book.create_sheet("Notes").append(["Results relate only to the samples received."])
del book["Sheet"]
book.save(Path(__file__).with_name("laboratory.xlsx"))
