#include "base/timers.h"

static mcpc__timer *timer_of(mcpc__link *link)
{
    return MCPC__OWNER(link, mcpc__timer, link);
}

int64_t mcpc__now(const mcpc__timers *timers)
{
    return timers->now(timers->clock);
}

void mcpc__timer_start(mcpc__timers *timers, mcpc__timer *timer, int64_t delay,
                       void (*fire)(void *user), void *user)
{
    mcpc__link *place = &timers->pending;

    mcpc__timer_stop(timer);
    if (delay == MCPC__FOREVER)
        return;
    *timer = (mcpc__timer){.due = mcpc__now(timers) + delay, .fire = fire, .user = user};

    /* Nearly every timer is the first or close to the last, so a sorted list is enough. */
    if (timer->due < mcpc__next_deadline(timers)) {
        mcpc__prepend(place, &timer->link);
        return;
    }
    while (timer_of(place->previous)->due > timer->due)
        place = place->previous;
    mcpc__append(place, &timer->link);
}

void mcpc__timer_stop(mcpc__timer *timer)
{
    mcpc__unlink(&timer->link);
}

bool mcpc__timer_is_running(const mcpc__timer *timer)
{
    return mcpc__is_linked(&timer->link);
}

int64_t mcpc__next_deadline(const mcpc__timers *timers)
{
    mcpc__link *first = mcpc__first(&timers->pending);

    return first ? timer_of(first)->due : MCPC__FOREVER;
}

void mcpc__run_timers(mcpc__timers *timers)
{
    for (int64_t now = mcpc__now(timers); mcpc__next_deadline(timers) <= now;) {
        mcpc__timer *timer = timer_of(mcpc__pop(&timers->pending));

        timer->fire(timer->user);
    }
}

int64_t mcpc__from_seconds(double seconds)
{
    return seconds < 1e9 ? (int64_t)(seconds * 1000 + 0.999) : MCPC__FOREVER;
}

double mcpc__to_seconds(int64_t duration)
{
    return (double)duration / 1000;
}
