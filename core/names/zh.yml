# Model-written; no native speaker has checked it. en.yml says what each section is for.
in_sentence:
  197: 北塞浦路斯
  275: 巴勒斯坦
  344: 香港
  446: 澳门
  909: 北爱尔兰
  915: 科索沃
aliases:
  156: [中國, 中国大陆, 中华人民共和国]
  158: [台灣, 臺灣]
  446: [澳門]
  784: [阿联酋]
language_aliases: [汉语, 漢語, 普通话]
