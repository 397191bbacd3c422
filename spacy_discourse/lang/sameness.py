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
    "abdicate accident acquire acquisition acquit adopt appoint approve arrest assassinate "
    "assassination assault award bankruptcy bear birth blast blaze born breach build burglary "
    "burial burn burst bury capsize collapse collide collision complete convict conviction crash "
    "death demolish demolition derail derailment destroy destruction diagnose diagnosis die "
    "disappear disappearance disaster discharge dismiss dismissal dissolve divorce drown "
    "earthquake elect election emigrate erect erupt eruption establish evacuate evacuation evict "
    "eviction explode explosion fire flood found funeral graduate hire incident incorporate "
    "indict indictment injure injury join kidnap kill launch marriage marry merge merger murder "
    "outage overturn plead publish quake quit reject rejection reopen rescue resign resignation "
    "retire retirement robbery rupture sack sentence sign sink spill steal sue surrender "
    "terminate termination theft topple wedding"
)

# Opposites have like vectors, and are never one event. Each line sets words against others.
_OPPOSED = """
open reopen opening / close shut closure closing
start begin resume restart launch / stop end finish cease halt suspend cancel
arrive arrival land return enter / depart departure leave exit
hire join appoint recruit / dismiss dismissal fire sack resign resignation quit retire leave
accept approve approval grant allow uphold / reject rejection refuse refusal decline deny
allege allegation accuse admit confirm / deny denial
admit admission arrest detain / discharge release free
convict conviction / acquit acquittal
rise increase raise gain / fall drop decrease lower cut
win / lose
marry marriage / divorce separate separation
bear birth / die death
build erect install add / demolish demolition dismantle remove removal
fail break outage / recover recovery restore repair fix
lend loan / repay repayment
pay payment / refund
"""
OPPOSITES = frozenset(
    frozenset((a, b))
    for these, those in (line.split("/") for line in _OPPOSED.strip().splitlines())
    for a in these.split()
    for b in those.split()
)

# Verbs that may tell of one act. Each line is a group.
_ALIKE = """
appoint name elect become
promote become
hire recruit employ engage appoint
dismiss fire sack
resign quit leave step
leave abandon vacate depart
buy purchase acquire
found establish create form
build construct erect
arrest detain apprehend
hit strike crash collide
die kill perish
injure hurt wound
begin start commence
end finish complete conclude
end terminate cancel
close shut
repair fix mend
break fail
inspect examine check survey
call phone telephone ring
reject refuse decline
approve authorise authorize
publish release issue
file lodge submit
find discover
steal take
"""
_GROUPS = [frozenset(line.split()) for line in _ALIKE.strip().splitlines()]
SYNONYMS = {
    word: frozenset().union(*(group for group in _GROUPS if word in group)) - {word}
    for word in _ALIKE.split()
}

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
