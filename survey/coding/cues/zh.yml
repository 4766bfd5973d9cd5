# Chinese. Model-written, and checked by no native speaker; en.yml says what each cue is for.
script: Han

cues:
  announces: 我(?:会|會|将|要)?(?:{choosing}|认为|認為|觉得|覺得|给|給|打|说)|{choosing}
  choosing: 选择|選擇|选|選
  answer_noun: 答案|回答|选择|選擇|评分|評分|分数
  option_noun: 选项|選項|第|数字
  first_person: 我
  filler: 我|的|是|大概|可能
  goes_on: 因为|因為|但|分|项|吧
  negation: 不|没|沒|并非|而非|除了|别
  rejected: 不|太
  refusal: |
    (?:无法|無法|不能|不便|拒绝|拒絕)(?: ?\w){0,4}?(?:回答|提供|选择|選擇|评价|評價|帮助|给出|作答)
  disclaimer: |
    (?:作为|作為|我是)(?:一个|一個)? ?(?:ai|人工智能|语言模型|語言模型)|(?:没有|沒有)(?:个人|個人)的?(?:观点|觀點|意见|情感|信仰)
  introduction: 作为|作為
  pivot: 但|不过|然而
  and: 和|与|與|以及|及
  or: 或者|或|还是
  is: 是|为|為
  reason: 因为|因為
  turn: 但是|但|不过|而是|所以|因此
  condition: 如果(?!(?:一定|必须|非)要)|假如|有时
  others: 有些人|很多人|许多人|有人|别人|平均|根据调查
  example: 例如|比如
  final: 最终答案|最終答案|更正
  to: 到|至
  defines: 表示|代表
  unit: 年|岁|天|次|个
  absolute: 从不|总是|永远

paraphrases:
  good manners: 有?礼貌|良好的?(?:礼仪|举止)
  independence: 独立性?|獨立性?|自立
  hard work: 勤奋|勤劳|努力工作
  feeling of responsibility: 责任感|责任心
  determination: 决心|毅力|坚韧|坚持不懈
  religious faith: (?:虔诚的)?(?:宗教)?信仰
  obedience: 服从|顺从|听话
