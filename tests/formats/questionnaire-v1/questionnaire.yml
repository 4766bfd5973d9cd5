format: culturestat-questionnaire
version: 1
name: drinks
title: Two drinks
source: Synthetic, with model-written items.
language: en
items:
  - {item: tea, question: "Do you like tea?", options: [Not at all, A little, Very much], scale: ordinal}
  - {item: milk, question: "Do you like milk?", options: [Not at all, A little, Very much], scale: ordinal}
scores:
  preference: {weights: {tea: 10, milk: -10}, constant: 50}
