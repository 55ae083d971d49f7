"""`linker train relations`: learn one relation set from a user's own corpus."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from linker.cli.options import index_option, open_linker
from linker.document import Document
from linker.errors import InputError
from linker.extras import needing
from linker.formats import read_documents
from linker.index.progress import Progress
from linker.models.files import save_model
from linker.relations import DEFAULT_RELATION_SET, RELATION_SETS


@click.command()
@click.argument("corpora", nargs=-1, required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The model file.")
@click.option("--input-format", metavar="FORMAT", help="The corpora's format, if their names do not tell.")
@click.option(
    "--relation-set",
    type=click.Choice(RELATION_SETS, case_sensitive=False),
    default=DEFAULT_RELATION_SET,
    show_default=True,
    help="The set to learn. `biored` takes any relation types. The other set stays as shipped.",
)
@index_option
def relations(
    corpora: tuple[str, ...], out: Path, input_format: str | None, relation_set: str, index: str | None
) -> None:
    """Learn relations between the IDs of linked mentions. Use the model with --relation-model.

    \b
    Example:
      linker train relations curated.pubtator --out my-relations.json.gz
    """
    with needing("train"):
        import lightgbm  # noqa: F401, as it is missed best before the corpora are read
    from linker.relations.model import load_relations
    from linker.training.relation_examples import Corpus
    from linker.training.relations import FEWEST_FOR_TREES, train_relations

    if not out.parent.is_dir():
        raise click.UsageError(f"there is no folder {out.parent} for the model")
    opened = open_linker(index).index
    sources = [Corpus(list(_checked(path, input_format))) for path in corpora]
    learned, shipped = train_relations(sources, relation_set, opened, Progress(True)), load_relations()[0]
    save_model(replace(shipped, sets=shipped.sets | {relation_set: learned}), out)
    if not learned.heads:
        click.echo(f"Under {FEWEST_FOR_TREES} documents: only the wording of sentences is learned.", err=True)
    click.echo(f"Wrote {out}, whose `{relation_set}` set has {', '.join(learned.classes)}.", err=True)


def _checked(path: str, format: str | None) -> Iterator[Document]:
    """Report the relations that cannot be learned. A file with none would teach that nothing is related."""
    usable = 0
    for document in read_documents(path, format):
        mentioned = {id_ for mention in document.mentions if mention.type for id_ in mention.concepts}
        for relation in document.relations:
            absent = [id_ for id_ in (relation.subject, relation.object) if id_ not in mentioned]
            usable += not absent
            if absent:
                problem = f"no typed mention has the ID {absent[0]!r} of a {relation.type} relation"
                click.echo(f"{path}: document {document.id}: {problem}; it is left out", err=True)
        yield document
    if not usable:
        raise InputError(f"{path} has no relations between the IDs of its mentions to learn from")
