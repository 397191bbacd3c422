"""The words that tell whether two mentions are of one event, in lower case. Most are lemmas."""

from .words import _words

# Trained weights depend on these two, and on HAPPENS_ONCE.
ANOTHER = _words("again another further second third fourth fifth subsequent repeat")
ORDINALS = _words("first second third fourth fifth sixth seventh eighth ninth tenth")

CURRENCIES = _words("$ £ € ¥ ₹ us$ usd gbp eur dollar dollars pound pounds euro euros")
MULTIPLIERS = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}

# What seldom happens twice to the same person or thing. Two dates for one of these are taken for
# a disagreement between sources. For anything else, such as a payment, they are two events.
HAPPENS_ONCE = _words(
    "abdicate accident acquire acquisition acquit adopt arrest assassinate assassination "
    "bankruptcy bear birth blast blaze born breach burglary burial burn burst bury capsize "
    "collapse collide collision convict conviction crash death demolish demolition derail "
    "derailment destroy destruction diagnose diagnosis die disappear disappearance disaster "
    "dismiss dismissal dissolve divorce drown earthquake emigrate erupt eruption establish evict "
    "eviction explode explosion fire flood found funeral graduate hire incident incorporate "
    "injure injury join kidnap kill marriage marry merge merger murder outage overturn quake quit "
    "resign resignation retire retirement robbery rupture sack sentence sink spill surrender "
    "terminate termination topple wedding"
)

# Verbs that only say that their subject happened, each with the word that must follow it.
OCCURRING = {
    "occur": "",
    "happen": "",
    "ensue": "",
    "transpire": "",
    "take": "place",
    "break": "out",
    "go": "ahead",
}
# Verbs that only say that their object was done: "held a hearing", "a payment was made".
PERFORMING = _words("carry commit conduct hold make perform suffer sustain undergo undertake")
