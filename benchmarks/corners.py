"""Inputs of awkward shapes, in two sizes, and the calls that are timed on them."""

from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from sqlmine.catalogue import FUNCTIONS
from sqlmine.templates import literal

# Transactions of about ten lines, or rows of ten cells.
SIZES = {"small": 500, "large": 50_000}
_TEXT = "'Organic product no. ' || {0} || ', family size'"
_UUID = "md5({0}::VARCHAR)::UUID"


def _lines(size: int, items: int, tid: str = "basket", item: str = _TEXT, more: str = "") -> str:
    """Items are skewed, and in a quarter of the lines follow one of 200 themes."""
    seed = "CASE WHEN hash(basket, line) % 4 = 0 THEN basket % 200 ELSE -basket END"
    return f"""
        SELECT {tid.format("basket")} AS tid, {item.format("number")} AS item, basket // 50 AS shop,
            (1 + hash(basket, number) % 4)::INTEGER AS quantity, quantity * (0.5 + hash(number) % 40 / 4) AS utility
        FROM (
            SELECT basket, (pow(hash(hash({seed}) // 2 + line) % 1000003 / 1000003, 2.5) * {items})::BIGINT AS number
            FROM range({size}) AS _(basket), range(20) AS __(line) WHERE line <= hash(basket) % 20
            {more}
        )
        ORDER BY hash(basket, number)
    """


def _table(rows: int, columns: int, *cells: str) -> str:
    """Its columns take these forms in turn. `y` follows from the first two."""
    draws = [f"(hash(hash(i) // 2 + {column}) % 1000)" for column in range(columns)]
    values = ", ".join(f"{cells[at % len(cells)].format(draw)} AS c{at}" for at, draw in enumerate(draws))
    label = f"{draws[0]} + {draws[1]} > 1000"
    return f"SELECT {_UUID.format('i')} AS id, {label} AS y, {values} FROM range({rows}) AS _(i)"


def _tables(size: int) -> dict[str, str]:
    mixed = ("{0} / 7", "'kind ' || {0} // 100", "nullif({0} // 10, 3)::INTEGER", "'place ' || {0}")
    return {
        "text_items": _lines(size, 2000),
        "uuid_tids": _lines(size, 2000, _UUID, "{0}"),
        "many_items": _lines(size, 2 * size, more=f"UNION ALL SELECT range % {size}, range FROM range({2 * size})"),
        "giant_basket": _lines(size, 2000, more=f"UNION ALL SELECT -1, range FROM range({size})"),
        "few_items": _lines(size, 13, _UUID),
        "tall": _table(size, 10, *mixed),
        "wide": _table(500, size // 50, *mixed),
        "tall_matrix": _table(size, 10, "{0} < 300"),
        "wide_matrix": _table(500, size // 50, "{0} < 300"),
    }


def _files(size: int) -> dict[str, str]:
    """The lines of each reader's file."""
    width = size // 50
    baskets = f"FROM (SELECT DISTINCT tid, hash(item) % 1000000 AS item FROM giant_basket_{size}) GROUP BY tid"
    return {
        "fimi": f"SELECT string_agg(item, ' ') {baskets}",
        "spmf": f"SELECT concat(string_agg(item, ' '), ':0:', string_agg(item % 9, ' ')) {baskets}",
        "cxt": f"""
            SELECT unnest(['B', '', '500', '{width}', ''] || ['object ' || i FOR i IN range(500)]
                || ['attribute ' || j FOR j IN range({width})]
                || [array_to_string([if(hash(i, j) % 3 = 0, 'X', '.') FOR j IN range({width})], '')
                    FOR i IN range(500)])
        """,
    }


def create_inputs(con: duckdb.DuckDBPyConnection, folder: Path, size: int) -> None:
    for name, query in _tables(size).items():
        con.execute(f"CREATE TABLE {name}_{size} AS {query}")
    for name, query in _files(size).items():
        (folder / f"{name}_{size}").write_text("".join(line + "\n" for (line,) in con.sql(query).fetchall()))


# The other relations that a case can name, each made from its input.
_DERIVED = {
    "rules": "FROM association_rules('{0}', top_k := 5000, max_length := 3, min_confidence := 0.01)",
    "taxonomy": "SELECT DISTINCT item, hash(item) % 10 AS aisle, 'shelf ' || hash(item) % 200 AS shelf FROM {0}",
    "model": "FROM train_classifier('{0}', 'y', exclude_cols := ['id'])",
}
_NOTES = {"group_col": "many groups", "levels": "taxonomy", "method": "two stages"}


@dataclass(frozen=True)
class Corner:
    function: str
    shape: str
    options: dict[str, object] = field(default_factory=dict)
    needs: str = ""  # The parameter that takes a derived relation.

    @property
    def name(self) -> str:
        notes = [note for name, note in _NOTES.items() if name in self.options]
        return ", ".join([f"`{self.function}`", self.shape.replace("_", " "), *notes])

    @property
    def reads_file(self) -> bool:
        return self.function.startswith("read_")

    def prepare(self, con: duckdb.DuckDBPyConnection, size: int) -> None:
        if self.needs:
            table = f"{self.shape}_{size}"
            con.execute(f"CREATE TABLE IF NOT EXISTS {table}_{self.needs} AS {_DERIVED[self.needs].format(table)}")

    def arguments(self, folder: Path, size: int) -> dict[str, object]:
        """The data comes first."""
        table = f"{self.shape}_{size}"
        data = {FUNCTIONS[self.function].parameters[0].name: str(folder / table) if self.reads_file else table}
        return data | ({self.needs: f"{table}_{self.needs}"} if self.needs else {}) | self.options

    def query(self, folder: Path, size: int) -> str:
        given = (f"{name} := {literal(value)}" for name, value in self.arguments(folder, size).items())
        return f"FROM {self.function}({', '.join(given)})"

    def reading(self, folder: Path, size: int) -> str:
        """The least that a function must do with its input."""
        data = next(iter(self.arguments(folder, size).values()))
        if self.reads_file:
            return f"SELECT len(string_split(content, ' ')) FROM read_text({literal(data)})"
        if "tid_col" in (parameter.name for parameter in FUNCTIONS[self.function].parameters):
            return f"SELECT count(*) FROM (SELECT tid, item FROM {data} GROUP BY ALL)"
        return f"FROM {data}"


_BASKETS = ("text_items", "uuid_tids", "many_items", "giant_basket")
_OFTEN, _LEVELS = {"min_support": 0.004}, {"levels": ["aisle", "shelf"]}
_GROUPS = {"group_col": "shop", "top_k": 50}
_ID, _NO_ID = {"id_col": "id"}, {"exclude_cols": ["id"]}

CORNERS = [
    *(
        Corner(function, shape, options, needs)
        for function, options, needs in (
            ("frequent_itemsets", {}, ""),
            ("closed_itemsets", _OFTEN, ""),
            ("maximal_itemsets", _OFTEN, ""),
            ("association_rules", {}, ""),
            ("utility_itemsets", {}, ""),
            ("utility_rules", {}, ""),
            ("concept_lattice", _OFTEN, ""),
            ("min_max_basis", {}, ""),
            ("graded_concepts", _OFTEN, ""),
            ("coherent_rules", {"max_length": 3}, ""),
            ("rollup_items", _LEVELS, "taxonomy"),
            ("score_rules", {}, "rules"),
            ("recommend", {}, "rules"),
        )
        for shape in _BASKETS
    ),
    Corner("association_rules", "many_items", _LEVELS, "taxonomy"),
    Corner("coherent_rules", "many_items", _LEVELS | {"max_length": 3}, "taxonomy"),
    *(Corner(name, "text_items", _GROUPS) for name in ("frequent_itemsets", "association_rules", "utility_itemsets")),
    Corner("implication_basis", "few_items"),
    Corner("rule_measures", "text_items", needs="rules"),
    *(
        corner
        for shape in ("tall", "wide")
        for corner in (
            Corner("fuzzy_terms", shape, _ID),
            Corner("fuzzify", shape, _ID),
            Corner("matrix_items", f"{shape}_matrix", _ID),
            Corner("train_classifier", shape, {"target": "y"} | _NO_ID),
            Corner("classify", shape, needs="model"),
            Corner("classification_report", shape, {"target": "y"}, "model"),
        )
    ),
    Corner(
        "train_classifier", "tall", {"target": "y", "method": "two_stage", "exclude_cols": ["id", "c4", "c6", "c8"]}
    ),
    Corner("read_fimi", "fimi"),
    Corner("read_spmf_utility", "spmf"),
    Corner("read_cxt", "cxt"),
]
