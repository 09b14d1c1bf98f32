"""The UDF behind train_classifier: it checks the table, and for the boosted method finds the rules."""

import json
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.udfs.classifier.boost import Booster
from sqlmine.udfs.classifier.degrees import Condition
from sqlmine.udfs.classifier.sample import draw_sample
from sqlmine.udfs.classifier.search import Search
from sqlmine.udfs.classifier.shapes import given_shapes, suggested_shapes
from sqlmine.udfs.classifier.table import Column, NumbersAsText, Table, read_classes, read_numbers, read_texts
from sqlmine.udfs.classifier.votes import Votes
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.interrupt import catching_interrupts
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.workspace import Workspace

_BLOCK_ROWS = 1 << 14
_WEIGHT_DIGITS = 4
_DEGREE_UNITS = 1e9


def train(requests: pa.ChunkedArray, *columns: pa.ChunkedArray) -> pa.Array:
    """For each row, JSON with `classes` and `rules`, or with an `error` or a `misread` column for SQL to raise."""
    return pa.array([json.dumps(_train_row(*row)) for row in zip(requests, *columns, strict=True)], pa.string())


def _train_row(text: pa.Scalar, targets: pa.Scalar, numbers: pa.Scalar, texts: pa.Scalar) -> dict[str, Any]:
    if not targets.values:
        return {}
    try:
        request = Request(json.loads(text.as_py()))
        table = _read_table(request, targets.values, numbers.values, texts.values)
        # SQL holds the classes in their own type, so it is told a row of each.
        examples = np.empty(len(table.counts), int)
        examples[table.classes] = np.arange(1, len(table) + 1)
        classes = [{"row": int(row), "count": int(count)} for row, count in zip(examples, table.counts, strict=True)]
        return {"classes": classes, "rules": _boost(request, table) if request["method"] == "boosted" else []}
    except MiningError as error:
        return {"error": str(error)}
    except NumbersAsText as refusal:
        return dict(zip(("misread", "example"), refusal.args, strict=True))


def _read_table(request: Request, targets: pa.Array, numbers: pa.Array, texts: pa.Array) -> Table:
    """Each column comes as numbers or as text. One that comes as neither is not for training."""
    lists = [cells.values for cells in (*numbers, *texts) if cells.is_valid]
    if targets.null_count or any(len(cells) != len(targets) for cells in lists):
        raise MiningError("every column needs one value for each target, and no target may be NULL.")
    classes, counts = read_classes(request["target"], targets)
    columns = [
        read_numbers(column["name"], as_numbers.values, column["is_measure"], bool(_terms_of(request, column["name"])))
        if as_numbers.is_valid
        else read_texts(
            column["name"], as_texts.values, request["written_number"] if column["may_be_numbers"] else None
        )
        for column, as_numbers, as_texts in zip(request["columns"], numbers, texts, strict=True)
        if as_numbers.is_valid or as_texts.is_valid
    ]
    if not columns:
        raise MiningError(f"there is no column to learn target := '{request['target']}' from. Give one or more.")
    return Table(sorted(columns, key=lambda column: column.name), classes, counts)


def _terms_of(request: Request, name: str) -> list[dict[str, Any]]:
    return [term for term in request["terms"] or () if term["attribute"] == name]


def _boost(request: Request, table: Table) -> list[dict[str, Any]]:
    sample, masses = draw_sample(table, request.whole("sample_rows"))
    shapes = {
        position: given_shapes(column.cells, terms)
        if (terms := _terms_of(request, column.name))
        else suggested_shapes(column.cells)
        for position, column in enumerate(sample.columns)
        if column.categories is None
    }
    max_rules = request.whole("max_rules")
    with (
        catching_interrupts(request["connection"]) as interrupted,
        Runner(request, interrupted) as runner,
        runner.holding(len(sample) * (16 * max_rules + 12 * len(sample.columns))),
        runner.workspace(Results(0, 0, 0, "")) as work,
    ):
        booster = Booster(sample, masses, Search(sample, shapes, request.whole("max_length"), work), max_rules, work)
        booster.run()
        measures = _measure(table, booster, len(sample) < len(table), work)
    return [
        {
            "class": rule.class_ + 1,
            "weight": weight,
            "support": hits / _DEGREE_UNITS / len(table),
            "confidence": hits / covered,
            "conditions": [_written(condition, table.columns[condition.column]) for condition in rule.conditions],
        }
        for rule, (weight, covered, hits) in zip(booster.rules, measures, strict=True)
        if weight > 0 and covered > 0
    ]


def _measure(table: Table, booster: Booster, refits: bool, work: Workspace) -> list[tuple[float, int, int]]:
    """Reads every row. Gives each rule's weight, and its summed degrees over all rows and over its own class."""
    rules, weights = booster.rules, booster.weights
    covered, hits = np.zeros((2, len(rules)), np.int64)
    slopes, curvatures = np.zeros(len(rules)), np.zeros((len(rules), len(rules)))
    room = np.empty(len(rules) * min(len(table), _BLOCK_ROWS))
    for first in range(0, len(table), _BLOCK_ROWS):
        block = table.take(slice(first, first + _BLOCK_ROWS))
        degrees = room[: len(rules) * len(block)].reshape(len(rules), len(block))
        for number, rule in enumerate(rules):
            rule.degrees(block, degrees[number])
            # Whole numbers add up the same in any order.
            units = (degrees[number] * _DEGREE_UNITS + 0.5).astype(np.int64)
            covered[number] += units.sum()
            hits[number] += units @ (block.classes == rule.class_)
        if refits:
            slope, curvature = Votes(block, np.ones(len(block)), rules, degrees, weights).by_rule(work)
            slopes += slope
            curvatures += curvature
    if refits:
        weights = weights + booster.step(slopes, curvatures)
    return list(zip(weights.round(_WEIGHT_DIGITS).tolist(), covered.tolist(), hits.tolist(), strict=True))


def _written(condition: Condition, column: Column) -> dict[str, Any]:
    written = {"attribute": column.name, "label": condition.label}
    if column.categories is None:
        return written | {name: x for name, x in zip("abcd", condition.corners, strict=True) if abs(x) < np.inf}
    values = [column.categories[place - 1].as_py() for place in condition.places]
    # SQL writes a number's text, since it must match the text that classify makes of it.
    return written | ({"numbers": list(map(repr, values))} if isinstance(values[0], float) else {"categories": values})
