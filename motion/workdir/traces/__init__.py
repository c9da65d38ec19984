"""Find the files that the workflow has made of erased clips, and remove them.

`erased` gathers what to look for, and `lineage` follows it through the plan to the jobs that were
given it. `search` then asks a module for each kind of file:

- `results` are costly to make again, so one goes only if it holds such a clip.
- `reports` and logs are cheap, so one stays only if the plan shows that it holds none.
- `leftovers` are read by nothing, and all go.
- `models` stay, but lose the names of erased people.

A new rule's files are found once the rule is listed in `motion.core.layout`.
"""
