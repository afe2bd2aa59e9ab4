"""Bring the pages' tables of parameters up to date."""

from pathlib import Path

from manual.parameters import with_tables

for page in sorted((Path(__file__).parents[1] / "docs").glob("*.md")):
    page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
