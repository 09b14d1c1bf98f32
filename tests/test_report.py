"""Opens the report's pages in Chromium."""

import shutil
from pathlib import Path

import pytest

from tests.awkward import AWKWARD_ITEMS, save_awkward_lines
from tests.cli_helpers import fail, folder, rows, succeed  # noqa: F401

MANY_RULES = """
    SELECT [repeat('x', {width}) || i] AS antecedent, ['tea'] AS consequent, i / 1e6 AS support, 0.5 AS confidence,
        2 AS lift, -i AS age
    FROM range(1, {count} + 1) AS numbers(i)"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as chromium:
        yield chromium


@pytest.fixture
def show(browser):
    """Opens the page that a command writes. The page must ask for nothing, and complain of nothing."""
    page, trouble = browser.new_page(offline=True), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.endswith("/page.html") or trouble.append(request.url))

    def opened(line, *arguments):
        succeed(line, *arguments, "-o", "page.html")
        page.goto(Path("page.html").resolve().as_uri())
        return settled(page)

    yield opened
    page.close()
    assert trouble == []


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def column(page, name):
    return texts(page, f"td:nth-child({texts(page, 'th').index(name) + 1})")


def traces(page, selector):
    return page.locator(selector).evaluate("chart => chart.data.map(({name, x, y}) => ({name, x, y}))")


def test_rules_can_be_read_sorted_and_searched(show):
    succeed("demo --save orders.csv")
    succeed("association-rules orders.csv -o rules.csv")
    mined = rows("association-rules orders.csv")
    page = show("report rules.csv")
    assert texts(page, "#summary") == ["Shows 1,000 of 1,000 rules."]
    assert "If tomato sauce, then pastaHolds in 74% of 415 cases, 6.73 times as often as usual." in column(page, "rule")
    (points,) = traces(page, "#scatter")
    assert sorted(points["y"]) == pytest.approx(sorted(rule["confidence"] for rule in mined))

    page.click("#next")
    assert texts(page, "#position") == ["26 to 50 of 1,000 rules"]
    counts = sorted(str(rule["count"]).rjust(9) for rule in mined)
    for expected in (counts[::-1], counts):
        page.get_by_role("button", name="count").click()
        assert column(settled(page), "count") == [count.strip() for count in expected[:25]]

    page.fill("#search", 'GIN "tonic"')
    found = sum({"gin", "tonic"} <= {*rule["antecedent"], *rule["consequent"]} for rule in mined)
    assert f"of {found} rules found among the 1,000" in settled(page).inner_text("#position")
    assert {"gin", "tonic"} <= {*texts(page, "#graph .annotation")}
    page.locator("#graph .annotation", has_text="tonic").click(force=True)
    page.wait_for_selector("#search:not(:placeholder-shown)")
    assert page.input_value("#search") == "tonic"


@pytest.mark.parametrize("saved", ["rules.csv", "rules.json"])
def test_items_stay_text(show, saved):
    succeed("association-rules --min-count 1 -o", saved, save_awkward_lines())
    page = show("report", saved, "--title", AWKWARD_ITEMS[0])
    assert {*texts(page, ".item")} == {*AWKWARD_ITEMS, "tea"}
    assert page.title() == page.inner_text("h1") == AWKWARD_ITEMS[0]
    labels = {label.replace(" ", "") for label in texts(page, "#graph .annotation")}
    assert {item.replace(" ", "") for item in AWKWARD_ITEMS[2:]} <= labels
    assert page.evaluate("window.ran") is None
    assert page.locator("main img, main a[href='#'], main script").count() == 0


def test_rules_of_other_shapes(show):
    page = show(
        "report",
        """FROM (VALUES ([], [9007199254740993], 'positive', 'inf'::DOUBLE), ([1, 2], [3], 'negative', NULL))
        AS rules(antecedent, consequent, sign, conviction)""",
    )
    assert column(page, "rule") == ["In general, 9007199254740993", "If 1 and 2, then not 3"]
    assert column(page, "conviction") == ["∞", ""]
    assert texts(page, "h2") == ["The strongest rules"]
    page = show("association-rules lines.csv --min-count 9")
    assert texts(page, "#summary") == ["Shows 0 of 0 rules."]


def test_a_long_result_is_cut_and_says_so(show):
    query = MANY_RULES.format(width=1, count=3000)
    page = show("report --max-rows 10 --rank-by AGE --where 'age < -5'", query)
    assert page.inner_text("#summary").startswith("Shows 10 of 2,995 rules: the highest by age.")
    assert column(page, "age") == [str(-age) for age in range(6, 16)]


def test_long_items_do_not_swell_the_page():
    notes = succeed("report -o page.html", MANY_RULES.format(width=2000, count=5000)).stderr
    assert " of 5,000 rows" in notes
    assert Path("page.html").stat().st_size < 10_000_000


def test_each_group_is_shown(show):
    Path("shops.csv").write_text("shop,tid,item\nbig,1,a\nbig,2,a\nbig,1,b\nbig,2,b\n,3,c\nsmall,4,d\n")
    succeed("frequent-itemsets shops.csv --group-col shop -o sets.parquet")
    page = show("report sets.parquet --max-rows 3")
    assert sorted(column(page, "shop")) == ["", "big", "small"]
    page.select_option("#group", label="small")
    assert column(settled(page), "items") == ["d"]


def test_itemsets_have_bars(show):
    page = show("frequent-itemsets lines.csv")
    assert column(page, "items") == ["tea", "jam", "jam tea"]
    shares = page.locator(".bar").evaluate_all("bars => bars.map(bar => bar.style.getPropertyValue('--share'))")
    assert shares == ["1", "0.5", "0.5"]


def test_the_diagram_has_the_lattices_edges(show):
    Path("pets.csv").write_text("tid,item\ncat,fur\ncat,pet\nfox,fur\nfox,wild\ncod,wild\nhen,pet\nhen,egg\ncod,egg\n")
    succeed("concept-lattice pets.csv --with-extent -o lattice.csv")
    concepts = rows("concept-lattice pets.csv")
    page = show("report lattice.csv")
    edges, dots = traces(page, "#hasse")
    hovers = page.locator("#hasse").evaluate("chart => chart.data[1].hovertext")
    ids = [int(hover.split("Concept ")[1].split(",")[0]) for hover in hovers]
    at = dict(zip(zip(dots["x"], dots["y"], strict=True), ids, strict=True))
    ends = [at[place] for place in zip(edges["x"], edges["y"], strict=True) if place[0] is not None]
    drawn = sorted(zip(ends[::2], ends[1::2], strict=True))
    assert drawn == sorted((parent, concept["concept_id"]) for concept in concepts for parent in concept["parents"])
    assert sorted(texts(page, "#hasse .annotation")) == ["cat", "cod", "egg", "fox", "fur", "hen", "pet", "wild"]


def test_a_graded_lattice_needs_no_parents(show):
    Path("graded.csv").write_text("tid,item,degree\n1,a,0.5\n2,a,1\n")
    succeed("graded-concepts graded.csv -o lattice.csv")
    page = show("report lattice.csv")
    assert column(page, "intent") == texts(page, "#hasse .annotation") == ["a (0.5)", "a"]
    assert len(traces(page, "#hasse")[0]["x"]) == 3  # One edge, and the gap after it.


def test_a_model_is_ranked_by_weight(show):
    Path("cases.csv").write_text("size,kind\n" + "".join(f"{size},{'ab'[size > 20]}\n" for size in range(50)))
    succeed("train-classifier cases.csv --target kind --max-rules 4 -o model.parquet")
    rules = rows("sql", "FROM 'model.parquet' ORDER BY weight DESC, support DESC")
    page = show("report model.parquet")
    assert column(page, "description") == [rule["description"] for rule in rules]
    assert page.locator(".bar.negative").count() == sum(rule["weight"] < 0 for rule in rules) > 0


def test_terms_are_curves(show):
    Path("terms.csv").write_text("Attribute,Label,A,B,C,D\nage,<b>young,,,20,40\nage,old,20,40,,\nsex,f,,,,\n")
    page = show("report terms.csv")
    assert texts(page, "h2") == ["age"]
    assert texts(page, ".legendtext") == ["<b>young", "old"]
    young, old = traces(page, ".chart")
    assert (young["x"], young["y"]) == ([16, 20, 40, 44], [1, 1, 0, 0])
    assert (old["x"], old["y"]) == ([16, 20, 40, 44], [0, 0, 1, 1])
    assert len(column(page, "label")) == 3


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("lines.csv -o page.html", "the columns here are tid, item"),
        ("lines.csv -o page.csv", "End it in .html"),
        ("'SELECT [1] AS items, 2 AS count' --rank-by lift -o page.html", "Give one of: count."),
        ("\"SELECT 'tea' AS items\" -o page.html", "does not hold what its name says"),
    ],
)
def test_bad_input(arguments, words):
    assert words in fail(f"report {arguments}")
    assert not list(Path().glob("page.*"))
