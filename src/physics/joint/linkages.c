#include "linkages.h"

#include "physics/direct/sparse.h"

/* The state of a search for all linkages. */
typedef struct {
    const World *world;
    Linkages *linkages;
    int32_t *position_of; /* by slot: its position among its linkage's members */
    bool *link_seen;
    SparseMatrix graph; /* of the linkage in hand */
} Search;

void linkages_destroy(Linkages *linkages) {
    FREE_ALL(linkages->all.items, linkages->rows.items, linkages->members.items,
             linkages->linkage_of.items, linkages);
}

static void add_member(Search *search, Linkage *linkage, Slot slot) {
    Linkages *const linkages = search->linkages;
    if (linkages->linkage_of.items[slot] == END_OF_LIST) {
        linkages->linkage_of.items[slot] = (int32_t)linkages->all.count;
        search->position_of[slot] = linkage->member_count++;
        ARRAY_PUSH(linkages->members, slot);
    }
}

static void add_joint(Search *search, Linkage *linkage, int32_t index, Slot from) {
    const LinkState *const link = &search->world->links.items[index];
    const Slot other = link_other(link, from);
    Linkages *const linkages = search->linkages;
    ARRAY_RESERVE(linkages->rows, linkages->rows.count + MOST_LINK_ROWS);
    const int count =
        rows_of_link(search->world, index, linkages->rows.items + linkages->rows.count);
    linkages->rows.count += (size_t)count;
    linkage->row_count += count;
    linkage->breakable |= link_can_break(link) || search->world->def.measures_links;
    linkage->has_stops |= link->has_range || link->kind == LINK_ROPE;
    if (collider_is_dynamic(&search->world->colliders.items[other])) {
        add_member(search, linkage, other);
        ARRAY_PUSH(search->graph.edges,
                   (Edge){search->position_of[from], search->position_of[other]});
    } else {
        linkage->anchors++;
    }
}

/* Breadth first. A body without joints is left in no linkage. */
static void add_linkage(Search *search, Slot first) {
    const World *const world = search->world;
    Linkages *const linkages = search->linkages;
    Linkage linkage = {.first_row = (int32_t)linkages->rows.count,
                       .first_member = (int32_t)linkages->members.count};
    double mass = 0;
    double lightest = HUGE_VAL;
    search->graph.edges.count = 0;
    add_member(search, &linkage, first);
    for (size_t next = (size_t)linkage.first_member; next < linkages->members.count; next++) {
        const Slot slot = linkages->members.items[next];
        mass += world->bodies.items[slot].mass;
        lightest = min_of(world->bodies.items[slot].mass, lightest);
        for (int32_t i = world->proxies.items[slot].first_link; i != END_OF_LIST;
             i = link_next(&world->links.items[i], slot)) {
            const LinkState *const link = &world->links.items[i];
            if (link->kind != LINK_SPRING && link->a != link->b && !search->link_seen[i]) {
                search->link_seen[i] = true;
                add_joint(search, &linkage, i, slot);
            }
        }
    }
    if (linkage.row_count == 0) {
        linkages->members.count--;
        linkages->linkage_of.items[first] = END_OF_LIST;
        return;
    }
    const size_t count = (size_t)linkage.member_count;
    linkage.unevenness = mass / lightest;
    linkage.is_net = search->graph.edges.count > count &&
                     !sparse_order(&search->graph, linkage.member_count, affordable_cost(count));
    ARRAY_PUSH(linkages->all, linkage);
}

void linkages_find(World *world) {
    Linkages *const linkages = world->scratch->linkages;
    const size_t slots = world->links.count > (size_t)world->spring_count ? world->bodies.count : 0;
    linkages->version++;
    linkages->all.count = linkages->rows.count = 0;
    linkages->members.count = linkages->linkage_of.count = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        ARRAY_PUSH(linkages->linkage_of, END_OF_LIST);
    }
    Search search = {.world = world,
                     .linkages = linkages,
                     .position_of = memory_alloc(slots, sizeof(int32_t)),
                     .link_seen = memory_alloc(world->links.count, sizeof(bool))};
    for (Slot slot = 1; (size_t)slot < slots; slot++) {
        if (linkages->linkage_of.items[slot] == END_OF_LIST &&
            collider_is_dynamic(&world->colliders.items[slot])) {
            add_linkage(&search, slot);
        }
    }
    sparse_free(&search.graph);
    FREE_ALL(search.position_of, search.link_seen);
}

LinkageLoad linkage_load(const World *world, const Linkage *linkage) {
    const Row *const rows = linkage_rows(world, linkage);
    LinkageLoad load = {0, 0};
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        const double force = fabs(world->links.items[row->link].force[row->index]);
        load.swaying = max_of(force * row->sway, load.swaying);
        load.opening = max_of(force * row->give, load.opening);
    }
    return load;
}
