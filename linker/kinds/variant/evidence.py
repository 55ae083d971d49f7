"""The evidence for a variant's dbSNP record, and how the forms of one variant share it."""

from collections import defaultdict
from itertools import pairwise

from msgspec import Struct

from linker.data import read_rows
from linker.kinds.variant.records import Gene
from linker.link import Variant
from linker.text.variants.forms import codon_of, effects, partial_key, shortenings, stand_together
from linker.text.variants.mentions import Written

_MOST_AT_CODON = 40
# Each kind of evidence, with the share of right links that it gave on the tuning documents.
EVIDENCE = {
    name: ((int(right) + 1) / (int(total) + 2), why)
    for name, right, total, why in read_rows("variant_evidence.tsv")
} | {"identifier": (1.0, "identifier")}
WHYS = {why: name for name, (_, why) in EVIDENCE.items()}


class Found(Struct):
    """What is known of the occurrences of one variant."""

    written: Written
    variant: Variant
    gene: Gene | None
    is_gene_given: bool
    records: dict[str, tuple[float, str, str]] = {}
    """The score, the evidence and the matched name of each dbSNP ID."""

    def add(self, id_: str, evidence: str, matched: str, share: float = 1) -> None:
        record = (EVIDENCE[evidence][0] * share, evidence, matched)
        self.records[id_] = max(self.records.get(id_, record), record)

    def follow(self, other: "Found", evidence: str) -> None:
        """Take the record of another form of the same variant, where the index gave none or several."""
        if self.is_gene_given and other.is_gene_given and self.gene != other.gene:
            return
        if len(other.records) == 1 and len(self.records) != 1:
            self.records = {}
            for id_, (score, _, matched) in other.records.items():
                self.add(id_, evidence, matched, score)
            self.gene = self.gene if self.is_gene_given else other.gene or self.gene


def _molecule(found: Found) -> str:
    return "rs" if found.written.rs_number else "p" if found.variant.level == "p" else "dna"


def join_neighbours(text: str, found: dict[tuple[int, int], Found]) -> None:
    """Share the record among forms that stand side by side. An rs number overrules the index."""
    runs: list[list[Found]] = [[each] for each in list(found.values())[:1]]
    for ((_, end), _), ((start, _), second) in pairwise(found.items()):
        if stand_together(text, end, start) and _molecule(second) not in map(_molecule, runs[-1]):
            runs[-1].append(second)
        else:
            runs.append([second])
    for run in runs:
        best = max(run, key=lambda each: max(each.records.values(), default=()))
        for each in run:
            if each is not best and best.written.rs_number:
                each.add(f"dbSNP:{best.written.rs_number}", "beside", best.written.rs_number)
                each.records = {id_: r for id_, r in each.records.items() if id_ in best.records}
            else:
                each.follow(best, "other form")


def join_forms(variants: list[Found]) -> None:
    """Share the record between a base and the codon that it changes, and then with partial mentions."""
    at_codon = defaultdict(list)
    for found in variants:
        if found.variant.level == "p" and found.variant.kind == "SUB":
            at_codon[found.variant.position].append(found)
    for dna in variants:
        for protein in at_codon.get(codon_of(dna.variant) or "none", [])[:_MOST_AT_CODON]:
            if (protein.variant.reference, protein.variant.alternate) in effects(dna.variant):
                dna.follow(protein, "codon")
                protein.follow(dna, "codon")
    whole: dict[tuple[str, ...], list[Found]] = defaultdict(list)
    for found in variants:
        for key in dict.fromkeys(shortenings(found.variant) if not found.written.rs_number else ()):
            whole[key].append(found)
    for found in variants:
        wholes = whole.get(partial_key(found.variant), [])
        if len({frozenset(each.records) for each in wholes}) == 1:
            found.follow(wholes[0], "partial")
