"""Words, and how varied or repetitive they are."""

import functools
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
import regex
import simplemma

from ...core.text import fold

WINDOW = 50
_PHRASE = 4
# Scripts that are written without spaces count one character as a word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"{UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+", regex.V1)


def plain_words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    return _WORD.findall(fold(text))


@functools.lru_cache(maxsize=2**16)
def lemma(word: str, language: str) -> str:
    """A word's dictionary form. A language without a lemmatiser keeps its words as they are."""
    try:
        return simplemma.lemmatize(word.lower(), lang=language)
    except ValueError:
        return word


def plain_lemmas(text: str, language: str) -> dict[str, str]:
    """For the text's `plain_words`, their dictionary forms, which are looked up with their accents on."""
    return {fold(word): fold(lemma(word, language)) for word in _WORD.findall(text)} if language else {}


def repetition(text: str) -> float:
    """The share of a text's four-word phrases that it has used before: near 0 in prose, near 1 in a loop."""
    words = plain_words(text)
    phrases = list(zip(*(words[start:] for start in range(_PHRASE)), strict=False))
    return 1 - len(set(phrases)) / len(phrases) if phrases else 0.0


def vocabulary(texts: Sequence[str]) -> pd.DataFrame:
    """Length and variety of one writer's texts, read one after another, in NLTK's tokens with case kept.

    Returns:
        A row a text. `words` counts its tokens and `new_types` those not seen before, so the ratio of their
        sums is the type-token ratio. `windows` counts the runs of 50 tokens that start in it, and `mattr` is
        their mean type-token ratio. The mean over all windows does not fall as texts get longer (Covington
        and McFall 2010).
    """
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    sentences, words = PunktSentenceTokenizer(), NLTKWordTokenizer()
    tokens = [[word for each in sentences.tokenize(text) for word in words.tokenize(each)] for text in texts]
    ratios = _window_ratios([word for each in tokens for word in each])
    seen: set[str] = set()
    rows, start = [], 0
    for each in tokens:
        new = set(each) - seen
        seen |= new
        own = ratios[start : start + len(each)]
        rows.append((len(each), len(new), len(own), own.mean() if len(own) else np.nan))
        start += len(each)
    return pd.DataFrame(rows, columns=["words", "new_types", "windows", "mattr"])


def _window_ratios(tokens: Sequence[str]) -> np.ndarray:
    inside = Counter(tokens[: WINDOW - 1])
    types = []
    for leaving, entering in zip(tokens, tokens[WINDOW - 1 :], strict=False):
        inside[entering] += 1
        types.append(len(inside))
        inside[leaving] -= 1
        if not inside[leaving]:
            del inside[leaving]
    return np.array(types) / WINDOW
