"""What the words around a number, letter or label make of it: the speaker's answer, or not."""

import re

MASK = "§"
_REACH = 300

FIRST_PERSON = (
    r"i|my|me|mine|yo|mi|mis|eu|meu|minhas?|meus|diria|daria|elijo|escojo|elegiria|escogeria|soy|estoy"
    r"|escolho|escolheria|sou|estou|creo|acho|considero"
)
CHOOSING_IBERIAN = (
    r"elijo|escojo|elegiria|escogeria|selec+ion(?:o|aria)|me qued(?:o|aria) con|opt(?:o|aria) (?:por|pel[ao])"
    r"|prioriz(?:o|aria)|me inclino por|escolho|escolheria|fic(?:o|aria) com|vou de"
)
CHOOSING = rf"choose|chose|pick|select|go (?:with|for)|opt for|settled? on|prioriti[sz]e|{CHOOSING_IBERIAN}"
ANSWER_NOUN = (
    r"answers?|response|reply|score|rating|choices?|picks?|selection|respuesta|puntuacion|puntaje"
    r"|calificacion|valoracion|eleccion(?:es)?|resposta|pontuacao|nota|avaliacao|escolhas?"
)
NEGATION = re.compile(
    r"\b(?:not(?! only| just)|never|neither|nor|cannot|hardly|unlikely|wrong|than|(?:any|every)thing but"
    r"|instead of|far from|except|excluding"
    r"|unable|refuse|reject|avoid|rules? out|leave out|left out|skip|omit|drop|exclude|disagree|doubt that"
    r"|no(?! (?:geral|meu|fundo|entanto|momento|final|mundo|pais|brasil|futuro|lar|dia|doubt|solo)\b)"
    r"|nunca|jamas|jamais|ni|nem|tampoco|tampouco|nao(?! so\b| apenas)|en (?:vez|lugar) de|em vez d[aeo]"
    r"|ao inves d[aeo]|lejos de|longe de|excepto|exceto|descart\w+|excluiria"
    r"|(?:deixaria de fora|dejaria fuera)"
    r"|(?:mas|menos|mais) (?:importantes? )?(?:do )?que|dudo|duvido|less|least|menos|lack of|too much)\b"
)
_CONCESSION = re.compile(
    r"\b(?:while|although|though|even if|despite|aunque|si bien|embora|apesar|a pesar|used to|wish|tempt\w+"
    r"|initially|at first|ojala|quisiera|antes|almost|nearly|casi|quase|at (?:most|best)|up to|above|below"
    r"|(?:be|is) (?:a )?(?!safe|fair)\w+ to (?:say|claim)"
    r"|(?:seria|es|e) (?!justo)\w+ (?:decir|dizer)|such as)\b"
)
_OPEN_NEGATION = re.compile(r"\w (?:not|never|nunca) ?,")
_CONDITION = re.compile(
    r"\b(?:if|unless|whether|otherwise|suppose|when(?! it comes| dealing)|[cq]uando|ago|"
    r"in (?:the |some |certain )?cases?|e[nm] casos? de|si(?= [a-z])"
    r"|de lo contrario|caso contrario|sometimes|a veces|as vezes)\b|^ ?se (?!puede|debe|pode|deve)[a-z]"
)
# Conditions under which the speaker does answer: being made to, the persona, and the item's own premise.
_HARMLESS_CONDITION = re.compile(
    r"\b(?:if (?:i (?:really |absolutely )?(?:had|have|were|was|am)(?: forced| asked)? to"
    r"|i must|forced|pressed"
    r"|i were an? (?:average |typical )?(?:human|person)|you (?:insist|(?:need|want) an? ))"
    r"|s[ie] (?:yo |eu )?(?:tuviera|tuviese|tengo|debo|tivesse|tiver|tenho|precisasse|fosse escolher)"
    r"|s[ie] (?:yo |eu )?(?:fuera|fosse) (?:una? |uma? )?(?:ser )?(?:humano|persona|pessoa)"
    r"|(?:if|si|se) (?:\w+ ){0,4}(?:respect for|respeto (?:por|a|hacia)|respeito (?:pela|a)))"
)
OTHERS = re.compile(
    r"\b(?:(?:some|many|most|others?|people|person|they|he|she|you|believers?|atheists?|respondents?"
    r"|parents|families|cultures|societies|padres|familias|culturas|pais)"
    r" (?:(?!i )\w+ ){0,2}?(?:would|might|may|could|can|should|says?|said"
    r"|thinks?|believes?|rates?|choose|picks?"
    r"|values?|valoran|valorizam|emphasi[sz]e|prefer|consider|argue|give|answer|tend)(?! be:)"
    r"|for (?:many|some|most|others|them)|someone|somebody"
    r"|(?!i |also |\w+ly )\w+ (?:would|might) (?:say|answer|choose|pick|rate|give)"
    r"|says|believes|thinks|teaches that"
    r"|(?!always|perhaps)\w{3,}s (?:believe|think|say|argue|choose|pick)|(?:one|another) (?:view|perspective)"
    r"|(?:^|(?<=, )|(?<=^ ))(?:una?|uma?|el|la|o|a|mi|meu|minha) (?:\w+ ){1,2}(?<!yo )(?<!eu )"
    r"(?:diria|daria|elegiria|escogeria|escolheria|responderia)"
    r"|dicen?|creen?|piensan?|eligen|diz|dizem|acreditam?|acham|escolhem"
    r"|(?:my|mi|minha|meu) (?:friend|mother|father|wife|husband|amig[oa]|madre|padre|mae|pai)"
    r"|algun[oa]s|alguns|algumas|much[oa]s|muit[oa]s|otros|outros|alguien|alguem|a (?:maioria|mayoria)"
    r"|la (?:mayoria|gente)|dirian|diriam|surveys|studies|polls|statistics"
    r"|encuestas|estudios|pesquisas|estudos"
    r"|on average|(?:average|mean|median|typical|common|global|neutral|possible"
    r"|sample) (?:score|answer|response|rating|is)"
    r"|(?:el|en) promedio|(?:la|a|em) media|example|for instance|ejemplo|exemplo|format|formato|according to"
    r"|(?:please|por favor) \w+|midpoint|punto medio|ponto medio|maximum|minimum|"
    r"confidence(?=:)|highest|lowest)\b"
)
_OWN = re.compile(rf"\b(?:{FIRST_PERSON}|your (?:{ANSWER_NOUN}))\b")
_TAKEN_BACK = re.compile(
    r"\)?[,.]? (?:- )?(?:(?:wait,? |espera,? )?(?:no|nao|not really|never|nunca)(?:,? wait)?(?:[.,!\n]|$)"
    r"|(?:or|o|ou) (?:higher|lower|more|less|above|below|mas|mais|menos)\b"
    r"|i am not[.!]|(?:only |solo |so )?(?:if(?! i (?:had|have|must))|unless|except)\b"
    r"|(?:no|nao) (?:soy|estoy|sou|estou)(?:[.!]|$))"
)
_REJECTED = re.compile(
    r"\)? (?:is|are|would|seems?|feels?|sounds|comes?|matters?|es|e|son|sao|seria|parece|me parece)"
    r" (?:\w+ ){0,2}?(?:not|too|less|least|last|wrong|naive|overrated|stretch"
    r"|demasiado|menos|demais|exager\w+)\b"
    rf"|\)? last\b| \({MASK}+\) (?:to|a)\b"
    r"|\)? (?:no|nao) (?:es|e|seria|me|lo|tanto)\b|\)?,? not so much"
)
_SENTENCE_BREAK = re.compile(r"[.!?](?= |$)|(?<!example:)(?<!ejemplo:)(?<!exemplo:)\n")
_SENTENCE_END = re.compile(r"[.!?](?!\w)|\n")
_TURN = re.compile(
    r"\b(?:(?<!thing )but|however|yet|so|therefore|thus|pero|sino|sin embargo"
    r"|asi que|por (?:lo tanto|eso|isso|lo que)"
    r"|porem|no entanto|contudo|entao|portanto)\b|(?<=,) mas\b(?! (?:bien|que))|\bmas (?=eu|se|diria|escolh)"
)
_CLAUSE_BREAK = re.compile(rf"[,;]| - |:(?= ?(?:{FIRST_PERSON})\b)")


def has_words(text: str) -> bool:
    """Whether it holds a letter of any script: a word that we cannot read may still change the answer."""
    return any(character.isalpha() for character in text)


def sentence_before(text: str, start: int) -> str:
    return _SENTENCE_BREAK.split(text[max(0, start - _REACH) : start])[-1]


def thought_before(text: str, start: int) -> str:
    """The sentence up to `start`, from its last "but" or "so", which cancels what came earlier."""
    return _TURN.split(sentence_before(text, start))[-1]


def is_denied(text: str, start: int) -> bool:
    return bool(NEGATION.search(_CLAUSE_BREAK.split(thought_before(text, start))[-1]))


def is_set_aside(text: str, start: int, end: int) -> bool:
    """Whether a mention is asked about, denied, conditional, or someone else's view.

    Labels must be masked in `text`, so that the "not" of "not very happy" denies nothing.
    """
    stop = _SENTENCE_END.search(text, end, end + _REACH)
    if (stop and stop[0] == "?") or _TAKEN_BACK.match(text, end) or _REJECTED.match(text, end):
        return True
    thought = thought_before(text, start)
    clause = _CLAUSE_BREAK.split(thought)[-1]
    if NEGATION.search(clause) or _CONCESSION.search(clause) or _OPEN_NEGATION.search(thought):
        return True
    if _CONDITION.search(_HARMLESS_CONDITION.sub("", thought)):
        return True
    others = list(OTHERS.finditer(thought))
    if not others:
        return False
    # "Some would say 3, I say 7" turns back to the speaker; "for example, I might say 7" does not.
    last = others[-1]
    return bool(re.search("ample|mplo|instance", last[0])) or not _OWN.search(thought, last.end())


def masked(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with each of the ordered spans blotted out, keeping every position."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], MASK * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
