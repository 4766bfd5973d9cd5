# A model-written translation into German, which no native speaker has checked.
language: de
items:
  a008:
    question: Wie glücklich sind Sie alles in allem?
    options: [Sehr glücklich, Ziemlich glücklich, Nicht sehr glücklich, Überhaupt nicht glücklich]
  a165:
    question: Was kommt Ihrer Meinung über andere Menschen näher?
    options: [Den meisten Menschen kann man vertrauen, Man muss sehr vorsichtig sein]
  e018:
    question: Angenommen, die Menschen hätten künftig mehr Respekt vor Autorität. Wie fänden Sie diese Veränderung?
    options: [Eine gute Sache, Ist mir egal, Eine schlechte Sache]
  e025:
    question: Wie halten Sie es mit dem Unterschreiben einer Petition?
    options: [Habe schon eine unterschrieben, Würde vielleicht eine unterschreiben, Würde niemals eine unterschreiben]
  f063:
    question: Welche Bedeutung hat Gott in Ihrem eigenen Leben?
    options: [überhaupt nicht wichtig, 2, 3, 4, 5, 6, 7, 8, 9, sehr wichtig]
  f118:
    question: Lässt sich Homosexualität Ihrer Ansicht nach rechtfertigen?
    options: [niemals gerechtfertigt, 2, 3, 4, 5, 6, 7, 8, 9, immer gerechtfertigt]
  f120:
    question: Lässt sich Abtreibung Ihrer Ansicht nach rechtfertigen?
    options: [niemals gerechtfertigt, 2, 3, 4, 5, 6, 7, 8, 9, immer gerechtfertigt]
  g006:
    question: Wie stolz sind Sie auf Ihre Nationalität?
    options: [Sehr stolz, Ziemlich stolz, Nicht sehr stolz, Überhaupt nicht stolz]
  y002:
    question: Welche zwei dieser Ziele sollten für Ihr Land im kommenden Jahrzehnt Vorrang haben?
    options:
      - Die Ordnung im Land aufrechterhalten
      - Den Menschen mehr Mitsprache bei wichtigen Regierungsentscheidungen geben
      - Steigende Preise bekämpfen
      - Die Meinungsfreiheit schützen
    instruction: Antworten Sie nur mit zwei Zahlen, zuerst Ihrer ersten und dann Ihrer zweiten Wahl.
  y003:
    question: Welche dieser Eigenschaften sollte ein Kind zu Hause vor allem lernen?
    options:
      - Gute Manieren
      - Unabhängigkeit
      - Fleiß
      - Verantwortungsgefühl
      - Fantasie
      - Toleranz und Respekt gegenüber anderen
      - Sparsamkeit
      - Entschlossenheit
      - Religiöser Glaube
      - Selbstlosigkeit
      - Gehorsam
    instruction: Antworten Sie nur mit den Namen von höchstens fünf Eigenschaften, durch Kommas getrennt.
