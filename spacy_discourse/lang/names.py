"""Pronouns, and the words that names are made of, in lower case. Trained weights depend on them."""

import re

from .words import ARTICLES, _words

# Each personal pronoun's form as a subject.
PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves thou thee thy u ya",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their theirs themselves 'em",
    )
    for form in forms.split()
}
THIRD_PERSON = _words("he she it they")
DEMONSTRATIVES = _words("this that these those")
DETERMINERS = ARTICLES | DEMONSTRATIVES
# What follows these is no one in particular.
QUANTIFIERS = _words("no any every each either neither which what whose whatever such")

MALE_TITLES = _words("mr mister sir lord king prince uncle father brother monsieur")
FEMALE_TITLES = _words("ms mrs miss madam madame dame lady queen princess aunt mother sister")
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _words(
        "mx dr doctor prof professor rev reverend judge justice president governor gov senator sen "
        "representative rep mayor minister secretary chancellor chairman chairwoman chair director "
        "ceo chief general gen colonel col major captain capt lieutenant lt sergeant sgt officer "
        "constable pc detective inspector superintendent commissioner sheriff attorney nurse "
        "councillor cllr coach spokesman spokeswoman vice deputy prime"
    )
)
# What legal texts call their parties, with a capital and often with no article.
PARTIES = _words(
    "plaintiff defendant claimant respondent appellant appellee applicant petitioner complainant "
    "employer employee landlord tenant buyer seller purchaser vendor supplier customer contractor "
    "lender borrower insurer insured company debtor creditor licensor licensee witness deceased"
)
FIRM_SUFFIXES = _words("inc ltd llc llp plc corp co gmbh limited")
# Inside a name: "Bank of England", "Ludwig van Beethoven".
NAME_PARTICLES = _words("of the and for on upon & - de del della da di du la le van von der bin al")


def name_words(name: str) -> list[str]:
    """The words of a name that tell it from others: "Adair" of "Ms. Adair's", in lower case."""
    words = re.findall(r"\w+", re.sub(r"['’]s\b", "", name.casefold()))
    words = [word for word in words if word not in DETERMINERS]
    return [word for word in words if word not in TITLES] or words
