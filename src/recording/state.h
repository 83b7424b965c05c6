#pragma once

/* The column recording.state. On disk: only append. */
enum recording_state {
	RECORDING_OPEN = 0, /* Being written, or its recorder was killed. */
	RECORDING_COMPLETE = 1,
	RECORDING_AT_SIZE_LIMIT = 2,
	RECORDING_WRITE_FAILED = 3,
};
