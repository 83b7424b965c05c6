-- Prints the GC settings that are in force, each by the name of its RTS flag.
import GHC.RTS.Flags

main :: IO ()
main = do
  flags <- getGCFlags
  par <- getParFlags
  let bytes blocks = fromIntegral (blocks flags) * 4096
  mapM_
    (\(name, value) -> putStrLn (name ++ " = " ++ show (value :: Double)))
    [ ("-A", bytes minAllocAreaSize),
      ("-n", bytes nurseryChunkSize),
      ("-H", bytes heapSizeSuggestion),
      ("-M", bytes maxHeapSize),
      ("-O", bytes minOldGenSize),
      ("-F", oldGenFactor flags),
      ("-G", fromIntegral (generations flags)),
      ("-I", fromIntegral (idleGCDelayTime flags) / 1e9),
      ("-c", fromIntegral (fromEnum (compact flags))),
      ("-qg", fromIntegral (parGcGen par)),
      ("-qn", fromIntegral (parGcThreads par))
    ]
