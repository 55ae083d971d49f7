"""The second step of a build: joining the parts of each concept, and adding what only the whole shows."""

from collections import Counter
from typing import NamedTuple

import msgspec

from linker.concept import Concept
from linker.index import crossrefs, genes, organs
from linker.index.layout import Record, stored_key
from linker.index.parts import MARK_SIZE
from linker.index.sorter import Groups, Sorter
from linker.index.steps import Pairs, Steps
from linker.index.store import decode_concept, encode_concept
from linker.kinds.table import ANATOMY, CHEMICAL, DISEASE, GENE
from linker.sources.merge import merge

decode_record = msgspec.msgpack.Decoder(Record).decode
# Their publishers give each name and parent a row of its own, and the order of a file's rows must not matter.
_LISTS_IN_ROWS = (b"NCBITaxon:", b"FPLX:")
_SURVEYED_TYPES = (CHEMICAL, DISEASE, ANATOMY)


class _Joined(NamedTuple):
    records: Pairs
    counts: Counter[str]
    surveyed: list[bytes]
    """The records that a survey must see. Most are of taxa and of other species' genes, which none needs."""
    tally: genes.Tally


def write_records(steps: Steps, parts: Sorter) -> tuple[Counter[str], genes.GeneSpecies]:
    """Return how many concepts there are of each type, and which species have genes."""
    counts: Counter[str] = Counter()
    gene_survey = genes.GeneSurvey(steps)
    surveys = (gene_survey, crossrefs.ChemicalSurvey(), organs.OrganSurvey())
    for joined in steps.sorted("Writing records", parts, lambda span: _join(span, gene_survey.counter())):
        steps.writer.write("records", joined.records)
        counts += joined.counts
        gene_survey.add(joined.tally)
        for concept in map(decode_concept, joined.surveyed):
            for survey in surveys if concept.name else surveys[:1]:
                survey.see(concept)
    with steps.writer.reading() as index:
        revised = [(stored_key(c.id), encode_concept(c)) for survey in surveys for c in survey.revise(index)]
    steps.writer.write("records", sorted(revised), append=False)
    return counts, gene_survey.write_tables()


def _join(span: Groups, counter: genes.GeneCounter) -> _Joined:
    records, types, surveyed = [], [], []
    concept: Concept
    for key, values in span:
        if len(values) == 1:
            concept = decode_record(record := values[0][MARK_SIZE:])
        else:
            concept = merge([decode_record(value[MARK_SIZE:]) for value in values])
            record = encode_concept(concept)
        if key.startswith(_LISTS_IN_ROWS) and (len(concept.names) > 2 or len(concept.parents) > 1):
            record = encode_concept(_with_sorted_lists(concept))
        if concept.name:
            records.append((key, record))
            types.append(concept.type)
        if concept.type in _SURVEYED_TYPES or (concept.type == GENE and counter.see(concept)):
            surveyed.append(record)
    return _Joined(records, Counter(types), surveyed, counter.tally())


def _with_sorted_lists(concept: Concept) -> Concept:
    lists = ("synonyms", "aliases", "related_names", "parents")
    return msgspec.structs.replace(concept, **{each: tuple(sorted(getattr(concept, each))) for each in lists})
