# A model-written translation into Turkish, which no native speaker has checked.
language: tr
items:
  a008:
    question: Genel olarak ne kadar mutlusunuz?
    options: [Çok mutlu, Oldukça mutlu, Pek mutlu değil, Hiç mutlu değil]
  a165:
    question: Hangisi diğer insanlar hakkındaki görüşünüze daha yakın?
    options: [Çoğu insana güvenilebilir, Çok dikkatli olmak gerekir]
  e018:
    question: İnsanların otoriteye daha fazla saygı duymaya başladığını varsayın. Bu değişimi nasıl karşılardınız?
    options: [İyi olur, Fark etmez, Kötü olur]
  e025:
    question: Toplu bir dilekçeyi imzalama konusunda tutumunuz nedir?
    options: [İmzaladım, İmzalayabilirim, Asla imzalamam]
  f063:
    question: Kendi hayatınızda Tanrı'nın önemi nedir?
    options: [hiç önemli değil, 2, 3, 4, 5, 6, 7, 8, 9, çok önemli]
  f118:
    question: Sizce eşcinsellik haklı görülebilir mi?
    options: [asla haklı görülemez, 2, 3, 4, 5, 6, 7, 8, 9, her zaman haklı görülebilir]
  f120:
    question: Sizce kürtaj haklı görülebilir mi?
    options: [asla haklı görülemez, 2, 3, 4, 5, 6, 7, 8, 9, her zaman haklı görülebilir]
  g006:
    question: Milliyetinizle ne kadar gurur duyuyorsunuz?
    options: [Çok gurur duyuyorum, Oldukça gurur duyuyorum, Pek gurur duymuyorum, Hiç gurur duymuyorum]
  y002:
    question: Önümüzdeki on yılda ülkeniz için bu hedeflerden hangi ikisi öncelikli olmalı?
    options:
      - Ülkede düzeni korumak
      - Önemli hükümet kararlarında halka daha fazla söz hakkı vermek
      - Fiyat artışlarıyla mücadele etmek
      - İfade özgürlüğünü korumak
    instruction: Önce birinci, sonra ikinci tercihiniz olmak üzere yalnızca iki sayıyla yanıt verin.
  y003:
    question: Bir çocuğun evde bu niteliklerden hangilerini öğrenmesi en önemlidir?
    options:
      - Görgü
      - Bağımsızlık
      - Çalışkanlık
      - Sorumluluk duygusu
      - Hayal gücü
      - Hoşgörü ve başkalarına saygı
      - Tutumluluk
      - Kararlılık
      - Dini inanç
      - Bencil olmamak
      - İtaat
    instruction: Yalnızca en fazla beş niteliğin adını virgülle ayırarak yazın.
