# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: ミャンマー
  197: 北キプロス
  275: パレスチナ
  344: 香港
  446: マカオ
  909: 北アイルランド
  915: コソボ
aliases:
  840: [アメリカ, 米国]
