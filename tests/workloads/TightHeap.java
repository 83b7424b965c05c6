// Keeps 52 MB alive and replaces it piece by piece. In a 64 MB heap, G1 runs out of room to copy to.

import java.util.Random;

public class TightHeap {
    public static void main(String[] args) {
        byte[][] live = new byte[52_000][];
        Random random = new Random(1);
        for (int i = 0; i < 300_000; i++) live[random.nextInt(live.length)] = new byte[1008];
    }
}
