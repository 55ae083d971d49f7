"""`linker train`: learn a model from a user's own corpus."""

from pathlib import Path

import click

from linker.cli.options import index_option, label_option, open_linker
from linker.cli.train_relations import relations
from linker.cli.train_tagger import tagger
from linker.formats import read_documents


@click.group()
def train() -> None:
    """Learn a model from annotated documents.

    \b
    Example:
      linker train ranker curated.pubtator --out my-ranker.json.gz
    """


train.add_command(tagger)
train.add_command(relations)


@train.command()
@click.argument("corpora", nargs=-1, required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The model file.")
@click.option("--input-format", metavar="FORMAT", help="The corpora's format, if their names do not tell.")
@click.option("--from-scratch", is_flag=True, help="Do not start from the shipped model.")
@label_option
@index_option
def ranker(
    corpora: tuple[str, ...],
    out: Path,
    input_format: str | None,
    from_scratch: bool,
    labels: dict[str, str],
    index: str | None,
) -> None:
    """Learn names and ranking from mentions with IDs. Use the model with --ranker.

    \b
    Example:
      linker train ranker curated.pubtator --out my-ranker.json.gz
    """
    from linker.linking.model import UNTRAINED, load_ranker
    from linker.models.files import save_model
    from linker.training.ranker import train_ranker

    if not out.parent.is_dir():
        raise click.UsageError(f"there is no folder {out.parent} for the model")
    documents = (document for path in corpora for document in read_documents(path, input_format))
    base = UNTRAINED if from_scratch else load_ranker()[0]
    save_model(
        train_ranker(open_linker(index).index, documents, base=base, labels=labels, progress=True), out
    )
    click.echo(f"Wrote {out}.", err=True)
