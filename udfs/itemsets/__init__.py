"""One depth-first search for frequent, closed and maximal itemsets, and for rules."""

from sqlmine.udfs.shapes import ITEMSETS, RULES

MINERS = {
    "frequent_itemsets": ("mine_itemsets", ITEMSETS),
    "closed_itemsets": ("mine_itemsets", ITEMSETS),
    "maximal_itemsets": ("mine_itemsets", ITEMSETS),
    "association_rules": ("mine_rules", RULES),
}
