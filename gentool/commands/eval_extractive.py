"""`eval-extractive`: which facts in a text are true of its table."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from gentool.facts.literal import LiteralChecker
from gentool.facts.report import Case, Checker, Report, claims
from gentool.metrics.extractive import Totals
from gentool.records import (
    STOP,
    GentoolError,
    OnError,
    Record,
    RecordError,
    attempt,
    counted,
    has_failed,
    map_batches,
    notify,
    parse_table,
    some,
    targets_of,
    verbatim,
    with_table,
)
from gentool.records.files import Source

BATCH = 256
MAX_CHARACTERS = 1_000_000


def eval_extractive(
    records: Iterable[Record],
    *,
    model: Source | None = None,
    literal: bool = False,
    on_error: OnError = STOP,
) -> Record:
    """One summary of the corpus. For each record's facts, see `Evaluation.annotate`."""
    return Evaluation(model, literal=literal).summarise(records, on_error)


class Evaluation:
    """Checks records, and keeps the totals. A failed record counts as an empty output."""

    def __init__(self, model: Source | None = None, *, literal: bool = False) -> None:
        if literal and model is not None:
            raise GentoolError("--literal uses no reader; leave out either it or --model")
        self._model, self._literal = model, literal
        self._totals = Totals()
        self._unchecked: Counter[str] = Counter()
        self._unverified = self._errors = 0

    def annotate(self, records: Iterable[Record], on_error: OnError = STOP) -> Iterator[Record]:
        """Each record with its facts and its own scores."""
        return self._run(records, on_error, annotate=True)

    def summarise(self, records: Iterable[Record], on_error: OnError = STOP) -> Record:
        deque(self._run(records, on_error, annotate=False), maxlen=0)
        if not self._totals.texts:
            raise GentoolError("there are no records to check; see the command that feeds this one")
        return _rounded(self._totals) | {
            "unverified": self._unverified,
            "unchecked": self._unchecked.total(),
            "errors": self._errors,
        }

    def require(self, floors: Mapping[str, float]) -> None:
        """Fail unless the scores so far reach these floors. Rounding lifts no score over one."""
        scores = self._totals.scores()
        for name, floor in floors.items():
            if name not in scores:
                raise GentoolError(f"there is no {name} to test; give the records a 'target'")
            if scores[name] < floor - 1e-9:
                raise GentoolError(f"{name} is {scores[name]:g}, under {floor:g}; see --per-record")

    def _run(
        self, records: Iterable[Record], on_error: OnError, *, annotate: bool
    ) -> Iterator[Record]:
        def process(batch: list[Record]) -> Iterator[Record | RecordError]:
            cases = [attempt(self._case, record) for record in batch]
            sound = [case for case in cases if isinstance(case, Case)]
            reports = iter(list(self._checker.check(sound)))  # all, before any is counted
            for record, case in zip(batch, cases, strict=True):
                if isinstance(case, RecordError):
                    yield case
                    continue
                totals = self._count(report := next(reports))
                yield with_table(record) | report.to_json() | _rounded(totals) if annotate else {}

        for record in map_batches(
            records, lambda batch: list(process(batch)), size=BATCH, on_error=on_error
        ):
            if has_failed(record):
                self._count_as_empty(record)
            yield record
        if self._unchecked:
            notify(f"{counted(len(self._unchecked), 'field')} not checked: {some(self._unchecked)}")

    def _case(self, record: Record) -> Case:
        table, output = parse_table(with_table(record)["table"]), verbatim(record, "output")
        references = [] if record.get("target") is None else targets_of(record)
        if max(map(len, (output, *references))) > MAX_CHARACTERS:
            raise RecordError(f"a text has over {MAX_CHARACTERS:,} characters; split it")
        self._checker.admit(table)
        return Case(table, output, references)

    def _count(self, report: Report) -> Totals:
        totals, facts = Totals(), claims(report.verdicts)
        totals.add_text(facts, report.stated, report.values)
        if report.references:
            totals.add_references(list(facts), [list(claims(each)) for each in report.references])
        self._totals += totals
        self._unverified += len(report.unverified)
        self._unchecked.update(report.unchecked)
        return totals

    def _count_as_empty(self, record: Record) -> None:
        self._errors += 1
        case = attempt(self._case, record | {"output": ""})
        self._count(next(self._checker.check([case if isinstance(case, Case) else Case((), "")])))

    @cached_property
    def _checker(self) -> Checker:
        """Loaded at the first record, since an earlier stage of the pipe may be training it."""
        if self._literal:
            return LiteralChecker()
        from gentool.facts.readers import load_checker

        return load_checker(self._model)


def _rounded(totals: Totals) -> Record:
    return {name: round(score, 2) for name, score in totals.scores().items()}
