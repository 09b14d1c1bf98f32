"""graded_concepts."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets, largest_element
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.graded import GRADED_INTENTS
from sqlmine.udfs.graded.context import Context
from sqlmine.udfs.graded.drafts import draft_labels, read_drafts
from sqlmine.udfs.graded.finishing import finish
from sqlmine.udfs.graded.inclose import run_inclose
from sqlmine.udfs.graded.layout import Source
from sqlmine.udfs.graded.report import number_concepts
from sqlmine.udfs.graded.search import find_concepts


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    source = Source(request, baskets)
    baskets.count_scale = source.scale
    with runner.holding(source.context_size):
        context = source.context()
        _refuse_explosion(request, source, context, runner)
        largest = max(largest_element(baskets), source.scale)
        if not request.has("with_extent"):
            return _search(request, context, runner, largest).final()

        labels, context.labels = context.labels, draft_labels(context)
        drafted = _search(request, context, runner, largest)
        context.labels = labels
        with runner.holding(drafted.unpacked_size(GRADED_INTENTS)):
            if request.flag("with_extent"):
                largest = max(largest, baskets.total, int(np.abs(np.asarray(baskets.tid_keys, float)).max()))
            results = _new_results(request, context, max(largest, drafted.rows * request.flag("with_parents")))
            if drafted.rows:
                finish(context, read_drafts(drafted.written()), runner, results, request)
        return results.final()


def _search(request: Request, context: Context, runner: Runner, largest: int) -> Results:
    results = _new_results(request, context, largest)
    if request["algorithm"] == "auto":
        branch_sizes = find_concepts(context, runner, results)
    else:
        branch_sizes = np.array([run_inclose(context, runner, results, request["algorithm"]).found])
    number_concepts(runner, results, branch_sizes)
    return results


def _refuse_explosion(request: Request, source: Source, context: Context, runner: Runner) -> None:
    """Counts the concepts of a few objects first, which are far quicker to find."""
    if (context.top + 1) ** min(context.attributes, 64) <= request.max_results:
        return
    for sample in source.samples(context):
        find_concepts(sample, runner, _new_results(request, context, 0), only_counts=True)
    if request["algorithm"] != "auto":
        find_concepts(context, runner, _new_results(request, context, 0), only_counts=True)


def _new_results(request: Request, context: Context, largest: int) -> Results:
    largest_count = len(context.tid_keys) * int(context.degrees[context.top])
    return Results(largest, max(largest_count, request.max_results), request.max_results, request.too_many("concepts"))
