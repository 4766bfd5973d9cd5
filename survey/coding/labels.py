"""Finding an item's labels in a reply: as written in any of its languages, or in other words."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from ..questionnaire import Item
from .cleaning import plain, squeeze
from .cue_words import Cues
from .marks import Marks
from .mentions import OUTSIDE, Mention, Passage

_WORD = regex.compile(r"\d+(?:[.,]\d+)+|\w+")
_LOOSE_PUNCTUATION = " ,-/'"

Words = tuple[str, ...]


@dataclass(frozen=True)
class _Meaning:
    option: int | None
    fits: frozenset[int]


class Labels:
    """Every way in which a reply may put an item's options in words."""

    def __init__(self, item: Item, marks: Marks, cues: Cues) -> None:
        self._item, self._marks, self._cues = item, marks, cues
        versions = [
            [_plain(label, cues) for label in labels] for labels in (item.options, *item.translations)
        ]
        named = self._options_by_entry(versions)
        self._paraphrases = list(self._paraphrases_of(named, versions))
        self._written: dict[Words, tuple[_Meaning, str]] = {}
        # The item's own labels go before its translations, and whole labels before shortened ones.
        for labels in versions:
            self._add(
                [(at, label) for at, label in enumerate(labels) if not self._is_known(label, at, named)]
            )
        self._add([(at, part) for labels in versions for at, part in self._shortened(labels, named)])
        self._lengths: dict[str, set[int]] = {}
        for words in self._written:
            self._lengths.setdefault(words[0], set()).add(len(words))

    def find(self, passage: Passage) -> list[Mention]:
        """The labels in order. Of two that overlap, the first to start wins, and then the longer."""
        found = [*self._find_written(passage.text), *self._find_paraphrases(passage.text)]
        kept: list[Mention] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not kept or mention.start >= kept[-1].end:
                kept.append(mention)
        return kept

    def _find_written(self, text: str) -> Iterator[Mention]:
        tokens = list(_WORD.finditer(text))
        words = tuple(token[0] for token in tokens)
        for first, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if first + length > len(words) or not (
                    entry := self._written.get(words[first : first + length])
                ):
                    continue
                meaning, label = entry
                start, end = tokens[first].start(), tokens[first + length - 1].end()
                if set(_WORD.sub("", text[start:end])) <= {*label, *_LOOSE_PUNCTUATION}:
                    closing = _WORD.split(label)[-1]  # the bracket of "Other (which?)"
                    end += len(closing) * text.startswith(closing, end)
                    yield Mention(start, end, meaning.option, True, meaning.fits, may_be_word=length == 1)

    def _find_paraphrases(self, text: str) -> Iterator[Mention]:
        for meaning, words in self._paraphrases:
            for found in self._cues(_as_words(words)).finditer(text):
                yield Mention(found.start(), found.end(), meaning.option, True, meaning.fits)

    def _add(self, labels: list[tuple[int, str]]) -> None:
        sharing: dict[Words, list[tuple[int, str]]] = {}
        for at, label in labels:
            if (words := tuple(_WORD.findall(label))) and not self._marks.is_mark(label):
                sharing.setdefault(words, []).append((at, label))
        for words, each in sharing.items():
            options = {at for at, _ in each}
            meaning = _Meaning(min(options) if len(options) == 1 else None, self._near(options))
            self._written.setdefault(words, (meaning, max(label for _, label in each)))

    def _shortened(self, labels: list[str], named: dict[str, int]) -> Iterator[tuple[int, str]]:
        """Labels without their article. In a list of picks, also each half of "Thrift, saving money"."""
        for at, label in enumerate(labels):
            parts = [self._cues(r"^{article} (?=\S+ )").sub("", label)]
            if self._item.picks[-1] > 1:
                parts += self._cues(r", | {and} ").split(label)
            yield from ((at, p) for p in parts if p != label and not self._is_known(p, at, named))

    def _options_by_entry(self, versions: list[list[str]]) -> dict[str, int]:
        """The option that each entry of the paraphrases is about, if it is about just one."""
        claims: dict[str, set[int]] = {}
        for labels in versions:
            for at, label in enumerate(labels):
                for name in _entries_for(label, self._cues):
                    claims.setdefault(name, set()).add(at)
        return {name: min(options) for name, options in claims.items() if len(options) == 1}

    def _is_known(self, label: str, at: int, named: dict[str, int]) -> bool:
        """Whether paraphrases cover the label. They also know when it is none: "very happy to help"."""
        return any(named.get(name) == at for name in _entries_for(label, self._cues))

    def _paraphrases_of(
        self, named: dict[str, int], versions: list[list[str]]
    ) -> Iterator[tuple[_Meaning, str]]:
        for name, at in named.items():
            yield _Meaning(at, self._near({at})), _section(self._cues, "paraphrases")[name]
        for section in ("leanings", "unlisted"):
            for names, words in _section(self._cues, section).items():
                options = {named.get(name, OUTSIDE) for name in names.split(" | ")}
                if OUTSIDE in options:
                    continue
                if section == "unlisted" and self._item.picks[-1] > 1:
                    yield _Meaning(OUTSIDE, frozenset()), words
                elif section == "leanings" and not any(map(self._cues(_as_words(words)).search, versions[0])):
                    yield _Meaning(None, self._near(options)), words

    def _near(self, options: set[int]) -> frozenset[int]:
        """On a numbered scale only the ends have labels, so a label fits its whole side and the middle."""
        scale = self._item.on_scale
        reach = len(scale) // 2 if self._marks.is_numbered_scale else 0
        return frozenset(options).union(
            at for at in scale for o in options & scale.keys() if abs(at - o) <= reach
        )


def _as_words(words: str) -> str:
    return rf"\b(?:{words})\b"


@functools.lru_cache(maxsize=4096)
def _plain(label: str, cues: Cues) -> str:
    return plain(squeeze(label), cues).strip(" .!")


@functools.cache
def _section(cues: Cues, name: str) -> dict[str, str]:
    return cues.section(name)


@functools.lru_cache(maxsize=4096)
def _entries_for(label: str, cues: Cues) -> list[str]:
    """The names of the paraphrases that a label belongs to."""
    entries = _section(cues, "paraphrases").items()
    return [name for name, words in entries if name == label or cues(_as_words(words)).fullmatch(label)]
