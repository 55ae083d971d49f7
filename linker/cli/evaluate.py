"""`linker evaluate`: score a file of predictions against a gold file."""

from collections.abc import Iterable, Iterator, Mapping

import click
import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from linker import evaluation
from linker.cli.options import refuse
from linker.cli.printing import write_text
from linker.cli.table import aligned
from linker.document import Document
from linker.errors import InputError
from linker.evaluation.links import CONFIDENT
from linker.evaluation.tolerance import Lookup
from linker.formats import FORMATS, read_documents
from linker.formats.spelling import to_curie
from linker.formats.streams import STANDARD_STREAM, reading
from linker.formats.tsv import table_text
from linker.kinds.table import type_of_label

_READABLE = click.Choice([name for name, format in FORMATS.items() if format.readable])
_SETTINGS = {"pair": "pair", "type": "with type", "novelty": "with novelty", "all": "with both"}


@click.command()
@click.argument("gold")
@click.argument("predicted")
@click.option("--gold-format", type=_READABLE, help="Format of GOLD and of the alternatives, if not by name.")
@click.option("--predicted-format", type=_READABLE, help="Format of both predictions, if not by name.")
@click.option("--top", type=click.IntRange(min=1), default=5, show_default=True, help="The k of accuracy@k.")
@click.option(
    "--match",
    type=click.Choice(evaluation.MATCHES),
    default="exact",
    show_default=True,
    help="What a span must share with a gold span, in the span scores.",
)
@click.option("--alternatives", metavar="FILE", help="Documents with other spans that are accepted.")
@click.option("--own-labels", is_flag=True, help="Score every label as it is written, not the six types.")
@click.option("--absent", metavar="FILE", help="Lines of type and ID: gold IDs to leave out.")
@click.option("--tolerant", is_flag=True, help="Accept homologs, retired IDs and close chemicals (AI CUP).")
@click.option("--index", metavar="DIR", help="The index in which --tolerant looks IDs up.")
@click.option("--against", metavar="FILE", help="A second system's predictions, for McNemar's test.")
@click.option("--errors", "list_errors", is_flag=True, help="List the errors too.")
@click.option("--format", type=click.Choice(["table", "json"]), default="table", show_default=True)
def evaluate(
    gold: str,
    predicted: str,
    gold_format: str | None,
    predicted_format: str | None,
    top: int,
    match: str,
    alternatives: str | None,
    own_labels: bool,
    absent: str | None,
    tolerant: bool,
    index: str | None,
    against: str | None,
    list_errors: bool,
    format: str,
) -> None:
    """Score the spans, links and relations of PREDICTED against GOLD.

    \b
    Examples:
      linker evaluate gold.pubtator related.pubtator --errors
      linker evaluate gold.pubtator first.pubtator --against second.pubtator
    """
    if [gold, predicted, alternatives, absent, against].count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one file can be standard input")
    if not tolerant:
        refuse("without --tolerant", "index")
    truth, answers = _read(gold, gold_format), _read(predicted, predicted_format)
    test = None
    if against:
        truth, answers = list(truth), list(answers)
        test = evaluation.mcnemar(
            truth, answers, _rivals(against, predicted_format, truth), own_labels=own_labels
        )
    report = evaluation.evaluate(
        truth,
        answers,
        absent=_read_absent(absent) if absent else frozenset(),
        top=top,
        match=match,
        alternatives=_read(alternatives, gold_format) if alternatives else (),
        own_labels=own_labels,
        lookup=_open_lookup(index) if tolerant else None,
    )
    if format == "json":
        fields = {
            name: value for name, value in asdict(report).items() if list_errors or "errors" not in name
        }
        fields |= {"mcnemar": test} if test else {}
        click.echo(msgspec.json.format(msgspec.json.encode(fields)).decode())
        return
    for number, table in enumerate(_tables(report, top)):
        write_text(["\n" if number else "", *table], STANDARD_STREAM)
    if test:
        click.echo("\n" + _test_text(test, predicted, str(against)))
    if list_errors:
        click.echo("\n" + _error_table(evaluation.Mistake, report.errors), nl=False)
        if report.relations:
            click.echo("\n" + _error_table(evaluation.RelationMistake, report.relation_errors), nl=False)
    for note in report.notes:
        _warn(note)


def _warn(message: str) -> None:
    click.echo(message, err=True)


def _read(path: str, format: str | None) -> Iterable[Document]:
    return read_documents(path, format, on_problem=_warn)


def _rivals(path: str, format: str | None, gold: list[Document]) -> list[Document]:
    documents = list(_read(path, format))
    if missing := {document.id for document in gold} - {document.id for document in documents} - {""}:
        _warn(f"gold documents with no prediction in {path}: {len(missing)}, such as {min(missing)}")
    return documents


def _open_lookup(index: str | None) -> Lookup:
    from linker.facade import Linker  # Only tolerant scoring needs an index.

    return Linker.open(index).lookup


def _read_absent(path: str) -> set[tuple[str, str]]:
    absent = set()
    with reading(path, path) as lines:
        for number, line in enumerate(lines, 1):
            match line.split():
                case [label, id_] if type_ := type_of_label(label):
                    absent.add((type_, to_curie(id_, label)))
                case [first, *_] if not first.startswith("#"):
                    raise InputError(f"{path}:{number}: expected a type and an ID, as in `gene 7157`")
    return absent


def _tables(report: evaluation.Report, top: int) -> Iterator[Iterator[str]]:
    if report.links:
        yield _table("links", report.links, {"accuracy_at_k": f"accuracy@{top}", "left_out": "left out"})
    yield _table("spans", report.spans, {})
    if report.links:
        yield _table("document IDs", report.document_ids, {})
    if report.organs:
        yield _table("ID pairs", {"organs": report.organs}, {})
    if report.calibration:
        headings = {"expected_error": "ECE", "confident": f"score>={CONFIDENT}", "confident_right": "right"}
        yield _table("calibration", {"all": report.calibration}, headings)
    # Where the gold has only causes, BioRED's settings would count the negative ones against `CID`.
    if report.relation_types or (report.relations and not report.causes):
        yield _table("relations", {_SETTINGS[name]: row for name, row in report.relations.items()}, {})
    if report.relation_types:
        yield _table("relation types", report.relation_types, {})
    if report.causes:
        yield _table("causes", report.causes, {})


def _test_text(test: evaluation.McNemar, first: str, second: str) -> str:
    names = ("both right", f"only {first} right", f"only {second} right", "both wrong")
    counts = (test.both_right, test.only_first, test.only_second, test.both_wrong)
    lines = [f"{name:{max(map(len, names))}}{count:12}" for name, count in zip(names, counts, strict=True)]
    result = f"chi-squared {test.chi_squared}, p = {test.p:.3g} ({test.method}, two-sided)"
    return "\n".join(["McNemar's test on per-token labels", *lines, result])


def _table(title: str, rows: Mapping[str, Struct], headings: Mapping[str, str]) -> Iterator[str]:
    values = {name: asdict(row) for name, row in rows.items()}
    columns = [column for column, value in next(iter(values.values())).items() if value is not None]
    lines = [[title, *(headings.get(column, column) for column in columns)]]
    lines += [[name, *(str(row[column]) for column in columns)] for name, row in values.items()]
    return aligned(lines, figures=True)


def _error_table(kind: type[Struct], errors: Iterable[Struct]) -> str:
    rows = (
        ["|".join(cell) if isinstance(cell, tuple) else cell for cell in asdict(error).values()]
        for error in errors
    )
    return table_text([kind.__struct_fields__, *rows])
