# The hooks run the tools of the active environment, so that they agree with CI:
#   pip install -e ".[dev]" && pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude --fix
        language: system
        types_or: [python, pyi]
        require_serial: true

      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types_or: [python, pyi]
        require_serial: true

      # These two check the whole package, since a change in one module can break another.
      - id: mypy
        name: mypy
        entry: mypy spacy_discourse benchmarks
        language: system
        files: ^(spacy_discourse|benchmarks)/.*\.py$|^(pyproject\.toml|setup\.cfg)$
        pass_filenames: false

      - id: lint-imports
        name: import-linter
        entry: lint-imports
        language: system
        files: ^spacy_discourse/.*\.py$|^(pyproject\.toml|setup\.cfg)$
        pass_filenames: false

      - id: large-files
        name: no file over 500 kB, except weights
        entry: check-added-large-files --maxkb=500 --enforce-all
        language: system
        exclude: |
          (?x)^(
            pipelines/[^/]+/[^/]+/(model|table(-\d+)?\.npz)
            | spacy_discourse/commonsense/reader/weights\.safetensors
          )$
