# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Myanmar
  197: Kuzey Kıbrıs
  275: Filistin
  344: Hong Kong
  446: Makao
  826: Büyük Britanya
  909: Kuzey İrlanda
  915: Kosova
aliases:
  197: [KKTC]
  203: [Çek Cumhuriyeti]
  840: [ABD]
