import pytest

from gentool.commands.preprocess import preprocess
from gentool.corpora.options import Columns
from gentool.records import GentoolError, OnError

CLEAN = 'name,price,target\nCafé,12.50,"A café, for ""you""."\nMill,,A mill.\n'
RECORDS = [
    {"table": {"name": "Café", "price": "12.50"}, "target": 'A café, for "you".'},
    {"table": {"name": "Mill"}, "target": "A mill."},
]


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "in.csv").write_bytes(text.encode(saved_as))
        return list(preprocess("csv", [tmp_path / "in.csv"], **options))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        'name;price;Target\nCafé;12.50;"A café, for ""you""."\nMill;;A mill.\n',
        'name\tprice\ttarget\nCafé\t12.50\tA café, for "you".\nMill\t\tA mill.\n',
        'name, price, target\nCafé , 12.50, "A café, for ""you""."\nMill, , A mill.\n',
        CLEAN.replace("Mill", "name,price,target\nMill"),
        "Our products\n\n" + CLEAN,
        "Our products,,\nAs of May,,\n" + CLEAN,
        'sep=;\nname;price;target\nCafé;12.50;"A café, for ""you""."\nMill;;A mill.\n',
    ],
)
def test_spreadsheets_as_people_save_them(read, text):
    assert read(text) == RECORDS


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_refused_until_it_is_named(read, encoding, line):
    with pytest.raises(GentoolError, match=rf"in\.csv:{line}: .* --encoding"):
        read(CLEAN, saved_as=encoding)
    assert read(CLEAN, saved_as=encoding, encoding=encoding) == RECORDS


def test_columns_take_their_roles_from_the_command_line(gentool):
    sheet = "SKU,Name,Colours,In stock,URL,Long text,Short\n007,Mug,red; green,TRUE,x,A mug.,Mug.\n"
    options = "--id sku --target long_text --target short --ignore url --list colours=;"
    assert gentool("preprocess", "--from", "csv", *options.split(), stdin=sheet).records == [
        {
            "id": "007",
            "table": {"Name": "Mug", "Colours": ["red", "green"], "In stock": True},
            "target": ["A mug.", "Mug."],
        }
    ]


def test_a_delimiter_can_be_named(read):
    records = read("name;price, in euros\nMug;12,50\n", delimiter=";")
    assert records == [{"table": {"name": "Mug", "price, in euros": "12,50"}}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("name,Name\na,b\n", ":1: two columns"),
        ('a,b\n"two\nlines",1\n1,2,3\n', ":4: '3' is in column 3"),
        ("a,b\n1\n", ":2: the row has 1 value for 2 columns"),
        ('a,b\n1,"open\n2,3\n', ":2: broken quoting"),
        ("Our products\nname;price\nMug;12\n", "title above the header"),
        ("Our products,\nname,price\nMug,12\n", "title above the header"),
        ("name\nMug, large\nCup, small\n", ":2: 'large' is in column 2"),
        (",".join(map(str, range(10_001))), "over 10,000 columns"),
        ("id,name\n1,\n", ":2: the row has no value"),
    ],
)
def test_what_is_ambiguous_is_refused(read, text, message):
    with pytest.raises(GentoolError, match=message):
        read(text)


def test_a_wrong_column_name_lists_the_right_ones(read):
    with pytest.raises(GentoolError, match="no column 'cost' among 'name', 'price', 'target'"):
        read(CLEAN, columns=Columns(ignore=["cost"]))


def test_a_mistyped_column_gets_a_suggestion(read):
    with pytest.raises(GentoolError, match=r"no column 'prise' \(did you mean 'price'\?\)"):
        read(CLEAN, columns=Columns(ignore=["prise"]))


def test_a_named_column_finds_the_header_under_any_title(read, caplog):
    (record,) = read("Prices, May\nname;blurb\nMug;A mug.\n", columns=Columns(targets=["Blurb"]))
    assert record == {"table": {"name": "Mug"}, "target": "A mug."}
    assert record.location.endswith("in.csv:3")
    assert "'Prices, May' is taken for a title" in caplog.text


def test_a_whole_number_loses_its_point_zero_unless_its_column_is_verbatim(read):
    sheet = "rooms,usb,price,code\n5.0,3.0,5.00,007.0\n"
    assert read(sheet, columns=Columns(verbatim=["usb"])) == [
        {"table": {"rooms": "5", "usb": "3.0", "price": "5.00", "code": "007.0"}}
    ]


def test_a_kept_bad_row_holds_its_values(read):
    bad, good = read("a,b\n1,2,3\n4,5\n", on_error=OnError(keep=True))
    assert bad["input"] == ["1", "2", "3"] and "in.csv:2:" in bad["error"]
    assert good == {"table": {"a": "4", "b": "5"}}
