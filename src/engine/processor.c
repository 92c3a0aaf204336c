#include "engine/processor.h"

#include <math.h>

static void catch_up(Processor *processor)
{
    const double elapsed_ns = processor->clock->now_ns - processor->updated_ns;
    if (elapsed_ns <= 0) {
        return;
    }
    processor->updated_ns = processor->clock->now_ns;
    for (int32_t lane = 0; lane < PROCESSOR_LANES; lane++) {
        if (processor->jobs[lane] > 0) {
            processor->work_given[lane] += elapsed_ns / processor->pace_ns[lane];
        } else {
            processor->work_given[lane] = 0;
        }
    }
}

static void plan_next_end(Processor *processor)
{
    if (processor->ending) {
        return;
    }
    processor->set_paces(processor->owner, processor->jobs, processor->pace_ns);
    double soonest_ns = INFINITY;
    for (int32_t lane = 0; lane < PROCESSOR_LANES; lane++) {
        if (processor->jobs[lane] == 0) {
            continue;
        }
        const double work_left =
            timer_heap_first(&processor->lanes[lane])->time - processor->work_given[lane];
        const double left_ns = work_left * processor->pace_ns[lane];
        if (left_ns < soonest_ns) {
            soonest_ns = left_ns;
            processor->ending_lane = lane;
        }
    }
    timer_cancel(&processor->next_end);
    if (soonest_ns < INFINITY) {
        clock_after(processor->clock, &processor->next_end, soonest_ns > 0 ? soonest_ns : 0);
    }
}

static void end_job(void *owner)
{
    Processor *processor = owner;
    catch_up(processor);
    processor->jobs[processor->ending_lane]--;
    processor->ending = true;
    timer_heap_fire_first(&processor->lanes[processor->ending_lane]);
    processor->ending = false;
    plan_next_end(processor);
}

void processor_init(Processor *processor, Clock *clock, PaceFunction set_paces, void *owner)
{
    *processor = (Processor){
        .clock = clock,
        .set_paces = set_paces,
        .owner = owner,
        .updated_ns = clock->now_ns,
        .next_end = {.fire = end_job, .owner = processor},
    };
}

void processor_free(Processor *processor)
{
    for (int32_t lane = 0; lane < PROCESSOR_LANES; lane++) {
        timer_heap_free(&processor->lanes[lane]);
    }
}

void processor_run(Processor *processor, int32_t lane, double work, Timer *done)
{
    catch_up(processor);
    processor->jobs[lane]++;
    timer_heap_push(&processor->lanes[lane], done, processor->work_given[lane] + work);
    plan_next_end(processor);
}

bool processor_cancel(Processor *processor, Timer *done)
{
    for (int32_t lane = 0; lane < PROCESSOR_LANES; lane++) {
        if (done->heap == &processor->lanes[lane]) {
            catch_up(processor);
            processor->jobs[lane]--;
            timer_cancel(done);
            plan_next_end(processor);
            return true;
        }
    }
    return false;
}
