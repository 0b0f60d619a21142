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


main()
