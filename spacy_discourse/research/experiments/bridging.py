"""Section 6.4 on GUMBridge: the ranking SVM, and what each graph adds to it."""

from ...scoring.reports.tables import table
from . import bridging_head
from .bridging_data import P_VALUES, cell, compared, nearest_outcomes, records, size
from .bridging_svm import CONTROL, COSTS, TRAIN_STEP, Graph, SVMRuns, System
from .lab import Lab
from .tables import percent

_VECTORS = {"contextual": "Contextual", "static": "Static", "none": "Graph only"}
_WALKS = Graph("walks")
_GRAPHS = [
    _WALKS,
    CONTROL,
    Graph("wnv"),
    *(Graph(f"path2vec-{similarity}", "average") for similarity in ("shp", "lch", "wup", "jcn")),
    *(Graph("path2vec-shp", senses) for senses in ("lesk", "word")),
    *(Graph(name) for name in ("conceptnet", "verbocean", "event-order")),
]
_FOURIER_FEATURES = 1024


def sections(lab: Lab) -> list[str]:
    runs = SVMRuns(lab)
    return [
        "## Bridging with a ranking SVM (section 6.4)",
        f"Antecedent accuracy on GUMBridge's test set ({size(records(lab, 'test'))}), with gold "
        f"anaphors and mentions, over all anaphors. Training reads one document in {TRAIN_STEP} "
        f"({size(records(lab, 'train', TRAIN_STEP))}). Candidates come from the anaphor's "
        "sentence, the two before it and the first, which hold a right one for "
        f"{percent([runs.ceiling(2)])}% of the anaphors. Each row's cost is chosen on dev from "
        f"{', '.join(map(str, COSTS))}, with the first seed. A seed draws the training pairs and "
        "the Fourier features.",
        *_models(lab, runs),
        *(text for vectors in _VECTORS for text in _graphs(lab, runs, vectors)),
        *_default_head(lab),
    ]


def _models(lab: Lab, runs: SVMRuns) -> list[str]:
    nearest = nearest_outcomes(records(lab, "test"))
    rows = [["Nearest mention", "", "", "", cell(nearest)]]
    for vectors, name in _VECTORS.items():
        graph = _WALKS if vectors == "none" else None
        for features in (0, _FOURIER_FEATURES):
            found = runs(System(vectors, graph, features))
            kernel = f"{features:,} Fourier features" if features else "linear"
            label = f"{name} ({graph.name})" if graph else name
            rows.append([label, kernel, *_choice(found), *compared(found["test"], nearest)])
    return [
        "### Vectors and kernels",
        "The tests are against the nearest mention.",
        table(["Vectors", "Kernel", "Cost", "Dev", "Test", *P_VALUES], rows),
    ]


def _graphs(lab: Lab, runs: SVMRuns, vectors: str) -> list[str]:
    nearest = nearest_outcomes(records(lab, "test"))
    is_alone = vectors == "none"
    rows = []
    for graph in _GRAPHS:
        if not lab.graph_file(graph.name).exists():
            rows.append([*graph, "", "", "", "not run: no table"])
            continue
        found = runs(System(vectors, graph))
        # The cost moves a score as much as a graph does, so it is held equal.
        plain = nearest if is_alone else runs(System(vectors), [found["cost"]])["test"]
        rows.append([*graph, *_choice(found), cell(plain), *compared(found["test"], plain)])
    baseline = "Nearest mention" if is_alone else "No graph, same cost"
    return [
        "### Each graph alone" if is_alone else f"### Each graph added to {vectors} vectors",
        f'The kernel is linear. The tests are of "Test" against "{baseline}", and are not '
        "corrected for the number of rows. The random vectors are a control: they keep the "
        "table's entries, so they tell whether two mentions share one, and nothing of the graph.",
        table(["Graph", "Senses", "Cost", "Dev", baseline, "Test", *P_VALUES], rows),
        _against_control(runs, vectors),
    ]


def _against_control(runs: SVMRuns, vectors: str) -> str:
    walks = runs(System(vectors, _WALKS))
    control = runs(System(vectors, CONTROL), [walks["cost"]])["test"]
    tests = zip(P_VALUES, compared(walks["test"], control)[1:], strict=True)
    return (
        f"At the walks' cost, the control scores {cell(control)}. "
        f"Between the two: {', '.join(map(' '.join, tests))}."
    )


def _choice(found: dict[str, float]) -> list[str]:
    return [f"{found['cost']:g}", percent([found["dev"]])]


def _default_head(lab: Lab) -> list[str]:
    plain, with_graph = (bridging_head.head_outcomes(lab, graph) for graph in (None, _WALKS.name))
    rows = [["None", cell(plain)], [_WALKS.name, *compared(with_graph, plain)]]
    step = bridging_head.TRAIN_STEP
    return [
        "### The default resolver's head on frozen vectors",
        f"`BridgingResolver.v1` with {bridging_head.MAX_CANDIDATES} candidates, trained for "
        f"{bridging_head.RECIPE.epochs} epochs on one document in {step} "
        f"({size(records(lab, 'train', step))}). Nothing is tuned.",
        table(["Graph", "Test", *P_VALUES], rows),
    ]
