package dev.headgate.server.text;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A table in aligned columns. Numbers stand to the right. */
public final class Columns {
    private final List<List<Object>> rows = new ArrayList<>();

    public Columns(String... headings) {
        rows.add(List.of((Object[]) headings));
    }

    /** A number and its noun, which takes an s unless there is one. */
    public static String count(long number, String noun) {
        return text(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public void row(Object... cells) {
        rows.add(List.of(cells));
    }

    public void print(PrintWriter out, String indent) {
        List<Object> last = rows.getLast();
        int[] widths = new int[last.size()];
        for (List<Object> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], text(row.get(i)).length());
            }
        }
        for (List<Object> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int i = 0; i < widths.length; i++) {
                String text = text(row.get(i));
                String padding = " ".repeat(widths[i] - text.length());
                line.append(last.get(i) instanceof Number ? padding + text : text + padding)
                        .append("  ");
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private static String text(Object cell) {
        if (cell instanceof Double fraction) {
            return String.format(Locale.ROOT, "%,.1f", fraction);
        }
        return cell instanceof Number whole ? String.format(Locale.ROOT, "%,d", whole.longValue()) : cell.toString();
    }
}
