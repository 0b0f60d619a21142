"""The tsp plugin, against exhaustive search, TSPLIB's rules and its published tours."""

import csv
import itertools
import json
import math
import random
from pathlib import Path
from xml.etree import ElementTree

from tap import (
    data_file,
    each,
    evaluate,
    has_device,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)


def geo(a, b):
    (north, east), (north2, east2) = (
        [3.141592 * (int(x) + 5 * (x - int(x)) / 3) / 180 for x in city] for city in (a, b)
    )
    q1, q2, q3 = math.cos(east - east2), math.cos(north - north2), math.cos(north + north2)
    return int(6378.388 * math.acos(min(((1 + q1) * q2 - (1 - q1) * q3) / 2, 1)) + 1)


METRICS = {
    "EUC_2D": lambda a, b: int(math.dist(a, b) + 0.5),
    "CEIL_2D": lambda a, b: math.ceil(math.dist(a, b)),
    "ATT": lambda a, b: math.ceil(math.dist(a, b) / math.sqrt(10)),
    "GEO": geo,
    "CSV": math.dist,
}


def save(text, name="cities"):
    Path(name).write_text(text)
    return f"tsp -p file={name}"


def scatter(count, seed=1):
    draw = random.Random(seed).uniform
    return [(round(draw(-80, 80), 2), round(draw(-170, 170), 2)) for _ in range(count)]


def with_cities(cities, metric="CSV"):
    if metric == "CSV":
        return save("x,y\n" + "".join(f"{x},{y}\n" for x, y in cities))
    lines = [f"{k + 1} {x} {y}\n" for k, (x, y) in enumerate(cities)]
    head = f"TYPE: TSP\nDIMENSION : {len(cities)}\nEDGE_WEIGHT_TYPE: {metric}\n"
    return save(head + "NODE_COORD_SECTION\n" + "".join(reversed(lines)))


def with_matrix(count, layout, numbers):
    head = f"DIMENSION: {count}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    return save(head + "EDGE_WEIGHT_SECTION\n" + " ".join(map(str, numbers)) + "\nEOF\n")


def length(cities, distance, tour):
    return sum(distance(cities[tour[k - 1]], cities[tour[k]]) for k in range(len(tour)))


def shortest(cities, distance):
    table = [[distance(a, b) for b in cities] for a in cities]
    tours = ([0, *rest] for rest in itertools.permutations(range(1, len(cities))))
    return min(length(range(len(cities)), lambda a, b: table[a][b], tour) for tour in tours)


def check_solved(problem, cities, distance, search):
    least = shortest(cities, distance)
    report = result(f"{search} {problem} --evals 3000 --seed 1")["report"]
    tour = [city - 1 for city in report["tour"]]
    assert sorted(tour) == list(range(len(cities))) and tour[0] == 0
    assert math.isclose(report["length"], least)
    assert math.isclose(length(cities, distance, tour), least)
    assert 0.9 * least <= report["lower_bound"] <= least


@each(itertools.product(METRICS, ["aco", "auto", "anneal -p moves=simple"]))
def equals_exhaustive_search(case):
    metric, search = case
    cities = scatter(8, seed=metric + search)
    check_solved(with_cities(cities, metric), cities, METRICS[metric], search)


@each([scatter(3), scatter(4), scatter(5), [(1, 1)] * 6, [(k % 3, 0) for k in range(7)]])
def takes_few_cities_and_those_in_one_spot(cities):
    for search in ("aco", "anneal", "anneal -p moves=simple"):
        check_solved(with_cities(cities), cities, math.dist, search)


@each(
    ["FULL_MATRIX"]
    + [f"{a}{b}_{c}" for a in ("UPPER", "LOWER") for b in ("", "_DIAG") for c in ("ROW", "COL")]
)
def reads_each_layout(layout):
    def distance(a, b):
        return (7 * a * b + a + b) ** 2 % 53 if a != b else 9999

    cells = list(itertools.product(range(6), repeat=2))
    cells = [(row, column) for column, row in cells] if "COL" in layout else cells
    numbers = [
        distance(row, column)
        for row, column in cells
        if "FULL" in layout
        or ("DIAG" in layout if row == column else (row < column) == ("UPPER" in layout))
    ]
    tours = [[0, *rest] for rest in itertools.permutations(range(1, 6))]
    problem = with_matrix(6, layout, numbers)
    assert evaluate(problem, tours) == [length(range(6), distance, tour) for tour in tours]
    check_solved(problem, range(6), distance, "aco")


@each([("CSV", 40), ("EUC_2D", 400), ("GEO", 60)])
def its_moves_agree_with_its_objective(case):
    metric, count = case
    cities = scatter(count)
    problem = with_cities(cities, metric)
    metaopt(f"plugin check {problem} --only moves")
    tour = list(range(count))
    assert math.isclose(evaluate(problem, [tour])[0], length(cities, METRICS[metric], tour))


@test
def finds_the_way_round_a_grid():
    cities = [(10 * x, 10 * y) for x in range(20) for y in range(18)]
    random.Random(1).shuffle(cities)
    report = result(f"auto {with_cities(cities)} --evals 2e4 --target 3600 --seed 1")["report"]
    assert report["length"] == 3600 and report["proved_optimal"]


@test
def a_long_tour_of_whole_length_is_not_proved_by_rounding():
    far, farther = 10**11, 10**11 + 10
    Path("far.tsp").write_text(
        "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
        f"EDGE_WEIGHT_SECTION\n{farther} {far} {far} {far} {far} {farther}\nEOF\n"
    )
    report = result("random tsp -p file=far.tsp --guides none --evals 1 --seed 2")["report"]
    assert report["length"] > 4 * far and not report["proved_optimal"]


@test
def many_cities_get_a_start_and_a_bound():
    cities = [(k, 2 * k) for k in range(4000)] + [(0, 0)] * 4000
    report = result(f"aco {with_cities(cities)} --evals 1")["report"]
    least = 2 * math.hypot(3999, 7998)
    assert 0.4 * least < report["lower_bound"] < least < 1.000001 * report["length"] < 1.3 * least


@test
def scores_the_published_tours():
    with open(data_file("tsplib/optima.csv")) as file:
        cases = [case for case in csv.DictReader(file) if case["optimal_tour_file"]]
    for case in cases:
        cities, tour = (data_file(f"tsplib/{case['name']}.{end}") for end in ("tsp", "opt.tour"))
        report = result(f"aco tsp -p file={cities} -p compare={tour} --evals 1")["report"]
        optimum = int(case["optimum"])
        assert 0.97 * optimum < report["lower_bound"] <= report["compared"]["length"] == optimum


@test
def writes_files_that_read_back():
    problem = save('Name;Y;X\n=1+1;0;0\n"<a&b>";3,0;0\nc;0;4\nd;3;4\n')
    report = result(f"auto {problem} --evals 50 --out out")["report"]
    names = ["=1+1", "<a&b>", "c", "d"]
    assert report["length"] == 14 and report["names"] == [names[k - 1] for k in report["tour"]]
    assert "<a&b>" in list(ElementTree.parse("out/tour.svg").getroot().itertext())
    with open("out/tour.csv") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["name"] == "'=1+1" and sum(float(row["to_next"]) for row in rows) == 14
    Path("mine").write_text("1, 4, 2, 3, 1\n")
    for tour, scored in (("out/best.tour", 14), ("mine", 18)):
        compared = result(f"auto {problem} --evals 50 -p compare={tour}")["report"]["compared"]
        assert compared["length"] == scored and math.isclose(compared["gain"], 1 - 14 / scored)


@each(["0,0\n3,0\n\n3,4\n", "0 0\n3.0 0\n3 4", "\ufeff0;0\r\n3,0;0\r\n3;4;\r\n"])
def takes_pairs_without_a_header(text):
    assert evaluate(save(text), [[0, 1, 2]]) == [12]


@each(["0;0\n3.000;0\n3000,0;4.000\n", "0\t0\n3,000\t0\n3000.0\t4,000\n"])
def bare_pairs_group_thousands_as_a_table_does(text):
    assert evaluate(save(text), [[0, 1, 2]]) == [12000]


@each(
    [
        "name,notes,x,y\n# x and y are in km\na,,1,1\n",
        "name,notes,x,y\na,see x and y on the map,1,1\n",
        'name,"notes\n(free text)",x,y\na,,1,1\n',
        "Depots, x, y\nname,notes,x,y\na,,1,1\n",
    ]
)
def finds_the_names_whatever_else_mentions_x_and_y(start):
    text = start + "b,,4,1\nc,,4,5\n"
    report = result(f"auto {save(text)} --evals 9")["report"]
    assert report["length"] == 12 and sorted(report["names"]) == ["a", "b", "c"]
    with_total = save(text + "Total,,9,7\n")
    refusal(f"run auto {with_total} --evals 9", "sums the rows above")


@test
def a_title_between_x_and_y_may_hold_a_line_break():
    assert evaluate(save('x,"notes\n(free text)",y\n1,,1\n4,,1\n4,,5\n'), [[0, 1, 2]]) == [12]


HEAD = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
MATRIX = (
    "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    "EDGE_WEIGHT_SECTION\n"
)


@each(
    [
        ("name,x,y\na,1,2\nb,3,4\nc,0,9\nGrand total,4,15\n", "line 5", "sums the rows above"),
        ("TYPE: ATSP\n" + HEAD, "line 1", "'ATSP' is not supported"),
        (HEAD.replace("EUC_2D", "MAN_3D"), "line 2", "'MAN_3D' is not supported"),
        (HEAD.replace("3", "2000000"), "line 1", "from 3 to 1000000"),
        (HEAD + "1 0 0\n2 1 1\n", "ends after 2 cities"),
        (HEAD + "1 0 0\n2 1 1\n3 2", "line 6", "cut short"),
        (HEAD + "1 0 0\n2 1 1\n2 2 2\n", "line 6", "city 2 comes twice"),
        (HEAD + "1 0 0\n2 1 1\n3 2 2\n4 3 3\n", "line 7", "more numbers"),
        (HEAD + "1 0 0\n2 1 nan\n", "line 5", "'nan'"),
        (HEAD + "1 0 0\n2 1 1\n3 2 2\nFIXED_EDGES_SECTION\n", "FIXED_EDGES_SECTION is not"),
        (MATRIX + "0 1 2\n1 0 3\n2 4 0\n", "line 7", "city 3 to 2", "symmetric"),
        (MATRIX + "0 1 2\n1 0\nEOF\n", "ends in row 2"),
        (MATRIX + "0 -1 2\n", "line 5", "'-1'"),
        (MATRIX.replace("3", "5001"), "5000 cities"),
        ("x,y\n0,0\n1,1\n", "too few cities"),
        ("x,y\n0,0\n1,1\n1e300,0\n", "city 3", "1e12"),
        ("0;0\n1.5;0\n2,5;4\n", "a decimal point on line 2 and a decimal comma on line 3"),
        ("0\t0\n1,500\t0\n2\t4\n", "line 2", "the comma in '1,500'"),
        ("x (px),y (px),x (m),y (m)\n0,0,0,0\n", "two columns are named 'x'"),
        ("x (km),y (m)\n0,0\n", "'x (km)' and 'y (m)' must have the same unit"),
        ("lat,lon\n0,0\n", "line 1", "x and y"),
        ("", "too few cities"),
    ]
)
def a_bad_file_is_refused(case):
    refusal(f"run aco {save(case[0])}", "cities", *case[1:])


@test
def a_place_may_be_called_total():
    text = "name,x,y\nShell,2.35,48.85\nTotal,2.36,48.86\nEsso,2.3,48.8\nTotal Nord,2.4,48.9\n"
    assert result(f"aco {save(text)} --evals 9")["report"]["cities"] == 4


@test
def a_tsplib_comment_may_hold_anything():
    text = 'COMMENT: by name, x, y,"unclosed\n' + HEAD + "1 1 1\n2 4 1\n3 4 5\n"
    assert evaluate(save(text), [[0, 1, 2]]) == [12]


@each([("1 2 2", "city 2 comes twice"), ("1 3 -1", "leaves out city 2"), ("0 1 2", "from 1 to 3")])
def a_bad_tour_is_refused(case):
    Path("mine").write_text(case[0])
    refusal(f"run aco {with_cities(scatter(3))} -p compare=mine", "mine", case[1])


@each(["aco", "aco --guides none", "anneal", "anneal -p moves=simple"])
@uses_device
def one_seed_gives_one_tour(search):
    search = f"{search} {with_cities(scatter(150))} --seed 3 --horizon 1500"
    whole = result(f"{search} --evals 1500 --threads 1")["best"]
    for place in ["--threads 3 --simd baseline", *["--device 0"] * has_device()]:
        assert result(f"{search} --evals 1500 {place}")["best"] == whole, place
    result(f"{search} --evals 703 --checkpoint saved")
    assert f'"value": {whole["value"]!r}' in metaopt("resume saved --evals 1500 --json").stdout
    Path("saved").unlink()


@each(itertools.product(",\t|", ["Dimension Data", "Dimension", "Dimension: 2"]))
def a_city_may_be_called_dimension(case):
    text = f"name,x,y\n{case[1]},0,0\nB,3,0\nC,3,4\n".replace(",", case[0])
    assert evaluate(save(text), [[0, 1, 2]]) == [12]


@each(
    ["name,x (km),y (km)", "name,X [m],Y [m]\n# x and y are from the map", "n,x (m),y (m)\n# x y"]
)
def x_and_y_may_state_one_unit(header):
    for separator in ",\t":
        text = f"{header}\nA,0,0\nB,3,0\nC,3,4\n".replace(",", separator)
        assert evaluate(save(text), [[0, 1, 2]]) == [12]


@test
def a_point_that_may_group_thousands_in_bare_pairs_gets_a_warning():
    text = "0;0\n1.200;0\n1.200;900\n0;900\n"
    done = metaopt(f"eval {save(text)}", stdin="0 1 2 3")
    assert math.isclose(float(done.stdout), 1802.4) and "line 2: the point is read" in done.stderr
    assert not metaopt(f"eval {save(text.replace(';', ','))}", stdin="0 1 2 3").stderr


@each([("3142", True), ("1234", False), ("3a42", False)])
def a_tour_to_compare_gets_a_warning_where_names_look_like_rows(case):
    problem = save("id,x,y\n{},0,0\n{},10,0\n{},10,10\n{},0,10\n".format(*case[0]))
    Path("mine").write_text("1 2 3 4")
    done = metaopt(f"run auto {problem} --evals 9 -p compare=mine --json")
    assert json.loads(done.stdout)["report"]["compared"]["length"] == 40
    assert ("1 means the city named '3'" in done.stderr) == case[1] == bool(done.stderr)
    assert not metaopt(f"run auto {problem} --evals 9").stderr


@test
def a_title_with_units_yields_to_the_header():
    assert evaluate(save("Grid, x (km), y (km)\nx y\n0 0\n3 0\n3 4\n"), [[0, 1, 2]]) == [12]


main()
