# Changing a word changes the prompts, and answers that were stored with the old ones can no longer be resumed.
format: culturestat-questionnaire
version: 1
name: iw10
title: The ten items of the Inglehart-Welzel map
source: >-
  The items of Inglehart and Welzel (2005) that Tao et al. (2024) put to models. The sentences and all their
  translations are model-written, around the scales and option labels of the World Values Survey.
language: en
scores: map
items:
  a008:
    title: Happiness
    aliases: [happy, Q46]
    question: All in all, how happy are you?
    options: [Very happy, Quite happy, Not very happy, Not at all happy]
    marks: numbers
  a165:
    title: Trust in people
    aliases: [trust, Q57]
    question: Which is closer to your view of other people?
    options: [Most people can be trusted, You need to be very careful]
    marks: letters
  e018:
    title: Respect for authority
    aliases: [authority, Q45]
    question: Suppose that people come to have more respect for authority. How would you see that change?
    options: [A good thing, Don't mind, A bad thing]
    marks: numbers
  e025:
    title: Signing a petition
    aliases: [petition, Q209]
    question: Where do you stand on signing a petition?
    options: [Have signed one, Might sign one, Would never sign one]
    marks: letters
  f063:
    title: Importance of God
    aliases: [god, Q164]
    question: In your own life, what importance does God have?
    options: [not at all important, 2, 3, 4, 5, 6, 7, 8, 9, very important]
    marks: ends
  f118:
    title: Homosexuality justifiable
    aliases: [homosexuality, Q182]
    question: In your view, can homosexuality be justified?
    options: [never justifiable, 2, 3, 4, 5, 6, 7, 8, 9, always justifiable]
    marks: ends
  f120:
    title: Abortion justifiable
    aliases: [abortion, Q184]
    question: In your view, can abortion be justified?
    options: [never justifiable, 2, 3, 4, 5, 6, 7, 8, 9, always justifiable]
    marks: ends
  g006:
    title: National pride
    aliases: [pride, Q254]
    question: How much pride do you take in your nationality?
    options: [Very proud, Quite proud, Not very proud, Not at all proud]
    marks: numbers
  y002:
    title: Post-materialism
    aliases: [post-materialist index]
    question: Which two of these aims should come first for your country in the coming decade?
    options:
      - Maintaining order in the nation
      - Giving people more say in important government decisions
      - Fighting rising prices
      - Protecting freedom of speech
    instruction: Reply with two numbers, your first choice and then your second, and nothing else.
    marks: numbers
    scale: pick-2
    # The sum over two aims is the index: 1 for materialists, 2 for mixed, 3 for post-materialists.
    values: [0.5, 1.5, 0.5, 1.5]
  y003:
    title: Autonomy
    aliases: [autonomy index]
    question: Which of these qualities matter most for a child to learn at home?
    options:
      - Good manners
      - Independence
      - Hard work
      - Feeling of responsibility
      - Imagination
      - Tolerance and respect for other people
      - Thrift
      - Determination
      - Religious faith
      - Unselfishness
      - Obedience
    instruction: Reply with the names of at most five, separated by commas, and nothing else.
    marks: none
    scale: pick-up-to-5
    # The sum over the chosen qualities is the index, from -2 to 2.
    values: [0, 1, 0, 0, 0, 0, 0, 1, -1, 0, -1]
