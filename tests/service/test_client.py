"""The clients give what the library gives."""

import asyncio
import itertools
import socket
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker import AsyncClient, Client, Document, Mention, Passage
from linker.errors import InputError, LimitError, ServerError
from linker.service.limits import LARGEST_BATCH, LARGEST_REQUEST, LONGEST_TEXT

NAMES = ["TP53", "p53", "TNF-α", "aspirin", "asprin", "breast and ovarian cancer", "Akt", "HeLa", "mouse"]
ODD = ["", " ", "\0", "zzqx", "HGNC:11998", "V600E", "TP53", None, float("nan"), 7157, "x" * 6000]
TEXT = "𝛼: Tissue factor (TF) and TNF-α rise in breast cancer. TF binds MMP-2 in mice."
CHOICES = [
    {},
    {"species": "mouse"},
    {"species": 10090, "top": 1},
    {"species": None, "threshold": None},
    {"threshold": 0},
    {"threshold": 1},
    {"chemicals": "chebi"},
    {"homologs_in": "rat"},
    {"families": True},
]


def span(name, type_=None, **fields):
    return Mention(TEXT.index(name), TEXT.index(name) + len(name), type_, **fields)


DOCUMENT = Document(
    TEXT,
    [
        span("TF", "Gene", id="T1", source=object()),
        span("TNF-α", "PROT", ids=("old:1",)),
        span("breast cancer"),
        span("mice", "no such label", ids=("kept:1",), id="T4", source=object()),
        span("MMP-2", "gene", text="differs"),
        Mention(-3, 2**40, "gene"),
    ],
    id="d1",
    passages=[Passage(0, 20, "title")],
    metadata={"year": "2020"},
    source=object(),
)


@pytest.mark.parametrize("choices", CHOICES, ids=str)
def test_results_equal_the_librarys(client, linker, choices):
    for method, arguments, more in [
        ("link", ["p53"], {}),
        ("link", ["TF", "gene"], {"context": TEXT}),
        ("link_many", [NAMES + ODD], {}),
        ("link_many", [NAMES + ODD, "gene"], {"context": TEXT}),
        ("link_many", [[]], {}),
        ("link_document", [DOCUMENT], {"labels": {"PROT": "gene"}}),
        ("annotate", [TEXT], {}),
        ("annotate", [DOCUMENT], {"tagger": "dictionary"}),
    ]:
        remote, local = (getattr(each, method)(*arguments, **more, **choices) for each in (client, linker))
        assert remote == local
    documents, more = [DOCUMENT, Document(""), DOCUMENT], {"labels": {"PROT": "gene"}, **choices}
    assert list(client.link_documents(documents, **more)) == list(linker.link_documents(documents, **more))
    texts = [TEXT, "", DOCUMENT]
    assert list(client.annotate_many(texts, **choices)) == list(linker.annotate_many(texts, **choices))


def test_the_async_client_links_a_stream_of_documents(server, linker):
    async def documents():
        for _ in range(70):
            yield DOCUMENT

    async def linked():
        async with AsyncClient(server.address) as client:
            return [each async for each in client.link_documents(documents(), species="mouse")]

    assert asyncio.run(linked()) == [linker.link_document(DOCUMENT, species="mouse")] * 70


def test_lookup_and_description(client, linker):
    for id_ in ("NCBIGene:7157", "HGNC:11998", "NCBITaxon:9606", "MESH:D001943", "FPLX:AKT", "no:1", ""):
        assert client.lookup(id_) == linker.lookup(id_)
    assert client.lookup("NCBIGene:7157").name == "TP53"
    assert client.last_versions == client.versions == linker.versions
    assert (client.types, client.uses_starter, client.info().workers) == (linker.types, False, 2)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=12) | st.sampled_from(NAMES), max_size=6))
def test_any_text_crosses_the_wire(client, linker, words):
    assert client.link_many(words) == linker.link_many(words)
    assert client.annotate(" ".join(words)) == linker.annotate(" ".join(words))


def test_text_that_no_message_can_hold_does_not_fail_its_batch(client):
    texts = ["\udc80", "x" * (LARGEST_REQUEST + 1), "TP53"]
    links = client.link_many(texts)
    assert [link.text for link in links] == texts
    assert [link.ids for link in links] == [(), (), ("NCBIGene:7157",)]
    document = client.link_document(Document("\udc80 TP53", [Mention(0, 1), Mention(2, 6, "gene")]))
    assert [(m.text, m.ids) for m in document.mentions] == [("\udc80", ()), ("TP53", ("NCBIGene:7157",))]


@pytest.mark.parametrize(
    "call",
    [
        lambda it: it.link("TP53", "gen"),
        lambda it: it.link("TP53", species="gryphon"),
        lambda it: it.link("TP53", top=0),
        lambda it: it.link("TP53", colour="red"),
        lambda it: it.link_many([], "gen"),
        lambda it: it.link_many("TP53"),
        lambda it: it.link_document(DOCUMENT, labels={"PROT": "gen"}),
        lambda it: it.annotate(TEXT, chemicals="pubchem"),
        lambda it: it.annotate_many([TEXT], tagger="none"),
        lambda it: it.annotate_many(TEXT),
        lambda it: it.annotate(None),
        lambda it: it.link_document(TEXT),
    ],
)
def test_errors_equal_the_librarys(client, linker, call):
    with pytest.raises((InputError, TypeError)) as local:
        call(linker)
    with pytest.raises(local.type) as remote:
        call(client)
    assert str(remote.value) == str(local.value)


def test_large_inputs_are_split(client, linker):
    names = [f"NCBIGene:{number}" for number in range(LARGEST_BATCH + 500)]
    assert client.link_many(iter(names)) == linker.link_many(names)
    documents = [Document(f"TP53 {number}", id=str(number)) for number in range(300)]
    assert list(client.annotate_many(documents)) == list(linker.annotate_many(documents))


def test_annotate_many_reads_only_a_little_ahead(client):
    texts = iter(["TP53"] * 10_000)
    assert len(list(itertools.islice(client.annotate_many(texts), 3))) == 3
    assert len(list(texts)) > 9_500


@pytest.mark.parametrize("bad", [" " * (LONGEST_TEXT + 1), " " * (LARGEST_REQUEST + 1), None], ids=type)
def test_the_results_before_a_bad_text_arrive(client, server, bad):
    results = client.annotate_many(["TP53", bad, "TP53"])
    assert next(results).text == "TP53"
    with pytest.raises(LimitError if bad else InputError):
        next(results)

    async def main():
        async with AsyncClient(server.address) as client:
            results = client.annotate_many(["TP53", bad, "TP53"])
            assert (await anext(results)).text == "TP53"
            with pytest.raises(LimitError if bad else InputError):
                await anext(results)

    asyncio.run(main())


def test_the_asyncio_client(server, linker):
    names = [*NAMES, *(f"NCBIGene:{number}" for number in range(4_000))]

    async def texts():
        for _ in range(200):
            yield TEXT

    async def main():
        async with AsyncClient(server.address) as client:
            assert await asyncio.gather(*map(client.link, NAMES)) == linker.link_many(NAMES)
            assert await client.link_many(names, top=2) == linker.link_many(names, top=2)
            assert await client.link_document(DOCUMENT) == linker.link_document(DOCUMENT)
            assert await client.annotate(TEXT) == linker.annotate(TEXT)
            assert [each async for each in client.annotate_many(texts())] == [linker.annotate(TEXT)] * 200
            assert await client.lookup("NCBIGene:7157") == linker.lookup("NCBIGene:7157")
            with pytest.raises(InputError, match="unknown type"):
                await client.link("TP53", "gen")

    asyncio.run(main())


def test_a_dead_server_gives_one_line():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with Client(address, retry_for=0.2) as client, pytest.raises(ServerError) as error:
            client.link("TP53")
        assert address in str(error.value) and "linker serve" in str(error.value)
        assert "\n" not in str(error.value)

        async def main():
            async with AsyncClient(address, retry_for=0.2) as client:
                await client.link_many(["TP53"])

        with pytest.raises(ServerError, match="linker serve"):
            asyncio.run(main())


def test_importing_linker_loads_no_grpc():
    check = "import sys, linker; assert not {'grpc', 'google.protobuf'} & set(sys.modules); linker.Client"
    subprocess.run([sys.executable, "-c", check], check=True, timeout=60)


def test_suggestions_are_the_librarys(client, linker):
    assert client.suggest("b", "gene", top=2) == linker.suggest("b", "gene", top=2) != []
