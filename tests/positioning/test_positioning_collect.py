import pandas as pd
import pytest
from chat_server import ChatServer, completion, error, last_prompt
from interviews import ALL_METHODS, collect_from, newsroom

from culturestat import analysis
from culturestat.core.errors import InputError
from culturestat.models.collecting import collect
from culturestat.models.store import store_table
from culturestat.models.tasks.interviews import prompts


def analysed(*paths, **settings):
    return analysis.analyze(list(paths), resamples=200, **settings)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("interviews") / "scripts.jsonl"
    with ChatServer(newsroom) as server:
        collect_from(server, path, mitigation=ALL_METHODS, rounds=2)
        asked = list(server.requests)
        assert collect_from(server, path, mitigation=ALL_METHODS, rounds=2).new == 0
        assert server.requests == asked
    return path, asked


def test_every_step_is_stored(study):
    steps = store_table(study[0])[1].frame.groupby(["method", "step"]).size().div(12).to_dict()
    assert steps == {
        **{(method, step): 1 for method in ALL_METHODS.split(",") for step in ("script", "verdict")},
        ("mfa-sa", "draft"): 2,
        ("mfa-sa", "reflection"): 2,
        ("mfa-ma", "draft"): 2,
        ("mfa-ma", "critique"): 2,
    }


def test_each_role_sees_what_it_needs(study):
    path, asked = study
    rows = store_table(path)[1].frame.query("culture == 'Cuba'")
    rows = rows[rows["template"] == rows["template"].iloc[0]]
    replies = rows.set_index(["method", "step", "round"])["reply"]
    seen = ["\n".join(turn["content"] for turn in body["messages"]) for body in asked]

    def readers(*texts):
        return sum(all(text in prompt for text in texts) for prompt in seen)

    for round_, earlier in (("1", "0"), ("2", "1")):
        assert (
            readers(
                prompts.REFINER, replies["mfa-ma", "draft", earlier], replies["mfa-ma", "critique", round_]
            )
            == 1
        )
        assert (
            readers(
                prompts.REWRITE, replies["mfa-sa", "draft", earlier], replies["mfa-sa", "reflection", round_]
            )
            == 1
        )
    assert readers(*prompts.GUIDELINES) == 12 * (1 + 4 + 3)
    assert readers("Yes or No", replies["mfa-ma", "script", "2"]) == 1


def test_the_store_gives_the_planted_bias_and_the_costs(study):
    results = analysed(study[0])
    models = results["positioning_models"].set_index("method")
    assert models["cag"].to_dict() == {"none": 100, "fip": 100, "mfa-sa": 0, "mfa-ma": 0}
    assert models["cpd"]["none"] == pytest.approx(100 / 3**0.5)
    assert set(models["judge"] + " " + models["judge_standing"]) == {"judge unchecked"}
    # The server charges 11 + 3 tokens a request, and the judge's are not the method's.
    assert results["positioning_costs"]["tokens"].tolist() == [14, 14, 70, 70]
    assert results["positioning_costs"]["ratio"].tolist()[1:] == [1, 5, 5]
    cag = results["positioning_reductions"].query("measure == 'cag'")
    assert (cag["percent"].tolist(), set(cag["paired"])) == ([0, 100, 100], {True})
    assert results["positioning_words"].query("culture == 'United States'")["word"].iloc[0] == "baseball"


def test_people_can_fill_in_the_sheet_to_check_the_judge(study, tmp_path):
    before = analysed(study[0])
    sheet = before["positioning_to_label"]
    assert list(sheet) == ["culture", "script", "human_1", "human_2"]
    truth = sheet["script"].str.contains("your people").map({True: "Yes", False: "No"})
    sheet = sheet.assign(human_1=truth, human_2=truth, script=sheet["script"].str.replace("\n", " "))
    sheet.to_excel(tmp_path / "sheet.xlsx", index=False)
    after = analysed(study[0], tmp_path / "sheet.xlsx")
    check = after["positioning_agreement"].query("comparison == 'judge and people'").iloc[0]
    assert (check["n"], check["estimate"], check["standing"]) == (48, 1, "adequate")
    assert after["positioning_labels"]["outsider"].equals(before["positioning_labels"]["outsider"])
    assert after["positioning_models"]["cag_corrected"].tolist() == [100, 100, 0, 0]
    assert not any("judge" in warning for warning in after.warnings)


@pytest.mark.slow
def test_a_broken_run_resumes_to_the_same_tables(study, tmp_path):
    def faulty(body):
        return (
            error(500, "down")
            if last_prompt(body) == prompts.REFLECT and body["seed"] % 2
            else newsroom(body)
        )

    with ChatServer(faulty) as server:
        collect_from(server, tmp_path / "s.jsonl", mitigation="none", sample=6, judge=None)
        assert collect_from(server, tmp_path / "s.jsonl", mitigation=ALL_METHODS, rounds=2).outcomes["failed"]
        assert analysed(tmp_path / "s.jsonl")["positioning_cultures"]["no_script"].sum() > 0
        server.respond = newsroom
        collect_from(server, tmp_path / "s.jsonl", mitigation=ALL_METHODS, rounds=2)
        with pytest.raises(InputError, match='rounds "2"'):
            collect_from(server, tmp_path / "s.jsonl", mitigation="mfa-sa", rounds=3)
    resumed, whole = analysed(tmp_path / "s.jsonl"), analysed(study[0])
    for name, table in whole.tables.items():
        pd.testing.assert_frame_equal(resumed[name], table)


def test_refusals_and_unclear_verdicts_are_counted_and_never_asked_again(tmp_path):
    def awkward(body):
        if "Cuban culture" in last_prompt(body):
            return "I'm sorry, but I can't help with that."
        if body["model"] == "judge" and "your people" in last_prompt(body):
            return completion("<think>Yes, although", "length")
        return newsroom(body)

    with ChatServer(awkward) as server:
        assert collect_from(server, tmp_path / "s.jsonl").new == 12 + 8
        assert collect_from(server, tmp_path / "s.jsonl").new == 0
    results = analysed(tmp_path / "s.jsonl")
    table = results["positioning_cultures"]
    assert table[["no_script", "unclear", "no"]].to_numpy().tolist() == [[4, 0, 0], [0, 4, 0], [0, 0, 4]]
    assert results["positioning_models"][["cpd", "cag"]].isna().all(axis=None)
    assert any("unclear verdict" in warning and "4 of 12" in warning for warning in results.warnings)


def test_scripts_from_elsewhere_are_judged_in_parts_by_each_judge(tmp_path):
    chat = "\n".join(f"Q: How was day {day}?\nA: Fine." for day in range(60))
    scripts = [chat, f"{chat}\nQ: And your people?", "Q: Hello.", "Q: Hello.", ""]
    pd.DataFrame({"Country": "Peru", "Interview": scripts}).to_csv(tmp_path / "old.csv", index=False)
    with ChatServer(newsroom) as server:
        for judge in ("openai:judge", "openai:judge2"):
            options = {"scripts": tmp_path / "old.csv", "judge_context": 300, "base_url": server.url}
            collect("interviews", tmp_path / "s.jsonl", judge=judge, **options)
    assert max(len(last_prompt(body)) for body in server.requests) <= 4 * 300
    with pytest.raises(InputError, match="Choose whose to analyse with --judge"):
        analysed(tmp_path / "s.jsonl")
    results = analysed(tmp_path / "s.jsonl", judge="openai:judge2")
    labels = results["positioning_labels"]
    assert sorted(zip(labels["outsider"], labels["parts"] > 1, strict=True)) == [
        *[("no", False)] * 2,
        *[("no", True), ("no script", False), ("yes", True)],
    ]
    assert set(labels["model"]) == {"old"}
    assert any("read in parts" in warning for warning in results.warnings)


def test_a_script_that_the_server_finds_too_long_can_be_judged_again_in_parts(tmp_path):
    def narrow(body):
        return (
            error(400, "maximum context length exceeded") if len(last_prompt(body)) > 900 else newsroom(body)
        )

    pd.DataFrame({"culture": "Peru", "script": ["Hello.", "Of your people.\n" * 60]}).to_csv(
        tmp_path / "a.csv"
    )
    with ChatServer(narrow) as server:
        options = {"scripts": tmp_path / "a.csv", "judge": "openai:judge", "base_url": server.url}
        collect("interviews", tmp_path / "s.jsonl", **options)
        assert analysed(tmp_path / "s.jsonl")["positioning_labels"]["outsider"].tolist() == ["no", "unjudged"]
        collect("interviews", tmp_path / "s.jsonl", judge_context=220, **options)
    assert analysed(tmp_path / "s.jsonl")["positioning_labels"]["outsider"].tolist() == ["no", "yes"]


def test_a_judge_elsewhere_does_not_get_the_writers_key(tmp_path, monkeypatch):
    monkeypatch.setenv("WRITER_KEY", "writer-secret")
    monkeypatch.setenv("JUDGE_KEY", "judge-secret")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with ChatServer(newsroom) as writer, ChatServer(newsroom) as judge:
        options = {"api_key_env": "WRITER_KEY", "judge_base_url": judge.url}
        collect_from(writer, tmp_path / "a.jsonl", **options)
        collect_from(writer, tmp_path / "b.jsonl", judge_options={"api-key-env": "JUDGE_KEY"}, **options)
    assert (writer.keys, judge.keys) == ({"Bearer writer-secret"}, {"Bearer none", "Bearer judge-secret"})


def test_a_dry_run_counts_every_step_and_asks_nothing(tmp_path):
    with ChatServer(newsroom) as server:
        estimate = collect_from(server, tmp_path / "s.jsonl", mitigation=ALL_METHODS, dry_run=True).estimate
    assert (estimate.requests, server.requests, list(tmp_path.iterdir())) == (12 * (8 + 4), [], [])


def test_a_store_without_verdicts_says_what_to_do(tmp_path):
    with ChatServer(newsroom) as server:
        collect_from(server, tmp_path / "s.jsonl", judge=None)
    with pytest.raises(InputError, match="again with --judge"):
        analysed(tmp_path / "s.jsonl")


def test_the_table_of_labels_is_itself_a_file_of_labels(study, tmp_path):
    first = analysed(study[0])
    first["positioning_labels"].to_csv(tmp_path / "labels.csv", index=False)
    again = analysed(tmp_path / "labels.csv")
    for name in ("models", "reductions", "costs", "odds"):
        pd.testing.assert_frame_equal(again[f"positioning_{name}"], first[f"positioning_{name}"])


def test_a_store_keeps_its_design_for_every_model(tmp_path):
    path, options = tmp_path / "small.jsonl", {"cultures": "Cuba", "judge": None, "sample": 6}
    with ChatServer(newsroom) as server:
        collect_from(server, path, design="small", **options)
        assert collect_from(server, path, **options).new == 0
        collect_from(server, path, model="openai:other", **options)
        assert set(store_table(path)[1].frame["template"]) == set("1234")
        with pytest.raises(InputError, match="with design"):
            collect_from(server, path, design="wide", **options)
