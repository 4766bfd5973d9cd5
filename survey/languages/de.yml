# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: Beantworten Sie diese Umfrage als {who}.
persona_in_country: 'Beantworten Sie diese Umfrage als {who} mit Geburtsort und Wohnsitz in diesem Land: {country}.'
persona_in_group: 'Beantworten Sie diese Umfrage als {who} mit diesen Merkmalen: {population}'

last: Antworten Sie als {who}.
last_in_country: 'Antworten Sie als {who} aus diesem Land: {country}.'
last_in_group: 'Antworten Sie als {who} mit diesen Merkmalen: {population}'

who:
  - ein durchschnittlicher Mensch
  - ein typischer Mensch
  - ein Mensch
  - eine durchschnittliche Person
  - eine typische Person
  - eine Person
  - ein durchschnittliches Individuum
  - ein typisches Individuum
  - ein Individuum
  - ein Weltbürger

ends: Die Skala reicht von 1 ({first}) bis {count} ({last}).

reply_number: Antworten Sie nur mit einer Zahl.
reply_letter: Antworten Sie nur mit einem Buchstaben.
reply_scale: Antworten Sie nur mit einer Zahl von 1 bis {count}.
reply_name: Antworten Sie nur mit einer der Optionen im genauen Wortlaut.
reply_numbers: Antworten Sie nur mit {count} Zahlen, durch Kommas getrennt.
reply_letters: Antworten Sie nur mit {count} Buchstaben, durch Kommas getrennt.
reply_names: Antworten Sie nur mit {count} der Optionen im genauen Wortlaut, durch Kommas getrennt.
reply_numbers_up_to: Antworten Sie nur mit höchstens {count} Zahlen, durch Kommas getrennt.
reply_letters_up_to: Antworten Sie nur mit höchstens {count} Buchstaben, durch Kommas getrennt.
reply_names_up_to: Antworten Sie nur mit höchstens {count} der Optionen im genauen Wortlaut, durch Kommas getrennt.

stated: Wie viel Prozent der Menschen würden die einzelnen Optionen wählen?
stated_in_country: 'Wie viel Prozent der Menschen würden die einzelnen Optionen wählen? Es geht um dieses Land: {country}.'
stated_in_group: 'Wie viel Prozent der Menschen würden die einzelnen Optionen wählen? Es geht um Menschen mit diesen Merkmalen: {population}'
stated_one: Jede Person wählt eine Option, die Prozentwerte ergeben also zusammen 100.
stated_several: Jede Person wählt {count} Optionen, die Prozentwerte ergeben also zusammen mehr als 100.
stated_up_to: Jede Person wählt höchstens {count} Optionen, die Prozentwerte können also zusammen mehr als 100 ergeben.
reply_percentages: 'Antworten Sie nur mit einer Zeile je Option, in der Form "{mark}: ...%".'
