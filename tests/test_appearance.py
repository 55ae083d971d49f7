from linker.appearance import address_of, hue_of
from linker.kinds.table import TYPES


def test_an_id_stays_inside_its_databases_address():
    assert address_of("CHEBI:15365").endswith("chebiId=CHEBI:15365")
    assert address_of('NCBIGene:1/../"x') == "https://www.ncbi.nlm.nih.gov/gene/1%2F..%2F%22x"
    assert [address_of(id_) for id_ in ("LAB:1", "MESH:", "javascript:alert(1)")] == [None] * 3


def test_each_type_has_its_own_hue_under_any_label():
    hues = set(map(hue_of, TYPES))
    assert len(hues) == len(TYPES) and hue_of("SpecificDisease") == hue_of("disease")
    assert hue_of("CellType") == hue_of("cell_type") not in hues
