"""Inputs that mislead a dictionary linker, on the full index."""

import pytest

from linker import Document, Linker, Mention

G, D, C = "gene", "disease", "chemical"


@pytest.fixture(scope="module")
def full(full_index):
    return Linker.open(full_index)


@pytest.mark.parametrize(
    "text,type_,context,wrong",
    [
        ("IL-6 receptor", G, None, "3569"),
        ("IL-10 receptor", G, None, "3586"),
        ("TNF receptor", G, None, "7124"),
        ("BDNF receptor", G, None, "627"),
        ("PTH receptor", G, None, "7054"),
        ("PTEN pseudogene", G, None, "5728"),
        ("PD", None, "Patients on PD (peritoneal dialysis) were enrolled.", "D010300"),
        ("ACE", G, "Adverse childhood experiences (ACE) matter.", "1636"),
        ("CAT", G, "The COPD assessment test (CAT) was used.", "847"),
        ("SD", None, "Values are mean and standard deviation (SD).", "D012735"),
        ("ER", None, "Stress of the endoplasmic reticulum (ER) rose.", "2099"),
        *[
            ("IL-6", G, f"IL-6 rose in {s}.", "3569")
            for s in ("hamsters", "ducks", "camels", "Xenopus", "Oncorhynchus mykiss")
        ],
        ("JAK7", G, None, "122481"),
        ("TP54", G, None, "2113"),
        ("IL-6Z", G, None, "3569"),
        ("7-fluorouracil", C, None, "D005472"),
        ("non-diabetic", D, None, "D003920"),
        ("Zorblax disease", D, None, "D004194"),
        ("HeLa", G, None, "6741"),
        ("aspirin", G, None, "54829"),
        ("LipY", G, "The lipase LipY is secreted.", "1051"),
        ("miR-16", G, None, "51573"),
        ("miR-138", None, None, "100033661"),
        ("hepatitis F", None, None, "D056486"),
        ("influenza virus", "species", "The influenza virus spreads in winter.", "11520"),
        ("tRNA, serzine (AGA)", G, None, "175"),
        ("mTORC1", G, None, "56717"),
        ("PC12", "cell_line", "Rat PC12 cells were grown.", "CVCL_S979"),
    ],
)
def test_a_misleading_name_does_not_take_its_look_alike(full, text, type_, context, wrong):
    assert wrong not in [i.split(":")[1] for i in full.link(text, type_, context=context).ids]


@pytest.mark.parametrize(
    "text", "was all with not for can no yes results study hospital unknown other none N/A 123".split()
)
def test_ordinary_words_do_not_link(full, text):
    assert not full.link(text).ids


@pytest.mark.parametrize(
    "text,context",
    [
        ("DMD", "The DMD gene is large."),
        ("APC", "The APC gene is mutated."),
        ("VHL", "The VHL protein binds HIF."),
        ("HD", "The HD gene has repeats."),
        ("Ins1", "The Ins1 gene of mice."),
    ],
)
def test_head_word_in_context(full, text, context):
    assert full.link(text, context=context).type == G


@pytest.mark.parametrize(
    "text,type_",
    [
        ("IFN-α and -γ", G),
        ("IFN-α/β", G),
        ("hypo- and hyperthyroidism", D),
        ("TP53;KRAS", G),
        ("asthma; eczema", D),
    ],
)
def test_a_composite_gives_both_parts(full, text, type_):
    assert len(full.link(text, type_).ids) == 2


@pytest.mark.parametrize(
    "text",
    [
        "RS334",
        "CHEBI_15365",
        "CAS 50-78-2",
        "HGNC 11998",
        "OMIM #219700",
        "txid9606",
        "hsa-miR-155-5p",
        "cystic fibrosis gene",
        "Duchenne muscular dystrophy gene",
    ],
)
def test_other_ways_to_write_ids_and_names_link(full, text):
    assert full.link(text).ids


@pytest.mark.parametrize(
    "text,name",
    [
        ("cleaved caspase-3", "CASP3"),
        ("phosphorylated STAT3", "STAT3"),
        ("male C57BL/6 mice", "Mus musculus"),
        ("mmu-miR-21", "Mir21a"),
        ("RS1", "RS1"),
        ("YGL147C", "RPL9A"),
        ("AT4G35730", "AT4G35730"),
        ("zebrafish shha", "shha"),
        ("cat", "Felis catus"),
        ("CAT", "CAT"),
        ("MARCH1", "MARCHF1"),
        ("GBA", "GBA1"),
        ("CKD stage 3", "Renal Insufficiency, Chronic"),
        ("E. coli K-12", "Escherichia coli K-12"),
        ("Staphylococcus spp.", "Staphylococcus"),
        ("Advil (ibuprofen)", "Ibuprofen"),
        ("miR-483-3p", "MIR483"),
        ("SR 48,968", "SR 48968"),
    ],
)
def test_a_name_as_papers_write_it_links_without_a_type(full, text, name):
    assert full.link(text).name == name


def test_a_microrna_of_several_loci_takes_one_of_them(full):
    assert full.link("miR-138").name in ("MIR138-1", "MIR138-2")


def test_a_name_of_both_chemical_vocabularies_takes_the_one_asked_for(full):
    assert full.link("insulin", C).ids == ("MESH:D007328",)
    assert full.link("insulin", C, chemicals="chebi").ids == ("CHEBI:145810",)


def test_a_look_alike_is_shown_and_not_linked(full):
    link = full.link("LCO105376103", G)
    assert (link.ids, link.candidates[0].name) == ((), "LOC105376103")


def test_a_species_may_be_an_everyday_word(full):
    assert full.link("p53", species="fly").ids


def test_family_threshold(full):
    assert not full.link("MEK", G, families=True, threshold=0.999).ids


def test_number_with_context(full):
    assert full.link("7157", G, context="A list of genes.").ids


def test_a_name_with_a_dose_is_not_split_at_its_own_comma(full):
    assert full.link("Sodium, Fluorescein 10 mg", C).ids == full.link("Sodium, Fluorescein", C).ids
    assert len(full.link("Sodium, Fluorescein", C).ids) == 1


def test_a_strain_is_of_the_species_that_last_stood_before_it(full):
    names = ["Bacillus cereus", "Streptomyces albus", "Bacillus subtilis", "Streptomyces albus", "YIM 0021"]
    text, spans = "", []
    for name in names:
        spans.append(Mention(len(text), len(text) + len(name), "species"))
        text += f"{name} and "
    links = [mention.link for mention in full.link_document(Document(text, spans)).mentions]
    offered = {candidate.id for candidate in links[-1].candidates}
    assert links[1].ids[0] in offered
    assert links[2].ids[0] not in offered


@pytest.mark.parametrize("text", ["Agonists, Melatonin", "Tosylate, Morphine", "Inhibitors, Glucose"])
def test_an_inverted_name_that_the_index_lacks_is_no_list(full, text):
    assert not full.link(text, C).parts


@pytest.mark.parametrize("text", ["methotrexate, cisplatin", "sodium, potassium", "aspirin, folic acid"])
def test_a_pair_of_drugs_is_a_list(full, text):
    assert len(full.link(text, C).ids) == 2


def test_a_dose_and_a_form_do_not_lower_the_score_of_a_drug(full):
    assert full.link("Tylenol 500 mg tablet", C).score == full.link("Tylenol", C).score
