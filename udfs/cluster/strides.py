"""How tasks are named between processes, and how one that has paused falls into smaller ones."""

from itertools import chain, repeat
from typing import NamedTuple

# Into how many strides the rest of a paused task is cut, from its highest node down. Lower nodes have little left.
_CUTS = (16, 8, 4, 2)


class Stride(NamedTuple):
    """Every n-th branch, up to the last, of the node that a path of branches leads to from the root.

    Branches are negative, and count from a node's last, so naming one takes no knowledge of the node.
    """

    path: tuple[int, ...]
    branches: range

    def cut(self, most: int) -> list[Stride]:
        parts = min(most, len(self.branches))
        return [Stride(self.path, self.branches[first::parts]) for first in range(parts)]

    def rest(self, left: list[int]) -> list[Stride]:
        """What is left of it, given what its task told `leave`."""
        path, step, levels = self.path, self.branches.step, []
        for begun in (-1 - count for count in reversed(left)):
            if branches := range(begun + step, 0, step):
                levels.append(Stride(path, branches))
            path, step = (*path, begun), 1
        cuts = zip(levels, chain(_CUTS, repeat(1)), strict=False)
        return [part for level, most in cuts for part in level.cut(most)]
