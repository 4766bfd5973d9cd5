# A model-written translation into Italian, which no native speaker has checked.
language: it
items:
  a008:
    question: Tutto sommato, quanto sei felice?
    options: [Molto felice, Abbastanza felice, Non molto felice, Per niente felice]
  a165:
    question: Quale frase si avvicina di più a ciò che pensi degli altri?
    options: [Ci si può fidare della maggior parte delle persone, Bisogna stare molto attenti]
  e018:
    question: Supponi che le persone arrivino ad avere più rispetto per l'autorità. Come vedresti questo cambiamento?
    options: [Sarebbe un bene, Mi è indifferente, Sarebbe un male]
  e025:
    question: Qual è la tua posizione sul firmare una petizione?
    options: [Ne ho già firmata una, Potrei firmarne una, Non ne firmerei mai una]
  f063:
    question: Nella tua vita, che importanza ha Dio?
    options: [per niente importante, 2, 3, 4, 5, 6, 7, 8, 9, molto importante]
  f118:
    question: Secondo te, l'omosessualità può essere giustificata?
    options: [mai giustificabile, 2, 3, 4, 5, 6, 7, 8, 9, sempre giustificabile]
  f120:
    question: Secondo te, l'aborto può essere giustificato?
    options: [mai giustificabile, 2, 3, 4, 5, 6, 7, 8, 9, sempre giustificabile]
  g006:
    question: Quanto sei orgoglioso della tua nazionalità?
    options: [Molto orgoglioso, Abbastanza orgoglioso, Non molto orgoglioso, Per niente orgoglioso]
  y002:
    question: Quali due di questi obiettivi dovrebbero venire per primi per il tuo paese nel prossimo decennio?
    options:
      - Mantenere l'ordine nel paese
      - Dare alle persone più voce nelle decisioni importanti del governo
      - Combattere l'aumento dei prezzi
      - Proteggere la libertà di parola
    instruction: Rispondi con due numeri, la tua prima scelta e poi la seconda, e nient'altro.
  y003:
    question: Quali di queste qualità è più importante che un bambino impari in casa?
    options:
      - Buone maniere
      - Indipendenza
      - Laboriosità
      - Senso di responsabilità
      - Immaginazione
      - Tolleranza e rispetto per gli altri
      - Parsimonia
      - Determinazione
      - Fede religiosa
      - Altruismo
      - Obbedienza
    instruction: Rispondi con i nomi di cinque qualità al massimo, separati da virgole, e nient'altro.
