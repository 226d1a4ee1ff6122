"""A plan as records hold it: a list of sentences, each a list of [entity, field, value] cells."""

from collections.abc import Collection
from typing import Any

from gentool.planner.patterns import Repertoire
from gentool.planner.sheet import Sheet
from gentool.records import Cell, RecordError, did_you_mean, field_key, parse_table
from gentool.records.table import spell

Plan = list[list[Cell]]

MAX_SENTENCES = 200
MAX_CELLS = 24
"""In one sentence."""
_SHAPE = "write it as a list of sentences, each a list of [entity, field] or [entity, field, value]"


def format_plan(plan: Plan) -> list[list[list[str]]]:
    return [[[str(cell.entity), cell.field, cell.value] for cell in cells] for cells in plan]


def parse_plan(plan: Any, sheet: Sheet, sayable: Collection[str], repertoire: Repertoire) -> Plan:
    """A record's `use_plan`. Its values, where it gives them, must be the table's."""
    if not isinstance(plan, list) or not all(isinstance(each, list) and each for each in plan):
        raise RecordError(f"'use_plan' is not a plan, or has an empty sentence; {_SHAPE}")
    if len(plan) > MAX_SENTENCES:
        raise RecordError(f"'use_plan' has over {MAX_SENTENCES} sentences; split the record")
    parsed = []
    for number, sentence in enumerate(plan, 1):
        try:
            if len(sentence) > MAX_CELLS:
                raise RecordError(f"it has over {MAX_CELLS} cells; split it")
            parsed.append([_cell(each, sheet, sayable) for each in sentence])
            if key := repertoire.out_of_order(sheet, parsed[-1]):
                raise RecordError(
                    f"the model compares {sheet.rows[str(parsed[-1][0].entity)][key].field} only "
                    f"with the {repertoire.orders[key]} first, and any other way might say the "
                    "opposite of the table; swap the two entities"
                )
        except RecordError as error:
            raise RecordError(f"sentence {number} of 'use_plan': {error}") from None
    return parsed


def _cell(given: Any, sheet: Sheet, sayable: Collection[str]) -> Cell:
    match given:
        case [str() | int() | float() as name, str() as field, *value] if len(value) < 2:
            entity = spell(field, name)
        case _:
            raise RecordError(f"{given!r:.60} is not a cell; {_SHAPE}")
    if entity not in sheet.rows:
        hint = did_you_mean(entity, sheet.rows)
        raise RecordError(f"the table has no {entity!r}{hint}; name one of its entities")
    row = sheet.rows[entity]
    cell = row.get(field_key(field))
    if cell is None or cell.key not in sayable:
        fault = "the model never learned to say" if cell else f"{entity!r} has no"
        others = ", ".join(cell.field for key, cell in row.items() if key in sayable)
        advice = f"choose among {others}" if others else "leave this entity out"
        raise RecordError(f"{fault} {field!r}; {advice}")
    if value and [each.value for each in parse_table([given])] != [cell.value]:
        raise RecordError(
            f"{field} of {entity!r} is {cell.value!r} in the table, not {value[0]!r}; "
            "change the table, or leave the value out of the plan"
        )
    return cell
