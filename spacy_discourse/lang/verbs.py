"""Classes of English verbs and of the nouns made from them, as lemmas."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What is done "to" someone with these, that person receives.
GIVING = _words(
    "address admit allocate announce apologise apologize appeal assign award bequeath complain "
    "complaint confess confirm convey deliver delivery describe disclose disclosure distribute "
    "donate donation e-mail email explain fax forward gift give grant hand introduce issue lease "
    "lend letter loan mail mention offer owe pass pay payment present promise propose provide "
    "recommend refund repay reply report respond response reveal sale say sell send show speak "
    "submit suggest supply talk teach tell transfer wire write"
)
# The person whom these are said to is their object, or their passive subject.
TELLING = _words(
    "advise ask assure call e-mail email inform instruct notify promise remind tell text warn"
)
# Where these lead "to" is a place.
MOVING = _words(
    "arrive bring carry come deport drive emigrate escape evacuate flee fly go head journey march "
    "migrate move relocate retreat return ride run rush sail ship take transport travel trip "
    "visit walk withdraw"
)
