"""What the algorithms must reach on shifted functions: the median of five seeds."""

from statistics import median

from tap import each, main, result, test


def median_value(arguments):
    runs = [result(f"{arguments} --seed {seed} --threads 1") for seed in range(1, 6)]
    return median(run["best"]["value"] for run in runs)


@each(
    [
        ("cso", "sphere", 1e-20),
        ("cso", "ackley", 1e-12),
        ("cso", "rastrigin", 80),
        ("cso-ma", "rastrigin", 15),
    ]
)
def in_100_dimensions(case):
    algorithm, function, most = case
    options = "--dim 100 -p shift=1 --evals 5e5 --pop 100 -a phi=0"
    value = median_value(f"{algorithm} bench:{function} {options}")
    assert value < most, value


@each(["pso", "woa", "aco"])
def the_defaults_solve_the_sphere_in_30_dimensions(algorithm):
    value = median_value(f"{algorithm} bench:sphere --dim 30 -p shift=1 --evals 3e5")
    assert value < 1e-8, value


@test
def only_the_original_woa_depends_on_the_origin():
    def advantage_of_the_origin(preset):
        common = f"woa bench:sphere --dim 30 --evals 15000 -a preset={preset}"
        return median_value(f"{common} -p shift=1") / median_value(common)

    assert advantage_of_the_origin("paper") > 1e30
    assert 0.01 < advantage_of_the_origin("default") < 100


BOX = "expr -p formula=2*(x*y+y*z+x*z) -p bounds=x=0:1000,y=0:1000,z=0:1000"


@each(["", "--stall 3000", "--evals 1e9 --stall 3000"])
def auto_finds_the_cube_on_an_equality_in_a_wide_box(limits):
    search = f"auto {BOX} -p subject-to=x*y*z=1000 {limits}"
    runs = [result(f"{search} --seed {seed}") for seed in range(1, 6)]
    assert all(run["best"]["value"] < 1.01 * 600 and run["evaluations"] < 1e5 for run in runs)


@test
def auto_looks_along_a_line_before_it_descends():
    wave = "expr -p formula=-(1.4-3*x)*sin(18*x) -p bounds=x=0:1.2 --evals 200"
    found = [result(f"auto {wave} --seed {seed}")["best"]["value"] < -1.48 for seed in range(20)]
    assert sum(found) >= 16


@test
def auto_opens_with_a_small_population_under_a_limit_on_time():
    ball = "expr -p formula=sum(i=1:20,x[i]^2) -p bounds=x[20]=-5:5 -p subject-to=x[1]>=1"
    assert result(f"auto {ball} --time 99 --target 2 --seed 1")["evaluations"] < 4000


main()
