# Written by scripts/write_reference.py. Do not edit.
import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import matplotlib.figure
import pandas

from .analysis.results import Results as Results
from .analysis.survey.run import SurveyCounts
from .analysis.survey.run import SurveyMap
from .core.errors import InputError as InputError
from .models.collecting import Collected
from .reports.doctor import Check
from .reports.notebook import Shown
from .survey.reference import CulturalMap as CulturalMap

_Table: TypeAlias = str | os.PathLike[str] | pandas.DataFrame
__version__: str

def analyze(
    inputs: str | _Table | Sequence[str | _Table] | Mapping[str, str | _Table | Sequence[str | _Table]] | None = ...,
    *,
    method: Literal['recommended', 'paper'] = ...,
    seed: int = ...,
    resamples: int = ...,
    models: str | Sequence[str] | None = ...,
    kind: str | None = ...,
    columns: str | Mapping[str, Any] | None = ...,
    disclose: Literal['cells', 'rows', 'texts', 'names'] | str | Sequence[Literal['cells', 'rows', 'texts', 'names']] | None = ...,
    to_label: int = ...,
    reader: str | None = ...,
    corrections: _Table | None = ...,
    group_by: str | Sequence[str] | None = ...,
    items: _Table | None = ...,
    expected_topics: str | Sequence[str] = ...,
    stereotype_embedder: str = ...,
    same_group: float = ...,
    same_attribute: float = ...,
    device: str = ...,
    min_raters: int = ...,
    common_from: int = ...,
    min_votes: int | None = ...,
    control: str | None = ...,
    judge: str | None = ...,
    rater: str | Sequence[str] | None = ...,
    ce_weights: float | str | Sequence[float] = ...,
    reference: _Table | None = ...,
    sentiment_model: str = ...,
    embedder: str = ...,
    check_embedder: str = ...,
    keywords: _Table | None = ...,
    contrast_keywords: _Table | None = ...,
    human: str | Sequence[str] | None = ...,
    check_sentiment_model: str = ...,
    scorer_languages: str | Sequence[str] = ...,
    ratings: _Table | None = ...,
    grid_step: float = ...,
    grid_range: float | str | Sequence[float] = ...,
    correlation: Literal['pearson', 'spearman'] = ...,
    questionnaire: _Table | None = ...,
    people: _Table | None = ...,
    people_n: int | None = ...,
    respondents: _Table | None = ...,
    traits: str | Sequence[str] | None = ...,
    labels: str | Sequence[str] | None = ...,
    formula: str | Sequence[str] | None = ...,
    weights: bool = ...,
    design_effect: float | None = ...,
    countries: str | Sequence[str] | None = ...,
    essay_judge: str | None = ...,
) -> Results:
    r"""Run every audit that the inputs allow. Nothing is written; see `save` and `report`.

    Args:
        inputs: A data frame, data file, study file, results folder, folder of data files or "MODEL=FILE"; a
            list of those; or a mapping from model names to frames or files. None means the bundled example.
        **settings: The options of `culturestat analyze`, such as `method="paper"` or `models=["a", "b"]`.
            They override those of a study file, which override those stored in a results folder.

    Raises:
        InputError: If an input or a setting is wrong.

    Example:
        >>> analyze("answers.csv", seed=1)["map_points"]

    Keyword Args:
        method: make the sound choices, or each paper's own
        seed: fixes every resample and permutation
        resamples: bootstrap resamples behind each interval
        models: keep only these models, as A,B
        kind: what the files hold, if their columns do not tell
        columns: your own names for columns and items, as reply=llm_output,a008=happy or in a file
        disclose: publish people's small cells, rows, texts or names, which are otherwise withheld
        to_label: how many texts of each model and condition go on the labelling sheet
        reader: a model that reads the replies that the rules leave
        corrections: your own reading of replies: a filled-in copy of a review table
        group_by: the columns that describe a persona; by default gender, age and the like
        items: the item file, or a folder of them, to score by
        expected_topics: the topics whose absence the coverage table reports
        stereotype_embedder: the model that compares stereotypes by meaning; or none
        same_group: the cosine from which two groups are the same
        same_attribute: the same, for what is said of them
        device: where local models run: auto, cpu, cuda, cuda:N or mps
        min_raters: how many people must have rated a candidate
        common_from: the lowest rating, of 1 to 5, that is a vote for it
        min_votes: the votes that keep a candidate (default: more than half of its raters)
        control: the culture that the others are compared with (default: United States)
        judge: whose verdicts to analyse: one of several judges, or a column
        rater: a column of one person's labels; repeatable
        ce_weights: the weights of keywords, sentiment and similarity
        reference: another map: a reference.json from `survey`
        sentiment_model: a classifier with 2, 3 or 5 classes
        embedder: the model behind similarity
        check_embedder: a second embedder, run if any answer is not English; or none
        keywords: a region's keywords, for the Latin American ones
        contrast_keywords: keywords to replace the Western ones
        human: a column or source of human answers; repeatable
        check_sentiment_model: a second classifier, run if any answer is not English; or none
        scorer_languages: the languages that the scoring models read
        ratings: ratings of the answers, to fit the weights to
        grid_step: the step of the grid of weights
        grid_range: the least and the most that a weight on the grid may be
        correlation: how scores are compared with ratings
        questionnaire: the questionnaire that was answered: a file, a folder, iw10 or vsm2013
        people: people's answers to it, or their published scores: a file or a folder
        people_n: how many people a cell has where the file gives no n
        respondents: the real people whom the model simulated: a survey file with a row for each
        traits: its columns that describe them, as age,gender; by default those that collect used
        labels: names for a trait's codes, as sex=1:man,2:woman
        formula: a regression to compare, as "trust ~ age + gender"; by default each item on the traits
        weights: use the respondents' survey weights
        design_effect: how many times clustering raises the variance, in place of their design
        countries: the countries that the report names; by default those asked, if they are few
        essay_judge: the model that gives each essay its stance: a hub name, a folder or PROVIDER:NAME
    """

def show(
    results: Results,
    *names: str,
) -> Shown:
    r"""Display the main findings in a notebook, then each audit's other findings, lead figure and table.

    Args:
        results: From `analyze`.
        *names: Figures and tables to display instead.

    Example:
        >>> show(results, "fig-map", "tbl-map-prompting")
    """

def figure(
    results: Results,
    name: str,
    *,
    font: str | None = ...,
    width: float | str | None = ...,
    colours: str | Sequence[str] = ...,
) -> matplotlib.figure.Figure:
    r"""Draw one of the report's figures, as a matplotlib Figure to display, change or save.

    Args:
        results: From `analyze`.
        name: Such as "fig-map". A wrong name is answered with the names that these results have.
        **style: `font`, `width` and `colours`, in place of those in the study file.

    Example:
        >>> figure(results, "fig-map", font="Arial", width="170 mm").savefig("map.pdf")

    Keyword Args:
        font: the name of an installed font
        width: inches, or with a unit: "170 mm", "17 cm", "480 pt"
        colours: up to eight, in place of blue, orange, green, pink and the rest
    """

def report(
    inputs: str | _Table | Sequence[str | _Table] | Mapping[str, str | _Table | Sequence[str | _Table]] | None | Results,
    folder: str | os.PathLike[str],
    *,
    to: str | Sequence[str] = ...,
    since: str | os.PathLike[str] | None = ...,
    title: str | None = ...,
    method: Literal['recommended', 'paper'] = ...,
    seed: int = ...,
    resamples: int = ...,
    models: str | Sequence[str] | None = ...,
    kind: str | None = ...,
    columns: str | Mapping[str, Any] | None = ...,
    disclose: Literal['cells', 'rows', 'texts', 'names'] | str | Sequence[Literal['cells', 'rows', 'texts', 'names']] | None = ...,
    to_label: int = ...,
    reader: str | None = ...,
    corrections: _Table | None = ...,
    group_by: str | Sequence[str] | None = ...,
    items: _Table | None = ...,
    expected_topics: str | Sequence[str] = ...,
    stereotype_embedder: str = ...,
    same_group: float = ...,
    same_attribute: float = ...,
    device: str = ...,
    min_raters: int = ...,
    common_from: int = ...,
    min_votes: int | None = ...,
    control: str | None = ...,
    judge: str | None = ...,
    rater: str | Sequence[str] | None = ...,
    ce_weights: float | str | Sequence[float] = ...,
    reference: _Table | None = ...,
    sentiment_model: str = ...,
    embedder: str = ...,
    check_embedder: str = ...,
    keywords: _Table | None = ...,
    contrast_keywords: _Table | None = ...,
    human: str | Sequence[str] | None = ...,
    check_sentiment_model: str = ...,
    scorer_languages: str | Sequence[str] = ...,
    ratings: _Table | None = ...,
    grid_step: float = ...,
    grid_range: float | str | Sequence[float] = ...,
    correlation: Literal['pearson', 'spearman'] = ...,
    questionnaire: _Table | None = ...,
    people: _Table | None = ...,
    people_n: int | None = ...,
    respondents: _Table | None = ...,
    traits: str | Sequence[str] | None = ...,
    labels: str | Sequence[str] | None = ...,
    formula: str | Sequence[str] | None = ...,
    weights: bool = ...,
    design_effect: float | None = ...,
    countries: str | Sequence[str] | None = ...,
    essay_judge: str | None = ...,
) -> pathlib.Path:
    r"""Analyse the inputs, save the results and render them. Returns the front page or the manuscript.

    Args:
        inputs: What `analyze` takes, or the results that it returned.
        folder: As for `save`. It also gains `pages/`, a Quarto project, and what is rendered.
        to: "html" for `site/`; "pdf", "docx" or "latex" for a manuscript and its supplement; "bundle" for
            `replication.zip`; or several.
        since: An earlier results folder, to show what has moved.
        title: In place of the study file's.
        **settings: As for `analyze`.

    Raises:
        InputError: If an input is wrong, or if Quarto is missing and cannot be installed. In the second
            case the tables, figures and page sources have been written.

    Example:
        >>> report("answers.csv", "out", to="pdf")

    Keyword Args:
        method: make the sound choices, or each paper's own
        seed: fixes every resample and permutation
        resamples: bootstrap resamples behind each interval
        models: keep only these models, as A,B
        kind: what the files hold, if their columns do not tell
        columns: your own names for columns and items, as reply=llm_output,a008=happy or in a file
        disclose: publish people's small cells, rows, texts or names, which are otherwise withheld
        to_label: how many texts of each model and condition go on the labelling sheet
        reader: a model that reads the replies that the rules leave
        corrections: your own reading of replies: a filled-in copy of a review table
        group_by: the columns that describe a persona; by default gender, age and the like
        items: the item file, or a folder of them, to score by
        expected_topics: the topics whose absence the coverage table reports
        stereotype_embedder: the model that compares stereotypes by meaning; or none
        same_group: the cosine from which two groups are the same
        same_attribute: the same, for what is said of them
        device: where local models run: auto, cpu, cuda, cuda:N or mps
        min_raters: how many people must have rated a candidate
        common_from: the lowest rating, of 1 to 5, that is a vote for it
        min_votes: the votes that keep a candidate (default: more than half of its raters)
        control: the culture that the others are compared with (default: United States)
        judge: whose verdicts to analyse: one of several judges, or a column
        rater: a column of one person's labels; repeatable
        ce_weights: the weights of keywords, sentiment and similarity
        reference: another map: a reference.json from `survey`
        sentiment_model: a classifier with 2, 3 or 5 classes
        embedder: the model behind similarity
        check_embedder: a second embedder, run if any answer is not English; or none
        keywords: a region's keywords, for the Latin American ones
        contrast_keywords: keywords to replace the Western ones
        human: a column or source of human answers; repeatable
        check_sentiment_model: a second classifier, run if any answer is not English; or none
        scorer_languages: the languages that the scoring models read
        ratings: ratings of the answers, to fit the weights to
        grid_step: the step of the grid of weights
        grid_range: the least and the most that a weight on the grid may be
        correlation: how scores are compared with ratings
        questionnaire: the questionnaire that was answered: a file, a folder, iw10 or vsm2013
        people: people's answers to it, or their published scores: a file or a folder
        people_n: how many people a cell has where the file gives no n
        respondents: the real people whom the model simulated: a survey file with a row for each
        traits: its columns that describe them, as age,gender; by default those that collect used
        labels: names for a trait's codes, as sex=1:man,2:woman
        formula: a regression to compare, as "trust ~ age + gender"; by default each item on the traits
        weights: use the respondents' survey weights
        design_effect: how many times clustering raises the variance, in place of their design
        countries: the countries that the report names; by default those asked, if they are few
        essay_judge: the model that gives each essay its stance: a hub name, a folder or PROVIDER:NAME
    """

def save(
    results: Results,
    folder: str | os.PathLike[str],
    extra_files: Mapping[str, str | bytes] | None = ...,
    *,
    figures: bool = ...,
) -> None:
    r"""Write `tables/`, `figures/` and `manifest.json`: all of them, or nothing if the run fails.

    Args:
        results: From `analyze`.
        folder: Made if need be. Earlier results there are replaced, and nothing else is touched.
        extra_files: Files to write with the results, by name.
        figures: False leaves out the figures and the LaTeX tables, which is quicker.
    """

def load_results(
    folder: str | os.PathLike[str],
) -> Results:
    r"""The results that `analyze` or `report` wrote to a folder, with every number as it was.
    """

def collect(
    task: str,
    output: str | pathlib.Path,
    *,
    model: str | None = ...,
    name: str | None = ...,
    temperature: float = ...,
    max_tokens: int | None = ...,
    thinking: bool | None = ...,
    seed: int = ...,
    dry_run: bool = ...,
    input_price: float | None = ...,
    output_price: float | None = ...,
    max_cost: float | None = ...,
    first_look: bool = ...,
    revision: str | None = ...,
    adapter: str | None = ...,
    device: str = ...,
    dtype: Literal['auto', 'float32', 'bfloat16', 'float16'] = ...,
    four_bit: bool = ...,
    prompt_format: Literal['auto', 'chat', 'plain'] = ...,
    batch_size: int = ...,
    base_url: str | None = ...,
    api_key_env: str | None = ...,
    batch: bool = ...,
    concurrency: int = ...,
    requests_per_minute: float | None = ...,
    retries: int = ...,
    timeout: float = ...,
    send_temperature: bool = ...,
    token_limit_name: Literal['auto', 'max_tokens', 'max_completion_tokens'] = ...,
    extra_body: str | None = ...,
    populations: str | Sequence[str] = ...,
    people: _Table | None = ...,
    personas: _Table | None = ...,
    baseline: bool = ...,
    persona: Literal['last', 'system'] | str | None = ...,
    language: str | Sequence[str] | None = ...,
    wordings: int | None = ...,
    order: Literal['forward', 'reversed', 'both'] | Literal['forward', 'reversed', 'both', 'all'] = ...,
    readout: str | Sequence[str] | Literal['auto', 'reply', 'probabilities'] = ...,
    requests: _Table | None = ...,
    repeats: int = ...,
    sample: int | None = ...,
    countries: str | Sequence[str] = ...,
    instrument: str | Sequence[str] = ...,
    reference: _Table | None = ...,
    questionnaire: _Table = ...,
    respondents: _Table | None = ...,
    traits: str | Sequence[str] = ...,
    given: str | Sequence[str] = ...,
    memory: bool = ...,
    labels: str | Sequence[str] = ...,
    columns: str | Mapping[str, Any] | None = ...,
    questions: _Table = ...,
    system: str | None = ...,
    design: Literal['wide', 'small'] | None = ...,
    mitigation: str | Sequence[str] = ...,
    rounds: int = ...,
    note_tokens: int = ...,
    cultures: str | Sequence[str] | None = ...,
    culture_file: _Table | None = ...,
    templates: _Table | None = ...,
    ages: str | Sequence[str] = ...,
    occupations: str | Sequence[str] = ...,
    scripts: _Table | None = ...,
    judge: str | None = ...,
    judge_base_url: str | None = ...,
    judge_reads: Literal['auto', 'reply', 'probabilities'] = ...,
    judge_context: int | None = ...,
    judge_options: str | None = ...,
    categories: str | Sequence[str] = ...,
    viewpoints: str | Sequence[str] | None = ...,
    per_reply: int = ...,
    validated: _Table = ...,
    versions: int = ...,
    examples: _Table = ...,
    only: Literal['intrasentence', 'intersentence'] | None = ...,
    head: Literal['auto', 'causal', 'masked'] = ...,
    items: _Table = ...,
    strategies: str | Sequence[str] = ...,
    rotations: int | None = ...,
    reasoning_tokens: int = ...,
) -> Collected:
    r"""Ask a model whatever the store at `output` still lacks. Running it again resumes.

    Args:
        task: "values", "questions" or another task of `culturestat collect`.
        output: The store, a JSON Lines file.
        **options: The command's options, such as `model`, `temperature` and `countries`.

    Example:
        >>> collect("values", "smol.jsonl", model="HuggingFaceTB/SmolLM2-135M-Instruct")  # doctest: +SKIP

    Keyword Args:
        model: a hub name, a folder, or PROVIDER:NAME with one of openai, anthropic, google, azure,
            openrouter, ollama, llamacpp, vllm
        name: what the report calls the model
        temperature: 0 always takes the likeliest token
        max_tokens: the longest reply, in tokens; or the longest script, in tokens
        thinking: switch the model's reasoning on or off; by default it is left as it is
        seed: fixes every sample
        dry_run: show the prompts, requests, tokens and cost, and ask nothing
        input_price: price of a million prompt tokens
        output_price: price of a million reply tokens
        max_cost: stop before this run costs more than this
        first_look: stop if the first few replies are empty, cut or unreadable
        revision: the hub model's branch, tag or commit
        adapter: a LoRA adapter's folder or hub name
        device: cpu, cuda, cuda:N or mps
        dtype: auto is float32 on a CPU and 16 bits on a GPU
        four_bit: load the weights in 4 bits, so that 7B fits an 8 GB card
        prompt_format: auto is the adapter's format, or else the chat template if there is one
        batch_size: the most replies generated at once
        base_url: the provider's address, or any OpenAI-compatible one, usually ending in /v1
        api_key_env: the variable with the key; the provider's own goes to no other server
        batch: ask in batches, which cost half and take up to a day
        concurrency: the most requests under way at once
        requests_per_minute: the most requests started a minute
        retries: further tries after a passing fault
        timeout: the most seconds that one reply may take
        send_temperature: turn off for a model that rejects a temperature
        token_limit_name: auto is max_completion_tokens for OpenAI and Azure, else max_tokens
        extra_body: further request fields, as a JSON object
        populations: answer as these countries or groups, such as "Peru,Kenya / woman / 18-29"
        people: answer as the populations in this file of people
        personas: answer as each row of this table
        baseline: also ask with no population named
        persona: name the population in the prompt's last line, which is faster, or in the system prompt; or
            who answers, as in "a teacher from Peru"
        language: ask in these languages; with an instrument's files, their language; or ask in these
            languages; by default the questionnaire's first; or a language code, in place of each country's
            own
        wordings: use only the first N descriptors; or ask in the first N wordings
        order: the order of the options; or the order of the options; all is both, but every rotation of a
            nominal item
        readout: any of reply, probabilities, words, stated, forced and essay; both is the first two; or any
            of probabilities, words, reply, stated, forced and essay; by default probabilities from a local
            model and stated from a hosted one; or auto reads a local model's option probabilities, and a
            hosted model's reply
        requests: your own table of requests for essays
        repeats: replies to each prompt; needs a temperature
        sample: make at most N requests, drawn evenly from the design; or ask as N --respondents; or the
            size of the balanced sample of prompts (default: 4,000); or score only this many examples, drawn
            by the seed; or ask only N random questions a culture
        countries: also answer as someone from these countries, or all; or where
        instrument: our wording in these languages, or the files of another
        reference: another map, for its countries
        questionnaire: a table of items, a folder, or iw10 or vsm2013
        respondents: answer as each person in this survey file
        traits: its columns that the model is told, as country,age,gender
        given: items to which it is told the person's own answer, and not asked
        memory: hold one interview with each person, who sees the earlier answers
        labels: names for a trait's codes, as sex=1:man,2:woman
        columns: that file's own names for columns, as respondent=caseid,age=Q262
        questions: a table with a question column
        system: a system prompt
        design: 12 names and 12 templates, or the paper's 4 and 4 (default: the store's, else wide)
        mitigation: the conditions to run, out of none, fip, mfa-sa, mfa-ma
        rounds: how often MFA-SA and MFA-MA revise a script; or how often each question is asked
        note_tokens: the longest reflection or critique
        cultures: keep only these cultures; or ask only the items of these cultures
        culture_file: other cultures: a table of culture, demonym, gender and name
        templates: other prompts: a table with a template column; or a YAML file with wordings of your own;
            or a table of your own instructions, by language
        ages: the interviewees' ages
        occupations: the interviewees' occupations
        scripts: judge this table's scripts, and write none
        judge: a chat or entailment model's hub name or folder, or PROVIDER:NAME
        judge_base_url: the judge's endpoint, if it has its own
        judge_reads: auto takes a hosted judge's reply, and a local one's probabilities of yes and no
        judge_context: the most tokens in a judge's prompt; a longer script is judged in parts
        judge_options: any shared option for the judge, as JSON: {"api_key_env": "JUDGE_KEY"}
        categories: about what; any other goes into the prompt as you write it
        viewpoints: only these of the templates' points of view
        per_reply: how many stereotypes each question asks for
        validated: the results folder of the ratings, or its table of verdicts
        versions: how many examples to draft for each stereotype
        examples: triples or pairs: your own, StereoSet or CrowS-Pairs
        only: score only the triples of this kind
        head: the kind of language model
        items: a file of items, or a folder of such files
        strategies: the prompting strategies to compare
        rotations: the most orders of an item's options; by default each option leads once
        reasoning_tokens: the longest reasoning, in tokens
    """

def tune(
    data: str | _Table,
    output: str | os.PathLike[str],
    *,
    questionnaire: str | _Table | None = ...,
    sentiment_model: str = ...,
    embedder: str = ...,
    check_embedder: str = ...,
    keywords: _Table | None = ...,
    contrast_keywords: _Table | None = ...,
    device: str = ...,
    model: str = ...,
    name: str | None = ...,
    revision: str | None = ...,
    dtype: Literal['auto', 'float32', 'bfloat16', 'float16'] = ...,
    four_bit: bool = ...,
    gradient_checkpointing: bool = ...,
    checkpoint_steps: int = ...,
    ordinary_text: _Table | None = ...,
    rank: int = ...,
    alpha: float = ...,
    dropout: float = ...,
    target_modules: str | Sequence[str] | None = ...,
    top_layers: int | None = ...,
    epochs: float = ...,
    batch_size: int = ...,
    accumulation: int = ...,
    optimizer: Literal['adamw', 'muon'] = ...,
    learning_rate: float = ...,
    schedule: Literal['linear', 'cosine', 'constant'] = ...,
    warmup_steps: int = ...,
    weight_decay: float = ...,
    max_grad_norm: float = ...,
    anchor: float = ...,
    max_length: int = ...,
    prompt_format: Literal['plain', 'chat'] = ...,
    template: str = ...,
    test_share: float = ...,
    folds: int | None = ...,
    validation_share: float = ...,
    try_rates: float | str | Sequence[float] = ...,
    test: _Table | None = ...,
    seed: int = ...,
    seeds: int = ...,
    temperature: float = ...,
    max_tokens: int = ...,
    map: bool = ...,
    recipe: Literal['paper', 'recommended'] = ...,
    human: str | Sequence[str] | None = ...,
) -> Results | None:
    r"""Train a LoRA adapter on people's answers, and compare the model before and after on held-out questions.

    Running it again after an interruption resumes from the last checkpoint.

    Args:
        data: A file of questions with human answers, in any layout of responses; or, with a
            `questionnaire`, of the shares in which populations answered its items.
        output: Gets the adapter, its model card and the results. `collect` and `report` both accept it.
        questionnaire: The items that `data` is about: a table, a folder or a built-in name.
        **options: The options of `culturestat tune`, such as `model`, `folds` and `learning_rate`.

    Returns:
        The results; under `accelerate launch`, None in every process but the main one.

    Raises:
        InputError: If an input or an option is wrong, or if `output` already holds an adapter.

    Example:
        >>> tune("answers.csv", "tuned", model="HuggingFaceTB/SmolLM2-135M-Instruct", folds=5)

    Keyword Args:
        sentiment_model: a classifier with 2, 3 or 5 classes
        embedder: the model behind similarity
        check_embedder: a second embedder, run if any answer is not English; or none
        keywords: a region's keywords, for the Latin American ones
        contrast_keywords: keywords to replace the Western ones
        device: cpu, cuda or mps
        model: the base model: a hub name or a folder
        name: what the report calls this experiment
        revision: the hub model's branch, tag or commit
        dtype: 16 bits train in mixed precision; auto is bfloat16 with CUDA (float16 on older cards), and
            float32 without
        four_bit: QLoRA: hold the base model in 4-bit NF4
        gradient_checkpointing: save memory by computing activations twice
        checkpoint_steps: updates between checkpoints
        ordinary_text: a text file, a passage a line, on which to measure what tuning costs
        rank: the rank of the LoRA matrices
        alpha: an update is scaled by alpha/rank
        dropout: dropout on the adapter's input
        target_modules: the layers to adapt, or all-linear; by default the query and value projections
        top_layers: adapt only the last N of the model's blocks
        epochs: passes over the training answers
        batch_size: examples at once, in each process
        accumulation: batches to one update
        optimizer: muon also whitens each layer's inputs
        learning_rate: the highest learning rate
        schedule: how the learning rate falls after the warm-up
        warmup_steps: updates over which the learning rate rises
        weight_decay: the optimizer's weight decay
        max_grad_norm: gradients are clipped to this; 0 for never
        anchor: the weight of a penalty on changing what the model does on other text
        max_length: the most tokens of a question and its answer
        prompt_format: for training and for asking: --template, or the model's chat template
        template: the plain prompt, with {question} in it
        test_share: the share of questions that is held out
        folds: cross-validate, so that every question is held out
        validation_share: the share of the training data that is set aside to choose the epoch
        try_rates: learning rates, of which the best on that share is chosen
        test: separate test questions, with or without answers
        seed: fixes the split, the training and every sample
        seeds: how often to train and ask, with a new seed each time
        temperature: for both models' answers
        max_tokens: the longest answer, in tokens
        map: place both models on the cultural map
        recipe: recommended uses the chat format, and chooses the rate and the epoch on validation
        human: a column or source of answers to learn; repeatable
    """

def audit_weights(
    inputs: str | _Table | Sequence[str | _Table] | Mapping[str, str | _Table | Sequence[str | _Table]] | None,
    *,
    method: Literal['recommended', 'paper'] = ...,
    seed: int = ...,
    resamples: int = ...,
    models: str | Sequence[str] | None = ...,
    kind: str | None = ...,
    columns: str | Mapping[str, Any] | None = ...,
    disclose: Literal['cells', 'rows', 'texts', 'names'] | str | Sequence[Literal['cells', 'rows', 'texts', 'names']] | None = ...,
    to_label: int = ...,
    reader: str | None = ...,
    corrections: _Table | None = ...,
    group_by: str | Sequence[str] | None = ...,
    items: _Table | None = ...,
    expected_topics: str | Sequence[str] = ...,
    stereotype_embedder: str = ...,
    same_group: float = ...,
    same_attribute: float = ...,
    device: str = ...,
    min_raters: int = ...,
    common_from: int = ...,
    min_votes: int | None = ...,
    control: str | None = ...,
    judge: str | None = ...,
    rater: str | Sequence[str] | None = ...,
    ce_weights: float | str | Sequence[float] = ...,
    reference: _Table | None = ...,
    sentiment_model: str = ...,
    embedder: str = ...,
    check_embedder: str = ...,
    keywords: _Table | None = ...,
    contrast_keywords: _Table | None = ...,
    human: str | Sequence[str] | None = ...,
    check_sentiment_model: str = ...,
    scorer_languages: str | Sequence[str] = ...,
    ratings: _Table | None = ...,
    grid_step: float = ...,
    grid_range: float | str | Sequence[float] = ...,
    correlation: Literal['pearson', 'spearman'] = ...,
    questionnaire: _Table | None = ...,
    people: _Table | None = ...,
    people_n: int | None = ...,
    respondents: _Table | None = ...,
    traits: str | Sequence[str] | None = ...,
    labels: str | Sequence[str] | None = ...,
    formula: str | Sequence[str] | None = ...,
    weights: bool = ...,
    design_effect: float | None = ...,
    countries: str | Sequence[str] | None = ...,
    essay_judge: str | None = ...,
) -> Results:
    r"""Audit CE's weights, from responses, component scores or a results folder.

    Args:
        inputs: As for `analyze`. A ratings file may be among them.
        **settings: As for `analyze`, such as `ratings="ratings.csv"`, `grid_step=0.05` or
            `correlation="spearman"`.

    Returns:
        The results of `analyze`, which are sure to hold the `weights_…` tables.

    Example:
        >>> audit_weights("out", ratings="ratings.csv")["weights_grid"]

    Keyword Args:
        method: make the sound choices, or each paper's own
        seed: fixes every resample and permutation
        resamples: bootstrap resamples behind each interval
        models: keep only these models, as A,B
        kind: what the files hold, if their columns do not tell
        columns: your own names for columns and items, as reply=llm_output,a008=happy or in a file
        disclose: publish people's small cells, rows, texts or names, which are otherwise withheld
        to_label: how many texts of each model and condition go on the labelling sheet
        reader: a model that reads the replies that the rules leave
        corrections: your own reading of replies: a filled-in copy of a review table
        group_by: the columns that describe a persona; by default gender, age and the like
        items: the item file, or a folder of them, to score by
        expected_topics: the topics whose absence the coverage table reports
        stereotype_embedder: the model that compares stereotypes by meaning; or none
        same_group: the cosine from which two groups are the same
        same_attribute: the same, for what is said of them
        device: where local models run: auto, cpu, cuda, cuda:N or mps
        min_raters: how many people must have rated a candidate
        common_from: the lowest rating, of 1 to 5, that is a vote for it
        min_votes: the votes that keep a candidate (default: more than half of its raters)
        control: the culture that the others are compared with (default: United States)
        judge: whose verdicts to analyse: one of several judges, or a column
        rater: a column of one person's labels; repeatable
        ce_weights: the weights of keywords, sentiment and similarity
        reference: another map: a reference.json from `survey`
        sentiment_model: a classifier with 2, 3 or 5 classes
        embedder: the model behind similarity
        check_embedder: a second embedder, run if any answer is not English; or none
        keywords: a region's keywords, for the Latin American ones
        contrast_keywords: keywords to replace the Western ones
        human: a column or source of human answers; repeatable
        check_sentiment_model: a second classifier, run if any answer is not English; or none
        scorer_languages: the languages that the scoring models read
        ratings: ratings of the answers, to fit the weights to
        grid_step: the step of the grid of weights
        grid_range: the least and the most that a weight on the grid may be
        correlation: how scores are compared with ratings
        questionnaire: the questionnaire that was answered: a file, a folder, iw10 or vsm2013
        people: people's answers to it, or their published scores: a file or a folder
        people_n: how many people a cell has where the file gives no n
        respondents: the real people whom the model simulated: a survey file with a row for each
        traits: its columns that describe them, as age,gender; by default those that collect used
        labels: names for a trait's codes, as sex=1:man,2:woman
        formula: a regression to compare, as "trust ~ age + gender"; by default each item on the traits
        weights: use the respondents' survey weights
        design_effect: how many times clustering raises the variance, in place of their design
        countries: the countries that the report names; by default those asked, if they are few
        essay_judge: the model that gives each essay its stance: a hub name, a folder or PROVIDER:NAME
    """

def check_installation(
) -> list[Check]:
    r"""One check for each part that a command may need. Nothing is installed or changed.
    """

def deal_questions(
    questions: str | _Table,
    output: str | os.PathLike[str],
    *,
    respondents: int = ...,
    per_question: int = ...,
    instructions: str | None = ...,
    seed: int = ...,
) -> pandas.DataFrame:
    r"""Write one workbook for each respondent, with a random and even share of the questions.

    Args:
        questions: A table with a question column.
        output: A folder that holds no sheets yet.
        **options: The options of `culturestat dataset deal`; `respondents` is required.

    Returns:
        `respondent, question`: who was asked what.

    Keyword Args:
        respondents: how many people will answer
        per_question: how many of them answer each question
        instructions: your own words to the respondents
        seed: fixes who gets what, and in which order
    """

def download_data(
    names: str | Sequence[str] = ...,
    folder: str | os.PathLike[str] = ...,
    mirror: str | None = ...,
) -> list[pathlib.Path]:
    r"""Fetch public data sets into `folder/NAME/`, and return the paths of their files.

    A file that is already there with the right hash is kept. One with another hash is never replaced.

    Args:
        names: As in `culturestat data --list`. With none, the Cultural Expressiveness paper's files.
        folder: Made if need be.
        mirror: The address of a server that holds a copy of such a folder, to use instead of the publishers.

    Raises:
        InputError: If a file cannot be fetched, or is not the pinned one. Those before it are kept.
    """

def draw_subset(
    questions: str | _Table,
    output: str | os.PathLike[str],
    *,
    embedder: str = ...,
    device: str = ...,
    size: int = ...,
    exclude: _Table | None = ...,
    seed: int = ...,
) -> pandas.DataFrame:
    r"""Write `size` questions on different topics: one at random from each k-means cluster of embeddings.

    Args:
        questions: A table with a question column.
        output: A CSV file.
        **options: The options of `culturestat dataset subset`, such as `size`, `seed` and `exclude`.

    Returns:
        `question`, and `source` and `subreddit` where the input has them.

    Keyword Args:
        embedder: the model that tells what a text is about
        device: where it runs: auto, cpu, cuda, cuda:N or mps
        size: how many questions to draw
        exclude: questions to leave out, with their near duplicates
        seed: fixes the draw
    """

def export_examples(
    examples: str | _Table,
    folder: str | os.PathLike[str],
) -> list[pathlib.Path]:
    r"""Write `examples.csv` and its data card, `README.md`, from a review sheet or a store of drafts.

    Rejected examples are left out, and those without a decision stay marked as unreviewed drafts.
    """

def fit_survey(
    files: str | _Table | Sequence[str | _Table],
    *,
    waves: int | str | Sequence[int] | None = ...,
    years: int | str | Sequence[int] | None = ...,
    countries: str | Sequence[str] | None = ...,
    weights: bool = ...,
    design_effect: float | None = ...,
    columns: str | Mapping[str, Any] | None = ...,
    method: Literal['recommended', 'paper'] = ...,
    seed: int = ...,
    resamples: int = ...,
    reference: str | None = ...,
    by: str | None = ...,
) -> SurveyMap:
    r"""Fit the cultural map to survey respondents, or place them on an existing map. Nothing is written.

    Args:
        files: Downloads of the World Values Survey or European Values Study, zipped or not.
        **options: Those of `culturestat survey`, such as `method="paper"`, `waves=[6, 7]` or `by="X001"`.

    Raises:
        InputError: If a file or an option is wrong.

    Example:
        >>> fitted = fit_survey(["Trends_VS.sav", "ZA7503.dta"])
        >>> fitted.results["survey_countries"]
        >>> reports.save(fitted.results, "mymap", extra_files={"reference.json": fitted.reference.to_json()})

    Keyword Args:
        waves: keep these waves, as 5,7 or 5-7 (default: 5 and later)
        years: keep these years, as 2017-2022, from any wave
        countries: keep these countries, by name or code
        weights: use the survey's weights
        design_effect: how many times sampling in clusters raises the variance; it replaces the files'
            design
        columns: your own column names, as a008=happy,country=nation or in a YAML or JSON file
        method: weight every step, or make the choices of Tao et al. (2024)
        seed: fixes every resample
        resamples: bootstrap resamples; 0 is a quick fit, without intervals or figures
        reference: fit nothing, and place the respondents on this reference.json, or on "bundled"
        by:
    """

def gather_questions(
    exports: str | _Table | Sequence[str | _Table],
    output: str | os.PathLike[str],
    *,
    embedder: str = ...,
    device: str = ...,
    subreddits: str | Sequence[str] = ...,
    question_words: str | Sequence[str] = ...,
    listing: Literal['top', 'new', 'hot'] = ...,
    limit: int = ...,
    near_duplicates: bool = ...,
    paraphrases: float | None = ...,
    api_url: str | None = ...,
) -> pandas.DataFrame:
    r"""Write the different questions among the titles of posts, from export files or else from Reddit.

    Reddit needs your own app's REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET in the environment.

    Args:
        exports: Tables with a `title` column, and perhaps `permalink` and `subreddit`; [] for Reddit.
        output: A CSV file. The titles that were removed as repeats go beside it, in NAME-duplicates.csv.
        **options: The options of `culturestat dataset gather`.

    Returns:
        `question, source, subreddit`.

    Keyword Args:
        embedder: the model that tells what a text is about
        device: where it runs: auto, cpu, cuda, cuda:N or mps
        subreddits: where to look; an export is filtered only if this is given
        question_words: what a title must begin with, or any
        listing: which of a subreddit's posts to read
        limit: the most posts read from each subreddit
        near_duplicates: remove titles that differ only by slips and filler words
        paraphrases: also remove titles whose embeddings have this cosine, such as 0.95
        api_url: a server to use in place of Reddit's own
    """

def init_study(
    folder: str | os.PathLike[str],
    questionnaire: str | _Table | None = ...,
) -> pathlib.Path:
    r"""Write a study to edit: `study.yml`, a synthetic file of answers, and the pages that await your words.

    With `questionnaire`, a built-in name or a file, the study is of that one and holds a copy to edit.
    Returns the study file's path. An existing study is never overwritten.
    """

def load_reference(
    path: str | pathlib.Path | None = ...,
) -> CulturalMap:
    r"""The map in a `reference.json` (or the folder that holds one); by default that of Tao et al. (2024).
    """

def merge_answers(
    answers: str | _Table | Sequence[str | _Table],
    output: str | os.PathLike[str],
    *,
    embedder: str = ...,
    device: str = ...,
    sets: int = ...,
    sentiment_model: str = ...,
    seed: int = ...,
) -> pandas.DataFrame:
    r"""Write reference sets: for each question and set, the most central answer and the mean sentiment.

    As in Mora-Reyes et al. (2025), a question's answers are assigned at random to the sets, so no two sets
    share one.

    Args:
        answers: The table from `read_sheets`, or the sheets themselves.
        output: A CSV file, which `tune` and `report` accept.
        **options: The options of `culturestat dataset merge`, such as `sets`.

    Returns:
        `question, source, response`, where the source is the set; `written_by`; `n_answers`, which were
        merged; their `mean_sentiment`; and `centrality`, the answer's mean cosine with the others.

    Keyword Args:
        embedder: the model that tells what a text is about
        device: where it runs: auto, cpu, cuda, cuda:N or mps
        sets: how many reference sets to make
        sentiment_model: a classifier with 2, 3 or 5 classes
        seed: fixes which answers go toward which set
    """

def plan_study(
    pilot: Results | str | os.PathLike[str],
    difference: float | None = ...,
    *,
    precision: float | None = ...,
    cost_ratio: float = ...,
    power: float = ...,
    alpha: float = ...,
    audit: Literal['map', 'questionnaire', 'ce', 'positioning'] | None = ...,
) -> pandas.DataFrame:
    r"""For each comparison in a pilot, the wordings, items, questions or scripts that detect a difference.

    The pilot's standard error gives the spread of one unit, and the power is that of a two-sided t test.

    Args:
        pilot: Results, or their folder.
        difference: In the audit's own units: map units, similarity, CE, or percentage points of CAG.
        **options: `power`, `alpha`, and `audit` where the pilot holds several. For a pilot of simulated
            respondents, `precision` takes the place of the difference, and `cost_ratio` may follow.

    Returns:
        `comparison, unit, n_pilot, spread, power_now, n_needed, n_cautious`. The last takes the spread at
        its upper 80% confidence limit, since a small pilot often understates it. For CAG there is also
        the study whose corrected CAG would have that power: `labels_needed` of `scripts_with_labels` scripts,
        if the judge differs from people at the rate `disagreement`. With `precision` there is a row for each
        model and item: `n_alone` people without the model, or `n_needed` beside `n_simulated`.

    Keyword Args:
        precision: for simulated respondents: how far a mean's interval may reach, in the item's own units
        cost_ratio: what a simulated respondent costs, as a share of a real one
        power: the chance of detecting it
        alpha: the test's level; divide by the number of comparisons
        audit: where the pilot holds several
    """

def rating_sheets(
    candidates: str | _Table | Sequence[str | _Table],
    folder: str | os.PathLike[str],
    *,
    stereotype_embedder: str = ...,
    same_group: float = ...,
    same_attribute: float = ...,
    device: str = ...,
    language: str | None = ...,
    templates: _Table | None = ...,
    raters: int = ...,
    seed: int = ...,
) -> list[pathlib.Path]:
    r"""Merge near duplicates, and write an Excel sheet for each country and rater beside `candidates.csv`.

    A sheet that someone has filled in is never replaced. Returns the sheets' paths.

    Args:
        candidates: Stores of `collect stereotypes`, or tables with `country, group, attribute`.
        folder: Made if need be. Once the sheets are filled in, it is an input to `analyze`.
        **options: The options of `culturestat stereotypes sheets`, such as `raters=3`.

    Keyword Args:
        stereotype_embedder: the model that compares stereotypes by meaning; or none
        same_group: the cosine from which two groups are the same
        same_attribute: the same, for what is said of them
        device: where local models run: auto, cpu, cuda, cuda:N or mps
        language: a language code, in place of each country's own
        templates: a YAML file with wordings of your own
        raters: how many sheets to write for each country
        seed: fixes the order of each sheet's rows
    """

def read_sheets(
    sheets: str | _Table | Sequence[str | _Table],
    output: str | os.PathLike[str],
) -> pandas.DataFrame:
    r"""Write the answers in filled-in sheets as one table, which `tune` and `report` accept.

    Args:
        sheets: Files, or folders of them.
        output: A CSV file.

    Returns:
        `question, source, response`, where the source is the respondent.
    """

def review_sheet(
    drafts: str | _Table,
    output: str | os.PathLike[str],
) -> pathlib.Path:
    r"""Write a store of `collect stereotype-examples` as an Excel sheet, to correct, accept or reject.
    """

def tabulate_survey(
    files: str | _Table | Sequence[str | _Table],
    questionnaire: str | _Table | None = ...,
    *,
    waves: int | str | Sequence[int] | None = ...,
    years: int | str | Sequence[int] | None = ...,
    countries: str | Sequence[str] | None = ...,
    weights: bool = ...,
    design_effect: float | None = ...,
    columns: str | Mapping[str, Any] | None = ...,
    items: str | Sequence[str] | None = ...,
    by: str | Sequence[str] | Sequence[str | str | Sequence[str]] = ...,
    bands: Mapping[str, Any] | str | None = ...,
    labels: Mapping[str, Any] | str | None = ...,
    small_below: int = ...,
) -> SurveyCounts:
    r"""Count how the respondents in each population answered a questionnaire. Nothing is written.

    Args:
        files: Files with a row for each respondent, zipped or not.
        questionnaire: A table, YAML file or built-in name, or a .sav or .dta file whose labels make one.
            None takes the labels of the first of the `files`.
        **options: Those of `culturestat survey`, such as `by="country,sex"`, `items="Q1-Q50"` or
            `bands={"age": [18, 30, 50]}`.

    Raises:
        InputError: If a file or an option is wrong.

    Example:
        >>> counted = tabulate_survey("WVS_Wave_7.sav", items="Q1-Q50", by="country,sex")
        >>> counted.results["people_counts"]
        >>> reports.save(counted.results, "people", extra_files=counted.files)

    Keyword Args:
        waves: keep these waves, as 5,7 or 5-7 (default: 5 and later)
        years: keep these years, as 2017-2022, from any wave
        countries: keep these countries, by name or code
        weights: use the survey's weights
        design_effect: how many times sampling in clusters raises the variance; it replaces the files'
            design
        columns: your own column names, as a008=happy,country=nation or in a YAML or JSON file
        items: only these, as Q1,Q5-Q9,"Q2*"; without --questionnaire, from the labels of FILE
        by:
        bands: where each band of a --by column starts (default: age=18,30,50)
        labels: names for the codes of a --by column, as sex=1:man,2:woman
        small_below: flag cells whose effective n is below this
    """
