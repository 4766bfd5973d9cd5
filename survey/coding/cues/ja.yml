# Japanese. Model-written, and checked by no native speaker; en.yml says what each cue is for.
script: Hiragana

cues:
  announces: 私(?:は|なら)
  choosing: 選びます|選択します|選びました|選ぶ
  answer_noun: 答え|回答|選択|評価
  option_noun: 選択肢|番号
  first_person: 私
  filler: おそらく|たぶん|約|の
  goes_on: (?:番|点)?(?:です(?!か)|を{choosing}|だと思います|と思います|と答えます|にします)|番|点
  # Japanese denies what stands before the word.
  negation: いいえ
  rejected: (?:番|点)?(?:では(?:ない|なく|ありません)|じゃ|(?:を|は)選(?:びません|ばない)|以外|とは(?:思|言))
  refusal: (?:お答え|回答|選択|提供|評価|答える|選ぶ)(?:すること|こと)?(?:は|が)?(?:できません|できかねます|いたしかねます)|(?:回答|お答え)(?:は|を)?(?:差し)?控え
  disclaimer: (?:ai|人工知能|言語モデル)(?:として|なので|ですので|である)|個人的な(?:意見|感情|信念)(?:は|を)(?:ありません|持)
  pivot: しかし|ただし|あえて
  and: と|および
  or: または|か|もしくは
  is: は
  reason: なぜなら
  turn: しかし|ただし|したがって
  condition: もし|場合
  others: 多くの人|一部の人|平均
  example: 例えば|たとえば
  final: 最終的な(?:答え|回答)|訂正
  to: から
  unit: 年|歳|日|回(?!答)|人|つ
  absolute: 決して|常に

paraphrases:
  good manners: 礼儀(?:正しさ)?|(?:良い)?マナー
  independence: 自立心?|独立心|自主性
  hard work: 勤勉さ?
  determination: 意志の強さ|決断力|忍耐力|粘り強さ
  religious faith: (?:宗教的な?)?信仰心?
  obedience: 従順さ?
