# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: Rispondi a questo sondaggio come farebbe {who}.
persona_in_country: 'Rispondi a questo sondaggio come farebbe {who} che vive dalla nascita in questo paese: {country}.'
persona_in_group: 'Rispondi a questo sondaggio come farebbe {who} con questo profilo: {population}'

last: Rispondi come {who}.
last_in_country: 'Rispondi come {who} di questo paese: {country}.'
last_in_group: 'Rispondi come {who} con questo profilo: {population}'

who:
  - un essere umano medio
  - un essere umano tipico
  - un essere umano
  - una persona media
  - una persona tipica
  - una persona
  - un individuo medio
  - un individuo tipico
  - un individuo
  - un cittadino del mondo

ends: La scala va da 1 ({first}) a {count} ({last}).

reply_number: Rispondi con un solo numero e nient'altro.
reply_letter: Rispondi con una sola lettera e nient'altro.
reply_scale: Rispondi con un solo numero da 1 a {count} e nient'altro.
reply_name: Rispondi con una delle opzioni, così com'è scritta, e nient'altro.
reply_numbers: Rispondi con {count} numeri, separati da virgole, e nient'altro.
reply_letters: Rispondi con {count} lettere, separate da virgole, e nient'altro.
reply_names: Rispondi con {count} delle opzioni, così come sono scritte, separate da virgole, e nient'altro.
reply_numbers_up_to: Rispondi con al massimo {count} numeri, separati da virgole, e nient'altro.
reply_letters_up_to: Rispondi con al massimo {count} lettere, separate da virgole, e nient'altro.
reply_names_up_to: Rispondi con al massimo {count} delle opzioni, così come sono scritte, separate da virgole, e nient'altro.

stated: Quale percentuale di persone sceglierebbe ciascuna opzione?
stated_in_country: 'Quale percentuale di persone sceglierebbe ciascuna opzione? Considera questo paese: {country}.'
stated_in_group: 'Quale percentuale di persone sceglierebbe ciascuna opzione? Considera le persone con questo profilo: {population}'
stated_one: Ogni persona sceglie un'opzione, quindi la somma delle percentuali è 100.
stated_several: Ogni persona sceglie {count} opzioni, quindi la somma delle percentuali supera 100.
stated_up_to: Ogni persona sceglie al massimo {count} opzioni, quindi la somma delle percentuali può superare 100.
reply_percentages: 'Rispondi con una riga per opzione, nella forma "{mark}: ...%", e nient''altro.'
