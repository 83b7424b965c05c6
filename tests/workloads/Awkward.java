// Does what a profiler could disturb, and prints only what must be the same in every run.
// Usage: java Awkward return|throw|exit|halt   (it prints a line, and waits for one to begin)

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

public class Awkward {
    static volatile Object garbage;

    // Loaded again and again, and busy for long enough to be sampled.
    public static class Busy implements Runnable {
        static volatile Object garbage;

        public Busy() {
        }

        @Override
        public void run() {
            for (int i = 0; i < 100_000; i++) {
                garbage = Integer.toString(i);
            }
        }
    }

    static int interrupts() throws InterruptedException {
        AtomicInteger delivered = new AtomicInteger();
        for (int i = 0; i < 100; i++) {
            Thread thread = new Thread(() -> {
                try {
                    garbage = new byte[100_000];
                    new Semaphore(0).acquire();
                } catch (InterruptedException e) {
                    delivered.incrementAndGet();
                }
            });
            thread.start();
            thread.interrupt();
            thread.join();
        }
        return delivered.get();
    }

    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    // The JVM raises these from its own signal handlers.
    static int faults() {
        int caught = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                String text = i % 100 == 0 ? null : "text";
                garbage = text.length() / (i % 7) + (i % 1000 == 1 ? descend(0) : 0);
            } catch (NullPointerException | ArithmeticException | StackOverflowError e) {
                caught++;
            }
        }
        return caught;
    }

    static boolean runsOutOfMemory() {
        try {
            garbage = new long[1 << 28];
            return false;
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    static List<WeakReference<Object>> useAndDropClasses() throws Exception {
        URL[] path = {Awkward.class.getProtectionDomain().getCodeSource().getLocation()};
        List<WeakReference<Object>> dropped = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            try (URLClassLoader loader = new URLClassLoader(path, null)) {
                Runnable busy = (Runnable) loader.loadClass("Awkward$Busy").getConstructor().newInstance();
                busy.run();
                dropped.add(new WeakReference<>(loader));
                dropped.add(new WeakReference<>(busy));
            }
        }
        return dropped;
    }

    // The JVM's compiler holds a class while it works on it, so that may take a few tries.
    static int stillAlive(List<WeakReference<Object>> dropped) throws InterruptedException {
        for (int i = 0; i < 100 && !dropped.isEmpty(); i++) {
            System.gc();
            dropped.removeIf(reference -> reference.get() == null);
            Thread.sleep(50);
        }
        return dropped.size();
    }

    public static void main(String[] args) throws Exception {
        System.out.println("waiting");
        System.in.read();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("shutdown hook")));
        System.out.println("interrupts " + interrupts());
        System.out.println("faults " + faults());
        System.out.println("out of memory " + runsOutOfMemory());
        System.out.println("alive " + stillAlive(useAndDropClasses()));
        ProcessBuilder child = new ProcessBuilder("sh", "-c", "yes | head -1; exit 7");
        System.out.println("child " + child.inheritIO().start().waitFor());
        switch (args[0]) {
            case "throw" -> throw new IllegalStateException("uncaught");
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            default -> System.out.println("done");
        }
    }
}
