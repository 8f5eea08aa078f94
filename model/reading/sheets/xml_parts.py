"""Streams the XML parts of a workbook through expat, and rewrites them for calamine.

A *part* is a file in the workbook's ZIP archive. It is read in *pieces* of 1 MB.
"""

import io
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import IO
from xml.dom import XML_NAMESPACE
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from model.support.progress import checkpoint

Attributes = dict[str, str]
ODF = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
_PIECE_BYTES, _OVERLAP_BYTES = 2**20, 4096
_PREFIXES = {ODF.format(name): name for name in ("office", "table", "text", "manifest")}
"""calamine knows these namespaces by their customary prefixes alone."""
_UNUSUAL = (
    b"\0",  # UTF-16
    # Any other declared encoding, or a processing instruction
    rb"\?(?<![^<]\?)(?!xml version=.1.0.( encoding=.(?i:utf-8).)?( standalone=[^?]*)? ?\?>)",
    rb"!(?<![^<]!)",  # A comment, CDATA or a document type
    rb"&#(?!1[03];|1[3-9]\d|[2-9]\d\d|x[AD];|x[1-9A-F]\w\w)",  # An escaped ASCII character
    *(f"{uri}(?<!xmlns:{prefix}=.{uri})".encode() for uri, prefix in _PREFIXES.items()),
)


def new_parser() -> expat.XMLParserType:
    """A parser that reports names as "namespace}name", and lets no entity be declared."""

    def check_doctype(_name: str, _system: object, _public: object, declares: bool) -> None:
        if declares:
            raise expat.ExpatError("a workbook has no document type definition")

    parser = expat.ParserCreate(namespace_separator="}")
    parser.StartDoctypeDeclHandler = check_doctype
    return parser


def parse(
    parser: expat.XMLParserType, archive: ZipFile, part: str, silent: range = range(0)
) -> None:
    """Feed a part to the parser. For speed, the pieces in `silent` report no start tags."""
    report = parser.StartElementHandler
    for index, piece in enumerate(_pieces(archive, part)):
        parser.StartElementHandler = None if index in silent else report
        parser.Parse(piece)
    parser.Parse(b"", True)


def _pieces(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as file:
        while piece := file.read(_PIECE_BYTES):
            checkpoint(file.tell() / archive.getinfo(part).file_size)
            yield piece


def pieces_with(archive: ZipFile, part: str, patterns: Iterable[bytes]) -> list[int]:
    """The indices of the pieces in which a pattern starts. This search of raw bytes may find false
    matches, so it serves only to skip the other pieces."""
    searches = [re.compile(pattern, re.DOTALL).search for pattern in patterns]
    pairs = pairwise(chain(_pieces(archive, part), [b""]))
    windows = ((piece + following[:_OVERLAP_BYTES], len(piece)) for piece, following in pairs)
    return [
        index
        for index, (window, size) in enumerate(windows)
        if any((found := search(window)) and found.start() < size for search in searches)
    ]


def is_unusual(archive: ZipFile, part: str) -> bool:
    """Whether the XML is spelt in a legal way that calamine or `pieces_with` could misread."""
    return bool(pieces_with(archive, part, _UNUSUAL))


def plain_copy(archive: ZipFile, parts: Iterable[str], omitted: dict[str, set[int]]) -> io.BytesIO:
    """An archive of `parts` in normalised XML, without the elements at the `omitted` offsets."""
    copy = io.BytesIO()
    with ZipFile(copy, "w") as target:
        for part in parts:
            if omitted.get(part) or is_unusual(archive, part):
                with io.TextIOWrapper(target.open(part, "w"), "utf-8", newline="") as file:
                    parse(_writer(file, omitted.get(part, ())), archive, part)
            else:
                target.writestr(part, archive.read(part))
    copy.seek(0)
    return copy


def _writer(file: IO[str], omitted: Collection[int]) -> expat.XMLParserType:
    """A parser that writes out what it reads. calamine needs no namespace declarations."""
    parser, open_tags = new_parser(), ["document"]

    def start(name: str, attributes: Attributes) -> None:
        is_kept = open_tags[-1] and parser.CurrentByteIndex not in omitted
        open_tags.append(_prefixed(name) if is_kept else "")
        if is_kept:
            pairs = (f" {_prefixed(key)}={quoteattr(value)}" for key, value in attributes.items())
            file.write(f"<{open_tags[-1]}{''.join(pairs)}>")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _name: (tag := open_tags.pop()) and file.write(f"</{tag}>")
    parser.CharacterDataHandler = lambda text: open_tags[-1] and file.write(escape(text))
    return parser


@lru_cache(maxsize=1024)
def _prefixed(name: str) -> str:
    namespace, _brace, local = name.rpartition("}")
    prefix = "xml" if namespace == XML_NAMESPACE else _PREFIXES.get(namespace, "ns")
    return f"{prefix}:{local}" if namespace else local
