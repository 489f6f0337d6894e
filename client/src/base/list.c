#include "base/list.h"

bool mcpc__is_linked(const mcpc__link *link)
{
    return link->next && link->next != link;
}

mcpc__link *mcpc__next(const mcpc__link *list, const mcpc__link *link)
{
    return link->next == list ? NULL : link->next;
}

mcpc__link *mcpc__first(const mcpc__link *list)
{
    return mcpc__next(list, list);
}

void mcpc__append(mcpc__link *place, mcpc__link *link)
{
    link->next = place;
    link->previous = place->previous ? place->previous : place;
    link->previous->next = link;
    place->previous = link;
}

void mcpc__prepend(mcpc__link *list, mcpc__link *link)
{
    mcpc__append(list->next ? list->next : list, link);
}

void mcpc__unlink(mcpc__link *link)
{
    if (!link->next)
        return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    *link = (mcpc__link){0};
}

mcpc__link *mcpc__pop(mcpc__link *list)
{
    mcpc__link *first = mcpc__first(list);

    if (first)
        mcpc__unlink(first);
    return first;
}

void mcpc__move_all(mcpc__link *to, mcpc__link *from)
{
    for (mcpc__link *link; (link = mcpc__pop(from));)
        mcpc__append(to, link);
}
