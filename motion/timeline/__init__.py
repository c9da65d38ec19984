"""Label every moment of a recording. Nothing here needs torch, and all of it runs in flat memory.

From frames to what each person's motion is like, which needs no model:

- `settings.py` says how footage is read for that.
- `frames.py` reduces the frames, with the help of `noise.py`.
- `steps.py` turns those into flow and change, four times a second.
- `regions.py` finds the regions that move in a step, and `tracking.py` tells whose each one is.
- `person.py` follows one of those people, and `features/` describes their motion.
- `crowd.py` stands for the people who cannot be followed apart.
- `recording.py` chains those, and keeps their result for a whole recording.

From there to labels:

- `network.py` scores the classes, and `decoding.py` chooses a likely sequence of them.
- `classifier.py` holds all that was learnt, which `models/timeline/` trains.
- `labelling.py` labels one person's steps, and `following.py` everyone's in a source.
- `alerts.py` tells when a class has begun.

`segments.py` has the records that all of these share. `held_out.py` is the file of a fold's
predictions, `scoring/` compares them with the truth, and `drawing.py` draws both.
"""
