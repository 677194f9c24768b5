# Each hook spreads its own work over the processors, and loads a suite once: hence require_serial.
- id: litcheck-lint
  name: litcheck lint
  description: Find directives that check nothing.
  entry: litcheck lint --only-tests
  language: python
  types: [text]
  require_serial: true
- id: litcheck-check
  name: litcheck update --check
  description: Fail if the checks of a generated test are out of date.
  entry: litcheck update --check --generated-only --only-tests
  language: python
  types: [text]
  require_serial: true
- id: litcheck-update
  name: litcheck update
  description: Regenerate the checks of generated tests.
  entry: litcheck update --generated-only --only-tests
  language: python
  types: [text]
  require_serial: true
- id: litcheck-run
  name: litcheck run
  description: Run the tests among the files.
  entry: litcheck run --only-tests
  language: python
  types: [text]
  require_serial: true
