"""The `motion` command: its subcommands, under the headings that its help shows."""

from motion.cli import (
    doctor,
    erase,
    export,
    extract,
    info,
    init,
    pull,
    rehearse,
    sample,
    show,
    study,
    verify,
)
from motion.cli.running import add_command, make_app

DESCRIPTION = """Recognise actions from motion alone, and measure what that motion reveals.

To run a saved model on videos, pipes or cameras, see `motion-predict --help`.
"""
EXAMPLES = [
    "motion study clips.csv out --group person --sensitive person",
    "motion-predict out/model new/ --format csv",
    "motion extract videos/ lab.zarr",
]

FOOTAGE = "Start from footage"
STORES = "Look at a store"
SHARING = "Share and erase"
WORKFLOW = "Prepare a run of the workflow"

app = make_app(DESCRIPTION, EXAMPLES)
add_command(app, study.study, examples=study.EXAMPLES, panel=FOOTAGE)
add_command(app, extract.extract, examples=extract.EXAMPLES, panel=FOOTAGE)
add_command(app, sample.sample, examples=sample.EXAMPLES, panel=FOOTAGE)
add_command(app, info.info, examples=info.EXAMPLES, panel=STORES)
add_command(app, verify.verify, examples=verify.EXAMPLES, panel=STORES)
add_command(app, show.show, examples=show.EXAMPLES, panel=STORES)
add_command(app, pull.pull, examples=pull.EXAMPLES, panel=SHARING)
add_command(app, export.export, examples=export.EXAMPLES, panel=SHARING)
add_command(app, erase.erase, examples=erase.EXAMPLES, panel=SHARING)
add_command(app, init.init, examples=init.EXAMPLES, panel=WORKFLOW)
add_command(app, doctor.doctor, examples=doctor.EXAMPLES, panel=WORKFLOW)
add_command(app, rehearse.rehearse, examples=rehearse.EXAMPLES, panel=WORKFLOW)
