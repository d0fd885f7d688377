"""`arc-evolve report`: a run as one HTML page."""

from argparse import Namespace

from kernel.commands import common
from kernel.errors import UserError, warn
from kernel.files.output import write_files
from kernel.files.plugins import load_plugins
from kernel.pipeline.folder import REPORT
from kernel.pipeline.stored import journal_of, results_for
from kernel.report.page import Page


def run(arguments: Namespace) -> int:
    journal = journal_of(arguments.run)
    out = arguments.out or journal.with_name(REPORT)
    if out.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"--out {out}: the report's name must end in .html")
    load_plugins(arguments.plugin)
    tasks = common.chosen_tasks(arguments)
    results = results_for(journal, tasks)
    page = Page(f"{journal.resolve().parent.name}: {len(results)} tasks", tasks, results)
    write_files(out.parent, {out.name: page.html()})
    if page.untraced:
        warn(f"{page.untraced} programs are shown without steps: is a --plugin missing, or the run older?")
    print(f"Wrote {out}")
    return int(bool(tasks.problems))
