"""Answers a second from a loopback server with 200 ms latency, against the 160 that 32 connections allow.

The whole command is timed, start-up included, in a process apart from the server's.
"""

import sys
import tempfile
from pathlib import Path

from timing import CULTURESTAT, measure, verdict

from culturestat.models.store import store_table

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from chat_server import ChatServer

LATENCY, CONNECTIONS = 0.2, 32


def main() -> None:
    with ChatServer(latency=LATENCY) as server, tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "answers.jsonl")
        cost = measure(
            *(CULTURESTAT, "collect", "values", "--countries", "all", "-o", store),
            *("--model", "m", "--base-url", server.url, "--concurrency", CONNECTIONS),
        )
        answered = (store_table(store)[1].frame["outcome"] == "answered").sum()
    allowed = CONNECTIONS / LATENCY
    while_asking = answered / (server.times[-1] + LATENCY - server.times[0])
    print(f"{answered:,} answers in {cost.seconds:.1f} s, with at most {server.most_under_way} under way")
    print(f"{while_asking:.1f} a second from the first request to the last, of {allowed:.0f} allowed")
    print(f"{1000 * cost.cpu_seconds / answered:.2f} ms of our CPU time for each request, start-up included")
    verdict(
        "percent of the allowed rate, whole command", 100 * answered / cost.seconds / allowed, at_least=90
    )


if __name__ == "__main__":
    main()
