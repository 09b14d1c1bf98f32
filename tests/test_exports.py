"""PMML and DOT, read back by JPMML, expat and Graphviz."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.awkward import AWKWARD_ITEMS, save_awkward_lines
from tests.cli_helpers import fail, folder, rows, succeed  # noqa: F401

NEGATIVE_RULE = """SELECT ['a'] AS antecedent, ['b'] AS consequent, 0.5 AS support, 1 AS confidence, 2 AS lift,
    1 AS count, 1 AS antecedent_count, 1 AS consequent_count, 2 AS total, 'negative' AS sign"""
SHOPS = "shop,tid,item\nnorth,1,a\nnorth,1,b\nsouth,2,a\nsouth,2,c\n"
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def pmml(line, *arguments):
    """The model's element, and the items of each itemset by its id."""
    model = ElementTree.fromstring(succeed(line, *arguments, "--format", "pmml").stdout).find("{*}AssociationModel")
    items = {item.get("id"): item.get("value") for item in model.findall("{*}Item")}
    sets = {found.get("id"): [items[ref.get("itemRef")] for ref in found] for found in model.findall("{*}Itemset")}
    sizes = [len(items), len(sets), len(model.findall("{*}AssociationRule"))]
    assert [int(model.get(f"numberOf{part}")) for part in ("Items", "Itemsets", "Rules")] == sizes
    return model, sets


def drawing(line, *arguments):
    """The lines that Graphviz draws in each node or cluster, and its edges between them."""
    source = succeed(line, *arguments, "--format", "dot").stdout
    drawn = subprocess.run(["dot", "-Tjson"], input=source, capture_output=True, encoding="utf-8", check=True)
    graph = json.loads(drawn.stdout)
    labels = [tuple(step["text"] for step in node["_ldraw_"] if step["op"] == "T") for node in graph.get("objects", ())]
    return labels, [(labels[edge["tail"]], labels[edge["head"]], edge.get("label")) for edge in graph.get("edges", ())]


def test_pmml_holds_every_rule():
    succeed("demo --save orders.csv")
    command = "association-rules orders.csv --min-support 0.02 --max-consequent-length 2"
    model, sets = pmml(command)
    assert model.get("numberOfTransactions") == "5000"
    assert [
        (
            sets[rule.get("antecedent")],
            sets[rule.get("consequent")],
            float(rule.get("support")),
            float(rule.get("lift")),
        )
        for rule in model.findall("{*}AssociationRule")
    ] == [(rule["antecedent"], rule["consequent"], rule["support"], rule["lift"]) for rule in rows(command)]


@pytest.fixture
def jpmml():
    if not shutil.which("java"):
        pytest.skip("JPMML needs Java")
    yield pytest.importorskip("jpmml_evaluator")
    from jpmml_evaluator.py4j import Py4JBackend

    if gateway := Py4JBackend.gateway:  # Java would outlive the tests.
        Py4JBackend.destroyGateway()
        gateway.java_process.kill()
        gateway.java_process.wait()


def test_jpmml_recommends_from_the_pmml(jpmml):
    succeed("demo --save orders.csv")
    command = "association-rules orders.csv --min-support 0.02 --rank-by confidence"
    succeed(command, "-o", "rules.pmml")
    rules, model = rows(command), jpmml.make_evaluator("rules.pmml", backend="py4j")
    for basket in ({"gin"}, {"scones", "jam"}, {"pasta", "milk"}):
        best = next(rule for rule in rules if {*rule["antecedent"]} <= basket and rule["consequent"][0] not in basket)
        # The Python wrapper passes no lists, so this calls the Java evaluator.
        arguments, items = (model.backend.newObject(f"java.util.{name}") for name in ("HashMap", "ArrayList"))
        for item in basket:
            items.append(item)
        arguments.update(transaction="1", item=items)
        scores = model.javaEvaluator.evaluate(arguments)
        assert ([*scores["recommendation"]], scores["confidence"]) == (best["consequent"], best["confidence"])


def test_pmml_of_itemsets_and_of_nothing():
    model, sets = pmml("frequent-itemsets lines.csv")
    supports = {tuple(sets[found.get("id")]): float(found.get("support")) for found in model.findall("{*}Itemset")}
    assert supports == {("tea",): 1, ("jam",): 0.5, ("jam", "tea"): 0.5}
    assert pmml("association-rules lines.csv --min-count 9")[1] == {}


def test_pmml_items_stay_text():
    succeed("association-rules --min-count 1 -o rules.csv", save_awkward_lines())
    _, sets = pmml("sql \"FROM 'rules.csv'\"")
    assert sorted(sets.values()) == sorted([item] for item in [*AWKWARD_ITEMS, "tea"])
    _, sets = pmml("frequent-itemsets", "SELECT 1 AS tid, e'a\\tb\\nc' AS item")
    assert sets == {"1": ["a\tb\nc"]}


@needs_graphviz
def test_dot_items_stay_text():
    labels, edges = drawing("association-rules --min-count 1", save_awkward_lines())
    rule = ("confidence 1", "lift 1", "count 1")
    assert sorted(labels) == sorted([(item,) for item in [*AWKWARD_ITEMS, "tea"]] + [rule] * len(AWKWARD_ITEMS))
    expected = [pair for item in AWKWARD_ITEMS for pair in (((item,), rule), (rule, ("tea",)))]
    assert sorted(edge[:2] for edge in edges) == sorted(expected)


@needs_graphviz
def test_dot_of_negative_grouped_and_no_rules():
    assert drawing("sql", NEGATIVE_RULE)[1][1][1:] == (("b",), "not")
    Path("shops.csv").write_text(SHOPS)
    labels, _ = drawing("association-rules shops.csv --group-col shop --min-count 1")
    assert labels[:2] == [("shop = north",), ("shop = south",)]
    assert labels.count(("a",)) == 2
    assert drawing("association-rules lines.csv --min-count 9") == ([], [])


@needs_graphviz
def test_dot_of_a_lattice():
    Path("pets.csv").write_text('tid,item\n1,"""fur\\"\n1,pet\n2,"""fur\\"\n3,pet\n4,pet\n')
    top, fur, pet, both = ("4",), ('"fur\\', "2"), ("pet", "3"), ("1",)
    _, edges = drawing("concept-lattice pets.csv")
    assert {edge[:2] for edge in edges} == {(top, fur), (top, pet), (fur, both), (pet, both)}


@needs_graphviz
def test_dot_of_a_graded_lattice():
    Path("graded.csv").write_text("tid,item,degree\n1,a,0.5\n2,a,1\n")
    succeed("graded-concepts graded.csv --with-parents -o lattice.csv")
    assert drawing("sql \"FROM 'lattice.csv'\"")[1] == [(("a (0.5)", "2"), ("a", "1.5"), None)]
    assert "--with-parents" in fail("graded-concepts graded.csv -o out.dot")


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["sql", NEGATIVE_RULE, "-o", "out.pmml"], "PMML has no negative rules"),
        (["association-rules", "shops.csv", "--group-col", "shop", "--min-count", "1", "-o", "out.pmml"], "--where"),
        (["frequent-itemsets", "SELECT 1 AS tid, chr(7) AS item", "-o", "out.pmml"], r"the item '\x07'"),
        (["implication-basis", "lines.csv", "-o", "out.pmml"], "needs the columns support, confidence"),
        (["frequent-itemsets", "lines.csv", "-o", "out.dot"], "the columns here are items, count, support"),
    ],
)
def test_what_a_format_cannot_hold(arguments, words):
    Path("shops.csv").write_text(SHOPS)
    assert words in fail("", *arguments)
    assert not list(Path().glob("out.*"))
