"""The geometry of a chart of one number by player. Places are in percent, so that it fits any width."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.audit.report import AuditedEdit, ChartPoint, Report

_STYLES = 30  # ten colours, each solid, dashed and dotted
_MAX_TICKS = 5  # of time
_TICK_STEPS = [timedelta(minutes=minutes) for minutes in (1, 5, 15, 30, 60, 180, 360, 720)]
_DAY = timedelta(days=1)


class Tick(NamedTuple):
    place: float
    label: str


@dataclass(frozen=True)
class ChartLine:
    player: str
    style: int  # the same in every chart
    path: str
    last: float | None
    nudge: float  # up or down, so that equal numbers do not hide each other

    @property
    def label(self) -> str:
        return "–" if self.last is None else _number(self.last)


@dataclass(frozen=True)
class Mark:
    """Where a flagged edit changed the number."""

    x: float
    y: float
    edit: AuditedEdit


@dataclass(frozen=True)
class Chart:
    column: str
    lines: list[ChartLine]  # the highest at the end first
    marks: list[Mark]
    values: list[Tick]
    times: list[Tick]


def charts_of(report: Report) -> Iterator[Chart]:
    if report.edits:
        yield from charts_until(report.edits[-1].time, report.numbers, report.flagged)


def charts_until(
    end: datetime, numbers: Mapping[str, Mapping[str, Sequence[ChartPoint]]], flagged: Sequence[AuditedEdit] = ()
) -> Iterator[Chart]:
    times = [each.time for players in numbers.values() for readings in players.values() for each in readings]
    players = sorted({player for players in numbers.values() for player in players})
    styles = {player: number % _STYLES for number, player in enumerate(players)}
    by_revision = {edit.revision: edit for edit in flagged}
    for column, readings in numbers.items():
        yield _Plot(readings, min(times), max(end, *times)).chart(column, styles, by_revision)


class _Plot:
    def __init__(self, readings: Mapping[str, Sequence[ChartPoint]], start: datetime, end: datetime) -> None:
        self._readings, self._start = readings, start
        self._span = max(end - start, timedelta(minutes=1)) * 1.02  # so that the last change shows
        numbers = [float(each.value) for series in readings.values() for each in series if each.value is not None]
        self._levels = _round_levels(min(numbers), max(numbers))

    def chart(self, column: str, styles: Mapping[str, int], flagged: Mapping[int, AuditedEdit]) -> Chart:
        count, lines = len(self._readings), []
        for place, (player, series) in enumerate(self._readings.items()):
            last = None if series[-1].value is None else float(series[-1].value)
            nudge = round((place - (count - 1) / 2) * min(0.9, 3.6 / count), 2)
            lines.append(ChartLine(player, styles[player], self._path(series), last, nudge))
        marks = [
            Mark(self._x(each.time), self._y(float(each.value)), flagged[each.revision])
            for series in self._readings.values()
            for each in series
            if each.revision in flagged and each.value is not None
        ]
        lines.sort(key=lambda line: (math.inf if line.last is None else -line.last, line.player))
        values = [Tick(self._y(level), _number(level)) for level in self._levels]
        return Chart(column, lines, marks, values, self._time_ticks())

    def _x(self, time: datetime) -> float:
        return round(100 * (time - self._start) / self._span, 1)

    def _y(self, value: float) -> float:
        low, high = self._levels[0], self._levels[-1]
        return round(100 * (high - value) / (high - low), 1)

    def _path(self, series: Sequence[ChartPoint]) -> str:
        """Steps, since a number stays as it is until an edit."""
        parts, is_drawing = [], False
        for each in series:
            x = self._x(each.time)
            if is_drawing:
                parts.append(f"H{x}")
            if each.value is not None:
                y = self._y(float(each.value))
                parts.append(f"V{y}" if is_drawing else f"M{x} {y}")
            is_drawing = each.value is not None
        return "".join(parts) + ("H100" if is_drawing else "")

    def _time_ticks(self) -> list[Tick]:
        """At round hours or days."""
        rough = self._span / _MAX_TICKS
        step = next((each for each in _TICK_STEPS if each >= rough), _DAY * math.ceil(rough / _DAY))
        midnight = self._start.replace(hour=0, minute=0, second=0, microsecond=0)
        unit = min(step, _DAY)
        first = midnight + unit * math.ceil((self._start - midnight) / unit)
        times = (first + step * number for number in range(_MAX_TICKS))
        return [Tick(self._x(time), _time(time, self._span)) for time in times if time < self._start + self._span]


def _time(time: datetime, span: timedelta) -> str:
    if span > timedelta(days=365):
        return f"{time:%b %Y}"
    return f"{time:%H:%M}" if time.hour or time.minute else f"{time.day} {time:%b}"


def _round_levels(low: float, high: float) -> list[float]:
    """A few round numbers that cover the range, from 0 unless that would flatten it."""
    low = 0 if 0 < low <= high / 2 else low
    rough = (high - low) / 4 or max(abs(high) / 4, 1)
    if float(low).is_integer() and high.is_integer():
        rough = max(rough, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first, last = math.floor(low / step), math.ceil(high / step)
    return [step * number for number in range(first, max(last, first + 1) + 1)]


def _number(value: float) -> str:
    return f"{value:,.6f}".rstrip("0").rstrip(".") if abs(value) < 10**9 else f"{value:.3g}"
