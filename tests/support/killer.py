"""Runs a command again and again, killing it at a random moment each time: killer.py KILLS STORE ARGUMENT…"""

import importlib
import os
import random
import signal
import sys
import time
from pathlib import Path

from culturestat.cli.main import build_parser, main
from culturestat.models import batches
from culturestat.models.backends.hosted import remote_batches, wire
from culturestat.survey.coding import read_reply
from culturestat.survey.iw10 import ITEMS

kills, store, arguments = int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]

# Loaded once here, and not in each of the forked runs.
build_parser()
modules = ["culturestat.models.tasks.values.asking", "culturestat.models.collecting", "filelock", "tqdm.auto"]
if "--base-url" in arguments:
    sdk = "anthropic" if any(each.startswith("anthropic:") for each in arguments) else "openai"
    modules += [
        f"{sdk}.resources",
        "httpcore2",
        "h11",
        "anyio._backends._asyncio",
        "culturestat.models.backends.hosted.backend",
    ]
    wire._certificates()
    for item in ITEMS.values():
        read_reply(item, "I would say 2, I think.", "en")
else:
    modules += ["transformers.models.llama.modeling_llama", "transformers.models.auto.tokenization_auto"]
for name in modules:
    importlib.import_module(name)
# Small batches and short waits, so that kills fall in every step of many batches.
batches.MOST_REQUESTS, remote_batches._FIRST_POLL, remote_batches._SETTLING_SECONDS = 8, 0.005, 0.5
longest_delay = 0.1 if "--batch" in arguments else 0.002


def size():
    return store.stat().st_size if store.exists() else 0


draw = random.Random(0)
for _ in range(kills):
    target = size() + draw.randrange(-1000, 4000)  # Below zero, the kill comes while the run starts.
    if not (child := os.fork()):
        os._exit(main([*arguments, "-o", str(store)]))
    while size() < target and os.waitpid(child, os.WNOHANG) == (0, 0):
        time.sleep(0.001)
    time.sleep(draw.random() * longest_delay)
    os.kill(child, signal.SIGKILL)
    if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
        sys.exit("The run ended before it was killed.")
