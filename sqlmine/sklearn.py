"""train_classifier and classify as a scikit-learn estimator. Needs the extra `sklearn`."""

import os
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

from sqlmine.catalogue.classifier import TRAIN_CLASSIFIER
from sqlmine.registration import connect
from sqlmine.templates import render

_DEFAULTS: dict[str, Any] = {parameter.name: parameter.default for parameter in TRAIN_CLASSIFIER.parameters}
_TARGET = "__class"


class RuleClassifier(ClassifierMixin, BaseEstimator):
    """Takes the parameters of train_classifier; `terms` is a data frame. X may hold text and missing values.

    After `fit`, `model_` is the model as an Arrow table, which SQL's classify reads too.
    The columns of an array are named x0, x1 and so on.
    """

    def __init__(
        self,
        method: str = _DEFAULTS["method"],
        *,
        terms: Any = None,
        exclude_cols: Sequence[str] = _DEFAULTS["exclude_cols"],
        category_cols: Sequence[str] = _DEFAULTS["category_cols"],
        max_rules: int = _DEFAULTS["max_rules"],
        max_length: int | None = _DEFAULTS["max_length"],
        sample_rows: int | None = _DEFAULTS["sample_rows"],
        min_support: float = _DEFAULTS["min_support"],
        min_confidence: float = _DEFAULTS["min_confidence"],
        labels: Sequence[str] = _DEFAULTS["labels"],
        max_cells: int | None = _DEFAULTS["max_cells"],
    ) -> None:
        self.method = method
        self.terms = terms
        self.exclude_cols = exclude_cols
        self.category_cols = category_cols
        self.max_rules = max_rules
        self.max_length = max_length
        self.sample_rows = sample_rows
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.labels = labels
        self.max_cells = max_cells

    def fit(self, X: Any, y: Any) -> Self:
        features, y = self._features(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(features, y)
        targets = pa.array(y, from_pandas=True)
        arguments = self.get_params(deep=False)
        tables = {"cases": features.append_column(_TARGET, targets)}
        if (terms := arguments.pop("terms")) is not None:
            tables["terms"] = terms
        # Grid searches hand out NumPy's numbers and arrays.
        arguments = {name: np.asarray(value).tolist() for name, value in arguments.items()}
        query = render("classifier/fit.sql", target=_TARGET, has_terms=terms is not None, arguments=arguments)
        model = _run(query, tables)
        if not len(model):
            raise ValueError("train_classifier: no row has a class. Give y values that are not missing.")
        self.model_ = model
        self.classes_ = np.array(model.filter(pc.field("stage") == "default")["class"].to_pylist(), y.dtype)
        return self

    def predict(self, X: Any) -> np.ndarray:
        predicted = self._classify(X, "predicted")
        classes = self.model_.filter(pc.field("stage") == "default")["class"]
        return self.classes_[pc.index_in(predicted, classes).to_numpy()]

    def predict_proba(self, X: Any) -> np.ndarray:
        chances = [chunk.items.to_numpy() for chunk in self._classify(X, "probabilities").chunks]
        return np.concatenate([[], *chances]).reshape(-1, len(self.classes_))

    def fired_rules(self, X: Any) -> list[list[int]]:
        """For each row, the `rule_id` of each rule that fired, strongest first."""
        return self._classify(X, "rule_ids").to_pylist()

    def _classify(self, X: Any, column: str) -> pa.ChunkedArray:
        check_is_fitted(self, "model_")
        tables = {"cases": self._features(X, reset=False), "model": self.model_}
        return _run(render("classifier/predict.sql", column=column), tables)[column]

    def _features(self, X: Any, reset: bool) -> pa.Table:
        if hasattr(X, "iloc") and X.ndim == 2:
            columns = [X.iloc[:, position] for position in range(X.shape[1])]
        elif hasattr(X, "columns"):
            columns = pa.table(X).columns
        else:
            # As objects, since NumPy would turn the numbers of a mixed list into text.
            X = check_array(np.array(X, object) if isinstance(X, list) else X, dtype=None, ensure_all_finite=False)
            columns = list(X.T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(len(columns))])
        return pa.table([_arrow(column) for column in columns], list(names))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags


def _arrow(column: Any) -> pa.Array | pa.ChunkedArray:
    return column if isinstance(column, pa.ChunkedArray) else pa.array(column, from_pandas=True)


@lru_cache(maxsize=64)
def _connection(process: int, thread: int) -> duckdb.DuckDBPyConnection:
    """Kept, because connecting takes longer than fitting a small table."""
    return connect()


def _run(query: str, tables: dict[str, Any]) -> pa.Table:
    con = _connection(os.getpid(), threading.get_ident())
    try:
        for name, table in tables.items():
            con.register(name, table)
        return con.sql(query).to_arrow_table()
    except duckdb.InvalidInputException as error:
        raise ValueError(str(error).removeprefix("Invalid Input Error: ")) from None
    finally:
        for name in tables:
            con.unregister(name)
