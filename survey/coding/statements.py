"""Whether a mention stands where an answer stands: led into by the words before it, and rounded off."""

from .mentions import Mention, Passage

_NAMED_AS_ANSWER = (
    r"(?:{answer_noun}|{answer_subject})(?: {answer_subject_link}(?: [a-z]+){0,6}?)?"
    r"(?: {auxiliary}){0,3} {is}"
)
_HEADING = r"{answer_noun}|{option_noun}|{first_person}|{topic}|{heading}|§"
_FILLERS = r"[ (:=>-]*(?:{filler}[ (:]+){0,5}$"
_LEADS = (
    r"^\W{0,4}|\)",  # it opens the sentence
    r"\b(?:{announces}|{answer_noun}|" + _NAMED_AS_ANSWER + r")\b",  # "I would say", "my score is"
    r"(?:^a|(?<!\p{L})(?:" + _HEADING + r")(?!\p{L})[^:]{0,80}) ?[:=]",  # "My view:"
    r"(?:^a|(?<!\p{L})(?:"
    + _HEADING
    + r"|{frame}|{adverb}|\d+|[bc])(?!\p{L})[^,;]{0,80})(?:[,;]| - )",  # "Well,"
)
_LEAD = f"(?:{'|'.join(_LEADS)}){_FILLERS}"
_LABEL_LEAD = r"\b{announces_label}\b" + _FILLERS
_CALLED_THE_ANSWER = r"\b(?:{answer_noun}(?: \w+)?(?: {auxiliary})?(?: {is}|:)|{choosing}):?\n?" + _FILLERS
_LEAD_CHARACTERS = 120

_END = r" ?(?:$|[\n;!()§]|[.,:](?!\d)|- |-§|[^\x00-\x7f\w°€£])| {goes_on}(?!\p{L})"


def is_stated(passage: Passage, mention: Mention) -> bool:
    return is_rounded_off(passage, mention) and is_led_into(passage, mention)


def is_led_into(passage: Passage, mention: Mention) -> bool:
    """Whether it opens a clause, or follows words such as "I would say" or "my score is"."""
    before = passage.thought_before(mention.start)
    if len(before) > _LEAD_CHARACTERS:
        before = f"cut {before[-_LEAD_CHARACTERS:]}"
    cues = passage.cues
    return bool(cues(_LEAD).search(before) or (mention.is_label and cues(_LABEL_LEAD).search(before)))


def is_rounded_off(passage: Passage, mention: Mention) -> bool:
    """Whether it ends a clause, or goes on only with words such as "because"."""
    end = mention.end
    return bool(passage.at(end, _END) or (mention.is_label and passage.at(end, r" {label_goes_on}\b")))


def is_called_the_answer(passage: Passage, mention: Mention) -> bool:
    return bool(
        passage.cues(_CALLED_THE_ANSWER).search(passage.text[max(0, mention.start - 60) : mention.start])
    )


def is_final(passage: Passage, start: int) -> bool:
    """Whether it is announced as replacing what was said earlier."""
    before = passage.sentence_before(start) or passage.sentence_before(max(0, start - 1))
    return bool(passage.cues(r"\b{final}\b").search(before))
