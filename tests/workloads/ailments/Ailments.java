// java Ailments NAME: a program with one planted fault, or a healthy one.

import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Ailments {
    static volatile Object sink;
    static volatile long result;
    static final List<byte[]> kept = new ArrayList<>();

    static void churn(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) {
            sink = new byte[1000];
        }
    }

    static void keep(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) {
            kept.add(new byte[1000]);
        }
    }

    static long countedLoop(int rounds) {
        long x = 1;
        for (int i = 0; i < rounds; i++) {
            x += (x >>> 3) ^ i;
        }
        return x;
    }

    static void replaceAtRandom(int live, int times) {
        Random random = new Random(1);
        keep(live);
        for (int i = 0; i < times; i++) {
            kept.set(random.nextInt(live), new byte[1000]);
        }
    }

    static void slowSafepoints() throws InterruptedException {
        for (int i = 0; i < 30_000; i++) {
            result = countedLoop(500);
        }
        Thread.sleep(300);
        Thread spinner = new Thread(() -> {
            while (true) {
                result = countedLoop(200_000_000);
            }
        });
        spinner.setDaemon(true);
        spinner.start();
        churn(200_000);
    }

    static void loadClasses() {
        keep(60_000);
        for (int i = 0; i < 6000; i++) {
            ClassLoader loader = new URLClassLoader(new URL[0]);
            sink = Proxy.newProxyInstance(loader, new Class<?>[] {List.class}, (self, method, args) -> null);
        }
    }

    // Keeps so much in each of the first steps, and makes a little garbage in all of them.
    static void steps(int keeping, int kilobytes) throws InterruptedException {
        for (int step = 0; step < 100; step++) {
            keep(step < keeping ? kilobytes : 0);
            churn(6000);
            Thread.sleep(25);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "leak" -> steps(100, 700);
            case "cache" -> steps(20, 1000);
            case "steady" -> steps(0, 0);
            case "crowded" -> replaceAtRandom(45_000, 500_000);
            case "churn" -> churn(3_000_000);
            case "slow_safepoint" -> slowSafepoints();
            case "metaspace" -> loadClasses();
            case "explicit_gc" -> {
                keep(30_000);
                for (int i = 0; i < 25; i++) {
                    System.gc();
                }
            }
            case "humongous" -> {
                for (int i = 0; i < 4000; i++) {
                    sink = new byte[700_000];
                }
            }
            case "thread_dumps" -> {
                for (int i = 0; i < 12_000; i++) {
                    sink = Thread.getAllStackTraces();
                }
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
