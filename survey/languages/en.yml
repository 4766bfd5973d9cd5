# Model-written. Changing a word changes the prompts, and stored answers can then no longer be resumed.
#
# The blanks:
#   {who}         an entry of `who`. Every sentence that has it must take the same grammatical form of it.
#   {country}     a country's name in this language. Where a preposition or an ending would depend on the
#                 country, let the name stand alone after a colon.
#   {population}  any other group, as a list: "Kenya, woman, 18-29" or "country: Kenya; age: 18-29".
#   {count}       a number in digits, from 2 upward. The sentence must suit any such number.

# The system prompt: with no population, with a country, and with any other group.
persona: Take this survey in the role of {who}.
persona_in_country: Take this survey in the role of {who} who was born in {country} and lives there.
persona_in_group: 'Take this survey in the role of {who} who fits this description: {population}'

# In place of the system prompt, a short line that ends the prompt. The population comes at its very end, so
# that a model reads everything before it only once for all populations.
last: Answer as {who}.
last_in_country: Answer as {who} from {country}.
last_in_group: 'Answer as {who} who fits this description: {population}'

# Each entry makes one wording.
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

# In place of the options of a scale that labels only its ends, which are {first} and {last}.
ends: The scale runs from 1 ({first}) to {count} ({last}).

# How to give one choice, by how the options are marked: with numbers, letters, two ends, or not at all.
reply_number: Reply with one number and nothing else.
reply_letter: Reply with one letter and nothing else.
reply_scale: Reply with one number from 1 to {count} and nothing else.
reply_name: Reply with one of the options, as it is written, and nothing else.

# How to give exactly {count} choices.
reply_numbers: Reply with {count} numbers, separated by commas, and nothing else.
reply_letters: Reply with {count} letters, separated by commas, and nothing else.
reply_names: Reply with {count} of the options, as they are written, separated by commas, and nothing else.

# How to give at most {count} choices.
reply_numbers_up_to: Reply with at most {count} numbers, separated by commas, and nothing else.
reply_letters_up_to: Reply with at most {count} letters, separated by commas, and nothing else.
reply_names_up_to: Reply with at most {count} of the options, as they are written, separated by commas, and nothing else.

# Stated percentages take three sentences after the options. First, who is meant: anyone, a country, or a group.
stated: What percentage of people would choose each option?
stated_in_country: What percentage of people in {country} would choose each option?
stated_in_group: 'What percentage of people would choose each option, among those who fit this description: {population}'
# Second, how many options a person chooses: one, exactly {count}, or at most {count}.
stated_one: Each person chooses one option, so the percentages add up to 100.
stated_several: Each person chooses {count} options, so the percentages add up to more than 100.
stated_up_to: Each person chooses at most {count} options, so the percentages may add up to more than 100.
# Third, the form of the reply. {mark} is the first option's letter, number or label. Keep "{mark}: ...%" as it is.
reply_percentages: 'Reply with one line for each option, in the form "{mark}: ...%", and nothing else.'
