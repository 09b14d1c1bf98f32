import gzip

import pytest

from tests.helpers import refusal


@pytest.fixture
def query(tmp_path):
    def write(content, name="baskets.dat"):
        (tmp_path / name).write_bytes(content)
        return f"FROM read_fimi('{tmp_path / name}') ORDER BY ALL"

    return write


@pytest.mark.parametrize(
    "content",
    [
        b"1 2\n3\n",
        b"1 2\n3",
        b"1 2 \r\n3 \r\n",
        b"1 2\r3\r",
        b"  1 \t 2\t\n\t3\n",
        b"\xef\xbb\xbf1 2\n3\n",
    ],
)
def test_spacing_and_line_ends(con, query, content):
    assert con.execute(query(content)).fetchall() == [(1, 1), (1, 2), (2, 3)]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_an_empty_line_is_a_transaction(con, query, end):
    content = end.join([b"", b"1", b"", b" ", b"2", b""])
    assert con.execute(query(content)).fetchall() == [(1, None), (2, 1), (3, None), (4, None), (5, 2)]


@pytest.mark.parametrize("content", [b"1\r\n2\n3\n", b"1\n2\r\n3\r\n"])
def test_mixed_line_ends_are_refused_rather_than_miscounted(con, query, content):
    assert "CSV Parser state machine" in refusal(con, query(content))


def test_an_empty_file_keeps_the_columns(con, query):
    result = con.sql(query(b""))
    assert (result.fetchall(), result.columns, result.types) == ([], ["tid", "item"], ["BIGINT", "BIGINT"])


def test_gzip_and_large_integers(con, query):
    content = gzip.compress(b"-4 9007199254740993\n")
    assert con.execute(query(content, "baskets.dat.gz")).fetchall() == [(1, -4), (1, 9007199254740993)]


def test_a_long_line(con, query):
    content = " ".join(map(str, range(400_000))).encode()
    assert con.sql(query(content)).aggregate("count(*), max(tid)").fetchall() == [(400_000, 1)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_line_numbers_hold_in_a_file_of_many_blocks(con, query, end):
    content = "".join((f"{line:<200}" if line % 3 else "") + end for line in range(1, 600_001)).encode()
    assert con.sql(query(content)).aggregate("count(*), bool_and(tid = item)").fetchall() == [(600_000, True)]


@pytest.mark.parametrize("token", ["tea", "1.5", "1,2", "1e3", "1_000", "0x10", "9223372036854775808"])
def test_a_malformed_line_is_named(con, query, token):
    message = refusal(con, query(f"1 2\n3 {token}\n".encode()))
    assert "read_fimi: line 2 of" in message
    assert f"holds '{token}'" in message


def test_a_missing_file_is_named(con, tmp_path):
    assert "missing.dat" in refusal(con, f"FROM read_fimi('{tmp_path / 'missing.dat'}')")
