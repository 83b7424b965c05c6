// Ground truth for line profilers: three lines store new arrays in an old object, which takes the
// slow path of a write barrier. They do 60, 30 and 10% of the stores, but where a loop lies in
// memory changes its speed. So at exit the program prints their shares by its own CPU clock.
//
//   java Allocating SECONDS

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

public class Allocating {
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    static final long[] TIMES = new long[3];
    static Object newest;

    static void batch() {
        long start = CLOCK.getCurrentThreadCpuTime();
        for (int i = 0; i < 60_000; i++) newest = new byte[48]; // timed
        long first = CLOCK.getCurrentThreadCpuTime();
        for (int i = 0; i < 30_000; i++) newest = new byte[48]; // timed
        long second = CLOCK.getCurrentThreadCpuTime();
        for (int i = 0; i < 10_000; i++) newest = new byte[48]; // timed
        long third = CLOCK.getCurrentThreadCpuTime();
        TIMES[0] += first - start;
        TIMES[1] += second - first;
        TIMES[2] += third - second;
    }

    static void printShares() {
        double percent = Arrays.stream(TIMES).sum() / 100.0;
        System.out.println(Arrays.toString(Arrays.stream(TIMES).mapToDouble(t -> t / percent).toArray()));
    }

    public static void main(String[] args) {
        long deadline = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        Runtime.getRuntime().addShutdownHook(new Thread(Allocating::printShares));
        while (System.nanoTime() - deadline < 0) batch();
    }
}
