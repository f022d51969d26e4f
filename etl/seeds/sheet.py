"""A CSV file as people save it -> a header and rows of text. Every CSV that the product reads comes through here."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice

from etl.core.errors import Refusal
from etl.core.text import NOT_UTF8

MAX_CELL_BYTES = 4096
BLANKS = " \t\r\n\xa0\u2007\u2009\u202f\u200b\u3000\ufeff"
_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_BLANK_BY_QUOTE = re.compile(r'"(?:[ \xa0]|(?<=[ \xa0]"))')


def header_key(title: str) -> str:
    """ "VRAM (GB)" and vram_gb are the same header."""
    return re.sub(r"[\W_]+", "", title.casefold())


def too_long(cell: str) -> bool:
    return len(cell) > MAX_CELL_BYTES // 4 and len(cell.encode(errors="replace")) > MAX_CELL_BYTES


def _filled(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:65_536]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell for cell in cells if cell.strip(BLANKS)]


class Sheet:
    """The header is the first line that names most of the `expected` columns, and it decides the delimiter."""

    def __init__(self, file: Iterator[str], label: str, expected: Collection[str]) -> None:
        self.label = label
        top = list(islice(file, _TITLE_LINES))
        if any("\0" in line for line in top):
            raise Refusal(f"{label}: {NOT_UTF8}")
        if not "".join(top).strip(BLANKS):
            raise Refusal(f"{label}: is empty. Its first line should name the columns: {', '.join(expected)}.")
        wanted = {header_key(name) for name in expected}

        def fitness(choice: tuple[int, str]) -> tuple[int, int, int]:
            keys = set(map(header_key, _filled(top[choice[0]], choice[1])))
            named = len(keys & wanted)
            # Where no line names a column, the fullest one is the header that the refusal will speak of.
            return (named, -choice[0], len(keys)) if named else (0, len(keys), -choice[0])

        best = max(((0, d) for d in _DELIMITERS), key=fitness)
        if fitness(best)[0] < len(wanted):
            best = max(((i, d) for i in range(len(top)) for d in _DELIMITERS), key=fitness)
        skipped, self.delimiter = best
        self.header_line = skipped + 1
        self._refuse_rows_above(top[:skipped], top[skipped])
        self._rows = self._read(chain(top[skipped:], file))
        self.header = [cell.strip(BLANKS) for cell in next(self._rows)[1]]

    def _refuse_rows_above(self, above: list[str], header: str) -> None:
        """A title is one cell, or a sentence; a block of labels and values is set off by an empty row."""
        width, set_off = len(_filled(header, self.delimiter)), False
        for number, line in reversed(list(enumerate(above, 1))):
            set_off = set_off or not _filled(line, self.delimiter)
            # In a sentence a space follows each comma, as in a row only where the header is typed so too.
            marks = [d for d in _DELIMITERS if f"{d} " in header or line.count(f"{d} ") != line.count(d)]
            cells = max((len(_filled(line, mark)) for mark in marks), default=1)
            if cells >= (max(2, min(width, 3)) if set_off else min(width, 2)):
                raise Refusal(
                    f"{self.label}:{number}: looks like a row, but line {self.header_line} is the one that names the "
                    "columns. Put the header first, with the names asked for, and remove any title above it."
                )

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with the line on which it starts."""
        return self._rows

    def _read(self, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
        # Strict reading catches a quote that is never closed, but takes no spaces round a quoted cell: drop those.
        mark = re.escape(self.delimiter)
        padded = re.compile(rf'(?:^|(?<={mark}))[ \xa0]*+("(?:[^"]|"")*+")[ \xa0]*+(?={mark}|\r?$)')
        tidy = (padded.sub(r"\1", line) if _BLANK_BY_QUOTE.search(line) else line for line in lines)
        reader = csv.reader(tidy, delimiter=self.delimiter, strict=True)
        line = self.header_line
        try:
            for cells in reader:
                if cells and (cells[0].strip(BLANKS) or "".join(cells).strip(BLANKS)):
                    yield line, cells
                line = self.header_line + reader.line_num
        except csv.Error as error:
            cause = f"a cell is over {MAX_CELL_BYTES:,} bytes, or " if "limit" in str(error) else ""
            remedy = 'Close it, and write a quote inside a quoted cell as "".'
            raise Refusal(f"{self.label}:{line}: {cause}a quote is not closed where its cell ends. {remedy}") from None
