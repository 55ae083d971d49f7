"""How links are shown to people: the address of an ID's page, and the colour of a type."""

import zlib
from urllib.parse import quote

from msgspec import Struct

from linker.data import read_rows
from linker.kinds.table import kind_of, label_key, type_of_label


class Database(Struct, frozen=True):
    name: str
    address: str
    """`{}` stands for an ID without its prefix."""


DATABASES = {prefix: Database(name, address) for prefix, name, address in read_rows("databases.tsv")}

_OTHER_HUES = (52, 118, 175, 228, 285, 348)


def address_of(id_: str) -> str | None:
    """Return the page of a CURIE in its database, where that is known."""
    prefix, _, rest = id_.partition(":")
    database = DATABASES.get(prefix)
    return database.address.format(quote(rest, safe="")) if database and rest else None


def hue_of(label: str) -> int:
    """Return the OKLCH hue of a type or a label, for a tint such as `oklch(0.93 0.06 HUE)`.

    Users' own types share a few hues, so the type's name must be shown as well.
    """
    own = zlib.crc32(label_key(label).encode(errors="replace")) % len(_OTHER_HUES)
    return kind_of(type_of_label(label)).hue or _OTHER_HUES[own]
