// The speed benchmark's peer: prints the seconds that pagmo's global-best PSO takes on Rastrigin,
// its first population included, and the evaluations that it made.
//
//     pagmo-pso pso|pso_gen POPULATION DIMENSION GENERATIONS
#include <chrono>
#include <cstdio>
#include <string>

#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/pso.hpp>
#include <pagmo/algorithms/pso_gen.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problems/rastrigin.hpp>

namespace
{

// pagmo's defaults, but for the neighbourhood.
template <typename Swarm> pagmo::algorithm global_best(unsigned generations)
{
    const unsigned constriction = 5;
    const unsigned whole_swarm = 1;
    return pagmo::algorithm{
        Swarm{generations, 0.7298, 2.05, 2.05, 0.5, constriction, whole_swarm, 4, false, 1}};
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 5) {
        std::fputs("usage: pagmo-pso pso|pso_gen POPULATION DIMENSION GENERATIONS\n", stderr);
        return 2;
    }
    const auto number = [&](int at) { return static_cast<unsigned>(std::stoul(argv[at])); };
    const pagmo::algorithm algorithm = std::string{argv[1]} == "pso"
                                           ? global_best<pagmo::pso>(number(4))
                                           : global_best<pagmo::pso_gen>(number(4));

    const auto started = std::chrono::steady_clock::now();
    const pagmo::population swarm =
        algorithm.evolve(pagmo::population{pagmo::rastrigin{number(3)}, number(2), 1});
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
    std::printf("%.9f %llu\n", taken.count(), swarm.get_problem().get_fevals());
    return 0;
}
