"""Print the time of the JSON API beside the library's, and how often OpenRefine's matches are right.

python scripts/time_http.py SHARED --index INDEX
"""

import argparse
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import msgspec
import psutil
from benchmarks.corpora import TEST_SETS, GoldSet
from benchmarks.measure import cpu_so_far, seconds
from benchmarks.setting import Setting

from linker.formats import read_documents
from linker.kinds.table import GENE, type_of_label
from linker.service.limits import LARGEST_BATCH
from linker.service.local import LocalServer
from linker.service.web.messages import LinkBatchResponse

_NAMES = 100_000
_ROUNDS = 3
_IN_FLIGHT = 2


def timed(job: Callable[[], object], server: LocalServer | None = None) -> tuple[float, float]:
    """Return the seconds that pass, and the CPU seconds of the server and its workers, or else of this."""
    process = psutil.Process(server.process.pid if server else None)
    cpu = cpu_so_far(process)
    return seconds(job, collect=False), cpu_so_far(process) - cpu


def link_over(http: httpx.Client, names: Sequence[str]) -> None:
    def one(start: int) -> None:
        response = http.post("/v1/link-batch", json={"texts": names[start : start + LARGEST_BATCH]})
        msgspec.json.decode(response.raise_for_status().content, type=LinkBatchResponse)

    with ThreadPoolExecutor(_IN_FLIGHT) as threads:
        list(threads.map(one, range(0, len(names), LARGEST_BATCH)))


def connected(server: LocalServer) -> httpx.Client:
    return httpx.Client(base_url=server.http_url, trust_env=False, timeout=600)


def print_speed(setting: Setting) -> None:
    names = setting.mixed_names(_NAMES)
    setting.cold_linker().link_many(names)  # so that neither side pays for reading the index from disk
    rounds = []
    for _ in range(_ROUNDS):
        library = timed(partial(setting.cold_linker().link_many, names))
        with LocalServer(setting.index_path, "--http", 0) as server, connected(server) as http:
            rounds.append((*library, *timed(partial(link_over, http, names), server)))
    wall, cpu, http_wall, http_cpu = map(median, zip(*rounds, strict=True))
    print(f"{len(names):,} distinct names: library {wall:.2f} s, {cpu:.2f} s of CPU")
    print(
        f"HTTP {http_wall:.2f} s ({http_wall / wall:.2f}x), {http_cpu:.2f} s of CPU ({http_cpu / cpu:.2f}x)"
    )


def cells_of(gold: GoldSet, setting: Setting) -> dict[tuple[str, str], set[str]]:
    """Return the right IDs for each distinct name. A gene's name comes with its species."""
    cells: dict[tuple[str, str], set[str]] = {}
    for document in read_documents(gold.path(setting.shared), on_problem=lambda _: None):
        for mention in (m for m in document.mentions if type_of_label(m.type or "") == gold.type):
            for concept in filter(None, map(setting.index.current, mention.ids)):
                species = concept.species if gold.type == GENE else ""
                cells.setdefault((mention.text, species), set()).add(concept.id)
    return cells


def print_matches(setting: Setting) -> None:
    with LocalServer(setting.index_path, "--http", 0) as server, connected(server) as http:
        for gold in (each for each in TEST_SETS if each.chemicals == "mesh"):
            cells = cells_of(gold, setting)
            queries = {
                number: {"query": name, "type": gold.type, "properties": [{"pid": "species", "v": species}]}
                for number, (name, species) in enumerate(cells)
            }
            answer = http.post("/reconcile", data={"queries": json.dumps(queries)}).raise_for_status().json()
            pairs = zip(answer.values(), cells.values(), strict=True)
            hits = [
                each["id"] in right for found, right in pairs for each in found["result"] if each["match"]
            ]
            matched, right = len(hits) / len(cells), sum(hits) / max(len(hits), 1)
            print(f"| {gold.name} | {len(cells):,} | {matched:.0%} | {right:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--only", choices=("speed", "matches"))
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        setting = Setting(arguments.shared, Path(scratch), arguments.index, _NAMES // 20)
        if arguments.only != "matches":
            print_speed(setting)
        if arguments.only != "speed":
            print_matches(setting)


if __name__ == "__main__":
    main()
