"""Accuracy of the rule classifiers, in percent, with default settings."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_validate

from benchmarks.report import Report
from benchmarks.tables import labelled
from sqlmine.sklearn import RuleClassifier

_FIVE = ("iris", "wine", "breast cancer", "pima", "german_credit")
_LARGER = ("adult", "mushroom")
_FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)


def run(report: Report) -> None:
    if report.wants("boosted, five sets"):
        report.header("set", "boosted", "most rules")
        scores = []
        for name in _FIVE:
            score, rules = _our_score("boosted", name)
            scores.append(score)
            report.row(name, score, report.at_most(rules, 30))
        report.row("mean", report.at_least(float(np.mean(scores)), 87.5), None)

    report.header("set", "boosted", "gradient boosting", "points behind")
    for name in _LARGER:
        if report.wants(f"boosted, {name}"):
            ours, theirs = (
                _our_score("boosted", name)[0],
                _validate(HistGradientBoostingClassifier(random_state=0), name)[0],
            )
            report.row(name, ours, theirs, report.at_most(round(theirs - ours, 2), 1.5))

    report.header("set", "two_stage", "most rules")
    for name in _FIVE + _LARGER:
        if report.wants(f"two_stage, {name}"):
            try:
                report.row(name, *_our_score("two_stage", name))
            except ValueError as error:
                if "too large" not in str(error):
                    raise
                report.row(name, "refused: the grid is too large", None)


def _validate(estimator, name: str) -> tuple[float, np.ndarray]:
    """The mean accuracy, and the number of rules in each fold's model, where there is one."""

    def measure(fitted, X, y) -> dict[str, float]:
        rules = len(fitted.model_) - len(fitted.classes_) if isinstance(fitted, RuleClassifier) else 0
        return {"accuracy": fitted.score(X, y), "rules": rules}

    result = cross_validate(estimator, *labelled(name), cv=_FOLDS, scoring=measure, error_score="raise")
    return 100 * float(result["test_accuracy"].mean()), result["test_rules"]


def _our_score(method: str, name: str) -> tuple[float, int]:
    score, rules = _validate(RuleClassifier(method), name)
    return score, int(rules.max())
