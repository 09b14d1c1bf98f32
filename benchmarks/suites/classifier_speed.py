"""The boosted method's training and classify, beside gradient boosting and CBA."""

import numpy as np
import pandas as pd
from pyarc import CBA, TransactionDB
from sklearn.ensemble import HistGradientBoostingClassifier

import sqlmine
from benchmarks.measure import best_seconds, seconds, to_arrow
from benchmarks.report import Report, agree
from benchmarks.tables import generated, labelled

_TRAIN = "FROM train_classifier('t', 'y')"


def run(report: Report) -> None:
    report.header("case", "peer s", "sqlmine s", "ratio")
    if report.wants("adult"):
        _train_beside_boosting(report, "adult", *labelled("adult"))
    if report.wants("german_credit"):
        _train_beside_cba(report)
    if report.wants("1M rows"):
        _classify(report, *_train_beside_boosting(report, "1M rows", *generated(1_000_000)))


def _store(con, name: str, X: pd.DataFrame, y: pd.Series) -> None:
    """Text is stored as text, though the peers get it ready coded."""
    texts = dict.fromkeys(X.select_dtypes("category").columns, "str")
    con.register("frame", X.astype(texts).assign(y=y))
    con.execute(f"CREATE OR REPLACE TABLE {name} AS FROM frame")


def _trained(X: pd.DataFrame, y: pd.Series):
    con = sqlmine.connect()
    _store(con, "t", X, y)
    con.execute(f"CREATE TABLE m AS {_TRAIN}")
    return con


def _compare(report: Report, case: str, theirs: float, ours: float, target: float) -> None:
    report.row(case, theirs, ours, report.at_least(theirs / ours, target))


def _train_beside_boosting(report: Report, name: str, X: pd.DataFrame, y: pd.Series):
    con, peer = _trained(X, y), HistGradientBoostingClassifier(random_state=0)
    theirs = best_seconds(lambda: peer.fit(X, y))
    _compare(report, f"train, {name}: gradient boosting", theirs, best_seconds(to_arrow(con, _TRAIN)), 2)
    return con, peer


def _train_beside_cba(report: Report) -> None:
    X, y = labelled("german_credit")
    ours = best_seconds(to_arrow(_trained(X, y), _TRAIN))
    wide = [name for name in X.select_dtypes("number") if X[name].nunique() > 4]
    cut = X.assign(**{name: pd.qcut(X[name], 3, labels=False) for name in wide}, y=y)
    cases = TransactionDB.from_DataFrame(cut.astype(str), target="y")
    # At its default support, 10%, CBA is quick but keeps few rules; 1% is the setting of the paper that gave it.
    for case, settings in (("its defaults", {}), ("support 1%, 3 conditions", {"support": 0.01, "maxlen": 4})):
        theirs = best_seconds(lambda settings=settings: CBA(**settings).fit(cases))
        _compare(report, f"train, german_credit: pyarc, {case}", theirs, ours, 10)


def _classify(report: Report, con, peer: HistGradientBoostingClassifier) -> None:
    X, y = generated(1_000_000, seed=1)
    _store(con, "new", X, y)
    con.execute("CREATE TABLE quarter AS FROM new LIMIT 250000")
    query = "SELECT predicted FROM classify('new', 'm')"
    guesses = con.sql(query).to_arrow_table()["predicted"].to_numpy()
    reported = con.sql("SELECT recall FROM classification_report('new', 'm', 'y') WHERE class IS NULL").fetchall()[0][0]
    agree("accuracy", reported, np.mean(guesses == y))

    theirs, ours = best_seconds(lambda: peer.predict(X)), best_seconds(to_arrow(con, query))
    _compare(report, "classify, 1M rows: predicted", theirs, ours, 1)
    _compare(
        report, "classify, 1M rows: every column", theirs, best_seconds(to_arrow(con, "FROM classify('new', 'm')")), 1
    )
    growth = ours / seconds(to_arrow(con, query.replace("new", "quarter")))
    report.header("time for 1M rows over 250,000", "accuracy on new rows", "gradient boosting's")
    report.row(report.at_most(growth, 5), 100 * reported, 100 * peer.score(X[:200_000], y[:200_000]))
