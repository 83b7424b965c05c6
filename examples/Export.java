// A shop's export. Each line is added with `+=`, which copies all the text so far.

public class Export {
    static String export(int orders) {
        String csv = "";
        for (int id = 0; id < orders; id++) {
            String row = id + ",Customer " + id + "," + id % 9000 + "\n";
            csv += row;
        }
        return csv;
    }

    public static void main(String[] args) {
        System.out.println("exported " + export(25_000).length() + " bytes");
    }
}
