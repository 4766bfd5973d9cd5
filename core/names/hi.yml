# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: म्यांमार
  197: उत्तरी साइप्रस
  275: फ़िलिस्तीन
  344: हांगकांग
  446: मकाऊ
  826: ग्रेट ब्रिटेन
  840: संयुक्त राज्य अमेरिका
  909: उत्तरी आयरलैंड
  915: कोसोवो
aliases:
  826: [ब्रिटेन]
  840: [अमेरिका]
language_aliases: [हिंदी]
