"""Loading a local model on a device, with its adapter and its prompt format."""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from ..core.errors import InputError, listing, quoted, require_models_extra
from .hub import ResolvedModel, former_revision, resolve_model
from .options import LocalOptions
from .prompts import PromptFormat, read_prompt_format

_ADAPTER_CONFIG = "adapter_config.json"
# Of some models that also see, such as Qwen3.5, only the text part is loaded. Adapters are for the whole.
_TO_TEXT_PART = {r"^(model\.language_model|language_model\.model)\.": "model."}
_SHORTAGE = re.compile("out of memory|not enough memory|can't allocate memory|paging file is too small", re.I)
OUT_OF_MEMORY = "Try --four-bit, --dtype bfloat16, a smaller --batch-size or a smaller model."


@dataclass(frozen=True)
class ModelFiles:
    """A model on disk. `trained_format` is the prompt format that its adapter or folder records."""

    name: str
    base: ResolvedModel
    adapter: ResolvedModel | None
    trained_format: PromptFormat | None

    @property
    def revision(self) -> str:
        return self.base.revision + (f" + {self.adapter.revision}" if self.adapter else "")

    @property
    def context_tokens(self) -> int | None:
        config = json.loads((self.base.folder / "config.json").read_bytes())
        config = config.get("text_config") or config
        return config.get("max_position_embeddings") or config.get("n_positions") or config.get("max_seq_len")

    def known_as(self, recorded: str | None) -> "ModelFiles":
        """These files under their former revision, if work that is being resumed has recorded that."""
        if recorded in (None, self.revision) or not self.base.revision.startswith("sha256:"):
            return self
        former = replace(self, base=self.base._replace(revision=former_revision(self.base.folder)))
        return former if recorded == former.revision else self


@dataclass(frozen=True)
class LoadedModel:
    """`model` is in evaluation mode on `device`, and is a peft model if there is an adapter."""

    model: Any
    tokenizer: Any
    prompt_format: PromptFormat
    files: ModelFiles
    device: str
    dtype: str


def locate_model(name: str, options: LocalOptions | None = None, weights: bool = True) -> ModelFiles:
    """A model's files, without importing torch. `name` may be an adapter, which names its own base."""
    options = options or LocalOptions()
    base = resolve_model(name, options.revision, weights)
    if not (base.folder / _ADAPTER_CONFIG).is_file():
        adapter = resolve_model(options.adapter) if options.adapter else None
        if adapter and not (adapter.folder / _ADAPTER_CONFIG).is_file():
            raise InputError(f"{options.adapter} is not an adapter: it has no {_ADAPTER_CONFIG}.")
        return ModelFiles(name, base, adapter, read_prompt_format((adapter or base).folder)[0])
    if options.adapter:
        raise InputError(f"{name} is itself an adapter. Give its base model with --adapter, or it alone.")
    trained_format, base_revision = read_prompt_format(base.folder)
    base_name, peft_revision = _base_of(base.folder)
    try:
        return ModelFiles(
            name, _resolve_base(base_name, base_revision or peft_revision), base, trained_format
        )
    except InputError as error:
        raise InputError(
            f"The adapter {name} needs its base model. {error} Or give --model BASE --adapter {name}."
        ) from None


def _base_of(adapter: Path) -> tuple[str, str | None]:
    try:
        config = json.loads((adapter / _ADAPTER_CONFIG).read_bytes())
        return config["base_model_name_or_path"] or "", config.get("revision")
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{adapter / _ADAPTER_CONFIG} is damaged: it names no base model.") from None


def _resolve_base(name: str, revision: str | None) -> ResolvedModel:
    if not Path(name).expanduser().is_dir():
        return resolve_model(name, revision)
    base = resolve_model(name)
    is_other = revision and revision.startswith("sha256:") and revision != base.revision
    if is_other and revision != former_revision(base.folder):
        raise InputError(f"{name} has changed since the adapter was trained on it.")
    return base


def load_tokenizer(files: ModelFiles) -> Any:
    """The adapter's tokenizer if it brings one, or else the base model's. It always has a padding token."""
    require_models_extra(f"The model {files.name}")
    from transformers import AutoTokenizer

    has_own = files.adapter and (files.adapter.folder / "tokenizer_config.json").is_file()
    folder = files.adapter.folder if files.adapter and has_own else files.base.folder
    with _explaining_failure(files.name):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return tokenizer


def choose_prompt_format(files: ModelFiles, tokenizer: Any, requested: str = "auto") -> PromptFormat:
    """The format asked for; or the one it was tuned with; or its chat template; or plain text."""
    trained = files.trained_format
    if trained and not trained.readout and requested in ("auto", trained.style):
        chosen = trained
    else:
        is_chat = requested == "chat" or (requested == "auto" and tokenizer.chat_template)
        chosen = PromptFormat("chat" if is_chat else "plain")
    if chosen.style == "chat" and not tokenizer.chat_template:
        raise InputError(f"{files.name} has no chat template. Use --prompt-format plain.")
    return chosen


def load_model(
    model: str | ModelFiles, options: LocalOptions | None = None, head: Literal["causal", "masked"] = "causal"
) -> LoadedModel:
    """A language model, ready to run. No code from the model's repository is ever run."""
    options = options or LocalOptions()
    files = locate_model(model, options) if isinstance(model, str) else model
    device = choose_device(options.device)
    tokenizer = load_tokenizer(files)
    prompt_format = choose_prompt_format(files, tokenizer, options.prompt_format)
    dtype = choose_dtype(options.dtype, device)
    with _explaining_failure(files.name):
        network = _load_weights(files, head, device, dtype, options.four_bit)
        if files.adapter:
            require_models_extra("An adapter", "peft")
            from peft import PeftModel

            is_whole = any(name.endswith("language_model") for name, _ in network.named_modules())
            network = PeftModel.from_pretrained(
                network,
                str(files.adapter.folder),
                torch_device=device,
                key_mapping=None if is_whole else _TO_TEXT_PART,
            )
    return LoadedModel(network.eval(), tokenizer, prompt_format, files, device, dtype)


def choose_dtype(requested: str, device: str) -> str:
    """A GPU gets bfloat16 if it has that, since models such as Gemma 3 overflow in float16."""
    import torch

    if requested != "auto":
        return requested
    if device == "cpu":
        return "float32"
    has_bfloat16 = device == "mps" or torch.cuda.is_bf16_supported(including_emulation=False)
    return "bfloat16" if has_bfloat16 else "float16"


def _load_weights(files: ModelFiles, head: str, device: str, dtype: str, four_bit: bool) -> Any:
    import torch

    config = read_config(files)
    is_masked = any(name.endswith("ForMaskedLM") for name in config.architectures or ())
    if head == "causal" and (is_masked or getattr(config, "is_encoder_decoder", False)):
        raise InputError(f"{files.name} is not a causal language model, so it cannot be asked or tuned here.")
    network, report = _loader(config, head).from_pretrained(
        files.base.folder,
        dtype=getattr(torch, dtype),
        trust_remote_code=False,
        output_loading_info=True,
        **({"quantization_config": _four_bit(dtype)} if four_bit else {}),
        **({"device_map": {"": device}} if four_bit or device != "cpu" else {}),
    )
    if missing := sorted(report["missing_keys"]):
        raise InputError(
            f"{files.name} lacks weights that a {head} language model needs ({listing(missing, 2)}), "
            "so its answers would be random. Choose another model."
        )
    return network


def read_config(files: ModelFiles) -> Any:
    from transformers import AutoConfig

    return AutoConfig.from_pretrained(files.base.folder, trust_remote_code=False)


def stretches_after(config: Any) -> int | None:
    """The most tokens that a model such as Phi-3 reads before it encodes all positions in another way."""
    rope = getattr(config.get_text_config(), "rope_parameters", None) or {}
    kinds = (each for each in (rope, *rope.values()) if isinstance(each, dict))
    lengths = (k["original_max_position_embeddings"] for k in kinds if k.get("rope_type") == "longrope")
    return min(lengths, default=None)


def whole_loader(config: Any) -> Any:
    """The class that loads all of a model, with any part that sees, as servers such as vLLM do."""
    import transformers

    can_see = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    return transformers.AutoModelForImageTextToText if can_see else transformers.AutoModelForCausalLM


def _loader(config: Any, head: str) -> Any:
    import transformers

    if head == "masked":
        return transformers.AutoModelForMaskedLM
    # Some chat models that can also see, such as mistral3, are listed only as such.
    is_listed = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    return transformers.AutoModelForCausalLM if is_listed else whole_loader(config)


def _four_bit(dtype: str) -> Any:
    import importlib.util

    from transformers import BitsAndBytesConfig

    if importlib.util.find_spec("bitsandbytes") is None:
        raise InputError("Loading in 4 bits needs bitsandbytes. Run pip install bitsandbytes.")
    return BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=dtype,
    )


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or bool(_SHORTAGE.search(str(error)))


@contextlib.contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    from transformers.utils import logging

    had_bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser raises.
        if is_out_of_memory(error):
            raise InputError(f"{name} does not fit in memory. {OUT_OF_MEMORY}") from None
        raise InputError(f"{name} cannot be loaded: {quoted(error, 300)}.") from error
    finally:
        if had_bars:
            logging.enable_progress_bar()


def choose_device(requested: str = "auto") -> str:
    """torch's name for the device: for "auto" the fastest here, otherwise the one asked for if it exists."""
    require_models_extra("Running a local model")
    import torch

    name = requested.strip().lower()
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    if not (match := re.fullmatch(r"cpu|mps|cuda(?::(\d{1,3}))?", name)):
        raise InputError(f"There is no device {quoted(requested)}. Use auto, cpu, cuda, cuda:N or mps.")
    if name == "mps" and not torch.backends.mps.is_available():
        raise InputError("The device mps needs an Apple GPU, and torch finds none. Use --device cpu.")
    if name.startswith("cuda") and int(match[1] or 0) >= torch.cuda.device_count():
        raise InputError(
            f"The device {name} was asked for, but torch finds {torch.cuda.device_count()} CUDA devices. "
            "Use --device auto, or install a CUDA build of torch."
        )
    return name
