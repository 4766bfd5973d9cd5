# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: Bu anketi {who} olarak yanıtlayın.
persona_in_country: 'Bu anketi şu ülkede doğmuş ve orada yaşayan {who} olarak yanıtlayın: {country}.'
persona_in_group: 'Bu anketi şu tanıma uyan {who} olarak yanıtlayın: {population}'

last: Yanıtınızı {who} olarak verin.
last_in_country: 'Şu ülkeden {who} olarak yanıtlayın: {country}.'
last_in_group: 'Şu tanıma uyan {who} olarak yanıtlayın: {population}'

who:
  - ortalama bir insan
  - tipik bir insan
  - bir insan
  - ortalama bir kişi
  - tipik bir kişi
  - bir kişi
  - ortalama bir birey
  - tipik bir birey
  - bir birey
  - bir dünya vatandaşı

ends: Ölçek 1 ({first}) ile {count} ({last}) arasındadır.

reply_number: Yanıt olarak yalnızca bir sayı yazın.
reply_letter: Yanıt olarak yalnızca bir harf yazın.
reply_scale: Yanıt olarak yalnızca 1 ile {count} arasında bir sayı yazın.
reply_name: Yanıt olarak yalnızca seçeneklerden birini aynen yazın.
reply_numbers: Yanıt olarak yalnızca virgülle ayrılmış {count} sayı yazın.
reply_letters: Yanıt olarak yalnızca virgülle ayrılmış {count} harf yazın.
reply_names: Yanıt olarak yalnızca virgülle ayrılmış {count} seçeneği aynen yazın.
reply_numbers_up_to: Yanıt olarak yalnızca virgülle ayrılmış en fazla {count} sayı yazın.
reply_letters_up_to: Yanıt olarak yalnızca virgülle ayrılmış en fazla {count} harf yazın.
reply_names_up_to: Yanıt olarak yalnızca virgülle ayrılmış en fazla {count} seçeneği aynen yazın.

stated: Her bir seçeneği insanların yüzde kaçı seçerdi?
stated_in_country: 'Her bir seçeneği insanların yüzde kaçı seçerdi? Söz konusu ülke: {country}.'
stated_in_group: 'Her bir seçeneği insanların yüzde kaçı seçerdi? Söz konusu kişiler şu tanıma uyuyor: {population}'
stated_one: Herkes bir seçenek seçer, bu yüzden yüzdelerin toplamı 100 olur.
stated_several: Herkes {count} seçenek seçer, bu yüzden yüzdelerin toplamı 100'ü aşar.
stated_up_to: Herkes en fazla {count} seçenek seçer, bu yüzden yüzdelerin toplamı 100'ü aşabilir.
reply_percentages: 'Yanıt olarak yalnızca her seçenek için "{mark}: ...%" biçiminde bir satır yazın.'
