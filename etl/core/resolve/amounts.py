"""Say what each number in a text is: a model, a size, a count, an index, or a measure of something else.

The tokens that this makes are:

    size, host size     their text is an amount and a unit; a host size is RAM
    before, after       the 8 of "8x H100" and of "H100 x8"
    total, nodes        the 8 of "8 GPUs", and the 2 of "2 nodes"
    index, measure      the 0 of "GPU 0", and "250 W"
    host                a CPU, a disk, or a size that is theirs
"""

from .catalog import Catalog, Family
from .words import LETTERS, Token

END, HOST, MEASURE, INDEX = Token("end"), Token("host"), Token("measure"), Token("index")
LEADS = frozenset(("vendor", "line", "range", "maker"))
_OF_THE_HOST = ("ram", "disk", "state")
_LANES = ("1", "2", "4", "8", "16")
_CPU_NAME_TOKENS = 5


class Amounts:
    """One pass over the tokens; `read` gives the result."""

    def __init__(self, tokens: tuple[Token, ...], catalog: Catalog) -> None:
        kept = (t for i, t in enumerate(tokens) if t.kind != "gap" or (i and tokens[i - 1].kind == "number"))
        self._tokens, self._catalog, self._at = [*catalog.words.phrased(kept), END, END, END], catalog, 0
        self._out = [END, END, END]
        self._family: Family | None = None

    def read(self) -> list[Token]:
        while (token := self._take()) is not END:
            if token.kind == "number" and token.word not in LETTERS:
                token = self._model(token) or self._amount(token)
            elif token.kind in ("number", "fraction"):
                token = self._amount(token)
            elif token.kind == "times":
                token = self._times(token)
            elif token.kind == "cpu":
                token = self._cpu(token)
            elif self._ends_a_name(token):
                self._out.append(Token("name", token.word[0]))
                token = Token("after", token.word[2:])
            elif token.kind in ("code", "name"):
                self._family = self._catalog.family(token.text) or self._family
            elif token.kind == "bytes":
                token = self._catalog.words.get(token.text) or Token("name", token.text)
            self._out.append(token)
        return self._out[3:]

    def _take(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _peek(self, ahead: int = 0) -> Token:
        """What follows, past any gap."""
        skipped = self._tokens[self._at].kind == "gap"
        return self._tokens[self._at + ahead + skipped]

    def _skip(self, count: int = 1) -> None:
        self._at += count + (self._tokens[self._at].kind == "gap")

    def _model(self, token: Token) -> Token | None:
        """The number as a model or a word of one, if it is."""
        last, following, family = self._out[-1], self._peek(), self._catalog.family
        if following.kind == "bytes" and last.kind != "line" and self._is_size(token, following):
            return None
        if self._family and token.text in self._family.words and last.kind in ("code", "model"):
            return Token("name", token.text)  # P102-100
        taken = len(last.text) == 1 and self._family and last.text in self._family.words  # the V of Titan V
        if last.kind in ("name", "modifier") and not taken and (found := family(last.text + token.text)):
            self._out.pop()  # Gaudi 2, and less surely A 100
            self._family = found
            return Token("code", last.text + token.text, "spaced" if len(last.text) == 1 else "")
        if following.kind == "bytes" and len(token.text) < 3:
            return None
        found, led = family(token.text), last.kind in LEADS
        counts = following.kind == "times" and (self._peek(1).kind in ("code", "found", *LEADS) or self._is_model(1))
        counts = counts or (following.kind in ("quantity", "hosts") and following.text.endswith("s") and not led)
        counts = counts or (int(token.text) % 500 == 0 and following.kind in ("code", *LEADS))
        in_a_line = last.kind == "line" or (last.kind == "range" and self._out[-2].kind == "line")
        if (found and (led or not counts)) or (in_a_line and len(token.text) > 2):
            self._family = found
            return Token("model", token.text)
        return None

    def _ends_a_name(self, token: Token) -> bool:
        """An unknown code that is the last letter of the name before it, and a count: RTX 4090 Dx4."""
        follows = token[:2] == ("code", "") and token.word[1:2] == "x" and self._out[-1].kind in ("code", "model")
        return bool(follows and self._family and token.word[0] in self._family.words)

    def _is_model(self, ahead: int) -> bool:
        token = self._peek(ahead)
        return token.kind == "number" and bool(self._catalog.family(token.text))

    @staticmethod
    def _is_size(number: Token, unit: Token) -> bool:
        if number.text.count(".") > 1:
            return False
        amount = float(number.text)
        return not ((unit.text[0] == "g" and amount > 9999) or (unit.text == "g" and amount > 999)) and (
            unit.text != "mi" or amount > 999
        )

    def _amount(self, token: Token) -> Token:
        following, out = self._peek(), self._out
        if out[-1].text == "-":
            token = Token("fraction", out.pop().text + token.text)
        if following.kind == "bytes" and self._is_size(token, following):
            self._skip()
            return self._size(f"{token.text} {following.text}")
        if following.kind in ("unit", "processor", "disk") or (
            following.text == "gpu" and self._peek(1).kind == "unit"
        ):
            self._skip()
            self._drop_multiplier()
            return MEASURE if following.kind in ("unit", "context") else HOST
        if following.kind == "times" and following.text != "x>" and not self._after_bus():
            return self._product(token)
        if following.kind == "hosts" or (following.kind == "label" and following.text + "s" in ("nodes", "hosts")):
            self._skip(1 + (self._peek(1).kind == "times" and self._peek(2).kind != "end"))
            return Token("nodes", token.text)
        keys = [each for each in out[-3:] if each.kind not in ("mark", "colon")][-2:] or [END]
        key, marked = keys[-1], out[-1].kind in ("mark", "colon")
        counted = following.kind == "quantity" or following.text in ("gpu", "tpu")
        if counted and key.kind != "label" and self._peek(1).kind != "colon":
            self._skip()
            each_node = out[-1].kind == "nodes" or self._peek().kind == "times"
            return Token("before" if each_node else "total", token.text, following.text)
        if marked and out[-1].text in ":=":
            own = keys[0].kind not in ("stranger", "tag", "unit", "processor") or len(keys) == 1
            if (key.kind == "quantity" and own) or (key.kind == "context" and keys[0].text == "gres"):
                return Token("total", token.text)
            if key.kind == "hosts":
                return Token("nodes", token.text)
        elif out[-1].text in ("qty", "quantity"):
            return Token("total", token.text)
        at_a_key = key.kind == "context" and (out[-1].kind == "colon" or following.kind == "mark")
        if (key.kind in ("label", "bus") and token.kind == "number") or at_a_key or out[-1].text == "#":
            return INDEX if key.kind != "bus" else key
        return token

    def _product(self, token: Token) -> Token:
        """8x, or a chain such as 2x8 or 2x2x4."""
        text = token.text
        while self._peek().kind == "times":
            self._skip()
            factor, then = self._peek(), self._peek(1)
            if factor.kind != "number" or then.kind in ("bytes", "unit", "disk", "processor") or not text.isdecimal():
                break
            if len(text) > 2 and len(factor.text) > 2:  # a screen's 1920x1080
                self._skip()
                return Token("stranger")
            if self._is_model(0) or len(factor.text) > 2:
                break
            self._skip()
            text = str(min(int(text) * int(factor.text), 10**9))
        if self._peek().kind == "hosts":
            self._skip()
            return Token("nodes", text)
        return Token("before", text)

    def _times(self, token: Token) -> Token:
        """An x that no count stands before: that of x8, or the X of MI300X."""
        number, last = self._peek(), self._out[-1]
        if last.kind == "before" and token.text != "x>":  # 8 GPUs x 2 nodes
            return token
        if (
            token.text == "x>"
            and (named := self._catalog.family(f"x{number.text}"))
            and last.text in named.words | named.makers
        ):
            self._skip()  # Adreno X2
            self._family = named
            return Token("code", f"x{number.text}")
        is_suffix = token.text == "<x" or (token.text == "x" and last.kind == "name")
        if is_suffix or number.kind not in ("number", "fraction") or self._peek(1).kind == "bytes":
            return Token("glued", "x") if token.text != "*" else Token("mark", "*")
        if self._peek(1).kind == "hosts":
            return token
        self._skip()
        if number.text in _LANES and self._after_bus():
            return MEASURE
        if self._peek().kind == "number" and self._peek(1).kind == "glued" and not self._is_model(0):
            return Token("stranger")  # part of a name, as in X7 358H
        return Token("after", number.text)

    def _after_bus(self) -> bool:
        """Gen4, or PCIe 4.0."""
        before, last = self._out[-2:]
        last = before if last.kind in ("mark", "colon") else last
        return last.kind == "bus" or (last.kind == "fraction" and before.text == "pcie")

    def _size(self, text: str) -> Token:
        following = self._peek(self._peek().text == "of")
        key = next((each for each in reversed(self._out[-3:]) if each.kind not in ("mark", "colon")), END)
        # In `total=9 GiB available=7 GiB`, the word after a size is the next size's.
        if following.kind in _OF_THE_HOST and self._peek(1).text not in (":", "="):
            self._skip(1 + (self._peek().text == "of"))
            key = following
        if key.kind not in _OF_THE_HOST:
            return Token("size", text)
        if key.kind == "state":
            return MEASURE
        modules = self._drop_multiplier()
        amount, unit = text.split()
        return Token("host size", f"{float(amount) * modules} {unit}") if key.kind == "ram" else HOST

    def _drop_multiplier(self) -> int:
        """The 2x of "2x 32GB RAM" counts no GPUs."""
        counted = self._out[-1].kind == "before" and self._out[-1].text.isdecimal()
        return int(self._out.pop().text) if counted else 1

    def _cpu(self, token: Token) -> Token:
        """A CPU's name, from its vendor to its model. A GPU may be named after its CPU, as Ryzen AI Max+ 395 is."""
        length = 0
        for ahead, each in enumerate(self._tokens[self._at : self._at + _CPU_NAME_TOKENS]):
            if each.kind == "number" and len(each.text) > 2:
                family = self._catalog.family(each.text)
                if family and token.text in family.words:
                    return Token("name", token.text)
                length = ahead + 1
                break
            if each.kind in ("line", "vendor", "and", "with", "times", "end", "found", "bytes") or (
                each.kind == "code" and len(each.text) > 2
            ):
                break
            length += each.kind == "number" and length == ahead and self._tokens[self._at + ahead + 1].kind != "times"
        self._at += length
        while length and (self._peek().kind in ("glued", "suffix") or self._peek().text[:2] == "<x"):
            self._skip(1 + (2 if self._peek().text == "<x>" and self._peek(2).kind == "glued" else 0))
        while self._out[-1].kind in ("vendor", "neutral", "unit"):
            self._out.pop()
        self._drop_multiplier()
        return HOST
