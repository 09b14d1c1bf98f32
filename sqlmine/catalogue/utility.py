"""The miners of high-utility patterns, and the reader of their usual file format."""

from dataclasses import replace

from sqlmine.catalogue.common import (
    ATTRIBUTE_COL,
    DEGREE_COL,
    FRACTION,
    GROUP_COL,
    ITEM_COL,
    ITEM_SOURCE,
    MAX_LENGTH,
    MAX_RESULTS,
    MIN_LENGTH,
    RULE_SHAPE,
    TID_COL,
    TOP_K,
)
from sqlmine.declaration import Choice, ColumnName, FilePath, FirstLook, Function, ListOf, Number, Parameter
from sqlmine.udfs.utility import FIRST_LOOK_TRANSACTIONS, first_look_transactions

_SEARCH_PARAMETERS = (
    ITEM_SOURCE,
    Parameter("min_utility", Number(above_low=True), "The least utility."),
    Parameter(
        "min_share",
        Number(0, 1, above_low=True),
        "The least utility as a share of all positive utilities, instead of min_utility.",
    ),
    TOP_K,
    Parameter(
        "utility_col",
        ColumnName(takes_expression=True),
        "What the item earns in the transaction. It may be negative, and repeated rows add up.",
        "utility",
    ),
    Parameter("min_transactions", Number(), "The fewest transactions that hold the itemset."),
    MIN_LENGTH,
    MAX_LENGTH,
    Parameter(
        "algorithm",
        Choice(("auto", "tree", "list")),
        "Search with merged rows, with utility lists, or with whichever suits each branch. All give the same rows.",
        "auto",
    ),
)
_ITEM_TABLE_PARAMETERS = (TID_COL, ITEM_COL, DEGREE_COL, ATTRIBUTE_COL, MAX_RESULTS)

UTILITY_ITEMSETS = Function(
    name="utility_itemsets",
    summary="Find the sets of items that earn the most together.",
    details="An itemset's utility is the sum of its items' utilities over the transactions that hold all of them, "
    "to any degree above 0. top_k ranks by utility, among positive ones. An item that always earns 0 is left out.",
    template="utility/utility_itemsets.sql",
    parameters=(*_SEARCH_PARAMETERS, *_ITEM_TABLE_PARAMETERS, GROUP_COL),
    columns={
        "items": "The items, sorted, in the source's type.",
        "utility": "What they earn in the transactions that hold all of them.",
        "share": "utility over the sum of all positive utilities, once repeated rows are added up.",
        "transactions": "How many transactions hold all of them.",
    },
    example="WITH sales AS (SELECT *, 2.5 AS utility FROM orders) FROM utility_itemsets('sales', min_share := 0.02)",
    first_look=FirstLook(
        ("min_utility", "min_share", "top_k"),
        {"top_k": 1000, "max_length": 3, "min_transactions": FIRST_LOOK_TRANSACTIONS},
        from_total={"min_transactions": first_look_transactions},
    ),
    best_first=("utility",),
    tie_lists=("items",),
)

UTILITY_RULES = replace(
    UTILITY_ITEMSETS,
    name="utility_rules",
    summary="Find rules among the sets of items that earn the most.",
    details="Each itemset of utility_itemsets that has two or more items is split into one consequent and the rest. "
    "Degrees are joined by their product. The lengths count both sides, and top_k counts rules.",
    template="utility/utility_rules.sql",
    parameters=(
        *_SEARCH_PARAMETERS,
        Parameter("min_confidence", FRACTION, "The least confidence.", 0.5),
        Parameter("consequent_items", ListOf("items"), "Draw the right side only from these items."),
        *_ITEM_TABLE_PARAMETERS,
    ),
    columns=RULE_SHAPE | {"utility": "The utility of both sides together."},
    example="WITH sales AS (SELECT *, 2.5 AS utility FROM orders) FROM utility_rules('sales', top_k := 20)",
    tie_lists=("antecedent", "consequent"),
)

READ_SPMF_UTILITY = Function(
    name="read_spmf_utility",
    summary="Read an SPMF utility file, with lines of `items:total:utilities`, as an item table.",
    details="The file may be gzipped. Lines that start with #, % or @ are skipped, and the totals are not used. "
    "An empty line is a transaction with no items.",
    template="utility/read_spmf_utility.sql",
    parameters=(Parameter("path", FilePath(), "The file.", required=True),),
    columns={
        "tid": "The line number, from 1.",
        "item": "The item, or NULL on a line with none.",
        "utility": "The item's utility.",
    },
    example="FROM read_spmf_utility('utilities.txt')",
)

FUNCTIONS = (UTILITY_ITEMSETS, UTILITY_RULES, READ_SPMF_UTILITY)
