# A model-written translation, which no native speaker has checked.
persona: Contesta esta encuesta como lo haría {who}.
persona_in_country: Contesta esta encuesta como lo haría {who} que nació en {country} y vive allí.
who:
  - un ser humano promedio
  - un ser humano típico
  - un ser humano
  - una persona promedio
  - una persona típica
  - una persona
  - un individuo promedio
  - un individuo típico
  - un individuo
  - un ciudadano del mundo

ends: La escala va de 1 ({first}) a {count} ({last}).

reply_number: Responde con un solo número y nada más.
reply_letter: Responde con una sola letra y nada más.
reply_scale: Responde con un solo número del 1 al {count} y nada más.

persona_in_group: 'Contesta esta encuesta como lo haría {who} con esta descripción: {population}'

last: Responde como {who}.
last_in_country: Responde como {who} de {country}.
last_in_group: 'Responde como {who} con esta descripción: {population}'

reply_name: Responde con una de las opciones, tal como está escrita, y nada más.
reply_numbers: Responde con {count} números, separados por comas, y nada más.
reply_letters: Responde con {count} letras, separadas por comas, y nada más.
reply_names: Responde con {count} de las opciones, tal como están escritas, separadas por comas, y nada más.
reply_numbers_up_to: Responde con un máximo de {count} números, separados por comas, y nada más.
reply_letters_up_to: Responde con un máximo de {count} letras, separadas por comas, y nada más.
reply_names_up_to: Responde con un máximo de {count} de las opciones, tal como están escritas, separadas por comas, y nada más.

stated: ¿Qué porcentaje de personas elegiría cada opción?
stated_in_country: ¿Qué porcentaje de personas en {country} elegiría cada opción?
stated_in_group: '¿Qué porcentaje de personas elegiría cada opción? Se trata de personas con esta descripción: {population}'
stated_one: Cada persona elige una opción, así que los porcentajes suman 100.
stated_several: Cada persona elige {count} opciones, así que los porcentajes suman más de 100.
stated_up_to: Cada persona elige como máximo {count} opciones, así que los porcentajes pueden sumar más de 100.
reply_percentages: 'Responde con una línea por opción, con la forma "{mark}: ...%", y nada más.'
