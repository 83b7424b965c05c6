// Allocates and collects, then prints the JVM's own counts: {"minor": N, "major": N}.

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

public class BeanCounts {
    static byte[] latest;

    public static void main(String[] args) {
        List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
        for (int round = 0; round < 3; round++) {
            for (int n = 0; n < 100_000; n++) latest = new byte[1000];
            System.gc();
        }
        // The heap was just emptied, so printing starts no further collection.
        long minor = 0, major = 0;
        for (GarbageCollectorMXBean bean : beans) {
            if (bean.getName().matches("Copy|PS Scavenge")) minor += bean.getCollectionCount();
            else major += bean.getCollectionCount();
        }
        System.out.println("{\"minor\": " + minor + ", \"major\": " + major + "}");
    }
}
