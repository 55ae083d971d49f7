"""`linker link`: link mentions given as arguments, the spans of a file, or a column of a table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import click

from linker.cli.job_processes import Task
from linker.cli.jobs import Result, jobs_option, work_through
from linker.cli.link_table import TABLE_OPTIONS, ask_for_column, names_in, table_options
from linker.cli.options import (
    file_options,
    is_given,
    label_option,
    linking_options,
    one_input,
    open_linker,
    opening_options,
    refuse,
    refuse_for_type,
    refuse_unseen_top,
)
from linker.cli.printing import link_lines, row_format, write_text
from linker.document import Document
from linker.errors import LimitError
from linker.formats import place_of, read_documents, write_documents
from linker.formats.names import FORMATS, READABLE, WRITABLE
from linker.kinds.table import TYPES

_FORMATS = (
    f"Spans are read from: {', '.join(name for name in READABLE if FORMATS[name].has_mentions)}.\n\n"
    f"Files are written as: {', '.join(WRITABLE)}."
)


@click.command(epilog=_FORMATS)
@click.argument("mentions", nargs=-1)
@click.option("--type", help=f"{', '.join(TYPES[:-1])} or {TYPES[-1]} [default: any].")
@click.option("--context", metavar="TEXT", help="The text around the mentions.")
@label_option
@file_options
@table_options
@jobs_option
@linking_options
@opening_options
def link(
    mentions: tuple[str, ...],
    type: str | None,
    context: str | None,
    labels: dict[str, str],
    input: str | None,
    output: str,
    input_format: str | None,
    format: str | None,
    column: str | None,
    type_column: str | None,
    species_column: str | None,
    to: tuple[str, ...],
    sheet: str | None,
    jobs: int,
    index: str | None,
    dictionary: tuple[str, ...],
    ranker: str | None,
    **choices: Any,
) -> None:
    """Link mentions, the spans of a file, or a column of a table to database IDs.

    Mentions are printed as a table, jsonl or tsv. A file's format follows from its name, .gz included.
    A table (csv, tsv, xlsx) comes out as it was, with columns added. A .txt is a name on each line.

    \b
    Examples:
      linker link TNF-α "breast cancer"
      linker link p53 --type gene --species mouse --top 3
      linker link --input genes.xlsx --column symbol --to hgnc,ensembl --output linked.xlsx
      linker link --input spans.pubtator --output linked.pubtator --label DRUG=chemical
      linker link --input spans.xml.gz --output linked.tsv --jobs all
    """
    from linker.facade import Linker  # help and completion need no NumPy

    if bool(mentions) == bool(input):
        raise click.UsageError("give mentions or --input, one of the two" + one_input(mentions, input))
    refuse_for_type(type)
    opening: dict[str, Any] = {"dictionary": dictionary, "ranker": ranker}
    names = names_in(input, input_format) if input and column is None else None
    if input and (column is not None or names is not None):
        from linker.columns import link_table, lists  # only tables pay for their word lists

        refuse("to a table", "context", "labels", "jobs", "top")
        if names is None:
            refuse("to a table, whose content tells its format", "input_format")
        else:
            refuse("to a list of names", "type_column", "species_column", "sheet")
        layout: dict[str, Any] = {
            "type_column": type_column,
            "species_column": species_column,
            "sheet": sheet,
        }
        linker = open_linker(index, **opening)
        with nullcontext(input) if names is None else lists.list_as_table(names, input) as table:
            header = lists.HEADER if column is None else column
            report = link_table(
                linker, table, output, header, type, to=",".join(to), format=format, **layout, **choices
            )
        click.echo(report, err=True)
        return
    if input:
        ask_for_column(input, input_format, sheet)
        refuse("without --column", *TABLE_OPTIONS)
        refuse("to a file, whose spans have their own types and text", "type", "context")
        refuse_unseen_top(output, format, input, input_format)
        linker, summary = open_linker(index, **opening), _Summary()
        task = Task(
            partial(Linker.open, index, **opening), Linker.link_document, {"labels": labels, **choices}
        )
        read = partial(read_documents, input, input_format)
        linked = work_through(read, summary.broken_record, linker, task, jobs)
        write_documents(summary.watch(linked), output, format, linker.versions)
        click.echo(summary, err=True)
        return
    refuse("without --input", "labels", "input_format", "jobs", "column", *TABLE_OPTIONS)
    format = row_format(format, output)
    refuse_unseen_top(output, format, None, None)
    texts = [mention.encode(errors="replace").decode() for mention in mentions]
    links = open_linker(index, **opening).link_many(texts, type, context=context, **choices)
    write_text(link_lines(links, format, is_given("top"), output), output)


class _Summary:
    """Reports what was passed through as it goes by, and counts it."""

    def __init__(self) -> None:
        self._documents = self._mentions = self._linked = 0
        self._problems: Counter[str] = Counter()

    def broken_record(self, message: str) -> None:
        self._problems["broken record"] += 1
        click.echo(message, err=True)

    def watch(self, results: Iterable[Result]) -> Iterator[Document]:
        from linker.linking.explain import Problem

        for _, document in results:
            if isinstance(document, LimitError):
                raise document
            self._documents += 1
            self._mentions += len(document.mentions)
            for mention in document.mentions:
                if mention.problem == Problem.UNKNOWN_LABEL:
                    self._problems[f"{mention.problem} {mention.type!r} (map it with --label)"] += 1
                elif mention.problem:
                    self._problems[mention.problem] += 1
                    where = f"document {document.id}, {mention.start}-{mention.end}"
                    click.echo(f"{place_of(document, mention)}: {where}: {mention.problem}", err=True)
                elif mention.ids:
                    self._linked += 1
            yield document

    def __str__(self) -> str:
        lines = [f"Linked {self._linked:,} of {self._mentions:,} mentions in {self._documents:,} documents."]
        lines += [f"Passed through, {problem}: {count:,}" for problem, count in self._problems.most_common()]
        if not self._mentions:
            lines.append("The input marks no spans: give --column for a table, or use `linker annotate`.")
        return "\n".join(lines)
