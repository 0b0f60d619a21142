/* What is sought: the objective, its limits, and the bounds that no schedule passes. */
#include <math.h>

#include "core/base/number.h"
#include "problems/dag/problem.h"
#include "problems/dag/read/mix.h"

/* Stands in for a figure of HEFT's that is 0. */
static dag_figures with_each_task_at_its_worst(const dag_view *view)
{
    dag_figures sum = {0};
    for (uint32_t task = 0; task < view->tasks; task++) {
        dag_figures most = {0};
        for (uint32_t device = 0; device < view->devices; device++) {
            double seconds = dag_seconds_of(view, task)[device];
            if (seconds == DAG_NEVER)
                continue;
            most.makespan = mo_max(most.makespan, seconds);
            most.cost = mo_max(most.cost, seconds * view->tariffs[device].price_per_hour / 3600);
            most.energy = mo_max(most.energy, seconds * view->tariffs[device].busy_watts);
        }
        sum.makespan += most.makespan;
        sum.cost += most.cost;
        sum.energy += most.energy;
    }
    return sum;
}

static double relative(double weight, double hefts, double worst)
{
    return weight / (hefts > 0 ? hefts : worst > 0 ? worst : 1);
}

static int32_t read_objective(const mo_host *host, dag_problem *problem)
{
    dag_mix mix;
    if (dag_mix_read(host, problem->outcome.objective, &mix))
        return 1;
    dag_figures heft = mix.is_single ? (dag_figures){1, 1, 1, 0} : problem->heft;
    dag_figures worst = with_each_task_at_its_worst(&problem->view);
    dag_goal *goal = &problem->model->goal;
    goal->makespan = relative(mix.makespan, heft.makespan, worst.makespan);
    goal->cost = relative(mix.cost, heft.cost, worst.cost);
    goal->energy = relative(mix.energy, heft.energy, worst.energy);
    if (mix.makespan == 0 && mix.energy == 0 && worst.cost == 0)
        dag_warn(host, &problem->input.warnings,
                 "every schedule costs 0; give the devices a price_per_hour");
    if (mix.makespan == 0 && mix.cost == 0 && worst.energy + problem->heft.energy == 0)
        dag_warn(host, &problem->input.warnings,
                 "every schedule takes no energy; give the devices busy_watts and idle_watts");
    return 0;
}

static void set_rates(dag_model *model)
{
    dag_goal *goal = &model->goal;
    dag_tariff *tariffs = DAG_ARRAY(model, tariffs);
    goal->time_rate = goal->makespan;
    for (dag_tariff *tariff = tariffs; tariff < tariffs + model->devices; tariff++) {
        tariff->rate = goal->cost * tariff->price_per_hour / 3600 +
                       goal->energy * (tariff->busy_watts - tariff->idle_watts);
        goal->time_rate += goal->energy * tariff->idle_watts;
    }
}

static void find_bounds(dag_problem *problem)
{
    const dag_view *view = &problem->view;
    const dag_device *devices = problem->input.devices;
    double path = 0, work = 0, cost = 0, energy = 0, speed = 0, idle_watts = 0;
    for (uint32_t task = 0; task < view->tasks; task++) {
        double least_work = DAG_NEVER, least_cost = DAG_NEVER, least_energy = DAG_NEVER;
        for (const dag_device *device = devices; device < devices + view->devices; device++) {
            double seconds = dag_seconds_of(view, task)[device - devices];
            if (seconds == DAG_NEVER)
                continue;
            least_work = mo_min(least_work, seconds * device->speed);
            least_cost = mo_min(least_cost, seconds * device->price_per_hour / 3600);
            least_energy =
                mo_min(least_energy, seconds * (device->busy_watts - device->idle_watts));
        }
        path = mo_max(path, dag_least_seconds(view, task) + problem->remainders[task]);
        work += least_work;
        cost += least_cost;
        energy += least_energy;
    }
    for (uint32_t device = 0; device < view->devices; device++) {
        speed += devices[device].speed;
        idle_watts += devices[device].idle_watts;
    }
    /* Rounding must not lift a bound above a schedule that meets it. */
    dag_outcome *outcome = &problem->outcome;
    double evenly_shared = isfinite(work) ? work / speed : 0;
    outcome->lower_bound = mo_min(mo_max(path, evenly_shared), problem->heft.makespan);
    outcome->least_cost = mo_min(cost, problem->heft.cost);
    outcome->least_energy =
        mo_clamp(energy + outcome->lower_bound * idle_watts, 0.0, problem->heft.energy);
}

static double limit_of(const mo_host *host, const char *parameter)
{
    return host->text(host, parameter) ? host->number(host, parameter) : DAG_NEVER;
}

int32_t dag_set_goal(const mo_host *host, dag_problem *problem)
{
    dag_outcome *outcome = &problem->outcome;
    dag_goal *goal = &problem->model->goal;
    outcome->objective = host->text(host, "objective");
    outcome->deadline = goal->deadline = limit_of(host, "deadline");
    outcome->budget = goal->budget = limit_of(host, "budget");
    if (read_objective(host, problem))
        return 1;
    set_rates(problem->model);
    find_bounds(problem);
    if (dag_overrun(outcome->lower_bound, goal->deadline) > 0)
        return host->fail(host,
                          "deadline: %s seconds cannot be met; no schedule is shorter than the "
                          "lower bound of %s, and HEFT's takes %s",
                          mo_number_exact(goal->deadline).text,
                          mo_number_exact(outcome->lower_bound).text,
                          mo_number_exact(problem->heft.makespan).text);
    if (dag_overrun(outcome->least_cost, goal->budget) > 0)
        return host->fail(host,
                          "budget: %s cannot be met; with each task on its cheapest device, the "
                          "cost is %s",
                          mo_number_exact(goal->budget).text,
                          mo_number_exact(outcome->least_cost).text);
    return 0;
}
