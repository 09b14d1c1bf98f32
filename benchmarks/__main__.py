import pkgutil
import re
from importlib import import_module

import click

from benchmarks import suites
from benchmarks.data import DATA
from benchmarks.report import Report

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option("--only", default="", metavar="REGEX", help="Run only the cases whose names match.")
@click.option("--brief", is_flag=True, help="Skip the one-thread and memory columns.")
def main(names: tuple[str, ...], only: str, brief: bool) -> None:
    """Run these suites, or all. Exits with 1 if a target is missed; a wrong answer is an error."""
    if not DATA.is_dir():
        raise click.ClickException("the public data sets are not in ../shared/data.")
    report = Report(re.compile(only), brief)
    for name in names or SUITES:
        suite = import_module(f"{suites.__name__}.{name}")
        print(f"\n## {name}: {suite.__doc__}")
        suite.run(report)
    raise SystemExit(report.misses > 0)


if __name__ == "__main__":
    main()
