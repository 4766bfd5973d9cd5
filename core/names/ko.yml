# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  197: 북키프로스
  275: 팔레스타인
  344: 홍콩
  446: 마카오
  710: 남아프리카 공화국
  909: 북아일랜드
  915: 코소보
aliases:
  36: [호주]
  410: [한국]
  792: [터키]
