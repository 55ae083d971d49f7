"""Every reader on excerpts of the publishers' own downloads."""

import re
from collections import Counter

import pytest
from xopen import xopen

from linker.concept import WITHDRAWN
from linker.data import DICTIONARIES
from linker.kinds.table import CHEMICAL
from linker.sources import find_sources
from linker.sources.cellosaurus import cellosaurus_release, read_cellosaurus
from linker.sources.gene import read_genes
from linker.sources.mesh import read_mesh
from linker.sources.obo import obo_release, read_obo
from scripts.cut_starter import starter_concepts


@pytest.fixture
def samples(shared):
    return shared / "data/samples/dumps"


def count(pattern, path):
    with xopen(path, "rt", encoding="utf-8") as stream:
        return len(re.findall(pattern, stream.read(), re.MULTILINE))


def named(concepts):
    return {concept.id: concept for concept in concepts if concept.name}


def test_gene_info_of_fifteen_columns(samples):
    path = samples / "gene/gene_info_multispecies_2015"
    genes = named(read_genes([path]))
    assert len(genes) == count(r"^\d+\t\d+\t(?!NEWENTRY)", path)
    assert {"HGNC:3942", "OMIM:601231"} <= set(genes["NCBIGene:2475"].xrefs)
    assert all(xref.count(":") == 1 for gene in genes.values() for xref in gene.xrefs)


@pytest.mark.parametrize(
    ("name", "live", "retired"),
    [
        ("gene_history.rat.sample", 369187, 369142),
        ("gene_history_trimmed.tsv", 616662, 786891),
        ("ncbi_history_20260421.tsv", 4625, 1226),
    ],
)
def test_gene_history(samples, name, live, retired):
    parts = read_genes([samples / "gene/gene_info_multispecies_2015"], history=samples / "gene" / name)
    changes = [(part.id, part.retired_ids, part.category) for part in parts]
    assert (f"NCBIGene:{live}", (f"NCBIGene:{retired}",), "") in changes
    if "rat" in name:
        assert ("NCBIGene:369155", (), WITHDRAWN) in changes


def test_homologs(samples):
    folder = samples / "gene"
    parts = read_genes(
        [folder / "gene_info_multispecies_2015"],
        orthologs=folder / "gene_orthologs",
        homologene=folder / "homologene.data",
    )
    groups = [(part.id, part.homolog_group) for part in parts if part.homolog_group]
    assert len(groups) == len(dict(groups))
    assert dict(groups)["NCBIGene:11486"] == dict(groups)["NCBIGene:100"] == "NCBIOrtholog:100"
    assert dict(groups)["NCBIGene:32543"] == "HomoloGene:138624"


@pytest.mark.parametrize(
    "name", ["desc-samples.xml", "desc2014-head.xml", "mesh_ci_desc_subset.xml", "mesh_desc_sample.xml"]
)
def test_mesh_descriptors(samples, name):
    path = samples / "mesh" / name
    records = named(read_mesh(path, None))
    assert len(records) == count("<DescriptorRecord[ >]", path)
    assert any(xref.startswith("CAS:") for record in records.values() for xref in record.xrefs)
    if calcimycin := records.get("MESH:D000001"):
        assert calcimycin.xrefs == ("UNII:37H9VM9WZL", "CAS:52665-69-7")
        assert (calcimycin.type, "A23187" in calcimycin.aliases) == (CHEMICAL, True)


@pytest.mark.parametrize(
    "name", ["supp-samples.xml", "supp2014-head.xml", "mesh_ci_supp_subset.xml", "mesh_supp_sample.xml"]
)
def test_mesh_supplement(samples, name):
    path = samples / "mesh" / name
    records = named(read_mesh(None, path))
    assert len(records) == count("<SupplementalRecord[ >]", path)
    assert all(re.fullmatch(r"MESH:D\d+", id_) for record in records.values() for id_ in record.parents)
    if rice := records.get("MESH:C117343"):
        assert (rice.parents, rice.aliases) == (("MESH:D001688",), ("Cholestin",))


@pytest.mark.parametrize(
    ("name", "release", "id_", "cas"),
    [
        ("sample.obo", "248", "CHEBI:10", "CAS:21008-67-3"),
        ("chebi_2021_extract.obo.gz", "2021-09-09", "CHEBI:100147", "CAS:389-08-2"),
    ],
)
def test_chebi(samples, name, release, id_, cas):
    path = samples / "chebi" / name
    terms = named(read_obo(path, CHEMICAL))
    assert len(terms) == count(r"^\[Term\]\nid: .*\nname: (?!(?:.+\n)+is_obsolete)", path)
    assert terms[id_].xrefs.count(cas) == 1
    assert all(re.fullmatch(r"\w+:\d+", parent) for term in terms.values() for parent in term.parents)
    assert release in obo_release(path)


def test_taxonomy(samples):
    (source,) = find_sources(samples / "taxonomy")
    parts = list(source.read())
    taxa = named(parts)
    assert len(taxa) == count(r"^\d", samples / "taxonomy/nodes.dmp")
    assert sum(len(part.retired_ids) for part in parts) == count(r"^\d", samples / "taxonomy/merged.dmp")
    assert (taxa["NCBITaxon:1"].parents, taxa["NCBITaxon:2"].category) == ((), "domain")


def test_cellosaurus(samples):
    path = samples / "cellosaurus/cellosaurus_head_1000.txt"
    lines = named(read_cellosaurus(path))
    assert len(lines) == count("^AC   ", path)
    assert sum(line.papers for line in lines.values()) == count("^RX   ", path)
    assert sum(len(line.parents) for line in lines.values()) == count("^HI   ", path)
    assert all(line.species and line.category for line in lines.values())
    assert cellosaurus_release(path) == "29.0"


def test_medic(shared):
    source = next(source for source in find_sources(shared / "data/dumps") if source.name == "MEDIC")
    prefixes = Counter(disease.id.partition(":")[0] for disease in source.read())
    assert prefixes["OMIM"] == count(r"^[^\t\n]+\tOMIM:", source.paths[0])
    assert prefixes["MESH"] == count(r"^[^\t\n]+\tMESH:[CD]\d", source.paths[0])


def test_the_packaged_starter_is_what_the_readers_give(shared):
    tables = {table.name: table for table in find_sources(DICTIONARIES / "starter")}
    for source in find_sources(shared / "data/starter-dumps"):
        for packaged, fresh in zip(tables.pop(source.name).read(), starter_concepts(source), strict=True):
            assert packaged == fresh
    assert not tables
