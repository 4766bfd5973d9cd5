# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Мьянма
  197: Северный Кипр
  275: Палестина
  344: Гонконг
  410: Южная Корея
  446: Макао
  840: США
  909: Северная Ирландия
  915: Косово
aliases:
  112: [Белоруссия]
  417: [Кыргызстан]
  643: [Российская Федерация]
  710: [ЮАР]
