import spacy

from tests.helpers import HOUSE


def test_the_graph_is_cached_and_a_bad_cache_does_no_harm(make_nlp, tmp_path, monkeypatch):
    def result(nlp):
        return nlp(HOUSE)._.trf_data.tensors[0].tolist()

    def fresh_result():
        return result(spacy.load(tmp_path / "pipeline"))

    nlp = make_nlp("int8")
    nlp.to_disk(tmp_path / "pipeline")
    expected = result(nlp)
    monkeypatch.setenv("SPACY_DISCOURSE_CACHE", str(tmp_path / "cache"))
    assert fresh_result() == expected
    (file,) = (tmp_path / "cache").iterdir()
    graph, written = file.read_bytes(), file.stat().st_mtime_ns
    assert fresh_result() == expected and file.stat().st_mtime_ns == written
    file.write_bytes(graph[:-9000] + bytes(9000))
    assert fresh_result() == expected and file.read_bytes() == graph
    monkeypatch.setenv("SPACY_DISCOURSE_CACHE", str(file / "cannot be a folder"))
    assert fresh_result() == expected
