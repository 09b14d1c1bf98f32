"""The training rows as arrays, and the refusal of tables that cannot give a useful model."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.udfs.core.errors import MiningError

_LEAST_ID_ROWS = 100
_PROBE = 64
_EXACT_INTEGERS = 2**53


class NumbersAsText(Exception):
    """Holds a column's name and one of its values. SQL words the refusal, as it does for fuzzify."""


@dataclass(frozen=True)
class Column:
    """Numbers, with NaN for NULL. Or, where there are `categories`, each row's place in them from 1, and 0 for NULL."""

    name: str
    cells: np.ndarray
    categories: pa.Array | None = None

    def take(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.name, self.cells[rows], self.categories)


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    classes: np.ndarray  # Each row's class, from 0.
    counts: np.ndarray  # Each class's rows, in the whole table.

    def __len__(self) -> int:
        return len(self.classes)

    def take(self, rows: np.ndarray | slice) -> Self:
        return type(self)([column.take(rows) for column in self.columns], self.classes[rows], self.counts)


def category_column(name: str, values: pa.Array) -> Column:
    """Categories are sorted, so that their numbers do not depend on the order of the rows."""
    encoded = values.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    places = np.zeros(len(order) + 1, np.int32)
    places[order] = np.arange(1, len(order) + 1)
    return Column(name, places.take(encoded.indices.fill_null(len(order)).to_numpy()), encoded.dictionary.take(order))


def read_classes(target: str, values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class, and each class's rows."""
    classes = category_column(target, values).cells - 1
    counts = np.bincount(classes)
    if len(counts) == 1:
        raise MiningError(
            f"target := '{target}' holds one class only, '{values[0]}'. Give rows of two classes or more."
        )
    return classes, counts


def read_numbers(name: str, values: pa.Array, is_measure: bool, has_terms: bool) -> Column:
    numbers = values.to_numpy(zero_copy_only=False)
    if _is_serial(numbers):
        raise _id_error(name, len(values))
    if is_measure and (has_terms or _is_no_category(numbers[:_PROBE]) or _is_no_category(numbers)):
        return Column(name, numbers)
    return category_column(name, pa.array(numbers + 0.0, from_pandas=True))  # Adding 0 turns -0 into 0.


def read_texts(name: str, values: pa.Array, written_number: str | None) -> Column:
    """The column is refused if most of it matches the pattern `written_number`."""
    column = category_column(name, values)
    assert column.categories is not None
    known = len(values) - values.null_count
    if written_number:
        is_number = pc.match_substring_regex(column.categories, f"^{written_number}$").to_numpy(zero_copy_only=False)
        if is_number.any() and 2 * np.bincount(column.cells)[1:][is_number].sum() > known:
            raise NumbersAsText(name, column.categories[is_number.argmin()].as_py())
    if len(column.categories) == known >= _LEAST_ID_ROWS:
        raise _id_error(name, known)
    return column


def _is_no_category(numbers: np.ndarray) -> bool:
    """It has over two values, or one so large that it may have been rounded, and would then match no row."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return bool(((numbers > low) & (numbers < high)).any() or _EXACT_INTEGERS <= max(-low, high) < np.inf)


def _is_serial(numbers: np.ndarray) -> bool:
    """Consecutive integers, but for the gaps that held-out and unlabelled rows leave."""
    if len(numbers) < _LEAST_ID_ROWS or not _are_distinct_integers(numbers[:_PROBE]):
        return False
    return float(numbers.max()) - float(numbers.min()) < 1.5 * len(numbers) and _are_distinct_integers(numbers)


def _are_distinct_integers(numbers: np.ndarray) -> bool:
    return bool((numbers == np.floor(numbers)).all()) and len(np.unique(numbers)) == len(numbers)


def _id_error(name: str, rows: int) -> MiningError:
    return MiningError(
        f"the column '{name}' looks like an id: none of its {rows:,} values is repeated. Name it in exclude_cols."
    )
