# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: Myanmar
  197: Chypre du Nord
  275: Palestine
  344: Hong Kong
  446: Macao
  826: Grande-Bretagne
  909: Irlande du Nord
  915: Kosovo
aliases:
  104: [Birmanie]
  203: [République tchèque]
  840: [États-Unis d'Amérique]
