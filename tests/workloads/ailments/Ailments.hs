-- Ailments NAME: a program with one planted fault, or a healthy one.
import Control.Concurrent (threadDelay)
import Control.Monad (forM_)
import Data.IORef (modifyIORef, newIORef, readIORef)
import Data.List (foldl')
import qualified Data.Map.Strict as Map
import System.Environment (getArgs)

run :: [String] -> IO ()
run ["leak"] = do
  total <- newIORef (0 :: Integer)
  forM_ [1 .. 4000000] $ \n -> modifyIORef total (+ n)
  readIORef total >>= print
run ["survivors"] =
  print (Map.size (foldl' (\m n -> Map.insert (n * 104729 `mod` 50021) n m) Map.empty [1 .. 1500000 :: Int]))
run ["churn"] = print (length (concatMap show [1 .. 12000000 :: Int]))
run _ = threadDelay 1200000

main :: IO ()
main = getArgs >>= run
