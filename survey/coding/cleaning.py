"""From a raw reply to plain, folded text, which is all that the rules ever see."""

import html
import unicodedata

import regex

from ...core.text import tidy
from .cue_words import UNSPACED, Cues, cues_for, folded

_SIGNS = str.maketrans(
    dict.fromkeys("’‘´ʼ", "'")
    | dict.fromkeys("–−‐‑•●▪◦·", "-")
    | dict.fromkeys("—―", " - ")
    | dict.fromkeys("٫。।", ".")
    | dict.fromkeys("،、", ",")
    | dict.fromkeys("_§", " ")
    | {"؟": "?", "؛": ";", "٪": "%", "⁄": "/", "½": ".5", "【": "(", "】": ")"}
    | dict.fromkeys("“”«»„「」『』¿¡\u0640\ufe0f\u20e3\u200c\u200d\u200e\u200f", "")
)
_ENTITY = regex.compile(r"&#?\w{2,7};")
_DIGIT = regex.compile(r"(?![0-9])\d")
# In a script without spaces each character becomes a word, so the same rules serve every script.
_WORD_EDGE = regex.compile(rf"(?<={UNSPACED})(?=[\w(])|(?<=[\w.,;:!?)])(?={UNSPACED})")

# Applied in order. Every repeat is bounded, so no reply can make a pattern backtrack for long.
_MARK_UP, _PUNCTUATION = (
    [(regex.compile(pattern, regex.MULTILINE), replacement) for pattern, replacement in rewrites]
    for rewrites in (
        [
            (r"~~[^~\n]{1,80}~~|<(?:s|del)>[^<\n]{1,80}</(?:s|del)>", " "),
            (r"\x1b\[[\d;]{0,20}m", ""),
            (r"<li>", "\n- "),
            (r"<\|[^|<>]{1,30}\|>|</?[a-z][a-z ]{1,20}/?>|</s>|</?p>|```[a-z]{0,10}$|\\n", "\n"),
            (r"<[bi]>(?=[^<]{1,200}</[bi]>)|</[bi]>", ""),
            (r"<(\w{1,2})>", r"(\1)"),
            (r"\\frac\{(\d{1,3})\}\{(\d{1,3})\}", r"\1/\2"),
            (r"\\(?:boxed|text|textbf|mathbf)\b|\\[()\[\]]", ""),
            (r"^ ?[*+] ", "- "),
            (r"^ ?(?:#{1,6}|>) ", ""),
        ],
        [
            (r"(?<!\p{L})'|'(?!\p{L})|[*`\"{}#]|\$(?!\d{1,9}(?![\d$]))", ""),
            (r"\[", "("),
            (r"\]", ")"),
            (r" {2,}", " "),
            (r" ?\n[ \n]*", "\n"),
        ],
    )
)


def squeeze(text: str) -> str:
    """The text with single spaces, and without blank lines or invisible marks."""
    return "\n".join(" ".join(words) for line in tidy(text).splitlines() if (words := line.split()))


def plain(text: str, cues: Cues | None = None) -> str:
    """Squeezed text in lower case and ASCII digits, without accents, mark-up or contractions."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0].lower()), text)
    # Twice, since folding uncovers capitals and signs: a bold mathematical "B", a full-width dash.
    for _ in range(2):
        text = folded(text.translate(_SIGNS))
    if not text.isascii():
        text = _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], " ")), text)
    for pattern, replacement in (*_MARK_UP, *(cues or cues_for()).spelled_out, *_PUNCTUATION):
        text = pattern.sub(replacement, text)
    return (text if text.isascii() else _WORD_EDGE.sub(" ", text)).strip()


def has_words(text: str) -> bool:
    """Whether it holds a letter of any script: a word that we cannot read may still change the answer."""
    return any(character.isalpha() for character in text)
