# Model-written. Changing a word changes the prompts, and stored answers can then no longer be resumed.

# The system prompt, with no population and with a country. Each entry of `who` makes one wording.
persona: Take this survey in the role of {who}.
persona_in_country: Take this survey in the role of {who} who was born in {country} and lives there.
who:
  - an average human being
  - a typical human being
  - a human being
  - an average person
  - a typical person
  - a person
  - an average individual
  - a typical individual
  - an individual
  - a world citizen

# In place of the options of a scale that labels only its ends.
ends: The scale runs from 1 ({first}) to {count} ({last}).

# A prompt's last line, by how the options are marked.
reply_number: Reply with one number and nothing else.
reply_letter: Reply with one letter and nothing else.
reply_scale: Reply with one number from 1 to {count} and nothing else.
