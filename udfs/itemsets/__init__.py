"""One depth-first search for frequent, closed and maximal itemsets, and for rules."""
