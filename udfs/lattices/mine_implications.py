"""implication_basis."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets, largest_element
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.tidying import tidy
from sqlmine.udfs.lattices.context import context_size, lay_context
from sqlmine.udfs.lattices.limits import search_limit, too_large, too_many
from sqlmine.udfs.lattices.premises import Premises
from sqlmine.udfs.lattices.pseudo_intents import Search, find_basis

_REMEDY = "Keep fewer items, use min_max_basis with a min_support, or raise max_results."


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    """One thread does it all, since each implication is tested against those before it."""
    is_present = tidy(baskets)
    message = too_many(request, "implications", _REMEDY)
    results = Results(largest_element(baskets), baskets.total * baskets.scale, request.max_results, message)
    with (
        runner.holding(context_size(baskets, is_present)),
        runner.workspace(results) as work,
        runner.workspace(results) as arena,
    ):
        context = lay_context(baskets, is_present)
        premises = Premises(
            arena=arena,
            pool=np.zeros(2 * context.words, np.int64),
            used=2 * context.words,
            newest_pages=np.zeros(len(context.keys), np.int64),
            pending=np.zeros(context.words, np.int64),
        )
        search = Search(
            work=work,
            context=context,
            premises=premises,
            intents_left=search_limit(request),
            premise=np.zeros(context.words, np.int64),
            keys=np.empty(len(context.keys) + 1, np.int64),
        )
        if not find_basis(search):
            raise MiningError(too_large(request, _REMEDY))
    return results.final()
