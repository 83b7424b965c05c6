/* Kills daemons that left their job's process group, and so were not killed with the job. */
#pragma once

/* From now on, orphaned descendants become our children. */
void orphans_adopt(void);

/* Call it between jobs: it ends every child that came after orphans_adopt. */
void orphans_kill(void);
