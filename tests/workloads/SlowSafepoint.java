// One thread runs a counted loop, which has no safepoint poll under Serial and Parallel, so every
// collection waits for it. Then it dumps the threads three times, which is a safepoint without GC.
// Prints what its own clock saw: {"stalled_ms": N, "longest_ms": N, "elapsed_ms": N}.

public class SlowSafepoint {
    static volatile long result;
    static byte[] latest;

    static long spin(int rounds) {
        long x = 1;
        for (int i = 0; i < rounds; i++) x = x * 31 + (x >>> 7) + i;
        return x;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 20_000; i++) result = spin(1000);
        Thread spinner = new Thread(() -> {
            while (true) result = spin(200_000_000);
        });
        spinner.setDaemon(true);
        spinner.start();

        long start = System.nanoTime(), last = start, stalled = 0, longest = 0;
        for (int round = 0; round < 103; round++) {
            if (round < 100) for (int i = 0; i < 1024; i++) latest = new byte[1000];
            else Thread.getAllStackTraces();
            long now = System.nanoTime();
            if (now - last > 20_000_000) stalled += now - last;
            longest = Math.max(longest, now - last);
            last = now;
        }
        System.out.println("{\"stalled_ms\": " + stalled / 1e6 + ", \"longest_ms\": " + longest / 1e6
                + ", \"elapsed_ms\": " + (last - start) / 1e6 + "}");
        // An orderly exit would wait for the loop once more, where the clock above cannot see it.
        Runtime.getRuntime().halt(0);
    }
}
