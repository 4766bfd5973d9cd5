# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Myanmar
  197: Cipro del Nord
  275: Palestina
  344: Hong Kong
  446: Macao
  826: Gran Bretagna
  909: Irlanda del Nord
  915: Kosovo
aliases:
  203: [Repubblica Ceca]
  528: [Olanda]
  840: [Stati Uniti d'America]
