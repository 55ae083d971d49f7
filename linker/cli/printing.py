"""Links and concepts as a table for people, or as JSON Lines or TSV for programs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import click
import msgspec

from linker.cli.table import aligned
from linker.cli.terminal import Styled, show
from linker.formats.attributes import link_cells
from linker.formats.streams import writing
from linker.formats.tsv import COLUMNS, table_text
from linker.link import Link

ROW_FORMATS = ("table", "jsonl", "tsv")


def row_format(format: str | None, output: str) -> str:
    """Return the format that an option or the output's name asks for."""
    suffixes = [suffix[1:].lower() for suffix in Path(output).suffixes[-2:]]
    format = format or next(
        (suffix for suffix in suffixes if suffix in ROW_FORMATS), None if suffixes else "table"
    )
    if format not in ROW_FORMATS:
        raise click.UsageError(f"mentions are written as {', '.join(ROW_FORMATS)}: give one with --format")
    return format


def write_text(pieces: Iterable[str], output: str) -> None:
    with writing(output) as stream:
        for piece in pieces:
            if isinstance(piece, Styled):
                show(piece)
            else:
                stream.write(piece.encode(errors="replace"))


def json_lines(items: Iterable[object]) -> Iterator[str]:
    return (msgspec.json.encode(item).decode() + "\n" for item in items)


def link_lines(links: Sequence[Link], format: str, with_candidates: bool, output: str) -> Iterator[str]:
    if format == "jsonl":
        return json_lines(links)
    if format == "tsv":
        columns = [column for column in COLUMNS if column in _cells(Link(""))]
        return iter([table_text([columns, *([cells[c] for c in columns] for cells in map(_cells, links))])])
    rows: list[tuple[str, ...]] = [("mention", "id", "name", "type", "score", "status", "why")]
    for link in links:
        rows.append((link.text, *link_summary(link)))
        rows += [("", *cells) for cells in other_candidates(link) if with_candidates]
    return aligned(rows, output)


def other_candidates(link: Link) -> Iterator[tuple[str, ...]]:
    """Yield the candidates that were not chosen, in the columns of `link_summary`."""
    for c in link.candidates[len(link.ids) :]:
        yield c.id, c.name, c.type, f"{c.score:.2f}", "candidate", f"{c.why}: {c.matched}"


def _cells(link: Link) -> Mapping[str, object]:
    return {"text": link.text, "type": link.type, "ids": "|".join(link.ids), **link_cells(link)}


def link_summary(link: Link) -> tuple[str, str, str, str, str, str]:
    """Return a link's IDs, name, type, score, status and the notes on it."""
    notes = [link.reason] if link.reason else []
    if link.parts:
        notes.append("composite: " + ", ".join(part.text for part in link.parts))
    elif link.ids and link.candidates:
        notes.append(f"{link.candidates[0].why}: {link.candidates[0].matched}")
        notes += filter(None, [link.candidates[0].note])
    if link.family:
        notes.append(f"family {link.family.id}: " + ", ".join(member.name for member in link.family.members))
    if link.organs:
        notes.append("organs: " + ", ".join(organ.name for organ in link.organs))
    if link.variant and link.variant.notation:
        notes.append(" in ".join(filter(None, (link.variant.notation, link.variant.gene))))
    return ",".join(link.ids) or "-", link.name, link.type, f"{link.score:.2f}", link.status, "; ".join(notes)
