"""Dumps many times the size of ours, grown as NCBI's are: by the genes of thousands of further species.

Tens of thousands of species have only an organelle's genes, under the same few symbols. Some hundred
vertebrates repeat the human symbols and descriptions. Microbes have locus tags, and a third of their genes
are a "hypothetical protein". The real `gene_info` has 1.1 rows of `gene2pubmed` and 0.4 of `gene_history`
for each of its own, and so has this.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from string import ascii_uppercase
from typing import IO, NamedTuple

from xopen import xopen

from linker import Concept
from linker.index.layout import HUMAN
from linker.index.stack import Index, taxon_number
from linker.kinds.table import GENE, SPECIES

ORGANELLE_SYMBOLS = "COX1 COX2 COX3 CYTB ND1 ND2 ND3 ND4 ND4L ND5 ND6 ATP6 ATP8".split()
PIG = 9823
"""The first of the vertebrates, so it is in dumps of any size."""
_VERTEBRATES = (PIG, 9913, 9615, 9940, 9986, 9544, 9796, 9685, 9598, 9925, 10141, 8090, 8022, 8355)
_ORGANELLE_NAMES = (
    *(f"cytochrome c oxidase subunit {number}" for number in ("I", "II", "III")),
    "cytochrome b",
    *(f"NADH dehydrogenase subunit {number}" for number in "1 2 3 4 4L 5 6".split()),
    *(f"ATP synthase F0 subunit {number}" for number in "68"),
)
_AMINO_ACIDS = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val".split()
_E_COLI = "NCBITaxon:511145"
_FIRST_ID = 1_000_000_000
# For each vertebrate with its 25,000 genes.
_MICROBES, _ORGANELLES = 2, 100
_MICROBE_GENES = 6_000
_FILES = ("Generated.gene_info.gz", "gene2pubmed.gz", "gene_history.gz", "gene_orthologs.gz")


class _Gene(NamedTuple):
    symbol: str
    description: str
    designations: tuple[str, ...] = ()
    human: str = ""
    """The number of its human ortholog."""


def write_large_dumps(dumps: Path, index: Index, out: Path, times: float, seed: int = 1) -> None:
    """Fill a folder with `times` as many names as `dumps` has. `index` was built from those."""
    out.mkdir(parents=True)
    for path in dumps.iterdir():
        if path.name not in _FILES:
            (out / path.name).symlink_to(path.resolve())
    wanted = (times - 1) * sum(source.names for source in index.stores[0].manifest().sources)
    with ExitStack() as stack:
        files = [stack.enter_context(xopen(out / name, "wt", compresslevel=1, threads=0)) for name in _FILES]
        for name, file in zip(_FILES, files, strict=True):
            if (dumps / name).exists():
                with xopen(dumps / name, "rt", threads=0) as ours:
                    file.writelines(ours)
        genomes = _Genomes(index, random.Random(seed), files)
        while genomes.names < wanted:
            genomes.write_round()


class _Genomes:
    def __init__(self, index: Index, chance: random.Random, files: Sequence[IO[str]]) -> None:
        self.names = 0
        self._chance = chance
        self._info, self._papers, self._history, self._orthologs = files
        self._ids = count(_FIRST_ID, 3)  # the two numbers between are for retired genes
        self._human: list[Concept] = []
        self._bacterial: list[Concept] = []
        taken = {*index.stores[0].manifest().gene_species, *_VERTEBRATES}
        self._taxa = []
        for concept in index.concepts():
            if concept.type == SPECIES and concept.category == "species" and concept.name.count(" ") == 1:
                self._taxa.append(taxon_number(concept.id))
            elif concept.type == GENE and concept.category == "protein-coding" and concept.synonyms:
                by_taxon = {f"NCBITaxon:{HUMAN}": self._human, _E_COLI: self._bacterial}
                by_taxon.get(concept.species, []).append(concept)
        self._taxa = [taxon for taxon in self._taxa if taxon not in taken]
        chance.shuffle(self._taxa)
        self._vertebrates = list(reversed(_VERTEBRATES))
        self._write_orthologs_of_ours(index)

    def _write_orthologs_of_ours(self, index: Index) -> None:
        """Today's file lists the mouse too, and so its genes stay in the human genes' groups."""
        for gene in self._human:
            for species, ids in index.group(gene.homolog_group).items():
                if species in (10090, 10116) and len(ids) == 1:
                    self._orthologs.write(
                        f"{HUMAN}\t{_number(gene.id)}\tOrtholog\t{species}\t{_number(ids[0])}\n"
                    )

    def write_round(self) -> None:
        self._write((self._vertebrates or self._taxa).pop(), self._vertebrate)
        for genome in [self._microbe] * _MICROBES + [self._organelle] * _ORGANELLES:
            self._write(self._taxa.pop(), genome)

    def _write(self, taxon: int, genome: Callable[[], Iterator[_Gene]]) -> None:
        info, papers, history, orthologs = [], [], [], []
        random_ = self._chance.random
        for (symbol, description, designations, human), id_ in zip(genome(), self._ids, strict=False):
            symbol, description = symbol or f"LOC{id_}", description or f"uncharacterized LOC{id_}"
            info.append(
                f"{taxon}\t{id_}\t{symbol}\t-\t-\t-\t-\t-\t{description}\tprotein-coding\t-\t-\t-"
                f"\t{'|'.join(designations) or '-'}\t20250101\t-\n"
            )
            self.names += 2 + len(designations)
            if random_() < 0.5:  # most have one paper, on the genome
                papers += [f"{taxon}\t{id_}\t{n + 1}\n" for n in range(int(1 / (random_() + 1e-3) ** 0.62))]
            if (luck := random_()) < 0.07:
                history.append(f"{taxon}\t{id_}\t{id_ + 1}\tLOC{id_ + 1}\t20200101\n")
            elif luck < 0.4:
                history.append(f"{taxon}\t-\t{id_ + 2}\tLOC{id_ + 2}\t20200101\n")
                self.names += 1
            if human:
                orthologs.append(f"{HUMAN}\t{human}\tOrtholog\t{taxon}\t{id_}\n")
        self._info.write("".join(info))
        self._papers.write("".join(papers))
        self._history.write("".join(history))
        self._orthologs.write("".join(orthologs))

    def _vertebrate(self) -> Iterator[_Gene]:
        for gene in self._human:
            description, luck = gene.synonyms[0], self._chance.random()
            if luck < 0.8:
                yield _Gene(gene.name, description, gene.related_names[:2], _number(gene.id))
            if luck > 0.7:
                yield _Gene("", f"{description}-like")
            if luck < 0.2:
                yield _Gene("", "")

    def _microbe(self) -> Iterator[_Gene]:
        prefix, choice = self._tag_prefix(), self._chance.choice
        for number in range(_MICROBE_GENES):
            tag, luck, like = f"{prefix}_{number:05}", self._chance.random(), choice(self._bacterial)
            if luck < 0.35:
                yield _Gene(tag, "hypothetical protein")
            elif luck < 0.4:  # wording that no other species has
                yield _Gene(tag, f"{choice(self._human).name} family {like.synonyms[0]}")
            else:
                yield _Gene(like.name if luck < 0.6 else tag, like.synonyms[0])

    def _organelle(self) -> Iterator[_Gene]:
        yield from map(_Gene, ORGANELLE_SYMBOLS, _ORGANELLE_NAMES)
        prefix = self._tag_prefix()
        yield from (_Gene(f"{prefix}_mgt{n:02}", f"tRNA-{acid}") for n, acid in enumerate(_AMINO_ACIDS, 1))

    def _tag_prefix(self) -> str:
        return f"{''.join(self._chance.choices(ascii_uppercase, k=3))}{self._chance.randrange(100):02}"


def _number(id_: str) -> str:
    return id_.partition(":")[2]
