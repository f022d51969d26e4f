"""Cut a text into tokens. A word counts only where every piece of it is understood, so a hash holds no model.

Beside the kinds of the words seed, a token is one of:

    number, fraction    8 and 1,024; 0.5
    code                letters then digits: a100. Its text is empty unless it is in a device's name
    name                letters that are in a device's name: titan
    glued               letters stuck to a model: the g of a10g
    times, bytes        x or *, with < and > on the sides where it touches digits; gb or mib
    colon               the : or = of h100:8
    profile, measure    the 16q of a vGPU; 250w
    mark, gap           punctuation; two spaces or more
    stranger, tag       any other word; one that is part of a label, as node is in node-3
    start, found        a word that may begin a machine's name; a machine's key
"""

import re
from collections.abc import Callable
from itertools import chain

from .catalog import Catalog
from .ids import pattern
from .machines import Machines
from .sizes import UNITS
from .words import Token

STRANGER, TAG, GAP, START = Token("stranger"), Token("tag"), Token("gap"), Token("start")
COMMA = Token("with", ",")

_ATOMS = re.compile(
    r"([0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+(?:\.[0-9]+)+|[0-9]{1,3},[0-9]{1,2}(?![0-9]))"
    r"|([a-z0-9]+|[^\W_a-z0-9]+)|(\.\.\.|\S)"
)
_RUNS = re.compile(r"[0-9]+|[a-z]+")
_SERIAL = (
    r"(?<![a-z0-9])(?:[a-f0-9]{7,64}(?:-[a-f0-9]+)+"  # a UUID and its like
    r"|[a-f0-9]{1,4}(?::[a-f0-9]{0,4}){3,31}"  # a network address
    r"|(?<=[-#])[0-9]{6,9}|[a-z]{0,12}[0-9]{6,9}(?=:))(?![a-z0-9])"  # a long number in a label: node-100234
)
_MIG_PROFILE = r"(?<![a-z\d.])(?:\dc\.)?\dg[._-]?\d{1,3}gb"
_INSTANCE_TYPE = r"\b[a-z]{1,3}\d[a-z\d-]{0,10}\.(?:nano|micro|small|medium|metal|\d{0,3}x?large)"
_MARKS = {"+": Token("and", "+", "+"), "&": Token("and", "+"), "*": Token("times", "*"), "?": TAG}
_MARKS |= dict.fromkeys(",;·•", COMMA) | {"|": Token("with", "|")}
_DROPPED = frozenset("-_.\"'`\N{EN DASH}\N{EM DASH}\N{HYPHEN}")
_BEFORE_DIGITS = frozenset(("vendor", "line", "range", "context", "machine"))
_AFTER_DIGITS = frozenset(("suffix", "modifier", "generation", "form", "edition", "line", "neutral", "context"))
_LONGEST_WORD = 40
_MOST_DIGITS = 13
_MOST_REMEMBERED = 20_000


class _Memo(dict[str, tuple[Token, ...]]):
    def __init__(self, work: Callable[[str], tuple[Token, ...]]) -> None:
        self._work = work

    def __missing__(self, key: str) -> tuple[Token, ...]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        found = self[key] = self._work(key)
        return found


def normal(text: str) -> str:
    if not text.isascii():
        from unicodedata import normalize

        text = text.replace("\N{MULTIPLICATION SIGN}", "*").replace("\N{MINUS SIGN}", "-")
        text = normalize("NFKC", text.replace("\N{TRADE MARK SIGN}", "").replace("\N{REGISTERED SIGN}", ""))
    text = text.casefold().strip()
    return text if text.isprintable() else " ".join(text.replace("\t", " , ").replace("\n", " + ").split())


class Lexer:
    """The lines of a log share most of their words, so the work is remembered for each run between spaces."""

    def __init__(self, catalog: Catalog, machines: Machines) -> None:
        self._catalog, self._words, self._machines = catalog, catalog.words, machines
        self._of_run, self._of_word = _Memo(self._run), _Memo(self._word)

    def tokens(self, text: str) -> tuple[Token, ...]:
        tokens = self._plain(text)
        if START not in tokens:
            return tokens
        tokens, done = (), 0
        for start, end, key, sure in self._machines.find(text):
            tokens += (*self._plain(text[done:start].rstrip()), Token("found", key, "" if sure else "short"))
            done = end + (text[end : end + 1] in "-_")
        return tuple(token for token in tokens + self._plain(text[done:]) if token is not START)

    def _plain(self, text: str) -> tuple[Token, ...]:
        return tuple(chain.from_iterable(map(self._of_run.__getitem__, text.split(" "))))

    def _run(self, run: str) -> tuple[Token, ...]:
        if run.isalnum() and run.isascii():
            return self._of_word[run]
        if len(run) > 6 and (plain := pattern(_SERIAL).sub("?", run)) != run:
            return self._of_run[plain]
        if run in ("", "/"):
            return (Token("with", "/"),) if run else (GAP,)
        if "gb" in run and pattern(_MIG_PROFILE).search(run):
            return (Token("slice"),)
        if "." in run and (found := pattern(_INSTANCE_TYPE).search(run)):
            return START, *self._run(run[: found.start()]), Token("machine"), *self._run(run[found.end() :])
        if "(" in run or "/" in run:
            run = run.replace("(tm)", "-").replace("(r)", "-").replace("/pcie/sse2", "").replace("b/s", "bps")
        return self._atoms(run)

    def _atoms(self, run: str) -> tuple[Token, ...]:
        tokens: list[Token] = []
        atoms = _ATOMS.findall(run)
        for at, (number, word, mark) in enumerate(atoms):
            if mark:
                digit_follows = at + 1 < len(atoms) and "".join(atoms[at + 1])[0].isdecimal()
                if mark in "-_" and tokens[-1:] == [STRANGER]:
                    tokens[-1] = TAG
                elif mark in ":=" and digit_follows:
                    tokens.append(Token("colon", mark))
                elif mark not in _DROPPED or (mark == "-" and not at and digit_follows) or run[:-1].isdecimal():
                    tokens.append(_MARKS.get(mark) or self._words.token("mark", mark, mark))
            elif number:
                whole = number.replace(",", "") if number[-4:-3] == "," else ""
                tokens.append(Token("number", whole) if whole else Token("fraction", number.replace(",", ".")))
            else:
                found = self._of_word[word]
                joined = at and atoms[at - 1][2] in ("-", "_")
                if joined and tokens[-1:] == [TAG] and word.isdecimal() and not self._catalog.family(word):
                    continue  # the 3 of node-3
                tokens += (TAG,) if joined and found == (STRANGER,) else found
        return tuple(tokens)

    def _word(self, word: str) -> tuple[Token, ...]:
        if not word.isascii():
            return self._unspaced(word)
        if word.isdecimal():
            return (self._words.token("number", word, word),) if len(word) < _MOST_DIGITS else (STRANGER,)
        if len(word) > _LONGEST_WORD:
            return (STRANGER,)
        if known := self._whole(word):
            tokens = [known]
        elif word.isalpha():
            tokens = self._peel(word, _BEFORE_DIGITS | _AFTER_DIGITS, shortest=2) or self._compound(word)
        else:
            tokens = self._mixed(word)
        after_count = word.partition("x")[2] if word[0].isdecimal() else word
        start = (START,) if after_count and self._machines.may_start(after_count) else ()
        return (*start, *(tokens or [self._words.token("stranger", "", word)]))

    def _unspaced(self, letters: str) -> tuple[Token, ...]:
        """A script that puts no spaces between its words."""
        tokens, at = [], 0
        while at < len(letters):
            word = next(
                (letters[at : at + size] for size in (3, 2, 1) if self._words.kind(letters[at : at + size])), ""
            )
            tokens.append(self._words.get(word) or STRANGER if word else STRANGER)
            at += len(word) or 1
        return tuple(tokens)

    def _whole(self, word: str) -> Token | None:
        if word == "x":
            return Token("times", "x")
        if word in UNITS:
            return Token("bytes", word)
        if known := self._words.get(word):
            return known
        return self._words.token("name", word, word) if word.isalpha() and word in self._catalog.name_words else None

    def _compound(self, word: str) -> list[Token]:
        """Two words, one of them a model: titanxp, dgxspark."""
        for cut in range(1, len(word)):
            head, tail = self._whole(word[:cut]) if cut > 2 else None, word[cut:]
            if head and (last := self._whole(tail)) and any(map(self._catalog.family, (head.text, tail))):
                return [head, last]
        return []

    def _peel(self, letters: str, kinds: frozenset[str], shortest: int = 1) -> list[Token]:
        """The known words that the letters are made of, longest first; none unless they all are."""
        for cut in range(len(letters), shortest - 1, -1):
            head, tail = letters[:cut], letters[cut:]
            if self._words.kind(head) in kinds and (token := self._words.get(head)):
                rest = self._peel(tail, kinds, 2 if cut == 1 else shortest) if tail else []
                if rest or not tail:
                    return [token, *rest]
        return []

    def _mixed(self, word: str) -> list[Token]:
        """Letters and digits, such as 8xh100, 3070ti8g or rtxa2000."""
        runs, tokens, at = _RUNS.findall(word), list[Token](), 0
        if len(runs) > 8:
            return []
        while at < len(runs):
            run, at = runs[at], at + 1
            if run.isdecimal():
                pieces = [Token("number", run)] if len(run) < _MOST_DIGITS else []
            elif at == len(runs):
                pieces = self._ending(run, tokens)
            else:
                pieces, at = self._joint(run, runs[at], tokens), at + 1
            if not pieces:
                return []
            tokens += pieces
        return tokens

    def _joint(self, letters: str, digits: str, before: list[Token]) -> list[Token]:
        """Letters that digits follow: some words, then perhaps the letters of a code."""
        if len(digits) >= _MOST_DIGITS:
            return []
        if before and (family := self._catalog.family(before[-1].text)) and letters + digits in family.words:
            return [Token("name", letters + digits)]  # 910b4
        for cut in range(len(letters) + 1):
            head, code = letters[:cut], letters[cut:] + digits
            if cut == len(letters):
                last = Token("number", digits)
            elif letters[cut:] == "x":  # x2 is a count, unless what stands before it says otherwise
                continue
            elif (known := self._words.get(code)) and known.kind in ("form", "memory"):
                last = known
            elif self._catalog.family(code):
                last = Token("code", code)
            else:
                continue
            if not head:
                pieces = []
            elif not (pieces := self._ending(head, before, ">") if before else self._beginning(head)):
                continue
            return [*pieces, last] if not before or self._may_follow(before, pieces, last) else []
        if not before and letters[1:] == "x" and 2 <= int(digits) <= 8:  # DirectX begins at dx9
            return [Token("code", "", letters + digits)]  # dx4 is a count after RTX 4090, and cx7 a network card
        unknown = [Token("code")] if not before and len(letters) < 9 else []
        return (self._beginning(letters[:-1]) if unknown and len(letters) > 2 else []) + unknown

    def _may_follow(self, before: list[Token], between: list[Token], last: Token) -> bool:
        """Two models in one word, as in 3060a10, or a number stuck to hex letters, as in 8a100, make a hash."""
        if last.kind == "form" or any(each.kind in ("times", "bytes") for each in between):
            return True
        if last.kind == "number":  # the size in 3070ti8g
            return len(last.text) < 4 and bool(between) and between[-1].kind != "glued"
        families = (self._catalog.family(each.text) for each in before)
        counted = [each.kind for each in before] == ["number"] and len(before[0].text) < 3 and last.text[0] > "f"
        return counted or any(family and last.text in family.words for family in families)

    def _beginning(self, letters: str) -> list[Token]:
        if letters == "x":
            return [Token("times", "x>")]
        if letters[0] == "x" and (rest := self._peel(letters[1:], _BEFORE_DIGITS, 2)):
            return [Token("times", "<x"), *rest]
        whole = len(letters) > 1 and self._whole(letters)
        if (
            (not whole or whole.kind == "suffix")
            and letters[-1] == "x"
            and len(letters) > 2
            and (word := self._whole(letters[:-1]))
        ):  # pciex2
            return [word, Token("times", "x>")]
        return self._peel(letters, _BEFORE_DIGITS) or ([whole] if whole and whole.kind in ("name", "label") else [])

    def _ending(self, letters: str, before: list[Token], touches: str = "") -> list[Token]:
        """Letters that follow digits. Where `touches` is >, digits follow them too."""
        last = before[-1]
        if letters == "x":
            return [Token("times", f"<x{touches}")]
        if last.kind == "number":
            if letters in UNITS and (letters != "g" or len(last.text) < 4):
                return [Token("bytes", letters)]
            if len(letters) == 1 and letters in "qcba" and len(last.text) < 3:
                before[-1] = Token("profile", letters)
                return [] if touches else [Token("neutral")]
            if (kind := self._words.kind(letters)) == "unit":
                before[-1] = Token("measure")
                return [] if touches else [Token("neutral")]
            if kind in ("processor", "quantity", "hosts", "disk") and (token := self._words.get(letters)):
                return [token]
        if letters[0] == "x" and touches and (rest := self._peel(letters[1:], _BEFORE_DIGITS, 2)):  # 2xrtx3090
            return [Token("times", "<x"), *rest]
        if touches and letters[-1] == "x" and self._words.kind(letters) is None:  # 80gbx8, 3090tix2
            head = self._ending(letters[:-1], before)
            return head and [*head, Token("times", "x>")]
        pieces = self._peel(letters, _AFTER_DIGITS)
        if not pieces and len(letters) > 1 and (pieces := self._peel(letters[1:], _AFTER_DIGITS, 2)):
            return [Token("glued", letters[0]), *pieces]
        return [Token("glued", each.text) if len(letters) == 1 else each for each in pieces] or [
            Token("glued", letters)
        ]
