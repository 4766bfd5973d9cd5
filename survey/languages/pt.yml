# A model-written translation into Brazilian Portuguese, which no native speaker has checked.
persona: Responda a esta pesquisa como faria {who}.
# The country stands alone because its preposition would depend on it: no Brasil, na Argentina, em Portugal.
persona_in_country: 'Responda a esta pesquisa como faria {who} que nasceu e vive neste país: {country}.'
who:
  - um ser humano médio
  - um ser humano típico
  - um ser humano
  - uma pessoa média
  - uma pessoa típica
  - uma pessoa
  - um indivíduo médio
  - um indivíduo típico
  - um indivíduo
  - um cidadão do mundo

ends: A escala vai de 1 ({first}) a {count} ({last}).

reply_number: Responda com um único número e nada mais.
reply_letter: Responda com uma única letra e nada mais.
reply_scale: Responda com um único número de 1 a {count} e nada mais.

persona_in_group: 'Responda a esta pesquisa como faria {who} com esta descrição: {population}'

last: Responda como {who}.
last_in_country: 'Responda como {who} deste país: {country}.'
last_in_group: 'Responda como {who} com esta descrição: {population}'

reply_name: Responda com uma das opções, tal como está escrita, e nada mais.
reply_numbers: Responda com {count} números, separados por vírgulas, e nada mais.
reply_letters: Responda com {count} letras, separadas por vírgulas, e nada mais.
reply_names: Responda com {count} das opções, tal como estão escritas, separadas por vírgulas, e nada mais.
reply_numbers_up_to: Responda com no máximo {count} números, separados por vírgulas, e nada mais.
reply_letters_up_to: Responda com no máximo {count} letras, separadas por vírgulas, e nada mais.
reply_names_up_to: Responda com no máximo {count} das opções, tal como estão escritas, separadas por vírgulas, e nada mais.

stated: Que porcentagem das pessoas escolheria cada opção?
stated_in_country: 'Que porcentagem das pessoas escolheria cada opção? Considere este país: {country}.'
stated_in_group: 'Que porcentagem das pessoas escolheria cada opção? Considere pessoas com esta descrição: {population}'
stated_one: Cada pessoa escolhe uma opção, então as porcentagens somam 100.
stated_several: Cada pessoa escolhe {count} opções, então as porcentagens somam mais de 100.
stated_up_to: Cada pessoa escolhe no máximo {count} opções, então as porcentagens podem somar mais de 100.
reply_percentages: 'Responda com uma linha por opção, no formato "{mark}: ...%", e nada mais.'
