"""Choosing among NCBI's gene files, and cutting out the species that have no file of their own."""

import gzip
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from linker.concept import RICE
from linker.download.addresses import GROUP, Addresses, Remote
from linker.errors import InputError
from linker.index.species_words import species_words
from linker.sources.clades import find_clades
from linker.sources.lines import open_bytes, reading
from linker.sources.taxonomy import read_taxdump
from linker.text.keys import strict_key

ALL, DEFAULT = "all", "default"
_ROOT = 1


@dataclass
class GeneChoice:
    files: list[Remote] = field(default_factory=list)
    """These enter the build whole."""
    groups: list[Remote] = field(default_factory=list)
    """Of these, only the rows of `clades` do."""
    clades: dict[str, frozenset[str]] = field(default_factory=dict)
    """The taxa within each species or clade, by the name that was given."""
    has_rice: bool = False


def choose_genes(species: Sequence[str], addresses: Addresses, taxdump: Callable[[], Path]) -> GeneChoice:
    groups, defaults = addresses.gene_files[GROUP], addresses.gene_files[DEFAULT]
    if ALL in map(str.lower, species):
        if len(species) > 1:
            raise InputError("`all` covers every species: give it alone")
        return GeneChoice([groups[_ROOT]], has_rice=True)
    own_files = defaults | addresses.gene_files["species"]
    taxa = {name: _well_known(name, own_files) for name in species if name.lower() != DEFAULT}
    chosen = set(taxa.values()) | (set(defaults) if len(taxa) < len(set(species)) or not species else set())
    choice = GeneChoice(has_rice=RICE in chosen)
    if others := [name for name, taxon in taxa.items() if taxon not in own_files]:
        numbers = [*own_files, *groups]
        members = find_clades([*others, *map(str, numbers)], read_taxdump(taxdump())).members
        within = {taxon: members[str(taxon)] for taxon in numbers}
        for name in others:
            clade = members[name]
            if not clade <= within[_ROOT]:
                raise InputError(f"unknown species or clade {name[:80]!r}: NCBI Taxonomy has no such taxon")
            choice.has_rice |= not clade.isdisjoint(within[RICE])
            if same := {taxon for taxon in own_files if within[taxon] == clade}:
                chosen |= same
            else:
                choice.clades[name] = clade
        choice.groups = _group_files(choice.clades.values(), groups, within)
    cut = {taxon for taxon in chosen for clade in choice.clades.values() if str(taxon) in clade}
    choice.files = [remote for taxon, remote in own_files.items() if taxon in chosen - cut]
    return choice


def _group_files(
    clades: Iterable[frozenset[str]], groups: dict[int, Remote], within: dict[int, frozenset[str]]
) -> list[Remote]:
    """A clade's genes are in the smallest group around it, and in the groups inside it."""
    needed = set()
    for clade in clades:
        needed.add(min((taxon for taxon in groups if clade <= within[taxon]), key=lambda t: len(within[t])))
        needed |= {taxon for taxon in groups if str(taxon) in clade}
    return (
        [groups[_ROOT]] if _ROOT in needed else list(dict.fromkeys(map(groups.__getitem__, sorted(needed))))
    )


def _well_known(name: str, own_files: dict[int, Remote]) -> int:
    """Return the taxon that a number or a common name means, or 0: most runs need not read the taxonomy."""
    number = name.lower().removeprefix("ncbitaxon:")
    if number.isdecimal() and len(number) < 12:
        return int(number)
    key = strict_key(name)
    by_file = {strict_key(remote.name.partition(".gene_info")[0]): t for t, remote in own_files.items()}
    # "Fly" and "worm" are too vague to link, but as model organisms they are clear.
    animal, _ = species_words().clues.get(name.lower(), (0, ""))
    is_model = name.lower() in ("fly", "worm")
    return species_words().names.get(key) or by_file.get(key) or (animal if is_model else 0)


def cut_genes(groups: Collection[Path], clades: dict[str, frozenset[str]], out: Path) -> None:
    """Write the clades' rows. The same rows give the same bytes, so that nothing is rebuilt for nothing."""
    wanted = {taxon.encode() for clade in clades.values() for taxon in clade}
    seen = set()
    with out.open("wb") as file, gzip.GzipFile("", "wb", 1, file, mtime=0) as cut:
        for path in groups:
            with reading(path), open_bytes(path) as stream:
                for row in stream:
                    if (taxon := row[: row.find(b"\t")]) in wanted and b"\tNEWENTRY\t" not in row:
                        seen.add(taxon)
                        cut.write(row)
    if empty := [name for name, clade in clades.items() if seen.isdisjoint(map(str.encode, clade))]:
        raise InputError(f"NCBI lists no genes of {empty[0][:80]!r}: leave it out, or give its genus")
