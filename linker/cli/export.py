"""`linker export`: write an index out as concept tables."""

from pathlib import Path

import click

from linker.cli.options import dictionary_option, index_option, open_linker
from linker.errors import InputError
from linker.kinds.table import ANATOMY, CELL_LINE, GENE, OTHER, label_key, type_of_label


@click.command()
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", required=True, help="A new or empty folder."
)
@click.option("--type", "labels", metavar="TYPE", multiple=True, help="Only this type. May be repeated.")
@click.option("--species", multiple=True, help="Only this species' genes and cell lines. May be repeated.")
@click.option("--quiet", is_flag=True, help="Show no progress.")
@index_option
@dictionary_option
def export(
    out: Path,
    labels: tuple[str, ...],
    species: tuple[str, ...],
    quiet: bool,
    index: str | None,
    dictionary: tuple[str, ...],
) -> None:
    """Write the concepts of an index as tables, one for each type, which build the same index again.

    \b
    Examples:
      linker export --out tables
      linker export --type gene --species mouse --out mouse-genes
    """
    from linker.index.export import export_tables
    from linker.index.taxa import Taxa

    linker = open_linker(index, dictionary=dictionary)
    known = {label_key(type_): type_ for type_ in (*linker.types, ANATOMY, OTHER)}
    types = set()
    for label in labels:
        if not (type_ := known.get(label_key(label)) or type_of_label(label)):
            raise InputError(f"unknown type {label[:80]!r}: use one of {', '.join(known.values())}")
        types.add(type_)
    if species and types and types.isdisjoint((GENE, CELL_LINE)):
        raise click.UsageError("--species applies only to genes and cell lines")
    taxa = set(map(Taxa(linker.index).resolve, species))
    counts = export_tables(linker.index, out, types, taxa, progress=not quiet)
    click.echo(f"Wrote {counts.total():,} concepts into {out}: {', '.join(sorted(counts))}.", err=True)
