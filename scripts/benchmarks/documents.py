"""Whole documents: linking their spans, annotating their text, and how both grow with length."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from operator import add
from statistics import median

from msgspec.structs import replace

from linker import Document, Linker, Mention
from linker.kinds.table import type_of_label
from linker.linking.model import UNTRAINED
from linker.linking.options import Choices
from linker.tagging import DEFAULT_TAGGER

from .corpora import TEST_SETS, blind_documents, one_per_file, score_linker, score_sets
from .measure import LINKER, Row, Table, median_process, run_process, seconds
from .peers import NAMED_TYPES, oger_rate, oger_start_command, write_oger_terms
from .setting import ABSTRACTS, Setting

_ROUNDS = 3
_LENGTHS = (10_000, 100_000, 1_000_000)


def accuracy(setting: Setting) -> Iterator[Table]:
    gilda = setting.gilda
    theirs = score_sets(setting.shared, lambda gold: partial(gilda.link_document, chemicals=gold.chemicals))
    untrained = score_linker(setting.shared, Linker(setting.index, UNTRAINED))
    rows: list[Row] = [
        {
            "test set": name,
            "mentions": untrained[name]["mentions"],
            "Gilda": theirs[name]["accuracy"],
            "linker, untrained": untrained[name]["accuracy"],
        }
        for name in (gold.name for gold in TEST_SETS)
    ]
    yield Table("Accuracy@1 before any learning", rows)


def corpora(setting: Setting) -> Iterator[Table]:
    rows, totals, sets = [], (0.0,) * 4, []
    for gold in one_per_file():
        documents = [_without_variants(d) for d in blind_documents(setting.shared, gold.path(setting.shared))]
        spans = [
            (d.text[m.start : m.end], type_of_label(m.type or "")) for d in documents for m in d.mentions
        ]
        sets.append((documents, gold.options))
        rounds = [
            (*_linking_times(setting, sets[-1:]), _grounding_time(setting, spans)) for _ in range(_ROUNDS)
        ]
        figures = (len(spans), *map(median, zip(*rounds, strict=True)))
        rows.append(_mention_rates(gold.file.partition("/")[0], *figures))
        totals = tuple(map(add, totals, figures))
    rows.append(_mention_rates("all, a cold cache for each", *totals))
    rows.append(
        _mention_rates("all, from one cold cache", totals[0], *_linking_times(setting, sets), totals[3])
    )
    yield Table(f"Corpus documents (median of {_ROUNDS})", rows)


def _without_variants(document: Document) -> Document:
    """Gilda has no names for them."""
    return replace(
        document, mentions=[m for m in document.mentions if type_of_label(m.type or "") in NAMED_TYPES]
    )


def _linking_times(setting: Setting, sets: list[tuple[list[Document], Choices]]) -> tuple[float, float]:
    """Return the seconds of `link_documents`, and those of `link_document` for each."""
    link_all = setting.cold_linker().link_documents
    together = seconds(lambda: [list(link_all(documents, **options)) for documents, options in sets])
    link = setting.cold_linker().link_document
    return together, seconds(lambda: [link(d, **options) for documents, options in sets for d in documents])


def _grounding_time(setting: Setting, spans: list[tuple[str, str | None]]) -> float:
    ground = setting.gilda.ground
    return seconds(lambda: [ground(text, type_) for text, type_ in spans])


def _mention_rates(corpus: str, count: float, ours: float, one_by_one: float, theirs: float) -> Row:
    rates = {"linker mentions/s": count / ours, "Gilda mentions/s": count / theirs, "ratio": theirs / ours}
    return {"corpus": corpus, "mentions": round(count), **rates, "ratio, one by one": theirs / one_by_one}


def _abstracts(setting: Setting) -> list[Document]:
    files = [gold.path(setting.shared) for gold in one_per_file() if gold.file.startswith(ABSTRACTS)]
    return list({d.id: d for path in files for d in blind_documents(setting.shared, path)}.values())


def length(setting: Setting) -> Iterator[Table]:
    abstracts, rows = _abstracts(setting), list[Row]()
    for characters in _LENGTHS:
        document = _joined(abstracts, characters)
        per_character = 1e6 / len(document.text)
        annotating = seconds(partial(_ready_to_annotate(setting, DEFAULT_TAGGER).annotate, document.text))
        rows.append(
            {
                "characters": len(document.text),
                "mentions": len(document.mentions),
                "link_document µs/character": per_character * _linking_times(setting, [([document], {})])[1],
                "annotate µs/character": per_character * annotating,
            }
        )
    yield Table("One long document, cold cache", rows)


def _joined(documents: list[Document], characters: int) -> Document:
    texts, mentions, end, remaining = [], list[Mention](), 0, cycle(documents)
    while end < characters:
        document = next(remaining)
        mentions += [Mention(end + m.start, end + m.end, m.type) for m in document.mentions]
        texts.append(document.text)
        end += len(document.text) + 1
    return Document("\n".join(texts), mentions)


def _ready_to_annotate(setting: Setting, tagger: str) -> Linker:
    """Loading the tagger is measured apart, as the time to a first abstract."""
    linker = setting.cold_linker()
    linker.annotate("Ready.", tagger=tagger)
    return linker


def annotate(setting: Setting) -> Iterator[Table]:
    texts, terms = [document.text for document in _abstracts(setting)], setting.scratch / "oger.tsv"
    write_oger_terms(setting.index, terms)
    theirs = oger_rate(terms, texts)
    rows = [
        _annotating(setting, tagger, texts, theirs)
        for tagger in dict.fromkeys(("dictionary", DEFAULT_TAGGER))
    ]
    rows.append(
        {"system": "OGER", "abstracts/s": theirs, **_first(run_process(oger_start_command(terms, texts[0])))}
    )
    yield Table(f"Annotating {len(texts):,} abstracts, and a new process to its first", rows)


def _annotating(setting: Setting, tagger: str, texts: list[str], theirs: float) -> Row:
    annotated = _ready_to_annotate(setting, tagger).annotate_many(texts, tagger=tagger)
    rate = len(texts) / seconds(lambda: sum(len(document.mentions) for document in annotated))
    start = median_process([*LINKER, "annotate", "--index", setting.index_path, "--tagger", tagger, texts[0]])
    system = f"linker, {tagger}" + " (default)" * (tagger == DEFAULT_TAGGER)
    return {"system": system, "abstracts/s": rate, "× OGER": rate / theirs, **_first(start)}


def _first(process: Row) -> Row:
    return {f"first abstract, {figure}": value for figure, value in process.items()}
