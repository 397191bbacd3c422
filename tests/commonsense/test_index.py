import gzip
import json
import subprocess
import zipfile

import numpy
import pytest

from spacy_discourse import BackboneError, DiscourseError, FormatError
from spacy_discourse.commonsense import Index, read_sentences
from spacy_discourse.commonsense._retrieval import retrieve
from spacy_discourse.commonsense._vectors import cosines, empty_index
from tests.helpers import SAMPLE

REGIONS = [
    {"id": 1, "regions": [{"phrase": "towel used for drying off", "x": 3}, {"phrase": "a mug"}]},
    {"id": 2, "regions": [{"phrase": "café table by the window"}]},
]


def assertion(relation, head, tail, **details):
    return f"/a/[{relation}]\t/r/{relation}\t{head}\t{tail}\t{json.dumps({'weight': 1} | details)}"


def test_triples_become_sentences(tmp_path):
    path = tmp_path / "triples.txt"
    path.write_text("PartOf\tpropeller\tof aircraft\nNotCapableOf\tpig\tfly\t2\nLivesIn\tant\thill")
    expected = ["propeller is part of aircraft", "pig cannot fly", "ant lives in hill"]
    assert list(read_sentences(path)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "relation\thead\ttail\nLivesIn\tant\thill\nIsA\tcat\tpet\nIsA\tcat\tdog\t0",
        "ant\tLivesIn\thill\ncat\tIsA\tpet",
        '"LivesIn"\t"ant"\t"hill"\n"IsA"\t"cat"\t"pet"',
    ],
)
def test_triples_are_known_by_any_of_their_opening_lines(tmp_path, text):
    (tmp_path / "triples.tsv").write_text(text)
    found = list(read_sentences(tmp_path / "triples.tsv"))
    assert found == ["ant lives in hill", "cat is a kind of pet"]


def test_a_folder_reads_as_its_files_would(tmp_path):
    (tmp_path / "a.txt").write_text("# mine\nice is cold\nfire is hot")
    (tmp_path / "b.txt").write_text("PartOf\troof\thouse")
    (tmp_path / "c.png").write_bytes(b"\x89PNG")
    with pytest.warns(UserWarning, match="c.png"):
        found = list(read_sentences(tmp_path))
    assert found == ["ice is cold", "fire is hot", "roof is part of house"]


def test_a_pipe_is_read_whole():
    with subprocess.Popen(["seq", "5000"], stdout=subprocess.PIPE) as process:
        assert len(list(read_sentences(f"/dev/fd/{process.stdout.fileno()}"))) == 5000


def test_the_dump_gives_its_english_in_the_contributors_words(tmp_path):
    lines = [
        assertion("PartOf", "/c/en/roof", "/c/en/house", surfaceText="*[[a roof]] tops [[a hut]]"),
        assertion("UsedFor", "/c/en/tea_pot/n", "/c/en/tea"),
        assertion("PartOf", "/c/fr/toit", "/c/fr/maison"),
        assertion("FormOf", "/c/en/roofs", "/c/en/roof"),
        assertion("IsA", "/c/en/cat", "/c/en/dog", weight=-1),
    ]
    path = tmp_path / "assertions.csv.gz"
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    assert list(read_sentences(path)) == ["a roof tops a hut", "tea pot is used for tea"]


def test_the_real_dump_reads(assets):
    found = list(read_sentences(assets / "conceptnet" / "assertions.csv"))
    assert "a balalaika is used for making music" in found


@pytest.mark.parametrize("name", ["regions.json", "regions.json.gz", "regions.json.zip"])
def test_visual_genome_reads_as_it_is_published(tmp_path, name):
    data, path = json.dumps(REGIONS, ensure_ascii=False).encode(), tmp_path / name
    if name.endswith(".zip"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("region_descriptions.json", data)
    else:
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    expected = ["towel used for drying off", "a mug", "café table by the window"]
    assert list(read_sentences(path)) == expected


def test_a_table_gives_its_column_and_a_paragraph_its_sentences(tmp_path):
    path = tmp_path / "facts.csv"
    path.write_text(
        f'date,fact\nn/a,"Pumps, when cold, stall."\n2,{"Valves leak when old. " * 12}\n'
    )
    found = list(read_sentences(path, text_field="fact"))
    assert found == ["Pumps, when cold, stall.", *["Valves leak when old."] * 12]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.txt", b"\n", "no English sentence"),
        ("cut.json", json.dumps(REGIONS).encode()[:70], "not whole JSON"),
        ("other.json", b'{"facts": []}', "Visual Genome"),
        ("bad.zip", b"PK", "zip file"),
        ("binary.txt", b"\0\1\2", "not plain text"),
        ("triples.txt", b"IsA\tcat\tpet\nIsA\tdog", "line 2"),
    ],
)
def test_a_bad_source_is_named_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(FormatError, match=f"{name}.*{cause}"):
        list(read_sentences(tmp_path / name))


def test_duplicates_and_fragments_are_dropped():
    lines = ["A dog chases the ball.", "dog  chases a BALL", "a blue blanket", "...", "Ice is cold"]
    found = {hit.text for hit in Index.build(lines).search("things")}
    assert found == {"A dog chases the ball.", "Ice is cold"}
    assert (
        len(Index.build(["Store it at -20 C", "Store it at 20 C", "Half of the pair \ud83d"])) == 3
    )
    with pytest.raises(DiscourseError, match="Sentence 2 is nan"):
        Index.build(["Ice is cold", float("nan")])
    with pytest.raises(DiscourseError, match="Nothing to index"):
        Index.build(["a mug"])
    with pytest.raises(DiscourseError, match="read_sentences"):
        Index.build("facts.txt")


def test_search_goes_by_meaning(facts):
    hits = Index.load(facts).search("going angling", k=3)
    assert hits[0].text == "People catch fish with a rod and bait."
    assert len(hits) == 3 and hits[0].score > hits[1].score >= hits[2].score


@pytest.mark.parametrize("compressed", [False, True])
def test_an_index_survives_saving(tmp_path, compressed):
    index = Index.build(["Crème brûlée is\u2028a dessert", "Ice is cold"], compressed=compressed)
    index.save(tmp_path / "ïndex")
    assert Index.load(tmp_path / "ïndex").search("pudding") == index.search("pudding")
    assert index.search("pudding")[0].text == "Crème brûlée is a dessert"


def test_compression_keeps_the_nearest_lines_and_their_vectors():
    random = numpy.random.default_rng(0)
    vectors = random.normal(size=(300, 32)).repeat(34, axis=0) + random.normal(size=(10_200, 32))
    vectors = (vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)).astype("float32")
    index = empty_index(vectors, len(vectors), compressed=True)
    index.add(vectors)
    assert index.code_size <= vectors[0].nbytes / 8
    assert (index.search(vectors[:200], 1)[1][:, 0] == numpy.arange(200)).mean() > 0.95
    scores, rows = index.search(vectors[:1], 20)
    assert cosines(index, scores[0]) == pytest.approx(vectors[rows[0]] @ vectors[0], abs=0.12)
    assert index.reconstruct_batch([7])[0] @ vectors[7] > 0.8


def test_saving_replaces_an_index_and_nothing_else(tmp_path):
    first, second = Index.build(["Ice is cold"]), Index.build(["Fire is hot"])
    for index in (first, second):
        index.save(tmp_path / "index")
    assert Index.load(tmp_path / "index").search("ice")[0].text == "Fire is hot"
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "sentences.txt").write_text("my own")
    with pytest.raises(DiscourseError, match="other files"):
        first.save(tmp_path / "mine")
    assert (tmp_path / "mine" / "sentences.txt").read_text() == "my own"


@pytest.mark.parametrize(
    ("name", "change", "error", "cause"),
    [
        ("vectors.faiss", lambda x: x[:90], FormatError, "vectors.faiss.*damaged"),
        ("sentences.txt", lambda x: x + b"more\n", FormatError, "2 lines for 1 vectors"),
        ("index.json", lambda x: x.replace(b": 1,", b": 2,"), FormatError, "format 2"),
        ("index.json", lambda x: x.replace(b'print": "', b'print": "0'), BackboneError, "differ"),
    ],
)
def test_a_changed_index_is_refused(tmp_path, name, change, error, cause):
    Index.build(["Ice is cold"]).save(tmp_path)
    (tmp_path / name).write_bytes(change((tmp_path / name).read_bytes()))
    with pytest.raises(error, match=cause):
        Index.load(tmp_path)


def test_each_choice_reranks_what_the_question_found(facts):
    asked = [("What did they use?", ["scissors", "a towel"])]
    ((scissors, towel),) = retrieve(Index.load(facts), "", asked, "question-answer")
    assert len(scissors) == len(towel) == 10
    assert scissors[0].startswith("Scissors") and towel[0].startswith("A towel")


def test_the_passage_adds_lines_and_clusters_thin_out_near_copies():
    tea = [f"People drink tea from cup number {n}" for n in range(16)]
    drinks = ["Cows give milk to drink", "Wine comes from grapes", "Beer is brewed with hops"]
    drinks += [f"A thirsty runner drinks bottle {n} of water" for n in range(40)]
    camping = [f"Campers pitch tent {n} in the forest" for n in range(50)]
    index = Index.build([*tea, *drinks, *camping])
    passage, asked = "We went camping. We put up our tent.", [("What did they drink?", ["tea"])]
    [[plain]] = retrieve(index, passage, asked, "question-answer")
    [[both]] = retrieve(index, passage, asked, "question-passage-answer")
    assert set(plain) <= set(tea)
    assert len(both) == 10 and not set(both[:5]) <= set(tea) and set(both[5:]) <= set(camping)


def test_the_commands_build_and_search_an_index(cli, tmp_path):
    built = cli(f"commonsense index {SAMPLE / 'facts.txt'} {SAMPLE / 'facts.txt'} -o index")
    assert "20 duplicates" in built.out and "20 sentences" in built.out and "100%" in built.err
    assert cli("commonsense search index 'making tea' -k 1").out.endswith("hot water.\n")
    assert "missing.txt" in cli("commonsense index missing.txt -o index", status=1).err
    assert len(Index.load(tmp_path / "index")) == 20
