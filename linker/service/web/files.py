"""Callers' files to documents and back, through a private folder that lasts as long as the call."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from linker.document import Document
from linker.errors import InputError, LimitError
from linker.formats import FORMATS, READABLE, WRITABLE, place_of, read_documents, write_documents
from linker.formats.origin import BrokenLine, document_record
from linker.formats.streams import reading
from linker.kinds.table import type_of_label
from linker.linking.prepare.spans import span_problem
from linker.service.limits import LARGEST_BATCH, LARGEST_IMPORT, check_limit
from linker.service.logs import format_warnings
from linker.service.web import messages as m
from linker.service.work import Session, check_document

_MOST_PROBLEMS = 100
_LONGEST_NAME = 200
_CHUNK = 1 << 20
_TOO_MUCH = "split it, or use `linker annotate --input`, which takes any size"


def import_files(session: Session, request: m.ImportRequest) -> m.ImportResponse:
    """Read the documents of files in any format that is read"""
    if request.format:
        _check_format(request.format, READABLE)
    documents: list[Document] = []
    with TemporaryDirectory(prefix="linker-") as folder, format_warnings() as problems:
        try:
            paths = _save(request.files, Path(folder))
            path = paths[0] if len(paths) == 1 else folder
            for document in read_documents(path, request.format, problems.append):
                session.stop_if_abandoned()
                if document.text:
                    documents.append(document)
                elif not document_record(document, BrokenLine):
                    problems.append(f"{place_of(document)}: left out, as it has no text")
                if len(documents) > LARGEST_BATCH:
                    raise LimitError(f"an import may have {LARGEST_BATCH:,} documents: {_TOO_MUCH}")
            if not documents:
                raise InputError(problems[0] if problems else "the file holds no text")
        except InputError as error:
            raise type(error)(_without(folder, str(error))) from None
    found = {mention.type for document in documents for mention in document.mentions}
    labels = {label: type_ for label in found if label and (type_ := type_of_label(label))}
    shown = [_without(folder, each) for each in problems[:_MOST_PROBLEMS]]
    if more := problems[_MOST_PROBLEMS:]:
        shown.append(f"and {len(more):,} more")
    sources = [_without(folder, place_of(document).rpartition(":")[0]) for document in documents]
    return m.ImportResponse(documents, sources, labels, shown)


def _without(folder: str, message: str) -> str:
    return message.replace(folder + os.sep, "").replace(folder, "the upload")


def _save(files: list[m.File], folder: Path) -> list[Path]:
    paths: list[Path] = []
    room = LARGEST_IMPORT
    for name, data in _unzipped(files):
        check_limit(len(paths) + 1, 2 * LARGEST_BATCH, "an import", "files")
        path = folder / _plain_name(name)
        if path.exists():
            raise InputError(f"two files are named {path.name}: rename one")
        path.write_bytes(data)
        paths.append(path)
        room -= len(data)
        size = 0
        with reading(path, path.name, binary=True) as stream:
            while size - len(data) <= room and (chunk := stream.read(_CHUNK)):
                size += len(chunk)
        room -= max(0, size - len(data), _workbook_size(path))
        if room < 0:
            raise LimitError(f"an import may unpack to {LARGEST_IMPORT >> 20} MiB: {_TOO_MUCH}")
    return paths


def _workbook_size(path: Path) -> int:
    """Return what a file unpacks to, if it is an archive as workbooks are."""
    with reading(path, path.name, binary=True) as stream, suppress(zipfile.BadZipFile):
        return sum(
            member.file_size for member in zipfile.ZipFile(io.BytesIO(stream.read(LARGEST_IMPORT))).infolist()
        )
    return 0


def _plain_name(name: str) -> str:
    """Return a name that stays in the folder, and keeps its suffixes."""
    last = re.split(r"[/\\]", name)[-1].replace("\0", "").lstrip(".")
    return last.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "file"


def _unzipped(files: list[m.File]) -> Iterator[tuple[str, bytes]]:
    for file in files:
        if not file.name.lower().endswith(".zip"):
            yield file.name, file.data
            continue
        try:
            with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
                for member in archive.infolist():
                    if not (member.is_dir() or Path(member.filename).name.startswith(".")):
                        with archive.open(member) as stream:
                            yield member.filename, stream.read(LARGEST_IMPORT + 1)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
            raise InputError(f"cannot unpack {_plain_name(file.name)}: {error}") from None


def export_file(session: Session, request: m.ExportRequest) -> m.ExportResponse:
    """Write documents in any format that is written; brat's files come in a zip"""
    _check_format(request.format, WRITABLE)
    check_limit(len(request.documents), LARGEST_BATCH, "a batch", "items")
    for number, document in enumerate(request.documents, 1):
        check_document(document)
        _check_spans(document, number)
    format = FORMATS[request.format]
    with TemporaryDirectory(prefix="linker-") as folder, format_warnings() as problems:
        path = Path(folder, "annotations")
        write_documents(request.documents, path, request.format, session.linker.versions)
        data = _zipped(path) if format.is_folder else path.read_bytes()
    suffix = ".zip" if format.is_folder else next(iter(format.suffixes), ".jsonl")
    return m.ExportResponse(m.File(path.name + suffix, data), problems)


def _check_spans(document: Document, number: int) -> None:
    for mention in document.mentions:
        if not mention.problem and (problem := span_problem(mention, document.text)):
            raise InputError(
                f"document {number}, mention at {mention.start}-{mention.end}: {problem}:"
                " count offsets in code points"
            )


def _zipped(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()


def _check_format(name: str, formats: tuple[str, ...]) -> None:
    if name not in formats:
        raise InputError(f"the format cannot be {name[:80]!r} here: give one of {', '.join(formats)}")
