"""The landscape from Conefor's node and connection files."""

import itertools
import math
import random

from input_support import arguments, is_close, refused, report, save
from tap import data_file, each, main, metaopt, test

# With a chance of 2^-distance: 525 + 2 (25 + 50 + 50), and 525 + 2 (25 + 50 + 200/3).
NODES, DISTANCES = "1\t10\n2\t5\n3\t20\n", "1\t2\t1\n2\t3\t1\n1\t3\t3\n"
PC, IIC = 775, 2425 / 3


def files(nodes=NODES, connections=DISTANCES, **keys):
    keys = keys if "connection_type" in keys else {"distance": 1, **keys}
    return {"nodes": save("n.txt", nodes), "connections": save("c.txt", connections), **keys}


FORMS = {
    "distances": (NODES, DISTANCES, {"threshold": 1.5}),
    "both ways, and each node with itself": (NODES, DISTANCES + "2 1 1\n3 3 0\n", {}),
    "by a spreadsheet": (
        "\ufeffPatches\r\nid;area\r\n30;20,0\r\n\r\n7;10\r\n9;5;1\r\n",
        "from,to,distance\r9,7,1.0\r30,9,1e0\r".encode("utf-16"),
        {},
    ),
    "probabilities": (NODES, "1 2 0.5\n2 3 .5\n1 3 0.125\n", {"connection_type": "probability"}),
    "adjacency": (NODES, "1 2 1\n2 3\n1 3 0\n", {"connection_type": "adjacency"}),
    "with a candidate and no budget": (NODES + "4\t9\t0\n", DISTANCES + "1\t4\t0\n4\t3\t0\n", {}),
}


@each(FORMS)
def three_patches_give_the_worked_indices(form):
    nodes, connections, keys = FORMS[form]
    found = report(**files(nodes, connections, total_area=100, **keys))["before"]
    assert is_close(found["pc"], PC / 100**2) and is_close(found["iic"], IIC / 100**2), found


@test
def mount_kaala_gives_the_reference_values():
    nodes, connections = (
        data_file(f"landscape/kaala_1976_{n}.txt") for n in ("nodes", "distances")
    )
    found = report(nodes=nodes, connections=connections, distance=200, total_area=5695.9858)
    wanted = {"patches": 35, "pc": 0.0801814, "eca": 1612.894, "iic": 0.0635710}
    assert all(is_close(found["before"][key], value) for key, value in wanted.items()), found
    top = [(patch["id"], round(patch["dpc"], 4)) for patch in found["top_patches"][:3]]
    assert top == [("11", 94.8299), ("32", 24.0278), ("30", 4.7107)]


def eca(areas, chances):
    best = {(i, j): 1 if i == j else chances.get((i, j), 0) for i in areas for j in areas}
    for k, i, j in itertools.product(areas, repeat=3):
        best[i, j] = max(best[i, j], best[i, k] * best[k, j])
    return math.sqrt(sum(areas[i] * areas[j] * chance for (i, j), chance in best.items()))


@each(range(8))
def shuffled_files_give_the_plan_that_is_reported(seed):
    draw = random.Random(seed)
    areas = {node: draw.randint(1, 40) / 4 for node in draw.sample(range(1000), 12)}
    costs = {node: draw.randint(1, 9) for node in draw.sample(list(areas), 6)}
    pairs = draw.sample(list(itertools.combinations(areas, 2)), 30)
    chances = {pair: draw.randint(0, 16) / 16 for pair in pairs}
    nodes = "".join(
        f"{node} {area}" + (f" 0 {costs[node]}\n" if node in costs else "\n")
        for node, area in areas.items()
    )
    connections = "".join(f"{j} {i} {chance}\n" for (i, j), chance in chances.items())
    found = report(**files(nodes, connections, connection_type="probability", budget=8))
    taken = [int(node) for node in found["taken_nodes"]]
    assert taken and found["cost"] == sum(costs[node] for node in taken) <= 8
    chances |= {(j, i): chance for (i, j), chance in chances.items()}
    for stage, added in [("before", []), ("after", taken)]:
        present = {node: area for node, area in areas.items() if node not in costs or node in added}
        assert is_close(found[stage]["eca"], eca(present, chances)), stage


@test
def a_budget_in_hectares_passes_over_costs():
    keys = files(NODES + "4 2 0 50\n5 9 0 1\n", DISTANCES + "1 4 0\n1 5 0\n", budget=2)
    assert report(**keys)["taken_nodes"] == ["5"]
    assert report(**keys, budget_unit="hectares")["taken_nodes"] == ["4"]


@test
def of_two_values_for_a_pair_the_likelier_is_taken():
    keys = files(connections="2 1 7\n" + DISTANCES)
    assert is_close(report(**keys)["before"]["pc_numerator"], PC)
    assert "lines 1 and 2" in metaopt(["run", *arguments(**keys)]).stderr


@test
def a_point_that_may_group_thousands_gets_a_warning():
    def warnings(connections):
        return metaopt(["run", *arguments(**files(connections=connections))]).stderr

    assert "c.txt, line 2: the point is read as a decimal mark" in warnings("1 2 9\n2 3 1.200\n")
    assert "decimal mark" not in warnings("1 2 9.5\n2 3 1.200\n")


@each(
    [
        ("area,id\n1,10\n2,5\n3,20\n", DISTANCES, "n.txt, line 1: the header gives another order"),
        ("# Area (ha) patch_id\n" + NODES, DISTANCES, "n.txt, line 1: the header gives another"),
        (NODES, "dist;a;b\n" + DISTANCES, "c.txt, line 1: the header gives another order"),
        (NODES, "from to probability\n" + DISTANCES, "-p connection-type=probability"),
        ("P1 n/a\n" + NODES, DISTANCES, "n.txt, line 1: passed over"),
        (NODES + "#4 10\n", DISTANCES, "n.txt, line 4: passed over"),
        ("Area of patches\nPatch ID,Patch area\n" + NODES, "# of 2021\n" + DISTANCES, ""),
        ("Woodland patch data\n" + NODES, "Distances between patch edges\n" + DISTANCES, ""),
        ("Study area, north\n" + NODES, "source,target,edge-to-edge\n" + DISTANCES, ""),
        ("id,habitat_m2\n" + NODES, "ID1,ID2,length\nP1,P2,distance\n" + DISTANCES, ""),
        (NODES, "Distance between nodes\nid1 id2 distance (m)\n" + DISTANCES, ""),
    ]
)
def a_line_that_is_passed_over_gets_a_message_if_it_may_matter(case):
    nodes, connections, message = case
    keys = files(nodes, connections)
    said = metaopt(["run", *arguments(**keys)]).stderr
    assert message in said and said.count(".txt") == bool(message), said
    assert is_close(report(**keys)["before"]["pc_numerator"], PC)


FAULTY = {
    "n.txt has no node": {"nodes": "id area\n"},
    "n.txt has no habitat": {"nodes": "1 5 0\n"},
    "n.txt, line 4: node 1 is on line 1 too": {"nodes": NODES + "1 3\n"},
    "line 4: a node's id must be a whole number of up to 15 digits, not 'A'": {
        "nodes": NODES + "A 3\n"
    },
    "line 4: the attribute must be a number from 0": {"nodes": NODES + "4 -3\n"},
    "line 1: a node's third field is 1 for a patch or 0": {"nodes": "1 2 230.4\n"},
    "line 65001: the limit is 65000 patches": {"nodes": "".join(f"{n} 1\n" for n in range(65001))},
    "c.txt, line 1: node 8 is not in n.txt": {"connections": "1 8 1\n"},
    "c.txt, line 1: expected two ids and a value": {"connections": NODES},
    "line 1: a distance must be a number from 0": {"connections": "1 2 NA\n"},
    "line 3: with connection-type=probability": {"connection_type": "probability"},
    "'distance' has no use": {"connection_type": "adjacency", "distance": 1},
    "n.txt has no candidate": {"budget": 1},
    "'total-area' is less than the patches' 35": {"total_area": 34},
    "'edge' goes with 'raster'": {"edge": 2},
}


@each(FAULTY)
def a_fault_is_named(message):
    refused(message, **files(**FAULTY[message]))


main()
