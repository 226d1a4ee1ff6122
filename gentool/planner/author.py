"""Records in, records with their `plan` and `output` out."""

from collections.abc import Sequence

from gentool.planner.model import BEAM, Planner
from gentool.planner.plan import Plan, format_plan, parse_plan
from gentool.planner.sheet import Sheet
from gentool.records import Record, RecordError, attempt, in_parts, parse_table, some, with_table
from gentool.storage import ModelFolder

BATCH = 64


class Author:
    def __init__(self, folder: ModelFolder, beam: int | None = None) -> None:
        self.planner = Planner.load(folder)
        self.beam = beam or BEAM
        self._fields = folder.config["fields"]

    def __call__(self, records: Sequence[Record]) -> list[Record | RecordError]:
        return [result for part in in_parts(records, BATCH) for result in self._write(part)]

    def _write(self, records: Sequence[Record]) -> list[Record | RecordError]:
        results: dict[int, Record | RecordError] = {}
        sheets: dict[int, Sheet] = {}
        plans: dict[int, Plan] = {}
        for place, record in enumerate(records):
            match attempt(self._read, record):
                case RecordError() as error:
                    results[place] = error
                case (sheet, plan):
                    sheets[place] = sheet
                    if plan is not None:
                        plans[place] = plan

        unplanned = [place for place in sheets if place not in plans]
        chosen = self.planner.plan([sheets[place] for place in unplanned])
        for place, plan in zip(unplanned, chosen, strict=True):
            if plan:
                plans[place] = plan
            else:
                results[place] = RecordError(
                    "no entity has the fields of any sentence that the model knows; "
                    "give it more of them, or choose the cells with 'use_plan'"
                )

        texts = self.planner.say([(sheets[place], plans[place]) for place in plans], self.beam)
        for (place, plan), text in zip(plans.items(), texts, strict=True):
            if isinstance(text, RecordError):
                results[place] = text
            else:
                kept = {key: value for key, value in records[place].items() if key != "doubtful"}
                results[place] = kept | {
                    "output": " ".join(text.sentences),
                    "score": round(text.score, 4),
                    "plan": format_plan(plan),
                    **({"doubtful": text.doubtful} if text.doubtful else {}),
                }
        return [results[place] for place in range(len(records))]

    def _read(self, record: Record) -> tuple[Sheet, Plan | None]:
        if record.get("prefix") is not None:
            raise RecordError("a planner takes no 'prefix'; steer it with 'use_plan'")
        table = parse_table(with_table(record)["table"])
        if not table:
            raise RecordError("the table is empty; give it at least one value")
        sheet = Sheet(table, self.planner.schema)
        unknown = sheet.columns.keys() - set(self.planner.schema.keys)
        if 2 * len(unknown) > len(sheet.columns):
            fields = dict.fromkeys(cell.field for cell in table if cell.key in unknown)
            raise RecordError(
                f"the model never learned {some(fields, like=self._fields)} "
                f"(it says {some(self._fields)}); give --model one trained on such tables"
            )
        if (given := record.get("use_plan")) is None:
            return sheet, None
        return sheet, parse_plan(
            given, sheet, self.planner.sayable, self.planner.chooser.repertoire
        )
