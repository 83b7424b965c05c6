-- Builds a map, writing to stderr in the middle of a line meanwhile, and exits with 3.
import qualified Data.Map.Strict as Map
import System.Exit (ExitCode (ExitFailure), exitWith)
import System.IO (hPutStr, stderr)

main :: IO ()
main = do
  hPutStr stderr "start "
  print (Map.size (Map.fromList [(i * 7919 `mod` 100003, show i) | i <- [1 .. 300000 :: Int]]))
  hPutStr stderr "12345 end\n"
  exitWith (ExitFailure 3)
