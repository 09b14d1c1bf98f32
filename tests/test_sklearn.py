import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sqlmine.catalogue.classifier import TRAIN_CLASSIFIER
from sqlmine.sklearn import RuleClassifier
from tests.classifier_helpers import predicted, random_rows, train


@pytest.fixture
def frame():
    return pd.DataFrame(random_rows(2, 300)).dropna(subset="class")


def test_it_takes_every_parameter_of_train_classifier():
    assert RuleClassifier().get_params() == {p.name: p.default for p in TRAIN_CLASSIFIER.parameters if not p.required}


@pytest.mark.parametrize("method", ["boosted", "two_stage"])
def test_a_frame_with_text_and_nulls_gives_what_sql_gives(con, frame, method):
    con.register("t", frame)
    train(con, method=method)
    features = frame.drop(columns="class").astype({"size": "category"})
    fitted = pickle.loads(pickle.dumps(RuleClassifier(method).fit(features, frame["class"])))
    assert fitted.predict(features).tolist() == predicted(con, "FROM t")
    assert fitted.classes_.tolist() == ["a", "b", "c", "d"]
    assert fitted.predict_proba(features).sum(axis=1) == pytest.approx(np.ones(len(frame)))
    assert fitted.fired_rules(features) == [
        ids for (ids,) in con.sql("SELECT rule_ids FROM classify('t', 'm')").fetchall()
    ]


def test_probabilities_are_in_the_order_of_the_classes():
    X, y = load_iris(return_X_y=True)
    fitted = RuleClassifier().fit(X, 10 - 4 * y)
    assert fitted.classes_.tolist() == [2, 6, 10]
    assert (fitted.classes_[fitted.predict_proba(X).argmax(axis=1)] == fitted.predict(X)).all()


def test_pipelines_and_searches(frame):
    pipeline = make_pipeline(StandardScaler(), RuleClassifier())
    assert cross_val_score(pipeline, *load_iris(return_X_y=True), cv=3, error_score="raise").mean() > 0.9
    search = GridSearchCV(RuleClassifier(), {"max_rules": np.array([1, 20])}, cv=2, scoring="neg_log_loss")
    assert search.fit(frame.drop(columns="class"), frame["class"]).best_params_ == {"max_rules": 20}


def test_terms_are_a_frame(frame):
    terms = pd.DataFrame([{"attribute": "age", "label": "senior", "a": 30, "b": 31, "c": None, "d": None}])
    fitted = RuleClassifier(terms=terms).fit(frame[["age"]], frame["class"])
    assert "age is senior (>= 31, fading to 30)" in fitted.model_["description"][0].as_py()


def test_mistakes_raise_what_scikit_learn_expects(frame):
    with pytest.raises(NotFittedError):
        RuleClassifier().predict(frame)
    with pytest.raises(ValueError, match="one class only"):
        RuleClassifier().fit(frame, np.zeros(len(frame)))
    with pytest.raises(ValueError, match="score"):
        RuleClassifier().fit(frame[["age", "score"]], frame["class"]).predict(frame[["age"]])
