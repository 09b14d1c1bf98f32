"""Writes drafted concepts again, with their extents or parents."""

from functools import partial

from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.rows import put_element, put_keys, put_list, put_number, start_row
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import number_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.graded.context import Context, find_extent, new_levels, present_objects
from sqlmine.udfs.graded.drafts import COUNT, ID, ROWS_PER_BRANCH, Drafts, branches_of, read_intent
from sqlmine.udfs.graded.linking import find_parents
from sqlmine.udfs.graded.report import intent_length, put_intent
from sqlmine.udfs.native.compiler import entry_point, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct


class _Finishing(Struct):
    context: Context
    drafts: Drafts
    with_extent: bool
    # Empty unless parents are wanted.
    parent_starts: Int64s
    parents: Int64s


@kernel
def _write_row(job: _Finishing, work: Workspace, row: int) -> None:
    context, table = job.context, job.drafts.table
    intent, extent = new_int64s(work, context.attributes), new_levels(work, len(context.everyone) * job.with_extent)
    read_intent(job.drafts, row, intent)
    if job.with_extent:
        find_extent(context, intent, extent)
    objects, length = present_objects(work, extent), intent_length(intent)
    parents = (
        job.parents[job.parent_starts[row] : job.parent_starts[row + 1]] if len(job.parent_starts) else job.parents
    )
    spend(work, len(intent) * (1 + (len(extent) >> 4)) + len(objects))

    start_row(work, 2 * (length + 1) + 2 * (len(objects) + 1) + len(parents) + 1, 2)
    put_intent(context.labels, work, intent, length)
    put_keys(work, objects, context.tid_keys)
    put_element(work, len(objects))
    for place in objects:
        put_element(work, context.degrees[extent[place]])
    put_list(work, parents)
    put_number(work, number_at(table, ID, row))
    put_number(work, number_at(table, COUNT, row))


@entry_point
def _write_branches(job: _Finishing, work: Workspace, first: int, step: int) -> None:
    rows, used = job.drafts.table.rows, work.scratch_used
    for start in range(first * ROWS_PER_BRANCH, rows, step * ROWS_PER_BRANCH):
        for row in range(start, min(start + ROWS_PER_BRANCH, rows)):
            _write_row(job, work, row)
            work.scratch_used = used


def finish(context: Context, drafts: Drafts, runner: Runner, results: Results, request: Request) -> None:
    job = _Finishing(context=context, drafts=drafts, with_extent=request.flag("with_extent"))
    size = 0
    if request.flag("with_parents"):
        job.parent_starts, job.parents = find_parents(context, drafts, runner)
        size = job.parent_starts.nbytes + job.parents.nbytes
    with runner.holding(size):
        runner.run(results, branches_of(drafts), lambda work: partial(_write_branches, job, work))
