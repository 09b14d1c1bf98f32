"""Items that look like code."""

import csv

AWKWARD_ITEMS = [
    "</script><script>window.ran = 1</script>",
    "<img src=x onerror='window.ran = 1'>",
    '<a href="#">R&amp;D</a> <!--',
    "'); DROP TABLE orders; --",
    '"]; a -> b [label="\\N\\',
    "]]><Item id='9'/>",
    "=SUM(A1:A2)",
    "%{x} {{ 7 * 7 }} $x$",
    "__proto__",
    "NULL",
    "crème, [brûlée] 🍮",
]


def save_awkward_lines(name="awkward.csv", items=AWKWARD_ITEMS):
    """Each item sells with tea, and nothing else does."""
    lines = [(tid, item) for tid, awkward in enumerate(items) for item in (awkward, "tea")]
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("tid", "item"), *lines])
    return name
