package dev.headgate.testbed;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Markdown table, padded so that it also reads well in a terminal. */
public final class Table {
    private final String title;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String title, String... headings) {
        this.title = title;
        rows.add(List.of(headings));
        rows.add(Collections.nCopies(headings.length, "---"));
    }

    /** Whole numbers get thousands separators, and fractions one decimal, or three if they are small. */
    public Table row(Object... cells) {
        rows.add(Stream.of(cells).map(Table::format).toList());
        return this;
    }

    public static String format(Object cell) {
        if (cell instanceof Double number) {
            return String.format(Locale.ROOT, number > 0 && number < 1 ? "%.3f" : "%,.1f", number);
        }
        return cell instanceof Number whole ? String.format(Locale.ROOT, "%,d", whole.longValue()) : cell.toString();
    }

    public void print() {
        System.out.println("\n### " + title + "\n");
        for (List<String> row : rows) {
            System.out.println(IntStream.range(0, row.size())
                    .mapToObj(column -> pad(row.get(column), column))
                    .collect(Collectors.joining(" | ", "| ", " |")));
        }
    }

    private String pad(String cell, int column) {
        int width =
                rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
        return cell + " ".repeat(width - cell.length());
    }
}
