pausewatch-ghc-stats(1)
