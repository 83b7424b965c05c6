pausewatch(1)
