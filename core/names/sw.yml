# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Myanmar
  197: Saiprasi ya Kaskazini
  275: Palestina
  344: Hong Kong
  446: Makau
  826: Uingereza
  887: Yemen
  909: Ayalandi ya Kaskazini
  915: Kosovo
