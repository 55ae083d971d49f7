"""MeSH descriptors and supplementary records."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linker.concept import Concept
from linker.kinds.table import ANATOMY, CHEMICAL, DISEASE, OTHER
from linker.sources.lines import check_start, distinct, malformed, open_bytes, reading

if TYPE_CHECKING:
    from lxml.etree import _Element

DESCRIPTOR = "descriptor"
SUPPLEMENTARY = "supplementary"

# A descriptor in several trees takes the first type that fits.
_TREE_TYPES = ((("C", "F03"), DISEASE), (("D",), CHEMICAL), (("A",), ANATOMY))
# Class 2 holds drug regimens such as FOLFOX, which texts name as they name drugs.
_CLASS_TYPES = {"1": CHEMICAL, "2": CHEMICAL, "3": DISEASE, "6": ANATOMY}
_REGISTRIES = re.compile(r"(?P<CAS>\d{2,7}-\d\d-\d)|EC (?P<EC>\d[\d.n-]*)|(?P<UNII>[0-9A-Z]{10})")
_LABELLED_CAS = re.compile(r"(\d{2,7}-\d\d-\d) \((.+)\)")


def read_mesh(descriptors: Path | None, supplement: Path | None) -> Iterator[Concept]:
    """Yield every record of `desc<year>` and `supp<year>`."""
    if descriptors:
        yield from _descriptors(descriptors)
    if supplement:
        yield from _supplement(supplement)


def mesh_release(paths: tuple[Path, ...]) -> str:
    """Return the year in the files' names, or both years where they differ."""
    return " and ".join(distinct(year for path in paths for year in re.findall(r"\d{4}", path.name)))


def _descriptors(path: Path) -> Iterator[Concept]:
    # A parent may come after its child, so all descriptors are held; there are only some 31,000.
    concepts = []
    for record in _records(path, "DescriptorRecord"):
        trees = distinct(_texts(record, "TreeNumberList/TreeNumber"))
        types = (type_ for roots, type_ in _TREE_TYPES if any(tree.startswith(roots) for tree in trees))
        concept = _concept(path, record, "Descriptor", next(types, OTHER))
        concepts.append(replace(concept, category=DESCRIPTOR, tree_numbers=trees))
    at_tree = {tree: concept.id for concept in concepts for tree in concept.tree_numbers}
    for concept in concepts:
        parents = (at_tree.get(tree.rpartition(".")[0], "") for tree in concept.tree_numbers)
        yield replace(concept, parents=distinct(parents, concept.id))


def _supplement(path: Path) -> Iterator[Concept]:
    for record in _records(path, "SupplementalRecord"):
        type_ = _CLASS_TYPES.get(record.get("SCRClass", "1"), OTHER)
        headings = _texts(record, "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
        parents = distinct(f"MESH:{heading.lstrip('*')}" for heading in headings)
        concept = _concept(path, record, "SupplementalRecord", type_)
        yield replace(concept, category=SUPPLEMENTARY, parents=parents)


def _records(path: Path, tag: str) -> Iterator["_Element"]:
    """Yield the records one at a time, freeing each. The DTD and external entities are never loaded."""
    from lxml import etree

    line = 0
    with reading(path, lambda: line or 1), open_bytes(path) as stream:
        check_start(path)
        try:
            for _, record in etree.iterparse(stream, tag=tag, resolve_entities=False, remove_blank_text=True):
                line = record.sourceline
                yield record
                record.clear()
                while record.getprevious() is not None:
                    del record.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise malformed(path, error.lineno or 1, f"truncated or malformed XML ({error.msg})") from error
    if not line:
        raise malformed(path, 1, f"the file has no <{tag}>")


def _texts(element: "_Element", path: str) -> list[str]:
    """Return the texts at a path of direct children; the same tags recur deeper, in references."""
    return [text for found in element.iterfind(path) if (text := (found.text or "").strip())]


def _concept(path: Path, record: "_Element", kind: str, type_: str) -> Concept:
    ids, names = _texts(record, f"{kind}UI"), _texts(record, f"{kind}Name/String")
    if not ids or not names:
        line: int = record.sourceline  # type: ignore[assignment]
        raise malformed(path, line, f"a record lacks its <{kind}UI> or <{kind}Name>")
    name = names[0]
    preferred: list[str] = []
    others: list[str] = []
    xrefs: tuple[str, ...] = ()
    for concept in record.iterfind("ConceptList/Concept"):
        terms = _texts(concept, "TermList/Term/String")
        if concept.get("PreferredConceptYN") == "Y":
            preferred += terms
            xrefs = distinct(_registry_xrefs(concept, [name, *terms]))
        else:
            others += terms
    synonyms, aliases = distinct(preferred, name), distinct(others, name, *preferred)
    return Concept(f"MESH:{ids[0]}", type_, name, xrefs, synonyms=synonyms, aliases=aliases)


def _registry_xrefs(concept: "_Element", names: list[str]) -> Iterator[str]:
    for element in concept.iter("RegistryNumber", "RelatedRegistryNumber"):
        number = (element.text or "").strip()
        if element.tag == "RegistryNumber":
            if (match := _REGISTRIES.fullmatch(number)) and match.lastgroup:
                yield f"{match.lastgroup}:{match[match.lastgroup]}"
        # Related numbers are mostly salts and isomers. The substance's own is labelled with its name.
        elif (match := _LABELLED_CAS.fullmatch(number)) and match[2].lower() in map(str.lower, names):
            yield f"CAS:{match[1]}"
