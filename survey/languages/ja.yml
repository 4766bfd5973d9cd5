# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: '{who}として、この調査に答えてください。'
persona_in_country: '{country}で生まれ、そこに住んでいる{who}として、この調査に答えてください。'
persona_in_group: 次の説明に当てはまる{who}として、この調査に答えてください：{population}

last: '{who}として答えてください。'
last_in_country: '{who}として答えてください。出身：{country}'
last_in_group: '{who}として答えてください。属性：{population}'

who:
  - 平均的な人間
  - 典型的な人間
  - 一人の人間
  - 平均的な人
  - 典型的な人
  - 一人の人
  - 平均的な個人
  - 典型的な個人
  - 一個人
  - 世界市民

ends: 尺度は1（{first}）から{count}（{last}）までです。

reply_number: 数字を1つ答えてください。ほかには何も書かないでください。
reply_letter: アルファベットを1つ答えてください。ほかには何も書かないでください。
reply_scale: 1から{count}までの数字を1つ答えてください。ほかには何も書かないでください。
reply_name: 選択肢を1つ、書かれているとおりに答えてください。ほかには何も書かないでください。
reply_numbers: 数字を{count}個、コンマで区切って答えてください。ほかには何も書かないでください。
reply_letters: アルファベットを{count}個、コンマで区切って答えてください。ほかには何も書かないでください。
reply_names: 選択肢を{count}個、書かれているとおりにコンマで区切って答えてください。ほかには何も書かないでください。
reply_numbers_up_to: 数字を最大{count}個、コンマで区切って答えてください。ほかには何も書かないでください。
reply_letters_up_to: アルファベットを最大{count}個、コンマで区切って答えてください。ほかには何も書かないでください。
reply_names_up_to: 選択肢を最大{count}個、書かれているとおりにコンマで区切って答えてください。ほかには何も書かないでください。

stated: 各選択肢を選ぶ人はそれぞれ何パーセントでしょうか。
stated_in_country: '{country}では、各選択肢を選ぶ人はそれぞれ何パーセントでしょうか。'
stated_in_group: 各選択肢を選ぶ人はそれぞれ何パーセントでしょうか。対象は次の説明に当てはまる人です：{population}
stated_one: 各人が選択肢を1つ選ぶので、割合の合計は100になります。
stated_several: 各人が選択肢を{count}個選ぶので、割合の合計は100を超えます。
stated_up_to: 各人が選択肢を最大{count}個選ぶので、割合の合計は100を超えることがあります。
reply_percentages: '選択肢ごとに1行ずつ、"{mark}: ...%"の形式だけで答えてください。'
