package dev.headgate.benchmarks.gateway;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Numbers out of other programs' output. */
final class Figures {
    private Figures() {}

    /** The number in the pattern's first group. */
    static double find(String output, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(output);
        if (!found.find()) {
            throw new IllegalStateException("No " + pattern + " in:\n" + output);
        }
        return Double.parseDouble(found.group(1).replace(",", ""));
    }

    static double quantile(double[] values, double share) {
        return DoubleStream.of(values)
                .sorted()
                .skip(Math.round(share * (values.length - 1)))
                .findFirst()
                .orElseThrow();
    }

    static double median(DoubleStream values) {
        return quantile(values.toArray(), 0.5);
    }
}
