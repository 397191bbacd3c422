"""Time zones, from their names and offsets."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from ..lang.calendar import PLACE_ZONES, ZONES

_OFFSET = re.compile(r"([+-]) ?(\d\d?):?(\d\d)?$")


def zone_named(text: str) -> tzinfo | None:
    """None for "local time", which is the text's own zone."""
    name = text.strip(" ()")
    if offset := _OFFSET.search(name):
        minutes = 60 * int(offset[2]) + int(offset[3] or 0)
        return timezone(timedelta(minutes=-minutes if offset[1] == "-" else minutes))
    if name in PLACE_ZONES:
        return ZoneInfo(PLACE_ZONES[name])
    return timezone(timedelta(hours=ZONES[name])) if name in ZONES else None


def offset_at(moment: datetime, zone: tzinfo) -> str:
    """As ISO 8601 writes it: "-05:00"."""
    digits = moment.replace(tzinfo=zone).strftime("%z")
    return f"{digits[:3]}:{digits[3:5]}"


def converted(moment: datetime, source: tzinfo, target: tzinfo) -> datetime:
    return moment.replace(tzinfo=source).astimezone(target).replace(tzinfo=None)
