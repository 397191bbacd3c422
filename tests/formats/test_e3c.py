"""E3C's XMI."""

import pytest

from spacy_discourse import formats


def test_e3c_with_wide_characters_and_faults(tmp_path):
    (tmp_path / "a.xml").write_text(
        '<xmi:XMI><Sofa sofaString="&#128512; fever"/><METADATA docTime="soon"/>'
        '<EVENT xmi:id="1" begin="3" end="8" TLINK="9" contextualModality="ODD"/></xmi:XMI>'
    )
    with pytest.warns(UserWarning, match="unknown id|date of writing") as caught:
        record = formats.read_e3c(tmp_path / "a.xml")
    assert (len(caught), record.dct, record.events[0].modality) == (2, None, None)
    assert record.events[0].offsets == (2, 7)
