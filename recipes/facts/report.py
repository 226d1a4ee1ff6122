"""The recipe's figures as one JSON object, from the files in the folder named."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import correlation

from e2e_pairs import meaning

from gentool.records import Record, read_records

# Percentages by the slot error script of Dušek, Novikova and Rieser (2020).
OFFICIAL = {
    "tuda": 0.0,
    "sheff1": 1.08,
    "gong": 1.13,
    "slug": 1.26,
    "tgen": 3.56,
    "nle": 6.20,
    "harv": 10.43,
    "zhang": 14.80,
    "chen": 23.53,
}


def percent(outcomes: Iterable[bool]) -> float:
    counts = Counter(outcomes)
    return round(100 * counts[True] / counts.total(), 2)


def false_facts(record: Record) -> list[Record]:
    return [fact for fact in record["facts"] if not fact["supported"]]


def fact_f1(pairs: list[Record], normalise: Callable[[str, str], str]) -> dict[str, float]:
    """Compares values itself, so that it does not rest on the reader's idea of a synonym."""
    shared = read = held = 0
    for pair in pairs:
        ours = {(f["field"], normalise(f["field"], f["value"])) for f in pair["facts"]}
        theirs = {
            (field, normalise(field, value))
            for field, values in pair["table"].items()
            for value in (values if isinstance(values, list) else [values])
        }
        shared, read, held = shared + len(ours & theirs), read + len(ours), held + len(theirs)
    shares = {"precision": shared / read, "recall": shared / held, "f1": 2 * shared / (read + held)}
    return {name: round(100 * share, 2) for name, share in shares.items()}


def pair_figures(records: list[Record]) -> Record:
    pairs = [record for record in records if "changed" not in record]
    changed = [record for record in records if "changed" in record]
    true = [record for record in pairs if record["true"]]
    return {
        "facts": fact_f1(pairs, meaning),
        "facts_without_synonyms": fact_f1(pairs, lambda _, value: value.lower()),
        "true_pairs": len(true),
        "changes_caught": percent(
            any(fact["field"] == record["changed"] for fact in false_facts(record))
            for record in changed
        ),
        "false_alarms": percent(bool(false_facts(record)) for record in true),
        "false_alarms_counting_omissions": percent(
            bool(false_facts(record) or record["omitted"]) for record in true
        ),
    }


def slot_error_rate(records: list[Record]) -> float:
    """Fields that are added, wrong or missing, for each hundred that the tables hold."""
    errors = sum(len({f["field"] for f in false_facts(r)}) + len(r["omitted"]) for r in records)
    return round(100 * errors / sum(len(record["table"]) for record in records), 2)


def system_figures(rates: dict[str, float]) -> Record:
    def ranks(values: list[float]) -> list[float]:
        return [sum(v < x for v in values) + values.count(x) / 2 for x in values]

    ours, official = [rates[name] for name in OFFICIAL], list(OFFICIAL.values())
    return {
        "slot_errors": rates,
        "rank_correlation": round(correlation(ranks(ours), ranks(official)), 3),
        "largest_difference": round(max(abs(rates[n] - OFFICIAL[n]) for n in OFFICIAL), 2),
    }


def contradicted(record: Record) -> list[Record]:
    """False facts, less those whose name is at fault: they have no cell, or fit someone else."""
    return [f for f in false_facts(record) if f["expected"] is not None and "true_of" not in f]


def suspect_numbers(record: Record) -> list[Record]:
    """Also what no cell vouches for, if in digits: "his last five games" is seldom marked."""
    return contradicted(record) + [s for s in record["unverified"] if s["text"][0].isdigit()]


def marked_error_figures(records: list[Record]) -> Record:
    def overlap(span: Record, mark: list[int]) -> bool:
        return bool(span["start"] < mark[1] and mark[0] < span["end"])

    figures: Record = {"texts": len(records)}
    for flag in (suspect_numbers, contradicted, false_facts):
        found = (any(overlap(s, m) for s in flag(r)) for r in records for m in r["marked"])
        hits = (any(overlap(s, m) for m in r["marked"]) for r in records for s in flag(r))
        figures[flag.__name__] = {"recall": percent(found), "precision": percent(hits)}
    return figures


def report(out: Path) -> Record:
    def records(name: str) -> list[Record]:
        return list(read_records([out / f"{name}.jsonl"]))

    def seconds(name: str) -> float:
        return float((out / f"{name}.seconds").read_text())

    def rate(corpus: str) -> int:
        texts = (out / corpus / "texts.jsonl").read_bytes().count(b"\n")
        return round(texts / seconds(f"{corpus}/timing"))

    marked = records("rotowire/marked")
    return {
        "e2e": {
            **pair_figures(records("e2e/cleaned")),
            **system_figures({n: slot_error_rate(records(f"e2e/systems/{n}")) for n in OFFICIAL}),
            "training_seconds": seconds("e2e/model"),
            "texts_a_second": rate("e2e"),
        },
        "rotowire": {
            **{
                summary.stem: json.loads(summary.read_text())
                for summary in sorted(out.glob("rotowire/systems/*.json"))
            },
            "number_errors": marked_error_figures([r for r in marked if not r["tuning"]]),
            "number_errors_in_tuning": marked_error_figures([r for r in marked if r["tuning"]]),
            "training_seconds": seconds("model"),
            "texts_a_second": rate("rotowire"),
        },
    }


if __name__ == "__main__":
    print(json.dumps(report(Path(sys.argv[1])), indent=2))
