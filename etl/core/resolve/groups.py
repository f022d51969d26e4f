"""Divide a text's mentions into parts, and give each part the sizes and counts that are said of it."""

from bisect import bisect
from typing import NamedTuple

from .counts import Stated
from .mentions import BREAKS, Mention, Span, Text
from .sizes import Size, size_of
from .words import IN_NAMES, LETTERS, Token

_COUNTS = frozenset(("before", "after", "total", "nodes", "number", "fraction", "many"))
_PLAIN = ("before", "after", "keyed")
_NAMES_OF_COOLERS = ("2", "3")
_WORDS = frozenset(("stranger", "tag", "filler", "plain", "neutral", "state"))
_YEARS = range(1995, 2040)


class Group(NamedTuple):
    """One part: its mentions all mean the same thing, or are alternatives."""

    link: str
    """How it follows the part before: + adds to it, and a comma may only repeat it."""
    mentions: tuple[Mention, ...]
    machine: str | None
    sizes: tuple[Size, ...]
    counts: tuple[Stated, ...]


class Groups:
    def __init__(self, text: Text) -> None:
        self._text, self._tokens, self._spans = text, text.tokens, text.spans
        self._places = [span.at for span in text.spans]
        self._sizes: list[list[Size]] = [[] for _ in range(len(text.spans) or 1)]
        self._counts: list[list[Stated]] = [[] for _ in range(len(text.spans) or 1)]
        self.ram_gb: float | None = None
        """The host's RAM, where the text gives it."""
        self._host = -1
        for index, token in enumerate(self._tokens):
            if token.kind in ("host", "processor", "host size"):
                self._host = index
            if token.kind in ("size", "host size"):
                self._take_size(index, token)
            elif token.kind in _COUNTS and text.spans:
                self._take_count(index, token)

    def read(self) -> list[Group]:
        groups: list[Group] = []
        for index, span in enumerate(self._spans):
            link, counts = self._link(index) if index else "+", self._counts[index]
            if link == "twice":
                link, counts = "", [*counts, Stated("doubt", "")]
            kind, word, _ = self._tokens[span.end]
            if span.machine and (kind in ("suffix", "edition") or word == "pcie") and word != "nvlink":
                counts = [*counts, Stated("machine", "")]  # HGX H200 NVL
            mentions = (span.mention,) if span.mention else ()
            group = Group(link, mentions, span.machine, tuple(self._sizes[index]), tuple(counts))
            groups.append(group if link else _joined(groups.pop(), group))
        if "machine" in self._text.kinds:
            lacking = (Stated("machine", ""),)
            groups = [group if group.machine else group._replace(counts=group.counts + lacking) for group in groups]
        return groups or [Group("+", (), None, tuple(self._sizes[0]), ())]

    def _link(self, index: int) -> str:
        """+ or a comma for a new part; nothing for more of the same; `twice` for a name that is only repeated."""
        last, span = self._spans[index - 1], self._spans[index]
        between = self._tokens[last.end : span.start]
        kinds, marks = {token.kind for token in between}, {token.text for token in between if token.kind == "mark"}
        same = _same(last, span) and self._sizes[index] == self._sizes[index - 1]
        if "and" in kinds or ("index" in kinds and same):
            return "+"
        if bool(last.machine) != bool(span.machine):
            return ""
        bracketed = ("(" in marks and ")" not in marks) or ("[" in marks and "]" not in marks)
        if self._counts[index] and self._counts[index - 1] and not bracketed:
            return "+"
        if same and not bracketed and kinds.isdisjoint(("stranger", "tag", "code", "name")):
            return "+" if "with" in kinds or ("/" in marks and not self._counts[index]) else "twice"
        return "," if any(token.kind == "with" and token.text != "/" for token in between) else ""

    def _neighbours(self, index: int) -> tuple[int | None, int | None]:
        """The spans before and after a token, in its own clause."""
        following, clauses = bisect(self._places, index), self._text.clauses
        before, after = (
            each if 0 <= each < len(self._places) and clauses[self._places[each]] == clauses[index] else None
            for each in (following - 1, following)
        )
        return before, after

    def _nearest(self, index: int) -> int:
        before, after = self._neighbours(index)
        if after is not None and (before is None or index >= self._spans[after].start > self._spans[before].end):
            return after
        return max(0, bisect(self._places, index) - 1)

    def _take_size(self, index: int, token: Token) -> None:
        amount, unit = token.text.split()
        size, at = size_of(float(amount), unit), self._nearest(index)
        span = self._spans[at] if self._spans else Span(0, -1, 0, None)
        beside = {each.kind for each in self._tokens[max(0, index - 2) : index + 2]}
        # After a CPU, as in "8 vCPU, 32 GB", a size is the host's until a device is named.
        follows_host = self._host > (span.at if span.at < index else -1) and not span.start <= index < span.end
        follows_host = follows_host or (
            self._host >= 0 and self._text.clause_kinds[self._text.clauses[index]] == {"size"}
        )
        if token.kind == "host size" or (follows_host and "memory" not in beside):
            self.ram_gb = self.ram_gb or size.gib
        else:
            self._sizes[at].append(size)

    def _take_count(self, index: int, token: Token) -> None:
        before, after = self._neighbours(index)
        if token.kind in ("number", "fraction", "many"):
            self._take_bare(index, token, after)
        elif token.kind in ("total", "nodes"):
            at = self._nearest(index) if after is None or token.kind == "total" else after
            sure = token.kind == "total" or self._spans[at].at > index or self._tokens[index - 1].kind == "times"
            self._counts[at].append(
                Stated(("gpus" if token.word[:3] == "gpu" else token.kind) if sure else "doubt", token.text)
            )
        elif token.kind == "before" and after is not None:
            between = {each.kind for each in self._tokens[index + 1 : self._spans[after].start]}
            if not self._names_a_cooler(index, False):
                sure = "maker" in between or between <= {"before", "filler", "mark", "number", "nodes", "plain"}
                self._counts[after].append(Stated("before" if sure else "doubt", token.text))
        elif before is not None:
            self._take_trailing(index, token, before)
        elif after is not None:
            system = self._tokens[index - 1].kind in ("index", "label", "stranger") and token.text == "64"
            self._counts[after] += [] if system else [Stated("after", token.text)]
        elif self._text.clause_kinds[self._text.clauses[index]] <= {token.kind, "mark", "size", "neutral"}:
            self._counts[self._nearest(index)].append(Stated("after", token.text))

    def _take_trailing(self, index: int, token: Token, span: int) -> None:
        following = self._tokens[index + 1]
        if self._names_a_cooler(index, True) or (token.kind == "before" and following.kind in ("stranger", "host")):
            return
        how = "total" if following.kind == "size" and token.kind == "before" else "after"
        if self._tokens[index - 1].text == "pcie" and token.text in ("4", "8", "16"):
            how = "lanes"
        elif (index > self._spans[span].end + 1 and len(token.text) > 2) or (
            token.kind == "before" and self._tokens[index - 1].kind == "stranger"
        ):
            how = "doubt"  # as in Mech 2X, or Studio x360
        elif token.text in _NAMES_OF_COOLERS and "cooler" in self._text.kinds and not self._cooler_is_named(index):
            how = "doubt"
        self._counts[span].append(Stated(how, token.text))

    def _names_a_cooler(self, index: int, trailing: bool) -> bool:
        """Ventus 3X, Twin X2, X3 OC."""
        beside = self._tokens[index - 1].kind == "cooler" or (trailing and self._tokens[index + 1].text == "oc")
        return beside and self._tokens[index].text in _NAMES_OF_COOLERS

    def _cooler_is_named(self, index: int) -> bool:
        earlier = self._tokens[max(0, index - 12) : index]
        return any(token.kind in ("before", "after") and token.text in _NAMES_OF_COOLERS for token in earlier)

    def _take_bare(self, index: int, token: Token, after: int | None) -> None:
        """A number with no x. Beside a model it may be a count, so it is read or doubted, and never dropped."""
        keyed, zero_first = self._tokens[index - 1].kind == "colon", token.text[:1] == "0" and token.text.isdecimal()
        if zero_first and not keyed:  # an index
            return
        if after is not None and not keyed and self._leads(index, self._spans[after]):
            if how := self._leading(index, token):
                self._counts[after].append(Stated(how, token.text))
        elif after is not None and self._opens(index, token, self._spans[after]):
            self._counts[after].append(Stated("bare", token.text))
        elif (at := bisect(self._places, index) - 1) >= 0 and (how := self._trailing(index, token, self._spans[at])):
            self._counts[at].append(Stated(how, token.text))
        if token.text.isdecimal() and self._is_a_total(index, token):
            self._sizes[self._nearest(index)].append(size_of(int(token.text), ""))

    def _leads(self, index: int, span: Span) -> bool:
        between = self._tokens[index + 1 : min(span.start, index + 6)]
        if self._tokens[index - 1].text == "(" and [each.text for each in between] == [")"]:
            return True
        return span.start < index + 6 and all(each.kind in ("filler", "gap", "before", "glued") for each in between)

    def _opens(self, index: int, token: Token, span: Span) -> bool:
        """A number that starts a phrase about the device: 4 brand new RTX 4090."""
        last, between = self._tokens[index - 1], self._tokens[index + 1 : min(span.start, index + 6)]
        if token.kind == "fraction" or (token.kind == "number" and len(token.text) > 3):
            return False
        reach = 4 if last.kind in (*BREAKS, "filler", "plain") else int(last.kind == "stranger")
        return span.start <= index + 1 + reach and all(each.kind in _WORDS for each in between)

    def _leading(self, index: int, token: Token) -> str | None:
        last, following = self._tokens[index - 1], self._tokens[index + 1]
        if token.kind == "fraction":  # Ubuntu 22.04, but 0.5 A100
            return "before" if token.text.startswith("0.") else None
        if token.word in LETTERS and last.kind in ("maker", "cooler"):  # ASUS Dual
            return None
        if following.kind == "gap" and last.text == "|":  # a row of a table
            return None
        if token.kind == "number" and int(token.text) in _YEARS and int(token.text) % 500:
            return "year"
        if last.kind == "vendor":  # MacBook Pro 16 M4
            return "bare"
        sure = last.kind in (*BREAKS, "filler", "plain", "before", "nodes") or last.text in ("(", "[", ":", "~")
        sure = (sure or token.word in LETTERS) and token.kind == "number"
        return "before" if sure and following.kind not in ("gap", "before", "glued", "mark") else "doubt"

    def _trailing(self, index: int, token: Token, span: Span) -> str | None:
        between, following = self._tokens[span.end : min(index, span.end + 6)], self._tokens[index + 1]
        if not span.end <= index <= span.end + 5 or token.kind == "many":
            return None
        if token.word in LETTERS:
            names_a_board = token.word == IN_NAMES and not self._text.kinds.isdisjoint(("maker", "cooler"))
            counts_another = following.kind not in (*BREAKS, "mark", "filler")  # two fans
            if token.text == "1" or names_a_board or counts_another:
                return None if between else "twin"
            return "doubt"
        texts = [each.text for each in between]
        if texts[:1] == [")"] or (texts[:1] == ["("] and ")" in texts and following.kind in ("end", "mark")):
            between = between[len(texts) - texts[::-1].index(")") :]  # past an aside: RTX 4090 (used): 4
        marks = "".join(each.text if each.kind in ("mark", "colon") else each.kind for each in between)
        if [each.kind for each in between] in (["colon"], ["number", "colon"]):
            return "keyed" if len(token.text) < 5 else None
        if token.kind == "fraction" or len(token.text) > 3 or following.text == "%":
            return None
        if marks == "(" and following.text == ")":
            return "after"
        last_of_two = marks == "with" and following.kind == "end" and self._text.clauses[index] == 1
        key = [each for each in between if each.text not in (":", "=")]
        after_a_key = marks.endswith((":", "=")) and all(each.kind in _WORDS for each in key)
        counts_another = following.kind in ("stranger", "tag", "unit", "glued")
        if (not marks or after_a_key or last_of_two) and not counts_another:
            return "bare" if not marks else "doubt"
        return None

    def _is_a_total(self, index: int, token: Token) -> bool:
        """MiB or bytes with no unit, at the end, as nvidia-smi's CSV and Windows give them."""
        if self._tokens[index + 1].kind != "end" or not 4 <= len(token.text) <= 12 or token.text[0] == "0":
            return False
        last, amount = self._tokens[index - 1], int(token.text)
        beside = any(span.end == index for span in self._spans[-1:]) and amount > max(_YEARS)
        return len(token.text) > 9 or (len(token.text) < 7 and (last.text == "," or beside))


def _same(first: Span, second: Span) -> bool:
    if first.mention and second.mention:
        return first.mention[:2] == second.mention[:2]
    return first.machine == second.machine


def _joined(first: Group, second: Group) -> Group:
    """A count beside the second name, or beside the device of a machine, restates the whole."""
    if second.machine:
        first, second = second._replace(link=first.link), first
    restates = first.machine or any(each.how in _PLAIN for each in first.counts)
    counts = (each._replace(how="total") if restates and each.how in _PLAIN else each for each in second.counts)
    return Group(
        first.link,
        tuple(dict.fromkeys(first.mentions + second.mentions)),
        first.machine,
        first.sizes + second.sizes,
        (*first.counts, *counts),
    )
