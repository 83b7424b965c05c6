// Allocates strings and keeps some, then prints what the JVM itself counted, as JSON.
// Usage: java Churn [MILLIONS] [--wait]   (--wait prints the process id and waits for a line)

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

public class Churn {
    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += bean.getCollectionCount();
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        long before = 0;
        if (List.of(args).contains("--wait")) {
            before = collections();
            System.out.println(ProcessHandle.current().pid());
            System.in.read();
        }
        String[] kept = new String[50_000];
        for (int i = 0; i < Double.parseDouble(args[0]) * 1e6; i++) {
            kept[i % kept.length] = Integer.toString(i);
        }
        System.gc();
        System.out.println("{\"count\": " + (collections() - before) + "}");
    }
}
