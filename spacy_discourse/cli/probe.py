"""The command that looks for bridging in a transformer's attention."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import DiscourseError
from . import loading


def probe(
    corpus: Annotated[Path, Argument(help="JSONL with mentions and bridges, or a folder of it.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")],
    backbone: Annotated[
        str, Option(help="The model to probe: a hub name or a folder.")
    ] = "FacebookAI/roberta-base",
    pipeline: Annotated[str, Option(help="Gives sentences and heads.")] = "en_discourse",
    step: Annotated[int, Option(min=1, help="With 3, read every third document.")] = 1,
    max_pieces: Annotated[int, Option(min=1, help="Leave longer passages out.")] = 500,
) -> None:
    """Draw how much each attention head links anaphors and antecedents, by their distance."""
    from tqdm import tqdm

    from ..formats.jsonl import corpus_files, read_folder
    from ..pipeline.requirements import LEMMAS, TREES, require
    from ..research.resolvers.anaphors import parse_until
    from ..research.resolvers.heat_maps import render_heat_maps
    from ..research.resolvers.pretrained import Pretrained
    from ..research.resolvers.probing import DIRECTIONS, bridging_signals, prominent_heads

    if corpus.suffix.lower() in (".tml", ".xml", ".conllu", ".conll", ".tsv", ".mmax"):
        raise DiscourseError(f"{corpus} is not JSONL. Run the convert command on it first.")
    if output.resolve() in {file.resolve() for file in corpus_files(corpus)}:
        raise DiscourseError(f"{output} is an input. Name another output.")
    records = [record for record in read_folder(corpus) if record.bridges][::step]
    if not records:
        raise DiscourseError(f"{corpus} holds no bridges.")
    nlp = loading.load_pipeline(pipeline)
    docs = [parse_until(nlp.make_doc(x.text), nlp.pipeline, [TREES, LEMMAS]) for x in records]
    require(docs[0], "probe", [TREES])
    texts = tqdm(list(zip(docs, records, strict=True)), unit="doc", delay=5)
    signals = bridging_signals(Pretrained(backbone), texts, max_pieces)
    if not signals:
        raise DiscourseError(f"No bridge of {corpus} fits in {max_pieces} word pieces.")
    heads = f"Prominent heads (layer:head): {', '.join(prominent_heads(signals))}"
    page = render_heat_maps(
        {f"{name} (n = {found.bridges})": found.means for name, found in signals.items()},
        DIRECTIONS,
        title=f"Bridging signal in {backbone}",
        note="The mean attention between the head words of an anaphor and its antecedent, where "
        f"the average word piece gets 1. {heads}.",
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, encoding="utf-8")
    print(f"{heads}\nSaved {output}")
