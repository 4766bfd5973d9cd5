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
