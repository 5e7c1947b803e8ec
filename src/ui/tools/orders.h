/* What a tool does becomes commands in world units. At the start of a construction they edit the
 * scene, and anywhere else they go to the lanes, where a recording can repeat them. */
#ifndef UI_TOOLS_ORDERS_H
#define UI_TOOLS_ORDERS_H

#include "aim.h"

/* What only plays with the world, and never outlasts a restart. */
void order_play(Ui *ui, Command command);
void order_change(Ui *ui, Command command);
/* Whether so many more are within the limit. If not, it says so. */
bool order_has_room(Ui *ui, int32_t bodies, int32_t links);
/* Returns it, or past the limit nothing. */
BodyRef order_body(Ui *ui, BodyDef body);
void order_link(Ui *ui, LinkDef link);

#endif
