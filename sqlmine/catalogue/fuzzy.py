"""Functions that turn a wide table, with one row for each transaction, into an item table."""

from sqlmine.declaration import Choice, ColumnName, FilePath, Flag, Function, ListOf, Number, Parameter, Relation

WIDE_SOURCE = Parameter("src", Relation(), "The table: one row for each transaction.", required=True)
ID_COL = Parameter(
    "id_col",
    ColumnName(optional=True, holds_names=True),
    "The column that identifies a row. Without it, rows are numbered from 1.",
)
EXCLUDE_COLS = Parameter("exclude_cols", ListOf("columns"), "Columns to leave out.", ())
CATEGORY_COLS = Parameter("category_cols", ListOf("columns"), "Columns whose numbers are codes, not amounts.", ())
TERMS = Parameter(
    "terms",
    Relation(),
    "A table of attribute, label, a, b, c, d and optionally weight. Columns that it lacks get suggested terms.",
)
LABELS = Parameter(
    "labels", ListOf("names"), "The names of the suggested terms, from low to high.", ("low", "medium", "high")
)
METHOD = Parameter(
    "method",
    Choice(("quantile", "uniform")),
    "Where suggested terms peak: at quantiles, or evenly from the minimum to the maximum.",
    "quantile",
)
_TID = "The value of id_col, or the row number."

FUZZY_TERMS = Function(
    name="fuzzy_terms",
    summary="Suggest terms such as low, medium and high for each numeric column.",
    details="Each term is a trapezoid, and a value's degrees sum to 1. Columns with at most two values get none. "
    "Edit the result, and give it to fuzzify.",
    template="fuzzy/fuzzy_terms.sql",
    parameters=(WIDE_SOURCE, LABELS, METHOD, ID_COL, EXCLUDE_COLS),
    columns={
        "attribute": "The column.",
        "label": "The term's name.",
        "a": "Where the degree starts to rise from 0. NULL, with b, for an open end.",
        "b": "Where it reaches 1.",
        "c": "Where it starts to fall. NULL, with d, for an open end.",
        "d": "Where it is back at 0.",
        "weight": "1. fuzzify multiplies the degree by it to give a utility.",
    },
    example="WITH sizes AS (SELECT tid, count(*) AS lines FROM orders GROUP BY tid)\n"
    "FROM fuzzy_terms('sizes', id_col := 'tid')",
)

FUZZIFY = Function(
    name="fuzzify",
    summary="Turn an ordinary table into items such as age=high, each with a degree.",
    details="A numeric column gives an item for each term that its value belongs to. Other columns, and numeric ones "
    "with at most two values and no terms, give one item of degree 1 for each value.",
    template="fuzzy/fuzzify.sql",
    parameters=(
        WIDE_SOURCE,
        TERMS,
        ID_COL,
        EXCLUDE_COLS,
        CATEGORY_COLS,
        Parameter("digits", Number(0, 15, whole=True), "The decimal places of a degree.", 4),
        Parameter("crisp", Flag(), "Give each value wholly to its strongest term; a tie goes to the lower.", False),
        Parameter(
            "missing",
            Choice(("skip", "fill")),
            "NULL and NaN give no item, or stand for the column's median or commonest value.",
            "skip",
        ),
        LABELS,
        METHOD,
    ),
    columns={
        "tid": _TID,
        "item": "attribute=label, or NULL for a row with no items.",
        "degree": "How far the row holds the item, above 0 and up to 1.",
        "attribute": "The column.",
        "label": "The term, or the category's value.",
        "utility": "degree times the term's weight.",
    },
    example="WITH sizes AS (SELECT tid, count(*) AS lines FROM orders GROUP BY tid)\n"
    "FROM fuzzify('sizes', id_col := 'tid')",
    listed_by=("tid", "item"),
)

MATRIX_ITEMS = Function(
    name="matrix_items",
    summary="Turn a one-hot or membership matrix into an item table.",
    details="Each column is an item, and holds true and false, or degrees from 0 to 1. NULL counts as 0.",
    template="fuzzy/matrix_items.sql",
    parameters=(WIDE_SOURCE, ID_COL, EXCLUDE_COLS),
    columns={
        "tid": _TID,
        "item": "The column, or NULL for a row with no items.",
        "degree": "The value. Zeros are left out, but for one row of an item that nobody has.",
    },
    example="WITH wide AS (PIVOT orders ON item IN ('tea', 'jam') USING count(*) > 0 GROUP BY tid)\n"
    "FROM matrix_items('wide', id_col := 'tid')",
    listed_by=("tid", "item"),
)

READ_CXT = Function(
    name="read_cxt",
    summary="Read a formal context in the Burmeister (.cxt) format as an item table.",
    details="The file may be gzipped. Objects need different names, and so do attributes. "
    "Runs of white space in a name become one space.",
    template="readers/cxt.sql",
    parameters=(
        Parameter("path", FilePath(), "The file.", required=True),
        Parameter("encoding", Choice(("utf-8", "utf-16", "latin-1")), "How its text is encoded.", "utf-8"),
    ),
    columns={
        "tid": "The object's name.",
        "item": "The attribute's name, or NULL for an object that has none.",
        "degree": "1, or 0 in the one row of an attribute that no object has.",
    },
    example="FROM read_cxt('drinks.cxt')",
)

FUNCTIONS = (FUZZY_TERMS, FUZZIFY, MATRIX_ITEMS, READ_CXT)
