"""report.html and the LaTeX tables: what they draw, and that names stay text."""

import hashlib
import math
import random
import re
import resource
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from campaigns import SMALL, run
from reports import invent, report
from tap import COMMAND, ENVIRONMENT, main, metaopt, test

HOSTILE = '<b>&"=1+1'


def page(options=""):
    """The page is well-formed XML too, which is the stricter test."""
    metaopt(f"campaign report c.db --out out {options}")
    return ElementTree.parse("out/report.html").getroot()


def figure(root, caption):
    return next(f for f in root.iter("figure") if f.findtext("figcaption").startswith(caption))


def series(picture):
    return {g.findtext("title"): g for g in picture.iter("g") if "series" in g.get("class", "")}


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def scale(picture, axis, logarithmic=False):
    """From pixels to values, by the grid and the label after each of its lines."""
    parts, upright = list(picture.find("svg")), axis == "x"
    ticks = [
        (numbers(line.get("d"))[not upright], float(label.text))
        for line, label in zip(parts, parts[1:], strict=False)
        if line.get("class") == "grid" and ("V" in line.get("d")) == upright and label.text
    ]
    (start, low), (end, high) = ticks[0], ticks[-1]
    if logarithmic:
        return lambda pixel: low * (high / low) ** ((pixel - start) / (end - start))
    return lambda pixel: low + (high - low) * (pixel - start) / (end - start)


def near(found, expected, margin):
    return all(abs(a - b) <= margin for a, b in zip(found, expected, strict=True))


@test
def curves_and_boxes_lie_at_the_quartiles():
    for sign, options in [(1, "{}"), (-1, '{"maximise": "yes"}')]:
        runs = [
            {"best": sign * k, "trace": [(1, sign * (20 + k)), (50, sign * k)]}
            for k in (2, 3, 5, 8, 12)
        ]
        invent({"p": {"a": runs, "untraced*": [sign * 4]}}, options=options)
        root = page()
        picture = figure(root, "Convergence")
        assert list(series(picture)) == ["a"]
        x, y = scale(picture, "x"), scale(picture, "y")
        line, band = (
            numbers(series(picture)["a"].find(t).get("points")) for t in ("polyline", "polygon")
        )
        for across, up in zip(line[::2], line[1::2], strict=True):
            assert near([sign * y(up)], [25 if x(across) < 49.5 else 5], 0.1)
        assert {round(sign * y(up)) for up in band[1::2]} == {23, 3, 8, 28}
        picture = figure(root, "Final results")
        box, median = (numbers(path.get("d")) for path in series(picture)["a"].iter("path"))
        found = [
            sign * scale(picture, "x")(at) for at in (box[0], box[2], median[0], box[3], box[5])
        ]
        assert near(found, [2, 3, 5, 8, 12], 0.05)


@test
def a_runtime_distribution_counts_runs_and_targets():
    # Of the 51 errors from 100 to 1e-8, 0.9 meets 11 and 0 all.
    runs = [
        {"best": 0, "trace": [(1, 500), (10, 0.9), (100, 0)]},
        {"best": 500, "trace": [(1, 500)]},
    ]
    invent({name: {"a": runs, "b": runs[1:]} for name in "pq"}, optimum=0, dimension=10)
    root = page()
    for caption, per in [
        ("Runtime distribution, over 51", 1),
        ("Runtime distribution, over these", 10),
    ]:
        picture = figure(root, caption)
        x, y = scale(picture, "x", logarithmic=True), scale(picture, "y")
        steps = numbers(series(picture)["a"].find("path").get("d"))[2:-1]
        assert near([per * x(at) for at in steps[::2]], [10, 100], 0.5)
        assert near([y(at) for at in steps[1::2]], [11 / 102, 51 / 102], 0.002)


@test
def bars_join_ranks_within_the_critical_difference():
    # With 4 algorithms on 12 problems, that is 1.35.
    invent({f"p{k}": {name: [ord(name)] for name in "abcd"} for k in range(12)})
    picture = figure(page(), "Mean ranks")
    places = {name: numbers(g.find("path").get("d"))[0] for name, g in series(picture).items()}
    bars = [numbers(path.get("d")) for path in picture.iterfind(".//path[@class='alike']")]
    joined = ["".join(n for n, at in places.items() if bar[0] <= at <= bar[2]) for bar in bars]
    assert joined == ["ab", "bc", "cd"]


@test
def the_provenance_has_the_hash_of_an_input_file():
    Path("d.csv").write_text("x,y\n1,2\n2,4\n")
    problem = "[problem fit]\ndata = d.csv\nmodel = a * x\nbounds = a=0:9\n"
    run(f"[campaign]\nruns = 1\nevals = 9\n[algorithm pso]\n{problem}")
    digest = hashlib.sha256(Path("d.csv").read_bytes()).hexdigest()
    assert {"path": "d.csv", "sha256": digest} in report()["inputs"]
    assert digest in "".join(page().itertext())


@test
def names_stay_text_and_nothing_is_fetched():
    labelled = f"label = {HOSTILE}\n"
    run(SMALL.replace("cso-ma]\n", f"cso-ma]\n{labelled}") + labelled)
    root = page(f"--problem '{HOSTILE}'")
    assert all(HOSTILE in series(picture) for picture in root.iter("figure"))
    assert HOSTILE in ["".join(cell.itertext()) for cell in root.iter("td")]
    assert HOSTILE in [text.text for text in root.iter("text")]
    assert root.find(".//pre").text.strip() == Path("c.ini").read_text().strip()
    text = Path("out/report.html").read_text()
    assert HOSTILE not in text and not re.search(r'src=|href="[^#]|url\(|@import|<script', text)
    assert all(file["sha256"] in text for file in report()["inputs"]) and report()["inputs"]
    assert HOSTILE in metaopt("campaign report c.db").stdout


@test
def any_results_make_a_sound_page():
    draw = random.Random(1)
    values = [0, -0.0, 1e-320, 1, 1 + 2e-16, -3, 1e308, -1e308, math.inf, -math.inf, None]

    def odd_run():
        return {
            "best": draw.choice(values),
            "violation": draw.choice([0, 0, 0, 1, None]),
            "outcome": draw.choice(["finished"] * 5 + ["failed"]),
            "evaluations": draw.choice([None, 1, 100, 2**53]),
            "trace": [(n, draw.choice(values[:-1])) for n in (1, 9)[: draw.randint(0, 2)]],
        }

    names = ["a", "b*", "\x1b[2J\n", "é" * 300]
    for facts in [{}, {"optimum": -3}, {"options": '{"maximise": "yes", "target": 1}'}]:
        results = {
            f"p{k}": {name: [odd_run() for _ in range(draw.randint(0, 4))] for name in names}
            for k in range(40)
        }
        invent(results, **facts)
        for element in page().iter():
            assert not re.search(
                r"(?<![a-z])(nan|inf)", " ".join(element.attrib.values())
            ), element.attrib
        assert "\x1b" not in metaopt("campaign report c.db").stdout
        tests = [test for problem in report()["problems"] for test in problem["tests"]]
        assert tests and all(0 < t["p"] <= t["adjusted_p"] <= 1 for t in tests)


@test
def a_large_campaign_gives_a_small_page():
    invent({f"p{k}": {f"a{i}": [i + k] for i in range(14)} for k in range(640)})
    root = page()
    assert Path("out/report.html").stat().st_size < 4e6
    assert list(series(figure(root, "Final"))) == [f"a{i}" for i in range(12)]
    text = "".join(root.itertext())
    assert "Over 640 problems" in text and "--problem" in text and "p639" not in text
    assert len(series(figure(page("--problem p639"), "Final"))) == 12


@test
def a_page_is_replaced_whole_or_not_at_all():
    invent({"p": {"a": [1, 2]}})
    page()
    before = Path("out/report.html").read_bytes()
    invent({"p": {"b": [1, 2]}})
    done = subprocess.run(
        [COMMAND, "campaign", "report", "c.db", "--out", "out"],
        env=ENVIRONMENT,
        capture_output=True,
        restore_signals=False,  # SIGXFSZ stays ignored, so the write fails as on a full disk
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert done.returncode != 0 and b"report.html" in done.stderr, done
    assert [path.read_bytes() for path in Path("out").iterdir()] == [before]


@test
def latex_has_the_figures_and_names_stay_text():
    invent({HOSTILE: {"[a]_--%#$~^{}\\": [-1, -2, -6], "b": [1e-9, 2e-9, 3e-9]}})
    metaopt("campaign export c.db --out table.tex")
    text = Path("table.tex").read_text()
    assert text == metaopt("campaign export c.db --format latex").stdout
    assert r"\textbf{\textless{}b\textgreater{}\&\texttt{\char34}=1+1}" in text
    ours, other = (line.split(" & ") for line in text.split("\n") if re.search(r"\d/3", line))
    assert ours[0] == (
        r"\bfseries {[}a{]}\_-\kern0pt -\%\#\$\textasciitilde{}\textasciicircum{}\{\}"
        r"\textbackslash{}"
    )
    assert ours[1:7] == ["$-$6", "$-$2", "$-$3", "2.65", "2/3", "150"]
    assert other[2:9] == ["2e-09", "2e-09", "1e-09", "0/3", r"$\infty$", "0.00", "0.1"]


main()
