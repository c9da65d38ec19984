"""The workflow's job that renders a demo dataset."""

from motion.core.clips import Clip
from motion.core.job import Context, run_job
from motion.core.settings import Settings
from motion.synthetic.clips import Domain


class RenderSpec(Settings):
    """The clips to render, as `list_clips` gives them, and the domain to film them in."""

    domain: Domain
    clips: list[Clip]


def main(spec: RenderSpec, context: Context) -> None:
    """Write the videos that are not there yet."""
    # The planner imports this module for its spec, and should not load the video libraries.
    from motion.core.workers import map_clips
    from motion.synthetic.render import write_video

    tasks = ((clip, spec.domain) for clip in spec.clips)
    n_workers = context.threads if context.threads > 1 else 0  # with 0, this process renders
    for error in map_clips(write_video, tasks, n_workers):
        if error:
            raise error
    print(f"rendered {len(spec.clips):,} clips")
    context.output.touch()


if __name__ == "__main__":
    run_job(RenderSpec, main)
