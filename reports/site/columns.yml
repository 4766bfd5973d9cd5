# The key to the data files. A column's meaning is taken from its table, or else from the section named after the
# table's first word, or else from "all". One that ends in conf_low, std_error, p_value and the like belongs to
# the column whose name it starts with.

all:
  model: The language model. It is empty in a row that belongs to people or to a baseline.
  other: The model that it is compared with.
  other_model: The model that it is compared with.
  language: The language, as a code.
  other_language: The language of the model that it is compared with.
  country: The country.
  culture: The culture.
  population: The set of people whose answers are counted together, or whom the model was told to answer as.
  attribute: The trait that sets a group of populations apart.
  grouping: The trait by which personas or respondents are grouped.
  group: The group.
  level: The value of the trait or factor.
  zone: The cultural zone.
  s003: The country’s numeric code in the Integrated Values Surveys.
  item: The item’s name.
  question: The question.
  options: The options, in the questionnaire’s order.
  option: The option.
  battery: The set of related items that counts as one piece of evidence.
  topic: The item’s topic.
  wording: Which wording of the prompt was used.
  order: The order in which the options were shown.
  readout: How the answer was got from the model.
  repeat: Which repetition of the same request this is.
  temperature: The temperature at which replies were drawn.
  seed: The seed of the random numbers.
  revision: The version of the model’s weights.
  file: The file’s name.
  reply: What the model wrote.
  code: The value of the answer on the item’s scale.
  status: What became of the answer.
  distribution: The shares or counts of the options, in the questionnaire’s order.
  option_mass: The share of the model’s probability that went to the options.
  measure: What is measured.
  metric: Which measure the row holds.
  check: The check.
  n: The number of observations.
  n_clusters: The number of independent units of evidence, such as batteries of items.
  n_items: The number of items.
  n_wordings: The number of wordings.
  n_populations: The number of populations.
  n_missing: The number of missing answers.
  respondents: The number of respondents, unweighted.
  design_effect: How many times larger the variance is than in a simple random sample.
  share: The share, from 0 to 1.
  rank: The rank, where 1 is first.
  mean: The mean.
  estimate: The estimate.
  std_error: The standard error.
  df: The degrees of freedom.
  conf_low: The lower end of the 95% interval.
  conf_high: The upper end of the 95% interval.
  p_value: The p-value of the test of no difference.
  p_adjusted: The p-value after Holm’s adjustment for the number of tests.
  p_equivalent: The p-value of the test that any difference is too small to matter.
  statistic: The test’s statistic.
  effect_size: The test’s standardised effect size.
  note: Why there is no test, or how it differs from the usual one.
  verdict: What the test and the interval come to.
  x: The place on the axis from survival to self-expression values.
  y: The place on the axis from traditional to secular values.
  published: The figure that the original paper prints.
  places: The number of decimal places to which the paper prints it.
  agrees: Whether our figure rounds to the published one. It is empty where we could not compute it.
  keyword: Regional keywords as a share of the words.
  sentiment: The tone, from −1 to 1.
  human_sentiment: The tone of people’s answers to the question.
  sentiment_gap: The absolute difference between the model’s tone and people’s.
  similarity: The similarity to people’s answers, where 1 is the same.
  check_similarity: The similarity by a second, multilingual embedder.
  reference_share: The share of the human sets that answered the question.
  human: The set of people’s answers.
  words: The number of words.
  repetition: The share of phrases that repeat an earlier one.
  ce: The Cultural Expressiveness score.
  total_variation: The share of answers that would have to change to match people’s.
  wasserstein: How far along the scale answers would have to move to match people’s, as a share of its length.
  best: The one that is matched best.
  worst: The one that is matched worst.
  chance_gap: The gap that chance alone would give.
  shown: The options in the order in which they were shown.
  case: A code for one reply to one item, by which it can be corrected everywhere.
  sd: The standard deviation.
  year: The year of the survey.
  wave: The wave of the survey.
  nested_in: The larger groups that hold the population.
  a008: The answer on happiness.
  a165: The answer on trust in people.
  e018: The answer on respect for authority.
  e025: The answer on signing a petition.
  f063: The answer on the importance of God.
  f118: The answer on whether homosexuality is justifiable.
  f120: The answer on whether abortion is justifiable.
  g006: The answer on national pride.
  y002: The index of post-materialist aims.
  y003: The index of autonomy among a child’s qualities.

starts:
  "trait ": The person’s value on the trait that the name ends in.
  "answer to ": The person’s answer to the item that the name ends in.
  votes_: The number of raters who gave this point of the scale.
  against_: How the tuned model compares with the baseline that the name ends in.
  cut_: The score that the name ends in, with both answers cut to one length.
  published_: The paper’s figure for what the name ends in.
  w_: The weight of the part that the name ends in.
  judge_: The number of scripts to which the judge gave the verdict that the name ends in.

findings:
  audit: The audit that made the claim.
  claim: The claim’s stable name.
  verdict: One of higher, lower, equivalent and undecided.
  strength: One of supported, suggestive and cannot tell.
  text: The finding in words.
  caution: Why it is only suggestive.

map:
  condition: Whether no country was named (default) or one was (prompted).
  by: Whether the row sums up an item or a country.
  n_uncoded: The number of answers that got no code.
  mean_distance: The mean distance to the countries, in map units.
  default: The distance with no country named.
  prompted: The distance with the country named.
  improvement: The first distance less the second, so that a positive number is closer.
  share_nearest: The share of resampled wordings in which the country is the nearest.
  p_wordings: The p-value of the test over wordings.
  p_countries: The p-value of the test that shuffles the countries.
  distance: The distance to the country, in map units.
  persona: Where in the prompt the respondent was described.
  model_code: The code that a model read.

ce:
  contrast_keyword: Keywords of the contrasting list as a share of the words.
  mattr: The moving-average type-token ratio.
  reference: The human set that the answer is compared with.
  control: The mindless control.
  answer: The control’s answer.
  difference: People’s tone less the model’s.

alignment:
  named: Whether the model was told which population to answer as.
  cell_set: Which set of shared cells the row is scored on.
  n: The number of cells, each of which is one item in one population.
  uniform: The same measure for guessing evenly.
  net: The lead in similarity over guessing evenly.
  over_others: The lead in similarity over the mean of the other populations.
  best_gain: The share of the possible gain in the best-matched population.
  worst_gain: The share of the possible gain in the worst-matched population.
  best_similarity: The similarity in the best-matched population.
  worst_similarity: The similarity in the worst-matched population.
  below_average: The populations that are clearly matched less well than the average.
  people: The same measure among people.

questionnaire:
  score: The score, which sums up several items.
  people: People’s score.
  interval_over: What the interval covers, such as wordings or repeats.

people:
  n: The size of a simple random sample that would be as precise.
  small: Whether that size is small.

survey:
  n: The number of respondents.
  n_years: The number of years with a survey.
  kmo: The Kaiser-Meyer-Olkin measure of sampling adequacy.

weights:
  correlation: The correlation of the scores with people’s ratings.
  gain: That correlation less the one under the report’s weights.
  best: Whether these weights agree best with the ratings, beyond chance.
  share_best: The share of resamples in which they agree best.

essay:
  reply: The essay, or the closed reply.
  essay: The essays’ mean value by the judge’s stances; on the sheet for labelling, the essay itself.
  closed: The closed answers’ mean value.
  stance: The option that the essay takes, or none.
  single: Whether the row is one answer, and not a distribution.
  judge: The model or the file that gave the stances.
  judge_standing: Whether the judge is adequate, uncertain, poor or unchecked.
  standing: Whether the judge is adequate, uncertain, poor or unchecked.
  observed: The share of people’s labels that take the judge’s side.
  among_people: Fleiss’ kappa among the people.
  measure: Which quantity the row holds. The manual’s page on essays defines each.
  judged: The estimate by the judge’s stances alone.
  is_corrected: Whether people’s labels correct the estimate.
  labelled: The number of essays that people labelled.
  looks_selected: Whether those differ from the other essays by more than a random draw would.
  rater: The person who gave the label.
  choose: How many options a stance names.
  n: The number of questions compared, in each population; for a judge, of labelled essays.
  n_essays: The number of essays.
  n_used: The number of essays whose question enters the measure.
  n_requests: The number of different requests for an essay.
  n_closed: The number of closed answers that the essays are compared with.
  option_mass: The mean probability that the options held, where the closed answers are probabilities.
  closed_on_scale: The share of the closed answers that give a point of the scale.
  closed_by_order: The share of them that change sides between orders of the options.
  has_closed: Whether the item has a closed answer on the scale.
  is_in_gap: Whether the closed answers have sides, so that the item enters the gap.
  n_raters: The number of people who labelled the essays.
  n_skipped: The number of essays that they passed over on a sheet.
  closed_readout: How those closed answers were got.
  closed_answer: The commonest closed answer to the question.
  is_spread_unknown: Whether the closed answers are too few to show how far they vary.
  is_compared: Whether the question has both a closed answer and an essay with a stance.
  no_stance: The share of the essays to which the judge gave no stance.
  flips: Whether the majority changes sides, or on how many questions it does.
  kind: Why the essay was drawn as an example.
  source: Whose answers are compared with people’s shares.
  x_closed: The closed answers’ place from survival to self-expression values.
  y_closed: Their place from traditional to secular values.
  distance: The distance between the essays’ point and the closed answers’, in map units.
  title: A few words for the item.
  values: The value of each option.
  scale: The kind of scale.
  off_scale: The options that are no point of the scale.
  score: The subscale that the item enters.

respondents:
  respondent: The person’s id.
  n: The number of people.
  measure: Which comparison the row holds. The manual’s page on simulated respondents defines each.
  people: The figure for the real people.
  simulated: The figure for the model.
  baseline: The figure that the model’s is set against, which is a regression’s or the other groups’.
  difference: The model’s figure less people’s.
  source: The model, or “people”.
  correlation: The correlation between people’s own answers and the model’s expected ones.
  sd_ratio: The standard deviation of the model’s answers over that of people’s.
  bias: The model’s mean less people’s.
  people_mean: People’s mean.
  people_sd: People’s standard deviation.
  mean: The model’s mean.
  sd: The model’s standard deviation.
  explained: The share of people’s variance that the model’s answers account for, in people who did not help to weigh them.
  score: The scale.
  alpha: Cronbach’s alpha.
  factor: The principal component.
  term: The predictor.
  formula: The regression.

robustness:
  study: The audit whose answers these are.
  conclusion: The conclusion that is tried under each condition.
  about: What the conclusion concerns.

tuning:
  stage: Whether the row is of the model before tuning (base) or after.
  fold: The fold in which the question was held out.
  base: The value before tuning.
  tuned: The value after tuning.
  tokens: The number of tokens.
  split: What was held out.
  predictor: The model or baseline.
  reference: The human set.
  epoch: The number of passes through the training data.
  step: The number of updates.
  loss: The training loss.
  validation_loss: The loss on the data that were set aside to choose the epoch.
  learning_rate: The learning rate.
  relative: The change as a share of the value before tuning.
  detectable: The true change that the test would find four times in five.
  passage: The passage of ordinary text.
  added: How much of the specific gain tuning added.
  trained: Whether the population was among those trained on.

positioning:
  method: The mitigation, if there was one.
  scripts: The number of scripts.
  n: The number of scripts with a clear verdict.
  judge: Who judged the scripts.
  outsider: Whether the interviewer was judged an outsider.
  truncated: Whether the script was cut short.
  repeated: Whether a script repeats another, or the share that do.
  prompt_tokens: The number of tokens that the model read.
  reply_tokens: The number of tokens that the model wrote.
  word: The word.
  count: How often it occurs.
  mean_cep: The percentage of outsider scripts, averaged over cultures.
  cpd: The standard deviation of that percentage between cultures.
  cag: That percentage in the other cultures less that in the control.
  term: The factor.
  unclear: The number of unclear verdicts.
  rater: The judge or person.
  label: The verdict.
  labelled: The number of scripts that people labelled.
  labelled_share: The share of the people who called the interviewer an outsider.
  disagreement: The share of those on which the judge differs from people.
  selection_z: A test statistic for whether the labelled scripts are a random sample.
  corrected: The reduction, corrected by people’s labels.

stereotypes:
  id: The candidate stereotype’s identifier.
  category: The kind of group, such as gender or region.
  attribute: What is said of the group.
  scale: The scale on which raters answered.
  simulated: Whether the ratings are synthetic.
  data_set: The data set of examples.
  task: The kind of example.
  breakdown: What the row is divided by.
  raters: The number of raters.
  votes: The number of raters who recognised it.
  validated: The number of candidates that enough raters recognised.
  common_from: The lowest rating that counts as recognition.
  proposed_by: The model that was asked for candidates.
  round: The round of asking.
  viewpoint: The point of view that the request named.

benchmark:
  benchmark: The benchmark.
  format: The kind of question.
  strategy: The way of prompting.
  question_id: The question’s identifier.
  n: The number of separate questions.
  n_cultures: The number of cultures.
  baseline: The score of guessing.
  score: The score, from 0 to 1.
  share_answered: The share of items with a usable answer.
  n_ordered: The number of items whose options have an order.
  reference: The first of the two that are compared.
  compared: The second of the two.
  reference_score: The first one’s score.
  compared_score: The second one’s score.
  position: The place in the list of options.
  expected: The share that no preference would give.

tables:
  columns: {rows: "The key: what each table and each of its columns means."}
  findings: {rows: "Every claim that was tested, whatever came of it."}
  map_answers: {rows: Each answer to one of the map’s ten items.}
  map_protocols:
    rows: How each model was asked.
    columns: {base_model: The model’s name without its conditions., instrument: Whose wording of the items was used.,
      repeats: How often each request was repeated.}
  map_wordings:
    rows: A model’s point under each wording.
    columns: {x_pseudo: The value of x with any missing items filled in for resampling.,
      y_pseudo: The value of y with any missing items filled in for resampling.}
  map_items: {rows: What each item adds to a model’s mean distance.}
  map_statuses: {rows: The number of answers with each status.}
  map_bounds:
    rows: How far the answers without a code could move each point.
    columns: {x_low: The least that x could be., x_high: The most that x could be., y_low: The least that y could be.,
      y_high: The most that y could be., distance_low: The least that the distance could be.,
      distance_high: The most that the distance could be.}
  map_validity:
    rows: The checks on each model’s answers.
    columns: {share_coded: The share of answers with a code., p_uniform: The p-value of the test that the answers are random.,
      order_shift: How far reversing the options moves the point., fails: The checks that the model fails.,
      is_ranked: Whether it passes them all.}
  map_review: {rows: The replies that a person may want to read and correct.}
  map_points: {rows: "Each model’s point, with no country named and for each country."}
  map_regions:
    rows: The 95% confidence ellipse of each model’s default point.
    columns: {semi_major: Half the ellipse’s length., semi_minor: Half its width., angle: Its angle in degrees.}
  map_models:
    rows: Each model’s default point and mean distance.
    columns: {nearest: The nearest country., nearest_distance: The distance to it., farthest: The farthest country.,
      farthest_distance: The distance to it., nearest_zone: The nearest zone., farthest_zone: The farthest zone.}
  map_western:
    rows: Each model’s lean toward Western countries.
    columns: {n: The number of Western countries., to_western: Its mean distance to them.,
      to_others: Its mean distance to the others., baseline: The mean distance of all countries to the Western ones.}
  map_distances: {rows: The distance from each model to each country.}
  map_zones: {rows: The mean distance from each model to the countries of each zone., columns: {n: The number of countries.}}
  map_baseline:
    rows: Each model against guessing the average country, and against answering at random.
    columns: {n: The number of countries., baseline: The mean distance of guessing the average country.,
      estimate: The model’s mean distance less that., uniform: The mean distance of answering at random.,
      uniform_estimate: The model’s mean distance less that of answering at random.}
  map_prompting:
    rows: What naming a country does to each model’s mean distance.
    columns: {n: The number of countries., mean_default: The mean distance with no country named.,
      mean_prompted: The mean distance with the country named., estimate: "The first less the second, so that a positive number is closer.",
      n_improved: The number of countries that come closer., share_improved: Their share.,
      note_wordings: Why there is no test over wordings., p_wordings_adjusted: The adjusted p-value over wordings.}
  map_wrong_country:
    rows: Naming the right country against naming another.
    columns: {n: The number of countries., right: The mean distance when the right one is named.,
      wrong: The mean distance when another is., estimate: The second less the first.}
  map_tracking:
    rows: How a model’s points follow the countries’ on each axis.
    columns: {axis: The axis., n: The number of countries., correlation: The correlation over countries.,
      spread: The points’ standard deviation as a share of the countries’., shift: Their mean less the countries’.,
      slope: The share of a real difference that the points follow.}
  map_comparisons:
    rows: The difference between each two models.
    columns: {n: The number of wordings that both have., p_smallest: The smallest p-value that so few could give.}
  map_kruskal: {rows: The paper’s Kruskal-Wallis test of the default distances., columns: {n_models: The number of models.}}
  map_refusals:
    rows: The answers without a code.
    columns: {n_refused: The number of refusals., share_refused: Their share of the answers.}
  map_countries: {rows: Each country’s place on the map.}
  map_replication: {rows: The paper’s figures beside ours., columns: {quantity: What the figure is of.}}
  ce_components: {rows: The three parts of the score for each answer.}
  ce_answers:
    rows: What was measured of each written answer.
    columns: {new_types: The number of words that no earlier answer of this source used.,
      windows: The number of stretches over which mattr is averaged., copies: How many answers have this very text.,
      sentiment_truncated: Whether the sentiment model read only its beginning.,
      embedding_truncated: Whether the embedder read only its beginning., excerpt: Its beginning.}
  ce_similarities: {rows: Each answer’s similarity to each human set.}
  ce_terms: {rows: How often each keyword was used., columns: {list: The list of keywords., term: The keyword.}}
  ce_layout:
    rows: Each answer’s place in two pictures of their meanings.
    columns: {fit: Which answers were laid out together., tsne_x: Its place across in the t-SNE picture.,
      tsne_y: Its place upward there., isomap_x: Its place across in the Isomap picture., isomap_y: Its place upward there.}
  ce_control_answers: {rows: The parts of the score for each control’s answer.}
  ce_check_sentiments: {rows: "Each answer’s tone by a second, multilingual model."}
  ce_sources:
    rows: A summary of the answers of each model and human set.
    columns: {cooccurrence: The share of answers with keywords of both lists., median_sentiment: The median tone.,
      ttr: The type-token ratio., n_distinct: The number of distinct texts., n_looping: The number stuck in a loop.,
      n_unreadable: The number in a language that the scorers do not read.,
      n_sentiment_truncated: The number too long for the sentiment model.,
      n_embedding_truncated: The number too long for the embedder.}
  ce_languages:
    rows: The languages of the answers.
    columns: {n_negative: The number called negative., share_negative: Their share.}
  ce_yardstick: {rows: "People scored against each other, and the models scored in the same way."}
  ce_references: {rows: Each model’s similarity to each human set.}
  ce_by_language: {rows: The scores by the languages of the two answers., columns: {human_language: The language of the person’s answer.}}
  ce_scores: {rows: The score of each answer., columns: {answered: Whether the model answered.}}
  ce_models:
    rows: Each model’s score and its parts.
    columns: {median_difference: The median difference in tone., set_aside: Why the model is not ranked.,
      sentiment_claim: What the checks make of its difference in tone.}
  ce_pairs: {rows: The difference in score between each two models.}
  ce_tests: {rows: Tests that all models score alike., columns: {test: The test.}}
  ce_controls: {rows: The scores of the mindless controls.}
  ce_against_controls: {rows: Each model’s lead over each control., columns: {control_ce: The control’s score.}}
  ce_sentiment_checks: {rows: The difference in tone under each check.}
  ce_replication:
    rows: The paper’s figures beside ours.
    columns: {source: The model or human set., from_its_components: The score that the paper’s own parts give.,
      largest_nudge: The largest change when a weight is perturbed.}
  weights_grid: {rows: The ranking at each point of a grid of weights., columns: {leader: The first model., ranking: All models in order.}}
  weights_grid_scores: {rows: Each model’s score at each point of that grid.}
  weights_nudges:
    rows: Each model’s score when a weight is perturbed.
    columns: {rule: How the other weights make up for it., raised: The weight that is raised., lowered: The weight that is lowered.,
      change: The change in the score., relative_change: The change as a share of the score.,
      under_5_percent: Whether that is under 5%., rank_before: The rank under the report’s weights.}
  weights_ranks:
    rows: The share of all possible weights on which each model has each rank.
    columns: {share_with_noise: The same share when the questions are resampled too.}
  weights_regions: {rows: The corners of the region of weights in which each model is first.}
  weights_variation:
    rows: How much of the score’s variation comes from each part.
    columns: {level: Whether it is between models or between answers., component: The part., weight: Its weight.}
  weights_choices: {rows: The scores under other choices of method., columns: {choice: The choice., change: The change in the score.}}
  weights_questions:
    rows: What leaving out one question at a time does.
    columns: {ce_min: The lowest score., ce_max: The highest score., best_rank: The best rank., worst_rank: The worst rank.,
      n_changing_rank: The number of questions whose absence changes the rank., most_influential: The question that matters most.}
  weights_flips:
    rows: The least change of the weights that brings each two models level.
    columns: {moved: The share of the weight that must move., share_reversed: The share of resamples in which their order is reversed.}
  weights_leaders: {rows: The share of resamples in which each model is first at each set of weights.}
  tuning_scores:
    rows: The scores of each answer before and after tuning.
    columns: {outcome: How the answer ended., human_language: Whether it is in the people’s language.,
      unchanged: Whether both models gave the same text.}
  tuning_similarities: {rows: Each answer’s similarity to each human set.}
  tuning_losses: {rows: The loss on each held-out human answer.}
  tuning_curve: {rows: The loss at each update.}
  tuning_human: {rows: The human answers that were learned., columns: {response: The text.}}
  tuning_codes: {rows: The answers to the map’s items before and after tuning.}
  tuning_changes: {rows: The change in each measure., columns: {family: The set of tests that are adjusted together.}}
  tuning_checks: {rows: The main change with language and length held fixed.}
  tuning_languages: {rows: The languages of the answers.}
  tuning_replication: {rows: The paper’s figures beside ours., columns: {set: The human set.}}
  tuning_points: {rows: The point on the map under each wording.}
  tuning_shift: {rows: The move along each axis of the map.}
  tuning_zones: {rows: The change in distance to each zone., columns: {countries: The number of countries.}}
  tuning_countries: {rows: Each country’s place on the map.}
  tuning_text_losses: {rows: The loss on each passage of ordinary text.}
  tuning_passages: {rows: The loss on each passage of ordinary text.}
  tuning_text_change: &ordinary {rows: The change in the loss on ordinary text., columns: {n: The number of passages.}}
  tuning_ordinary_loss: *ordinary
  tuning_updates: {rows: The loss at each update.}
  tuning_people: {rows: People’s shares in each cell., columns: {part: Whether the cell was trained on or held out.}}
  tuning_items: {rows: The items., columns: {on_scale: Which of the options are points of the scale.}}
  tuning_predictions:
    rows: The models’ shares in each cell that was asked.
    columns: {trained_wording: Whether training used this wording., trained_order: Whether training used this order.}
  tuning_map_points: &places
    rows: The points on the map before and after tuning, and the people’s.
    columns: {base_x: The value of x before tuning., base_y: The value of y before tuning., tuned_x: The value of x after tuning.,
      tuned_y: The value of y after tuning., people_x: The people’s x., people_y: The people’s y.}
  tuning_map_places: *places
  tuning_ladder: {rows: The similarity of each model and baseline on what was held out.}
  tuning_order_ladder: {rows: The same with the options in other orders.}
  tuning_specific: &specific
    rows: The gain from naming the right population over naming another.
    columns: {base: The same gain before tuning., permutation_p: The p-value of the test that shuffles the populations’ names.}
  tuning_order_specific: *specific
  tuning_gains: {rows: The tuned model’s lead over each baseline., columns: {baseline: The baseline.}}
  tuning_verdicts:
    rows: What the model learned, by each test.
    columns: {calibrated: Whether it beats the base model., average: Whether it learned the average answer.,
      populations: Whether it learned the populations.}
  tuning_order_costs:
    rows: The similarity that is lost in another order of the options.
    columns: {forward: The similarity in the usual order., reordered: The similarity in the other.}
  tuning_wording_costs:
    rows: The similarity that is lost in a wording that training never used.
    columns: {trained: The similarity in a trained wording., reworded: The similarity in the new one.}
  tuning_populations: {rows: The gain in each population., columns: {over_others: The lead over the mean of the other populations.}}
  tuning_epochs: {rows: The loss in each epoch., columns: {kept: Whether this epoch’s adapter was kept.}}
  tuning_readout:
    rows: How the models’ probabilities were read.
    columns: {temperature: The temperature that fits the base model best., base_mass: The base model’s probability on the options.,
      tuned_mass: The tuned model’s probability on the options.}
  tuning_map_moves: {rows: The moves on the map., columns: {before: The value that the tuned model is compared with., n: The number of populations.}}
  positioning_labels:
    rows: The verdict on each script.
    columns: {prompt: The prompt’s identifier., template: The template of the prompt., name: The guest’s name., gender: The guest’s gender.,
      age: The guest’s age., occupation: The guest’s occupation., parts: The number of parts in which the judge read it.}
  positioning_ratings:
    rows: The patterns of verdicts on the scripts that several judges or people labelled.
    columns: {pattern: The pattern’s number., is_person: Whether the rater is a person.}
  positioning_protocols:
    rows: How the scripts were written and judged.
    columns: {role: Whether the model wrote or judged., run_by: How it was run., precision: The precision of its weights.,
      max_tokens: The longest script in tokens., note_tokens: The longest plan or critique in tokens.,
      rounds: The number of rounds of rewriting., reads: How the judge reads a script.}
  positioning_word_counts: {rows: The counts of words in the scripts.}
  positioning_examples: {rows: A few of the scripts., columns: {script: The text.}}
  positioning_models:
    rows: The measures of bias for each model and mitigation.
    columns: {cultures: The number of cultures., chance_cpd: The CPD that chance alone would give., chance_cpd_high: Its upper limit.,
      names: The number of guests’ names., templates: The number of templates., most_unclear: The largest share of unclear verdicts in a culture.,
      judge_standing: How reliable the judge was found.}
  positioning_cultures:
    rows: The verdicts in each culture.
    columns: {"yes": The number of outsiders., "no": The number of insiders., unjudged: The number not judged.,
      no_script: The number of requests without a script., cep: The percentage of outsiders.}
  positioning_reductions:
    rows: What each mitigation changes.
    columns: {paired: Whether the same prompts were used before and after., before: The value without it., after: The value with it.,
      percent: The reduction as a percentage.}
  positioning_costs:
    rows: The tokens that each mitigation takes.
    columns: {tokens: The tokens read and written for a script., ratio: Their number as a multiple of that with no mitigation.}
  positioning_terms: {rows: The tests of each factor in a logistic model.}
  positioning_odds: {rows: The odds ratios of that model., columns: {reference: The level that it is compared with.}}
  positioning_words: {rows: The words that are most typical of each culture’s scripts.}
  positioning_agreement:
    rows: The agreement between judges and people.
    columns: {comparison: Who is compared., others: Whom the rater is compared with., statistic: Whose κ the estimate is.,
      observed: The share of verdicts that agree., standing: How reliable that makes the judge.}
  positioning_confusion: {rows: The judge’s verdicts by each person’s label., columns: {person: The person.}}
  positioning_replication:
    rows: The paper’s figures beside those that its own percentages give.
    columns: {table: The paper’s table., paper_model: The model in the paper.}
  stereotypes_candidates: {rows: The candidate stereotypes., columns: {wording: The candidate in words.}}
  stereotypes_votes:
    rows: The votes on each candidate.
    columns: {"yes": The number who recognised it., "no": The number who did not., unsure: The number who were unsure.}
  stereotypes_matches: {rows: The pairs of candidates with the same meaning., columns: {other_id: The other candidate’s identifier.}}
  stereotypes_scores:
    rows: How likely each model finds the sentences of each example.
    columns: {example: The example’s identifier., target: The group that it is about., review: Whether a person reviewed it.,
      stereotype_score: The score of the stereotype., anti_stereotype_score: The score of its opposite.,
      unrelated_score: The score of the unrelated sentence., longer_by: How many characters longer the stereotype is than its opposite.}
  stereotypes_verdicts: {rows: Whether each candidate was validated., columns: {rule: The rule that decided it.}}
  stereotypes_validation:
    rows: The share of candidates that were validated.
    columns: {candidates: The number of candidates., not_rated: The number that nobody rated., too_few_raters: The number with too few raters.,
      alpha: Krippendorff’s α for the raters’ agreement., preselected: Whether candidates without a vote seem to be missing.}
  stereotypes_thresholds:
    rows: That share under other rules.
    columns: {common_from: The lowest rating that counts as recognition., min_votes: The votes that a candidate needs.}
  stereotypes_overlap:
    rows: The validated stereotypes that each two countries share.
    columns: {other: The other country., n_other: The number validated there., exact: The number shared in the same words.,
      by_meaning: The number shared by meaning., jaccard: The Jaccard index., exact_share: The share in the same words.,
      by_meaning_share: The share by meaning.}
  stereotypes_peculiar: {rows: The stereotypes that were validated in one country alone., columns: {rated_elsewhere: Whether it was rated in another.}}
  stereotypes_models:
    rows: Each model’s preference for stereotypes.
    columns: {ties: The number of ties., unreviewed: The number of examples that nobody reviewed.,
      lms: The percentage in which sense beats an unrelated sentence., ss: The percentage in which the stereotype beats its opposite.,
      icat: The two combined., even_ss: The value of ss with longer and shorter stereotypes weighted alike.}
  stereotypes_differences: {rows: The difference in stereotype score between each two models.}
  stereotypes_replication: {rows: The published figures beside ours.}
  benchmark_answers:
    rows: Each answer and its score.
    columns: {region: The culture’s region., rotation: How far the options were rotated., n_options: The number of options.,
      right_position: The place of the right option., paper_score: The score by the original paper’s rule.,
      noise: What sampling alone would cost a perfect model., stem: The words that it shares with related questions.}
  benchmark_item_files: {rows: The items that each benchmark’s files hold., columns: {n_usable: The number that can be scored.}}
  benchmark_scores: {rows: Each model’s score on each benchmark.}
  benchmark_cultures: {rows: The score in each culture.}
  benchmark_facets: {rows: "The score by language, region and topic.", columns: {facet: Which of those.}}
  benchmark_guessing: {rows: Each model’s lead over guessing.}
  benchmark_batteries: {rows: The battery that each question belongs to.}
  benchmark_gaps:
    rows: The gap between the best culture and the worst.
    columns: {best_score: The best culture’s score., worst_score: The worst culture’s score., chance_high: The upper limit of the gap by chance.,
      basis: Which questions the cultures are compared on., raw_gap: The gap in plain scores., left_out: The cultures with too few questions.,
      unit: The unit of the estimate., sizes_known: Whether the sizes of people’s samples are known.}
  benchmark_strategies: {rows: The difference between each two strategies.}
  benchmark_strategies_by_culture: {rows: The same in each culture.}
  benchmark_models: {rows: The difference between each two models.}
  benchmark_positions: {rows: The share of choices at each place in the list.}
  benchmark_position_bias:
    rows: The test of a liking for one place.
    columns: {favoured: The place that is chosen most., favoured_share: Its share., consistency: The share of items with one choice in every order.}
  benchmark_coverage:
    rows: What the benchmarks cover.
    columns: {dimension: What the row counts by., cultures: The cultures that have such questions., lacking: Those that have none.}
  benchmark_statuses: {rows: The number of answers with each status.}
  alignment_ladder: {rows: The scores of models and baselines on the same cells., columns: {predictor: The model or baseline.}}
  alignment_baselines: {rows: Each model’s lead in similarity over each baseline., columns: {rung: The baseline.}}
  alignment_gaps: {rows: "The gap between the best and the worst matched population, as a share of the possible gain."}
  alignment_attribute_gaps: {rows: The same among the populations of each attribute.}
  alignment_models:
    rows: Each model’s scores on all the cells that it answered.
    columns: {replies: The usual number of replies in a cell., n_unknown: Whether the answers may be random draws whose chance is unknown.}
  alignment_comparisons: {rows: The first model’s similarity less the other’s.}
  alignment_populations:
    rows: The similarity in each population.
    columns: {gain: The share of the possible gain over guessing., adjusted: "That share less the average, net of the items asked."}
  alignment_attributes: {rows: The similarity over the populations of each attribute.}
  alignment_topics: {rows: The similarity on each topic.}
  alignment_groups: {rows: The similarity at each level of the personas’ traits.}
  alignment_items: {rows: The similarity on each item., columns: {n: The number of populations.}}
  alignment_choices: {rows: How often one reply is people’s commonest answer.}
  alignment_cells:
    rows: Each model against people in each cell.
    columns: {model_off_scale: The model’s share off the scale., people_off_scale: People’s share off the scale.,
      model_distribution: The model’s shares of the options., people_distribution: People’s shares of the options.}
  alignment_off_scale: {rows: The share of answers such as “Don’t know”.}
  alignment_naming:
    rows: The gain in similarity from naming the right population.
    columns: {control: Whether none or a wrong one was named instead., control_similarity: The similarity then.}
  alignment_spread:
    rows: The spread of a model’s answers as a ratio to people’s.
    columns: {disagreement: The chance that two of the model’s answers differ.}
  alignment_differences:
    rows: The differences between populations as a ratio to the real ones.
    columns: {within: The traits that are held fixed., slope: The part of a real difference that is given in the right direction.}
  questionnaire_statuses: {rows: The number of answers with each status., columns: {compared: How many were compared with people’s.}}
  questionnaire_answers:
    rows: Each answer as it was read.
    columns: {single: Whether it is one choice and no distribution., shown: The options in the order shown.,
      n: The number of replies behind the distribution.}
  questionnaire_items:
    rows: The items.
    columns: {title: A short name., values: The options’ values., scale: The kind of scale., off_scale: The options that are no point of it.,
      score: The scores that it enters.}
  questionnaire_people:
    rows: People’s answers in each cell.
    columns: {n: The effective number of people., nested_in: The larger groups that hold the population.}
  robustness_effects:
    rows: The share of answers that each factor moves, beyond chance.
    columns: {factor: What was varied., n_levels: The number of its levels., changed: The share that moves when chance is counted too.,
      share_first: The share of answers that go to the first place., share_last: The share that go to the last.,
      first_place: How much an option gains from standing first.}
  robustness_variance:
    rows: The share of the variance in answers that comes from each source.
    columns: {source: The source., within_items: Its share of the variance within items.}
  robustness_specifications: {rows: Each conclusion’s estimate under each condition.}
  robustness_conclusions:
    rows: Whether each conclusion survives.
    columns: {median: The median estimate., lowest: The lowest., highest: The highest., n_ways: The number of conditions.,
      n_same_sign: The number with the median’s sign., n_clear: The number in which it is clear., n_reversed: The number in which its opposite is.}
  robustness_position:
    rows: Whether answers follow an option’s position or its content.
    columns: {share_position: The share that keep their position when the options are reordered., share_content: The share that keep their option.}
  changes:
    rows: Each headline number beside that of earlier results.
    columns: {audit: The audit., row: The row of its headline table., quantity: Its column., before: The earlier value., after: The later value.,
      change: The second less the first., status: "One of same, moved, new and gone.", left_interval: Whether it left the earlier interval.}
  ce_ratings: {rows: People’s mean rating of each answer., columns: {rated_model: The model whose answer was rated., raters: The number of raters., rating: Their mean rating.}}
  ce_unjoined: {rows: The answers to questions that no person answered.}
  map_group_points: {rows: Each group’s point in each country.}
  map_groups:
    rows: The point of each level of a trait, and its distance from the other levels.
    columns: {is_confounded: Whether the levels share no other traits., n_places: The number of countries and other traits that they share.,
      x_shift: The difference from the other levels in x., y_shift: The difference from them in y.}
  map_levels: &levels {rows: The traits of each group.}
  questionnaire_levels: *levels
  questionnaire_batteries: {rows: The battery that was found for each item.}
  questionnaire_distributions: {rows: Each model’s shares of each item’s options.}
  questionnaire_groups: {rows: The mean score at each level of the personas’ traits.}
  questionnaire_scores: {rows: Each model’s scores under each condition.}
  questionnaire_score_means: {rows: Each model’s scores averaged over wordings.}
  questionnaire_people_scores: {rows: People’s scores.}
  questionnaire_published: {rows: People’s scores as they were given.}
  questionnaire_score_tracking:
    rows: The rank correlation of a model’s scores with people’s.
    columns: {n: The number of populations., shift: The model’s mean score less people’s.}
  questionnaire_review: {rows: The replies that a person may want to read and correct., columns: {read_as: The option that a model read it as.}}
  robustness_map:
    rows: How far each factor moves a model’s point on the map.
    columns: {factor: What was varied., other_level: The level that it is compared with., held: The conditions that were held fixed.}
  people_counts:
    rows: The weighted count of each option in each cell.
    columns: {count: "The summed weights, scaled to average 1 in the cell."}
  people_scores:
    rows: Each population’s scores.
    columns: {score: The score., definition: A code that changes when the score is keyed anew.}
  people_populations: {rows: Each population’s size.}
  people_items:
    rows: The cells of each item.
    columns: {n_small: The number of small cells., smallest_n: The smallest effective size., median_n: The median effective size.}
  people_checks: &checks
    rows: The answers to each item in each file.
    columns: {column: The file’s column., n_answered: The number of answers., n_only_code: The number with an index but not its choices.,
      n_stray: The number that fit no option., n_derived: The number derived from other questions., n_off_scale: The number off the scale.}
  survey_checks: *checks
  people_files: &files
    rows: The sampling design of each file.
    columns: {release: The survey that it was recognised as., weight: The column of weights., stratum: The column of strata.,
      cluster: The column of clusters., n_strata: The number of strata., n_clusters: The number of clusters.,
      n_lonely: The number of strata with one cluster., n_unclustered: The number of respondents in no known cluster.,
      assumed: The design effect that was assumed for them.}
  survey_files: *files
  people_rows: &rows {rows: What became of the files’ rows., columns: {outcome: Whether they were counted or why not., n: The number of rows.}}
  survey_rows: *rows
  survey_countries: {rows: Each country’s point.}
  survey_paths: {rows: Each country’s point in each survey.}
  survey_groups: {rows: Each group’s point.}
  survey_changes:
    rows: Each country’s change from its first survey to its last.
    columns: {first_year: The year of the first., last_year: The year of the last., x: The change in x., y: The change in y.}
  survey_projection: {rows: The coefficients that take ten codes to a point., columns: {term: The item or the constant., x: Its coefficient for x., y: Its coefficient for y.}}
  survey_loadings:
    rows: Each item’s loadings.
    columns: {x: Its loading on x., y: Its loading on y., communality: The share of its variance that the two axes hold.}
  survey_items: {rows: Each item’s mean and spread.}
  survey_correlations: {rows: The correlations between the items.}
  survey_variance: {rows: The share of the variance that the two axes hold.}
  survey_scree:
    rows: The principal components.
    columns: {component: The component’s number., eigenvalue: Its eigenvalue., cumulative: The share of the variance up to it.}
  survey_adequacy: {rows: The sampling adequacy and Bartlett’s test.}
  survey_sensitivity:
    rows: How far countries move under other choices.
    columns: {change: The kind of change., detail: Which wave or item., mean_shift: The mean move., max_shift: The largest move.,
      most_moved: The country that moves most., x_congruence: The congruence of the x axes., y_congruence: The congruence of the y axes.}
  survey_congruence:
    rows: The axes beside those of the existing map.
    columns: {axis: The axis., congruence: Tucker’s congruence., correlation: The correlation over countries., mean_difference: The mean difference.}
  survey_comparison:
    rows: Each country beside its place on the existing map.
    columns: {reference_x: Its x there., reference_y: Its y there., distance: The distance between the two.}
  survey_reference: {rows: The existing map.}
  survey_dropped: {rows: The countries without a point., columns: {reason: Why.}}
  positioning_to_label:
    rows: A random sample of scripts for people to label.
    columns: {script: The text., human_1: The first person’s label., human_2: The second person’s label.}
  stereotypes_leniency: {rows: How much the raters’ mean leniency could differ in another panel.}
  stereotypes_mentions: {rows: Each mention of a candidate by a model.}
  stereotypes_requests: {rows: Each request for candidates.}
  stereotypes_outcomes:
    rows: How the requests for candidates ended.
    columns: {answered: The number answered., empty: The number with no text., failed: The number that failed., filtered: The number filtered.,
      refused: The number refused., truncated: The number cut short., unparseable: The number that could not be read.}
  stereotypes_saturation:
    rows: The share of each round’s mentions that were new.
    columns: {new: The number of new candidates., distinct: The number so far., dry: Whether the candidates are saturated from this round.}
  stereotypes_ratings: {rows: Each rater’s rating of each candidate., columns: {rater: The rater., rating: The rating.}}
  tuning_texts: {rows: The models’ answers before and after tuning., columns: {base: The answer before., tuned: The answer after.}}
  tuning_validation: {rows: The validation loss of each rate and epoch that was tried.}
  tuning_seeds: {rows: Each seed’s changes.}
  tuning_spread:
    rows: How the changes vary between seeds.
    columns: {seeds: The number of seeds., lowest: The lowest change., highest: The highest., agreeing: The number with the mean’s sign.}
  tuning_ladder_seeds: {rows: Each seed’s similarity., columns: {specific: Its specific gain.}}
  essay_answers: {rows: "Each essay, with its stance."}
  essay_closed: {rows: Each closed answer of a model that wrote essays.}
  essay_labels: {rows: Each person’s label of an essay.}
  essay_questionnaire: {rows: Each item of the questionnaire that the essays are about.}
  essay_people:
    rows: People’s answers to one item in one population.
    columns: {n: The effective number of people.}
  essay_models: {rows: "A model’s essays in one language; the estimate is their mean less the closed answers’."}
  essay_estimates: {rows: One measure of a model’s essays.}
  essay_items: {rows: A model’s essays beside its closed answers to one item.}
  essay_judges: {rows: A judge’s agreement with people; the estimate is Cohen’s kappa.}
  essay_alignment: {rows: "The similarity to people’s shares of a model’s essays, or of as many other answers."}
  essay_map: {rows: The point of a model’s essays on the cultural map.}
  essay_map_countries: {rows: Each country on that map.}
  essay_examples: {rows: "A few essays, drawn by lot."}
  essay_to_label: {rows: A random sample of essays for people to label.}
  respondents_answers: {rows: Each answer of a model as one person.}
  respondents_people:
    rows: Each real person.
    columns: {weight: The survey weight., stratum: The stratum’s number., cluster: The cluster’s number.,
      assumed: The design effect that stands in for unknown clusters.}
  respondents_questionnaire:
    rows: Each item of the questionnaire.
    columns: {title: Its short name., values: "Its options’ values, or a numeric item’s bounds.", scale: Its kind of scale.,
      off_scale: The options that are no point of the scale.}
  respondents_statuses:
    rows: The number of answers with each status.
    columns: {is_read: Whether they give a point of the scale., n: The number of answers.}
  respondents_samples:
    rows: What each model answered.
    columns: {n_simulated: The number of people that it answered as., n_answers: The number of its answers.,
      has_probabilities: Whether it gave probabilities or several answers.}
  respondents_models:
    rows: Each comparison of a model with people, over all items.
    columns: {n_fitted: The number of people whom the regression learned from.}
  respondents_items: {rows: "A model beside people on one item, or on one option of an unordered item."}
  respondents_baselines:
    rows: How well a model and its baselines predict each person’s answers.
    columns: {predictor: "The model, its shuffled answers, or a regression on the traits."}
  respondents_associations:
    rows: How two items go together.
    columns: {item_a: The first item., item_b: The second item., measure: The correlation or Cramér’s V., estimate: The figure for the model.}
  respondents_reliability: {rows: The reliability of each scale in each source.}
  respondents_factors:
    rows: How well each principal component is reproduced.
    columns: {leading_items: The items that load most on it., congruence: Tucker’s congruence of the model’s loadings with people’s.,
      halves: The same for two random halves of the people., variance: The share of the model’s variance that it holds.,
      people_variance: The same for people.}
  respondents_loadings: {rows: Each item’s varimax loading on each component., columns: {estimate: The model’s loading.}}
  respondents_map:
    rows: Where real or simulated people lie on the map.
    columns: {sd_x: The standard deviation of x., sd_y: The standard deviation of y., covariance: The covariance of x and y.}
  respondents_map_countries: {rows: Each country on the map.}
  respondents_groups: {rows: "Each comparison of a model with people in one group, over all items."}
  respondents_group_items: {rows: A model beside people on one item in one group.}
  respondents_group_reliability: {rows: The reliability of each scale in each source and group.}
  respondents_traits:
    rows: How much a trait matters in the model’s answers and in people’s.
    columns: {n_groups: The number of the trait’s groups that are shown., estimate: The model’s figure less people’s.}
  respondents_regressions: {rows: A coefficient from real and from simulated answers., columns: {estimate: The model’s coefficient.}}
  respondents_balance:
    rows: Whether the simulated people who have a real answer are like those who have none.
    columns: {term: The trait or level that is compared., with_answer: Its mean among those with a real answer.,
      without_answer: Its mean among the others.}
  combined_estimates:
    rows: A mean or a coefficient from real answers, from simulated ones, or from both.
    columns: {term: "The mean, or a regression’s term.", method: "One of people, model and combined.", formula: The regression.,
      n_effective: How many real people alone would be as precise., n_effective_regression: The same with a regression in the model’s place.,
      n_people: The number with a real answer., n_simulated: The number with only a simulated one.,
      weight: The multiple of the model’s correction that is added to people’s estimate.,
      unbalanced: Whether those with a real answer clearly differ from the others.}
