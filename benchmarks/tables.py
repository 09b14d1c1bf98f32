"""Labelled tables for the classifier suites, as data frames with text columns as categories."""

import numpy as np
import pandas as pd
from sklearn import datasets

from benchmarks.data import DATA

_BUNDLED = {"iris": datasets.load_iris, "wine": datasets.load_wine, "breast cancer": datasets.load_breast_cancer}
_TARGETS = {"adult": "income"}


def labelled(name: str) -> tuple[pd.DataFrame, pd.Series]:
    if name in _BUNDLED:
        return _BUNDLED[name](return_X_y=True, as_frame=True)
    frame = pd.read_csv(DATA / "tables" / f"{name}.csv.gz")
    target = frame.pop(_TARGETS.get(name, "class"))
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number").columns, "category")), target


def generated(rows: int, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Twelve numeric and four text columns. The class is drawn from slopes, steps and interactions of nine of them."""
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(12, rows))
    x[1] = np.exp(x[1])
    codes = generator.integers(0, [[3], [5], [8], [20]], (4, rows))
    log_odds = (
        x[0]
        - np.log(x[1])
        + 2 * (x[2] > 0.7) * (codes[0] == 1)
        + x[3] * (x[4] > 0)
        - np.abs(x[5])
        + (codes[3] % 4 == 0)
    ) + 0.5 * x[6]
    numbers = {f"x{number}": column for number, column in enumerate(x)}
    names = np.array([f"kind {code}" for code in range(20)])
    texts = {
        f"c{number}": pd.Categorical.from_codes(column, names[: column.max() + 1])
        for number, column in enumerate(codes)
    }
    return pd.DataFrame(numbers | texts), pd.Series(log_odds + generator.logistic(size=rows) > 0)
