"""What the search does at a node when it looks for rules: the node is an antecedent, each live item a consequent."""

from sqlmine.udfs.core.workspace import new_int64s
from sqlmine.udfs.itemsets.conditions import (
    BY_COUNT,
    BY_LEVERAGE,
    hopeful_count,
    is_confident,
    may_lead_to_rule,
    offer_rule,
    score,
)
from sqlmine.udfs.itemsets.nodes import Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel


@inlined
def _report(search: Search, node: Node) -> None:
    conditions, consequent = search.conditions, new_int64s(search.work, 1)
    for entry in node.live:
        hopeful = hopeful_count(conditions, entry.frequency, node.count)
        if conditions.may_follow[entry.item] and is_confident(conditions, hopeful, node.count):
            consequent[0] = entry.item
            consequent_count = conditions.counts[entry.item]
            offer_rule(search.work, conditions, node.members, consequent, entry.frequency, node.count, consequent_count)


@inlined
def _is_spent(search: Search, node: Node, entry: Entry) -> bool:
    """An item in every row improves no antecedent, and no longer antecedent improves on it."""
    return search.conditions.is_draft and entry.frequency == node.count


@inlined
def _may_still_follow(search: Search, node: Node, entry: Entry) -> bool:
    conditions = search.conditions
    if not conditions.may_follow[entry.item] or _is_spent(search, node, entry):
        return False
    return may_lead_to_rule(
        search.work, conditions, entry.frequency, conditions.counts[entry.item], len(node.members) + 2
    )


@inlined
def _least_useful_count(search: Search, node: Node) -> float:
    """No rule below the node is wanted with a lower count than this."""
    conditions, steepest = search.conditions, 0.0
    for entry in node.live:
        if _may_still_follow(search, node, entry):
            if not search.work.is_ranked or conditions.rank_by not in (BY_LEVERAGE, BY_COUNT):
                return 0.0
            # At full confidence, these two scores are proportional to the count.
            steepest = max(steepest, score(conditions, 1, 1, conditions.counts[entry.item]), 1e-9)
    return search.work.bar_score / steepest * 0.999999 if steepest else node.count + 1.0


@kernel
def visit(search: Search, node: Node) -> bool:
    """Reports the node's rules, drops the items that no longer matter, and says whether to go deeper."""
    if len(node.members):
        _report(search, node)
    if len(node.members) + 2 > search.max_length:
        return False
    least, live = _least_useful_count(search, node), node.live
    kept = candidates = 0
    for i in range(len(live)):
        entry = live[i]
        may_precede = i < node.candidates and search.conditions.may_precede[entry.item] != 0
        if (may_precede and entry.frequency >= least and not _is_spent(search, node, entry)) or _may_still_follow(
            search, node, entry
        ):
            live[kept] = entry
            kept += 1
            candidates += i < node.candidates
    node.live, node.candidates = live[:kept], candidates
    return kept > 1


@kernel
def _may_rank(search: Search, parent: Node, branch: int) -> bool:
    """Whether a rule below this branch can reach the bar. An item in nearly every row changes a rule but little."""
    conditions, most = search.conditions, parent.live[branch].frequency
    # The items still to come are commoner than this one, so each takes away no more rows than it does.
    additions = min(search.max_length - len(parent.members) - 1, branch + 1)
    least = parent.count - additions * (parent.count - most)
    for place in range(len(parent.live)):
        entry = parent.live[place]
        if place != branch and conditions.may_follow[entry.item]:
            count = min(entry.frequency, most)
            antecedent_count = max(count, least)
            hopeful = hopeful_count(conditions, count, antecedent_count)
            if score(conditions, hopeful, antecedent_count, conditions.counts[entry.item]) >= search.work.bar_score:
                return True
    return False


@inlined
def is_worth_branching(search: Search, parent: Node, branch: int) -> bool:
    if not search.conditions.may_precede[parent.live[branch].item]:
        return False
    is_costly = parent.live[branch].frequency > len(parent.live)
    return not (search.work.is_ranked and is_costly) or _may_rank(search, parent, branch)
