"""Concept lattices with their generators and links, and the two bases of rules."""

from sqlmine.udfs.shapes import RULES, Shape

CONCEPTS = Shape(
    "concepts",
    ("parents", "extent.key", "extent.degree", "intent", "generator_lengths", "generators"),
    ("concept_id", "count"),
    is_nested=True,
    wide_lists=3,
)
IMPLICATIONS = Shape("implications", ("antecedent", "consequent"), ("count",))

MINERS = {
    "concept_lattice": ("mine_concepts", CONCEPTS),
    "min_max_basis": ("mine_basis", RULES),
    "implication_basis": ("mine_implications", IMPLICATIONS),
}
