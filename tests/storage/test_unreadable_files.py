"""Files that cannot be read as they are, and the cause that each is given."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from normas import NormasError
from normas.storage.records import read_records

TABLE = b"t,event\n1,tick\n"


def zipped(name):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, TABLE)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped("xl/workbook.xml"), "a spreadsheet, and not plain text; save it as"),
        (zipped("log.csv"), "a zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Excel spreadsheet"),
        (gzip.compress(TABLE), "compressed with gzip"),
        (bz2.compress(TABLE), "compressed with bzip2"),
        (lzma.compress(TABLE), "compressed with xz"),
        (tarfile.TarInfo("log.csv").tobuf(), "an archive"),
        (b"PAR1\x15\x04\xff", "Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_text_is_called_what_it_is(cli, write, content, cause):
    file = write("data.csv", content)
    commands = [["judge", "everyday", "--scenes"], ["check"]]
    if not content.startswith(b"\x1f\x8b") and b"xl/" not in content:  # a log may be either
        commands.append(["monitor", "everyday"])
    for command in commands:
        ran = cli(*command, file)
        assert ran.status == 2
        assert cause in ran.err
        assert "not UTF-8" not in ran.err


@pytest.mark.parametrize(
    "rows",
    [
        '1,a,"said hi\n2,b,x\n3,c,y\n',
        '1,a,"said hi',
        '1,a,"said hi\n2,b,"x"\n3,c,y\n',
        '1,a,"said hi\n2,b,x\n3,c,a nail of 5"\n',
        '1,"a,x\n' + "2,b,x\n" * 30_000,
    ],
    ids=range(5),
)
def test_an_unclosed_quote_is_refused_where_it_opens(write, rows):
    file = write("log.csv", "t,event,note\n0,z,fine\n" + rows)
    with pytest.raises(NormasError, match=r"log.csv:3: a quotation mark is not closed"):
        list(read_records(file, [["t"]]))


def test_a_closed_quote_may_hold_lines_and_quotes(write):
    text = (
        't,event,note\n1,a,"one, two, three\nfour, ""NA"", 6" \n2,b,a nail of 5"\n3,c,"Hi," I said'
    )
    rows = list(read_records(write("log.csv", text), [["t"]]))
    assert [(line, row["note"].strip()) for line, row in rows] == [
        (2, 'one, two, three\nfour, "NA", 6'),
        (4, 'a nail of 5"'),
        (5, "Hi, I said"),
    ]
