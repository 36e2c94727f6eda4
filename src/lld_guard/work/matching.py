"""Finds the lines of a change that match a task: by the names that they define, by its code, or by words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from lld_guard.lld.design import Design
from lld_guard.names import words_in, words_of_name
from lld_guard.repo.file_kinds import is_documentation, is_test
from lld_guard.results import SourceLine
from lld_guard.source.lookup import names_defined
from lld_guard.source.tests import declares_a_test
from lld_guard.work.change import changes_in
from lld_guard.work.code import Lines, code_of
from lld_guard.work.promises import Promise

# How much of a task's words, or of the lines of its code blocks, one file must have gained.
_SHARE_IN_ITS_FILE = 0.3
_SHARE_ELSEWHERE = 0.55
_SHARE_OF_ITS_CODE = 0.25
_FEWEST_WORDS = 2
_SHORTEST_LINE_OF_CODE = 12
_MAX_FILES_COMPARED = 20
_MAX_LINES_COMPARED = 20
_COMMON = frozenset(
    words_in(
        "the for and with from are that this when all each new via into not add create implement update "
        "write modify use test unit step task requirement file method function class should must existing"
    )
)


class Matcher:
    """For the tasks of one design."""

    def __init__(self, design: Design) -> None:
        self._code, self._changes = code_of(design.repository), changes_in(design.repository)
        boxes = design.progress.boxes
        self._tasks_with_word = Counter(word for box in boxes for word in {*words_in(box.text[:500])})
        named = {(each.path, each.mention.task) for each in design.targets if each.mention.task}
        self._tasks_with_file = Counter(path for path, _ in named)

    def lines_for(self, promise: Promise) -> list[SourceLine]:
        """In the files that the task points to. If it points nowhere, in those that share its words."""
        paths = [path for each in promise.places for path in self._changes.named_by(each)]
        if paths or any(each.is_there and not each.is_directory for each in promise.places):
            return self.lines_in(paths, promise, is_pointed=True)
        return self.lines_in(self.files_like(promise), promise, is_pointed=False)

    def files_like(self, promise: Promise) -> list[str]:
        by_word, by_name, limit = self._code.files_by_word, self._code.files_by_name, _MAX_FILES_COMPARED
        shared = Counter(path for word in self._weights(promise) for path in by_word.get(word, ())[:limit])
        with_its_names = [path for name in promise.names for path in by_name.get(name, ())[:limit]]
        return with_its_names + [path for path, _ in shared.most_common(limit) if not is_documentation(path)]

    def lines_in(self, paths: Sequence[str], promise: Promise, *, is_pointed: bool) -> list[SourceLine]:
        added = self._code.added
        files = {path: added[path] for path in paths if path in added and self._is_of_its_kind(path, promise)}
        defined = {
            name: SourceLine(path, number)
            for name in promise.names
            for path, lines in reversed(files.items())
            if (number := lines.defining(name))
        }
        # A call is no implementation. A field or a constant need not look like a definition.
        for name in {*promise.added} - defined.keys():
            if not any(lines.has_uncalled(name) for lines in files.values()):
                return []
        if defined and (promise.added or promise.names[0] in defined):
            return list(defined.values())
        squeezed = ("".join(line.split()) for line in promise.code.split("\n"))
        code = dict.fromkeys(line for line in squeezed if len(line) >= _SHORTEST_LINE_OF_CODE)
        quoted = {
            line: SourceLine(path, number)
            for line in code
            for path, lines in files.items()
            if (number := lines.by_squeezed_text.get(line))
        }
        if quoted and len(quoted) >= _SHARE_OF_ITS_CODE * len(code):
            return list(quoted.values())[:1]
        share = _SHARE_IN_ITS_FILE if is_pointed else _SHARE_ELSEWHERE
        first = [each.path for each in promise.places[:1]]
        found = sorted(
            self._by_words(files, promise, share), key=lambda each: (each[1].path not in first, -each[0])
        )
        return [line for _, line in found]

    def is_spelt_out(self, promise: Promise, lines: Lines) -> bool:
        words = self._weights(promise).keys()
        return not promise.code and len(words) >= _FEWEST_WORDS and words <= lines.by_word.keys()

    def _is_of_its_kind(self, path: str, promise: Promise) -> bool:
        """A task about tests needs tests, and a test alone implements nothing else."""
        if promise.is_about_tests:
            return is_test(path) or declares_a_test(path, "\n".join(self._code.added[path].text.values()))
        is_named_first = any(each.path == path and each.line in promise.lines for each in promise.places[:1])
        return is_named_first or not is_test(path)

    def _weights(self, promise: Promise) -> dict[str, float]:
        """A word that many of the plan's tasks share tells little about one of them."""
        words = sorted(each for each in promise.words - _COMMON if each.isascii() and each.isalpha())
        return {word: (1 + self._tasks_with_word[word]) ** -0.5 for word in words if len(word) > 2}

    def _by_words(
        self, files: Mapping[str, Lines], promise: Promise, enough: float
    ) -> Iterator[tuple[float, SourceLine]]:
        weights = self._weights(promise)
        for path, lines in files.items():
            found = [word for word in weights if word in lines.by_word or word in words_of_name(path)]
            share = sum(weights[word] for word in found) / (sum(weights.values()) or 1)
            # If no other task names the file, its change is this one's, unless it is plainly about other
            # things.
            is_its_own = self._tasks_with_file[path] == 1 and any(each.path == path for each in promise.files)
            is_its_own &= (
                bool(found) or len(weights) < _FEWEST_WORDS or self._changes.kinds.get(path) == "add"
            )
            if lines.text and (is_its_own or (len(found) >= _FEWEST_WORDS and share >= enough)):
                scores = Counter[int]()
                for word in found:
                    scores.update(dict.fromkeys(lines.by_word.get(word, ()), weights[word]))
                # Of the lines that match well, a reviewer wants the one that defines something.
                best = [number for number, _ in scores.most_common(_MAX_LINES_COMPARED)]
                scores.update({n: scores[n] for n in best if names_defined(lines.text[n])})
                yield share, SourceLine(path, min(scores or lines.text, key=lambda n: (-scores[n], n)))
