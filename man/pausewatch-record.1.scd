pausewatch-record(1)
