pausewatch-report(1)
