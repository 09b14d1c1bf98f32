"""Every public function, in the order of the reference."""

from sqlmine.catalogue import itemsets, readers
from sqlmine.declaration import Function

FUNCTIONS: dict[str, Function] = {
    function.name: function for topic in (itemsets, readers) for function in topic.FUNCTIONS
}
