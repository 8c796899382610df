"""Parsing CSV files of many dialects and encodings, and casting their columns, without Spark."""

from pathlib import Path
from tempfile import mkdtemp

import pandas as pd
import pytest

from catspark import CatsparkError
from catspark.jobs.csv_input.column_types import cast_columns
from catspark.jobs.csv_input.table import CsvOptions, CsvTable
from catspark.models.core.filesystem import ArrowPath

CANONICAL_CSV = 'id,zip,shop,price\n1,01234,"Café, Nord",9.5\n2,,#2,1200\n3,NA,"say ""hi""",\n'
EXPECTED_ROWS = [[1, "01234", "Café, Nord", 9.5], [2, None, "#2", 1200], [3, "NA", 'say "hi"', None]]
ROLES = {"zip": "text", "shop": "text", "price": "number"}


@pytest.fixture
def read_csv(tmp_path):
    def read_rows(content, roles=ROLES, names=None, missing=(), code_page=None, **options):
        (tmp_path / "in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        table = CsvTable(Path(mkdtemp(dir=tmp_path)), CsvOptions(**options), names, missing, code_page)
        with table.database:
            table.add_file(ArrowPath(str(tmp_path / "in.csv")), list(roles))
            return [list(row) for row in cast_columns(table, roles, None, {}).fetchall()]

    return read_rows


@pytest.mark.parametrize(
    "content",
    [
        CANONICAL_CSV,
        CANONICAL_CSV.replace("\n", "\r\n"),
        CANONICAL_CSV.replace("\n", "\r\n", 2),
        CANONICAL_CSV.encode("utf-8-sig"),
        CANONICAL_CSV.encode("utf-16"),
        CANONICAL_CSV.encode("utf-16-le"),
        CANONICAL_CSV.replace("\n", "\r"),
        "Price\n" + CANONICAL_CSV,
        CANONICAL_CSV.replace("\n3", "\nid,zip,shop,price\n3"),
        CANONICAL_CSV.replace('""hi"""', r'\"hi\""'),
        CANONICAL_CSV.replace("1200", "１２００"),
        CANONICAL_CSV.replace("1200", "1\u00a0200"),
        CANONICAL_CSV.replace("id,zip,shop,price", "ID, Zip ,SHOP,Price"),
        "Sales by shop, 2024\n\n" + CANONICAL_CSV,
        "Sales,,,\n,,,\n" + CANONICAL_CSV + ",,,\n\n",
        CANONICAL_CSV.replace("\n2", "\n\n  \n2"),
        CANONICAL_CSV.replace("\n", ",\n").replace("price,", "price"),
        CANONICAL_CSV.replace('""",\n', '""",N/A\n'),
        CANONICAL_CSV.replace("1200", '"1,200"'),
        'sep=;\nid;zip;shop;price\n1;01234;Café, Nord;9,5\n2;;#2;1.200\n3;NA;"say ""hi""";\n',
        'id\tzip\tshop\tprice\n1\t01234\tCafé, Nord\t9.5\n2\t\t#2\t1.2e3\n3\tNA\tsay "hi"\t\n',
        "id, zip, shop, price\n1, '01234', 'Café, Nord', 9.5\n2, , '#2', 1200\n3, 'NA', 'say \"hi\"', nan\n",
    ],
)
def test_dialect_variant_parses_like_canonical_file(read_csv, content):
    assert read_csv(content) == EXPECTED_ROWS


def test_single_non_ascii_character_is_decoded_as_utf8(read_csv):
    assert read_csv("a,b\n" + "goal team,0.9\n" * 9 + "rain,−0.74\n", {"b": "text"})[-1] == ["rain", "−0.74"]


def test_nul_character_does_not_imply_utf16(read_csv):
    assert read_csv("shop,id\nCafé\0,1\n", {"shop": "text"}) == [["Café\0", 1]]


def test_explicit_names_apply_to_headerless_file(read_csv):
    names = ["id", "zip", "shop", "price"]
    assert read_csv(CANONICAL_CSV.partition("\n")[2], names=names) == EXPECTED_ROWS


def test_explicit_names_skip_matching_header(read_csv):
    assert read_csv(CANONICAL_CSV, names=["id", "zip", "shop", "price"]) == EXPECTED_ROWS


def test_missing_markers_become_null(read_csv):
    assert [row[1] for row in read_csv(CANONICAL_CSV, missing=["NA"])] == ["01234", None, None]


def test_quotes_beyond_sniffer_sample_are_parsed(read_csv):
    assert read_csv("a,b\n" + "1,x\n" * 100_000 + '2,"y, z"\n', {"b": "text"})[-1] == [2, "y, z"]


def test_column_without_role_is_cast_only_if_lossless(read_csv):
    content = "a,b,c,d,e,f\n007,1.1,1.50,12345678901234567890,1e5,-3\n8,1.10,2,1,2,4\n"
    assert read_csv(content, {})[0] == ["007", "1.1", 1.5, "12345678901234567890", "1e5", -3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n" + CANONICAL_CSV + "4,1,x,2,extra\n", r"line 6 \('4,1,x,2,extra'\) is malformed: expected 4 cells"),
        (CANONICAL_CSV.replace("2,,#2,1200", "2,"), r"line 3 \('2,'\) is malformed"),
        (CANONICAL_CSV + '4,1,"open,2\n5,1,x,2\n', "line 5 .* is malformed: Value with unterminated quote"),
        (CANONICAL_CSV.replace("1200", "12 EUR"), "'price' contains '12 EUR', which is not a number"),
        (CANONICAL_CSV.replace("9.5", '"9,500"'), "'9,500', whose separator may mark thousands or decimals"),
        (CANONICAL_CSV.replace("id", "ZIP"), "the header has 'ZIP' twice"),
        (CANONICAL_CSV.partition("\n")[2], "if the file has no header, name all its columns with input.columns"),
        ("zip,shop\n1,'tis, a\n2,dogs'\n3,x\n", "may be apostrophes"),
        (CANONICAL_CSV + "Total,,,1209.5\n", "looks like a totals row"),
        ('zip,shop\n1,"Open end\n2,b\n3,screen 32"\n', "encloses lines that look like rows; set input.options.quote"),
        ("zip,shop\n1,São Paulo\n".encode("cp1252"), "as cp1252 it contains 'São'.*set input.options.encoding"),
        ("zip,shop\n1,Łódź\n2,Kraków\n".encode("cp1250"), "set input.options.encoding"),
        (CANONICAL_CSV.encode() + b"4,1,x,2\n" * 200_000 + b"5,1,\xe9,2\n", "set input.options.encoding"),
    ],
    ids=lambda value: repr(value[-20:]),
)
def test_malformed_or_ambiguous_file_raises_with_cause(read_csv, content, message):
    with pytest.raises(CatsparkError, match=message):
        read_csv(content)


@pytest.mark.parametrize(("mark", "number"), [(",", 9.5), (".", 9500)])
def test_decimal_option_resolves_ambiguous_separator(read_csv, mark, number):
    assert read_csv(CANONICAL_CSV.replace("9.5", '"9,500"'), decimal=mark)[0][3] == number


def test_label_is_numeric_if_most_values_are(read_csv):
    assert read_csv("c,y\na,1.0\nb,0\nc,NA\n", {"y": "label"}) == [["a", 1], ["b", 0], ["c", None]]


def test_text_value_in_numeric_label_raises(read_csv):
    with pytest.raises(CatsparkError, match="'y' contains 'unknown'"):
        read_csv("c,y\na,1\nb,0\nc,unknown\n", {"y": "label"})


def test_stray_quotes_in_tsv_do_not_merge_rows(read_csv):
    cells = [{100: '"Open end', 700: 'screen 32"'}.get(index, "plain") for index in range(1000)]
    content = "id\tshop\n" + "".join(f"{index}\t{cell}\n" for index, cell in enumerate(cells))
    assert read_csv(content, {"shop": "text"}) == [list(row) for row in enumerate(cells)]


@pytest.mark.parametrize(("quote", "expected"), [("", ['"a', 'b"']), ('"', ["a\n2,b"])])
def test_quote_option_resolves_stray_quotes(read_csv, quote, expected):
    assert [row[1] for row in read_csv('id,shop\n1,"a\n2,b"\n', {"shop": "text"}, quote=quote)] == expected


def test_line_breaks_apostrophes_and_backslashes_in_cells_are_preserved(read_csv):
    cells = ["a\r\nb", "a\nb", "a\n  \nb", "'a'", "a", "C:\\dir, x", "end\\"]
    content = pd.DataFrame({"shop": cells, "id": range(7)}).to_csv(index=False)
    assert [row[0] for row in read_csv(content, {"shop": "text"})] == cells


@pytest.mark.parametrize("name", ["_c0", "_c1"])
def test_generated_names_require_the_header_option(read_csv, name):
    with pytest.raises(CatsparkError, match="set input.options.header to false"):
        read_csv("a,,x\nb,k,y\n", {name: "text"})
    assert read_csv("a,,x\nb,k,y\n", {name: "text"}, header=False) == [["a", None, "x"], ["b", "k", "y"]]


def test_data_like_first_row_raises(read_csv):
    with pytest.raises(CatsparkError, match="may be data"):
        read_csv("a,1.5\nb,2\na,3\n", {})


def test_cell_equal_to_column_name_is_not_header(read_csv):
    assert read_csv("a,1\nshop,2\n", {"shop": "text"}, names=["shop", "id"]) == [["a", 1], ["shop", 2]]


def test_unit_row_requires_units_option(read_csv):
    content, roles = "shop,price,y\n,$,-\na,1.5,0\nb,2,1\na,3,0\n", {"y": "label"}
    with pytest.raises(CatsparkError, match="looks like units; set input.options.units"):
        read_csv(content, roles)
    assert read_csv(content, roles, units=True) == [["a", 1.5, 0], ["b", 2, 1], ["a", 3, 0]]
    assert read_csv(content, roles, units=False)[0] == [None, "$", None]
    assert read_csv(content.replace(",$,-", "c,n/a,1"), roles)[0] == ["c", "n/a", 1]


def test_cyrillic_text_is_decoded_or_rejected(read_csv):
    cities = ["Москва", "Санкт-Петербург", "Казань", "Новосибирск", "Омск"]
    content = ("shop,id\n" + "".join(f"{city},{index}\n" for index, city in enumerate(cities))).encode("cp1251")
    assert [row[0] for row in read_csv(content, {"shop": "text"})] == cities
    short = "shop,id\nда,1\n".encode("cp1251")
    with pytest.raises(CatsparkError, match="set input.options.encoding"):
        read_csv(short, {"shop": "text"})
    assert read_csv(short, {"shop": "text"}, encoding="cp1251") == read_csv(short, {"shop": "text"}, code_page="cp1251")
    assert read_csv(short, {"shop": "text"}, encoding="cp1251") == [["да", 1]]


@pytest.mark.parametrize(
    ("role", "cells", "expected"),
    [
        ("any", ["1.5", "1.50"], [1.5, 1.5]),
        ("auto", ["250.1", "250.10", "401"], ["250.1", "250.10", "401"]),
        ("auto", ["1", "1.0", "2.50"], [1, 1, 2.5]),
        ("any", ["１２", "3", "４．５"], [12, 3, 4.5]),
        ("number_level", ["17", "18.0"], [17, 18]),
        ("number_level", ["17", "18.0", "X17", "NA"], ["17", "18", "X17", None]),
        ("number_level", ["1234", "01234"], ["1234", "01234"]),
        ("double_level", ["1.50", "10", "X"], ["1.5", "10", "X"]),
    ],
)
def test_conversion_to_numbers_preserves_levels(read_csv, role, cells, expected):
    content = "code,id\n" + "".join(f"{cell},1\n" for cell in cells)
    assert [row[0] for row in read_csv(content, {"code": role})] == expected
