"""Parameters and result columns that several functions share."""

from sqlmine.declaration import Choice, ColumnName, ListOf, Number, Parameter, Relation

FRACTION = Number(0, 1)
POSITIVE_WHOLE = Number(1, whole=True)

ITEM_SOURCE = Parameter("src", Relation(), "The item table: one row per item of a transaction.", required=True)
TID_COL = Parameter(
    "tid_col", ColumnName(holds_names=True), "The transaction. Rows where it is NULL are skipped.", "tid"
)
ITEM_COL = Parameter(
    "item_col", ColumnName(holds_names=True), "The item. NULL is no item, but its transaction counts.", "item"
)
DEGREE_COL = Parameter(
    "degree_col",
    ColumnName(optional=True),
    "How far the transaction holds the item, from 0 to 1. Used if the source has it; NULL turns it off.",
    "degree",
)
ATTRIBUTE_COL = Parameter(
    "attribute_col",
    ColumnName(optional=True, holds_names=True),
    "Two items of one attribute are never put together. Used if the source has it; NULL turns it off.",
    "attribute",
)

GROUP_COL = Parameter(
    "group_col",
    ColumnName(optional=True, holds_names=True),
    "Mine each of its values apart, NULL too, with its own total and top_k. It becomes the result's first column.",
    rare=True,
)
T_NORM = Parameter(
    "t_norm",
    Choice(("product", "min")),
    "How degrees are joined. Under the minimum, independent columns show a lift above 1. No effect on crisp data.",
    "product",
)

TAXONOMY = Parameter(
    "taxonomy",
    Relation(),
    "A table with one row per item: its item column, named as in the source, and its categories.",
)
LEVELS = Parameter("levels", ListOf("column names"), "The taxonomy's category columns, from the top down.")

MIN_SUPPORT = Parameter("min_support", FRACTION, "The least share of all transactions.")
MIN_COUNT = Parameter("min_count", Number(), "The least number of transactions, instead of min_support.")
TOP_K = Parameter("top_k", POSITIVE_WHOLE, "Keep only this many of the best rows. Ties go to the shorter.")
MIN_LENGTH = Parameter("min_length", POSITIVE_WHOLE, "The fewest items in a set.", 1)
MAX_LENGTH = Parameter("max_length", POSITIVE_WHOLE, "The most items in a set.")
MAX_RESULTS = Parameter("max_results", POSITIVE_WHOLE, "Stop with an error past this many rows.", 25_000_000)

RULE_SHAPE = {
    "antecedent": "The items on the left, sorted.",
    "consequent": "The items on the right, sorted.",
    "support": "count / total.",
    "confidence": "count / antecedent_count.",
    "lift": "confidence / (consequent_count / total); 1 means independent.",
    "count": "Transactions that hold both sides.",
    "antecedent_count": "Transactions that hold the antecedent.",
    "consequent_count": "Transactions that hold the consequent.",
    "total": "All transactions.",
}
