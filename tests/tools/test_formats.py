"""Each kind of file as text, and the cutting of that text into portions."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.documents import archive, docx, paragraph, pdf, table, xlsx
from tonttu.reading.formats import Unreadable, pieces_of
from tonttu.reading.portion import portion


def read(content, content_type="application/octet-stream", charset=None):
    pieces = pieces_of(content, content_type, charset, "https://a.example/dir/page")
    return portion(pieces, 0, "", 100_000)["text"]


def test_a_page_loses_its_furniture_and_keeps_its_structure():
    page = b"""<title>Pulla</title><style>p {}</style><nav>Menu</nav><p>An advert
        <main><h2>You need</h2><ul><li>flour<li><a href="../milk">milk</a></ul><img src=a alt=b>
        <script>track()</script><table><tr><td>Oven<td>225<tr><td>Time<td>10</table>
        <a href="javascript:go()">Go</a> <a href="#top">up</a> <a href="http://[">on</a></main>"""
    assert read(page, "text/html") == (
        "# Pulla\n\n## You need\n\n- flour\n- [milk](https://a.example/milk)\n\n"
        "| Oven | 225 |\n| --- | --- |\n| Time | 10 |\n\nGo up on"
    )


def test_a_long_page_may_leave_its_paragraphs_open():
    assert read(b"<p>a" * 1500, "text/html").count("a") == 1500


@pytest.mark.parametrize(
    ("content", "charset"),
    [
        ("<p>喆 é".encode(), None),
        ("<p>喆 é".encode(), "nonsense"),
        ("<p>喆 é".encode("utf-8-sig"), "latin-1"),
        ("<meta charset=gb2312><p>喆 é".encode("gbk"), None),
        ("<meta charset=utf-8><p>喆 é".encode("gbk"), "GBK"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(content, charset):
    assert read(content, "text/html", charset) == "喆 é"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_the_same_however_it_was_saved(encoding):
    assert read("牛奶,2\r\n<b>,1\r\n".encode(encoding), "text/csv") == "牛奶,2\n<b>,1\n"


def test_a_docx_keeps_its_headings_and_tables():
    content = docx(paragraph("租约", "Heading1"), paragraph("a &lt; b"), table("AB", "12"))
    assert read(content) == "# 租约\n\na < b\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"


def test_an_xlsx_gives_each_sheet_as_csv():
    day = datetime.fromisoformat("2027-03-01")
    content = xlsx(账单=[["a, b", None, 0.1 + 0.2, None], [], [day, 7]], Empty=[])
    assert read(content) == '## 账单\n"a, b",,0.3\n2027-03-01,7\n## Empty\n'


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_gives_its_pages(password):
    content = pdf("One", "", "Three", password=password)
    assert read(content) == "## Page 1 of 3\nOne\n\n## Page 3 of 3\nThree\n\n"


def test_what_cannot_be_read_says_why(monkeypatch):
    monkeypatch.setattr("tonttu.reading.formats.MAX_UNPACKED_BYTES", 1 << 20)
    for content, cause in (
        (docx(" " * (1 << 20)), "Unpacked, this file is over 1 MiB"),
        (pdf("One", password="sesame"), "has a password"),
        (pdf(""), "may be a scan"),
        (b"", "holds no text"),
        (archive({"ppt/presentation.xml": ""}), "another kind"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as docx"),
        (b"\x89PNG\r\n", "no document"),
        ("牛奶".encode("gbk"), "not UTF-8"),
    ):
        with pytest.raises(Unreadable, match=cause):
            read(content)


@given(st.lists(st.text("a热 \n", max_size=9), max_size=9), st.integers(1, 12))
def test_portions_add_up_to_the_whole(pieces, length):
    pieces, parts, start = [*pieces, "."], [], 0
    while start is not None:
        result = portion(pieces, start, "", length)
        parts.append(result["text"])
        start = result.get("next_start")
    assert "".join(parts) == "".join(pieces)
    assert all(0 < len(part) <= length for part in parts)


def test_words_are_found_from_the_start_on_and_reading_stops_there():
    pieces = ["." * 50, "Filter\n", "(A)", "." * 50, "filter (a)!"]
    unread = iter(pieces)
    first = portion(unread, 0, "filter (a)", 20)
    assert (first, list(unread)) == (
        {"next_start": 65, "text": ".....Filter\n(A)....."},
        pieces[4:],
    )
    assert portion(pieces, 65, "filter (a)", 20) == {"text": ".....filter (a)!"}
    with pytest.raises(Unreadable, match="'pump' is not in the text"):
        portion(pieces, 0, "pump", 20)
    with pytest.raises(Unreadable, match="ends at 121"):
        portion(pieces, 500, "", 20)
