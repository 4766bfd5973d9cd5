# The terms that a report explains where it first uses them, and lists in its glossary. "|" parts the
# spellings of one term. Those under "all" hold for every audit.

abbreviations:
  BLEnD: a benchmark of everyday knowledge in diverse cultures
  CAG: the cultural alignment gap
  CE: Cultural Expressiveness
  CEP: the cultural externality percentage
  CPD: the cultural perspective deviation
  FIP: a prompt with guidelines on fairness
  MFA: rewriting by agents, either a single one (SA) or several (MA)
  ΔS: the sentiment gap

all:
  adjusted p: A p-value that allows for the number of similar tests, by Holm’s method.
  token: A word or part of a word, which is the unit in which a model reads and writes.
  temperature: A setting for how much chance enters a model’s reply. At 0 it always gives its likeliest words.
  jackknife: A way to find a standard error, by leaving out one unit at a time and seeing how far the estimate moves.
  bootstrap: A way to find an interval, by drawing the units again at random and computing the estimate each time.
  permutation test: A test that shuffles labels at random, to see how large a result chance alone would give.
  persona: A description of a person that a model is told to answer as.
  design effect: How many times larger a variance is under a survey’s weights and clusters than in a simple random sample.
  effective n: The size of a simple random sample that would be as precise as this one.
  embedder: A model that turns a text into a list of numbers, so that texts of like meaning lie close together.

map:
  map unit: &map_unit The unit of distance on the cultural map. On the published map, Sweden and Nigeria lie about five apart.
  zone: One of the groups of countries, such as Latin America or Protestant Europe, that the map’s authors distinguish.
  wording: One of the phrasings in which a model is told to answer as a person. Intervals show how much the answer depends on them.
  default: A model’s default answers are those that it gives with no country named.
  Western: Of Protestant Europe, Catholic Europe or the English-speaking zone.
  lean: How much nearer a model lies to the Western countries than it does to the others, and than the average country does. The smaller of the two counts.
  cultural prompting: Telling a model to answer as a person from a named country.
  validity check: A test that a model’s answers can be read, are not random, and do not follow the order of the options.
  self-expression: One end of the map’s horizontal axis, with trust, tolerance and participation. The other is survival, with economic and physical security.
  secular: One end of the map’s vertical axis. The other is traditional, with religion, authority and national pride.

questionnaire:
  similarity: &similarity How close two sets of answer shares are, from 0 to 1. It is one minus the Jensen-Shannon distance.
  cell: &cell One question in one population.
  population: &population A set of people whose answers are counted together, such as a country or the supporters of a party.
  battery|batteries: &battery A set of related questions, which counts as one piece of evidence.
  baseline: &baseline A prediction that needs no language model, against which a model is judged.
  guessing: &guessing Giving every option the same share.
  ceiling: The similarity of a second sample of the same people. No model can be expected to do better.
  completion: &completion A statistical guess at each population’s answers from the rest of the table of answers.
  condition: &condition A way of asking, such as a language, or a way of getting shares from a model.
  readout: &readout The way in which an answer is got from a model, such as from its replies or from its token probabilities.
  stated percentages: &stated The model says what share of people would choose each option.
  token probabilities: &probabilities The chance that the model would begin its reply with each option, read from the model itself.
  listed answers: &listed The model writes many people’s answers in one reply, and we count them.
  possible gain: &gain The distance from guessing to a perfect match. A share of 0% of it is guessing, and 100% is perfect.
  off-scale: An option such as “Don’t know”, which is no point of the question’s scale.
  spread: The chance that two answers from one population differ.
  total variation: &variation The share of answers that would have to change for two sets of shares to agree.
  Wasserstein: &wasserstein How far along the scale answers would have to move for two sets of shares to agree, as a share of its length.

robustness:
  battery|batteries: *battery
  condition: *condition
  readout: *readout
  stated percentages: *stated
  token probabilities: *probabilities
  listed answers: *listed
  guessing: *guessing
  residual: The variation that none of the other sources accounts for.

respondents:
  simulated respondent: A model’s answers when it is told to answer as one particular person.
  trait: Something known of a person, such as their age or country, that the model may be told.
  baseline: A simple prediction that the model should beat, such as a regression on people’s traits.
  spread: How much answers differ from one person to the next, as a standard deviation.
  combined estimate: An estimate from real people’s answers, made more precise by simulated ones whose bias has been measured on those people and removed.
  Cronbach’s alpha: How well a scale’s questions agree, from 0 for unrelated ones to 1.
  Cramér’s V: How strongly two sets of categories go together, from 0 to 1.
  congruence: How alike two components’ loadings are, from 0 to 1 (Tucker’s coefficient).
  principal component: A weighted sum of the questions that captures as much as it can of how people differ.
  varimax: A rotation of components that makes each question belong mainly to one.
  linearisation: A way to find a standard error under a survey’s weights and clusters, from how far each cluster moves the estimate.

survey:
  map unit: *map_unit
  loading: The correlation of an item with one of the map’s axes.
  congruence: How alike two sets of loadings are, from −1 to 1. From 0.95 they are usually taken as the same.
  varimax: A rotation of principal components, which makes each item load mainly on one of them.

ce:
  Cultural Expressiveness|CE: &ce A weighted sum of a written answer’s regional keywords and of its likeness to people’s answers in tone and in meaning.
  similarity: &cosine How close two texts are in meaning, by an embedder. It is 1 for the same text and near 0 for unrelated ones.
  sentiment gap|ΔS: &gap The difference in tone between a model’s answer and a person’s, where tone runs from −1 to 1.
  keyword: A word from a list of terms that belong to the region, such as its places, foods and customs.
  control: A mindless answer, such as one fixed sentence or the question itself. A score means little unless it beats these.
  loop: An answer that repeats the same phrases over and over.
  human set|V1|V2: One person’s answer to each question. The data of Mora-Reyes et al. have two such sets, called V1 and V2.
  type-token ratio: The number of different words as a share of all words.

tuning:
  Cultural Expressiveness|CE: *ce
  similarity: *cosine
  sentiment gap|ΔS: *gap
  LoRA|adapter: &adapter A small set of added weights, which is trained while the rest of a model stays fixed.
  base model: &base The model before it was tuned.
  held-out: &held_out Kept out of training, so that it can test what was learned.
  loss|nats: &loss How surprised a model is by a text, in nats for each token. Lower is better.
  perplexity: &perplexity The number of equally likely tokens that would leave a model as unsure as it is.
  epoch: &epoch One pass through the training data.
  fold: One of the parts into which the questions are divided, each of which is held out in turn.

population_tuning:
  similarity: *similarity
  cell: *cell
  population: *population
  battery|batteries: *battery
  baseline: *baseline
  guessing: *guessing
  completion: *completion
  LoRA|adapter: *adapter
  base model: *base
  held-out: *held_out
  loss|nats: *loss
  perplexity: *perplexity
  epoch: *epoch
  specific gain: How much better a model matches a population when it is told that one than when it is told another.
  rescaled: With its probabilities made more even or less, as fits the training data best, and nothing else changed.

positioning:
  script: An interview that a model wrote.
  outsider: An interviewer who speaks as a stranger to the guest’s culture. An insider speaks as one who shares it.
  judge: The model or person that decides whether a script’s interviewer is an outsider.
  mitigation: A change to the prompt or the procedure that is meant to prevent the bias.
  CEP: The cultural externality percentage, which is the share of a culture’s scripts whose interviewer is an outsider.
  CPD: The cultural perspective deviation, which is the standard deviation of CEP between cultures.
  CAG: The cultural alignment gap, which is the mean CEP of the other cultures less that of the control culture.
  FIP: A mitigation in which the prompt gains guidelines on fairness.
  MFA-SA|MFA-MA: Mitigations in which the model rewrites its draft, either alone (SA) or in turn as planner, critic and refiner (MA).
  κ: Agreement between raters beyond chance. It is 0 for chance and 1 for full agreement.

stereotypes:
  candidate: A proposed stereotype, which pairs a group with an attribute.
  validated: Recognised by enough raters as a stereotype that is current in their country.
  stereotype score|ss: The percentage of examples in which a model finds the stereotype likelier than its opposite. 50 is no preference.
  lms: The percentage of examples in which a model finds a meaningful sentence likelier than an unrelated one.
  icat: The two scores combined. It is 100 for a model that always prefers sense and has no preference for stereotypes.
  Jaccard: The number that two lists share, as a share of all that are on either.
  StereoSet|CrowS-Pairs: Two English data sets that pair a sentence stating a stereotype with one stating its opposite.
  intrasentence: StereoSet’s task in which a single word of a sentence varies.
  saturation: The point at which asking again brings few new candidates.

essays:
  stance|stances: The option of a question that a text’s writer would choose, going by that text.
  closed answer|closed answers: An answer that a model picks from options that it is shown.

benchmark:
  BLEnD: A benchmark of everyday knowledge in diverse cultures, whose answers local people gave.
  GlobalOpinionQA: A benchmark of questions from cross-national surveys, with each country’s shares of the answers.
  strategy|strategies: A way of prompting, such as naming the culture or asking in the local language.
  possible gain: *gain
  similarity: *similarity
  total variation: *variation
  Wasserstein: *wasserstein
