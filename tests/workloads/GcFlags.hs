-- Prints the GC settings that are in force, each by the name of its RTS flag.
import GHC.RTS.Flags

main :: IO ()
main = do
  gc <- getGCFlags
  par <- getParFlags
  let bytes blocks = fromIntegral (blocks gc) * 4096
  mapM_
    (\(name, value) -> putStrLn (name ++ " = " ++ show (value :: Double)))
    [ ("-A", bytes minAllocAreaSize),
      ("-n", bytes nurseryChunkSize),
      ("-H", bytes heapSizeSuggestion),
      ("-M", bytes maxHeapSize),
      ("-O", bytes minOldGenSize),
      ("-F", oldGenFactor gc),
      ("-G", fromIntegral (generations gc)),
      ("-I", fromIntegral (idleGCDelayTime gc) / 1e9),
      ("-c", fromIntegral (fromEnum (compact gc))),
      ("-qg", fromIntegral (parGcGen par)),
      ("-qn", fromIntegral (parGcThreads par))
    ]
