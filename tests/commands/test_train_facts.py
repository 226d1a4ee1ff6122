import json

CITIES = ["Oslo", "Lima", "Cairo", "Perth", "Quito"]
RECORDS = [
    {
        "name": f"Inn {chr(65 + n % 26)}{chr(97 + n // 26)}",
        "rooms": 10 + 7 * n % 90,
        "city": CITIES[n % 5],
        **{f"code{k}": f"x{n}y{k}" for k in range(4)},
    }
    for n in range(100)
]
for record in RECORDS:
    record["target"] = "{name} has {rooms} rooms in {city}.".format(**record)


def test_a_reader_serves_the_next_stage_of_its_own_pipe(start_gentool, tmp_path):
    """Most of these fields are never stated, yet the tables that it learned from are its own."""
    (tmp_path / "in").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    model = tmp_path / "reader"
    train = start_gentool("train", "facts", tmp_path / "in", "--out", model, "--tee")
    options = "--model", model, "--field", "output=target"
    output, errors = start_gentool("eval-extractive", *options, stdin=train.stdout).communicate()
    summary = json.loads(output or "null") or errors
    assert (summary["rg_precision"], summary["rg_count"], summary["unchecked"]) == (100, 3, 400)
    assert "3 fields from 95 texts, but not code0, code1, code2, code3" in train.stderr.read()


def test_texts_that_state_nothing_leave_no_model(gentool, tmp_path):
    records = [record | {"target": "Come and stay."} for record in RECORDS]
    result = gentool("train", "facts", "--out", tmp_path / "m", stdin=records, status=1)
    assert "describes its 'table'" in result.stderr
    assert list(tmp_path.iterdir()) == []
