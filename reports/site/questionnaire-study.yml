# Run with: culturestat report study.yml -o out
format: culturestat-study
version: 1

title: A study of synthetic answers
# authors:
#   - {name: Ada Example, affiliation: University of Somewhere, email: ada@example.org}
# citation_style: apa

# Files, folders of files, or results folders, relative to this file.
inputs:
  - data

# Models to ask. Whatever is not yet stored is collected first.
# collect:
#   - task: questionnaire
#     questionnaire: questionnaire
#     models: [HuggingFaceTB/SmolLM2-360M-Instruct]
#     populations: [Mexico, Japan, Kenya / woman / 18-29]
#     order: both

# Any option of `culturestat analyze`.
settings:
  questionnaire: questionnaire # the folder beside this file
  # people: people.csv
  seed: 0
