"""`linker train tagger`: learn to find the mentions of any labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from linker.cli.options import index_option, label_option, open_linker
from linker.document import Document
from linker.errors import InputError
from linker.formats import place_of, read_documents
from linker.kinds.table import TYPES, label_key, type_of_label
from linker.linking.prepare.spans import check_length, span_problem
from linker.models.files import save_model

_FEW = 2_000  # mentions: fewer are corrections, not a corpus


@click.command()
@click.argument("corpora", nargs=-1, required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The model file.")
@click.option("--input-format", metavar="FORMAT", help="The corpora's format, if their names do not tell.")
@click.option(
    "--passes", type=click.IntRange(1), help="How often to read the corpora [default: by their size]."
)
@click.option(
    "--start",
    type=click.Choice(["shipped", "scratch"]),
    help=f"What to start from [default: shipped, for under {_FEW:,} mentions of the six types].",
)
@label_option
@index_option
def tagger(
    corpora: tuple[str, ...],
    out: Path,
    input_format: str | None,
    passes: int | None,
    start: str | None,
    labels: dict[str, str],
    index: str | None,
) -> None:
    """Learn to find mentions from IOB, PubTator or BioC files. Use the model with `annotate --model`.

    A file says nothing about labels that it does not have. Where files differ in their labels, the model
    follows the conventions of the first.

    \b
    Example:
      linker train tagger train.iob2 --out my-tagger.json.gz
    """
    from linker.training.tagger_defaults import adapt_shipped_tagger, train_own_tagger
    from linker.training.tagger_examples import Corpus

    if not out.parent.is_dir():
        raise click.UsageError(f"there is no folder {out.parent} for the model")
    opened = open_linker(index).index
    by_labels: dict[frozenset[str], list[Document]] = defaultdict(list)
    for path in corpora:
        documents = list(_checked(read_documents(path, input_format), labels))
        if not (found := Corpus(documents).labels()):
            raise InputError(f"{path} has no labelled mentions to learn from")
        by_labels[frozenset(found)] += documents
    count = sum(len(document.mentions) for documents in by_labels.values() for document in documents)
    own_labels = sorted(label for found in by_labels for label in found if not type_of_label(label))
    if start == "shipped" and own_labels:
        raise InputError(
            f"the shipped tagger has no label {own_labels[0]!r}: use --label, or --start scratch"
        )
    are_ours = {label_key(label) for found in by_labels for label in found} <= set(map(label_key, TYPES))
    adapts = start == "shipped" or (not start and are_ours and count < _FEW)
    train = adapt_shipped_tagger if adapts else train_own_tagger
    model = train(list(by_labels.values()), opened, passes, progress=True)
    save_model(model, out)
    basis = f"the shipped tagger and {count:,} mentions" if adapts else f"{count:,} mentions alone"
    click.echo(f"Wrote {out}, which tags {', '.join(model.labels)}, from {basis}.", err=True)


def _checked(documents: Iterable[Document], labels: dict[str, str]) -> Iterator[Document]:
    """Rename labels, and leave out the mentions whose offsets are wrong."""
    for document in documents:
        mentions = []
        check_length(document.text)
        for mention in document.mentions:
            if problem := span_problem(mention, document.text) or mention.problem:
                click.echo(f"{place_of(document, mention)}: {problem}; it is left out", err=True)
            else:
                mentions.append(replace(mention, type=labels.get(mention.type or "", mention.type)))
        yield replace(document, mentions=mentions)
