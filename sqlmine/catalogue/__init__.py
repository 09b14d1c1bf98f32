"""Every public function, in the order of the reference."""

from sqlmine.catalogue import classifier, coherent, fuzzy, graded, itemsets, lattices, readers, rules, utility
from sqlmine.declaration import Function

FUNCTIONS: dict[str, Function] = {
    function.name: function
    for topic in (itemsets, coherent, rules, utility, lattices, graded, fuzzy, classifier, readers)
    for function in topic.FUNCTIONS
}
