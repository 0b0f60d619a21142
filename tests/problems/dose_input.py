"""The dose problem's input: its spellings, its files, and what it refuses."""

import json
from pathlib import Path

from tap import each, main, metaopt, refusal, result, test

CR = {"model": "cr", "parameters": [-3.5, 1, -6, 0.72], "dose_range": [0, 10]}
EMAX = {"model": "emax", "parameters": [0, 0.5, 25], "dose_range": [0, 150]}
PRIOR = {"points": [[0, 0.5, 20], [0, 0.5, 40]], "weights": [0.25, 0.75]}
COMPOUND = {
    "type": "compound",
    "parts": [{"type": "D", "weight": 0.5}, {"type": "c", "target": "obd", "weight": 0.5}],
}


def arguments(spec, *typed):
    """`spec` is a path, a case to save, or None."""
    if spec is not None and not isinstance(spec, str):
        Path("case.json").write_text(json.dumps(spec))
        spec = "case.json"
    keys = [f"spec={spec}", *typed] if spec else typed
    return ["pso", "dose", "--seed", 1, "--evals", 200, *(w for key in keys for w in ("-p", key))]


def report(spec, *typed):
    return result(arguments(spec, *typed))["report"]


def refused(spec, typed, *parts):
    refusal(["run", *arguments(spec, *typed)], *parts)


@each(
    [
        ("model=CR", "parameters=-3.5,1,-6,0.72", "dose-range=0,10"),
        ("model=cr", "parameters=b_t=0.72, A-T=-6, b_e=1, a_e=-3.5", "dose_range=0:10"),
        ('model="cr"', "parameters=[-3.5,1,-6,0.72]", "dose-range=[0,10]", "criterion=d"),
        ("model=cr", "parameters=-3.5 1 -6 0.72", "dose-range=0; 10", 'criterion={"type":"D"}'),
    ]
)
def keys_one_by_one_are_the_same_as_a_file(typed):
    assert report(None, *typed) == report(CR)


@each(
    [
        (CR, {"criterion": COMPOUND}, "criterion=0.5*D + 5e-1*c:OBD"),
        (CR, {"criterion": COMPOUND}, "criterion=0.05e+1*D+0.5*c:obd+0*A"),
        ({**CR, "mtd_cap": 0.2}, {"criterion": "c:mtd:0.2"}, "criterion=c:mtd"),
        ({**CR, "mtd_cap": 0.2}, {"mtd_cap": None}, "mtd-cap=null"),
        (CR, {"dose_levels": [0, 2.5, 5, 10]}, "dose-levels=10,2.5,0,5,5"),
        (CR, {"min_weights": {"0": 0.2, "5": 0.1}}, "min-weights=5:0.1,0:0.2"),
        (CR, {"min_weights": [[0, 0.2]]}, "min-weights=0:0.2"),
        (EMAX, {"parameters": {"E0": 0, "Emax": 1, "ED50": 9}}, "parameters=E0=0,Em=1,D=9"),
        (EMAX, {"criterion": {"type": "c", "target": "edp", "level": 0.9}}, "criterion=c:edp:0.9"),
        ({**EMAX, "prior": PRIOR}, {"prior": {**PRIOR, "mode": "maximin"}}, "prior-mode=maximin"),
    ]
)
def a_typed_key_overrides_the_file_and_means_the_same(case):
    base, change, typed = case
    assert report(base, typed) == report({**base, **change})


@each(
    [
        {**CR, "id": "a", "unit": "mg", "criterion": COMPOUND, "mtd_cap": 0.2, "max_doses": 4},
        {**CR, "max_dose": 9, "min_weights": [[0, 0.2]], "patients": 42, "cohort": 3},
        {**EMAX, "prior": {**PRIOR, "mode": "maximin"}, "dose_levels": [0, 10, 25, 150]},
        {**EMAX, "compare": {"doses": [0, 25, 150], "weights": [0.25, 0.25, 0.5]}},
    ]
)
def the_reports_spec_repeats_the_run(case):
    found = report(case)
    assert all(found["spec"][key] == case[key] for key in case.keys() - {"parameters"}), found
    assert report(found["spec"]) == found


@test
def the_reports_spec_has_the_defaults():
    spec = report({**CR, "mtd_cap": 0.2, "patients": 40}, "criterion=c:mtd")["spec"]
    assert spec["criterion"] == {"type": "c", "target": "mtd", "level": 0.2, "weight": 1}
    assert spec["cohort"] == 1
    spec = report({**EMAX, "prior": PRIOR["points"]})["spec"]
    assert spec["criterion"] == {"type": "D", "weight": 1}
    assert spec["prior"] == {**PRIOR, "mode": "bayes", "weights": [1, 1]}


@each(["utf-8-sig", "utf-16"])
def reads_a_whole_case_however_it_is_saved(encoding):
    case = {**CR, "prior": None, "doses": [1], "weights": [1], "source": "Müller"}
    text = json.dumps([case], indent=1, ensure_ascii=False).replace("\n", "\r\n")
    Path("saved.json").write_bytes(text.encode(encoding))
    assert report("saved.json") == report(CR)


@test
def chooses_a_case_from_a_list_by_its_id():
    cases = [{**CR, "id": "first"}, {**EMAX, "id": "second"}]
    assert report(cases, "id=second") == report(cases[1])
    refused(cases, [], "2 cases", "-p id=", "first, second")
    refused(cases, ["id=secnod"], "did you mean 'second'?")
    refused([cases[0], cases[0]], ["id=first"], "two cases with the id")


@test
def reads_a_prior_beside_the_spec_and_records_it():
    Path("study").mkdir()
    table = "My prior\r\nWeight;D;Emax;E0\r\n0,25;20;0,5;0\r\n0,75;40;0,5;0\r\n"
    Path("study/prior.csv").write_bytes(table.encode("utf-16"))
    Path("study/case.json").write_text(json.dumps({**EMAX, "prior": "prior.csv"}))
    found = result(arguments("study/case.json"))
    assert "study/prior.csv" in json.dumps(found["inputs"]["files"])
    assert found["report"] == report({**EMAX, "prior": PRIOR})
    assert found["report"] == report(EMAX, "prior=study/prior.csv")


@test
def a_prior_without_weights_is_uniform():
    Path("prior.csv").write_text("E0,Emax,ED50\n0,0.5,20\n0,0.5,40\n")
    uniform = {**PRIOR, "weights": [1, 1]}
    assert report(EMAX, "prior=prior.csv") == report({**EMAX, "prior": uniform})


@each([("", ""), (",belief", ",3")])
def a_prior_with_an_unused_column_and_no_weights_gets_a_warning(case):
    Path("prior.csv").write_text(
        "My prior\nE0,Emax,ED50{0}\n0,0.5,20{1}\n0,0.5,40{1}\n".format(*case)
    )
    warning = metaopt(["run", *arguments(EMAX, "prior=prior.csv")]).stderr
    assert ("the guesses count equally" in warning) == bool(case[0])


@each(
    ["Weight (%)", "Probability", "prob (%)", "prior weight", "Prior_Weight", "w", "probabilities"]
)
def a_priors_weights_may_have_another_title(title):
    Path("prior.csv").write_text(f"E0,Emax,ED50,{title}\n0,0.5,20,25\n0,0.5,40,75\n")
    assert report(EMAX, "prior=prior.csv")["doses"] == report({**EMAX, "prior": PRIOR})["doses"]


@each([("0,150", None), ("10,150", "below"), ("0,100", "above")])
def a_design_to_compare_that_leaves_the_range_gets_a_warning(case):
    Path("own.csv").write_text("dose,patients\n0,4\n25,4\n150,4\n")
    warnings = " ".join(report(EMAX, "compare=own.csv", f"dose-range={case[0]}")["warnings"])
    assert (f"a dose {case[1]} the range" in warnings) if case[1] else "own design" not in warnings


@test
def a_design_to_compare_is_merged_and_normalised():
    Path("own.csv").write_text("Dose,Patients\n150,4\n0,4\n25,8\n75,0\n150,16\n")
    own = {"doses": [0, 25, 150], "weights": [0.125, 0.25, 0.625]}
    assert report(EMAX, "compare=own.csv") == report({**EMAX, "compare": own})


@each([",", ", ", "\t"])
def a_design_to_compare_may_state_the_same_unit(separator):
    Path("own.csv").write_text("Dose (mg),Patients (n)\n0,4\n25,4\n150,8\n".replace(",", separator))
    own = {"doses": [0, 25, 150], "weights": [0.25, 0.25, 0.5]}
    assert report(EMAX, "compare=own.csv")["spec"]["compare"] == own
    assert report(EMAX, "compare=own.csv", "unit=mg")["spec"]["compare"] == own
    refused(EMAX, ["compare=own.csv", "unit=g"], "own.csv gives its doses in 'mg', but unit is 'g'")


@test
def warns_of_levels_that_may_have_decimal_commas():
    done = metaopt(["run", *arguments(CR, "dose-levels=0,2,5,5,7,5,10")])
    assert "write decimals with a point" in done.stderr


@test
def no_input_points_to_the_description():
    refused(None, [], "metaopt describe dose")
    refused(None, ["model=cr"], "parameters is missing")


@each(
    [
        ("model=emx", "did you mean 'emax'?"),
        ("model=simon", "describe simon"),
        ("parameters=-3,5,1,-6,0,72", "takes 4 numbers (a_e, b_e, a_t, b_t), not 6; commas"),
        ("parameters=a_e=1,b_e=1,a_t=1", "b_t is missing"),
        ("parameters=a_e=1,a_e=1", "a_e is given twice"),
        ("parameters=a_ee=1", "did you mean 'a_e'?"),
        ("parameters=a_e=1,2", "name every parameter or none"),
        ("parameters=1,2,nan,4", "a_t must be a finite number"),
        ("parameters=[1,2", "line 1, column 4"),
        ("dose-range=0,7,5", "write decimals with a point"),
        ("dose-range=10,0", "must be below the highest"),
        ("mtd-cap=20", "for 20% write 0.2"),
        ("mtd-cap=20%", "as a fraction"),
        ("dose-levels=[]", "from 1 to 1000 doses"),
        ("criterion=E", "choose from D, A, c"),
        ("criterion=minimax", "simon"),
        ("criterion=c", "the target is missing"),
        ("criterion=c:odb", "did you mean 'obd'?"),
        ("criterion=c:obd:0.2", "takes no level"),
        ("criterion=c:mtd", "needs a toxicity rate"),
        ("criterion=c:med:0", "must be above 0"),
        ("criterion=c:edp:90", "for 90% write 0.9"),
        ("criterion=D:obd", "only the type c"),
        ("criterion=-1*D+A", "0 or more"),
        ("criterion=0*D", "at least one weight"),
        ("criterion=D+D+D+D+D+D+D+D+D", "at most 8 parts"),
        ('criterion={"type":"compound","parts":[{"type":"D","wieght":1}]}', "mean 'weight'?"),
        ('prior={"points":[[1,2]]}', "point 1: the model cr takes 4"),
        ('prior={"points":[[1,1,1,1]],"weights":[1,2]}', "one for each point"),
        ('prior={"pionts":[]}', "did you mean 'points'?"),
        ("prior=absent.csv", "cannot read 'absent.csv'"),
        ("prior-mode=maximin", "there is no prior"),
        ("min-weights=0:0,2", "a dose's least share"),
        ("min-weights=5", "as in 0:0.2"),
        ("min-weights=0:0.2,0:0.1", "given twice"),
        ("min-weights=0:0.7,1:0.2,2:0.1", "sum to 1"),
        ("cohort=3", "-p patients="),
        ('compare={"doses":[1,2],"weights":[1]}', "as many"),
    ]
)
def refuses_a_typed_key(case):
    refused(CR, [case[0]], f"{case[0].split('=')[0]}: ", case[1])


@each(
    [
        ({"dose_rnage": None}, "did you mean 'dose-range'?"),
        ({"Dose-Range": [0, 5]}, "are the same key"),
        ({"patients": 40.5}, "patients: give a whole number"),
        ({"patients": 40, "cohort": 3}, "such as 42"),
        ({"min_weights": "0:0.1,1:0.1,2:0.1", "max_doses": 2}, "at least the 3 doses"),
        ({"min_weights": [[dose, 0.01] for dose in range(17)]}, "at most 16"),
        ({"unit": 5}, "unit: give text"),
    ]
)
def refuses_a_key_in_the_file(case):
    refused({**CR, **case[0]}, [], "case.json: ", case[1])


@each(
    [
        ('{\r\n"model": "cr",\r\n}', "bad.json, line 3, column 1"),
        ('{"model": "cr", "model": "cr"}', "duplicate"),
        ("[1]", "must hold a JSON object"),
        ("", "not valid JSON"),
    ]
)
def refuses_a_file_that_is_no_spec(case):
    Path("bad.json").write_text(case[0])
    refused("bad.json", [], case[1])


@test
def refuses_what_passes_a_limit():
    refused({**CR, "source": "x" * (4 << 20)}, [], "limit of 4 MiB")
    refused({**CR, "dose_levels": list(range(1001))}, [], "not 1001")
    refused({**CR, "prior": {"points": [CR["parameters"]] * 2001}}, [], "not 2001")
    refused({**CR, "compare": {"doses": list(range(65)), "weights": [1] * 65}}, [], "at most 64")


@each(
    [
        ("prior", "E0,Emax\n0,1\n", "no column 'ED50'"),
        ("prior", "E0,Emax,ED50,weight\n0,1,20,half\n", "'weight' must be a finite number"),
        ("prior", "E0,Emax,ED50,weight\n0,1,20,-1\n", "0 or more"),
        ("compare", "dose,n\n0,3\n", "'weight' or 'patients'"),
        ("compare", "dose,patients\n0,0\n", "at least one weight"),
    ]
)
def refuses_a_table(case):
    Path("table.csv").write_text(case[1])
    refused(EMAX, [f"{case[0]}=table.csv"], "table.csv", case[2])


@each(["doses", "weights"])
def a_design_in_a_spec_gets_a_warning_unless_it_is_a_solution(key):
    spec = {**EMAX, key: [0, 50, 150]}
    warning = metaopt(["run", *arguments(spec)]).stderr
    assert all(part in warning for part in (f"'{key}' is passed over", "dose-levels", "compare"))
    for solved in ("loss", "criterion_value"):
        assert not metaopt(["run", *arguments({**spec, solved: 1})]).stderr


main()
