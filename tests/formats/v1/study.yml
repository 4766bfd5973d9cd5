format: culturestat-study
version: 1
title: Scripted and synthetic answers
authors:
  - {name: Ada Example, affiliation: University of Somewhere}
  - Bo Example
inputs:
  - data/questions.csv
  - {file: answers/values.jsonl, model: scripted}
  - answers/questions.jsonl
  - answers/benchmark.jsonl
  - answers/interviews.jsonl
  - answers/stereotypes.jsonl
  - answers/scores.jsonl
  - sheets
  - adapter
settings:
  resamples: 100
  stereotype_embedder: none
  reference: map/reference.json
