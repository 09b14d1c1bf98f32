"""Concept lattices, and the bases from which all rules follow."""

from dataclasses import replace

from sqlmine.catalogue.common import (
    ATTRIBUTE_COL,
    DEGREE_COL,
    FRACTION,
    ITEM_COL,
    ITEM_SOURCE,
    MAX_RESULTS,
    MIN_COUNT,
    MIN_SUPPORT,
    POSITIVE_WHOLE,
    RULE_SHAPE,
    TID_COL,
)
from sqlmine.declaration import FirstLook, Flag, Function, Parameter

_TOP_CONCEPTS = Parameter(
    "top_concepts",
    POSITIVE_WHOLE,
    "Raise the threshold to the count of this many-th most frequent concept. Concepts that tie with it stay.",
)
_ITEM_TABLE_PARAMETERS = (
    TID_COL,
    ITEM_COL,
    DEGREE_COL,
    replace(ATTRIBUTE_COL, help="Has no effect here: a closure holds every item that it implies."),
    MAX_RESULTS,
)

CONCEPT_LATTICE = Function(
    name="concept_lattice",
    summary="Build the lattice of concepts, with their parents and minimal generators.",
    details="A concept is a closed set of items with the transactions that hold it. The top one is included. "
    "With no threshold, or 0, so is the bottom one, even if its count is 0.",
    template="lattices/concepts.sql",
    parameters=(
        ITEM_SOURCE,
        MIN_SUPPORT,
        MIN_COUNT,
        Parameter("with_extent", Flag(), "List each concept's transactions.", False),
        _TOP_CONCEPTS,
        *_ITEM_TABLE_PARAMETERS,
    ),
    columns={
        "concept_id": "From 1, the top, by falling count. The same on every run.",
        "intent": "The items, sorted.",
        "count": "Transactions that hold all of them, each to its smallest degree.",
        "support": "count over the number of transactions.",
        "parents": "The ids of the direct more general concepts, sorted.",
        "generators": "Every minimal set of items that implies the intent, shortest first.",
        "extent": "With with_extent, each tid and its degree, where that is above 0. Otherwise NULL.",
    },
    example="FROM concept_lattice('orders', min_support := 0.02)",
    listed_by=("concept_id",),
    variant={"ignores_attributes": True},
)

MIN_MAX_BASIS = Function(
    name="min_max_basis",
    summary="Find the few rules from which all others follow, with their support and confidence.",
    details="A rule leads from a minimal generator to the rest of a concept's intent: exact ones to its own concept, "
    "approximate ones to a concept below. An antecedent may be empty.",
    template="lattices/basis.sql",
    parameters=(
        ITEM_SOURCE,
        MIN_SUPPORT,
        MIN_COUNT,
        Parameter("min_confidence", FRACTION, "The least confidence. 1 gives the exact rules alone.", 0.5),
        Parameter("reduced", Flag(), "Lead only to the concepts directly below, not to all below.", True),
        _TOP_CONCEPTS,
        *_ITEM_TABLE_PARAMETERS,
    ),
    columns={**RULE_SHAPE, "exact": "Whether the confidence is 1."},
    example="FROM min_max_basis('orders', min_support := 0.01, min_confidence := 0.5)",
    first_look=FirstLook(("min_support", "min_count"), {"top_concepts": 1000}),
    best_first=("lift", "count"),
    tie_lists=("antecedent", "consequent"),
    variant={"ignores_attributes": True},
)

IMPLICATION_BASIS = Function(
    name="implication_basis",
    summary="Find the fewest implications from which all that hold without exception follow.",
    details="This is the Duquenne-Guigues basis. Items that never occur together imply every item, with a count of 0. "
    "It visits the whole lattice, so it suits tables of up to a few hundred items.",
    template="lattices/implications.sql",
    parameters=(ITEM_SOURCE, *_ITEM_TABLE_PARAMETERS),
    columns={
        "antecedent": "A pseudo-intent, sorted. It may be empty.",
        "consequent": "The other items that it implies, sorted.",
        "count": "Transactions that hold the antecedent, and so both sides.",
    },
    example="WITH few AS (FROM orders WHERE item < 'c') FROM implication_basis('few')",
    best_first=("count",),
    tie_lists=("antecedent", "consequent"),
    variant={"ignores_attributes": True},
)

FUNCTIONS = (CONCEPT_LATTICE, MIN_MAX_BASIS, IMPLICATION_BASIS)
