"""Concept lattices whose extents and intents are both fuzzy."""

from dataclasses import replace

from sqlmine.catalogue.common import (
    ATTRIBUTE_COL,
    DEGREE_COL,
    ITEM_COL,
    ITEM_SOURCE,
    MAX_RESULTS,
    MIN_COUNT,
    MIN_SUPPORT,
    TID_COL,
)
from sqlmine.declaration import Choice, Flag, Function, Number, Parameter

GRADED_CONCEPTS = Function(
    name="graded_concepts",
    summary="Find the concepts whose objects and items both hold to a degree.",
    details="An intent gives each item the least, over all objects, of extent(object) → degree(object, item), and "
    "an extent follows from its intent likewise. With no threshold, the top and the bottom concept are included.",
    template="graded/graded_concepts.sql",
    parameters=(
        ITEM_SOURCE,
        Parameter(
            "logic",
            Choice(("goedel", "lukasiewicz")),
            "The implication a → b where a is above b: b for goedel, and 1 - a + b for lukasiewicz.",
            "goedel",
        ),
        Parameter(
            "grades",
            Number(2, 10_001, whole=True),
            "Round degrees to the nearest of this many, evenly spaced from 0 to 1. Without it, goedel takes them as "
            "they are, and lukasiewicz takes the shortest such chain, up to 101 grades, that holds them all.",
        ),
        Parameter(
            "algorithm",
            Choice(("auto", "inclose2", "inclose4a", "inclose4b")),
            "All give the same concepts, and auto is the fastest.",
            "auto",
        ),
        MIN_SUPPORT,
        MIN_COUNT,
        Parameter("with_extent", Flag(), "Fill in the extent column.", False, rare=True),
        Parameter("with_parents", Flag(), "Fill in the parents column.", False, rare=True),
        TID_COL,
        ITEM_COL,
        DEGREE_COL,
        replace(ATTRIBUTE_COL, help="Has no effect here: a closure holds every item that it implies."),
        MAX_RESULTS,
    ),
    columns={
        "concept_id": "From 1, which is the top concept. The same call on the same data gives the same ids.",
        "intent": "STRUCT(item, degree)[] of the degrees above 0, sorted by item.",
        "count": "The sum of the extent's degrees. An integer if there is neither a degree column nor grades.",
        "support": "count over the number of transactions.",
        "extent": "STRUCT(tid, degree)[] of the degrees above 0, sorted by tid; NULL without with_extent.",
        "parents": "The ids of the direct more general concepts, ascending; NULL without with_parents.",
    },
    example="FROM graded_concepts('orders', min_support := 0.05, with_parents := true)",
    best_first=("count",),
    tie_lists=("intent",),
    variant={"ignores_attributes": True},
)

FUNCTIONS = (GRADED_CONCEPTS,)
