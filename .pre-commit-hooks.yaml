# No file names are passed: the settings say which files are LLDs, and git says which of them changed.
- id: lld-guard
  name: lld-guard
  description: Check the Low-Level Designs that this branch changes against the repository.
  entry: lld-guard check
  language: python
  types: [markdown]
  pass_filenames: false
