"""Which mentions of one document are forms of the same variant."""

import re

from linker.link import Variant
from linker.text.variants.residues import CODONS

# What may stand between two forms: "V600E (rs113488022)", "c.35G>A, resulting in G12D".
_NOUN = (
    r"(?: [A-Z][A-Za-z\d/-]{1,9})?(?: gene| missense| nonsense)?"
    r"(?: (?:polymorphism|mutation|variant|substitution|transition|transversion|SNP|genotype|allele))?"
)
_GENE = r"(?:[A-Z][A-Za-z\d-]{1,9}[ :,]{1,2})?"
_BRACKET = re.compile(
    rf"{_NOUN} ?[(\[] ?(?:(?:dbSNP|SNP|also known as|i\.e\.)[ :,]{{1,2}})?{_GENE}"
).fullmatch
_JOINED = re.compile(r" ?[/:=] ?|[ -]|\) ?\(").fullmatch
_LISTED = re.compile(r" ?[,;] ?| or ").fullmatch
_CAUSES = re.compile(
    rf"{_NOUN}\)?(?: in exon \d+)?,? \(?(?:which |that )?(?:result|lead|led|caus|encod|predict"
    rf"|correspond)[a-z]*"
    r"(?: in| to)?(?: an?| the)?(?: [a-z-]{3,12}){0,3} \(?"
).fullmatch
_LONGEST_GAP = 80


def stand_together(text: str, end: int, start: int) -> bool:
    """Whether the text between two mentions gives the second as another form of the first."""
    if not 0 <= start - end <= _LONGEST_GAP:
        return False
    gap = text[end:start]
    if _LISTED(gap):
        before = text[max(0, end - _LONGEST_GAP) : end]
        opened = max(before.rfind("("), before.rfind("["))
        # In "(c.1A>G, p.M1V)" a comma joins; in a list of variants it separates.
        return opened > max(before.rfind(")"), before.rfind("]")) and gap.strip() not in before[opened:]
    return bool(_BRACKET(gap) or _JOINED(gap) or _CAUSES(gap))


def codon_of(variant: Variant) -> str:
    """Return the number of the codon that a change of coding DNA is in, or nothing."""
    if variant.position.startswith("CODON"):
        return variant.position.removeprefix("CODON")
    is_coding = variant.level == "c" and variant.position.isdecimal()
    return str((int(variant.position) + 2) // 3) if is_coding else ""


def effects(dna: Variant) -> list[tuple[str, str]]:
    """Return the changes of amino acid that a substitution of one base can give, whatever its codon is."""
    if dna.kind != "SUB" or not codon_of(dna):
        return []
    places = [(int(dna.position) - 1) % 3] if dna.position.isdecimal() else range(3)
    return sorted(
        {
            (old, new)
            for codon, old in CODONS.items()
            for place in places
            if codon[place] == dna.reference
            and (new := CODONS.get(codon[:place] + dna.alternate + codon[place + 1 :]))
        }
    )


def shortenings(variant: Variant) -> list[tuple[str, ...]]:
    """Return the keys of the mentions that give only a part of a variant: `677T` and `C to T` of `C677T`."""
    if not variant.position or variant.kind == "Allele":
        return []
    at, old, new = variant.position.lstrip("+-"), variant.reference, variant.alternate
    alleles = [("Allele", at, letters) for letters in (old, new, old * 2, new * 2, old + new, new + old)]
    return [(variant.kind, old, new), *alleles]


def partial_key(variant: Variant) -> tuple[str, ...]:
    """Return the key that `shortenings` gives for a mention that lacks a position or an allele, else `()`."""
    if variant.kind == "Allele":
        return "Allele", variant.position.lstrip("+-"), variant.alternate
    return (
        () if variant.position or not variant.kind else (variant.kind, variant.reference, variant.alternate)
    )
