"""The options that several commands share, and opening the index that they name."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from linker.kinds.table import TYPES_OF_OPTION, type_of_label

if TYPE_CHECKING:
    from linker.facade import Linker

F = TypeVar("F", bound=Callable[..., Any])
STARTER_NOTICE = (
    "Using the starter dictionary, which has only common names and the genes of four species."
    " For a full index, see `linker build --help`."
)
_TYPES_SERVED = {**TYPES_OF_OPTION, "species_column": TYPES_OF_OPTION["species"]}
_WITH_CANDIDATES = ("table", "jsonl", "jsonl-documents")


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def index_option(command: F) -> F:
    return click.option(
        "--index", metavar="DIR", help="The index [default: $LINKER_INDEX, else the starter]."
    )(command)


def dictionary_option(command: F) -> F:
    help = "Your own terms over the index: a table or an ontology. TYPE=FILE names their type. Repeatable."
    return click.option("--dictionary", metavar="FILE", multiple=True, help=help)(command)


def opening_options(command: F) -> F:
    """Add the arguments of `open_linker`."""
    ranker = click.option("--ranker", metavar="FILE", help="A model from `linker train ranker`.")
    return index_option(dictionary_option(ranker(command)))


def label_option(command: F) -> F:
    help = "Map a file's label to a type, as in DRUG=chemical."
    option = click.option(
        "--label", "labels", metavar="LABEL=TYPE", multiple=True, callback=_labels, help=help
    )
    return option(command)


def _labels(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    mapped = {label: type_ for label, _, type_ in (pair.rpartition("=") for pair in pairs)}
    if not all((*mapped, *mapped.values())):
        raise click.BadParameter("it takes LABEL=TYPE, as in DRUG=chemical")
    return mapped


def linking_options(command: F) -> F:
    """Add the fields of `linker.linking.options.Options`."""
    decorate: Callable[[F], F] = _together(
        click.option("--species", help="Whose genes are meant, whatever the text says: mouse, 10090, …"),
        click.option("--top", type=int, default=5, show_default=True, help="How many candidates to keep."),
        click.option("--threshold", type=float, help="The score below which there is no link."),
        click.option(
            "--chemicals",
            type=click.Choice(["mesh", "chebi"], case_sensitive=False),
            default="mesh",
            show_default=True,
            help="The vocabulary for chemicals that are in both.",
        ),
        click.option("--homologs-in", metavar="SPECIES", help="Report genes as their homologs in a species."),
        click.option("--families", is_flag=True, help="Link a family's name to the family, not to a member."),
    )
    return decorate(command)


def file_options(command: F) -> F:
    decorate: Callable[[F], F] = _together(
        click.option("--input", metavar="FILE", help="A file to read; - is standard input."),
        click.option(
            "--output", metavar="FILE", default="-", help="The file to write [default: standard output]."
        ),
        click.option(
            "--input-format", metavar="FORMAT", help="The input's format, if its name does not tell."
        ),
        click.option("--format", metavar="FORMAT", help="The output's format, if its name does not tell."),
    )
    return decorate(command)


def open_linker(index: str | None, **models: Any) -> "Linker":
    from linker.facade import Linker  # help and completion need no NumPy

    linker = Linker.open(index, **models)
    if linker.uses_starter:
        click.echo(STARTER_NOTICE, err=True)
    return linker


def is_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) == ParameterSource.COMMANDLINE


def refuse(reason: str, *names: str) -> None:
    """Stop if the user gave any of these options, which cannot apply."""
    for parameter in click.get_current_context().command.params:
        if parameter.name in names and is_given(parameter.name):
            raise click.UsageError(f"{parameter.opts[0]} does not apply {reason}")


def one_input(arguments: Sequence[str], input: str | None) -> str:
    """Return a hint for `--input *.xml`, whose other files the shell has made arguments."""
    is_pattern = input and arguments and all(map(os.path.exists, arguments))
    return "; --input takes one file, or the folder of several" if is_pattern else ""


def refuse_for_type(label: str | None) -> None:
    """Stop at the options that are about other types than the one that all mentions have."""
    if type_ := type_of_label(label or ""):
        refuse(f"to the type {type_}", *(name for name, types in _TYPES_SERVED.items() if type_ not in types))


def refuse_unseen_top(output: str, format: str | None, input: str | None, input_format: str | None) -> None:
    """Stop at --top if the output has no place for candidates."""
    if is_given("top"):
        from linker.formats.names import format_of
        from linker.formats.registry import output_format

        format = format or output_format(output, input_format or format_of(input or "", "jsonl"))
        if format not in _WITH_CANDIDATES:
            refuse(f"to {format}, which has no candidates: write jsonl", "top")
