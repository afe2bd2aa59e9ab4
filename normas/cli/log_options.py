"""The options with which `monitor` and `learn` read an event log."""

from typing import Annotated

from normas.cli.options import Option

LOG_FORMATS = "XES, CSV, JSON Lines, Parquet or Excel, gzipped or not, or - for standard input."
Step = Annotated[
    str | None, Option(help="What a step is worth, such as day or 15min. Default: the finest unit.")
]
Column = Annotated[str | None, Option(metavar="COLUMN", help="If it has no usual name.")]
DayFirst = Annotated[
    bool | None, Option("--day-first/--month-first", help="For dates such as 03/04/2024.")
]
TimeAs = Annotated[
    str | None, Option(help="For times that are numbers: steps, compact, unix or serial.")
]
Sheets = Annotated[
    list[str] | None, Option("--sheet", help="The sheet of a workbook to read. May repeat.")
]
