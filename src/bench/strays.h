/* Daemons that leave their job's process group. */
#pragma once

/* Makes them our children from now on. */
void strays_adopt(void);

/* Call it between jobs: it ends every child that came after strays_adopt. */
void strays_kill(void);
