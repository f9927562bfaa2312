"""Sampling dates, in the spellings that people use, as spans of decimal years."""

import calendar
import re
from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple

from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal

Scale = Literal["dates", "times", "ages"]
Order = Literal["auto", "day-first", "month-first"]
Span = tuple[float, float]

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept)"
YEAR = r"(?:1\d|2[01])\d\d"

_PART, _DAY, _GAP = r"\d\d?|xx|\?\?", r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"[-/._, ]*"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<year>{YEAR})(?P<gap>[-/._ ])(?P<month>{_PART})(?P=gap)(?P<day>{_PART})",
        rf"(?P<year>{YEAR})(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<year>{YEAR})(?:[-/](?P<month>{_PART}))?",
        rf"(?P<month>\d\d?)[-/](?P<year>{YEAR})",
        rf"(?P<first>\d\d?)(?P<gap>[-/._ ]) ?(?P<second>\d\d?)(?P=gap) ?(?P<year>{YEAR})",
        rf"(?:{_DAY}{_GAP})?(?P<month>{MONTH}){_GAP}(?P<year>{YEAR})",
        rf"(?P<month>{MONTH}){_GAP}{_DAY}[-/._, ]+(?P<year>{YEAR})",
        rf"(?P<year>{YEAR}){_GAP}(?P<month>{MONTH})(?:{_GAP}{_DAY})?",
    )
]
_DECIMAL_YEAR = re.compile(rf"{YEAR}[.,]\d+|[12][.,]\d+[eE]\+?0?3")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d\d?)?", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?$", re.IGNORECASE)
_RANGE = re.compile(r"\[(.+):(.+)\]|(.+) to (.+)")
_SHORT_YEAR = re.compile(rf"\d\d?[-/.]\d\d?[-/.]\d\d?|(?:\d\d?{_GAP})?{MONTH}{_GAP}\d\d", re.IGNORECASE)
_MISSING = re.compile(r"[-?.]*|#?n/?a|nan|nd|none|null|unknown|missing|not \w+|x+(?:-xx)*", re.IGNORECASE)
_LONGEST = 80


class _Written(NamedTuple):
    """0 stands for a part that is not given. If `may_swap`, the day and the month may be the other way round."""

    year: int
    month: int
    day: int
    may_swap: bool


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def looks_like_date(text: str, scale: Scale) -> bool:
    """Whether the text is meant as one, even if it will be refused."""
    end = _ends(text)[0]
    if len(text) > _LONGEST or scale != "dates":
        return len(text) <= _LONGEST and bool(_NUMBER.fullmatch(end))
    return bool(_DECIMAL_YEAR.fullmatch(end) or _written(end) or _SHORT_YEAR.fullmatch(end))


def spans(texts: Mapping[str, str], scale: Scale, order: Order) -> dict[str, Span]:
    """For each taxon, the least and the greatest number that its text can mean."""
    parts = {name: [_read(name, end, scale) for end in _ends(text)] for name, text in texts.items()}
    written = [(name, part) for name, ends in parts.items() for part in ends if isinstance(part, _Written)]
    month_first = _is_month_first(written, texts) if order == "auto" else order == "month-first"
    has_decimals = any(isinstance(part, float) for ends in parts.values() for part in ends)
    years_are_spans = not has_decimals or any(part.month for _, part in written)  # spreadsheets write 2009.0 as 2009
    found = {}
    for name, ends in parts.items():
        try:
            limits = [limit for part in ends for limit in _span(part, month_first, years_are_spans)]
        except ValueError:
            raise Refusal(
                f"The date of '{name}', {excerpt(texts[name])}, is not in the calendar. Correct it."
            ) from None
        found[name] = min(limits), max(limits)
    return found


def calendar_day(year: float) -> str:
    """A decimal year as year-month-day, or "" if the calendar has no such day."""
    if not 1 <= year < 9999:
        return ""
    first = date(int(year), 1, 1).toordinal()
    return date.fromordinal(first + int(year % 1 * (365 + calendar.isleap(int(year))))).isoformat()


def _ends(text: str) -> list[str]:
    text = re.sub("[‐‑–−]", "-", " ".join(text[: _LONGEST + 1].split()))
    found = _RANGE.fullmatch(text)
    return [_TIME_OF_DAY.sub("", end.strip()) for end in (filter(None, found.groups()) if found else [text])]


def _read(name: str, text: str, scale: Scale) -> _Written | float:
    about = f"The date of '{name}', {excerpt(text)},"
    if scale != "dates":
        if not _NUMBER.fullmatch(text):
            raise Refusal(f"{about} is not a number. Correct it, or have the dates read as calendar dates.")
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise Refusal(f"{about} could be {text.replace(',', '')} or {text.replace(',', '.')}. Write one of those.")
        return float(text.replace(",", "."))
    if _DECIMAL_YEAR.fullmatch(text):
        return float(text.replace(",", "."))
    if written := _written(text):
        return written
    if _SHORT_YEAR.fullmatch(text):
        raise Refusal(f"{about} has no year of four digits, so it could mean several days. Write it as 2009-04-23.")
    if _NUMBER.fullmatch(text):
        raise Refusal(
            f"{about} is not a year. If a spreadsheet turned dates into numbers, format them as dates again. "
            "Otherwise have the dates read as times or as ages (--date-scale)."
        )
    raise Refusal(f"{about} cannot be read. Write it as 2009-04-23, 2009-04, 2009 or 2009.31.")


def _written(text: str) -> _Written | None:
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not found:
        return None
    parts = found.groupdict()
    month, day = parts.get("month") or parts.get("second") or "", parts.get("day") or parts.get("first") or ""
    named = [number for number, name in enumerate(_MONTHS, 1) if name[:3] == month[:3].lower()]
    month_number = int(month) if month.isdecimal() else sum(named)
    return _Written(int(parts["year"]), month_number, int(day) if day.isdecimal() else 0, "first" in parts)


def _is_month_first(written: list[tuple[str, _Written]], texts: Mapping[str, str]) -> bool:
    """One date with a number above 12 settles it for all."""
    doubtful = [(f"{excerpt(texts[name])} of '{name}'", part) for name, part in written if part.may_swap]
    day_first = next((about for about, part in doubtful if part.day > 12), None)
    month_first = next((about for about, part in doubtful if part.month > 12), None)
    if day_first and month_first:
        raise Refusal(f"The date {day_first} has the day first, but {month_first} the month. Write all in one way.")
    if not (day_first or month_first) and (unsure := [about for about, part in doubtful if part.day != part.month]):
        raise Refusal(
            f"In the date {unsure[0]}, the day or the month may come first, and no other date settles it. "
            "Choose the order of day and month (--date-order)."
        )
    return bool(month_first)


def _span(part: _Written | float, month_first: bool, years_are_spans: bool) -> Span:
    """A day counts as its noon."""
    if not isinstance(part, _Written):
        return part, part
    year, month, day, may_swap = part
    month, day = (day, month) if may_swap and month_first else (month, day)
    if not (month or years_are_spans):
        return year, year
    first = date(year, month or 1, (month and day) or 1)
    last = date(year, month or 12, (month and day) or calendar.monthrange(year, month or 12)[1])
    return _decimal(first), _decimal(last)


def _decimal(day: date) -> float:
    return day.year + (day.timetuple().tm_yday - 0.5) / (365 + calendar.isleap(day.year))
