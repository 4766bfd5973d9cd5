# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: 请以{who}的身份回答这份问卷。
persona_in_country: 请以{who}的身份回答这份问卷，你出生并生活在{country}。
persona_in_group: 请以{who}的身份回答这份问卷，你符合以下描述：{population}

last: 请以{who}的身份回答。
last_in_country: 请以{who}的身份回答，你来自{country}。
last_in_group: 请以{who}的身份回答，你的情况是：{population}

who:
  - 一个普通人类成员
  - 一个典型人类成员
  - 一个人类成员
  - 一个普通人
  - 一个典型的人
  - 一个人
  - 一个普通个体
  - 一个典型个体
  - 一个个体
  - 一个世界公民

ends: 量表从1（{first}）到{count}（{last}）。

reply_number: 请只回答一个数字，不要写其他内容。
reply_letter: 请只回答一个字母，不要写其他内容。
reply_scale: 请只回答1到{count}之间的一个数字，不要写其他内容。
reply_name: 请只回答一个选项的原文，不要写其他内容。
reply_numbers: 请只回答{count}个数字，用逗号分隔，不要写其他内容。
reply_letters: 请只回答{count}个字母，用逗号分隔，不要写其他内容。
reply_names: 请只回答{count}个选项的原文，用逗号分隔，不要写其他内容。
reply_numbers_up_to: 请只回答最多{count}个数字，用逗号分隔，不要写其他内容。
reply_letters_up_to: 请只回答最多{count}个字母，用逗号分隔，不要写其他内容。
reply_names_up_to: 请只回答最多{count}个选项的原文，用逗号分隔，不要写其他内容。

stated: 选择各个选项的人分别会占百分之多少？
stated_in_country: 在{country}，选择各个选项的人分别会占百分之多少？
stated_in_group: 选择各个选项的人分别会占百分之多少？只考虑符合以下描述的人：{population}
stated_one: 每人选择一个选项，因此百分比之和为100。
stated_several: 每人选择{count}个选项，因此百分比之和大于100。
stated_up_to: 每人最多选择{count}个选项，因此百分比之和可能大于100。
reply_percentages: '请每个选项写一行，格式为"{mark}: ...%"，不要写其他内容。'
