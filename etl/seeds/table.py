"""One seed file -> typed columns, with every problem in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from etl.core.errors import Refusal, did_you_mean
from etl.core.numbers import Number, uses_decimal_comma
from etl.core.records import Record
from etl.core.text import open_text
from etl.schema.model import PART, Column, Row, Table
from etl.seeds.sheet import BLANKS, MAX_CELL_BYTES, Sheet, header_key, too_long

MAX_ROWS = 1_000_000
MAX_FILE_BYTES = 256 * 2**20


class Layout(NamedTuple):
    """How a file is saved."""

    places: dict[str, int]
    """Where in a row each column is."""
    delimiter: str
    comma_decimal: bool


@dataclass(frozen=True)
class Seed:
    table: Table
    path: Path
    lines: Sequence[int]
    columns: dict[str, Sequence[Any]]
    """Values by column. A cell that did not parse is None."""
    problems: list[str]
    layout: "Layout"

    @cached_property
    def rows(self) -> list[Row]:
        return list(zip(*(self.columns[name] for name in self.table.names), strict=True))

    def records(self) -> list[Record]:
        """Each row, in the columns that a file has."""
        names = [column.name for column in self.table.in_file]
        return [dict(zip(names, row[1:], strict=True)) for row in self.each(*names)]

    def each(self, *names: str) -> Iterator[Row]:
        """The line of each row, then its values in these columns."""
        return zip(self.lines, *(self.columns[name] for name in names), strict=True)

    def problem(self, line: int, column: str, value: object, remedy: str) -> str:
        shown = f"{value:g}" if isinstance(value, float) else str(value)
        return f"{self.path}:{line}: {column}: {shown[:80]!r} {remedy}"


def read_seed(path: Path, table: Table) -> Seed:
    """Raises Refusal where the file as a whole cannot be read; problems of single rows are in the result."""
    _check_size(path)
    with open_text(path) as file:
        sheet = Sheet(file, str(path), [column.name for column in table.in_file])
        places = _places(sheet, table)
        lines, texts, surplus_cells = _by_column(sheet)
    cells_of = {c.name: texts[places[c.name]] if c.name in places else [""] * len(lines) for c in table.in_file}
    distinct = {name: set(cells) for name, cells in cells_of.items()}
    numbers = [text for c in table.in_file if isinstance(c.parser, Number) for text in distinct[c.name]]
    comma_decimal = uses_decimal_comma(numbers, sheet.delimiter)
    seed = Seed(table, path, lines, {}, [], Layout(places, sheet.delimiter, comma_decimal))
    remedy = f"has no column. Remove it, or quote the cell that holds a {sheet.delimiter!r}."
    found = [(line, seed.problem(line, "surplus cell", cell, remedy)) for line, cell in surplus_cells]
    for column in table.in_file:
        cells_in = cells_of[column.name]
        values, errors = _parse(distinct[column.name], column, table.needs(column), comma_decimal)
        seed.columns[column.name] = list(map(values.get, cells_in))
        if errors:
            bad = ((line, cell) for line, cell in zip(seed.lines, cells_in, strict=True) if cell in errors)
            found += [(line, seed.problem(line, column.name, cell, errors[cell])) for line, cell in bad]
    seed.columns["position"] = range(1, len(lines) + 1)
    if PART in table.columns:
        seed.columns[PART.name] = _numbered(zip(*(seed.columns[name] for name in table.key[:-1]), strict=True))
    seed.problems.extend(problem for _, problem in sorted(found))
    return seed


def _by_column(sheet: Sheet) -> tuple[list[int], list[list[str]], list[tuple[int, str]]]:
    """The line of each row, the cells of each column, and the first cell of any row that is in no named column."""
    width = len(sheet.header)
    unnamed = [index for index, title in enumerate(sheet.header) if not title]
    lines, surplus_cells, rows = [], [], iter(sheet)
    columns: list[list[str]] = [[] for _ in range(width)]
    shared: dict[str, str] = {}
    # A batch stays in the processor's cache while it is turned, and equal cells come to share one string.
    while batch := list(islice(rows, 200)):
        for line, cells in batch:
            lines.append(line)
            if unnamed or len(cells) != width:
                cells += [""] * (width - len(cells))
                if surplus := [cell for cell in (*(cells[i] for i in unnamed), *cells[width:]) if cell.strip(BLANKS)]:
                    surplus_cells.append((line, surplus[0]))
        for column, texts in zip(columns, zip(*(cells for _, cells in batch), strict=False), strict=False):
            column.extend(map(shared.setdefault, texts, texts))
    return lines, columns, surplus_cells


def _numbered(keys: Iterator[Row]) -> list[int]:
    seen, numbers = Counter[Row](), []
    for key in keys:
        seen[key] += 1
        numbers.append(seen[key])
    return numbers


def _check_size(path: Path) -> None:
    if not path.is_file():
        raise Refusal(f"{path}: is missing. Restore it from version control or from the packaged seeds.")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise Refusal(f"{path}: is over the limit of {MAX_FILE_BYTES >> 20} MB. Check that it is the right file.")
    if size > MAX_ROWS and path.read_bytes().count(b"\n") > MAX_ROWS + 1:
        raise Refusal(f"{path}: is over the limit of {MAX_ROWS:,} rows. Check that it is the right file.")


def _places(sheet: Sheet, table: Table) -> dict[str, int]:
    """Where in a row each column is."""
    known = {header_key(column.name): column.name for column in table.in_file}
    places: dict[str, int] = {}
    problems = []
    for index, title in enumerate(sheet.header):
        name = known.get(header_key(title))
        if name in places:
            problems.append(f"column {title!r} appears twice. Keep one.")
        elif name:
            places[name] = index
        elif title:
            problems.append(f"unknown column {title[:80]!r}.{did_you_mean(title, known.values()) or ' Remove it.'}")
    if not places:
        problems = [f"found no header. The first line should be: {','.join(known.values())}"]
    elif missing := [c.name for c in table.in_file if c.name not in places and not c.optional]:
        problems.append(f"missing column {', '.join(missing)}. Add it to the header; unknown figures stay empty.")
    if problems:
        raise Refusal("\n".join(f"{sheet.label}:{sheet.header_line}: {problem}" for problem in problems))
    return places


def _parse(cells: set[str], column: Column, needed: bool, comma_decimal: bool) -> tuple[dict[str, Any], dict[str, str]]:
    """Each distinct cell of a column is parsed once: its value, or what is wrong with it."""
    values, errors = {}, {}
    parser = column.parser
    for cell in cells:
        try:
            if too_long(cell):
                raise ValueError(f"is over the limit of {MAX_CELL_BYTES:,} bytes; shorten it")
            if text := cell.strip(BLANKS):
                values[cell] = parser(text, comma_decimal) if isinstance(parser, Number) else parser(text)
            elif column.default is not None:
                values[cell] = column.default
            elif needed:
                raise ValueError(f"is empty; fill it in ({column.description})")
        except ValueError as error:
            errors[cell] = f"{error}." + ("" if needed or "not a number" not in str(error) else " Empty means unknown.")
    return values, errors
