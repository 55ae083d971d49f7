"""Gene symbols that a spreadsheet has turned into dates or numbers, and what they may have been."""

import re
from collections.abc import Collection, Iterator
from datetime import date, timedelta
from decimal import Decimal

from linker.data import read_rows, read_words

_ROWS = read_rows("months.tsv")
_STEMS = {int(month): stems.split() for month, stems, _ in _ROWS}
_MONTHS = {name: int(month) for month, _, names in _ROWS for name in names.split()}
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_TIME = r"(?:[ T]\d\d?:\d\d[\d:.+Z]*(?: [AP]M)?)?"
_DATES = [
    re.compile(pattern + _TIME, re.IGNORECASE | re.ASCII).fullmatch
    for pattern in (
        rf"(?P<day>\d\d?)[-./ ]+{_MONTH}\.?(?:[-/ ](?P<year>\d\d|\d{{4}}))?",
        rf"{_MONTH}[-./ ]+(?P<day>\d\d?)(?:(?:, |[-/ ])(?P<year>\d\d|\d{{4}}))?",
        rf"{_MONTH}[-./ ]+(?P<year>20\d\d)",
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<either>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>\d\d|\d{4})",
    )
]
_FLOAT = re.compile(r"[0-9](?:[.,][0-9]{1,20})?[Ee]\+?[0-9]{1,2}|[0-9]{7}0{4,30}").fullmatch
_RIKEN_PLATES = sorted(read_words("riken_plates.txt"))
_DAY_ZERO = date(1899, 12, 30)
_SERIALS = range((date(1995, 1, 1) - _DAY_ZERO).days, (date(2036, 1, 1) - _DAY_ZERO).days)
_MOST_DAMAGED_SYMBOLS = 50

may_be_damaged = re.compile(rf"[0-9]|{_MONTH}[-./ ]+[0-9]", re.IGNORECASE).match
"""A quick test that rules most names out."""


def date_symbols(text: str) -> list[str] | None:
    """Return the symbols that a spreadsheet shows as this date, or `None` if it is no date."""
    found = next(filter(None, (pattern(text) for pattern in _DATES)), None)
    if not found:
        return None
    parts = found.groupdict()
    day, year = int(parts.get("day") or 1), int(parts.get("year") or 0)
    if either := int(parts.get("either") or 0):
        return [*_symbols(either, day, year), *_symbols(day, either, year)]
    month = parts["month"] or ""
    return list(_symbols(int(month) if month.isdecimal() else _MONTHS[month.lower()], day, year))


def serial_symbols(text: str) -> list[str]:
    """Return the symbols behind a date that has lost its format, and shows as a count of days."""
    if not _is_serial(text):
        return []
    day = _DAY_ZERO + timedelta(int(text))
    return list(_symbols(day.month, day.day, day.year))


def _symbols(month: int, day: int, year: int) -> Iterator[str]:
    # Where dates start with the day, SEPT2 is read as September 2002, and stored as the first of that month.
    numbers = (day, year % 100) if day == 1 and year % 100 else (day,)
    return (f"{stem}{number}" for number in numbers for stem in _STEMS.get(month, ()))


def _is_serial(text: str) -> bool:
    return len(text) == 5 and text.isdecimal() and int(text) in _SERIALS


def holds_ids(texts: Collection[str]) -> bool:
    """Tell a column of Entrez IDs from a column of symbols in which some have become numbers."""
    numbers = list(filter(str.isdecimal, texts))
    serials = sum(map(_is_serial, numbers))
    return len(numbers) - serials > len(texts) - len(numbers) or serials > _MOST_DAMAGED_SYMBOLS


def is_float(text: str) -> bool:
    return _FLOAT(text) is not None


def riken_symbols(text: str) -> list[str]:
    """Return the symbols of the clones whose IDs, such as 2310009E13, round to a number."""
    number = Decimal(text.replace(",", "."))
    exponent = number.adjusted() - 6
    if not 0 < exponent < 100:
        return []
    # Excel shows three digits; other programs keep all seven.
    digits = max(3, len(number.as_tuple().digits))
    clone, error = int(number.scaleb(-exponent)), 10 ** max(0, 7 - digits) // 2
    plates = [int(plate) * 100 for plate in _RIKEN_PLATES if abs(int(plate) * 100 - clone) <= error + 100]
    clones = [n for plate in plates for n in range(plate, plate + 100) if abs(n - clone) <= error]
    return [f"{n:07}E{exponent:02}Rik" for n in clones]
