# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Mianmar
  275: Palestina
  344: Hong Kong
  446: Macau
  826: Grã-Bretanha
