# Run with: culturestat report study.yml -o out
format: culturestat-study
version: 1

title: A study of synthetic answers
# authors:
#   - {name: Ada Example, affiliation: University of Somewhere, email: ada@example.org}
#   - Bo Example
# citation_style: apa

# Files, folders of files, or results folders, relative to this file.
inputs:
  - data
  # - file: answers/one_model.xlsx   # a file with no model column
  #   model: my-model

# Models to ask. Whatever is not yet stored is collected first.
# collect:
#   - task: values
#     models: [HuggingFaceTB/SmolLM2-360M-Instruct]
#     countries: [Mexico, Japan]
#     readout: probabilities

# Any option of `culturestat analyze`.
settings:
  method: recommended # or paper
  seed: 0
  # models: [synthetic A]
  # reference: mymap/reference.json
  # corrections: corrections.csv
