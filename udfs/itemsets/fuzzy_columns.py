"""The layout for dense degrees: each live item is a column, and the node's extent is one more."""

from sqlmine.udfs.core.workspace import new_aligned_bytes, new_floats, new_int32s, spend
from sqlmine.udfs.itemsets.nodes import FUZZY_COLUMNS, Entries, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.degrees import (
    BLOCK,
    MOST_BYTES_SUMMED,
    store_minima,
    store_products,
    sum_of_minima,
    sum_of_products,
)
from sqlmine.udfs.native.intrinsics import read_word, write_word
from sqlmine.udfs.native.spans import Bytes

# Gathering a cell costs about as much as counting this many bytes.
_GATHER_COST = 128


@kernel
def lay_out(search: Search, node: Node, rows: int) -> int:
    """Gives the node empty columns and an empty extent. Returns the bytes in a column."""
    # Degrees are written as whole words, in row order, so a column ends with room for one.
    degrees, padded = search.degrees, (rows + 8 + BLOCK - 1) & -BLOCK
    size = padded * degrees.width
    columns = new_aligned_bytes(search.work, size * (len(node.live) + 1))
    products = new_floats(search.work, padded if degrees.is_product else 0)
    for i in range(len(columns)):
        columns[i] = 0
    for i in range(len(products)):
        products[i] = 0
    node.layout, node.degree_columns, node.minima, node.products = FUZZY_COLUMNS, columns, columns[:size], products
    return size


@inlined
def _degree_at(column: Bytes, row: int, width: int) -> int:
    return read_word(column, row * width) & ((1 << 8 * width) - 1)


@kernel
def _keep_frequent(search: Search, node: Node, entries: Entries, kept: int) -> int:
    degrees, minima, live = search.degrees, node.minima, node.live
    for entry in entries:
        column, count = node.degree_columns[entry.slot :], 0
        if degrees.is_product:
            exact = sum_of_products(node.products, column, degrees.width) * (degrees.count_scale // degrees.scale)
            count = min(int(exact + 0.5), node.count)
        else:
            for at in range(0, len(minima), MOST_BYTES_SUMMED):
                count += sum_of_minima(
                    minima[at : min(at + MOST_BYTES_SUMMED, len(minima))], column[at:], degrees.width
                )
        live[kept] = Entry(entry.item, count, entry.slot)
        kept += count >= search.min_count
    return kept


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    degrees, column = search.degrees, parent.degree_columns[parent.live[branch].slot :]
    node.degree_columns, node.minima = parent.degree_columns, parent.minima
    if degrees.is_product:
        node.products = new_floats(search.work, len(parent.products))
        node.rows = store_products(parent.products, column, degrees.width, 1 / degrees.scale, node.products)
    else:
        node.minima = new_aligned_bytes(search.work, len(parent.minima))
        node.rows = store_minima(parent.minima, column, degrees.width, node.minima)
    spend(search.work, scope * len(parent.minima) >> 4)
    node.candidates = kept = _keep_frequent(search, node, parent.live[:branch], 0)
    if scope > branch:
        kept = _keep_frequent(search, node, parent.live[branch + 1 :], kept)
    node.live = node.live[:kept]


@kernel
def project(search: Search, node: Node) -> None:
    """Drops the rows that the extent lacks, if the node's children would save more than that costs."""
    width, is_product, live = search.degrees.width, search.degrees.is_product, node.live
    columns, minima, products, rows = node.degree_columns, node.minima, node.products, len(node.minima) // width
    node.layout = FUZZY_COLUMNS
    if 3 * (node.rows + BLOCK) > rows or _GATHER_COST * node.rows > node.candidates * rows * (
        8 if is_product else width
    ):
        return
    held, found = new_int32s(search.work, node.rows + 1), 0
    for row in range(rows - 8):
        held[found] = row
        found += products[row] != 0 if is_product else _degree_at(minima, row, width) != 0
    size = lay_out(search, node, found)
    for i in range(len(live) + 1):
        source, target = columns[live[i - 1].slot :] if i else minima, node.degree_columns[i * size :]
        for row in range(found):
            write_word(target, row * width, _degree_at(source, held[row], width))
        if i:
            live[i - 1] = Entry(live[i - 1].item, live[i - 1].frequency, i * size)
    for row in range(found if is_product else 0):
        node.products[row] = products[held[row]]


@inlined
def count_together(search: Search, node: Node, leading: int) -> int:
    work, width, mark, count = search.work, search.degrees.width, search.work.scratch_used, 0
    common = new_aligned_bytes(work, MOST_BYTES_SUMMED)
    for at in range(0, len(node.minima), MOST_BYTES_SUMMED):
        extent = node.minima[at : min(at + MOST_BYTES_SUMMED, len(node.minima))]
        for entry in node.live[:leading]:
            store_minima(extent, node.degree_columns[entry.slot + at :], width, common)
            extent = common[: len(extent)]
        count += sum_of_minima(extent, extent, width)
    work.scratch_used = mark
    return count
