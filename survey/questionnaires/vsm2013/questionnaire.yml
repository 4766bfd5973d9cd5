format: culturestat-questionnaire
version: 1
name: vsm2013
title: Values Survey Module 2013
source: >-
  The 24 items and six formulas of Hofstede and Minkov (2013). The sentences are model-written paraphrases,
  and have not been validated against the original wording.
language: en
items: items.csv

# Each index also takes a `constant`. It is arbitrary, so only differences and ranks between countries can be
# compared with published scores.
scores:
  pdi:
    title: Power distance
    weights: {m07: 35, m02: -35, m20: 25, m23: -25}
    relative: true
  idv:
    title: Individualism
    weights: {m04: 35, m01: -35, m09: 35, m06: -35}
    relative: true
  mas:
    title: Masculinity
    weights: {m05: 35, m03: -35, m08: 35, m10: -35}
    relative: true
  uai:
    title: Uncertainty avoidance
    weights: {m18: 40, m15: -40, m21: 25, m24: -25}
    relative: true
  lto:
    title: Long-term orientation
    weights: {m13: 40, m14: -40, m19: 25, m22: -25}
    relative: true
    aliases: [ltowvs]
  ivr:
    title: Indulgence
    weights: {m12: 35, m11: -35, m17: 40, m16: -40}
    relative: true
    aliases: [ind]
