"""The names of days, in lower case with no apostrophes, and where their dates come from."""


def _spelled(table: dict[str, tuple]) -> dict[str, tuple]:
    return {name: entry for names, entry in table.items() for name in names.split("/")}


# A country that keeps the day, a pattern for its name in the `holidays` library, and the days
# from there. The user's own country is tried first.
LISTED_DAYS: dict[str, tuple[str, str, int]] = _spelled(
    {
        "new years day/new years": ("US", "New Year's Day", 0),
        "martin luther king day/martin luther king jr. day/martin luther king jr day/mlk day": (
            "US",
            "Martin Luther King.*",
            0,
        ),
        "presidents day/washingtons birthday": ("US", "Washington's Birthday", 0),
        "mothers day": ("US", "Mother's Day", 0),
        "fathers day": ("US", "Father's Day", 0),
        "memorial day": ("US", "Memorial Day", 0),
        "independence day": ("US", "Independence Day", 0),
        "labor day": ("US", "Labou?r Day", 0),
        "labour day": ("FR", "Labou?r Day", 0),
        "columbus day/indigenous peoples day": ("US", "Columbus Day", 0),
        "veterans day": ("US", "Veterans Day", 0),
        "thanksgiving/thanksgiving day": ("US", "Thanksgiving( Day)?", 0),
        "christmas/christmas day/xmas/xmas day": ("US", "Christmas( Day)?", 0),
        "christmas eve/xmas eve": ("US", "Christmas( Day)?", -1),
        "may day": ("FR", "May Day|Labou?r Day", 0),
        "spring bank holiday": ("GB", "Spring Bank Holiday", 0),
        "canada day": ("CA", "Canada Day", 0),
        "victoria day": ("CA", "Victoria Day", 0),
        "remembrance day": ("CA", "Remembrance Day", 0),
        "australia day": ("AU", "Australia Day", 0),
        "anzac day": ("AU", "ANZAC Day", 0),
        "waitangi day": ("NZ", "Waitangi Day", 0),
        "republic day": ("IN", "Republic Day", 0),
        "diwali/deepavali": ("IN", "Diwali.*|Deepavali", 0),
        "holi": ("IN", "Holi", 0),
        "eid al-fitr/eid al fitr/eid ul-fitr/eid": ("SA", "Eid al-Fitr.*", 0),
        "eid al-adha/eid al adha/eid ul-adha": ("SA", "Eid al-Adha.*", 0),
        "passover/pesach": ("IL", "Pesach", 0),
        "rosh hashanah": ("IL", "Rosh Hashanah", 0),
        "yom kippur": ("IL", "Yom Kippur", 0),
        "hanukkah/chanukah": ("IL", "Hanukkah", 0),
        "purim": ("IL", "Purim", 0),
        "chinese new year/lunar new year/spring festival": ("CN", "Chinese New Year(?!'s E).*", 0),
        "dragon boat festival": ("CN", "Dragon Boat Festival", 0),
        "mid-autumn festival": ("CN", "Mid-Autumn Festival", 0),
    }
)
# These follow the American Thanksgiving in every country.
DAYS_FROM_THANKSGIVING = {"black friday": 1, "cyber monday": 4, "giving tuesday": 5}
# The library lists feasts only for the years and the countries in which they are days off.
DAYS_FROM_EASTER = {"shrove tuesday": -47, "mardi gras": -47, "pancake day": -47}
DAYS_FROM_EASTER |= {"ash wednesday": -46, "mothering sunday": -21, "palm sunday": -7}
DAYS_FROM_EASTER |= {"maundy thursday": -3, "good friday": -2, "holy saturday": -1, "easter": 0}
DAYS_FROM_EASTER |= {"easter day": 0, "easter sunday": 0, "easter monday": 1, "ascension day": 39}
DAYS_FROM_EASTER |= {"pentecost": 49, "whit sunday": 49, "whit monday": 50}
# The month and the day, which are the same in every country and year.
FIXED_DAYS: dict[str, tuple[int, int]] = _spelled(
    {
        "groundhog day": (2, 2),
        "valentines day/st. valentines day/st valentines day": (2, 14),
        "international womens day": (3, 8),
        "st. patricks day/st patricks day/saint patricks day": (3, 17),
        "april fools day/april fools": (4, 1),
        "earth day": (4, 22),
        "st. georges day/st georges day": (4, 23),
        "international workers day": (5, 1),
        "cinco de mayo": (5, 5),
        "juneteenth": (6, 19),
        "bastille day": (7, 14),
        "halloween": (10, 31),
        "all saints day": (11, 1),
        "all souls day": (11, 2),
        "bonfire night/guy fawkes night/guy fawkes day": (11, 5),
        "armistice day": (11, 11),
        "boxing day": (12, 26),
        "new years eve/hogmanay/nye": (12, 31),
    }
)
NAMED_DAYS = (*LISTED_DAYS, *DAYS_FROM_THANKSGIVING, *DAYS_FROM_EASTER, *FIXED_DAYS)
