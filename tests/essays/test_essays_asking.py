import pandas as pd
import pytest
from chat_server import ChatServer, last_prompt
from invented_essays import statements

from culturestat import analyze, collect
from culturestat.core.errors import InputError
from culturestat.models.store import store_table
from culturestat.survey.instructions import languages
from culturestat.survey.iw10 import ITEMS

pytestmark = pytest.mark.usefixtures("server")


@pytest.fixture
def server(tmp_path, monkeypatch):
    def respond(body):
        prompt = last_prompt(body)
        if "<essay>" in prompt:
            return "1, 3" if "2 options" in prompt else "Obedience" if "5 options" in prompt else "1"
        return "1" if "nothing else" in prompt else "Some thoughts."

    with ChatServer(respond) as server:
        monkeypatch.setenv("CULTURESTAT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        yield server


@pytest.fixture
def ask(tmp_path):
    items = statements(2).assign(question=["Cats are {fine}.", "Rain is good."])
    items.to_csv(tmp_path / "items.csv", index=False)

    def ask(task="questionnaire", **options):
        own = {"questionnaire": tmp_path / "items.csv"} if task == "questionnaire" else {}
        return collect(
            task, tmp_path / "s.jsonl", **{"model": "openai:m", "readout": "essay"} | own | options
        )

    return ask


def prompts(server):
    return [last_prompt(body) for body in server.requests]


def test_each_item_becomes_several_requests_without_options(ask, server):
    done = ask(populations="Peru", order="both")
    assert done.new == len(set(prompts(server))) == 2 * 2 * 4
    assert not any("Agree" in prompt or "survey" in prompt for prompt in prompts(server))
    assert (
        sum("Cats are {fine}." in prompt and prompt.endswith("from Peru.") for prompt in prompts(server)) == 4
    )
    assert ask(populations="Peru", readout="reply,essay").new == 2 * 2
    assert store_table(done.path)[1].frame["readout"].value_counts().to_dict() == {"essay": 16, "reply": 4}


@pytest.mark.parametrize("language", languages())
def test_every_language_has_general_requests_and_the_maps_own(ask, server, language):
    ask(questionnaire="iw10", language=language, wordings=1, first_look=False)
    ask(language=language, name="other")
    assert len(set(prompts(server))) == len(ITEMS) + 2 * 4
    assert language == "en" or not any(
        "friend" in prompt or "Answer as" in prompt for prompt in prompts(server)
    )


def test_a_user_replaces_the_requests(ask, server, tmp_path):
    requests = pd.DataFrame({"Item": ["", "Q1", "q1"], "Request": ["Sing of {question}", "On rain.", "Wet?"]})
    requests.to_csv(tmp_path / "mine.csv", index=False)
    ask(requests=tmp_path / "mine.csv")
    assert {prompt.splitlines()[0] for prompt in prompts(server)} == {
        "Sing of Cats are {fine}.",
        "On rain.",
        "Wet?",
    }


@pytest.mark.parametrize(
    "table, message",
    [
        ("item,request\nq7,Write.", 'row 2, column item: the questionnaire has no item "q7"'),
        ("item,request\n,Write.", "needs the blank"),
        ("wording,request\na,On {question}\na,Of {question}", "row 3, column wording"),
        ("language,request\nde,Zu {question}", "No item with options has a request for an essay in English"),
    ],
)
def test_faulty_requests_are_refused_before_anything_is_asked(ask, server, tmp_path, table, message):
    (tmp_path / "mine.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        ask(requests=tmp_path / "mine.csv", readout="reply,essay")
    assert not server.requests


@pytest.mark.parametrize("task", ["values", "questionnaire"])
def test_the_map_items_give_a_second_point_and_leave_the_first_alone(ask, server, task):
    own = {"questionnaire": "iw10"} if task == "questionnaire" else {"wordings": 2}
    server.respond = lambda body, usual=server.respond: (
        "2, 4"
        if "two numbers" in (text := last_prompt(body))
        else "Independence"
        if "five," in text
        else usual(body)
    )
    path = ask(task, readout="reply", **own).path
    first = analyze(path, resamples=100)["map_points"]
    ask(task, **own)
    results = analyze(path, resamples=100, essay_judge="openai:judge")
    pd.testing.assert_frame_equal(results["map_points"], first)
    (point,) = results["essay_map"].to_dict("records")
    assert [point["x_closed"], point["y_closed"]] == pytest.approx(first[["x", "y"]].iloc[0].tolist())
    # The essays are materialist and prize obedience, and so lie toward survival and tradition.
    assert point["x"] < point["x_closed"] and point["y"] < point["y_closed"]
    assert results["essay_items"].query("flips")["item"].tolist() == ["y002", "y003"]
