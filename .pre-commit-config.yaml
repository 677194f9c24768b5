# The project's own hooks. They use the .venv that `make test` sets up, so they fetch nothing.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: litcheck-lint
        name: litcheck lint
        entry: .venv/bin/litcheck lint --only-tests
        language: system
        files: ^testsuites/
        require_serial: true
      - id: litcheck-check
        name: litcheck update --check
        entry: .venv/bin/litcheck update --check --generated-only --only-tests
        language: system
        files: ^testsuites/
        require_serial: true
      - id: litcheck-run
        name: litcheck run
        entry: .venv/bin/litcheck run --only-tests
        language: system
        files: ^testsuites/
        require_serial: true
