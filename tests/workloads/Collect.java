// Allocates until the JVM has counted so many collections, and prints that count as JSON.
// Usage: java Collect COUNT [--wait]   (--wait prints a line and waits for one, before and after)

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

public class Collect {
    static volatile Object garbage;

    static long collections(List<GarbageCollectorMXBean> beans) {
        long count = 0;
        for (GarbageCollectorMXBean bean : beans) {
            count += bean.getCollectionCount();
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
        boolean waits = List.of(args).contains("--wait");
        long goal = Long.parseLong(args[0]);
        if (waits) {
            System.out.println(ProcessHandle.current().pid());
            System.in.read();
        }
        while (collections(beans) < goal) {
            garbage = new byte[8000];
        }
        System.out.println("{\"count\": ".concat(Long.toString(collections(beans))).concat("}"));
        if (waits) {
            System.in.read();
        }
    }
}
