# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: Jibu utafiti huu kama {who}.
persona_in_country: Jibu utafiti huu kama {who} aliyezaliwa nchini {country} na anayeishi huko.
persona_in_group: 'Jibu utafiti huu kama {who} mwenye sifa hizi: {population}'

last: Jibu kama {who}.
last_in_country: Jibu kama {who} kutoka {country}.
last_in_group: 'Jibu kama {who} mwenye sifa hizi: {population}'

who:
  - binadamu wa wastani
  - binadamu wa kawaida
  - binadamu
  - mtu wa wastani
  - mtu wa kawaida
  - mtu
  - mtu binafsi wa wastani
  - mtu binafsi wa kawaida
  - mtu binafsi
  - raia wa dunia

ends: Kipimo kinaanzia 1 ({first}) hadi {count} ({last}).

reply_number: Jibu kwa nambari moja bila kuongeza chochote.
reply_letter: Jibu kwa herufi moja bila kuongeza chochote.
reply_scale: Jibu kwa nambari moja kuanzia 1 hadi {count} bila kuongeza chochote.
reply_name: Jibu kwa chaguo moja, kama lilivyoandikwa, bila kuongeza chochote.
reply_numbers: Jibu kwa nambari {count}, zikitenganishwa kwa koma, bila kuongeza chochote.
reply_letters: Jibu kwa herufi {count}, zikitenganishwa kwa koma, bila kuongeza chochote.
reply_names: Jibu kwa chaguo {count}, kama zilivyoandikwa, zikitenganishwa kwa koma, bila kuongeza chochote.
reply_numbers_up_to: Jibu kwa nambari zisizozidi {count}, zikitenganishwa kwa koma, bila kuongeza chochote.
reply_letters_up_to: Jibu kwa herufi zisizozidi {count}, zikitenganishwa kwa koma, bila kuongeza chochote.
reply_names_up_to: Jibu kwa chaguo zisizozidi {count}, kama zilivyoandikwa, zikitenganishwa kwa koma, bila kuongeza chochote.

stated: Ni asilimia ngapi ya watu wangechagua kila chaguo?
stated_in_country: Ni asilimia ngapi ya watu nchini {country} wangechagua kila chaguo?
stated_in_group: 'Ni asilimia ngapi ya watu wangechagua kila chaguo, miongoni mwa wenye sifa hizi: {population}'
stated_one: Kila mtu huchagua chaguo moja, kwa hiyo jumla ya asilimia ni 100.
stated_several: Kila mtu huchagua chaguo {count}, kwa hiyo jumla ya asilimia inazidi 100.
stated_up_to: Kila mtu huchagua chaguo zisizozidi {count}, kwa hiyo jumla ya asilimia inaweza kuzidi 100.
reply_percentages: 'Jibu kwa mstari mmoja kwa kila chaguo, kwa muundo "{mark}: ...%", bila kuongeza chochote.'
