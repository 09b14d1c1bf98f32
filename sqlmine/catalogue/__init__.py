"""Every public function, in the order of the reference."""

from sqlmine.catalogue import fuzzy, itemsets, lattices, readers, utility
from sqlmine.declaration import Function

FUNCTIONS: dict[str, Function] = {
    function.name: function for topic in (itemsets, utility, lattices, fuzzy, readers) for function in topic.FUNCTIONS
}
