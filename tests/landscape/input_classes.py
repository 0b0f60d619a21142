"""The landscape's tables of classes: as people save them, and what is refused."""

import math

from input_support import STRIP, ascii_grid, is_close, on_raster, refused, report, save
from tap import each, main, test

VALLEY = [[1, 1, 1, 2, 2, 2, 3, 3, 3, 1, 1, 1]] * 5

SAVED = {
    "plain": "class,habitat,resistance\n1,yes,1\n2,no,1200.5\n9,no,barrier\n",
    "by a spreadsheet": (
        "\ufeffResistance by class;;;\r\n\r\nName;Resistance (per m);CLASS;Habitat\r\n"
        '"wood; old";1;1;TRUE\r\n;;;\r\ncrop;1.200,5;2;\r\n'
    ),
    "with square brackets": "class,habitat,resistance [rel (1)]\n1,yes,1\n2,no,1200.5\n",
    "as UTF-16": "class\tresistance\thabitat\n2\t1,200.5\t0\n1\tNA\t1\n".encode("utf-16"),
}


@each(SAVED)
def resistances_set_the_distance(form):
    steps = (1 + 1200.5) / 2 + 1200.5 + (1200.5 + 1) / 2
    keys = {"classes": save("c.csv", SAVED[form]), "habitat": None, "distance": 100 * steps}
    found = report(**on_raster(ascii_grid("r.asc", STRIP), **keys))
    assert is_close(found["before"]["eca"], math.sqrt(3))


@test
def a_table_of_its_own_comes_before_a_column_of_classes():
    keys = on_raster(
        ascii_grid("r.asc", STRIP),
        classes=save("c.csv", SAVED["plain"]),
        resistance=save("r.csv", "class resistance\n1 1\n2 barrier\n"),
    )
    assert is_close(report(**keys, probability=0.999)["before"]["eca"], math.sqrt(2))
    assert is_close(report(**keys, links="straight")["before"]["eca"], math.sqrt(3))


@each([(None, "money", 7), ("hectares", "hectares", 1)])
def a_plan_has_the_cost_and_suitability_of_the_class_that_may_be_converted(case):
    asked, unit, price = case
    keys = on_raster(
        ascii_grid("r.asc", VALLEY),
        habitat="1,5",
        classes=save("c.csv", "class,suitability\n2,0.75\n3,0.25\n"),
        costs=save("p.csv", "class,Cost per ha\n2,0.5\n3,7\n"),
        transitions=save("t.csv", "class,becomes\n2,no\n3,5\n"),
    )
    found = report(**keys, budget=10 * price, budget_unit=asked)
    assert found["budget_unit"] == unit and 0 < found["restored"] <= 10
    assert is_close(found["cost"], price * found["restored"])
    assert is_close(found["quality"], 0.25 * found["restored"])
    assert found["after"]["habitat"] == 30 + found["restored"]


AGAINST_THE_RASTER = [
    ("class,resistance\n1,1\n", "c.csv lacks the classes 2, 3 of r.asc; add a row for each"),
    ("class,cost\n2,1\n", "c.csv lacks the class 3 of r.asc; add a row for it, with its 'cost'"),
    ("class,cost\n2,1\n3,0\n", "line 3: class 3 may be converted, so it needs a cost above 0"),
    ("class,becomes\n2,3\n3,no\n", "line 2: class 2 becomes 3, which is not habitat"),
    ("class,resistance\n1,barrier\n", "line 2: class 1 is habitat, so it cannot be a barrier"),
]


@each(AGAINST_THE_RASTER)
def a_table_must_suit_the_raster(case):
    table, message = case
    keys = on_raster(ascii_grid("r.asc", VALLEY), classes=save("c.csv", table), budget=5)
    refused(message, **keys)


FAULTY = [
    ("code,resistance\n1,1\n", "no header line that names the column 'class'"),
    ("class,cost\n", "a header but no rows"),
    ("class,cost,cost\n1,1,2\n", "line 1: two columns are named 'cost'"),
    ("class,cost\n1,1\n1,2\n", "line 3: class 1 is on line 2 too"),
    ("class,cost\n1.5,1\n", "line 2: 'class' must be a whole number"),
    ("class,cost\n1,$5\n", "line 2: 'cost' must be a number from 0 to 1e15, with no currency"),
    ("class,cost\n1,2,5\n", "line 2: more fields than the header's 2"),
    ("class\tcost\n1\t1,200\n", "line 2: the comma in '1,200' may be a decimal mark or may group"),
    ("class;cost\n1;1,5\n2;1.5\n", "a decimal point on line 3 and a decimal comma on line 2"),
    ("class,resistance\n1,0.5\n", "line 2: 'resistance' must be a number from 1"),
    ("class,suitability\n1,80\n", "line 2: 'suitability' must be a number from 0 to 1"),
    ("class,habitat\n1,maybe\n", "line 2: 'habitat' must be yes or no"),
]


@each(FAULTY)
def a_faulty_table_is_refused(case):
    table, message = case
    raster = ascii_grid("r.asc", STRIP)
    refused("c.csv", message, raster=raster, classes=save("c.csv", table), distance=300)


@test
def parameters_must_go_together():
    keys = {"raster": ascii_grid("r.asc", STRIP), "habitat": 1, "distance": 300}
    refused("-p raster=FILE", "-p nodes=FILE")
    refused("-p distance=500", **{**keys, "distance": None})
    refused("as in 41-43,90, not '43-41'", **{**keys, "habitat": "43-41"})
    refused("'probability' must be above 0 and below 1", **keys, probability=1)
    refused("a budget in money needs costs", **keys, budget_unit="money")
    refused("'total-area' goes with 'nodes'", **keys, total_area=5)


main()
