"""Times that only point to the past, the present or the future."""

from ..joints import TO
from ..reading import Reading
from ..rules import Rules, Trust

RULES = Rules()

_PAST, _PRESENT, _FUTURE = (Reading(reference=f"{x}_REF") for x in ("PAST", "PRESENT", "FUTURE"))

RULES.fixed(
    {"currently = PRESENT_REF": "right now|just now|currently|nowadays|these days|at present"},
    _PRESENT,
)
RULES.fixed(
    {"now = PRESENT_REF": r"now(?! that)|(?<=at )(?:the|this) moment(?! of)"},
    _PRESENT,
    Trust.LIKELY,
)
RULES.fixed(
    {"this time = PRESENT_REF": "now|current|the present|the moment|this time|already|yet"},
    _PRESENT,
    Trust.DOUBTFUL,
)
RULES.add({"2016 - present = PRESENT_REF": "(?:the )?present|date"}, after=rf"\d(?:{TO})")(
    lambda _: _PRESENT
)
RULES.fixed({"recently = PAST_REF": "recently|long ago|(?<=in )the past(?=[.,;]|$)"}, _PAST)
RULES.fixed(
    {
        "formerly = PAST_REF": "recent|the past(?! <COUNT>)|previously|formerly|once(?! upon)|"
        "earlier(?=[.,;])|lately|(?:the|that) time|then|the other day"
    },
    _PAST,
    Trust.DOUBTFUL,
)
RULES.fixed(
    {"the near future = FUTURE_REF": "the (?:near|foreseeable) future|(?<=in )the future"}, _FUTURE
)
RULES.fixed(
    {
        "soon = FUTURE_REF": "(?:the )?future|soon|a later date|the (?:near|short|long) term|"
        "some ?day|someday|asap"
    },
    _FUTURE,
    Trust.DOUBTFUL,
)
