"""The English names of months, days, numbers and time zones, in lower case."""


def _numbered(names: str, first: int = 1, step: int = 1) -> dict[str, int]:
    entries = enumerate(names.split())
    return {name: first + i * step for i, entry in entries for name in entry.split("/")}


MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug "
    "september/sep/sept october/oct november/nov december/dec"
)
WEEKDAYS = _numbered(
    "monday/mon tuesday/tue/tues wednesday/wed/weds thursday/thu/thur/thurs friday/fri "
    "saturday/sat sunday/sun"
)
SMALL = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
) | {"thirtieth": 30}
DECADES = _numbered("twenties thirties forties fifties sixties seventies eighties nineties", 2)
SEASONS = {"spring": "SP", "summer": "SU", "autumn": "FA", "fall": "FA", "winter": "WI"}
DAYPARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI", "daytime": "DT"}
DAYPARTS |= {"arvo": "AF", "nite": "NI", "nighttime": "NI", "lunchtime": "MI", "dinnertime": "EV"}
# Days from today.
NEAR_DAYS = _numbered("yesterday/yday/ystrdy today/2day", -1)
NEAR_DAYS |= _numbered("tomorrow/to-morrow/tommorow/tommorrow/tomorow/tmrw/tmrrw/tmr/tmw/2moro")
NEAR_DAYS |= {"the day before yesterday": -2, "day before yesterday": -2}
NEAR_DAYS |= {"the day after tomorrow": 2, "day after tomorrow": 2}

# Hours east of Greenwich. A name that several zones share is read as the best known of them.
ZONES: dict[str, float] = {"z": 0, "zulu": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2}
ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
ZONES |= {"akst": -9, "akdt": -8, "hst": -10, "ast": -4, "adt": -3, "brt": -3, "eet": 2, "eest": 3}
ZONES |= {"sast": 2, "msk": 3, "gst": 4, "pkt": 5, "ist": 5.5, "sgt": 8, "hkt": 8, "awst": 8}
ZONES |= {"jst": 9, "kst": 9, "acst": 9.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_PLACES = {
    "America/New_York": "et, eastern, new york time",
    "America/Chicago": "ct, central, chicago time",
    "America/Denver": "mt, mountain, denver time",
    "America/Los_Angeles": "pt, pacific, la time, seattle time, california time",
    "America/Anchorage": "alaska time",
    "Pacific/Honolulu": "hawaii time",
    "Europe/London": "uk time, london time, british time, irish time",
    "Europe/Paris": "central european time, paris time, berlin time, madrid time",
    "Europe/Moscow": "moscow time",
    "Asia/Dubai": "dubai time",
    "Asia/Kolkata": "india time",
    "Asia/Singapore": "singapore time",
    "Asia/Shanghai": "china time, beijing time, hong kong time",
    "Asia/Tokyo": "japan time, tokyo time",
    "Australia/Sydney": "aet, sydney time, melbourne time",
}
# Zones whose offset hangs on the date, with their names in the tz database.
PLACE_ZONES = {name: key for key, names in _PLACES.items() for name in names.split(", ")}
for _name, _short in {"eastern": "e", "central": "c", "mountain": "m", "pacific": "p"}.items():
    PLACE_ZONES[f"{_name} time"] = PLACE_ZONES[_name]
    ZONES[f"{_name} standard time"] = ZONES[f"{_short}st"]
    ZONES[f"{_name} daylight time"] = ZONES[f"{_short}dt"]
ZONES |= {"greenwich mean time": 0, "british summer time": 1}
