"""The dbSNP records that the index has for a change in a gene."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from linker.data import read_rows
from linker.index.layout import HUMAN
from linker.kinds.table import VARIANT
from linker.link import Variant
from linker.linking.resources import Resources
from linker.text.keys import strict_key
from linker.text.variants import parse_variant
from linker.text.variants.forms import codon_of, effects
from linker.text.variants.residues import three_letters

_LETTERS_ONLY = re.compile(r"[ACGT]\d{1,4}[ACGT]")


class Gene(Struct, frozen=True, gc=False):
    id: str
    symbol: str
    is_human: bool


class Record(Struct, frozen=True, gc=False):
    """A dbSNP record that has a variant's gene and change."""

    id: str
    matched: str
    gene: Gene
    variant: Variant
    evidence: str
    """A row of `variant_evidence.tsv`."""


class Records:
    def __init__(self, resources: Resources) -> None:
        self._index, self._card = resources.index, resources.card

    def gene(self, id_: str) -> Gene:
        card = self._card(id_)
        return Gene(id_, card.name, self._index.species_of(card.species) == HUMAN)

    def gene_of_record(self, symbol: str) -> Gene | None:
        """A record names its gene by the official symbol, or by a former one if it is old."""
        named = [
            e for e in self._index.entries(strict_key(symbol)) if e.species == HUMAN and symbol in e.names
        ]
        return self.gene(min(named, key=lambda entry: (entry.kind, -entry.popularity)).id) if named else None

    def of(self, genes: Sequence[Gene], variant: Variant, written: str) -> list[Record]:
        """Return the records of the first gene that has this change, by the strongest evidence there is."""
        readings = [variant]
        if _LETTERS_ONLY.fullmatch(written):  # A53T may be bases or amino acids
            readings.insert(0, replace(variant, level="p", notation=f"p{variant.notation[1:]}"))
        human = [gene for gene in genes if gene.is_human]
        for gene in human:
            if number := _LEGACY.get((gene.symbol, _legacy_key(variant))):
                return [Record(f"dbSNP:{number}", f"{gene.symbol} {written}", gene, variant, "legacy")]
        for evidence, spell in _SPELLERS.items():
            changes = [(reading, change) for reading in readings for change in spell(reading)]
            # A translation has many spellings, so among many genes one would fit by chance.
            for gene in [g for g in genes[:1] if g.is_human] if evidence == "translated" else human:
                names = [(f"{gene.symbol} {change}", reading) for reading, change in changes]
                found = {id_: Record(id_, n, gene, r, evidence) for n, r in names for id_ in self._named(n)}
                if found:
                    return list(found.values())
        return []

    def _named(self, name: str) -> list[str]:
        # A key has no signs, and c.10+1G>A is not c.10-1G>A.
        entries = self._index.entries(strict_key(name))
        return [entry.id for entry in entries if entry.type == VARIANT and name in entry.names]

    def known_changes(self, id_: str) -> list[tuple[str, str]]:
        """Return the gene symbols and changes of a dbSNP record."""
        concept = self._index.concept(id_)
        return [name.partition(" ")[::2] for name in concept.synonyms] if concept else []


def _spellings(variant: Variant) -> list[str]:
    """Return the ways in which humsavar and ClinVar may spell a change."""
    kind, at, old, new = variant.kind, variant.position, variant.reference, variant.alternate
    if variant.level == "p":
        if not at.isdecimal():
            return []
        start = f"p.{three_letters(old)}{at}"
        endings = {
            "SUB": ["=" if old == new else three_letters(new)],
            "FS": ["fs", f"{three_letters(new)}fs"],
            "DEL": ["del"],
        }
        return [start + ending for ending in endings.get(kind, ())]
    endings = {
        "SUB": [f"{old}>{new}"],
        "DEL": ["del", f"del{old}"],
        "DUP": ["dup", f"dup{new}"],
        "INS": [f"ins{new}"],
        "INDEL": [f"delins{new}"],
    }
    return [f"{variant.level}.{at}{ending}" for ending in endings.get(kind, ())]


def _shifted(variant: Variant) -> list[str]:
    """Papers often leave the first methionine out of their count."""
    if variant.level != "p" or not variant.position.isdecimal():
        return []
    return _spellings(replace(variant, position=str(int(variant.position) + 1)))


def _reversed(variant: Variant) -> list[str]:
    """Either allele of a polymorphism may be written first."""
    swapped = replace(variant, reference=variant.alternate, alternate=variant.reference)
    return _spellings(swapped) if variant.kind == "SUB" else []


def _translated(variant: Variant) -> list[str]:
    """humsavar has no changes of DNA, but it may have what one does to its codon."""
    codon = codon_of(variant)
    return [f"p.{three_letters(old)}{codon}{three_letters(new)}" for old, new in effects(variant) if codon]


_SPELLERS = {"record": _spellings, "shifted": _shifted, "reversed": _reversed, "translated": _translated}


def _legacy_key(variant: Variant) -> tuple[str, ...]:
    return variant.kind, variant.position.lstrip("+"), *sorted((variant.reference, variant.alternate))


_LEGACY = {
    (symbol, _legacy_key(variant)): number
    for symbol, number, *changes in read_rows("variant_legacy_names.tsv")
    for variant in filter(None, map(parse_variant, changes))
}
