"""Chooses the few lines of a step's output that best explain its failure.

A line that tells of a failure scores by its words, its nearness to the end and its rarity. It shares that
score with its block: the heading above it and the lines that continue it. The best lines fill a budget.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from lld_guard.logs.findings import infrastructure, vocabulary
from lld_guard.logs.findings.grouping import ABOUT_WARNINGS
from lld_guard.logs.findings.paths import is_library_frame
from lld_guard.logs.findings.vocabulary import STRONG, TELLING
from lld_guard.patterns import regex
from lld_guard.wording import shorten

USUAL_BYTES = 1100
_STRETCH = 3
"""The budget grows by up to this factor, for lines that score nearly as well as the best."""
_NEARLY_BEST = 0.6
_WORTH_SHOWING = 0.4
_TAIL_SCORE = 2.6
_NEARLY_TELLING = TELLING - 0.1
"""A line of this weight is shown, but not taken for the cause."""
_LONGEST_LINE, _LONGEST_CAUSE = 200, 500
_LAST_LINES = 3
_TAIL = 40
_BLOCK_LINES, _BLOCK_REACH = 8, 60
_FIRST_CLUES, _LAST_CLUES = 300, 1200
_VARIABLE = regex(r"(?<!\S)[^\s/\\]*+[/\\]\S*|\d+|'[^']*'|\"[^\"]*\"|`[^`]*`")
_CONTINUES = regex(
    r"\s*+(?:Caused by|> |[-+] |\d* *\| |= |Failure/Error|(?:note|help|hint|reason|detail)s?:)"
)

_AS_PLAIN = 0.9
_BARE_CODE = regex(r"\W*(?:\S{0,8}|[A-Z\d_-]+)\W*")
_BANNER = regex(r"([-=*#_~!])\1{3}")
_LINK = regex(r"^ {2,4}\d: ")
_LABEL = regex(r"(?i)\W*(?:(?:error|fatal|fail\w*|err)\b\W*)*")


class ChosenLine(NamedTuple):
    number: int
    text: str
    weight: float
    score: float


def choose(
    lines: Sequence[str],
    marked: Collection[str] = (),
    budget: int = USUAL_BYTES,
    is_known: Callable[[str], bool] | None = None,
) -> tuple[list[ChosenLine], list[str]]:
    """The lines to show, in the log's order, and the last meaningful lines, whether shown or not.

    The runner took the `marked` ones for errors. With `is_known`, only what no parser has reported is chosen.
    """
    ranking = _Ranking(lines, marked, is_known or (lambda _: False))
    scores = ranking.scores(only_strong=bool(is_known))
    best = max(scores.values(), default=0)
    # With no clear cause, nothing is known to be better than the whole end of the log.
    worth_more = _NEARLY_BEST * best if best >= TELLING else 0
    last = [number for number in ranking.tail[:_LAST_LINES] if number in scores]
    chosen: dict[str, ChosenLine] = {}
    size = 0
    for number in [*last, *sorted(scores, key=lambda number: (-scores[number], number))]:
        line, weight, score = lines[number], ranking.weights.get(number, 0), scores[number]
        text = _compact(line, _LONGEST_CAUSE if weight >= TELLING and score >= worth_more else _LONGEST_LINE)
        cost = len(text.encode(errors="replace")) + 4
        said = vocabulary.unlabelled(line).strip()
        fits = size + cost <= budget * (_STRETCH if score >= worth_more else 1)
        if fits and said not in chosen:
            chosen[said] = ChosenLine(number, text, weight, score)
            size += cost
    return sorted(chosen.values()), [lines[number] for number in reversed(ranking.tail)]


def _compact(line: str, limit: int) -> str:
    indent = min(_depth(line), 8) if line[:1].isspace() else 0
    return shorten(" " * indent + re.sub(r"\s{3,}", "  ", line.strip()), limit)


def _rarity(kinds: Mapping[int, str]) -> dict[int, float]:
    """A factor for each line. Of many lines of one kind, the first few and the last count most."""
    totals, seen = Counter(kinds.values()), Counter[str]()
    factors = {}
    for number, kind in kinds.items():
        rank = min(seen[kind], 2 * (totals[kind] - 1 - seen[kind]))
        factors[number] = 0.85**rank / (1 + 0.03 * math.log(totals[kind]))
        seen[kind] += 1
    return factors


def _depth(line: str) -> int:
    said = vocabulary.unlabelled(line).expandtabs(4)
    return len(said) - len(said.lstrip())


class _Ranking:
    def __init__(
        self, lines: Sequence[str], marked: Collection[str], is_known: Callable[[str], bool]
    ) -> None:
        self._lines = lines
        self._is_known = is_known
        self._is_meaningful = cache(self._is_worth_showing)
        self.tail = list(islice(self._from_the_end(), _TAIL))
        """The last meaningful lines, the last one first."""
        clues = [number for number, line in enumerate(lines) if vocabulary.CLUE.search(line.lower())]
        numbers = sorted({*clues[:_FIRST_CLUES], *clues[-_LAST_CLUES:], *self.tail})
        self._candidates = [number for number in numbers if not is_known(lines[number])]
        weigh = cache(vocabulary.weight)
        self.weights = {number: weigh(lines[number]) for number in self._candidates}
        fails_on_warnings = any(ABOUT_WARNINGS.search(lines[n]) for n in self.tail[:_BLOCK_LINES])
        for number, weight in self.weights.items():
            if number in self.tail and infrastructure.outage_in(lines[number]):
                self.weights[number] = max(weight, STRONG)
            elif lines[number] in marked and not vocabulary.is_generic(lines[number]):
                self.weights[number] = max(weight + 0.5, STRONG - 1)
            elif fails_on_warnings and vocabulary.is_warning(lines[number]):
                self.weights[number] = max(weight, _NEARLY_TELLING)

    def scores(self, *, only_strong: bool) -> dict[int, float]:
        causes = {n: score for n, score in self._causes() if not only_strong or self.weights[n] >= STRONG}
        least = _WORTH_SHOWING * max(causes.values(), default=0)
        scores = {} if only_strong else {n: _TAIL_SCORE * 0.97**place for place, n in enumerate(self.tail)}
        for number, score in causes.items():
            for member, share in self._block(number) if score >= least else ():
                if score * share >= max(least, scores.get(member, 0)):
                    scores[member] = score * share
        return scores

    def _causes(self) -> Iterator[tuple[int, float]]:
        lines = self._lines
        latest = {lines[number].strip(): number for number in self._candidates}
        weights = {
            number: weight
            for number in sorted(latest.values())
            if (weight := STRONG if vocabulary.is_heading(lines[number]) else self.weights[number])
        }
        rarity = _rarity({number: _VARIABLE.sub("", lines[number]).strip() for number in weights})
        first_strong = next((number for number in weights if self.weights[number] >= STRONG), None)
        for number, weight in weights.items():
            # Later errors often follow from the first.
            nearness = max(self._nearness(number), 0.72 if number == first_strong else 0)
            yield number, weight * nearness * rarity[number]

    def _nearness(self, number: int) -> float:
        distance = sum(later > number for later in self.tail)
        if self.tail and number < self.tail[-1]:
            distance += (self.tail[-1] - number) // 2
        return 0.55 + 0.45 / (1 + distance / 40)

    def _block(self, number: int) -> Iterator[tuple[int, float]]:
        """The lines that belong with this one, and the share of its score that each gets."""
        line, depth = self._lines[number], _depth(self._lines[number])
        is_heading = vocabulary.is_heading(line)
        yield number, 0.7 if is_heading else 1
        before = filter(self._is_meaningful, range(number - 1, max(-1, number - _BLOCK_LINES), -1))
        for place, earlier in enumerate(before):
            if _depth(self._lines[earlier]) < depth:
                yield earlier, 0.8
                break
            if place < 2:
                yield earlier, 0.55 - 0.05 * place
        # What follows a colon, or a test's name, is its explanation even if it is not indented.
        is_open = is_heading or line.endswith(":") or re.match(r"\s*\d+\) ", vocabulary.unlabelled(line))
        share, frames, unrelated_lines = 1.0, 0, 0
        after = filter(self._is_meaningful, range(number + 1, min(len(self._lines), number + _BLOCK_REACH)))
        for place, later in enumerate(islice(after, _BLOCK_LINES)):
            said = vocabulary.unlabelled(self._lines[later])
            if vocabulary.FRAME.match(said):
                frames += 1
                yield later, share * 0.7 / frames
            elif _depth(self._lines[later]) > depth or _CONTINUES.match(said) or (is_open and place < 2):
                share *= 0.92
                yield later, share
            elif said.endswith(":") and not vocabulary.is_heading(said):
                share *= 0.85
                yield later, share
            else:
                is_telling = self.weights.get(later, 0) >= TELLING
                yield later, share * (0.9 if is_telling else 0.6 / (1 + unrelated_lines))
                unrelated_lines += 1
                if unrelated_lines > 1 or _depth(self._lines[later]) < depth:
                    return

    def _from_the_end(self) -> Iterator[int]:
        """A long stack trace, or a run of like lines, does not push the rest out of the tail."""
        shapes = Counter[str]()
        for number in filter(self._is_meaningful, reversed(range(len(self._lines))[-50 * _TAIL :])):
            line = self._lines[number]
            is_frame = vocabulary.FRAME.match(vocabulary.unlabelled(line))
            shape = "" if is_frame else re.sub(r"\d+", "0", line.strip())
            shapes[shape] += 1
            if shapes[shape] <= _LAST_LINES:
                yield number

    def _is_worth_showing(self, number: int) -> bool:
        line = self._lines[number]
        if vocabulary.is_noise(line) or self._is_known(line):
            return False
        # Python prints a frame's source under it.
        before = self._lines[number - 1] if number else ""
        frame = before if before.startswith('  File "') and line.startswith("    ") else line
        return not (vocabulary.FRAME.match(vocabulary.unlabelled(frame)) and is_library_frame(frame))


def headline(
    chosen: Sequence[ChosenLine], lines: Sequence[str], marked: Collection[str]
) -> ChosenLine | None:
    """Of the `chosen` lines, the one that says what is wrong. The step itself reported the `marked` ones."""
    specific = [line for line in chosen if not vocabulary.is_generic(line.text)]
    telling = [line for line in specific if line.weight >= TELLING]
    if not telling:
        weighed = [line for line in specific if line.weight]
        counts = [line for line in chosen if re.search(r"(?i)\d (?:fail|error)|exiting", line.text)]
        return next(reversed(weighed or counts or specific or chosen), None)
    stating = [line for line in telling if _states_something(line.text)] or telling
    own = [line for line in stating if lines[line.number] in marked]
    best = max(line.score for line in own or stating)
    # The nearest line scores best, but of several that are as plain, the first leads to the others.
    first = next(line for line in own or stating if line.score >= _AS_PLAIN * best)
    shape = re.sub(r"\d+", "", first.text).strip()
    earliest = next(line for line in stating if re.sub(r"\d+", "", line.text).strip() == shape)
    return _root_cause(earliest, stating, lines)


def _states_something(line: str) -> bool:
    """A banner, a bare code and a line that opens a block only announce what follows."""
    said = vocabulary.unlabelled(line).strip()
    is_bare = _BARE_CODE.fullmatch(_LABEL.sub("", said, count=1))
    return not is_bare and not _BANNER.match(said) and not said.endswith(("{", "[", "("))


def _root_cause(line: ChosenLine, stating: Sequence[ChosenLine], lines: Sequence[str]) -> ChosenLine:
    """A line that only says what was being done is followed at once by the reason."""
    following = [text for text in lines[line.number + 1 :][:3] if text.strip()]
    later = [each for each in stating if each.number > line.number]
    if following[:1] == ["Caused by:"]:
        chain = list(takewhile(lambda n: not _ends_chain(lines[n]), range(line.number + 1, len(lines))))
        # The last link is the root. Numbered links need no word of failure to be one.
        for number in reversed(chain):
            if _LINK.match(lines[number]) or vocabulary.weight(lines[number]) >= TELLING:
                return line._replace(number=number, text=_LINK.sub("", lines[number]))
    # A reason that the log says again as an error of its own is the one that ended the step.
    reason = following[0].strip() if following else ""
    repeated = (each for each in later if each.number > line.number + 1 and each.text.endswith(f": {reason}"))
    return next(repeated, line) if _states_something(reason) else line


def _ends_chain(line: str) -> bool:
    return bool(line) and not line[0].isspace() and line != "Caused by:"
