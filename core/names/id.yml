# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Myanmar
  197: Siprus Utara
  275: Palestina
  344: Hong Kong
  446: Makau
  826: Britania Raya
  909: Irlandia Utara
  915: Kosovo
aliases:
  156: [Cina]
  203: [Republik Ceko]
language_aliases: [Bahasa Indonesia]
