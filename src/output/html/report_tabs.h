/* The cards of a report's page, in their tabs. */
#pragma once

#include "output/report/sections.h"

/*
 * Prints a <div class="tab"> for each tab. An element with data-charts or data-profile is a place
 * for the scripts to fill. A view of one process of several has only that process's figures.
 */
void report_tabs_print(FILE *out, const struct report_view *view);

/* The id of the tab that shows that weight type. */
const char *report_tab_of_weight(enum weight_type weight);

/* Cards that the page lays out in its own way. Each prints nothing if it has nothing to say. */
void findings_card_print(FILE *out, const struct report_view *view);
/* One for each weight type of the tab, in an element with data-weight. */
void top_lines_cards_print(FILE *out, const struct report_view *view, const char *tab);
