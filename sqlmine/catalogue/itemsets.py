"""The itemset and association rule miners."""

from dataclasses import replace

from sqlmine.catalogue.common import (
    ATTRIBUTE_COL,
    DEGREE_COL,
    FRACTION,
    GROUP_COL,
    ITEM_COL,
    ITEM_SOURCE,
    LEVELS,
    MAX_LENGTH,
    MAX_RESULTS,
    MIN_COUNT,
    MIN_LENGTH,
    MIN_SUPPORT,
    POSITIVE_WHOLE,
    RULE_SHAPE,
    T_NORM,
    TAXONOMY,
    TID_COL,
    TOP_K,
)
from sqlmine.declaration import Choice, FirstLook, Function, ListOf, Number, Parameter

_THRESHOLDS = ("min_support", "min_count", "top_k")
_ITEMSET_PARAMETERS = (ITEM_SOURCE, MIN_SUPPORT, MIN_COUNT, TOP_K, MIN_LENGTH, MAX_LENGTH)
_ITEM_TABLE_PARAMETERS = (TID_COL, ITEM_COL, DEGREE_COL, ATTRIBUTE_COL, GROUP_COL, MAX_RESULTS)

FREQUENT_ITEMSETS = Function(
    name="frequent_itemsets",
    summary="Find the sets of items that occur together often.",
    details="top_k ranks by count. The empty set is never reported.",
    template="itemsets/itemsets.sql",
    parameters=(*_ITEMSET_PARAMETERS, *_ITEM_TABLE_PARAMETERS, replace(T_NORM, default="min")),
    columns={
        "items": "The items, sorted, in the source's type.",
        "count": "Transactions that hold all of them. With degrees, each counts to the degree that it does.",
        "support": "count over the number of transactions.",
    },
    example="FROM frequent_itemsets('orders', min_support := 0.02)",
    first_look=FirstLook(_THRESHOLDS, {"top_k": 1000}),
    best_first=("count",),
    tie_lists=("items",),
    has_plain_form=True,
)

CLOSED_ITEMSETS = replace(
    FREQUENT_ITEMSETS,
    name="closed_itemsets",
    summary="Find the frequent itemsets that no item can join without lowering the count.",
    details="They are fewer than the frequent itemsets, and lose none of their counts. "
    "The lengths filter the result; they do not change what is closed.",
    parameters=(
        *_ITEMSET_PARAMETERS,
        TID_COL,
        ITEM_COL,
        DEGREE_COL,
        replace(ATTRIBUTE_COL, help="Has no effect here: a closure holds every item that it implies."),
        GROUP_COL,
        MAX_RESULTS,
    ),
    example="FROM closed_itemsets('orders', min_count := 50)",
    variant={"ignores_attributes": True},
)

MAXIMAL_ITEMSETS = replace(
    FREQUENT_ITEMSETS,
    name="maximal_itemsets",
    summary="Find the frequent itemsets that have no frequent superset.",
    details="It needs min_support or min_count. The lengths filter the result; they do not change what is maximal.",
    parameters=(*_ITEMSET_PARAMETERS, *_ITEM_TABLE_PARAMETERS),
    example="FROM maximal_itemsets('orders', min_support := 0.01)",
    first_look=None,
    variant={"needs_support": True},
)

ASSOCIATION_RULES = Function(
    name="association_rules",
    summary="Find rules: transactions that hold these items tend to hold those too.",
    details="Both sides are non-empty. Leverage is a rule's support less what independence predicts. "
    "With a taxonomy, the items are the nodes of every level, and no rule holds a node with its ancestor.",
    template="itemsets/rules.sql",
    parameters=(
        ITEM_SOURCE,
        MIN_SUPPORT,
        MIN_COUNT,
        TOP_K,
        Parameter(
            "rank_by",
            Choice(("leverage", "count", "lift", "confidence")),
            "What makes a rule best. Lift and confidence need min_support or min_count.",
            "leverage",
        ),
        Parameter("min_confidence", FRACTION, "The least confidence.", 0.1),
        Parameter("min_lift", Number(), "The least lift."),
        Parameter(
            "min_improvement",
            FRACTION,
            "Keep a rule only if its confidence is more than this above that of every proper subset of its "
            "antecedent, the empty one too. 0 drops the redundant rules.",
        ),
        replace(MAX_LENGTH, help="The most items in a rule, counting both sides."),
        Parameter("max_consequent_length", POSITIVE_WHOLE, "The most items on the right; NULL for any number.", 1),
        Parameter("antecedent_items", ListOf("items"), "Draw the left side only from these items.", rare=True),
        Parameter("consequent_items", ListOf("items"), "Draw the right side only from these items.", rare=True),
        *_ITEM_TABLE_PARAMETERS,
        T_NORM,
        replace(TAXONOMY, rare=True, sql_type="VARCHAR"),
        replace(LEVELS, rare=True, sql_type="VARCHAR[]"),
    ),
    columns=RULE_SHAPE,
    example="FROM association_rules('orders', min_support := 0.01, min_confidence := 0.5)",
    first_look=FirstLook(_THRESHOLDS, {"top_k": 1000, "min_improvement": 0, "max_length": 4}),
    best_first=("rank_by",),
    tie_lists=("antecedent", "consequent"),
    has_plain_form=True,
)

FUNCTIONS = (ASSOCIATION_RULES, FREQUENT_ITEMSETS, CLOSED_ITEMSETS, MAXIMAL_ITEMSETS)
