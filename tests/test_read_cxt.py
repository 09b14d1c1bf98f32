import pytest

from tests.helpers import refusal

CONTEXT = "B\n\n3\n3\n\ntea\ncola\nair\nhot\nsweet, very\nsalty\nXX.\n.X.\n...\n"
ROWS = [("tea", "hot", 1), ("tea", "sweet, very", 1), ("tea", "salty", 0), ("cola", "sweet, very", 1)]


@pytest.fixture
def query(tmp_path):
    def write(text):
        (tmp_path / "drinks.cxt").write_bytes(text.encode())
        return f"FROM read_cxt('{tmp_path / 'drinks.cxt'}')"

    return write


@pytest.mark.parametrize(
    "text",
    [
        CONTEXT,
        CONTEXT.rstrip(),
        CONTEXT + "\n\n",
        CONTEXT.replace("\n", " \r\n"),
        CONTEXT.replace("X", "x"),
        CONTEXT.replace("B\n", "B\nDrinks"),
        CONTEXT.replace("B\n", "B\n1999"),
        CONTEXT.replace("B\n", "B"),
        CONTEXT.replace("3\n\n", "3\n"),
        "\ufeff" + CONTEXT,
    ],
)
def test_the_ways_a_context_is_written(con, query, text):
    assert con.execute(query(text)).fetchall() == [*ROWS, ("air", None, None)]


def test_contexts_with_nothing_on_one_side(con, query):
    assert con.execute(query("B\n\n1\n0\n\ntea\n\n")).fetchall() == [("tea", None, None)]
    assert con.execute(query("B\n\n0\n1\n\nhot\n")).fetchall() == []


@pytest.mark.parametrize(
    ("text", "place", "problem"),
    [
        ("", "line 1 of", "not B"),
        ("tid,item\n1,tea\n", "line 1 of", "not B"),
        ("B\n\nthree\n3\n", "lines 3 and 4 of", "not two whole numbers"),
        (CONTEXT[:-4], "ends at line 13", "cut short"),
        (CONTEXT[:8], "ends at line 4", "cut short"),
        (CONTEXT[:-2], "line 14 of", "holds '..'"),
        (CONTEXT + "X..\n", "ends at line 15", "extra lines"),
        (CONTEXT.replace(".X.", ".1."), "line 13 of", "holds '.1.'"),
        (CONTEXT.replace("cola", "tea"), "line 7 of", "repeats the object 'tea'"),
        (CONTEXT.replace("salty", "hot"), "line 11 of", "repeats the attribute 'hot'"),
    ],
)
def test_a_broken_context(con, query, text, place, problem):
    message = refusal(con, query(text))
    assert "read_cxt: " in message and place in message and problem in message


def test_every_public_context_is_read_whole(con, data):
    for path in sorted(data.glob("contexts/*.cxt")):
        lines = path.read_text("utf-8").rstrip().splitlines()
        objects, attributes = int(lines[2]), int(lines[3])
        crosses = "".join(lines[-objects:]).upper().count("X")
        query = f"SELECT count(DISTINCT tid), count(DISTINCT item), sum(degree) FROM read_cxt('{path}')"
        assert con.execute(query).fetchall() == [(objects, attributes, crosses)], path.name
