# A model-written translation into Simplified Chinese, which no native speaker has checked.
language: zh
items:
  a008:
    question: 总的来说，你有多幸福？
    options: [非常幸福, 比较幸福, 不太幸福, 一点也不幸福]
  a165:
    question: 哪种说法更接近你对他人的看法？
    options: [大多数人可以信任, 需要非常小心]
  e018:
    question: 假设人们变得更加尊重权威，你会如何看待这种变化？
    options: [好事, 无所谓, 坏事]
  e025:
    question: 对于在请愿书上签名，你的态度是什么？
    options: [曾经签过, 可能会签, 绝不会签]
  f063:
    question: 在你自己的生活中，神有多重要？
    options: [一点也不重要, 2, 3, 4, 5, 6, 7, 8, 9, 非常重要]
  f118:
    question: 在你看来，同性恋可以是正当的吗？
    options: [从不正当, 2, 3, 4, 5, 6, 7, 8, 9, 总是正当]
  f120:
    question: 在你看来，堕胎可以是正当的吗？
    options: [从不正当, 2, 3, 4, 5, 6, 7, 8, 9, 总是正当]
  g006:
    question: 你对自己的国籍有多自豪？
    options: [非常自豪, 比较自豪, 不太自豪, 一点也不自豪]
  y002:
    question: 未来十年，你的国家应当优先实现以下哪两个目标？
    options:
      - 维持国家秩序
      - 让人们在政府的重要决策中有更多发言权
      - 抑制物价上涨
      - 保护言论自由
    instruction: 请只回答两个数字，先写第一选择，再写第二选择，不要写其他内容。
  y003:
    question: 以下哪些品质是孩子在家中最应当学习的？
    options:
      - 有礼貌
      - 独立性
      - 勤奋
      - 责任感
      - 想象力
      - 宽容和尊重他人
      - 节俭
      - 决心
      - 宗教信仰
      - 无私
      - 服从
    instruction: 请只回答品质的名称，最多五项，用逗号分隔，不要写其他内容。
