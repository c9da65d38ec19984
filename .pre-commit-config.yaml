# The linters of .ci/run. They run in the project's own environment, at its pinned versions.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff check
        entry: envs/run ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: envs/run ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: envs/run mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: import-linter
        name: import-linter
        entry: envs/run lint-imports
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
      - id: snakefmt
        name: snakefmt
        entry: envs/run snakefmt
        language: system
        files: (^|/)Snakefile$|\.smk$
