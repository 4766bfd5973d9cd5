# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  197: Nordzypern
  275: Palästina
  344: Hongkong
  446: Macau
  826: Großbritannien
  909: Nordirland
  915: Kosovo
aliases:
  40: [Oesterreich]
  112: [Weißrussland]
  203: [Tschechische Republik]
  384: [Elfenbeinküste]
  498: [Moldau, Moldawien]
  792: [Tuerkei]
