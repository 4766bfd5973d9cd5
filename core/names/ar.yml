# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  104: ميانمار
  197: شمال قبرص
  275: فلسطين
  344: هونغ كونغ
  446: ماكاو
  826: بريطانيا
  909: أيرلندا الشمالية
  915: كوسوفو
aliases:
  682: [السعودية]
  784: [الإمارات]
  840: [الولايات المتحدة الأمريكية, أمريكا]
language_aliases: [عربي]
