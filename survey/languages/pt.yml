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
