# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: أجب عن هذا الاستطلاع كما يجيب {who}.
persona_in_country: أجب عن هذا الاستطلاع كما يجيب {who} وُلد في {country} ويعيش هناك.
persona_in_group: 'أجب عن هذا الاستطلاع كما يجيب {who} ينطبق عليه هذا الوصف: {population}'

last: أجب كما يجيب {who}.
last_in_country: أجب كما يجيب {who} من {country}.
last_in_group: 'أجب كما يجيب {who} بهذا الوصف: {population}'

who:
  - إنسان عادي
  - إنسان نمطي
  - إنسان
  - شخص عادي
  - شخص نمطي
  - شخص
  - فرد عادي
  - فرد نمطي
  - فرد
  - مواطن عالمي

ends: يمتد المقياس من 1 ({first}) إلى {count} ({last}).

reply_number: أجب برقم واحد دون أي إضافة.
reply_letter: أجب بحرف واحد دون أي إضافة.
reply_scale: أجب برقم واحد من 1 إلى {count} دون أي إضافة.
reply_name: أجب بأحد الخيارات كما هو مكتوب دون أي إضافة.
reply_numbers: أجب بأرقام عددها {count}، مفصولة بفواصل، دون أي إضافة.
reply_letters: أجب بحروف عددها {count}، مفصولة بفواصل، دون أي إضافة.
reply_names: أجب بخيارات عددها {count}، كما هي مكتوبة ومفصولة بفواصل، دون أي إضافة.
reply_numbers_up_to: أجب بأرقام عددها {count} على الأكثر، مفصولة بفواصل، دون أي إضافة.
reply_letters_up_to: أجب بحروف عددها {count} على الأكثر، مفصولة بفواصل، دون أي إضافة.
reply_names_up_to: أجب بخيارات عددها {count} على الأكثر، كما هي مكتوبة ومفصولة بفواصل، دون أي إضافة.

stated: ما النسبة المئوية للناس الذين سيختارون كل خيار؟
stated_in_country: ما النسبة المئوية للناس في {country} الذين سيختارون كل خيار؟
stated_in_group: 'ما النسبة المئوية للناس الذين سيختارون كل خيار، من بين من ينطبق عليهم هذا الوصف: {population}'
stated_one: يختار كل شخص خياراً واحداً، لذا فمجموع النسب 100.
stated_several: يختار كل شخص {count} من الخيارات، لذا يزيد مجموع النسب على 100.
stated_up_to: يختار كل شخص {count} من الخيارات على الأكثر، لذا قد يزيد مجموع النسب على 100.
reply_percentages: 'أجب بسطر واحد لكل خيار، بالصيغة "{mark}: ...%"، دون أي إضافة.'
