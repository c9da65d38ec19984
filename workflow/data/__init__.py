"""What there is to learn from: stores, texts and features.

Nothing here computes them. These modules add jobs to the plan, and return the files that those
jobs will write, for other specs to name. They know nothing of learners or of tasks.

- `planner.py` has the `Planner`, through which a learner reaches the config, the graph and data.
- `errors.py` has `UnavailableError`, for a figure that this data cannot give.
- `stores.py` plans the stores' streams, from the jobs of `extraction.py` and the side tables of
  `side_tables.py`.
- `footage.py` chooses the frame rate that a study's streams record.
- `recordings.py` plans the motion of whole recordings, for timelines.
- `texts.py` plans text banks, and the descriptions of classes.
- `encoders.py` plans frozen encoders: their published weights, and their tuning.
- `features.py` plans features, which `feature_jobs.py` shares out among jobs.
"""
