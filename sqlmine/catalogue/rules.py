"""Functions that put rules to use. They need no Python, and take any table of rules."""

from dataclasses import replace

from sqlmine.catalogue.common import DEGREE_COL, ITEM_COL, ITEM_SOURCE, POSITIVE_WHOLE, RULE_SHAPE, T_NORM, TID_COL
from sqlmine.declaration import Function, Parameter, Relation

_RULES = Parameter("rules", Relation(), "The rules, from any function that finds them.", required=True)
_FOUND = "WITH found AS (FROM association_rules('orders'))\n"

RULE_MEASURES = Function(
    name="rule_measures",
    summary="Add more measures of interest to each rule.",
    details="The result has the input's columns, then these. A ratio of 0/0 is NULL, and of a positive number over 0 "
    "infinity. The last three are NULL where counts are fractional.",
    template="rules/rule_measures.sql",
    parameters=(_RULES,),
    columns={
        "leverage": "support less what independence predicts.",
        "conviction": "How many times more often the rule would be wrong if its sides were independent.",
        "jaccard": "count over the transactions that hold either side.",
        "cosine": "The geometric mean of the confidences in both directions.",
        "kulczynski": "The mean of the confidences in both directions.",
        "zhang": "From -1 (the sides exclude each other) through 0 (independent) to 1.",
        "odds_ratio": "The odds of the consequent with the antecedent, over its odds without.",
        "chi_squared": "Pearson's statistic, with no continuity correction.",
        "p_value": "Fisher's exact test: the chance of this count or more between independent sides.",
    },
    example=_FOUND + "FROM rule_measures('found')",
    best_first=("lift", "count"),
    tie_lists=("antecedent", "consequent"),
)

SCORE_RULES = Function(
    name="score_rules",
    summary="Recount rules on other data, such as a hold-out or next month.",
    details="A rule whose sign is negative is counted as X → not Y, and keeps its sign column. Other columns are "
    "dropped. Items are compared as text.",
    template="rules/score_rules.sql",
    parameters=(ITEM_SOURCE, _RULES, T_NORM, TID_COL, ITEM_COL, DEGREE_COL),
    columns=RULE_SHAPE,
    example=_FOUND + "FROM score_rules('orders', 'found')",
    best_first=("lift", "count"),
    tie_lists=("antecedent", "consequent"),
)

RECOMMEND = Function(
    name="recommend",
    summary="Recommend to each transaction the items that it lacks.",
    details="Each item comes once, by its best rule: the most confident, then the one of highest lift. "
    "Negative rules are passed over.",
    template="rules/recommend.sql",
    parameters=(
        ITEM_SOURCE,
        _RULES,
        Parameter("per_tid", POSITIVE_WHOLE, "The most items for one transaction; NULL for any number.", 5),
        TID_COL,
        ITEM_COL,
        replace(DEGREE_COL, help="A transaction holds an item to any degree above 0. Used if the source has it."),
    ),
    columns={
        "tid": "The transaction.",
        "item": "An item that it lacks.",
        "rank": "1 for its best item.",
        "confidence": "That of the item's best rule.",
        "lift": "That of the same rule.",
        "antecedent": "The items of the transaction that led to it.",
    },
    example=_FOUND + "FROM recommend('orders', 'found', per_tid := 3)",
    listed_by=("tid", "rank"),
)

FUNCTIONS = (RULE_MEASURES, SCORE_RULES, RECOMMEND)
