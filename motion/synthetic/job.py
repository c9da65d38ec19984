"""The workflow's job that renders a demo dataset."""

from motion.core.clips import Clip
from motion.core.job import Context, run_job
from motion.core.settings import Settings
from motion.synthetic.catalogue import Domain


class RenderSpec(Settings):
    domain: Domain
    clips: list[Clip]


def main(spec: RenderSpec, context: Context) -> None:
    """Write the videos that are not there yet."""
    from motion.core.workers import map_clips
    from motion.synthetic.render import write_video

    tasks = ((clip, spec.domain) for clip in spec.clips)
    for error in map_clips(write_video, tasks, context.threads if context.threads > 1 else 0):
        if error:
            raise error
    print(f"rendered {len(spec.clips):,} clips")
    context.output.touch()


if __name__ == "__main__":
    run_job(RenderSpec, main)
