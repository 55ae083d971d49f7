import pytest

from linker import Document, Linker, Mention

BRAF, HBB = "NCBIGene:673", "NCBIGene:3043"


@pytest.mark.parametrize(
    ("mention", "number"),
    [
        ("BRAF V600E", 113488022),
        ("BRAFV600E", 113488022),
        ("NM_1.1(BRAF):c.1799T>A (p.Val600Glu)", 113488022),
        ("HBB Glu6Val", 334),
        ("HBB c.20A>T", 334),
        ("HBB c.92+1G>A", 9000012),
        ("BRCA1 c.68_69delAG", 9000011),
        ("p53 Arg72Pro", 1042522),
        ("TP53 c.215C>G", 1042522),
        ("TNF -308G>A", 1800629),
        ("rs334", 334),
        ("rs987654321", 987654321),
    ],
)
@pytest.mark.parametrize("type_", [None, "variant"])
def test_a_mention_on_its_own(linker, mention, number, type_):
    link = linker.link(mention, type_)
    assert (link.type, link.ids) == ("variant", (f"dbSNP:rs{number}",))


@pytest.mark.parametrize("mention", ["p.Val600Glu", "HBB V600E", "HBB c.92-1G>A", "BRAF c.1799T>A"])
def test_no_link_on_a_guess(linker, mention):
    link = linker.link(mention)
    assert (link.type, link.ids) == ("variant", ())
    assert link.reason
    assert link.variant.notation


def test_an_rs_number_has_the_gene_and_components_of_its_record(linker):
    variant = linker.link("rs334").variant
    assert (variant.gene, variant.notation) == (HBB, "p|SUB|E|7|V")
    assert linker.lookup("rs334").synonyms == ("HBB p.Glu7Val", "HBB c.20A>T")


def test_options_apply(linker):
    link = linker.link("BRAF V600E", threshold=1)
    assert (link.ids, link.candidates[0].id, link.variant.gene) == ((), "dbSNP:rs113488022", BRAF)
    assert linker.link("p53 P72R", "variant", species="mouse").ids == ()


def test_other_names_keep_their_place(linker):
    types = [link.type for link in linker.link_many(["aspirin", "rs334", "BRAF", "rs334"])]
    assert types == ["chemical", "variant", "gene", "variant"]
    assert linker.link("T47D").type != "variant"


@pytest.mark.parametrize(
    ("mention", "context", "number"),
    [
        ("V600E", "BRAF was sequenced, as was HBB. One tumour had V600E.", 113488022),
        ("K9M", "We typed K9M (rs77).", 77),
        ("c.1799T>A", "In BRAF we saw c.1799T>A. It gives V600E.", 113488022),
        ("c.5G>T", "A BRAF change (c.5G>T, p.V600E) was seen.", 113488022),
        ("72Arg", "TP53 Pro72Arg was typed. The 72Arg allele was rare.", 1042522),
        ("K9M", "We typed rs77, K9M and others.", None),
    ],
)
def test_evidence_in_the_context(linker, mention, context, number):
    assert linker.link(mention, "variant", context=context).ids == ((f"dbSNP:rs{number}",) if number else ())


def test_one_change_in_two_genes(linker):
    mentions = [Mention(0, 4, "gene"), Mention(5, 9, "variant"), Mention(14, 18), Mention(22, 26, "gene")]
    linked = linker.link_document(Document("TP53 A53T and A53T in AKT1", mentions)).mentions
    assert [mention.ids for mention in linked[1:3]] == [("dbSNP:rs9000005",), ("dbSNP:rs9000007",)]
    assert linked[1].link.variant.notation == "p|SUB|A|53|T"


def test_a_variants_gene_is_linked_as_any_other_name(linker, index_path, tmp_path):
    assert linker.link("TP53 gene P72R").ids == linker.link("tumour protein p53 P72R", "variant").ids != ()
    (tmp_path / "terms.csv").write_text("id,name,blocked\nNCBIGene:207,TP53,\nNCBIGene:673,,BRAF\n")
    own = Linker.open(index_path, dictionary=tmp_path / "terms.csv")
    assert own.link("TP53 A53T").ids == ("dbSNP:rs9000007",)
    assert own.link("BRAF V600E").ids == ()


def test_a_variant_keeps_its_human_gene_when_genes_are_reported_as_homologs(linker):
    document = Document("TP53 A53T", [Mention(0, 4, "gene"), Mention(5, 9, "variant")])
    mentions = linker.link_document(document, homologs_in="mouse").mentions
    assert [mention.ids for mention in mentions] == [("NCBIGene:22059",), ("dbSNP:rs9000005",)]


def test_a_genus_initial_does_not_part_a_variant_from_its_gene(linker):
    context = "AKT1 made in E. coli had A53T. The much longer gene TP53 did not."
    assert linker.link("A53T", "variant", context=context).ids == ("dbSNP:rs9000007",)
