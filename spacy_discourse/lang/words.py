"""Closed classes of English words, and small open ones, in lower case.

A name that ends in `_STEMS` holds the beginnings of words, for `str.startswith`.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
PERSONAL_PRONOUNS = _words("he she it they him her them")
RELATIVE_PRONOUNS = _words("who which that whom")
# Heads that only measure what follows: "one of the doors".
PARTITIVES = _words(
    "all any bit both couple each few half kind lot many most much none number one pair plenty "
    "several some sort"
)

# Trained weights depend on this list.
NEGATIONS = _words("not n't n’t never no")
NEGATIVE_SUBJECTS = _words("nobody none nothing neither no")

# Auxiliaries that put their verb ahead, and behind.
MODALS = _words("will shall 'll ’ll wo would can should must may might")
PAST_AUXILIARIES = _words("has have had 've ’ve was were did")

# Prepositions that put an event on one side of a time or of another event.
ORDERING = _words("before after since prior following")
UNTIL = _words("until till")
# Those that lead up to a time, and those that put an event at it.
TOWARDS = UNTIL | _words("to for")
AT = _words("in on between from during at")
# What joins the two ends of a range.
RANGE_WORDS = UNTIL | _words("to and or through - – —")

_MEANING_TO = ("plan", "intend", "schedul", "agree", "promis", "going", "set", "due")
# What follows these with "to" is planned.
PLANNING_STEMS = (*_MEANING_TO, "decid", "arrang")
# What follows these with "to" lies ahead.
INTENDING_STEMS = (*_MEANING_TO, "slate", "expect", "hop", "vow", "pledg")
# "Was postponed until Monday" looks ahead, whatever its tense.
SCHEDULING_STEMS = (
    *("postpon", "schedul", "reschedul", "adjourn", "delay", "defer", "slate", "plan"),
    *("set", "push", "put", "extend", "book", "arrang", "remand", "moved"),
)
# In the present tense these tell of a timetable: "the law takes effect on Monday".
TIMETABLED = _words("begins starts opens resumes expires ends effect deadline")
BIRTH = _words("dob d.o.b. born birth")
DEATH = _words("died dies death killed dead")

# What tells the month June from a person of that name.
BEFORE_A_MONTH = _words("in since until during last next this early late the")
BEFORE_A_NAME = _words("dear hi hello thanks mr mr. mrs mrs. ms ms. aunt")
SPEAKING = _words("said says told asked wrote replied smiled laughed thinks")
