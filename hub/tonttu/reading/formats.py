"""Each kind of file as Markdown or plain text. A parser is imported only for a file of its kind."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

if TYPE_CHECKING:
    from bs4 import Tag

MAX_UNPACKED_BYTES = 200 << 20

_HTML = ("text/html", "application/xhtml+xml")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_KINDS = "Web pages, text, docx, xlsx and pdf can be read."

_UNSEEN = "script, style, template, noscript, svg, iframe, select, [aria-hidden=true]"
_FURNITURE = "nav, footer, dialog, [role=navigation], [role=banner], [role=contentinfo]"


class Unreadable(Exception):
    """With a message for the user."""


def pieces_of(
    content: bytes, content_type: str, charset: str | None = None, url: str = ""
) -> Iterable[str]:
    """Servers and phones often misname a document's type, so its content decides."""
    if content.startswith(b"%PDF-"):
        return _pdf(content)
    if content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(one.file_size for one in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"Unpacked, this file is over {MAX_UNPACKED_BYTES >> 20} MiB.")
        names = archive.namelist()
        if any(name.startswith("word/") for name in names):
            return [_docx(content)]
        if "xl/workbook.xml" in names:
            return _xlsx(content)
        raise Unreadable(f"This is an archive, or a document of another kind. {_KINDS}")
    if content.startswith(_OLD_OFFICE):
        raise Unreadable("This is an old doc or xls, or has a password. Save it as docx or xlsx.")
    if content_type in _HTML:
        return [_page(content, charset, url)]
    return [_plain(content, charset)]


def _plain(content: bytes, charset: str | None) -> str:
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_wide else charset or "utf-8")
    except (UnicodeError, LookupError):
        raise Unreadable(f"This is no document, or is text that is not UTF-8. {_KINDS}") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _page(content: bytes, charset: str | None, url: str) -> str:
    from bs4 import BeautifulSoup
    from bs4.dammit import EncodingDetector

    content, marked = EncodingDetector.strip_byte_order_mark(content)
    declared = marked or charset or EncodingDetector.find_declared_encoding(content, is_html=True)
    page = BeautifulSoup(content.decode(_as_browsers_read(declared), "replace"), "lxml")
    title = " ".join(page.title.get_text().split()) if page.title else ""
    for unwanted in page.select(f"title, {_UNSEEN}, {_FURNITURE}"):
        unwanted.extract()
    main = page.select_one("main, [role=main]")
    body = main if main and main.get_text(strip=True) else page
    for link in body.select("a[href]"):
        link.attrs = _followable(url, str(link["href"]))
    text = _markdown(body)
    return f"# {title}\n\n{text}" if title and text and not text.startswith("# ") else text


def _as_browsers_read(label: str | None) -> str:
    """Pages that say GB2312 or Latin-1 use the characters of those encodings' successors."""
    try:
        name = codecs.lookup(label or "utf-8").name
    except LookupError:
        return "utf-8"
    return {"gb2312": "gb18030", "gbk": "gb18030", "iso8859-1": "cp1252"}.get(name, name)


def _followable(base: str, href: str) -> dict[str, Any]:
    try:
        whole = urljoin(base, href)
    except ValueError:
        return {}
    leads_away = whole.startswith(("http://", "https://")) and not href.startswith("#")
    return {"href": whole} if leads_away else {}


def _markdown(html: "Tag") -> str:
    from markdownify import MarkdownConverter

    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        strip=["img"],
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
    )
    return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(html)).strip()


def _docx(content: bytes) -> str:
    import mammoth
    from bs4 import BeautifulSoup

    html = mammoth.convert_to_html(
        io.BytesIO(content), convert_image=lambda _: [], external_file_access=False
    )
    return _markdown(BeautifulSoup(html.value, "lxml"))


def _xlsx(content: bytes) -> Iterator[str]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.worksheets:
        yield f"## {sheet.title}\n"
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut it short
        for row in sheet.iter_rows(values_only=True):
            line = io.StringIO()
            csv.writer(line).writerow(map(_cell, row))
            if text := line.getvalue().rstrip(",\r\n"):
                yield f"{text}\n"


def _cell(value: object) -> object:
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    # A spreadsheet shows 15 digits, and so hides that 0.1 + 0.2 is not 0.3.
    return f"{value:.15g}" if isinstance(value, float) else value


def _pdf(content: bytes) -> Iterator[str]:
    import pypdf

    document = pypdf.PdfReader(io.BytesIO(content))
    if document.is_encrypted and not document.decrypt(""):
        raise Unreadable("This PDF has a password. Save a copy without one.")
    for number, page in enumerate(document.pages, 1):
        if text := page.extract_text().strip():
            yield f"## Page {number} of {len(document.pages)}\n{text}\n\n"
