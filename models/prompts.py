"""From messages to the tokens that a local model reads. Tuning and asking both go through here."""

import functools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..core.errors import InputError, quoted
from ..core.files import write_atomically
from ..core.formats import read_versioned_json
from .answers import Message, without_system_role
from .hub import PROMPT_FORMAT_FILE

FORMAT, VERSION = "culturestat-prompt-format", 1
_QUESTION = "{question}"
ENDING = 40  # The characters of a prompt that can bear on how its answer is split into tokens.
THINKING_SWITCHES = ("enable_thinking", "thinking")  # The names that chat templates give to theirs.
_SKIPPING_REASONING = {"<think>": "\n</think>\n\n", "<|start|>assistant": "<|channel|>final<|message|>"}
_DAY = "2026-01-01"
_TODAY = re.compile(r"""strftime_now\(\s*["'](.+?)["']\s*\)""")  # How a template asks for the date.
_REPLY = "Xyzzy"  # A reply that can be found again in what a template makes of it.
_GREETING = {"role": "user", "content": "Hello"}


@dataclass(frozen=True)
class PromptFormat:
    """The tokenizer's chat template, or plain text in which the answer follows `template` and a space.

    Attributes:
        thinking: Switches a chat model's reasoning on or off; None leaves that to its template.
        day: What a chat template is told when it asks for today's date, so that prompts never change.
        prefix: What comes before an answer in a chat; None takes that from the template.
        readout: "words" if an adapter was taught the options' words. The format is then for that readout
            alone, and any other request is put as the base model expects it.
    """

    style: Literal["chat", "plain"]
    template: str = f"Question: {_QUESTION} Answer:"
    thinking: bool | None = None
    day: str = _DAY
    prefix: str | None = None
    readout: Literal["words"] | None = None

    def __post_init__(self) -> None:
        if self.style not in ("chat", "plain") or _QUESTION not in str(self.template):
            raise InputError(f"A prompt format is chat or plain, and its template must hold {_QUESTION}.")

    @property
    def stop(self) -> str:
        """The text with which a base model, having answered, goes on to ask itself another question."""
        opening = self.template.partition(_QUESTION)[0].strip()
        return f"\n{opening}" if self.style == "plain" and opening else ""

    def __str__(self) -> str:
        return "chat" if self.style == "chat" else f"plain ({self.template})"


@dataclass(frozen=True)
class Prompt:
    """`system_folded` says that the template had no system role, so that text opens the user's turn."""

    text: str
    tokens: tuple[int, ...]
    system_folded: bool = False


class AnswerFrame(NamedTuple):
    """The text that a model writes between its prompt and its answer, and the tokens that end its turn."""

    prefix: str
    ending: tuple[int, ...]


def save_prompt_format(folder: Path, prompt_format: PromptFormat, base_revision: str | None = None) -> None:
    """Record beside an adapter how it was trained, and on which revision of its base model."""
    record = {"format": FORMAT, "version": VERSION, **vars(prompt_format), "base_revision": base_revision}
    write_atomically(folder / PROMPT_FORMAT_FILE, json.dumps(record, indent=1) + "\n")


def read_prompt_format(folder: Path) -> tuple[PromptFormat | None, str | None]:
    """What `save_prompt_format` recorded in this folder, or None twice."""
    path = folder / PROMPT_FORMAT_FILE
    if not path.is_file():
        return None, None
    record = read_versioned_json(path, FORMAT, VERSION)
    try:
        # An adapter that records no prefix was trained without one, so it must be asked without.
        prefix = record.get("prefix", "" if record["style"] == "chat" else None)
        day = date.fromisoformat(record.get("day", _DAY)).isoformat()
        settings = record["style"], record["template"], record.get("thinking"), day, prefix
        trained = PromptFormat(*settings, "words" if record.get("readout") == "words" else None)
        return trained, record.get("base_revision")
    except (KeyError, TypeError, ValueError, InputError):
        raise InputError(f"{path} needs a style (chat or plain) and a template with {_QUESTION}.") from None


def format_prompt(tokenizer: Any, prompt_format: PromptFormat, messages: str | Sequence[Message]) -> Prompt:
    """The prompt up to where the model's answer begins. A string is a single question."""
    turns = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    turns = [turn | {"content": as_plain_text(tokenizer, turn["content"])} for turn in turns]
    if prompt_format.style == "plain":
        text = _plain(prompt_format.template, answer_frame(tokenizer, prompt_format).prefix, turns)
        return Prompt(text, (*_opening_tokens(tokenizer), *encode(tokenizer, text)))
    text, folded = _chat(tokenizer, prompt_format, turns)
    # The template has already written whatever special tokens the model expects.
    return Prompt(text, encode(tokenizer, text), folded)


@functools.lru_cache(8)
def answer_frame(tokenizer: Any, prompt_format: PromptFormat) -> AnswerFrame:
    """What surrounds an answer. In a chat, that is read off an assistant's turn as the template writes it."""
    import jinja2

    from ..survey.coding.reasoning import marks_reasoning

    end_of_text = () if tokenizer.eos_token_id is None else (tokenizer.eos_token_id,)
    if prompt_format.style == "plain":
        return AnswerFrame("" if prompt_format.template[-1].isspace() else " ", end_of_text)

    def around_reply(*later: Message) -> tuple[str, str]:
        turns = [_GREETING, {"role": "assistant", "content": _REPLY}, *later]
        try:
            before, reply, after = _render(tokenizer, prompt_format, turns, is_prompt=False).partition(_REPLY)
        except jinja2.TemplateError:
            return "", ""
        return (before, after) if reply else ("", "")

    prompt, (before, after) = _chat(tokenizer, prompt_format, [_GREETING])[0], around_reply()
    # Templates leave an old turn's reasoning out or empty, which says nothing of how a new turn begins.
    prefix = before[len(prompt) :] if before.startswith(prompt) else ""
    prefix = "" if marks_reasoning(prefix) else prefix
    # Where nothing closes a turn, as in GLM, the model ends it by opening the user's.
    ending = _to_first_control(tokenizer, after) or _to_first_control(tokenizer, around_reply(_GREETING)[1])
    return AnswerFrame(
        prefix if prompt_format.prefix is None else prompt_format.prefix, ending or end_of_text
    )


def _to_first_control(tokenizer: Any, text: str) -> tuple[int, ...]:
    tokens = _after(tokenizer, _REPLY, text.partition(_GREETING["content"])[0])
    controls = {number for number, token in tokenizer.added_tokens_decoder.items() if token.special}
    return next((tokens[: at + 1] for at, token in enumerate(tokens) if token in controls), ())


def thinks(tokenizer: Any, prompt_format: PromptFormat) -> bool:
    """Whether the prompt lets the model reason before it answers."""
    return _samples(tokenizer, prompt_format) != _samples(tokenizer, replace(prompt_format, thinking=False))


def tells_date(tokenizer: Any, prompt_format: PromptFormat) -> bool:
    """Whether the chat template writes today's date into prompts."""
    return _samples(tokenizer, prompt_format) != _samples(tokenizer, replace(prompt_format, day="2001-12-31"))


def bears_date(tokenizer: Any, prompt: str, day: date) -> bool:
    """Whether the chat template wrote this prompt on this day."""
    return all(day.strftime(form) in prompt for form in _TODAY.findall(tokenizer.get_chat_template()))


def _samples(tokenizer: Any, prompt_format: PromptFormat) -> list[str]:
    """A template may act otherwise when it is given a system prompt."""
    conversations = [_GREETING], [{"role": "system", "content": "Be brief."}, _GREETING]
    return [format_prompt(tokenizer, prompt_format, turns).text for turns in conversations]


def answer_tokens(
    tokenizer: Any, prompt_format: PromptFormat, prompt: Prompt, answer: str
) -> tuple[int, ...]:
    """An answer's tokens as they follow this prompt, with their prefix but without the end of the turn."""
    prefix = answer_frame(tokenizer, prompt_format).prefix
    return following_tokens(tokenizer, prompt.text[-ENDING:], prefix, answer)


def following_tokens(tokenizer: Any, ending: str, prefix: str, text: str) -> tuple[int, ...]:
    """The tokens of a prefix and a text after this ending. Only the prefix may hold control tokens."""
    return _after(tokenizer, ending, prefix + as_plain_text(tokenizer, text))


def _after(tokenizer: Any, ending: str, text: str) -> tuple[int, ...]:
    """A tokenizer may split a word differently at the start of a text."""
    before, together = encode(tokenizer, ending), encode(tokenizer, ending + text)
    return together[len(before) :] if together[: len(before)] == before else encode(tokenizer, text)


def encode(tokenizer: Any, text: str) -> tuple[int, ...]:
    return tuple(tokenizer.encode(text, add_special_tokens=False, verbose=False))


def fenced(tag: str, text: str) -> str:
    """The text between tags that it cannot close, since it keeps no opening angle bracket."""
    return f"<{tag}>\n{text.replace('<', '‹')}\n</{tag}>"


def as_plain_text(tokenizer: Any, text: str) -> str:
    """The text with a zero-width space inside each control token, so that it cannot end a turn."""
    if "<" not in text and "[" not in text:
        return text
    added = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
    controls = "|".join(re.escape(token) for token in added if len(token) > 1 and token in text)
    return re.sub(controls, lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text) if controls else text


def _opening_tokens(tokenizer: Any) -> list[int]:
    """The beginning-of-text token if this tokenizer adds one. Some add an end too, which must stay out."""
    return [token for token in tokenizer.encode("a")[:1] if token == tokenizer.bos_token_id]


def _plain(template: str, prefix: str, turns: Sequence[Message]) -> str:
    parts = {
        "system": lambda text: f"{text}\n\n",
        "user": lambda text: template.replace(_QUESTION, text),
        "assistant": lambda text: f"{prefix}{text}\n\n",
    }
    return "".join(parts[turn["role"]](turn["content"]) for turn in turns)


def _render(tokenizer: Any, prompt_format: PromptFormat, turns: Sequence[Message], is_prompt: bool) -> str:
    thinking, day = prompt_format.thinking, date.fromisoformat(prompt_format.day)
    # transformers hands a template no function of ours, so the date is written into the template itself.
    template = _TODAY.sub(lambda call: json.dumps(day.strftime(call[1])), tokenizer.get_chat_template())
    text = tokenizer.apply_chat_template(
        list(turns),
        tokenize=False,
        add_generation_prompt=is_prompt,
        chat_template=template,
        **({} if thinking is None else dict.fromkeys(THINKING_SWITCHES, thinking)),
    )
    return _past_reasoning(text) if thinking is False else text


def _chat(tokenizer: Any, prompt_format: PromptFormat, turns: Sequence[Message]) -> tuple[str, bool]:
    import jinja2

    system = turns[0]["content"] if turns[0]["role"] == "system" else ""
    try:
        # Some templates raise on a system message, and others drop it without a word.
        if system.strip() in (text := _render(tokenizer, prompt_format, turns, is_prompt=True)):
            return text, False
    except jinja2.TemplateError as error:
        if not system:
            raise InputError(f"The model's chat template rejects the prompt: {quoted(error, 200)}.") from None
    return _chat(tokenizer, prompt_format, without_system_role(turns))[0], True


def _past_reasoning(prompt: str) -> str:
    """A template with no switch leaves the model about to think, so the prompt goes on to the answer."""
    skips = (skip for ending, skip in _SKIPPING_REASONING.items() if prompt.rstrip().endswith(ending))
    return prompt + next(skips, "")
