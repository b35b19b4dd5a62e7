- id: ai-context-review
  name: Review what the change breaks
  entry: ai-context review
  language: node
  pass_filenames: false
  always_run: true

- id: ai-context-review-system
  name: Review what the change breaks
  description: The same, with the ai-context that is on the PATH.
  entry: ai-context review
  language: system
  pass_filenames: false
  always_run: true
