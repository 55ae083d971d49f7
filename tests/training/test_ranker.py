import pytest

from linker import Document, Linker, Mention
from linker.errors import InputError
from linker.linking.model import load_ranker
from linker.models.files import save_model
from linker.training.ranker import train_ranker

ASPIRIN = ("MESH:D001241",)


def corpus(label="chemical", ids=ASPIRIN):
    mentions = [Mention(0, 7, label, ids=ids), Mention(14, 20, "disease", ids=("MESH:D001249",))]
    return [Document("Zorblax eased asthma.", mentions, id=str(number)) for number in range(12)]


@pytest.fixture
def trained(linker, index_path, tmp_path):
    def trained(documents, **options):
        save_model(train_ranker(linker.index, documents, **options), tmp_path / "ranker.json.gz")
        return Linker.open(index_path, ranker=tmp_path / "ranker.json.gz")

    return trained


def test_a_ranker_from_scratch_learns_a_name_and_links_unseen_ones(linker, trained):
    own = trained(corpus())
    assert linker.link("Zorblax").ids == ()
    assert own.link("Zorblax", "chemical").ids == ASPIRIN
    assert own.link("metformin").ids == ("MESH:D008687",)
    assert own.versions["model"] != linker.versions["model"]


def test_labels_and_secondary_ids_are_understood(trained):
    own = trained(corpus("DRUG", ("CHEBI:2890",)), base=load_ranker()[0], labels={"DRUG": "chemical"})
    assert own.link("Zorblax", "chemical", chemicals="chebi").ids == ("CHEBI:15365",)


def test_an_id_that_the_index_lacks_is_not_learned(trained):
    assert trained(corpus(ids=("MESH:D999999",))).link("Zorblax", "chemical").ids == ()


@pytest.mark.parametrize("documents", [[], [Document("aspirin", [Mention(0, 7, "chemical")])]])
def test_a_corpus_without_ids_is_refused(linker, documents):
    with pytest.raises(InputError, match="nothing to learn"):
        train_ranker(linker.index, documents)
