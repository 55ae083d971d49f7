"""Which taxon a caller, a table or a text means by a name, a code or a number."""

from functools import lru_cache
from itertools import filterfalse

from linker.errors import InputError
from linker.index import identifiers
from linker.index.species_words import NAMED, species_words
from linker.index.stack import Index
from linker.kinds.table import SPECIES
from linker.text.keys import strict_key

_HOSTS = {"NCBITaxon:33208", "NCBITaxon:33090"}  # animals and plants; other organisms are often pathogens
_E_COLI = 562  # in most texts that name it, a tool for making another species' protein
_LONGEST_NUMBER = 11


class Taxa:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.with_genes = frozenset(s for store in index.stores for s in store.manifest().gene_species)
        self.resolve = lru_cache(maxsize=1 << 10)(self._resolve)
        self.named = lru_cache(maxsize=1 << 14)(self._named)
        self.is_host = lru_cache(maxsize=1 << 10)(self._is_host)

    def _resolve(self, species: str | int) -> int:
        """Return the species that a caller means, or raise `InputError`."""
        text, words = str(species).strip().removesuffix(".0"), species_words()
        if everyday := words.names.get(strict_key(text)) or words.codes.get(text.lower()):
            return everyday
        taxon, kind = words.clues.get(text.lower(), (0, ""))
        if kind == NAMED and taxon in self.with_genes:
            return taxon
        concepts = identifiers.resolve(self._index, text, SPECIES, numbers=True)
        number = text.rpartition(":")[2]
        is_number = number.isdecimal() and len(number) <= _LONGEST_NUMBER
        if concepts or (is_number and int(number) in self.with_genes):
            return self._index.species_of(concepts[0].id if concepts else f"NCBITaxon:{number}")
        if named := self.named(text):
            return self._with_genes_in_genus(named, text)
        raise InputError(
            f"unknown species {text[:80]!r}: give a name such as 'mouse', or a taxon such as 10090"
        )

    def _named(self, name: str) -> int:
        """Return the species that has a name in the index, or 0."""
        entries = [entry for entry in self._index.entries(strict_key(name)) if entry.type == SPECIES]
        ranked = sorted((e.loose, e.standing, e.kind, -e.name_count, e.id) for e in entries)
        return self._index.species_of(ranked[0][-1]) if ranked else 0

    def _with_genes_in_genus(self, taxon: int, text: str) -> int:
        """ "Xenopus" means the one main species of that genus."""
        if " " in text or taxon in self.with_genes:
            return taxon
        main = filterfalse(self._index.is_minor, self.with_genes)
        concepts = filter(None, (self._index.concept(f"NCBITaxon:{s}") for s in main))
        within = [concept.id for concept in concepts if concept.parents == (f"NCBITaxon:{taxon}",)]
        return self._index.species_of(within[0]) if len(within) == 1 else taxon

    def name(self, species: int) -> str:
        concept = self._index.concept(f"NCBITaxon:{species}")
        return concept.name if concept else f"NCBITaxon:{species}"

    def _is_host(self, species: int) -> bool:
        """Whether a text that names a species is likely to be about its genes."""
        if species != _E_COLI and any(taxon == species for taxon, _ in species_words().clues.values()):
            return True
        concept = self._index.concept(f"NCBITaxon:{species}")
        return concept is not None and any(ancestor.id in _HOSTS for ancestor in self._index.lineage(concept))
