import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Ground truth for allocations by line: the marked lines take known shares of the bytes, in objects
 * of three sizes, and one line keeps 50 kB a round. It prints its id, waits for a line of input, and
 * ends by printing the JVM's own count of the bytes. Usage: java Garbage ROUNDS
 */
public class Garbage {
    static volatile Object sink;
    static final List<Object> kept = new ArrayList<>();

    // It has 32 bytes, with compact headers too.
    record Pair(int key, long left, long right) {}

    static void round() {
        for (int i = 0; i < 1200; i++) sink = new byte[984]; // share 60 bytes
        for (int i = 0; i < 18750; i++) sink = new Pair(i, i, i); // share 30 bytes
        sink = new long[24998]; // share 10 bytes
        kept.add(new int[12496]); // the leak
    }

    public static void main(String[] arguments) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println(ProcessHandle.current().pid());
        System.in.read();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) round();
        System.out.println(threads.getCurrentThreadAllocatedBytes() - before);
        System.gc();
    }
}
