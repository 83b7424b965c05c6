// Spends its time inside the JVM, which makes arrays of several dimensions in C++.
//
//   java InRuntime SECONDS [sleep]
//
// A trailing comment gives a line's percentage of the time spent on the three.

public class InRuntime {
    static Object kept;

    static void arrays(int a, int b, int c) {
        while (--a >= 0) kept = new int[8][8][2]; // share 60 arrays
        while (--b >= 0) kept = new int[8][8][2]; // share 30 arrays
        while (--c >= 0) kept = new int[8][8][2]; // share 10 arrays
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length > 1) {
            System.out.println("asleep " + ProcessHandle.current().pid());
            Thread.sleep(Long.parseLong(arguments[0]) * 1000);
            return;
        }
        long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000;
        while (System.nanoTime() < end) arrays(60, 30, 10);
    }
}
