# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Myanmar
  275: Palestina
  344: Hong Kong
  446: Macao
  826: Gran Bretaña
