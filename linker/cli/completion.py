"""`linker completion`: print the script that completes `linker` in a shell, and say what it suggests."""

from collections.abc import Sequence

import click
from click.shell_completion import CompletionItem, get_completion_class
from click.types import StringParamType

from linker.kinds.table import TYPES

_PATH_METAVARS = ("FILE", "PATH", "CORPUS", "DIR", "INDEX")
_WORD_ARGUMENTS = ("mentions", "text", "ids")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete commands and options.

    Put your shell's line in ~/.bashrc, in ~/.zshrc after compinit, or in fish's config.fish.

    \b
    Examples:
      eval "$(linker completion bash)"
      eval "$(linker completion zsh)"
      linker completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "linker", "_LINKER_COMPLETE").source())


class _Suggested(StringParamType):
    """Text with likely values, or else a path. A `Choice` would refuse an index's own types."""

    def __init__(self, values: Sequence[str] = ()) -> None:
        self._values = values

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        if not self._values:
            return [CompletionItem(incomplete, type="file")]
        return [CompletionItem(value) for value in self._values if value.startswith(incomplete)]


def suggest_values(command: click.Command) -> None:
    """Give the free-text parameters of a command, and of those under it, what a shell can suggest."""
    for subcommand in getattr(command, "commands", {}).values():
        suggest_values(subcommand)
    for parameter in command.params:
        if parameter.type is click.STRING:
            is_path_argument = isinstance(parameter, click.Argument) and parameter.name not in _WORD_ARGUMENTS
            if is_path_argument or parameter.metavar in _PATH_METAVARS:
                parameter.type = _Suggested()
            elif values := _values(command.name or "", parameter.opts[0]):
                parameter.type = _Suggested(values)


def _values(command: str, option: str) -> Sequence[str]:
    from linker.formats.names import READABLE, WRITABLE

    own_formats = {"link": ("table", "csv", "xlsx"), "annotate": ("table",)}
    return {
        "--type": TYPES,
        "--input-format": READABLE,
        "--format": (*own_formats.get(command, ()), *WRITABLE),
    }.get(option, ())
