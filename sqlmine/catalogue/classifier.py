"""Classifiers whose model is a table of rules."""

from dataclasses import replace

from sqlmine.catalogue.common import FRACTION, POSITIVE_WHOLE
from sqlmine.catalogue.fuzzy import CATEGORY_COLS, EXCLUDE_COLS, LABELS, TERMS
from sqlmine.declaration import Choice, ColumnName, Function, Number, Parameter, Relation

FORMAT_VERSION = 1

_SOURCE = Parameter("src", Relation(), "The table: one row for each case.", required=True)
_TARGET = Parameter(
    "target", ColumnName(), "The column that holds the class. Rows where it is NULL are left out.", required=True
)
_MODEL = Parameter("model", Relation(), "A result of train_classifier, as a table or a Parquet file.", required=True)
_EXAMPLE = (
    "WITH baskets AS (\n"
    "    SELECT count(*) AS lines, bool_or(item = 'jam') AS jam, bool_or(item = 'scones') AS scones\n"
    "    FROM orders GROUP BY tid\n"
    ")"
)
_EXAMPLE_MODEL = _EXAMPLE + ", rules AS (FROM train_classifier('baskets', 'scones'))\n"

TRAIN_CLASSIFIER = Function(
    name="train_classifier",
    summary="Learn a short table of rules that predict a column from the others.",
    details="The result is the whole model: store it as a table or as Parquet, and give it to classify. "
    "Numeric columns get fuzzy conditions, and the others crisp ones.",
    template="classifier/train.sql",
    parameters=(
        _SOURCE,
        _TARGET,
        Parameter(
            "method",
            Choice(("boosted", "two_stage")),
            "boosted adds up the votes of a few weighted rules. two_stage lets one rule decide: a crisp one if it can, "
            "else a cell of a fuzzy grid.",
            "boosted",
        ),
        replace(TERMS, help="A table of attribute, label, a, b, c, d. The columns in it are tested by these terms."),
        EXCLUDE_COLS,
        CATEGORY_COLS,
        Parameter("max_rules", Number(1, 1000, whole=True), "boosted: the most rules.", 30),
        Parameter("max_length", POSITIVE_WHOLE, "boosted: the most conditions in a rule.", 3),
        Parameter(
            "sample_rows",
            Number(100, whole=True),
            "boosted: search this many rows for conditions; NULL for all. Weights and measures come from all rows.",
            20_000,
        ),
        Parameter("min_support", FRACTION, "two_stage: the least share of all rows for a crisp itemset.", 0.004),
        Parameter("min_confidence", FRACTION, "two_stage: the least confidence of a crisp rule.", 0.6),
        replace(
            LABELS,
            help="two_stage: the grid's terms, spread evenly over each numeric column.",
            default=("small", "medium", "medium large", "large"),
        ),
        Parameter(
            "max_cells",
            POSITIVE_WHOLE,
            "two_stage: stop with an error if the rows fall in more grid cells than this, counting repeats.",
            50_000_000,
        ),
    ),
    columns={
        "rule_id": "The rule's number, from 1.",
        "stage": "boosted; or pure, crisp or fuzzy; or default, for the row that holds a class's prior.",
        "description": "The rule in words.",
        "class": "The class that it is for, in the target's type.",
        "weight": "A boosted rule's vote, a fuzzy rule's certainty grade, a crisp rule's confidence, "
        "or the logarithm of a prior.",
        "support": "The degrees of the rows of its class, summed, over the number of training rows.",
        "confidence": "Its class's share of the degrees of all the rows that it covers.",
        "conditions": "A list of attribute, label, categories, a, b, c, d: a set of values, or a trapezoid.",
        "format_version": f"{FORMAT_VERSION}.",
        "shares": "For two_stage, every class's share of what the rule covers, in the order of the default rows.",
    },
    example=_EXAMPLE + "\nFROM train_classifier('baskets', 'scones')",
    variant={"format_version": FORMAT_VERSION},
    keeps_types=True,
    listed_by=("rule_id",),
)

CLASSIFY = Function(
    name="classify",
    summary="Predict each row's class with a model, and list the rules behind it.",
    details="It gives the source's columns and four more. A NULL or unseen value fires no rule that tests it. "
    "Where no rule fires, the commonest class of the training rows wins.",
    template="classifier/classify.sql",
    parameters=(_SOURCE, _MODEL),
    columns={
        "predicted": "The class, in the target's type.",
        "probability": "Its probability.",
        "probabilities": "A map from every class to its probability.",
        "rule_ids": "The rules that fired, strongest first.",
    },
    example=_EXAMPLE_MODEL + "FROM classify('baskets', 'rules')",
    variant={"format_version": FORMAT_VERSION},
)

CLASSIFICATION_REPORT = Function(
    name="classification_report",
    summary="Measure a model on rows whose class is known.",
    details="There is a row for each class that occurs or is predicted, and a last row whose recall is the accuracy.",
    template="classifier/report.sql",
    parameters=(_SOURCE, _MODEL, _TARGET),
    columns={
        "class": "The class, or NULL in the last row.",
        "precision": "The share of the rows predicted as this class that have it.",
        "recall": "The share of the rows of this class that are predicted as it.",
        "f1": "The harmonic mean of the two.",
        "count": "The rows of this class.",
    },
    example=_EXAMPLE_MODEL + "FROM classification_report('baskets', 'rules', 'scones')",
    variant={"format_version": FORMAT_VERSION},
)

FUNCTIONS = (TRAIN_CLASSIFIER, CLASSIFY, CLASSIFICATION_REPORT)
