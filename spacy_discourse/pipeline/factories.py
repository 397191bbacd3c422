"""The factories and their default configs.

Every `Language()` imports this module, so each factory imports its component when called.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

_LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}
_TRF_DATA = "doc._.trf_data"
_SYNTAX = ["token.tag", "token.lemma", "token.dep"]
_EVENT_LOSS_WEIGHTS = {
    "event": 2.0,
    "timex": 2.0,
    "event_class": 0.3,
    "tense": 0.3,
    "aspect": 0.3,
    "negated": 0.5,
    "actual": 0.7,
    "modality": 0.5,
    "timex_type": 0.3,
}
_BRIDGING_LOSS_WEIGHTS = {
    "anaphor": 1.5,
    "antecedent": 1.0,
    "kind": 0.2,
    "coreference": 0.4,
    "status": 0.3,
    "type": 0.2,
}


def _head(architecture: str) -> dict[str, Any]:
    return {"@architectures": f"spacy-discourse.{architecture}", "tok2vec": _LISTENER}


def _domain_times(clinical: bool) -> Any:
    from .time_grammar import DomainTimes

    return registry.get("misc", "spacy-discourse.ClinicalTimes.v1")() if clinical else DomainTimes()


@Language.factory("discourse_paragraphs", assigns=["token.is_sent_start"])
def make_paragraphs(nlp: Language, name: str) -> Callable:
    """Starts a sentence after a blank line, at a list item, and between the lines of a log.

    Args:
        nlp: The pipeline.
        name: The component's name.
    """
    from .paragraphs import mark_paragraphs

    return mark_paragraphs


@Language.factory(
    "discourse_sections",
    assigns=["doc._.sections", "doc._.dct", "token.is_sent_start"],
    default_config={"day_first": None},
)
def make_sections(nlp: Language, name: str, day_first: bool | None) -> Callable:
    """Finds messages, datelines, dated headings and stamped lines. It runs before the parser.

    Args:
        nlp: The pipeline.
        name: The component's name.
        day_first: Whether the stamp 03/04/2024 is in April, where no other date of the text shows
            the order. With None, it is if the normalizer says so, or if the text suggests it.
    """
    from .sections.component import SectionFinder

    return SectionFinder(nlp, name, day_first=day_first)


@Language.factory("discourse_section_events", requires=["doc._.sections"], assigns=["doc.spans"])
def make_section_events(nlp: Language, name: str) -> Callable:
    """Corrects the events and times by what the layout shows. It runs after the event tagger.

    Args:
        nlp: The pipeline.
        name: The component's name.
    """
    from .sections.events import SectionEvents

    return SectionEvents(nlp, name)


@Language.factory("discourse_tok2vec", assigns=["doc.tensor"])
def make_tok2vec(nlp: Language, name: str, model: Model) -> Callable:
    """spaCy's tok2vec, shown the text without line breaks, curly quotes or runs of capitals.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: One of spaCy's tok2vec architectures.
    """
    from .parser import PlainTok2Vec

    return PlainTok2Vec(nlp.vocab, model, name)


@Language.factory(
    "discourse_parser",
    assigns=["token.dep", "token.head", "token.is_sent_start", "doc.sents"],
    default_score_weights={"dep_uas": 0.5, "dep_las": 0.5, "sents_f": 0.0},
)
def make_parser(nlp: Language, name: str, model: Model) -> Callable:
    """spaCy's parser, shown the text without line breaks, curly quotes or runs of capitals.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: One of spaCy's parser architectures.
    """
    from .parser import PlainParser

    return PlainParser(nlp.vocab, model, name)


@Language.factory(
    "discourse_transformer",
    assigns=[_TRF_DATA],
    default_config={
        "model": {"@architectures": "spacy-discourse.AdaptedTransformer.v1"},
        "precision": "fp32",
        "training_precision": "fp32",
    },
)
def make_transformer(
    nlp: Language, name: str, model: Model, precision: str, training_precision: str
) -> Callable:
    """The transformer that the trained components share. It sets `doc._.trf_data`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: The backbone with LoRA, `spacy-discourse.AdaptedTransformer.v1`.
        precision: How to predict. "fp32" runs on PyTorch. "int8" runs on ONNX Runtime, and needs a
            CPU and BERT's layers; without them it warns and runs in fp32.
        training_precision: How to train: "fp32", "bf16" (on a CPU), or "auto" for bf16 where the
            CPU has instructions for it.
    """
    from .transformer import AdaptedTransformer

    transformer = AdaptedTransformer(nlp.vocab, model, name=name)
    if precision != "fp32":
        transformer.precision = precision
    if training_precision != "fp32":
        transformer.training_precision = training_precision
    return transformer


@Language.factory(
    "discourse_event_tagger",
    requires=[_TRF_DATA, *_SYNTAX],
    assigns=["doc.spans", "span._.event"],
    default_config={
        "model": _head("EventTagger.v1"),
        "threshold": 0.3,
        "extra_threshold": 0.6,
        "actual_threshold": 0.2,
        "keep_spans": False,
        "time_grammar": False,
        "clinical_times": False,
        "loss_weights": _EVENT_LOSS_WEIGHTS,
    },
    default_score_weights={"events_f": 1.0, "timexes_f": 1.0},
)
def make_event_tagger(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    actual_threshold: float,
    keep_spans: bool,
    time_grammar: bool,
    clinical_times: bool,
    loss_weights: dict[str, float],
    extra_threshold: float = 0.6,
) -> Callable:
    """Finds events and time expressions, and sets each event's attributes.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: The classifier, `spacy-discourse.EventTagger.v1` or `.v2`.
        threshold: The least probability of an event.
        actual_threshold: The least probability for an event to be `actual`.
        keep_spans: Keep the spans that are on the Doc, and add the others found.
        time_grammar: Let the grammar of dates add time expressions and correct their boundaries.
        clinical_times: Add the clinical forms to that grammar.
        loss_weights: What each output counts for in training.
        extra_threshold: The least probability of an event that the second head adds.
    """
    from .event_tagger.component import EventTagger

    return EventTagger(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        extra_threshold=extra_threshold,
        actual_threshold=actual_threshold,
        keep_spans=keep_spans,
        time_grammar=time_grammar,
        domain_times=_domain_times(clinical_times),
        loss_weights=loss_weights,
    )


@Language.factory(
    "discourse_timex_finder",
    assigns=["doc.spans"],
    default_config={"clinical": False},
)
def make_timex_finder(nlp: Language, name: str, clinical: bool) -> Callable:
    """Finds time expressions by rule alone, and puts them in `doc.spans["timexes"]`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        clinical: Also find clinical times, such as "POD#3".
    """
    from .timex_finder import TimexFinder

    return TimexFinder(name, domain=_domain_times(clinical))


@Language.factory(
    "discourse_timex_normalizer",
    requires=["doc.spans"],
    assigns=["span._.timex"],
    default_config={"day_first": False, "narrative": None, "clinical": False, "country": None},
)
def make_timex_normalizer(
    nlp: Language,
    name: str,
    day_first: bool,
    narrative: bool | None,
    clinical: bool,
    country: str | None = None,
) -> Callable:
    """Gives each time expression its TIMEX3 value, in `span._.timex`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        day_first: Read 04/05/2021 as 4 May, unless the text shows the opposite order.
        narrative: Whether names such as "Friday" count from the last date in the text, and not from
            the document creation time. None decides from the text.
        clinical: Also read clinical times, such as "POD#3".
        country: Whose holidays and working days are meant, as a code such as "GB" or "AU-NSW".
    """
    from .timex_normalizer.component import TimexNormalizer

    return TimexNormalizer(
        name,
        day_first=day_first,
        narrative=narrative,
        country=country,
        domain=_domain_times(clinical),
    )


@Language.factory(
    "discourse_event_dater",
    requires=[_TRF_DATA, *_SYNTAX, "doc.spans", "span._.timex"],
    assigns=["span._.event", "span._.timex"],
    default_config={"model": _head("EventDater.v1"), "threshold": 0.35},
    default_score_weights={"dating_f": 1.0},
)
def make_event_dater(nlp: Language, name: str, model: Model, threshold: float) -> Callable:
    """Gives each event its date, and chooses what relative times count from.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: Ranks the times near each event.
        threshold: The least probability of a date, before calibration. Below it there is none.
    """
    from .event_dater.component import EventDater

    return EventDater(nlp.vocab, model, name, threshold=threshold)


@Language.factory(
    "discourse_kg_attributer",
    requires=_SYNTAX,
    assigns=["token._.kg_vector", "span._.kg_vector", "token._.kg_sense", "span._.kg_sense"],
    default_config={"senses": "word"},
)
def make_kg_attributer(nlp: Language, name: str, senses: str) -> Callable:
    """Looks words up in tables of knowledge graph vectors, and sets `kg_vector`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        senses: "word" takes a word's own vector, "average" the mean of its senses, and "lesk" the
            sense whose definition best fits the context.
    """
    from .kg_attributer.component import KGAttributer

    return KGAttributer(name, senses=senses)


@Language.factory(
    "discourse_temporal_linker",
    requires=[_TRF_DATA, *_SYNTAX, "doc.spans", "span._.kg_vector"],
    assigns=["doc._.tlinks"],
    default_config={
        "model": _head("TemporalLinker.v1"),
        "candidates": {"@misc": "spacy-discourse.NearbyPairs.v1"},
        "scheme": "interval",
        "threshold": 0.35,
        "distant_time_threshold": 0.55,
        "direct_dates": True,
        "consistent": True,
        "symmetry_weight": 0.2,
        "transitivity_weight": 0.2,
        "graph_vectors": True,
        "lexical_aspect": False,
        "relations": None,
        "learn_none": True,
        "real_pairs_only": True,
        "oversample": False,
        # Labellers agreed less on these, and TDDiscourse's pairs are far from what we link.
        "scheme_weights": {"timeml": 0.6, "tbdense": 0.6, "tddiscourse": 0.2},
    },
    default_score_weights={"tlinks_f": 1.0},
)
def make_temporal_linker(
    nlp: Language,
    name: str,
    model: Model,
    candidates: Callable,
    scheme: str,
    threshold: float,
    distant_time_threshold: float,
    direct_dates: bool,
    consistent: bool,
    symmetry_weight: float,
    transitivity_weight: float,
    graph_vectors: bool,
    lexical_aspect: bool,
    relations: list[str] | None,
    learn_none: bool,
    real_pairs_only: bool,
    oversample: bool,
    scheme_weights: dict[str, float],
) -> Callable:
    """Links events and times by temporal relations, in `doc._.tlinks`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: The classifier of pairs, such as `spacy-discourse.TemporalLinker.v1`.
        candidates: Gives the pairs of spans to score in a Doc.
        scheme: The set of relations, such as "interval" or "thyme".
        threshold: The least probability of a link.
        distant_time_threshold: The same for an event and a time in different sentences.
        direct_dates: Link a calendar date only to the events that it dates.
        consistent: Decode with the ILP. Without it, the links may contradict each other.
        symmetry_weight: Of the loss that asks a pair and its reverse to get inverse relations.
        transitivity_weight: Of the loss that asks the three links of a triangle to agree.
        graph_vectors: Read `kg_vector`.
        lexical_aspect: Read each event's form and lexical aspect.
        relations: The relations to learn, or None for all. The others count as no link.
        learn_none: Learn that a candidate pair with no THYME link has none.
        real_pairs_only: Leave out pairs of a real event and one that is not real.
        oversample: Weight each relation as if it were as frequent as the commonest.
        scheme_weights: What a gold link of each scheme counts for. Any other counts for 1.
    """
    from .temporal_linker.component import TemporalLinker
    from .temporal_linker.targets import TrainingOptions

    return TemporalLinker(
        nlp.vocab,
        model,
        name,
        candidates=candidates,
        scheme=scheme,
        threshold=threshold,
        distant_time_threshold=distant_time_threshold,
        direct_dates=direct_dates,
        consistent=consistent,
        symmetry_weight=symmetry_weight,
        transitivity_weight=transitivity_weight,
        graph_vectors=graph_vectors,
        lexical_aspect=lexical_aspect,
        options=TrainingOptions(relations, learn_none, real_pairs_only, oversample, scheme_weights),
    )


@Language.factory(
    "discourse_mention_detector",
    requires=[_TRF_DATA, *_SYNTAX],
    assigns=["doc.spans"],
    default_config={
        "model": _head("MentionDetector.v1"),
        "threshold": 0.5,
        "max_length": 50,
        "keep_spans": False,
    },
    default_score_weights={"mentions_f": 1.0},
)
def make_mention_detector(
    nlp: Language, name: str, model: Model, threshold: float, max_length: int, keep_spans: bool
) -> Callable:
    """Finds noun phrases, nested ones included, and sets `doc.spans["mentions"]`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: The scorer of spans, `spacy-discourse.MentionDetector.v1`.
        threshold: The least probability of a mention.
        max_length: The most words in a mention.
        keep_spans: Keep the spans that are on the Doc, and add the others found.
    """
    from .mention_detector import MentionDetector

    return MentionDetector(
        nlp.vocab, model, name, threshold=threshold, max_length=max_length, keep_spans=keep_spans
    )


@Language.factory(
    "discourse_bridging_resolver",
    requires=[_TRF_DATA, *_SYNTAX, "doc.spans", "span._.kg_vector"],
    assigns=["doc._.bridges"],
    default_config={
        "model": _head("BridgingResolver.v1"),
        "threshold": 0.3,
        "max_candidates": 120,
        "given_anaphors": False,
        "graph_vectors": True,
        "loss_weights": _BRIDGING_LOSS_WEIGHTS,
    },
    default_score_weights={"anaphors_f": 1.0, "bridges_f": 1.0},
)
def make_bridging_resolver(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    max_candidates: int,
    given_anaphors: bool,
    graph_vectors: bool,
    loss_weights: dict[str, float],
) -> Callable:
    """Finds bridging anaphors and their antecedents, and sets `doc._.bridges`.

    Args:
        nlp: The pipeline.
        name: The component's name.
        model: The ranker, `spacy-discourse.BridgingResolver.v1`.
        threshold: The least probability that a mention is an anaphor.
        max_candidates: How many earlier mentions to rank, besides the text's first eight.
        given_anaphors: Resolve exactly the spans in `doc.spans["anaphors"]`.
        graph_vectors: Read `kg_vector`.
        loss_weights: What each output counts for in training.
    """
    from .bridging_resolver.component import BridgingResolver

    return BridgingResolver(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        max_candidates=max_candidates,
        given_anaphors=given_anaphors,
        graph_vectors=graph_vectors,
        loss_weights=loss_weights,
    )


@Language.factory("discourse_cleaner")
def make_cleaner(nlp: Language, name: str) -> Callable:
    """Drops `doc._.trf_data` and `doc.tensor`, so that a finished Doc is small.

    Args:
        nlp: The pipeline.
        name: The component's name.
    """
    from .cleaner import clean

    return clean
