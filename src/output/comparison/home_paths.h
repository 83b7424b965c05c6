/* Comparisons are pasted into pull requests, where the path of a home folder does not belong. */
#pragma once

#include "output/format/section.h"

/* Replaces $HOME with ~, and also /home/NAME, since the results may be someone else's. */
void section_hide_home_paths(struct section *section);
