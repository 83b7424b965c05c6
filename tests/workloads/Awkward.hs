-- Does what a recorder could disturb, and prints only what must be the same in every run.
-- Usage: Awkward return|throw|chatter|flood|environment|collect COUNT
import Control.Concurrent (forkIO, killThread, newEmptyMVar, putMVar, takeMVar, threadDelay)
import Control.Exception (IOException, finally, handle)
import Control.Monad (filterM, forM, forM_, forever, replicateM, replicateM_, (>=>))
import Data.IORef (mkWeakIORef, newIORef)
import Data.Maybe (isJust)
import System.Environment (getArgs, lookupEnv)
import System.IO (BufferMode (LineBuffering), hFlush, hPrint, hPutStr, hSetBuffering, stderr, stdout)
import System.Mem (performMajorGC, performMinorGC)
import System.Mem.Weak (deRefWeak)

kill :: IO ()
kill = do
  step <- newEmptyMVar
  thread <- forkIO ((putMVar step () >> threadDelay 60000000) `finally` putMVar step ())
  takeMVar step >> killThread thread >> takeMVar step

disturbable :: IO ()
disturbable = do
  getArgs >>= print
  kills <- replicateM 100 kill
  putStrLn ("kills " ++ show (length kills))
  dropped <- forM [1 .. 100 :: Int] (newIORef >=> (`mkWeakIORef` pure ()))
  forM_ ["    1234     5678", " in the middle", " of a line\n"] (\text -> hPutStr stderr text >> performMajorGC)
  alive <- filterM (fmap isJust . deRefWeak) dropped
  putStrLn ("alive " ++ show (length alive))

ignore :: IOException -> IO ()
ignore _ = pure ()

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    ["throw"] -> disturbable >> ioError (userError "uncaught")
    ["chatter"] -> forM_ [1 .. 200 :: Int] (\i -> handle ignore (hPrint stderr i) >> threadDelay 1000)
    ["flood"] -> hSetBuffering stderr LineBuffering >> forever (hPutStr stderr (replicate 999 'x' ++ "\n"))
    ["environment"] -> lookupEnv "GHCRTS" >>= print
    ["collect", count] -> do
      putStrLn "waiting" >> hFlush stdout
      _ <- getLine
      replicateM_ (read count) performMinorGC
    _ -> disturbable
