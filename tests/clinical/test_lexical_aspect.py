import gzip
from collections import Counter

import pytest
import spacy

from spacy_discourse import Event
from spacy_discourse.clinical.lexical_aspect.corpus import aspect_table
from spacy_discourse.errors import DiscourseError, FormatError, MissingComponentError
from spacy_discourse.formats.aspect import read_aspect
from spacy_discourse.knowledge.event_words import BE_PRESENT, PERFORM, EventWords
from spacy_discourse.training.loop import train
from tests.helpers import ROOT, span_of

SUPERSENSES = ["noun.act", "noun.state", "noun.artifact", "verb.change", "verb.stative"]
# A word, its supersense, and its pointers: @ to a hypernym, + to a derived word.
SENSES = [
    ("symptom", "noun.state", {}),
    ("swelling", "noun.act", {"@": "symptom", "+": "swell"}),
    ("medical_procedure", "noun.act", {}),
    ("surgery", "noun.artifact", {}),
    ("surgery", "noun.act", {"@": "medical_procedure"}),
    ("arrival", "noun.act", {"+": "arrive"}),
    ("arrive", "verb.change", {}),
    ("swell", "verb.change", {}),
    ("intubate", "verb.change", {}),
    ("know", "verb.stative", {}),
]
VERBS = {
    "She knew the answer .": "state",
    "He walked in the park .": "activity",
    "They built a house .": "accomplishment",
    "We arrived at the station .": "achievement",
}


def write_wordnet(folder):
    """WordNet's database files. A synset's id is its offset, so the lines have one width."""
    width = 100
    (folder / "lexnames").write_text("".join(f"{i} {x} 1\n" for i, x in enumerate(SUPERSENSES)))
    parts = {
        name: [sense for sense in SENSES if sense[1].startswith(name)]
        for name in ("noun", "verb", "adj", "adv")
    }
    places = {}
    for name, senses in parts.items():
        for i, (word, *_) in enumerate(senses):
            places.setdefault(word, []).append((f"{i * width:08}", name[0]))
    for name, senses in parts.items():
        data, index = [], {}
        for i, (word, supersense, pointers) in enumerate(senses):
            links = [
                f"{kind} {' '.join(places[other][0])} {'0101' if kind == '+' else '0000'}"
                for kind, other in pointers.items()
            ]
            line = f"{i * width:08} {SUPERSENSES.index(supersense)} {name[0]} 01 {word} 0"
            data.append(f"{line} {len(links)} {' '.join(links)} | gloss".ljust(width - 1) + "\n")
            offsets = [offset for offset, _ in places[word]]
            index[word] = (
                f"{word} {name[0]} {len(offsets)} 0 {len(offsets)} 0 {' '.join(offsets)}\n"
            )
        (folder / f"data.{name}").write_text("".join(data))
        (folder / f"index.{name}").write_text("".join(index.values()))
        (folder / f"{name}.exc").touch()
    (folder / "cntlist.rev").touch()


def write_corpus(folder):
    (folder / "captions").mkdir()
    files = {"duration": "", "telicity": ""}
    for sentence, kind in VERBS.items():
        row = f"0\t{sentence}\t{sentence.split()[1]}\t1\t"
        files["duration"] += f"{row}{int(kind != 'state')}\n"
        files["telicity"] += f"{row}{int(kind in ('state', 'activity'))}\n"
    for name, rows in files.items():
        (folder / f"{name}_train.tsv").write_text(rows)
        (folder / f"{name}_val.tsv").touch()
        (folder / f"{name}_test.tsv").touch()
    (folder / "captions" / "a.csv").write_text(
        "text,telicity,punctual/duritive\n"
        "They built a house.,TELIC,duritive\n"
        "We arrived at the station.,telic,Punctual \n"
        "He walked in the park.,atelic,durative\n"
    )


@pytest.fixture
def corpus(tmp_path):
    write_corpus(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The real config, trained on four sentences."""
    folder = tmp_path_factory.mktemp("aspect")
    write_corpus(folder)
    write_wordnet(folder)
    source = ROOT / "pipelines" / "en_discourse"
    config = spacy.util.load_config(ROOT / "configs" / "aspect.cfg")
    others = set(spacy.util.load_config(source / "config.cfg")["nlp"]["pipeline"])
    spacy.load(source, exclude=others - set(config["nlp"]["pipeline"])).to_disk(folder / "syntax")
    config["paths"].update(aspect=str(folder), wordnet=str(folder), syntax=str(folder / "syntax"))
    config["training"]["max_epochs"] = 12
    train(config, folder / "trained")
    return folder


@pytest.fixture(scope="module")
def trained(folder):
    return spacy.load(folder / "trained")


def with_events(nlp, text, *events):
    doc = nlp.make_doc(text)
    doc.spans["events"] = [span_of(doc, event) for event in events]
    return doc


def classes(doc):
    return [(span._.event.form, span._.event.lexical_aspect) for span in doc.spans["events"]]


def test_three_features_learned_apart_give_the_four_classes(trained):
    docs = trained.pipe(with_events(trained, text, text.split()[1]) for text in VERBS)
    assert [classes(doc) for doc in docs] == [[("verbal", kind)] for kind in VERBS.values()]


def test_a_nominal_event_has_the_aspect_of_its_verb(trained):
    text = "On her arrival she was febrile, with a swelling that needed surgery."
    doc = trained(with_events(trained, text, "her arrival", "febrile", "swelling", "surgery"))
    expected = ["achievement", "state", "state", "accomplishment"]
    assert classes(doc) == [("nominal", kind) for kind in expected]


def test_unknown_nouns_go_by_their_endings(folder):
    words = EventWords.from_wordnet(folder)
    verbs = map(words.associated_verb, ["intubation", "sigmoidectomy", "sigmoiditis"])
    assert list(verbs) == ["intubate", PERFORM, BE_PRESENT]


def test_what_the_user_set_stays(trained):
    doc = with_events(trained, "She knew of the surgery.", "knew", "surgery")
    knew, surgery = doc.spans["events"]
    knew._.event = Event(form="nominal", negated=True)
    surgery._.event = Event(lexical_aspect="activity")
    assert classes(trained(doc)) == [("nominal", "state"), ("nominal", "activity")]
    assert knew._.event.negated


def test_it_runs_and_is_scored_at_the_end_of_another_pipeline(nlp, trained, corpus):
    (corpus / "duration_test.tsv").write_text("0\tShe knew the answer .\tknew\t1\t0\n")
    with pytest.raises(MissingComponentError, match="no lexical_aspect"):
        aspect_table(nlp, corpus)
    nlp.add_pipe("lexical_aspect", source=trained)
    try:
        assert classes(nlp("They built a house.")) == [("verbal", "accomplishment")]
        assert classes(nlp("")) == []
        rows = aspect_table(nlp, corpus).splitlines()[2:]
        assert rows == ["| Stative or dynamic | 1 | 100.0 | 0.0 |"]
    finally:
        nlp.remove_pipe("lexical_aspect")


def test_bytes_hold_the_weights_and_the_lexicon(trained):
    copy = spacy.blank("en").add_pipe("discourse_lexical_aspect")
    doc = with_events(trained, "They built it before her arrival.", "built", "arrival")
    doc = trained(doc, disable=["lexical_aspect"])
    with pytest.raises(DiscourseError, match="wordnet"):
        copy(doc)
    copy.from_bytes(trained.get_pipe("lexical_aspect").to_bytes())
    assert classes(copy(doc)) == [("verbal", "accomplishment"), ("nominal", "achievement")]


def test_missing_inputs_are_named(trained):
    with pytest.raises(MissingComponentError, match="event_tagger"):
        trained("She left.")
    with pytest.raises(MissingComponentError, match="parser"):
        trained(with_events(trained, "She left.", "left"), disable=["parser"])


@pytest.mark.parametrize(
    ("data", "cause"), [(b"words", "damaged"), (gzip.compress(b'{"version": 2}', mtime=0), "newer")]
)
def test_a_lexicon_that_cannot_be_read_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        EventWords.from_bytes(data)


def test_a_held_out_sentence_is_never_trained_on(corpus):
    (corpus / "telicity_test.tsv").write_text("0\tthey built a house\tbuilt\t1\t0\n")
    assert not any("built" in label.text for label in read_aspect(corpus, "train"))
    held_out = [x.label for x in read_aspect(corpus, "test") if "built" in x.text]
    assert held_out == ["telic", "durative"]


def test_the_verb_is_found_when_its_index_counts_spaces(corpus):
    (corpus / "duration_val.tsv").write_text("0\tGo , do n't   wait , just Go .\tGo\t8\t1\n")
    assert read_aspect(corpus, "val") == [("Go, don't wait, just Go.", 21, 23, "dynamic")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("duration_val.tsv", "\n0\tI ran\tran\t1\tyes", "line 2: expected an index and 0 or 1"),
        ("duration_val.tsv", "0\tI ran\trun\t1\t1", "line 1: the verb 'run'"),
        ("duration_val.tsv", "0,I ran,ran,1,1", "5 tab-separated"),
        ("captions/a.csv", "sentence;class", "line 1: expected a comma-separated header"),
    ],
)
def test_bad_rows_are_located(corpus, name, content, cause):
    (corpus / name).write_text(content)
    with pytest.raises(FormatError, match=f"{name}.*{cause}"):
        read_aspect(corpus, "train")


def test_the_published_labels_run_the_right_way(assets):
    if not (assets / "aspect").exists():
        pytest.skip("the aspect corpus is not here")
    labels = read_aspect(assets / "aspect", "val")
    counts = Counter((x.text[x.start : x.end], x.label) for x in labels)
    assert counts["was", "stative"] > counts["was", "dynamic"]
    assert counts["opened", "telic"] > counts["opened", "atelic"]
