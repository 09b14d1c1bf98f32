"""Concept lattices whose extents and intents are both fuzzy."""

from sqlmine.udfs.shapes import Shape

# Unpacking even an empty list takes time, so a call that names neither with_extent nor with_parents gets lean rows.
GRADED_INTENTS = Shape("graded_intents", ("intent.key", "intent.degree"), ("id", "count"))
GRADED_CONCEPTS = Shape(
    "graded_concepts", (*GRADED_INTENTS.lists, "extent.key", "extent.degree", "parents"), GRADED_INTENTS.numbers
)

MINERS = {"graded_concepts": ("mine", GRADED_CONCEPTS)}
OTHER_SHAPES = (GRADED_INTENTS,)
