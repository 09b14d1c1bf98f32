"""Roll-ups along a taxonomy, and coherent rules."""

from dataclasses import replace

from sqlmine.catalogue.common import (
    ATTRIBUTE_COL,
    DEGREE_COL,
    ITEM_COL,
    ITEM_SOURCE,
    LEVELS,
    MAX_LENGTH,
    MAX_RESULTS,
    MIN_COUNT,
    RULE_SHAPE,
    TAXONOMY,
    TID_COL,
)
from sqlmine.declaration import ColumnName, Flag, Function, ListOf, Parameter, Relation

_QUANTITY_COL = Parameter(
    "quantity_col",
    ColumnName(optional=True),
    "How much of the item the line holds. Used if the source has it; NULL turns it off.",
    "quantity",
)

COHERENT_RULES = Function(
    name="coherent_rules",
    summary="Find positive and negative rules that hold both ways, with no threshold to choose.",
    details="A positive rule has q1 and q4 both above q2 and q3, and a negative rule (X, so not Y) the reverse. "
    "That is strict, so sparse data gives few rules. A negative rule's count and measures are those of not Y. "
    "With quantities, an item is a label of a node, such as tea=high.",
    template="coherent/rules.sql",
    parameters=(
        ITEM_SOURCE,
        TAXONOMY,
        LEVELS,
        Parameter(
            "consequent_items",
            ListOf("items"),
            "The nodes on the right, each by its path or by a name that only it has.",
        ),
        _QUANTITY_COL,
        Parameter(
            "terms",
            Relation(),
            "A terms table for quantities. Its attribute is a node, or * for all. Other nodes get low, medium and high "
            "from their own quantities.",
        ),
        replace(
            MIN_COUNT,
            help="The least count. Left NULL, the smaller of 5 and total / 100, which keeps out chance meetings.",
        ),
        replace(MAX_LENGTH, help="The most items in a rule, counting both sides."),
        Parameter(
            "exhaustive", Flag(), "Report a longer antecedent even if a shorter one within it is no rule.", False
        ),
        TID_COL,
        ITEM_COL,
        replace(DEGREE_COL, help="Degrees from 0 to 1, in place of quantities. A category takes its items' highest."),
        ATTRIBUTE_COL,
        MAX_RESULTS,
    ),
    columns={
        **RULE_SHAPE,
        "sign": "positive for X, so Y; negative for X, so not Y.",
        "level": "The level of the antecedent's nodes, from 1 at the top.",
        "q1": "Transactions with X and Y.",
        "q2": "Transactions with X and not Y.",
        "q3": "Transactions with Y and not X.",
        "q4": "Transactions with neither.",
        "rare_generalized": "The antecedent is of categories, and nothing below them is in a rule of the same sign "
        "and consequent node.",
    },
    example="FROM coherent_rules('orders', max_length := 3)",
    best_first=("lift", "count"),
    tie_lists=("antecedent", "consequent"),
)

ROLLUP_ITEMS = Function(
    name="rollup_items",
    summary="Sum each transaction's quantities at every level of a taxonomy.",
    details="A NULL category, or an item that the taxonomy lacks, falls under (unknown). "
    "A transaction with no items stays as a row with a NULL item.",
    template="taxonomy/rollup.sql",
    parameters=(
        ITEM_SOURCE,
        replace(TAXONOMY, required=True),
        LEVELS,
        _QUANTITY_COL,
        TID_COL,
        ITEM_COL,
        replace(
            DEGREE_COL, help="Used if the source has it. A line of degree 0 is left out, and others count in full."
        ),
    ),
    columns={
        "tid": "The transaction.",
        "item": "The node, named by its path, such as pen > gel > natraj.",
        "level": "From 1 at the top. The items themselves are the deepest.",
        "quantity": "The sum over the node's lines. Without a quantity column, each line counts 1.",
    },
    example="WITH aisles AS (SELECT DISTINCT item, item[1] AS aisle FROM orders) "
    "FROM rollup_items('orders', 'aisles', levels := ['aisle'])",
)

FUNCTIONS = (COHERENT_RULES, ROLLUP_ITEMS)
